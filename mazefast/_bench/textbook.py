"""The compiled textbook searches. They check nothing: `walls` is C-contiguous, a byte a cell, and cells lie on it."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.types import AnyCell, Cell, WallBytes
from .._native import textbook as kernel
from .._values.moves import Moves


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


def totals(
    walls: WallBytes, start: AnyCell, moves: Moves, costs: NDArray[Any] | None = None, goal: AnyCell | None = None
) -> NDArray[np.float64]:
    """As `field`, by Dijkstra's search in any number of dimensions. Diagonal steps cut corners."""
    padded = np.pad(walls, 1, constant_values=1)
    steps = [step for step in product((-1, 0, 1), repeat=walls.ndim) if any(step)]
    steps = [step for step in steps if moves.diagonal or np.count_nonzero(step) == 1]
    found = np.full(padded.shape, np.inf)
    kernel.dijkstra(
        padded.ravel(),
        np.ones(padded.size) if costs is None else np.pad(costs, 1).astype(np.float64).ravel(),
        np.dot(steps, padded.strides),
        np.array([moves._lengths(len(step))[step] for step in steps]),
        np.dot(np.add(start, 1), padded.strides),
        -1 if goal is None else np.dot(np.add(goal, 1), padded.strides),
        found.ravel(),
    )
    found[np.isinf(found)] = -1
    return found[(slice(1, -1),) * walls.ndim]


def clearance(walls: WallBytes) -> NDArray[np.float64]:
    """The Euclidean distance to the nearest wall, of which there is one: along the rows, and then the columns."""
    squares = np.where(walls, 0.0, float(sum(walls.shape)) ** 2)
    for _ in range(2):
        lowest = np.empty_like(squares)
        kernel.lower_envelopes(squares, lowest, np.empty(squares.shape[1], np.int64))
        squares = lowest.T.copy()
    return np.sqrt(squares)
