"""The cell that `closest=True` settles for: the nearest by Manhattan distance, then the cheapest, then the first."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.arrays import blocks
from .._base.errors import MazeError
from .._base.types import AnyCell, WallBytes
from .._native.core import TIED_SHARE


def nearest_open_cells(walls: WallBytes, goal: AnyCell) -> list[AnyCell]:
    """The open cells nearest to `goal` by Manhattan distance, in reading order; none if they are far away."""
    if not walls.item(goal):
        return [goal]
    for radius in (2, 16, 256) if walls.ndim == 2 else (2, 16):
        corner, window = _window(walls, goal, radius)
        cells = np.argwhere(window == 0) + corner
        gaps = np.abs(cells - goal).sum(axis=1)
        if len(gaps) and gaps.min() <= radius:
            return list(map(tuple, cells[gaps == gaps.min()].tolist()))
    return []


def are_cheapest(totals: NDArray[Any], exact: bool) -> NDArray[np.bool_]:
    """Unless totals are `exact`, those that nearly agree are tied."""
    tied: NDArray[np.bool_] = totals - totals.min() <= (0 if exact else TIED_SHARE) * totals.min()
    return tied


def closest_reached(field: NDArray[Any], goal: AnyCell, exact: bool) -> AnyCell:
    """The best of the reached cells of a field.

    Any cell within `radius` of the goal lies in the window, so a window grows until its best cell is that near.
    """
    radius = 4
    while True:
        corner, window = _window(field, goal, radius)
        gap, cells = _nearest_in(window, np.subtract(goal, corner))
        if len(cells) and (gap <= radius or window.size == field.size):
            tied = are_cheapest(window[tuple(cells.T)], exact)
            return tuple(min((cells[tied] + corner).tolist()))
        if window.size == field.size:
            raise MazeError("the field has no reached cell")
        radius = gap if len(cells) else 4 * radius


def _window(grid: NDArray[Any], goal: AnyCell, radius: int) -> tuple[list[int], NDArray[Any]]:
    """The first cell of the box that reaches `radius` from the goal, and that part of the grid."""
    corner = [max(at - radius, 0) for at in goal]
    return corner, grid[tuple(slice(low, at + radius + 1) for low, at in zip(corner, goal, strict=True))]


def _nearest_in(window: NDArray[Any], goal: NDArray[np.intp]) -> tuple[int, NDArray[np.intp]]:
    """The least Manhattan distance of a reached cell, and all the cells at it. In each row, only two can be."""
    found = [np.empty((0, window.ndim), np.intp)]
    for part in blocks(window):
        corner, reached = [cut.start for cut in part], window[part] >= 0
        middle = min(max(goal[-1] - corner[-1], 0), reached.shape[-1] - 1)
        for side, sign in ((reached[..., middle::-1], -1), (reached[..., middle:], 1)):
            rows = np.nonzero(side.any(axis=-1))
            found.append(np.column_stack((*rows, middle + sign * side.argmax(axis=-1)[rows])) + corner)
        cells = np.concatenate(found)
        gaps = np.abs(cells - goal).sum(axis=1)
        gap = int(gaps.min(initial=sum(window.shape)))
        found = [cells[gaps == gap]]
    return gap, found[0]
