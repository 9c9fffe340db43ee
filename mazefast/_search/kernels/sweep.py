"""The kernels that sweep tiles and bricks."""

import math
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.pool import ScratchPool
from ..._base.types import AnyCell, Cells
from ..._native import tuned
from ..problem import Problem, Sources
from ..results import field_for
from . import bricks
from .base import GAVE_UP, Field, Found, Kernel


def _is_plain(problem: Problem) -> bool:
    moves, costs = problem.moves, problem.costs
    if moves.hexagonal or moves.wrap or moves.links or moves.turn_cost or moves._row_lengths is not None:
        return False
    return (
        (costs is None or not costs.by_direction) and problem.steps().highest < 1e290 and not problem.may_add_nothing()
    )


def _searcher(problem: Problem, backwards: bool) -> Any:
    moves = problem.moves
    lengths = tuple(moves._lengths().values())
    lengths = lengths[:2] + lengths[4:5]
    ground = tuned.weighted.Ground(problem.bare_walls, problem.costs, lengths, moves.corners, moves.average, backwards)
    return tuned.weighted.Searcher(ground)


class Tiles(Kernel):
    NAME = "tiles"

    def __init__(self, problem: Problem, variant: str | None):
        super().__init__(problem, variant)
        self._pools = [ScratchPool(_searcher, problem, backwards) for backwards in (False, True)]

    @staticmethod
    def accepts(problem: Problem) -> bool:
        return problem.bare_walls.ndim == 2 and _is_plain(problem)

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        searcher = self._pools[0].borrow()
        found: Found = searcher.route(start, goal)
        self._pools[0].give_back(searcher)
        return found

    def field(self, sources: Sources, limit: float, out: NDArray[Any] | None, threads: int, backwards: bool) -> Field:
        searcher = self._pools[backwards].borrow()
        field: Field = GAVE_UP
        if (tiles := searcher.settled_tiles(sources.cells, sources.initial, limit, threads)) is not None:
            dtype = self.problem.dtype(sources) if tiles.fits_int32() else np.float64
            tiles.write(field := field_for(out, self.problem.bare_walls.shape, dtype))
        self._pools[backwards].give_back(searcher)
        return field

    def owners(self, sources: Cells) -> NDArray[np.int32]:
        owners: NDArray[np.int32] | None = _searcher(self.problem, False).nearest_source(sources)
        return GAVE_UP if owners is None else owners


class NarrowBricks(Kernel):
    NAME = "u16 bricks"

    def __init__(self, problem: Problem, variant: str | None):
        super().__init__(problem, variant)
        costs, layout = problem.costs, bricks.layout_for(problem.walls.shape)
        if variant is not None:
            layout = bricks.Layout([0, 1, 2], min(len(problem.walls), 3))
        values, least = (costs.values, costs.least) if costs else (None, 1)
        self._search = layout and bricks.NarrowSearch(layout, problem.walls, values, least)

    @staticmethod
    def accepts(problem: Problem) -> bool:
        moves, costs = problem.moves, problem.costs
        if problem.bare_walls.ndim != 3 or not moves._is_unit:
            return False
        return costs is None or (_is_plain(problem) and costs.values.itemsize == 1 and not moves.average)

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        try:
            return self._search.route(start, goal) if self._search else GAVE_UP
        except bricks.GaveUpError:
            return GAVE_UP

    def field(self, sources: Sources, limit: float, out: NDArray[Any] | None, threads: int, backwards: bool) -> Field:
        if not self._search or not sources.is_whole or sources.highest > 2**31:
            return GAVE_UP
        initial = None if sources.initial is None else sources.initial.astype(np.int64)
        try:
            return self._search.field(sources.cells, initial, limit, backwards, out)
        except bricks.GaveUpError:
            return GAVE_UP


class WideBricks(Kernel):
    NAME = "f64 bricks"

    @staticmethod
    def accepts(problem: Problem) -> bool:
        return problem.bare_walls.ndim == 3 and len(problem.bare_walls) > 1 and _is_plain(problem)

    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        field = self._field(Sources(np.array([start], np.int32)), limit, None, False, goal)
        if field is GAVE_UP:
            return GAVE_UP
        if field.item(goal) < 0:
            return None
        cells, _ = tuned.general.Descent(self.problem.steps(True), field, None).route(goal)
        return cells[::-1].copy(), field.item(goal)

    def field(self, sources: Sources, limit: float, out: NDArray[Any] | None, threads: int, backwards: bool) -> Field:
        return self._field(sources, limit, out, backwards, None)

    def _field(
        self, sources: Sources, limit: float, out: NDArray[Any] | None, backwards: bool, goal: AnyCell | None
    ) -> Field:
        if self.problem.may_add_nothing(sources.highest, math.inf):
            return GAVE_UP
        field, known = field_for(out, self.problem.walls.shape, np.float64), self.problem.moves._lengths(3)
        lengths = [known.get(step, 0.0) for step in product((-1, 0, 1), repeat=3)]
        try:
            bricks.wide_field(self.problem, lengths, sources, limit, backwards, field, goal)
        except bricks.GaveUpError:
            return GAVE_UP
        return field
