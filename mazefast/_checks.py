"""Turns what callers pass into what kernels take, or says what is wrong with it."""

import operator
from collections.abc import Iterator
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import EndpointError, MazeError
from ._native.cancel import checkpoint
from ._types import Cell, WallBytes

MAX_CELLS = 2**31 - 1

Block: TypeAlias = tuple[slice, ...]

_BYTE = np.dtype(np.uint8)
_BLOCK_ITEMS = 1 << 21


def whole_number(value: Any, name: str, least: int = 0) -> int:
    """`value` as an int of at least `least`."""
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or number < least or isinstance(value, bool):
        raise MazeError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return number


def flag(value: Any, name: str) -> bool:
    if value is not False and value is not True and not isinstance(value, np.bool_):
        raise MazeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def check_size(rows: int, cols: int) -> None:
    if rows < 1 or cols < 1:
        raise MazeError(f"a maze needs at least one cell, and this one is {rows} x {cols}")
    if rows * cols > MAX_CELLS:
        raise MazeError(f"a {rows} x {cols} maze is over the limit of {MAX_CELLS:,} cells")


def wall_bytes(grid: Any, dimensions: int = 2) -> WallBytes:
    """A grid, or with 3 dimensions a stack of grids, as one byte a cell. It is copied only if it has to be."""
    try:
        array = np.asarray(grid)
    except ValueError:
        raise MazeError("the rows of a maze must all have the same length") from None
    kind = array.dtype.kind
    if array.ndim != dimensions or kind not in "buif":
        found = f"a {array.ndim}-D array of {array.dtype}" if array.ndim else f"a {type(grid).__name__}"
        advice = "; read a file with mazefast.load" if isinstance(grid, str) or hasattr(grid, "__fspath__") else ""
        raise MazeError(f"expected a {dimensions}-D grid of numbers or bools, not {found}{advice}")
    if not 0 < array.size <= MAX_CELLS:
        check_size(*array.shape[-2:])
    if array.itemsize != 1 or not array.flags.c_contiguous:
        array = copy_walls(array)
    return array if array.dtype is _BYTE else array.view(_BYTE)


def copy_walls(array: NDArray[Any]) -> NDArray[np.bool_]:
    """A new C-contiguous array, True where `array` is non-zero."""
    walls = np.empty(array.shape, np.bool_)
    for part in blocks(array):
        if array.dtype.kind == "f" and np.isnan(array[part].min()):
            raise MazeError(f"cell {first_in(part, np.isnan(array[part]))} is NaN, which is neither open nor a wall")
        np.not_equal(array[part], array.dtype.type(0), out=walls[part])
    return walls


def blocks(array: NDArray[Any]) -> Iterator[Block]:
    """The parts of an array in reading order, each one quick for NumPy, as Ctrl-C has to wait for it."""
    if 0 < array.size <= _BLOCK_ITEMS:
        yield (slice(0, None),) * array.ndim
        return
    cuts, room = [], _BLOCK_ITEMS
    for length in reversed(array.shape):
        cuts.append([slice(begin, begin + room) for begin in range(0, length, room)])
        room = max(room // max(length, 1), 1)
    for part in product(*reversed(cuts)):
        checkpoint()
        yield part


def first_in(part: Block, found: NDArray[np.bool_]) -> tuple[int, ...]:
    """The place in the whole array of the first True in `found`, which covers one of its blocks."""
    place = np.unravel_index(found.argmax(), found.shape)
    return tuple(cut.start + int(at) for cut, at in zip(part, place, strict=True))


def same_values(one: NDArray[Any], other: NDArray[Any]) -> bool:
    return one.shape == other.shape and all(np.array_equal(one[part], other[part]) for part in blocks(one))


def hash_values(array: NDArray[Any]) -> int:
    return hash(tuple(hash(array[part].tobytes()) for part in blocks(array)))


def cell_inside(cell: Any, shape: tuple[int, ...], name: str) -> Cell:
    """`cell` as a pair of ints that lies on the grid."""
    if type(cell) is np.ndarray and cell.shape == (2,) and cell.dtype.kind in "iu":
        cell = tuple(cell.tolist())  # to unpack an array takes longer than to search a small maze
    try:
        row, col = cell
        if type(cell) is not tuple or type(row) is not int or type(col) is not int:
            if isinstance(row, bool) or isinstance(col, bool) or isinstance(cell, (set, frozenset, dict, bytes)):
                raise TypeError
            row, col = operator.index(row), operator.index(col)
    except (TypeError, ValueError):
        raise EndpointError(f"{name} must be a (row, col) pair of whole numbers, not {cell!r}") from None
    if not (0 <= row < shape[0] and 0 <= col < shape[1]):
        raise EndpointError(f"{name} ({row}, {col}) is outside the {shape[0]} x {shape[1]} grid")
    return row, col


def open_cell(cell: Any, walls: WallBytes, name: str) -> Cell:
    """`cell` as a pair of ints that lies on open ground."""
    checked = cell_inside(cell, walls.shape, name)
    if walls.item(checked):
        raise EndpointError(f"{name} {checked} is on a wall")
    return checked


def cell_array(cells: Any, name: str) -> NDArray[np.integer[Any]]:
    """One cell or several as an (n, 2) integer array, wherever they lie. `name` is singular: "source"."""
    array = _as_array(cells, name)
    if array.shape in ((0,), (0, 2)):
        return np.empty((0, 2), np.int32)
    if array.ndim not in (1, 2) or array.shape[-1] != 2:
        found = f"shape {array.shape}" if array.ndim else type(cells).__name__
        raise EndpointError(f"expected one {name} (row, col), or a list or (n, 2) array of them, not {found}")
    array = array.reshape(-1, 2)
    if array.dtype.kind not in "iu":
        item = _first_unfit(array)
        raise EndpointError(
            f"{_item(name, item, len(array))} must be a (row, col) pair of whole numbers on the grid, "
            f"not {tuple(array[item].tolist())}"
        )
    return array


def open_cells(cells: Any, walls: WallBytes, name: str) -> NDArray[np.int32]:
    """One cell, several, or a bool mask, as a new (n, 2) array of open cells. An error names the first bad one."""
    if isinstance(cells, tuple) and len(cells) == 2 and isinstance(cells[0], int):
        return np.array([open_cell(cells, walls, name)], np.int32)
    given = _as_array(cells, name)
    if given.dtype == bool and given.ndim:
        if given.shape != walls.shape:
            raise EndpointError(f"the mask of {name}s has shape {given.shape}, and the maze has {walls.shape}")
        given = _joined([_true_cells(given, part) for part in blocks(given)])
    elif given.shape == walls.shape and given.shape[1] != 2:
        raise EndpointError(f"a mask of {name}s must be an array of bool, not of {given.dtype}")
    array = cell_array(given if given.ndim else cells, name)
    checked = np.empty(array.shape, np.int32)
    for part in blocks(array):
        some = array[part].copy()  # what is checked is what is used, even if the caller's array changes
        rows, cols = some.T
        if some.min() < 0 or rows.max() >= len(walls) or cols.max() >= walls.shape[1] or walls[rows, cols].any():
            bad = (rows < 0) | (rows >= len(walls)) | (cols < 0) | (cols >= walls.shape[1])
            bad |= walls[np.where(bad, 0, rows), np.where(bad, 0, cols)] != 0
            for item in np.flatnonzero(bad):
                open_cell(some[item].tolist(), walls, _item(name, part[0].start + item, len(array)))
        checked[part] = some
    return checked


def _as_array(cells: Any, name: str) -> NDArray[Any]:
    if isinstance(cells, tuple) and len(cells) == 2 and all(isinstance(c, np.ndarray) and c.ndim for c in cells):
        raise EndpointError(
            f"a tuple of two arrays could be two {name}s, or the rows and columns from np.nonzero; "
            "pass a list of cells or an (n, 2) array, such as np.argwhere gives"
        )
    step = _BLOCK_ITEMS // 16  # a list is that much slower to read than an array
    try:
        if isinstance(cells, list | tuple) and len(cells) > step:
            return _joined([np.asarray(cells[begin : begin + step]) for begin in range(0, len(cells), step)])
        return np.asarray(cells)
    except (ValueError, TypeError):
        raise EndpointError(f"each {name} must be a (row, col) pair") from None


def _true_cells(mask: NDArray[np.bool_], part: Block) -> NDArray[np.int32]:
    flat = np.flatnonzero(mask[part]).astype(np.int32)
    width = mask[part].shape[1]
    rows = flat // width
    return np.column_stack((rows + part[0].start, flat - rows * width + part[1].start))


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    """`np.concatenate`, a part at a time."""
    if len(parts) == 1:
        return parts[0]
    like = np.concatenate([part[:0] for part in parts])
    whole, end = np.empty((sum(map(len, parts)), *like.shape[1:]), like.dtype), 0
    for part in parts:
        whole[end : end + len(part)] = part
        end += len(part)
    return whole


def _first_unfit(array: NDArray[Any]) -> int:
    """The cell that most likely kept NumPy from making an integer array of them all."""
    if array.dtype.kind == "f":
        return int(((np.floor(array) != array) | (np.abs(array) > np.float64(MAX_CELLS))).any(axis=1).argmax())
    fits = (isinstance(value, int | np.integer) and abs(int(value)) <= MAX_CELLS for value in array.flat)
    return next((at // 2 for at, fit in enumerate(fits) if not fit), 0)


def _item(name: str, item: int, count: int) -> str:
    return name if count == 1 else f"item {item}: {name}"
