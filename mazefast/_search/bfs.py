"""Straight steps that cost 1: the breadth-first kernels of src/bfs."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._base.pool import ScratchPool
from .._base.types import MAX_CELLS, AnyCell, WallBytes
from .._native import tuned
from .._values.route import Route
from .interface import Batch, Cells, Descent, Search
from .problem import Problem
from .results import can_fill, field_for
from .weighted import descent_of

if TYPE_CHECKING:
    from .._native.search import Searcher


class BreadthFirstSearch(Search):
    __slots__ = ("searchers",)

    def __init__(self, problem: Problem):
        self.problem = problem
        self.searchers: ScratchPool[Searcher] = ScratchPool(tuned.search.Searcher, problem.bare_walls)

    def route(self, start: AnyCell, goal: AnyCell) -> Route | None:
        searcher = self.searchers.borrow()
        cells = searcher.route(start, goal)
        self.searchers.give_back(searcher)
        return None if cells is None else Route._adopt(cells, len(cells) - 1)

    def field(
        self, sources: Cells, limit: float = math.inf, out: NDArray[Any] | None = None, threads: int = 1
    ) -> NDArray[Any]:
        field = field_for(out, self.problem.bare_walls.shape, np.int32)
        searcher = self.searchers.borrow()
        searcher.field(sources, int(limit) if limit < MAX_CELLS else MAX_CELLS, field, threads)
        self.searchers.give_back(searcher)
        return field

    def flow(self, targets: Cells, limit: float) -> tuple[NDArray[Any], Descent]:
        field = self.field(targets, limit).astype(self.problem.dtype, copy=False)
        return field, descent_of(self.problem, field)

    def nearest_source(self, sources: Cells) -> NDArray[np.int32]:
        owners = np.empty(self.problem.walls.shape, np.int32)
        searcher = self.searchers.borrow()
        searcher.owners(sources, owners)
        self.searchers.give_back(searcher)
        return owners

    def closest_route(self, start: AnyCell, goal: AnyCell) -> Route | None:
        if self.problem.walls.item(goal):
            searcher = self.searchers.borrow()
            closest = searcher.closest(start, goal)
            self.searchers.give_back(searcher)
            if closest is not None:
                return self.route(start, closest)
        return super().closest_route(start, goal)

    def routes(self, starts: Cells, goals: Cells) -> Batch:
        steps = np.empty(len(starts), np.int32)
        searcher = self.searchers.borrow()
        moves = searcher.routes(starts, goals, steps)
        self.searchers.give_back(searcher)
        return Batch(steps, None, moves)

    def fill_tables(self, sources: Cells, tables: NDArray[Any], first: int) -> None:
        if not can_fill(tables, np.int32):
            return super().fill_tables(sources, tables, first)
        searcher = self.searchers.borrow()
        searcher.tables(sources, tables)
        self.searchers.give_back(searcher)


def routes_through_each(grids: WallBytes | list[WallBytes], starts: Cells, goals: Cells) -> Batch:
    steps = np.empty(len(grids), np.int32)
    return Batch(steps, None, tuned.search.Searcher(grids[0]).routes(starts, goals, steps, grids))


def components(walls: WallBytes, cut_corners: bool) -> tuple[NDArray[np.int32], int]:
    regions = tuned.regions.Regions(walls, cut_corners)
    labels = np.empty(walls.shape, np.int32)
    regions.paint(labels)
    return labels, regions.count


def backtrack(counts: NDArray[np.int32], goal: AnyCell, cells: Cells) -> AnyCell | None:
    fault: AnyCell | None = tuned.search.down_field(counts, goal[0], goal[1], cells)
    return fault
