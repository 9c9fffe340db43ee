"""Turns what callers pass into what kernels take, or says what is wrong with it."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import EndpointError, MazeError
from ._native.cancel import checkpoint
from ._types import Cell, WallBytes

MAX_CELLS = 2**31 - 1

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
            first, *rest = np.argwhere(np.isnan(array[part]))[0].tolist()
            raise MazeError(f"cell {(part.start + first, *rest)} is NaN, which is neither open nor a wall")
        np.not_equal(array[part], array.dtype.type(0), out=walls[part])
    return walls


def blocks(array: NDArray[Any]) -> Iterator[slice]:
    """Slices of the first axis that NumPy gets through quickly, as Ctrl-C has to wait for it."""
    step = max(1, (len(array) << 22) // max(array.size, 1))
    for top in range(0, len(array), step):
        if top:
            checkpoint()
        yield slice(top, top + step)


def cell_inside(cell: Any, shape: tuple[int, ...], name: str) -> Cell:
    """`cell` as a pair of ints that lies on the grid."""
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
    if isinstance(cells, tuple) and len(cells) == 2 and all(isinstance(c, np.ndarray) and c.ndim for c in cells):
        raise EndpointError(
            f"a tuple of two arrays could be two {name}s, or the rows and columns from np.nonzero; "
            "pass a list of cells or an (n, 2) array, such as np.argwhere gives"
        )
    try:
        array = np.asarray(cells)
    except ValueError:
        raise EndpointError(f"each {name} must be a (row, col) pair") from None
    if array.shape in ((0,), (0, 2)):
        return np.empty((0, 2), np.int32)
    if array.ndim not in (1, 2) or array.shape[-1] != 2:
        raise EndpointError(f"expected one {name} (row, col) or an (n, 2) array of them, not shape {array.shape}")
    array = array.reshape(-1, 2)
    if array.dtype.kind not in "iu":
        item = int((array % 1 != 0).any(axis=1).argmax()) if array.dtype.kind == "f" else 0
        raise EndpointError(
            f"{_item(name, item, len(array))} must be a (row, col) pair of whole numbers on the grid, "
            f"not {tuple(array[item].tolist())}"
        )
    return array


def open_cells(cells: Any, walls: WallBytes, name: str) -> NDArray[np.int32]:
    """One cell, several, or a bool mask, as a new (n, 2) array of open cells. An error names the first bad one."""
    if isinstance(cells, tuple) and len(cells) == 2 and isinstance(cells[0], int):
        return np.array([open_cell(cells, walls, name)], np.int32)
    if _is_mask(cells):
        cells = np.asarray(cells)
        if cells.shape != walls.shape:
            raise EndpointError(f"the mask of {name}s has shape {cells.shape}, and the maze has {walls.shape}")
        cells = np.argwhere(cells)
    array = cell_array(cells, name).copy(order="C")
    rows, cols = array.T
    bad = (rows < 0) | (rows >= walls.shape[0]) | (cols < 0) | (cols >= walls.shape[1])
    bad |= walls[np.where(bad, 0, rows), np.where(bad, 0, cols)] != 0
    for item in np.flatnonzero(bad):
        open_cell(array[item].tolist(), walls, _item(name, item, len(array)))
    return array.astype(np.int32, copy=False)


def _is_mask(cells: Any) -> bool:
    try:
        return not isinstance(cells, tuple) and np.asarray(cells).dtype == bool
    except ValueError:
        return False


def _item(name: str, item: int, count: int) -> str:
    return name if count == 1 else f"item {item}: {name}"
