"""Straight steps that cost 1, in a maze: the breadth-first kernels."""

from types import NotImplementedType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..._base.types import MAX_CELLS, AnyCell, Cells, WallBytes
from ..._native import tuned
from ..._native.core import ScratchPool
from ..problem import Problem, Sources
from ..results import can_fill, field_for
from .base import GAVE_UP, Batch, Field, Found, Kernel

if TYPE_CHECKING:
    from ..._native.search import Searcher

_SMALL_SHARE = 32  # A limit is small if a square of that side fits into the grid this many times.


def has_diagonal_steps(problem: Problem) -> bool:
    """Whether any cell of a single layer has one."""
    moves, walls = problem.moves, problem.walls
    return moves.diagonal and (
        moves.corners != "avoid" or tuned.general.has_open_square(walls.reshape(walls.shape[-2:]))
    )


class UnitSearch(Kernel):
    """It also takes a maze whose corridors are too narrow for any of its diagonal steps."""

    __slots__ = ("_searchers",)

    NAME = "unit"
    VARIANTS = "tiles", "tiles then corridors", "corridors", "corridors by cell", "dead ends", "wide rooms", "few rooms"

    def __init__(self, problem: Problem, variant: str | None):
        self.problem = problem
        self._searchers: ScratchPool[Searcher] = ScratchPool(_searcher, problem.bare_walls, variant)

    @staticmethod
    def accepts(problem: Problem) -> bool:
        if problem.bare_walls.ndim != 2 or problem.costs is not None:
            return False
        return problem.is_unit or (problem.moves._is_octile and not has_diagonal_steps(problem))

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        if _SMALL_SHARE * limit * limit < self.problem.bare_walls.size:  # the later kernels stop at a limit
            return GAVE_UP
        searcher = self._searchers.borrow()
        cells = searcher.route(start, goal)
        self._searchers.give_back(searcher)
        return None if cells is None else (cells, len(cells) - 1)

    def field(self, sources: Sources, limit: float, out: NDArray[Any] | None, threads: int, backwards: bool) -> Field:
        if sources.initial is not None:
            return GAVE_UP
        field = field_for(out, self.problem.bare_walls.shape, np.int32)
        searcher = self._searchers.borrow()
        searcher.field(sources.cells, int(limit) if limit < MAX_CELLS else MAX_CELLS, field, threads)
        self._searchers.give_back(searcher)
        return field

    def owners(self, sources: Cells) -> NDArray[np.int32]:
        owners = np.empty(self.problem.walls.shape, np.int32)
        searcher = self._searchers.borrow()
        searcher.owners(sources, owners)
        self._searchers.give_back(searcher)
        return owners

    def closest(self, start: AnyCell, goal: AnyCell) -> AnyCell:
        searcher = self._searchers.borrow()
        closest = searcher.closest(start, goal)
        self._searchers.give_back(searcher)
        return GAVE_UP if closest is None else closest

    def routes(self, starts: Cells, goals: Cells) -> Batch:
        steps = np.empty(len(starts), np.int32)
        searcher = self._searchers.borrow()
        moves = searcher.routes(starts, goals, steps)
        self._searchers.give_back(searcher)
        return Batch(steps, None, moves)

    def tables(self, sources: Cells, tables: NDArray[Any]) -> NotImplementedType | None:
        if not can_fill(tables, np.int32):
            return GAVE_UP
        searcher = self._searchers.borrow()
        searcher.tables(sources, tables)
        self._searchers.give_back(searcher)
        return None


def _searcher(walls: WallBytes, variant: str | None) -> "Searcher":
    return tuned.search.Searcher(walls, 0 if variant is None else 1 + UnitSearch.VARIANTS.index(variant))


def routes_through_each(grids: WallBytes | list[WallBytes], starts: Cells, goals: Cells, variant: str | None) -> Batch:
    steps = np.empty(len(grids), np.int32)
    return Batch(steps, None, _searcher(grids[0], variant).routes(starts, goals, steps, grids))
