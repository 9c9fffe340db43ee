"""Any moves, costs and starting values in two dimensions: the kernels of src/weighted."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import tuned
from .._native.dijkstra import Flood
from .._route import Route
from .._types import AnyCell
from .interface import Cells, Descent, Search
from .problem import Problem
from .results import checked_route, refuse_overflow


class WeightedSearch(Search):
    def _flood(self) -> Flood:
        flood, costs, moves = Flood(self.problem.walls), self.problem.costs, self.problem.moves
        if not (moves._is_unit or moves._is_octile) or moves.average or self.problem.initial is not None:
            raise NotImplementedError
        if costs is not None:
            flood.price_grid(costs.values.itemsize == 1)[:] = costs.values
            flood.accept_prices()
        return flood

    def route(self, start: AnyCell, goal: AnyCell) -> Route | None:
        flood = self._flood()
        flood.run(np.array([start], np.int32), self.problem.moves.diagonal, goal=goal)
        found = flood.route(*goal)
        return None if found is None else checked_route(*found, self.problem.is_whole)

    def field(
        self, sources: Cells, limit: float = math.inf, out: NDArray[Any] | None = None, threads: int = 1
    ) -> NDArray[Any]:
        flood, field = self._flood(), np.empty(self.problem.walls.shape)
        flood.run(sources, self.problem.moves.diagonal, limit)
        flood.field(field)
        refuse_overflow(field)
        return field

    def flow(self, targets: Cells, limit: float) -> tuple[NDArray[Any], Descent]:
        raise NotImplementedError

    def nearest_source(self, sources: Cells) -> NDArray[np.int32]:
        raise NotImplementedError


def descent_of(problem: Problem, field: NDArray[Any]) -> Descent:
    raise NotImplementedError


def is_all_corridors(maze: object, walls: NDArray[np.uint8]) -> bool:
    return not tuned.weighted.has_open_square(walls)
