"""Checks the numbers, flags and grids that callers pass."""

import math
import operator
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import blocks, first_in, is_masked, numeric_array
from .errors import MazeError
from .types import MAX_CELLS, WallBytes

_BYTE = np.dtype(np.uint8)


def whole_number(value: Any, name: str, least: int = 0) -> int:
    """`value` as an int of at least `least`."""
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or number < least or isinstance(value, bool):
        raise MazeError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return number


def is_finite(value: Any) -> bool:
    """Whether it is a real number that a float can hold, and not a bool."""
    try:
        return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    except OverflowError:
        return False


def positive_number(value: Any, name: str) -> float:
    """`value` as an int if it is of an integer type, and otherwise as a float."""
    if not is_finite(value) or value <= 0:
        raise MazeError(f"{name} must be a finite number above 0, not {value!r}")
    return int(value) if isinstance(value, Integral) else float(value)


def flag(value: Any, name: str) -> bool:
    if value is not False and value is not True and not isinstance(value, np.bool_):
        raise MazeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def check_size(*shape: int) -> None:
    if min(shape) < 1:
        raise MazeError(f"a maze needs at least one cell, and this one is {' x '.join(map(str, shape))}")
    if math.prod(shape) > MAX_CELLS:
        raise MazeError(f"a {' x '.join(map(str, shape))} maze is over the limit of {MAX_CELLS:,} cells")


def wall_bytes(grid: Any, dimensions: int = 2, *, stack: bool = False) -> WallBytes:
    """A grid, or a `stack` of grids along its first axis, as one byte a cell. It is copied only if it has to be."""
    array = grid if type(grid) is np.ndarray and grid.dtype.kind != "O" else _unmasked(grid)
    if array.ndim != dimensions or array.dtype.kind not in "buif":
        found = f"a {array.ndim}-D array of {array.dtype}" if array.ndim else type(grid).__name__
        advice = "; read a file with mazefast.load" if isinstance(grid, str) or hasattr(grid, "__fspath__") else ""
        if array.ndim == 3 and dimensions == 2:
            advice = "; for three dimensions use Volume(walls), and for a stack of mazes solve_many"
        raise MazeError(f"expected a {dimensions}-D grid of numbers or bools, not {found}{advice}")
    if not 0 < array.size <= MAX_CELLS:
        check_size(*array.shape[stack:])
    if array.itemsize != 1 or not array.flags.c_contiguous:
        array = copy_walls(array)
    return array if array.dtype is _BYTE else array.view(_BYTE)


def _unmasked(grid: Any) -> NDArray[Any]:
    """An array in which each masked cell is a wall."""
    return numeric_array(grid.filled(1) if is_masked(grid) else grid, "a maze")


def copy_walls(array: NDArray[Any]) -> NDArray[np.bool_]:
    """A new C-contiguous array, True where `array` is non-zero."""
    walls = np.empty(array.shape, np.bool_)
    for part in blocks(array):
        if array.dtype.kind == "f" and np.isnan(array[part].min()):
            raise MazeError(f"cell {first_in(part, np.isnan(array[part]))} is NaN, which is neither open nor a wall")
        np.not_equal(array[part], array.dtype.type(0), out=walls[part])
    return walls
