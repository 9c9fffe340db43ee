"""Lays bricks over a volume of any shape, for the kernels in src/volume/bricks.pyx."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._base.pool import ScratchPool
from ..._base.types import MAX_CELLS, AnyCell, Cells, WallBytes
from ..._native import tuned
from ..problem import Problem, Sources
from ..results import field_for

SIDE, MOST_DEPTH = 16, 16
MOST_PADDING = 1.6  # the bricks' cells over the volume's. Up to here, they take under 4 bytes a cell.
FEWEST_LANES = 6  # along an axis that wide bricks lay their rows on
CREDIT = 100_000  # what a search may spend before it has earned any, in about nanoseconds

# Up, left, down, right, the previous layer and the next.
TIE_ORDER = np.array([(0, -1, 0), (0, 0, -1), (0, 1, 0), (0, 0, 1), (-1, 0, 0), (1, 0, 0)], np.int32)


class GaveUpError(Exception):
    """The ground is too narrow for bricks, or the distances too long. Another kernel has to take over."""


class Layout(NamedTuple):
    axes: list[int]  # the volume's, in the order of a brick's planes, rows and lanes
    depth: int  # planes in a brick


def layout_for(shape: tuple[int, ...]) -> Layout | None:
    """The planes lie across a thin axis, if there is one. None if two axes are so thin that bricks would be mostly air.

    Lanes that are not side by side in memory take about twice as long to read and write.
    """
    choices = []
    for axes, slowness in ([0, 1, 2], 1), ([1, 0, 2], 1.1), ([2, 0, 1], 2):
        layers, rows, cols = (shape[axis] for axis in axes)
        depth = -(-layers // -(-layers // MOST_DEPTH))
        padding = (layers + -layers % depth) * (rows + -rows % SIDE) * (cols + -cols % SIDE) / math.prod(shape)
        if padding <= MOST_PADDING:
            choices.append((padding * slowness, Layout(axes, depth)))
    return min(choices)[1] if choices else None


class NarrowSearch:
    """Straight steps of length 1, at costs of one byte or none. Each method may raise `GaveUpError`."""

    def __init__(self, layout: Layout, walls: WallBytes, costs: NDArray[np.uint8] | None, least_cost: float):
        self._shape, self._axes, self._back = walls.shape, layout.axes, np.argsort(layout.axes)
        self._tie_order = self._turned(TIE_ORDER)
        turned = walls.transpose(layout.axes), None if costs is None else costs.transpose(layout.axes)
        self._pool: ScratchPool[Any] = ScratchPool(tuned.bricks.NarrowBricks, *turned, layout.depth, int(least_cost))

    def _turned(self, cells: Cells) -> Cells:
        return cells if self._axes == [0, 1, 2] else cells.take(self._axes, axis=1)

    def field(
        self, sources: Cells, initial: NDArray[np.int64] | None, limit: float, reverse: bool, out: NDArray[Any] | None
    ) -> NDArray[np.int32]:
        bricks, field, most = self._pool.borrow(), field_for(out, self._shape, np.int32), int(min(limit, MAX_CELLS))
        if not bricks.field(self._turned(sources), initial, most, reverse, CREDIT, field.transpose(self._axes)):
            raise GaveUpError
        self._pool.give_back(bricks)
        return field

    def route(self, start: AnyCell, goal: AnyCell) -> tuple[Cells, int] | None:
        bricks = self._pool.borrow()
        total = bricks.aim([start[axis] for axis in self._axes], [goal[axis] for axis in self._axes], CREDIT)
        if total is None:
            raise GaveUpError
        found = None if total < 0 else (bricks.route(self._tie_order).take(self._back, axis=1), total)
        self._pool.give_back(bricks)
        return found


def wide_field(
    problem: Problem,
    lengths: list[float],
    sources: Sources,
    limit: float,
    reverse: bool,
    field: NDArray[np.float64],
    goal: AnyCell | None,
) -> None:
    """Fill a C-contiguous field under any moves. No total may overflow, nor be so high that a step is lost in it.

    Cells that are farther than `goal` may be left at -1.
    """
    walls, costs, moves, initial = problem.walls, problem.costs, problem.moves, sources.initial
    axes = sorted(range(3), key=lambda axis: walls.shape[axis] >= FEWEST_LANES)
    if walls.shape[axes[2]] < FEWEST_LANES:
        raise GaveUpError
    bricks = tuned.bricks.WideBricks(
        walls,
        *((None, 1, 1) if costs is None else (costs.values, costs.least, costs.most)),
        axes,
        np.reshape(lengths, (3, 3, 3)).transpose(axes),
        diagonal=moves.diagonal,
        avoids_corners=moves.corners == "avoid",
        own_share=0.5 if moves.average else float(reverse),
    )
    last = -1 if goal is None else int(np.ravel_multi_index(goal, walls.shape))
    if not bricks.field(sources.cells, initial, limit, last, CREDIT, field):
        raise GaveUpError
