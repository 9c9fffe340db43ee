"""Any moves, costs and starting values in two dimensions: the kernels of src/weighted."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._base.pool import ScratchPool
from .._base.types import AnyCell
from .._native import tuned
from .._values.route import Route
from .interface import Cells, Descent, Search
from .problem import Problem
from .results import checked_route, field_for, refuse_overflow

if TYPE_CHECKING:
    from .._native.weighted import Ground, Searcher

_TIE = 1e-13  # float totals within this share of each other differ only by the order of their sums


class WeightedSearch(Search):
    __slots__ = ("_from_sources", "_initial", "_to_targets")

    def __init__(self, problem: Problem):
        self.problem = problem
        self._initial = None if problem.initial is None else problem.initial.astype(np.float64)
        self._from_sources = ScratchPool(_searcher, problem, False)
        self._to_targets = ScratchPool(_searcher, problem, True)

    def route(self, start: AnyCell, goal: AnyCell) -> Route | None:
        searcher = self._from_sources.borrow()
        found = searcher.route(start, goal)
        self._from_sources.give_back(searcher)
        return None if found is None else checked_route(found[0], found[1], self.problem.is_whole)

    def field(
        self, sources: Cells, limit: float = math.inf, out: NDArray[Any] | None = None, threads: int = 1
    ) -> NDArray[Any]:
        return self._field(self._from_sources, sources, limit, out, threads)

    def flow(self, targets: Cells, limit: float) -> tuple[NDArray[Any], Descent]:
        ground, parents = _ground(self.problem, reverse=True), None
        if ground.step_range[0] * 2**51 < self._highest(ground, limit):  # so that rounding may swallow a step
            parents = np.empty(self.problem.bare_walls.shape, np.uint8)
            field = self._field_by_cells(ground, targets, limit, None, parents)
        else:
            field = self._field(self._to_targets, targets, limit)
            if self._initial is not None:
                parents = np.full(field.shape, tuned.weighted.PARENTS["any"], np.uint8)
                ends = targets[field[tuple(targets.T)] == self._initial]
                parents[tuple(ends.T)] = tuned.weighted.PARENTS["none"]
        return field, tuned.weighted.Descent(ground, field, parents)

    def nearest_source(self, sources: Cells) -> NDArray[np.int32]:
        searcher, tie = _searcher(self.problem, False), 0 if self.problem.is_whole else _TIE
        if (owners := searcher.nearest_source(sources)) is not None:
            return owners
        found: NDArray[np.int32] = tuned.weighted.nearest_source(searcher.ground, self.field(sources), sources, tie)
        return found

    def _field(
        self,
        pool: "ScratchPool[Searcher]",
        sources: Cells,
        limit: float,
        out: NDArray[Any] | None = None,
        threads: int = 1,
    ) -> NDArray[Any]:
        searcher = pool.borrow()
        tiles = searcher.settled_tiles(sources, self._initial, limit, threads)
        if tiles is None:
            field = self._field_by_cells(searcher.ground, sources, limit, out, None)
        else:
            dtype = np.int32 if self.problem.is_whole and tiles.fits_int32() else np.float64
            tiles.write(field := field_for(out, self.problem.bare_walls.shape, dtype))
        pool.give_back(searcher)
        return field

    def _field_by_cells(
        self,
        ground: "Ground",
        sources: Cells,
        limit: float,
        out: NDArray[Any] | None,
        parents: NDArray[np.uint8] | None,
    ) -> NDArray[Any]:
        may_overflow = self._highest(ground, limit) > 1e308
        field = field_for(None if may_overflow else out, self.problem.bare_walls.shape, np.float64)
        tuned.weighted.Dijkstra(ground).field(sources, self._initial, limit, field, parents)
        if may_overflow:
            refuse_overflow(field)
        return field

    def _highest(self, ground: "Ground", limit: float) -> float:
        """No total of a field is above it."""
        return min(ground.step_range[1] + (0 if self._initial is None else float(self._initial.max(initial=0))), limit)


def descent_of(problem: Problem, field: NDArray[Any]) -> Descent:
    """The way down an int32 or float64 field of distances to its targets."""
    descent: Descent = tuned.weighted.Descent(_ground(problem, reverse=True), field, None)
    return descent


def _ground(problem: Problem, reverse: bool) -> "Ground":
    moves = problem.moves
    ground: Ground = tuned.weighted.Ground(
        problem.bare_walls, problem.costs, moves._planar_lengths, moves.corners, moves.average, reverse
    )
    return ground


def _searcher(problem: Problem, reverse: bool) -> "Searcher":
    searcher: Searcher = tuned.weighted.Searcher(_ground(problem, reverse))
    return searcher
