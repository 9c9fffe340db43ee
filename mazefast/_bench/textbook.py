"""The compiled textbook search. It checks nothing: `walls` is C-contiguous, one byte a cell, and cells lie on it."""

import numpy as np
from numpy.typing import NDArray

from .._native import textbook as kernel
from .._types import AnyCell, Cell, WallBytes


def field(walls: WallBytes, start: AnyCell, goal: AnyCell | None = None) -> NDArray[np.int32]:
    """Steps from `start`, and -1 where unreached. With a `goal`, the search stops when that leaves the queue."""
    cols = walls.shape[1]
    steps = np.empty(walls.shape, np.int32)
    last = -1 if goal is None else goal[0] * cols + goal[1]
    kernel.fill(walls, start[0] * cols + start[1], last, steps, np.empty(walls.size, np.int32))
    return steps


def route(walls: WallBytes, start: Cell, goal: Cell) -> NDArray[np.int32] | None:
    """The (n, 2) cells of the route that `mazefast.solve` gives, or None."""
    steps = field(walls, start, goal)
    length = steps.item(*goal) + 1
    if not length:
        return None
    cells = np.empty((length, 2), np.int32)
    kernel.descend(steps, *goal, cells)
    return cells


def components(walls: WallBytes) -> NDArray[np.int32]:
    """The regions, numbered from 1 in reading order, and 0 on walls."""
    labels = np.empty(walls.shape, np.int32)
    kernel.label(walls, labels, np.empty(walls.size, np.int32))
    return labels
