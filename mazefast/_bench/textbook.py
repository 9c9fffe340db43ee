"""The compiled textbook searches. They check nothing: `walls` is C-contiguous, a byte a cell, and cells lie on it."""

import math
from functools import cache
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


def steps_of(moves: Moves, dimensions: int) -> list[AnyCell]:
    """The offsets that some cell may take."""
    steps = [step for step in product((-1, 0, 1), repeat=dimensions) if any(step)]
    if moves.hexagonal == "axial":
        return [step for step in steps if step[0] != step[1]]
    return [step for step in steps if moves.diagonal or moves.hexagonal or np.count_nonzero(step) == 1]


def _entry_costs(shape: tuple[int, ...], moves: Moves, costs: Any) -> NDArray[np.float64]:
    """Of entering each cell, inside a border: as one grid if that will do, and else as one for each step."""

    def padded(grid: Any) -> NDArray[np.float64]:
        return np.pad(np.broadcast_to(grid, shape).astype(np.float64), 1)

    def left(grid: Any, step: AnyCell) -> NDArray[np.float64]:
        return np.roll(padded(grid), step, tuple(range(len(shape))))

    steps = steps_of(moves, len(shape))
    if isinstance(costs, dict):
        return np.array([left(costs[step], step) for step in steps])
    if moves.average:
        return np.array([(left(costs, step) + padded(costs)) / 2 for step in steps])
    if moves.hexagonal == "odd-r":  # a slanting step leads right from an odd row, and left from an even one
        is_odd = np.arange(shape[0])[:, None] % 2 == 1
        return np.array([left(np.where(all(step) & (is_odd != (step[1] > 0)), np.inf, 1), step) for step in steps])
    return padded(1 if costs is None else costs)


def totals(
    walls: WallBytes, start: AnyCell, moves: Moves, costs: Any = None, goal: AnyCell | None = None
) -> NDArray[np.float64]:
    """As `field`, by Dijkstra's search in any number of dimensions, under the rules that the jobs have.

    Diagonal steps cut corners.
    """
    padded, steps = np.pad(walls, 1, constant_values=1), steps_of(moves, walls.ndim)
    found = np.full(padded.shape, np.inf)
    kernel.dijkstra(
        padded.ravel(),
        _entry_costs(walls.shape, moves, costs).ravel(),
        np.dot(steps, np.array(padded.strides, np.int64)),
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


@cache
def disc(radius: float) -> NDArray[np.bool_]:
    """Round a wall in the middle, the cells that `inflate` closes."""
    reach = math.ceil(radius - 0.5)
    gaps = (np.abs(np.arange(-reach, reach + 1)) - 0.5).clip(0)
    closed: NDArray[np.bool_] = np.hypot.outer(gaps, gaps) < radius
    return closed


def inflate(walls: WallBytes, radius: float) -> NDArray[np.bool_]:
    """The walls, laid down again at each offset of the disc."""
    (rows, cols), reach = walls.shape, len(disc(radius)) // 2
    thick = np.zeros((rows + 2 * reach, cols + 2 * reach), np.bool_)
    for top, left in np.argwhere(disc(radius)):
        thick[top : top + rows, left : left + cols] |= walls.view(np.bool_)
    return thick[reach : reach + rows, reach : reach + cols]
