"""`Search`: a problem, and the kernels of the plan that have been prepared for it."""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._base.types import AnyCell, Cells, WallBytes
from .._native import core, tuned
from .._values.costs import CostsLike
from .._values.grid import Grid
from .._values.maze import GridLike
from .._values.moves import OCTILE, STRAIGHT, checked_moves
from .._values.route import Route
from . import plan
from .closest import are_cheapest, closest_reached, nearest_open_cells
from .kernels import unit
from .kernels.base import GAVE_UP, Batch, Found, Kernel, Router
from .kernels.general import field_and_parents
from .problem import Problem, Sources, problem_of
from .results import ROUNDING, checked_route, deliver

if TYPE_CHECKING:
    from .._native.general import Descent

_FEW_GOALS = 8  # more routes than this could take longer than a field


class Search:
    """Many threads may share one. Every cell that it is given lies on the grid, and is open unless a method says so."""

    __slots__ = ("_first", "_kernels", "_rows", "problem")

    def __init__(self, problem: Problem):
        self.problem, self._rows = problem, plan.rows
        self._kernels: dict[type[Kernel], Kernel | None] = {}  # None for one that does not accept the problem
        self._first: tuple[Kernel, Router] | None = None  # the row that a route goes to

    def _kernel(self, kind: type[Kernel], variant: str | None) -> Kernel | None:
        if kind not in self._kernels:
            self._kernels[kind] = kind(self.problem, variant) if kind.accepts(self.problem) else None
        return self._kernels[kind]

    def _first_for(self, job: str) -> Kernel | None:
        for kind, variant in self._rows[job]:
            if kernel := self._kernel(kind, variant):
                return kernel
        return None

    def _ask(self, job: str, *arguments: Any, passing: Kernel | None = None) -> Any:
        """The answer of the first kernel that does not give up, or GAVE_UP."""
        for kind, variant in self._rows[job]:
            kernel = self._kernels[kind] if kind in self._kernels else self._kernel(kind, variant)
            if kernel is None or kernel is passing:
                continue
            if (answer := getattr(kernel, job)(*arguments)) is not GAVE_UP:
                return answer
        return GAVE_UP

    def route(self, start: AnyCell, goal: AnyCell, limit: float = math.inf) -> Route | None:
        """A cheapest route, or None if there is none within the limit."""
        if self._first is None:
            kernel = self._first_for("route")
            assert kernel is not None
            self._first = kernel, kernel.router()
        kernel, router = self._first
        found: Any = router(start, goal, limit)
        if found is GAVE_UP:
            found = self._route_without(kernel, start, goal, limit)
        if found is not None and found[1] > limit:
            found = self._just_within(start, goal, limit) if found[1] <= limit * ROUNDING else None
        return None if found is None else checked_route(found[0], found[1], self.problem)

    def _route_without(self, kernel: Kernel | None, start: AnyCell, goal: AnyCell, limit: float) -> Any:
        """The answer of the other rows. Its cost does not depend on whether `kernel` has given up."""
        found = self._ask("route", start, goal, limit, passing=kernel)
        return found if kernel is None or found is None else (found[0], kernel.cost_of(*found))

    def _just_within(self, start: AnyCell, goal: AnyCell, limit: float) -> Found:
        """Some kernels' totals differ from a field's in the last digits. A goal that the field keeps has a route."""
        kernels = (self._kernel(*row) for row in self._rows["route"])
        answers = (kernel.route(start, goal, limit) for kernel in kernels if kernel)
        return next(found for found in answers if found is None or (isinstance(found, tuple) and found[1] <= limit))

    def field(
        self,
        sources: Sources,
        limit: float = math.inf,
        out: NDArray[Any] | None = None,
        threads: int = 1,
        backwards: bool = False,
    ) -> NDArray[Any]:
        """As `Kernel.field`."""
        field: NDArray[Any] = self._ask("field", sources, limit, out, threads, backwards)
        return field

    def flow(self, targets: Sources, limit: float) -> "tuple[NDArray[Any], Descent]":
        """The totals to the nearest target in their final type, and the way there. The problem must never change."""
        problem, parents = self.problem, None
        if problem.may_add_nothing(targets.highest, limit):
            field, parents = field_and_parents(problem, targets, limit, None, True, True)
        else:
            field = self.field(targets, limit, backwards=True)
            if targets.initial is not None:
                ends = targets.cells[field[tuple(targets.cells.T)] == targets.initial]
                parents = tuned.general.parents_ending_at(field.shape, ends)
        field = deliver(field, problem.dtype(targets))
        return field, tuned.general.Descent(problem.steps(), field, parents)

    def owners(self, sources: Cells, limit: float = math.inf) -> NDArray[np.int32]:
        """As `Kernel.owners`, with -1 beyond the limit too."""
        owners: NDArray[np.int32] = self._ask("owners", sources) if limit == math.inf else GAVE_UP
        if owners is GAVE_UP:
            field = self.field(Sources(sources), limit)
            return tuned.general.find_owners(self.problem.steps(), field, sources, self.problem.is_whole)
        return owners

    def closest_route(self, start: AnyCell, goal: AnyCell, limit: float = math.inf) -> Route | None:
        """The route to the cell within the limit that is nearest to `goal`, which may be a wall."""
        walls, moves, exact = self.problem.walls, self.problem.moves, self.problem.is_whole
        if walls.item(goal) and limit == math.inf and (cell := self._ask("closest", start, goal)) is not GAVE_UP:
            return self.route(start, cell)
        cells = nearest_open_cells(walls, goal, moves)
        if 0 < len(cells) <= _FEW_GOALS:  # if all of these can be reached, no field is needed
            routes = [*takewhile(bool, (self.route(start, cell, limit) for cell in cells))]
            if len(routes) == len(cells):
                return routes[are_cheapest(np.array([route.cost for route in routes if route]), exact).argmax()]
        field = self.field(Sources(np.array([start], np.int32)), limit)
        return self.route(start, closest_reached(field, goal, moves, exact), limit)

    def routes(self, starts: Cells, goals: Cells) -> Batch:
        """`route` for each pair of cells, in two dimensions."""
        kernel = self._first_for("routes")
        if kernel is None:
            return self._one_by_one(starts, goals, None)
        batches = [kernel.routes(starts, goals)]
        while (done := len(batches[-1].steps)) < len(starts):
            batches.append(self._one_by_one(starts[done : done + 1], goals[done : done + 1], kernel))
            starts, goals = starts[done + 1 :], goals[done + 1 :]
            batches.append(kernel.routes(starts, goals))
        return joined(batches)

    def _one_by_one(self, starts: Cells, goals: Cells, passing: Kernel | None) -> Batch:
        steps, costs, moves = np.full(len(starts), -1, np.int32), np.full(len(starts), -1.0), bytearray()
        sizes = np.zeros(len(starts), np.int64)
        for item, (start, goal) in enumerate(zip(starts.tolist(), goals.tolist(), strict=True)):
            if (found := self._route_without(passing, tuple(start), tuple(goal), math.inf)) is not None:
                route = checked_route(found[0], found[1], self.problem)
                moves += (own := core.moves_of(route.cells))
                steps[item], costs[item], sizes[item] = route.steps, route.cost, len(own)
        return Batch(steps, costs, bytes(moves), sizes if (sizes > np.maximum(steps, 0)).any() else None)

    def fill_tables(self, sources: Cells, tables: NDArray[Any], first: int, limit: float, unreached: float) -> None:
        """Deliver each source's own field to its table. `first` is the number of the first, for an error to give."""
        if limit == math.inf and unreached == -1 and self._ask("tables", sources, tables) is not GAVE_UP:
            return
        for item, table in enumerate(tables):
            field = self.field(Sources(sources[item : item + 1]), limit, table)
            target = table[None]
            deliver(target if field is table else field[None], self.problem.dtype(), target, unreached, first + item)


def search_of(
    maze: GridLike | None, diagonal: Any = False, costs: CostsLike | None = None, moves: Any = None
) -> Search:
    """The search for a call's arguments. A Maze keeps those for `diagonal=`, and the latest for `moves=`."""
    if costs is not None or not isinstance(maze, Grid):
        return Search(problem_of(maze, diagonal, costs, moves))
    kept: dict[Any, Search] = maze._searches
    if moves is None and (diagonal is False or diagonal is True):
        return kept.get(diagonal) or kept.setdefault(diagonal, Search(problem_of(maze, diagonal)))
    moves, search = checked_moves(diagonal, moves, maze._DIMENSIONS), kept.get("moves")
    if moves is STRAIGHT or moves is OCTILE:
        return search_of(maze, moves.diagonal)
    old = search and search.problem.moves
    if search is None or not (old is moves or (old == moves and search.problem.moves._is_whole == moves._is_whole)):
        search = kept["moves"] = Search(problem_of(maze, False, None, moves))
    return search


def routes_through_each(maps: WallBytes | Sequence[Problem], starts: Cells, goals: Cells) -> Batch:
    """One route through each problem, or through each grid of a stack by straight steps that cost 1."""
    kind, variant = (*plan.rows["routes"], (None, None))[0]
    if kind is unit.UnitSearch and (isinstance(maps, np.ndarray) or all(problem.is_unit for problem in maps)):
        grids = maps if isinstance(maps, np.ndarray) else [problem.walls for problem in maps]
        return unit.routes_through_each(grids, starts, goals, variant)
    searches = (Search(problem_of(each) if isinstance(each, np.ndarray) else each.fresh()) for each in maps)
    return joined([search.routes(starts[at : at + 1], goals[at : at + 1]) for at, search in enumerate(searches)])


def joined(batches: Sequence[Batch]) -> Batch:
    if len(batches) == 1:
        return batches[0]
    costs = sizes = None
    if any(batch.costs is not None for batch in batches):
        costs = np.concatenate([batch.steps if batch.costs is None else batch.costs for batch in batches], dtype=float)
    if any(batch.sizes is not None for batch in batches):
        sizes = np.concatenate([np.maximum(each.steps, 0) if each.sizes is None else each.sizes for each in batches])
    steps = np.concatenate([batch.steps for batch in batches])
    return Batch(steps, costs, b"".join(batch.moves for batch in batches), sizes)
