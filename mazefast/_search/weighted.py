"""Any moves, costs and starting values in two dimensions: the kernels of src/weighted.

A search tries each kernel that suits its ground, quickest first, until one does not give up.

| Kernel         | Suits                                             | Gives up                                   |
|----------------|---------------------------------------------------|--------------------------------------------|
| "narrow tiles" | Straight steps of length 1, and costs of one byte | On twisting ground, or past 16-bit totals  |
| "wide tiles"   | Totals that cannot overflow                       | On twisting ground                         |
| "cells"        | Anything                                          | Never                                      |
"""

import math
import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._native import tuned
from .._pool import ScratchPool
from .._route import Route
from .._types import MAX_CELLS, AnyCell
from .interface import Cells, Descent, Search
from .problem import Problem
from .results import checked_route, field_for, refuse_overflow

if TYPE_CHECKING:
    from .._native.weighted import Ground

KERNELS = NARROW, WIDE, CELLS = "narrow tiles", "wide tiles", "cells"
forced: str | None = None  # by tests: the first kernel to try, which then never runs out of credit

_NARROW_TOTALS = 60_000  # of the 65,535 that fit, so that a search can still set out from there
_LEAST_SIDE = 6  # of a grid that is worth tiles
_THREAD_CELLS = 1 << 20  # of a field, for each thread that is worth starting
_TIE = 1e-13  # float totals within this share of each other differ only by the order of their sums


class WeightedSearch(Search):
    __slots__ = ("_pools",)

    def __init__(self, problem: Problem):
        self.problem = problem
        self._pools: dict[tuple[str, bool], ScratchPool[Any]] = {}

    def route(self, start: AnyCell, goal: AnyCell) -> Route | None:
        for kernel in _kernels_for(self.problem):
            pool = self._pool(kernel, False)
            searcher = pool.borrow()
            found = searcher.route(start, goal)
            pool.give_back(searcher)
            if found is not NotImplemented:
                break
        return None if found is None else checked_route(found[0], found[1], self.problem.is_whole)

    def field(
        self, sources: Cells, limit: float = math.inf, out: NDArray[Any] | None = None, threads: int = 1
    ) -> NDArray[Any]:
        return self._field(sources, limit, out, reverse=False, threads=threads)

    def flow(self, targets: Cells, limit: float) -> tuple[NDArray[Any], Descent]:
        problem, parents = self.problem, None
        cheapest, highest = _step_range(problem)
        if cheapest * 2**51 < min(highest, limit):  # so that rounding may swallow a step
            parents = np.empty(problem.walls.shape, np.uint8)
            field = self._field_by_cells(targets, limit, None, True, parents)
            return field, tuned.weighted.Descent(_ground(problem, reverse=True), field, parents)
        field = self._field(targets, limit, None, reverse=True)
        if problem.initial is not None:
            parents = np.full(field.shape, tuned.weighted.PARENTS["any"], np.uint8)
            ends = targets[field[tuple(targets.T)] == problem.initial]
            parents[tuple(ends.T)] = tuned.weighted.PARENTS["none"]
        return field, descent_of(problem, field, parents)

    def nearest_source(self, sources: Cells) -> NDArray[np.int32]:
        problem, ground = self.problem, _ground(self.problem)
        if _kernels_for(problem)[0] == NARROW and len(sources) < _NARROW_TOTALS:
            tiles = tuned.weighted.Tiles(ground, True, forced is not None, with_owners=True)
            if tiles.spread(sources, None, sys.float_info.max, 1):
                tiles.find_owners(sources)
                tiles.write(owners := np.empty(problem.bare_walls.shape, np.int32), 1)
                return owners
            del tiles
        tie = 0 if problem.is_whole else _TIE
        found: NDArray[np.int32] = tuned.weighted.nearest_source(ground, self.field(sources), sources, tie)
        return found

    def _pool(self, kernel: str, reverse: bool) -> ScratchPool[Any]:
        key = kernel, reverse
        return self._pools.get(key) or self._pools.setdefault(key, ScratchPool(_searcher, self.problem, *key))

    def _field(
        self, sources: Cells, limit: float, out: NDArray[Any] | None, *, reverse: bool, threads: int = 1
    ) -> NDArray[Any]:
        problem = self.problem
        if forced is None:
            threads = max(min(threads, problem.bare_walls.size // _THREAD_CELLS), 1)
        for kernel in _kernels_for(problem)[:-1]:
            pool = self._pool(kernel, reverse)
            tiles = pool.borrow()
            if tiles.spread(sources, _initial(problem), min(limit, sys.float_info.max), threads):
                fits = kernel == NARROW or (
                    problem.is_whole
                    and (min(_step_range(problem)[1], limit) <= MAX_CELLS or tiles.highest() <= MAX_CELLS)
                )
                field = field_for(out, problem.bare_walls.shape, np.int32 if fits else np.float64)
                tiles.write(field, threads)
                if threads == 1:
                    pool.give_back(tiles)
                return field
            del tiles  # before the next kernel takes its own memory
        return self._field_by_cells(sources, limit, out, reverse, None)

    def _field_by_cells(
        self, sources: Cells, limit: float, out: NDArray[Any] | None, reverse: bool, parents: NDArray[np.uint8] | None
    ) -> NDArray[Any]:
        problem = self.problem
        may_overflow = min(_step_range(problem)[1], limit) > 1e308
        field = field_for(None if may_overflow else out, problem.walls.shape, np.float64)
        searcher = _searcher(problem, CELLS, reverse)
        searcher.field(sources, _initial(problem), min(limit, sys.float_info.max), field, parents)
        if may_overflow:
            refuse_overflow(field)
        return field


def descent_of(problem: Problem, field: NDArray[Any], parents: NDArray[np.uint8] | None = None) -> Descent:
    """The way down an int32 or float64 field of distances to its targets."""
    descent: Descent = tuned.weighted.Descent(_ground(problem, reverse=True), field, parents)
    return descent


def _kernels_for(problem: Problem) -> tuple[str, ...]:
    costs, moves, initial = problem.costs, problem.moves, problem.initial
    cheapest, highest = _step_range(problem)
    if forced == CELLS or cheapest < 1e-290 or highest > 1e290:
        return (CELLS,)
    if forced is None and not _suits_tiles(*problem.bare_walls.shape):
        return (CELLS,)
    byte_costs = costs is None or (costs.values.itemsize == 1 and not moves.average)
    low_start = initial is None or (initial.dtype.kind == "i" and initial.max(initial=0) < _NARROW_TOTALS)
    return KERNELS if moves._is_unit and byte_costs and low_start and forced != WIDE else (WIDE, CELLS)


def _suits_tiles(rows: int, cols: int) -> bool:
    """Whether the grid fills its tiles well enough. A small one may leave more of them empty."""
    return min(rows, cols) >= _LEAST_SIDE and (rows + 15 & ~15) * (cols + 15 & ~15) <= max(1.25 * rows * cols, 1 << 16)


def _step_range(problem: Problem) -> tuple[float, float]:
    """No step costs less than the first number, and no total is above the second."""
    lengths, costs = problem.moves._planar_lengths, problem.costs
    least, most = (1.0, 1.0) if costs is None else (costs.least, costs.most)
    start = 0.0 if problem.initial is None else float(problem.initial.max(initial=0))
    return least * min(lengths), start + most * max(lengths) * problem.bare_walls.size


def _initial(problem: Problem) -> NDArray[np.float64] | None:
    return None if problem.initial is None else problem.initial.astype(np.float64)


def _ground(problem: Problem, *, reverse: bool = False, all_walls: bool = False) -> "Ground":
    moves, walls = problem.moves, problem.walls if all_walls else problem.bare_walls
    ground: Ground = tuned.weighted.Ground(
        walls, problem.costs, moves._planar_lengths, moves.corners, moves.average, reverse
    )
    return ground


def _searcher(problem: Problem, kernel: str, reverse: bool) -> Any:
    ground = _ground(problem, reverse=reverse, all_walls=kernel == CELLS)
    if kernel == CELLS:
        return tuned.weighted.Dijkstra(ground)
    return tuned.weighted.Tiles(ground, kernel == NARROW, forced is not None)
