"""The search that takes every problem, and never gives up."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.types import AnyCell, Cells
from ..._native import core, tuned
from ..._native.core import ScratchPool
from ..._values.moves import STRAIGHT
from ..problem import Problem, Sources
from ..results import field_for, refuse_overflow
from .base import Field, Found, Kernel


class General(Kernel):
    __slots__ = ("_may_add_nothing", "_searches")

    NAME = "general"

    def __init__(self, problem: Problem, variant: str | None):
        super().__init__(problem, variant)
        self._may_add_nothing = problem.may_add_nothing()
        self._searches = ScratchPool(tuned.general.Dijkstra, problem.steps(), False)

    @staticmethod
    def accepts(problem: Problem) -> bool:
        return True

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        found: Found = self._searches.route(start, goal, limit)
        if isinstance(found, tuple) and self._may_add_nothing and self.problem.moves.turn_cost:
            return without_loops(found[0]), found[1]
        return found

    def field(self, sources: Sources, limit: float, out: NDArray[Any] | None, threads: int, backwards: bool) -> Field:
        return field_and_parents(self.problem, sources, limit, out, backwards, False)[0]


def field_and_parents(
    problem: Problem, sources: Sources, limit: float, out: NDArray[Any] | None, backwards: bool, with_parents: bool
) -> tuple[NDArray[np.float64], Any]:
    steps = problem.steps(backwards)
    may_overflow = min(sources.highest + steps.highest, limit) > sys.float_info.max / 2
    field = field_for(None if may_overflow else out, problem.bare_walls.shape, np.float64)
    search = tuned.general.Dijkstra(steps, with_parents)
    search.field(sources.cells, sources.initial, limit, field)
    if may_overflow:
        refuse_overflow(field)
    return field, search.parents


def without_loops(cells: Cells) -> Cells:
    """Pieces of a route may cross where steps are free, and by rounding a free loop can seem a cheap way to turn."""
    rows = list(map(tuple, cells.tolist()))
    last_visit, kept = {cell: at for at, cell in enumerate(rows)}, [-1]
    while kept[-1] + 1 < len(rows):
        kept.append(last_visit[rows[kept[-1] + 1]])
    return cells[kept[1:]]


def backtrack_into(cells: Cells, counts: NDArray[np.int32], goal: AnyCell) -> AnyCell | None:
    """Fill `cells` with the route to `goal`. Returns None, or a cell at which the field is no count of steps."""
    return tuned.general.backtrack(core.BoundSteps(counts, None, STRAIGHT, None, False), counts, goal, cells)
