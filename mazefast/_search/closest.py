"""The cell that `closest=True` settles for: the nearest by Manhattan distance, then the cheapest, then the first."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import blocks
from .._errors import MazeError
from .._types import AnyCell, Cell, WallBytes

_TIE = 1e-12  # float totals within this share of each other differ only by the order of their sums


def nearest_open_cells(walls: WallBytes, goal: AnyCell) -> list[Cell]:
    """The open cells nearest to `goal` by Manhattan distance, in reading order; none if they are far away."""
    if not walls.item(goal):
        return [goal]
    for radius in (4, 32, 256):
        top, left = max(goal[0] - radius, 0), max(goal[1] - radius, 0)
        rows, cols = np.nonzero(walls[top : goal[0] + radius + 1, left : goal[1] + radius + 1] == 0)
        gaps = abs(top + rows - goal[0]) + abs(left + cols - goal[1])
        if len(gaps) and gaps.min() <= radius:
            return [(top + int(rows[i]), left + int(cols[i])) for i in np.flatnonzero(gaps == gaps.min())]
    return []


def closest_reached(field: NDArray[Any], goal: AnyCell, *, exact: bool = True) -> AnyCell:
    """The best of the reached cells of a field. Unless totals are `exact`, those that nearly agree are tied.

    Any cell within `radius` of the goal lies in the window, so a window grows until its best cell is that near.
    """
    radius = 4
    while True:
        corner = np.maximum(np.subtract(goal, radius), 0)
        window = field[tuple(slice(low, at + radius + 1) for low, at in zip(corner, goal, strict=True))]
        gap, cells = _nearest_in(window, np.subtract(goal, corner))
        if len(cells) and (gap <= radius or window.size == field.size):
            totals = window[tuple(cells.T)]
            tied = totals - totals.min() <= (0 if exact else _TIE) * totals.min()
            return tuple(min((cells[tied] + corner).tolist()))
        if window.size == field.size:
            raise MazeError("the field has no reached cell")
        radius = gap if len(cells) else 4 * radius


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
