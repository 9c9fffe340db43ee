"""Steps of 1 and √2 that touch no corner: routes by jump point search, and fields by the weighted search."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .._native import jump_points
from .._pool import ScratchPool
from .._route import Route
from .._types import AnyCell, WallBytes
from .closest import nearest_open_cells
from .interface import Cells
from .problem import problem_of
from .weighted import WeightedSearch

_FEW_GOALS = 8  # more jump point searches than this could take longer than a field


class JumpSearch(WeightedSearch):
    @cached_property
    def _jumpers(self) -> ScratchPool[jump_points.Search]:
        return ScratchPool(jump_points.Search, jump_points.Planes(self.problem.walls))

    def route(self, start: AnyCell, goal: AnyCell) -> Route | None:
        search = self._jumpers.borrow()
        found = search.route(*start, *goal)
        self._jumpers.give_back(search)
        return None if found is None else Route._adopt(*found)

    def closest_route(self, start: AnyCell, goal: AnyCell) -> Route | None:
        """If any of the open cells nearest to the goal can be reached, one of them is the answer, without a field."""
        cells = nearest_open_cells(self.problem.walls, goal)
        if len(cells) <= _FEW_GOALS and (routes := [route for cell in cells if (route := self.route(start, cell))]):
            return min(routes, key=lambda route: route.cost)
        return super().closest_route(start, goal)

    def lengths(self, starts: Cells, goals: Cells) -> NDArray[np.float64]:
        """The length between each pair of cells on the grid, or -1 if there is no route or one is a wall."""
        lengths = np.empty(len(starts))
        search = self._jumpers.borrow()
        search.measure(starts, goals, lengths)
        self._jumpers.give_back(search)
        return lengths


class Jumps(JumpSearch):
    def __init__(self, walls: WallBytes):
        super().__init__(problem_of(walls, True))

    @classmethod
    def of(cls, maze: object, walls: WallBytes) -> "Jumps":
        return cls(walls)
