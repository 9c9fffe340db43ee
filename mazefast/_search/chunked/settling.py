"""`Settling`: finds the totals on the edges of the chunks, which are all that a search keeps in memory.

This is a label-correcting search whose nodes are chunks, lowest first. A visit searches one chunk with its halo, and
keeps each total of an edge that it lowers. Routes may wind in and out of a chunk any number of times, so a neighbour
is queued again when a total falls on the far side of its strip. Most such routes turn back sooner, and cost no visit:
that is what the depth of an edge is for, as in Schwarz's method with overlap.

The result is exact. A rounded sum never falls when one of its terms rises, so a field is the one least set of totals
that no step can lower, in whatever order the steps are tried. And each step from each total is tried: by the visit
that found the total, or else by that of the chunk which it queued, as it lay on a far side or beside unread ground.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._base.types import Cell, Cells
from .edges import Edge, Places, Side, Strip, edge_of
from .estimate import Estimate
from .ground import Chunk, Ground, workers
from .window import NO_SEEDS, Layers, Seeds, Totals, Visit, Window

Progress = Callable[[int], None]  # takes how many more chunks have been read

_SIDE_PER_DEPTH, _MOST_DEPTH = 100, 16  # so the edges are at most 4% of the cells of large chunks


class Kept(NamedTuple):
    """What is known of each cell of a chunk's edge."""

    edge: Edge
    layers: Layers
    totals: Totals
    finders: NDArray[np.int32] | None  # for a route: the number of the `Finder` of each total


class Finder(NamedTuple):
    """A visit, as it saw its own chunk or one neighbour."""

    chunk: Chunk
    shift: Cells  # from a cell of the grid to the same in that visit's window


class Facing(NamedTuple):
    """A strip of a chunk's halo."""

    kept: Kept
    strip: Strip
    shift: Cells  # from the owner's cells to the window's

    @property
    def reached(self) -> Places:
        """Those of its near side that have a total. Every route from it into the chunk leaves one of them."""
        return self.strip.near[self.kept.totals[self.strip.near] < np.inf]


class Settling:
    """With a `goal`, only chunks that could give it a lower total are visited, in the order of A*."""

    def __init__(
        self,
        ground: Ground,
        sources: Seeds,
        is_whole: bool,
        limit: float,
        threads: int | None,
        goal: Cell | None = None,
    ):
        self.ground, self.limit, self.goal_total = ground, limit, math.inf
        self._is_whole, self._threads, self._goal = is_whole, threads, goal
        self._estimate = ground.estimate(goal) if goal else Estimate()
        self._depth = min(max(min(map(max, ground.chunks)) // _SIDE_PER_DEPTH, 1), _MOST_DEPTH)
        self._sources = _by_chunk(ground, sources)
        self._goals = _by_chunk(ground, Seeds(np.array([goal], np.int32), np.zeros(1))) if goal else {}
        self._kept: dict[Chunk, Kept] = {}
        self._finders: list[Finder] = []
        self._goal_finder = -1

    def settle(self, progress: Progress | None = None) -> None:
        queue = dict.fromkeys(self._sources | self._goals, 0.0)  # these are always read, to see that they are open
        width = workers()
        while batch := self._lowest(queue, width):
            tasks = {chunk: partial(self._with_halo(chunk).visit, self._ends(chunk), self._estimate) for chunk in batch}
            unread = sum(chunk not in self._kept for chunk in batch)
            for chunk in batch:
                del queue[chunk]
            for chunk, visit in zip(batch, self.ground.run(tasks), strict=True):
                self._keep(chunk, visit)
                for neighbour, key in self._pass_on(chunk, visit):
                    queue[neighbour] = min(key, queue.get(neighbour, math.inf))
            if progress:
                progress(unread)

    def alone(self, chunk: Chunk) -> Window | None:
        """The window that gives a settled chunk its field, or None if no route reaches it."""
        if (kept := self._kept.get(chunk)) is None:
            return None
        border = Seeds(kept.edge.cells.take(kept.edge.border, axis=0), kept.totals[kept.edge.border])
        seeds = Seeds.joined([self._sources.get(chunk, NO_SEEDS), border.where(border.totals < np.inf)])
        return self._window(chunk, 0, {}, seeds) if len(seeds.cells) else None

    def route(self) -> Cells:
        """The cells from the one source to the goal, which must have been reached.

        It goes back from the goal, a piece in the window of each visit that found a total. A piece begins at a lower
        total, or at the same one found earlier, so the walk ends where steps are free too.
        """
        pieces, total, number = [np.array([self._goal], np.int32)], self.goal_total, self._goal_finder
        while number >= 0:
            chunk, shift = self._finders[number]
            window, strips = self._with_halo(chunk), self._facing(chunk).values()
            numbers = np.concatenate(
                [np.full(int(chunk in self._sources), -1)]
                + [facing.kept.finders[facing.reached] for facing in strips if facing.kept.finders is not None]
            )
            earlier = (window.seeds.totals < total) | ((window.seeds.totals == total) & (numbers < number))
            window = replace(window, seeds=window.seeds.where(earlier), limit=total)
            ((seed, piece),) = self.ground.run({chunk: partial(window.trace, pieces[-1][0] + shift)})
            total, number = window.seeds.totals[seed], numbers[earlier][seed]
            if len(piece) > 1:
                pieces.append(piece[:-1] % np.array(self.ground.shape, np.int32))
        return np.concatenate(pieces[::-1])

    def _lowest(self, queue: dict[Chunk, float], width: int) -> list[Chunk]:
        """The next chunks to visit at once: of the lowest, some that do not touch, as those would undo each other."""
        batch: list[Chunk] = []
        touched: set[Chunk] = set()
        most = min(self.limit, 2 * min(queue.values(), default=0) if self._goal else math.inf)
        for chunk in sorted(queue, key=queue.__getitem__):
            if len(batch) == width or queue[chunk] > most:
                break
            if chunk not in touched:
                batch.append(chunk)
                touched.update(neighbour for _, neighbour in self.ground.neighbours(chunk))
        return batch

    def _keep(self, chunk: Chunk, visit: Visit) -> None:
        if chunk not in self._kept:
            edge, totals = edge_of(self.ground.shape_of(chunk), self._depth), np.full_like(visit.edge_totals, np.inf)
            finders = np.zeros(len(totals), np.int32) if self._goal else None
            self._kept[chunk] = Kept(edge, visit.edge_layers, totals, finders)
        finder = Finder(chunk, -np.array(self.ground.origin(chunk), np.int32))
        self._lower(self._kept[chunk], slice(None), visit.edge_totals, finder)
        if visit.goal_total < self.goal_total:
            self.goal_total = self.limit = visit.goal_total
            self._goal_finder = len(self._finders) - 1

    def _pass_on(self, chunk: Chunk, visit: Visit) -> Iterator[tuple[Chunk, float]]:
        """Keeps the totals of the halo. Gives each neighbour that needs a visit, with its key in the queue."""
        facing = self._facing(chunk)
        for side, neighbour in self.ground.neighbours(chunk):
            if side in visit.halo_totals:
                (kept, (places, _, matters), shift), offered = facing[side], visit.halo_totals[side]
                origin = self.ground.origin(neighbour)
                if neighbour in self._goals:
                    matters = matters | (kept.edge.cells[places] == self._goals[neighbour].cells).all(axis=-1)
                news = self._lower(kept, places, offered, Finder(chunk, shift - origin)) & matters
                rest = self._estimate.rest(*(kept.edge.cells[places[news]] + origin).T)
                least = (offered[news] + rest).min(initial=math.inf)
            else:
                least = visit.least_beside[side]
            if least < math.inf:
                yield neighbour, least

    def _lower(self, kept: Kept, places: Places | slice, offered: Totals, finder: Finder) -> NDArray[np.bool_]:
        lowered = offered < (old := kept.totals[places])
        kept.totals[places] = np.minimum(old, offered)
        if kept.finders is not None:
            kept.finders[places] = np.where(lowered, len(self._finders), kept.finders[places])
            self._finders.append(finder)
        return lowered

    def _facing(self, chunk: Chunk) -> dict[Side, Facing]:
        """The strips of those neighbours that have been read."""
        found = {}
        for side, owner in self.ground.neighbours(chunk):
            if kept := self._kept.get(owner):
                back, shapes = (-side[0], -side[1]), (self.ground.shape_of(chunk), self.ground.shape_of(owner))
                shift = np.array([way * shapes[way < 0][axis] for axis, way in enumerate(side)], np.int32)
                found[side] = Facing(kept, kept.edge.strips[back], shift)
        return found

    def _ends(self, chunk: Chunk) -> dict[str, Cells]:
        named = {"start" if self._goal else "source": self._sources, "goal": self._goals}
        return {name: ends[chunk].cells for name, ends in named.items() if chunk in ends}

    def _with_halo(self, chunk: Chunk) -> Window:
        halo, seeds = {}, [self._sources.get(chunk, NO_SEEDS)]
        for side, facing in self._facing(chunk).items():
            halo[side] = {name: values[facing.strip.places] for name, values in facing.kept.layers.items()}
            reached = facing.reached
            seeds.append(
                Seeds(facing.kept.edge.cells.take(reached, axis=0) + facing.shift, facing.kept.totals[reached])
            )
        return self._window(chunk, self._depth, halo, Seeds.joined(seeds))

    def _window(self, chunk: Chunk, depth: int, halo: dict[Side, Layers], seeds: Seeds) -> Window:
        ground = self.ground
        top, left = origin = ground.origin(chunk)
        moves = ground.moves_in((top - depth, left - depth), ground.shape_of(chunk)[0] + 2 * depth)
        names = tuple(ground.layers)
        return Window(
            origin, depth, names, ground.numbers, moves, halo, seeds, self._is_whole, self.limit, self._threads
        )


def _by_chunk(ground: Ground, seeds: Seeds) -> dict[Chunk, Seeds]:
    """Seeds of the whole grid, each in its chunk and counted from the first cell of that."""
    chunks = ground.chunks_of(seeds.cells)
    order = np.lexsort(chunks.T)
    groups = np.split(order, np.flatnonzero(np.diff(chunks[order], axis=0).any(axis=1)) + 1) if len(order) else []
    found = {tuple(chunks[group[0]].tolist()): group for group in groups}
    return {
        chunk: Seeds(seeds.cells[at] - np.array(ground.origin(chunk), np.int32), seeds.totals[at])
        for chunk, at in found.items()
    }
