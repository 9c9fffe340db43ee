"""Picks the kernel for each job in a volume.

| Moves                        | Field                                  | Route                                |
|------------------------------|----------------------------------------|--------------------------------------|
| Six neighbours, no costs     | narrow bricks, levels                  | beeline, narrow bricks, levels       |
| The same, costs of 1 to 255  | narrow bricks, wide bricks, Dijkstra's | narrow bricks, and then as below     |
| Any other                    | wide bricks, Dijkstra's                | A* from both ends, wide bricks, A*   |

Each takes over if the one before it does not suit the volume, or gives up.
"""

import math
import sys
from contextlib import suppress
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.arrays import blocks, converted
from ..._base.pool import ScratchPool
from ..._base.types import MAX_CELLS, AnyCell, WallBytes
from ..._native import voxels as kernels
from ..._values.route import Route
from ..interface import Cells, Descent, Search
from ..problem import Problem
from ..results import checked_route, deliver, field_for, refuse_overflow
from .bricks import GaveUpError, NarrowSearch, layout_for, wide_field

COST_SAMPLE = 255
SAFE_TOTAL = sys.float_info.max / 2  # below it, no sum overflows
PATIENCE = 16  # for a race from both ends, which nearly always ends by then in open space
FIRST_MARGIN = 8  # cells round the box of a route's ends, in which levels look for it first

# Among costs, A* visits so many cells before wide bricks take over. By then it has spent what they need to start.
FEWEST_CELLS, CELLS_PER_VISIT = 500, 200

_NO_ENDS = np.empty(0, np.int64)

backtrack = kernels.backtrack


def search_for(problem: Problem) -> Search:
    return VolumeSearch(problem)


def components(walls: WallBytes, cut_corners: bool) -> tuple[NDArray[np.int32], int]:
    labels = np.empty(walls.shape, np.int32)
    shape = sorted(walls.shape, key=lambda side: side > 1)  # the same cells in the same order, in longer rows
    return labels, kernels.label_regions(walls.reshape(shape), cut_corners, labels.reshape(shape))


class VolumeSearch(Search):
    """Each kernel is prepared when it is first needed."""

    def route(self, start: AnyCell, goal: AnyCell) -> Route | None:
        found = self._route(start, goal)
        return None if found is None else checked_route(*found, self.problem.is_whole)

    def _route(self, start: AnyCell, goal: AnyCell) -> tuple[Cells, float] | None:
        problem = self.problem
        if problem.is_unit and (cells := kernels.beeline(problem.walls, start, goal)) is not None:
            return cells, len(cells) - 1
        if (problem.costs is None or problem.costs.values.itemsize == 1) and self._narrow:
            with suppress(GaveUpError):
                return self._narrow.route(start, goal)
        if problem.is_unit:
            return _route_by_levels(problem.walls, start, goal)
        if problem.costs is not None:
            with suppress(GaveUpError):
                return self._two_way_route(start, goal, 0, FEWEST_CELLS + problem.walls.size / CELLS_PER_VISIT)
            with suppress(GaveUpError):
                field = np.empty(problem.walls.shape)
                self._wide_field(np.array([goal], np.int32), math.inf, True, field, goal=start)
                return None if field.item(start) < 0 else kernels.Descent(self._graph, field, _NO_ENDS).route(start)
        return self._two_way_route(start, goal, PATIENCE if problem.costs is None else 0, math.inf)

    def _two_way_route(
        self, start: AnyCell, goal: AnyCell, patience: float, budget: float
    ) -> tuple[Cells, float] | None:
        search = self._two_way.borrow()
        is_done = search.aim(start, goal, patience, budget)
        found = search.route() if is_done else None
        self._two_way.give_back(search)
        if not is_done:
            raise GaveUpError
        return found

    def field(
        self, sources: Cells, limit: float = math.inf, out: NDArray[Any] | None = None, threads: int = 1
    ) -> NDArray[Any]:
        return self._field(sources, limit, out, reverse=False)

    def _field(self, sources: Cells, limit: float, out: NDArray[Any] | None, reverse: bool) -> NDArray[Any]:
        problem, initial = self.problem, self.problem.initial
        if (initial is None or initial.dtype.kind != "f") and self._narrow:
            with suppress(GaveUpError):
                return self._narrow.field(sources, initial, limit, reverse, out)
        if problem.is_unit:
            field = field_for(out, problem.walls.shape, np.int32)
            kernels.level_field(problem.walls, sources, field, limit=int(min(limit, MAX_CELLS)))
            return field
        field = field_for(out if self._highest_total < SAFE_TOTAL else None, problem.walls.shape, np.float64)
        with suppress(GaveUpError):
            self._wide_field(sources, limit, reverse, field)
            return field
        self._dijkstra(sources, limit, reverse, field)
        return field

    def _wide_field(
        self, sources: Cells, limit: float, reverse: bool, field: NDArray[np.float64], goal: AnyCell | None = None
    ) -> None:
        if self._highest_total >= min(SAFE_TOTAL, self._cheapest_step * 2**52):
            raise GaveUpError
        wide_field(self.problem, self._lengths, sources, limit, reverse, field, goal)

    def flow(self, targets: Cells, limit: float) -> tuple[NDArray[Any], Descent]:
        field = deliver(self._field(targets, limit, None, reverse=True), self.problem.dtype)
        ends = _NO_ENDS
        if self.problem.initial is not None:
            places = np.ravel_multi_index(tuple(targets.T), field.shape)
            ends = np.unique(places[field.take(places) == self.problem.initial]).astype(np.int64)
        return field, kernels.Descent(self._graph, field, ends)

    def nearest_source(self, sources: Cells) -> NDArray[np.int32]:
        owners = np.empty(self.problem.walls.shape, np.int32)
        if self.problem.is_unit:
            kernels.level_field(self.problem.walls, sources, owners, by_source=True)
        else:
            self._dijkstra(sources, math.inf, False, np.empty(owners.shape), owners)
        return owners

    def _dijkstra(
        self,
        sources: Cells,
        limit: float,
        reverse: bool,
        field: NDArray[np.float64],
        owners: NDArray[np.int32] | None = None,
    ) -> None:
        initial = None if self.problem.initial is None else self.problem.initial.astype(np.float64)
        kernels.dijkstra_field(self._graph, sources, initial, limit, reverse, self._bucket_width(), field, owners)
        if self._highest_total >= SAFE_TOTAL:
            refuse_overflow(field)

    @cached_property
    def _cheapest_step(self) -> float:
        return min(filter(None, self._lengths)) * (1 if self.problem.costs is None else self.problem.costs.least)

    @cached_property
    def _highest_total(self) -> float:
        costs, initial = self.problem.costs, self.problem.initial
        dearest = max(self._lengths) * (1 if costs is None else costs.most)
        return (0 if initial is None else float(initial.max(initial=0))) + dearest * self.problem.walls.size

    def _bucket_width(self) -> float:
        """The cheapest step, unless the usual ones would then overshoot the ring of buckets. Any width is correct."""
        costs, cost = self.problem.costs, 1.0
        if costs is not None:
            some = slice(None, None, costs.values.size // COST_SAMPLE | 1)
            sample = np.sort(costs.values.reshape(-1)[some][self.problem.walls.reshape(-1)[some] == 0])
            cost = max([costs.least, *(sample[len(sample) // 2 :][:1] / 16).tolist()])
        return min(max(cost * min(filter(None, self._lengths)), 1e-300), 1e300)

    @cached_property
    def _lengths(self) -> list[float]:
        return [self.problem.moves._length(step) for step in product((-1, 0, 1), repeat=3)]

    @cached_property
    def _graph(self) -> kernels.Graph:
        costs, moves = self.problem.costs, self.problem.moves
        return kernels.Graph(
            self.problem.walls,
            None if costs is None else costs.values,
            1 if costs is None else costs.least,
            self._lengths,
            diagonal=moves.diagonal,
            avoids_corners=moves.corners == "avoid",
            average=moves.average,
        )

    @cached_property
    def _two_way(self) -> ScratchPool[kernels.TwoWaySearch]:
        return ScratchPool(kernels.TwoWaySearch, self._graph)

    @cached_property
    def _narrow(self) -> NarrowSearch | None:
        walls, costs, moves = self.problem.walls, self.problem.costs, self.problem.moves
        if not moves._is_unit or (layout := layout_for(walls.shape)) is None:
            return None
        if costs is None:
            return NarrowSearch(layout, walls, None, 1)
        if moves.average or not 1 <= costs.least <= costs.most <= 255:
            return None
        small = _as_bytes(costs.values, walls)
        return None if small is None else NarrowSearch(layout, walls, small, costs.least)


def _as_bytes(costs: NDArray[Any], walls: WallBytes) -> NDArray[np.uint8] | None:
    """The same costs in one byte each, if those of the open cells are whole numbers that fit."""
    if costs.itemsize == 1:
        return costs
    small = np.empty(costs.shape, np.uint8)
    with np.errstate(invalid="ignore"):  # a wall's cost may be anything
        for part in blocks(costs):
            small[part] = costs[part]
            if not ((small[part] == costs[part]) | walls[part].view(np.bool_)).all():
                return None
    return small


def _route_by_levels(walls: WallBytes, start: AnyCell, goal: AnyCell) -> tuple[Cells, int] | None:
    """Searches a growing box round the two cells, until no route that leaves it can be as short as the one found."""
    ends, margin = np.array([start, goal], np.int32), FIRST_MARGIN
    direct = int(np.abs(ends[0] - ends[1]).sum())
    while True:
        corner = np.maximum(ends.min(axis=0) - np.int64(margin), 0).astype(np.int32)
        box = walls[tuple(map(slice, corner, ends.max(axis=0) + np.int64(margin + 1)))]
        if 2 * box.size > walls.size:
            corner, box = 0 * corner, walls
        field, target = np.empty(box.shape, np.int32), tuple(ends[1] - corner)
        limit = MAX_CELLS if box is walls else min(direct + 2 * margin, MAX_CELLS)
        box = box if box.flags.c_contiguous else converted(box, np.uint8)
        kernels.level_field(box, ends[:1] - corner, field, limit=limit, goal=target)
        if (steps := field.item(target)) >= 0:
            cells = np.empty((steps + 1, 3), np.int32)
            backtrack(field, target, cells)
            return cells + corner, steps
        if box is walls:
            return None
        margin *= 4
