"""Checks the cells that callers pass, in two or three dimensions."""

import operator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import arrays
from .arrays import Block, blocks
from .errors import EndpointError
from .labels import refuse_lazy
from .types import MAX_CELLS, AnyCell, WallBytes

# How messages speak of a cell, by the number of dimensions.
_AXES = {2: "(row, col)", 3: "(layer, row, col)"}
_CELL = {2: "a (row, col) pair", 3: "a (layer, row, col) triple"}

NO_OPEN_CELL = "the maze has no open cell, since non-zero is a wall; if these are weights, pass them as costs="


def cell_inside(cell: Any, shape: tuple[int, ...], name: str) -> AnyCell:
    """`cell` as a tuple of ints that lies on the grid."""
    if type(cell) is tuple and len(cell) == 2 == len(shape):  # the usual case, which shows on a small maze
        row, col = cell
        if type(row) is int and type(col) is int and 0 <= row < shape[0] and 0 <= col < shape[1]:
            return cell
    checked = whole_numbers(cell, len(shape))
    if checked is None:
        raise EndpointError(f"{name} must be {_CELL[len(shape)]} of whole numbers, not {cell!r}")
    if min(checked) < 0 or any(map(operator.ge, checked, shape)):
        raise EndpointError(f"{name} {checked} is outside the {' x '.join(map(str, shape))} grid")
    return checked


def whole_numbers(cell: Any, count: int) -> AnyCell | None:
    if type(cell) is np.ndarray and cell.shape == (count,) and cell.dtype.kind in "iu":
        return tuple(cell.tolist())  # to unpack an array takes longer than to search a small maze
    if isinstance(cell, set | frozenset | dict | bytes):
        return None
    try:
        parts = tuple(islice(cell, count + 1))
        return tuple(map(operator.index, parts)) if len(parts) == count and bool not in map(type, parts) else None
    except (TypeError, ValueError):
        return None


def open_cell(cell: Any, walls: WallBytes, name: str) -> AnyCell:
    """`cell` as a tuple of ints that lies on open ground."""
    checked = cell_inside(cell, walls.shape, name)
    if walls.item(checked):
        raise EndpointError(f"{name} {checked} is on a wall" + f": {NO_OPEN_CELL}" * is_solid(walls))
    return checked


def is_solid(walls: WallBytes) -> bool:
    """Whether every cell is a wall, as when another library's array of weights is passed for the maze."""
    return all(walls[part].all() for part in blocks(walls))


def is_one_cell(cells: Any) -> bool:
    """Whether an argument that has passed its check is one cell or point, and not a list of them."""
    return len(cells) > 0 and np.ndim(cells[0] if isinstance(cells, tuple | list) else np.asarray(cells)[0]) == 0


def cell_array(cells: Any, name: str, dimensions: int = 2) -> NDArray[np.integer[Any]]:
    """One cell or several as an (n, dimensions) integer array, wherever they lie. `name` is singular: "source"."""
    array = _as_array(cells, name, dimensions)
    if array.shape in ((0,), (0, dimensions)):
        return np.empty((0, dimensions), np.int32)
    if array.ndim not in (1, 2) or array.shape[-1] != dimensions:
        found = f"shape {array.shape}" if array.ndim else type(cells).__name__
        raise EndpointError(
            f"expected one {name} {_AXES[dimensions]}, or a list or (n, {dimensions}) array of them, not {found}"
        )
    array = array.reshape(-1, dimensions)
    if array.dtype.kind not in "iu":
        item = _first_unfit(array)
        raise EndpointError(
            f"{_item(name, item, len(array))} must be {_CELL[dimensions]} of whole numbers on the grid, "
            f"not {tuple(array[item].tolist())}"
        )
    return array


def cells_inside(cells: Any, shape: tuple[int, ...], name: str, walls: WallBytes | None = None) -> NDArray[np.int32]:
    """One cell or several as a new array, on the grid and off any `walls`. An error names the first bad one."""
    array = cell_array(cells, name, len(shape))
    checked = np.empty(array.shape, np.int32)
    for part in blocks(array):
        some = array[part].copy()  # what is checked is what is used, even if the caller's array changes
        inside = some.min() >= 0 and all(along.max() < length for along, length in zip(some.T, shape, strict=True))
        if not inside or (walls is not None and walls[tuple(some.T)].any()):
            bad = ((some < 0) | (some >= np.array(shape))).any(axis=1)
            if walls is not None:
                bad |= walls[tuple(np.where(bad, 0, some.T))] != 0
            for item in np.flatnonzero(bad):
                label = _item(name, part[0].start + item, len(array))
                cell = cell_inside(some[item].tolist(), shape, label)
                if walls is not None:
                    open_cell(cell, walls, label)
        checked[part] = some
    return checked


def open_cells(cells: Any, walls: WallBytes, name: str) -> NDArray[np.int32]:
    """One cell, several, or a bool mask, as a new (n, walls.ndim) array of open cells."""
    if isinstance(cells, tuple) and len(cells) == walls.ndim and isinstance(cells[0], int):
        return np.array([open_cell(cells, walls, name)], np.int32)
    given = _as_array(cells, name, walls.ndim)
    if given.dtype == bool and given.ndim:
        if given.shape != walls.shape:
            raise EndpointError(f"the mask of {name}s has shape {given.shape}, and the maze has {walls.shape}")
        given = _joined([_true_cells(given, part) for part in blocks(given)])
    elif given.shape == walls.shape and given.shape[1:] != (walls.ndim,):
        raise EndpointError(f"a mask of {name}s must be an array of bool, not of {given.dtype}")
    return cells_inside(given if given.ndim else cells, walls.shape, name, walls)


def _as_array(cells: Any, name: str, dimensions: int) -> NDArray[Any]:
    if isinstance(cells, tuple) and len(cells) == dimensions and all(getattr(c, "ndim", 0) for c in cells):
        count, axes = ("two", "rows and columns") if dimensions == 2 else ("three", "layers, rows and columns")
        raise EndpointError(
            f"a tuple of {count} arrays could be {count} {name}s, or the {axes} from np.nonzero; "
            f"pass a list of cells or an (n, {dimensions}) array, such as np.argwhere gives"
        )
    refuse_lazy(cells, f"the array of {name}s")
    step = arrays.BLOCK_ITEMS // 16  # a list is that much slower to read than an array
    try:
        if isinstance(cells, list | tuple) and len(cells) > step:
            return _joined([np.asarray(cells[begin : begin + step]) for begin in range(0, len(cells), step)])
        return np.asarray(cells)
    except (ValueError, TypeError):
        raise EndpointError(f"each {name} must be {_CELL[dimensions]}") from None


def _true_cells(mask: NDArray[np.bool_], part: Block) -> NDArray[np.int32]:
    rest = np.flatnonzero(mask[part]).astype(np.int32)
    cells = np.empty((len(rest), mask.ndim), np.int32)
    for axis in range(mask.ndim - 1, 0, -1):
        length = mask[part].shape[axis]
        outer = rest // length
        cells[:, axis], rest = rest - outer * length + part[axis].start, outer
    cells[:, 0] = rest + part[0].start
    return cells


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
    return next((at // array.shape[1] for at, fit in enumerate(fits) if not fit), 0)


def _item(name: str, item: int, count: int) -> str:
    return name if count == 1 else f"item {item}: {name}"
