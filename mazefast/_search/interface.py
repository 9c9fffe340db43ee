"""`Search`: what the public functions ask of a kernel."""

import math
from abc import ABC, abstractmethod
from itertools import takewhile
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .._base.types import AnyCell
from .._native import core
from .._values.route import Route
from .closest import are_cheapest, closest_reached, nearest_open_cells
from .problem import Problem
from .results import deliver

Cells = NDArray[np.int32]  # C-contiguous, of shape (n, 2) or (n, 3)

_FEW_GOALS = 8  # more routes than this could take longer than a field


class Descent(Protocol):
    """The way down a field of distances to its targets. It never leads in a circle, and serves many threads at once.

    A cell stays put if it is unreached, or a target that is no farther than its starting value.
    """

    def advance(self, cells: Cells) -> None:
        """Move each of these cells, which lie on the grid, one step."""

    def route(self, start: AnyCell) -> tuple[Cells, float]:
        """The cells that `advance` walks from a reached cell, and the sum of those steps in order."""

    def fill_directions(self, directions: NDArray[np.int8]) -> None:
        """Write each cell's step, as its change along each axis."""


class Batch(NamedTuple):
    """Some routes, as `Routes` stores them."""

    steps: NDArray[np.int32]  # -1 where there is no route
    costs: NDArray[np.float64] | None  # None if they equal the steps
    moves: bytes  # of all the routes, end to end


class Search(ABC):
    """A problem, with the kernel that was picked for it and whatever that has prepared. Many threads may share one.

    Every cell that it is given has been checked: it lies on the grid, and is open unless a method says otherwise.
    """

    __slots__ = ("problem",)

    def __init__(self, problem: Problem):
        self.problem = problem

    @abstractmethod
    def route(self, start: AnyCell, goal: AnyCell) -> Route | None:
        """A cheapest route, or None."""

    @abstractmethod
    def field(
        self, sources: Cells, limit: float = math.inf, out: NDArray[Any] | None = None, threads: int = 1
    ) -> NDArray[Any]:
        """The total from the nearest source, which starts at `problem.initial`; -1 beyond `limit` and if unreached.

        The result is int32 or float64, whichever suits the kernel. It may be `out` itself, if `results.can_fill`
        allows, but only when every total is sure to fit. `results.deliver` makes it what the caller asked for.
        """

    @abstractmethod
    def flow(self, targets: Cells, limit: float) -> tuple[NDArray[Any], Descent]:
        """As `field`, but of the totals to the nearest target, and with the way there. The problem never changes."""

    @abstractmethod
    def nearest_source(self, sources: Cells) -> NDArray[np.int32]:
        """The index of the source that gives each cell its value in `field`, the lowest on a tie, or -1."""

    def closest_route(self, start: AnyCell, goal: AnyCell) -> Route | None:
        """The route to the reachable cell that is nearest to `goal`, which may be a wall."""
        cells, exact = nearest_open_cells(self.problem.walls, goal), self.problem.is_whole
        if 0 < len(cells) <= _FEW_GOALS:  # if all of these can be reached, no field is needed
            routes = [*takewhile(bool, (self.route(start, cell) for cell in cells))]
            if len(routes) == len(cells):
                return routes[are_cheapest(np.array([route.cost for route in routes if route]), exact).argmax()]
        return self.route(start, closest_reached(self.field(np.array([start], np.int32)), goal, exact))

    def routes(self, starts: Cells, goals: Cells) -> Batch:
        """`route` for each pair of cells, in two dimensions."""
        steps, costs, moves = np.full(len(starts), -1, np.int32), np.full(len(starts), -1.0), bytearray()
        for item, (start, goal) in enumerate(zip(starts.tolist(), goals.tolist(), strict=True)):
            if (route := self.route(tuple(start), tuple(goal))) is not None:
                steps[item], costs[item] = route.steps, route.cost
                moves += core.moves_of(route.cells)
        return Batch(steps, costs, bytes(moves))

    def fill_tables(self, sources: Cells, tables: NDArray[Any], first: int) -> None:
        """Deliver each source's own field to its table. `first` is the number of the first, for an error to give."""
        for item, table in enumerate(tables):
            field = self.field(sources[item : item + 1], out=table)
            if field is not table:
                deliver(field[None], self.problem.dtype, table[None], first + item)
