"""Diagonal steps without costs: routes by jump point search, and fields by the weighted search."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from .._base.types import AnyCell
from .._native import tuned
from .._values.route import Route
from .interface import Batch, Cells
from .weighted import WeightedSearch

if TYPE_CHECKING:
    from .._native.jump_points import PackedWalls

LENGTHS = (1, 1, math.sqrt(2)), (1, 1, 1)  # of the steps that it can take


class JumpSearch(WeightedSearch):
    @cached_property
    def _packed(self) -> "PackedWalls":
        walls, moves = self.problem.walls, self.problem.moves
        packed: PackedWalls = tuned.jump_points.PackedWalls(walls, moves.corners, moves._planar_lengths[2] == 1)
        return packed

    def route(self, start: AnyCell, goal: AnyCell) -> Route | None:
        found = self._packed.route(start, goal)
        if found is None:
            return None
        route = object.__new__(Route)  # `Route._adopt` would add a tenth to the time of a route on a game map
        route._cells, route._cost = found
        return route

    def routes(self, starts: Cells, goals: Cells) -> Batch:
        steps, costs = np.empty(len(starts), np.int32), np.empty(len(starts))
        return Batch(steps, costs, self._packed.routes(starts, goals, steps, costs))
