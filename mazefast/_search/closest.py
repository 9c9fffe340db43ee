"""The cell that `closest=True` settles for: the one with the least gap to the goal, then the cheapest, then the first.

A gap counts the steps over open ground: straight ones or those between hexagons, and across joined edges too.
"""

from functools import reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.arrays import blocks
from .._base.errors import MazeError
from .._base.types import AnyCell, WallBytes
from .._native.core import TIED_SHARE
from .._values.moves import Moves, half_cells


def nearest_open_cells(walls: WallBytes, goal: AnyCell, moves: Moves) -> list[AnyCell]:
    """The open cells nearest to `goal`, in reading order; none if they are far away."""
    if not walls.item(goal):
        return [goal]
    for radius in (2, 16, 256) if walls.ndim == 2 else (2, 16):
        corner, window = _window(walls, goal, moves, radius)
        cells = np.argwhere(window == 0) + corner
        gaps = _gaps(cells, goal, walls.shape, moves)
        if len(gaps) and gaps.min() <= radius:
            return list(map(tuple, cells[gaps == gaps.min()].tolist()))
    return []


def are_cheapest(totals: NDArray[Any], exact: bool) -> NDArray[np.bool_]:
    """Unless totals are `exact`, those that nearly agree are tied."""
    tied: NDArray[np.bool_] = totals - totals.min() <= (0 if exact else TIED_SHARE) * totals.min()
    return tied


def closest_reached(field: NDArray[Any], goal: AnyCell, moves: Moves, exact: bool) -> AnyCell:
    """The best of the reached cells of a field.

    Any cell within `radius` of the goal lies in the window, so a window grows until its best cell is that near.
    """
    radius = 4
    while True:
        corner, window = _window(field, goal, moves, radius)
        gap, cells = _nearest_in(window, corner, goal, field.shape, moves)
        if len(cells) and (gap <= radius or window.size == field.size):
            tied = are_cheapest(field[tuple(cells.T)], exact)
            return tuple(min(cells[tied].tolist()))
        if window.size == field.size:
            raise MazeError("the field has no reached cell")
        radius = gap if len(cells) else 4 * radius


def _window(grid: NDArray[Any], goal: AnyCell, moves: Moves, radius: int) -> tuple[list[int], NDArray[Any]]:
    """The first cell of a box that reaches `radius` from the goal, and that part of the grid."""
    box = [
        slice(0, length)
        if joined and not radius <= at < length - radius
        else slice(max(at - radius, 0), at + radius + 1)
        for at, length, joined in zip(goal, grid.shape, moves._wraps(grid.ndim), strict=True)
    ]
    return [cut.start for cut in box], grid[tuple(box)]


def _gaps(cells: NDArray[np.intp], goal: AnyCell, shape: tuple[int, ...], moves: Moves) -> NDArray[np.intp]:
    """From each cell to the goal, or to its nearest copy beyond a joined edge."""

    def gaps_to(copy: AnyCell) -> Any:
        if not moves.hexagonal:
            return np.abs(cells - copy).sum(axis=1)
        lines, halves = np.abs(half_cells(cells, moves.hexagonal) - half_cells(np.array([copy]), moves.hexagonal)).T
        return np.maximum(lines, (lines + halves) // 2)

    axes = zip(goal, shape, moves._wraps(len(shape)), strict=True)
    copies = product(*((at - length, at, at + length) if joined else (at,) for at, length, joined in axes))
    return reduce(np.minimum, map(gaps_to, copies))


def _nearest_in(
    window: NDArray[Any], corner: list[int], goal: AnyCell, shape: tuple[int, ...], moves: Moves
) -> tuple[int, NDArray[np.intp]]:
    """The least gap of a reached cell of the window, and all the cells of the grid that have it."""
    cells = np.empty((0, window.ndim), np.intp)
    for part in blocks(window):
        first, reached = np.add(corner, [cut.start for cut in part]), window[part] >= 0
        is_any = moves.hexagonal or moves._wraps(window.ndim)[-1]
        candidates = np.argwhere(reached) if is_any else _beside_column(reached, goal[-1] - first[-1])
        cells = np.concatenate([cells, candidates + first])
        gaps = _gaps(cells, goal, shape, moves)
        gap = int(gaps.min(initial=sum(shape)))
        cells = cells[gaps == gap]
    return gap, cells


def _beside_column(reached: NDArray[np.bool_], column: int) -> NDArray[np.intp]:
    """In each row, the first reached cell on either side of a column."""
    middle, found = min(max(column, 0), reached.shape[-1] - 1), []
    for side, sign in ((reached[..., middle::-1], -1), (reached[..., middle:], 1)):
        rows = np.nonzero(side.any(axis=-1))
        found.append(np.column_stack((*rows, middle + sign * side.argmax(axis=-1)[rows])))
    return np.concatenate(found)
