"""Work on NumPy arrays of any size, in blocks between which Ctrl-C can arrive."""

from collections.abc import Iterator
from itertools import product
from numbers import Real
from typing import Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._native.cancel import checkpoint
from .errors import MazeError
from .labels import refuse_lazy

Block: TypeAlias = tuple[slice, ...]

BLOCK_ITEMS = 1 << 21


def blocks(array: NDArray[Any]) -> Iterator[Block]:
    """The parts of an array in reading order, each one quick for NumPy, as Ctrl-C has to wait for it."""
    if 0 < array.size <= BLOCK_ITEMS:
        yield (slice(0, None),) * array.ndim
        return
    cuts, capacity = [], BLOCK_ITEMS
    for length in reversed(array.shape):
        cuts.append([slice(begin, begin + capacity) for begin in range(0, length, capacity)])
        capacity = max(capacity // max(length, 1), 1)
    for part in product(*reversed(cuts)):
        checkpoint()
        yield part


def first_in(part: Block, found: NDArray[np.bool_]) -> tuple[int, ...]:
    """The place in the whole array of the first True in `found`, which covers one of its blocks."""
    place = np.unravel_index(found.argmax(), found.shape)
    return tuple(cut.start + int(at) for cut, at in zip(part, place, strict=True))


def same_values(one: NDArray[Any], other: NDArray[Any]) -> bool:
    """Whether two arrays are equal, where NaN equals NaN."""
    floats = one.dtype.kind == other.dtype.kind == "f"
    return one.shape == other.shape and all(np.array_equal(one[part], other[part], floats) for part in blocks(one))


def hash_values(array: NDArray[Any]) -> int:
    return hash(tuple(hash(array[part].tobytes()) for part in blocks(array)))


def converted(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """A new C-contiguous array of the same values."""
    if array.size <= BLOCK_ITEMS:
        return np.array(array, dtype, order="C")
    copy = np.empty(array.shape, dtype)
    for part in blocks(array):
        copy[part] = array[part]
    return copy


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A view of a C-contiguous array that NumPy refuses to make writable again."""
    return np.asarray(array.data.toreadonly())


def array_for(array: NDArray[Any], dtype: DTypeLike | None, copy: bool | None) -> NDArray[Any]:
    """What `__array__(dtype, copy)` gives for an object that holds `array`."""
    if copy is False and dtype is not None and array.dtype != dtype:
        raise ValueError(f"an array of {array.dtype} cannot be given as {np.dtype(dtype)} without a copy")
    return np.array(array, dtype) if copy else np.asarray(array, dtype)


def is_masked(grid: object) -> "TypeGuard[np.ma.MaskedArray[Any, Any]]":
    """Whether it is a masked array with a masked cell. Only a subclass of ndarray can be, so np.ma seldom loads."""
    return type(grid) is not np.ndarray and isinstance(grid, np.ndarray) and np.ma.is_masked(grid)


def numeric_array(grid: Any, name: str) -> NDArray[Any]:
    """`np.asarray`, which also unboxes numbers held as objects, as pandas gives those of a nullable frame."""
    if type(grid) is not np.ndarray:
        refuse_lazy(grid, name)
    try:
        array = np.asarray(grid)
    except ValueError:
        raise MazeError(f"the rows of {name} must all have the same length") from None
    if array.dtype.kind != "O" or array.ndim < 2:
        return array
    values = array.ravel().tolist()
    if odd := {kind for kind in set(map(type, values)) if not issubclass(kind, Real | np.bool_)}:
        at = next(at for at, value in enumerate(values) if type(value) in odd)
        cell = tuple(map(int, np.unravel_index(at, array.shape)))
        raise MazeError(f"expected a grid of numbers or bools, and cell {cell} of {name} is {values[at]!r}")
    return np.array(values).reshape(array.shape)
