"""The kernels for volumes that go cell by cell."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.arrays import converted
from ..._base.types import MAX_CELLS, AnyCell, Cells
from ..._native import volume
from ..._native.core import ScratchPool
from ..problem import Problem, Sources
from ..results import field_for
from .base import GAVE_UP, Field, Found, Kernel
from .general import backtrack_into

FIRST_MARGIN = 8  # cells round the box of a route's ends, in which levels look for it first
PATIENCE = 16  # for a race from both ends, which nearly always ends by then in open space

# The work budget of A*, in cells. Among costs, by then it has spent what a sweep needs to start, and otherwise about
# half of what a field takes.
_FEWEST_VISITS, _CELLS_A_WEIGHTED_VISIT, _CELLS_A_VISIT = 500, 200, 32


class Beeline(Kernel):
    NAME = "beeline"

    @staticmethod
    def accepts(problem: Problem) -> bool:
        return problem.is_unit and problem.bare_walls.ndim == 3

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        cells = volume.beeline(self.problem.walls, start, goal)
        return GAVE_UP if cells is None else (cells, len(cells) - 1)


class Levels(Kernel):
    NAME = "levels"

    accepts = staticmethod(Beeline.accepts)

    def field(self, sources: Sources, limit: float, out: NDArray[Any] | None, threads: int, backwards: bool) -> Field:
        if sources.initial is not None:
            return GAVE_UP
        field = field_for(out, self.problem.walls.shape, np.int32)
        volume.level_field(self.problem.walls, sources.cells, field, limit=int(min(limit, MAX_CELLS)))
        return field

    def owners(self, sources: Cells) -> NDArray[np.int32]:
        owners = np.empty(self.problem.walls.shape, np.int32)
        volume.level_field(self.problem.walls, sources, owners, by_source=True)
        return owners

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        """Searches a growing box round the two cells, until no route that leaves it can be as short."""
        walls, ends, margin = self.problem.walls, np.array([start, goal], np.int32), FIRST_MARGIN
        direct = int(np.abs(ends[0] - ends[1]).sum())
        while True:
            corner = np.maximum(ends.min(axis=0) - np.int64(margin), 0).astype(np.int32)
            box = walls[tuple(map(slice, corner, ends.max(axis=0) + np.int64(margin + 1)))]
            if 2 * box.size > walls.size:
                corner, box = 0 * corner, walls
            field, target = np.empty(box.shape, np.int32), tuple((ends[1] - corner).tolist())
            most = int(min(MAX_CELLS if box is walls else direct + 2 * margin, MAX_CELLS, limit))
            box = box if box.flags.c_contiguous else converted(box, np.uint8)
            volume.level_field(box, ends[:1] - corner, field, limit=most, goal=target)
            if (steps := field.item(target)) >= 0:
                backtrack_into(cells := np.empty((steps + 1, 3), np.int32), field, target)
                return cells + corner, steps
            if box is walls or most + 1 > limit:
                return None
            margin *= 4


class TwoWay(Kernel):
    """A* from both ends."""

    NAME = "two-way"

    def __init__(self, problem: Problem, variant: str | None):
        super().__init__(problem, variant)
        self._searches = ScratchPool(volume.TwoWaySearch, problem.walls, problem.steps())
        share = _CELLS_A_VISIT if problem.costs is None else _CELLS_A_WEIGHTED_VISIT
        self._budget = _FEWEST_VISITS + problem.walls.size / share if variant is None else math.inf

    @staticmethod
    def accepts(problem: Problem) -> bool:
        if problem.bare_walls.ndim == 2 or len(problem.bare_walls) == 1 or problem.is_unit:
            return False
        if problem.moves.wrap or problem.moves.links:
            return False
        return problem.steps().highest < 1e290 and not problem.may_add_nothing()

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        search = self._searches.borrow()
        found = search.route(start, goal, PATIENCE if self.problem.costs is None else 0, self._budget)
        self._searches.give_back(search)
        return found
