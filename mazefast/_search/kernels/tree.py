"""Costs in a maze without loops, where the one way to a cell is the cheapest."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.arrays import blocks
from ..._base.types import MAX_CELLS, AnyCell
from ..._native import tuned
from ..._values.moves import STRAIGHT
from ..problem import Problem, Sources
from ..results import field_for
from .base import GAVE_UP, Field, Found, Kernel
from .unit import UnitSearch

_FEWEST_CELLS = 1 << 12  # of a maze in which a route repays the proof
_FAR_APART = 8  # A route's ends are, if this many times the gap between them would span the maze.


class Tree(Kernel):
    __slots__ = ("_loopless", "_unit")

    NAME = "tree"

    def __init__(self, problem: Problem, variant: str | None):
        super().__init__(problem, variant)
        self._loopless: bool | None = None  # whether the maze may be one tree, once that has been asked
        self._unit: UnitSearch | None = None  # once it has proved to be one tree

    @staticmethod
    def accepts(problem: Problem) -> bool:
        """With no open square, there is no diagonal step that avoids corners."""
        if problem.bare_walls.ndim != 2 or tuned.general.has_open_square(problem.bare_walls):
            return False
        moves = problem.moves
        if moves.hexagonal or moves.wrap or moves.links or moves.turn_cost or moves._row_lengths is not None:
            return False
        return (not moves.diagonal or moves.corners == "avoid") and problem.steps().highest < 1e290

    def _may_be_loopless(self) -> bool:
        if self._loopless is None:
            self._loopless = tuned.general.regions_less_loops(self.problem.walls) == 1
        return self._loopless

    def field(self, sources: Sources, limit: float, out: NDArray[Any] | None, threads: int, backwards: bool) -> Field:
        if len(sources.cells) != 1 or limit < math.inf or sources.highest > 1e290 or not self._may_be_loopless():
            return GAVE_UP
        steps = self.problem.steps(backwards)
        dtype = self.problem.dtype(sources) if sources.highest + steps.highest < MAX_CELLS else np.float64
        field, source = field_for(out, self.problem.walls.shape, dtype), tuple(sources.cells[0].tolist())
        return field if tuned.general.tree_field(steps, source, sources.highest, field) else GAVE_UP

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        """The first proves with a field of step counts that all open cells make one tree."""
        if self._unit is None:
            repays = _FEWEST_CELLS <= self.problem.bare_walls.size <= (_FAR_APART * math.dist(start, goal)) ** 2
            if (self.variant is None and (not repays or limit < math.inf)) or not self._may_be_loopless():
                return GAVE_UP
            walls = self.problem.walls
            unit = UnitSearch(Problem(walls, None, STRAIGHT), None)
            counts = unit.field(Sources(np.array([start], np.int32)), math.inf, None, 1, False)
            if any(((counts[part] < 0) != (walls[part] != 0)).any() for part in blocks(walls)):
                return GAVE_UP
            self._unit = unit
        found = self._unit.route(start, goal, math.inf)
        if not isinstance(found, tuple):  # another thread has changed the walls
            return GAVE_UP
        cost = tuned.general.total_along(self.problem.steps(), found[0])
        return (found[0], cost) if cost < math.inf else None
