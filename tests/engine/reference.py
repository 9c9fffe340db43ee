"""Every rule as a plain graph of cells, and a textbook search of it. It shares no code with the kernels."""

import heapq
import math
from functools import cache, cached_property
from itertools import pairwise, product
from operator import add, lt

import numpy as np

from mazefast import Moves


def offsets_of(moves, dimensions):
    steps = [step for step in product((-1, 0, 1), repeat=dimensions) if any(step)]
    if moves.hexagonal == "axial":
        return [step for step in steps if step[0] != step[1]]
    return steps if moves.diagonal or moves.hexagonal else [step for step in steps if sum(map(abs, step)) == 1]


def hexagons_touch(cell, step, layout):
    """By where their centres lie: a shifted line stands half a cell along."""
    if layout == "axial":
        return True
    across = "rq".index(layout[-1])
    shifts = [0.5 * ((cell[across] + change) % 2 == layout.startswith("odd")) for change in (0, step[across])]
    return abs(step[1 - across] + shifts[1] - shifts[0]) <= 1


class Graph:
    def __init__(self, walls, costs=None, moves=None, diagonal=False):
        self.shape, self.moves = np.shape(walls), moves or Moves(diagonal=diagonal)
        self.by_direction = isinstance(costs, dict) and {
            step: np.broadcast_to(costs[step], self.shape) for step in costs
        }
        self.of_cells = np.ones(self.shape) if costs is None or self.by_direction else np.asarray(costs, float)
        self.is_open = (np.asarray(walls) == 0) & (self.of_cells != np.inf)
        self.wraps = np.broadcast_to(self.moves.wrap, len(self.shape)).tolist()
        self.sizes = np.broadcast_to(self.moves.spacing or 1, len(self.shape)).tolist()
        self.steps = {}  # for each, the cells beside it and how many of them must be open
        for step in offsets_of(self.moves, len(self.shape)):
            beside = [part for part in product(*({0, change} for change in step)) if any(part) and part != step]
            needed = {"avoid": len(beside), "touch": min(len(beside), 1), "cut": 0}[self.moves.corners]
            self.steps[step] = beside, 0 if self.moves.hexagonal else needed
        self.edges = cache(self._edges)

    @cached_property
    def cells(self):
        return list(map(tuple, np.argwhere(self.is_open).tolist()))

    def can_stand(self, cell):
        return min(cell) >= 0 and all(map(lt, cell, self.shape)) and self.is_open.item(cell)

    def _edges(self, here):
        """(there, cost, offset) for each step from a cell. A link has the offset None."""
        moves, found = self.moves, [(there, cost, None) for tail, there, cost in self.moves.links if tail == here]
        around = {step: there for step in self.steps if self.can_stand(there := self.moved(here, step))}
        for step, there in around.items() if self.can_stand(here) else ():
            beside, needed = self.steps[step]
            if moves.hexagonal and not hexagons_touch(here, step, moves.hexagonal):
                continue
            if needed and sum(part in around for part in beside) < needed:
                continue
            paid = self.of_cells.item(there)
            if moves.average:
                paid = 0.5 * self.of_cells.item(here) + 0.5 * paid
            if self.by_direction:
                paid = self.by_direction[step].item(here)
                paid = math.inf if paid is False else float(paid)
            found.append((there, self.length(here, step) * paid, step))
        return [edge for edge in found if edge[1] < math.inf and edge[0] != here]

    @cached_property
    def _edges_into(self):
        into = {cell: [] for cell in self.cells}
        for here in self.cells:
            for there, cost, step in self.edges(here):
                into[there].append((here, cost, step))
        return into

    def moved(self, cell, step):
        there = tuple(map(add, cell, step))
        if not self.moves.wrap:
            return there
        return tuple(
            at % length if wraps else at for at, length, wraps in zip(there, self.shape, self.wraps, strict=True)
        )

    def length(self, cell, step):
        moves, sizes = self.moves, self.sizes
        if moves._row_lengths is not None:
            return moves._row_lengths[cell[0], step[0] + 1, step[1] + 1]
        parts = [size for size, change in zip(sizes, step, strict=True) if change]
        if moves.hexagonal or len(parts) == 1:
            return parts[0]
        square = 0
        for part in parts:
            square += part * part
        return moves.diagonal_length or math.sqrt(square)

    def turn(self, before, after):
        if before is None or not self.moves.turn_cost:
            return 0
        angle = abs(math.atan2(*after) - math.atan2(*before))
        return self.moves.turn_cost * (round(min(angle, math.tau - angle) / (math.pi / 4)) / 2)

    def field(self, sources, initial=None, *, limit=None, reverse=False):
        """The total from the nearest source or, in `reverse`, to it; -1 where there is none."""
        edges, turns = self._edges_into.get if reverse else self.edges, bool(self.moves.turn_cost)
        starts = np.broadcast_to(0 if initial is None else initial, len(sources)).tolist()
        heap = [
            (float(start), tuple(cell), self.moves.heading or ()) for start, cell in zip(starts, sources, strict=True)
        ]
        heap.sort()
        field, done = np.full(self.shape, -1.0), set()
        while heap:
            total, here, heading = heapq.heappop(heap)
            if (node := (here, heading if turns else ())) not in done and (limit is None or total <= limit):
                done.add(node)
                field[here] = total if field[here] < 0 else field[here]
                for there, cost, step in edges(here):
                    if turns or (there, ()) not in done:
                        heapq.heappush(heap, (total + self.turn(heading or None, step) + cost, there, step or ()))
        return field

    def step_cost(self, here, there):
        """That of the cheapest step, or inf."""
        return min((cost for cell, cost, _ in self.edges(here) if cell == there), default=math.inf)

    def cost(self, route):
        """The least total of a route's steps, added in order, or inf if one is not allowed."""
        totals = {self.moves.heading: 0}
        for here, there in pairwise(route):
            options = [(cost, step) for cell, cost, step in self.edges(here) if cell == there]
            after = {}
            for (cost, step), (heading, total) in product(options, totals.items()):
                after[step] = min(after.get(step, math.inf), total + self.turn(heading, step) + cost)
            totals = after
        return min(totals.values(), default=math.inf)

    def labels(self):
        """The regions whose cells can all reach each other, from 1 in reading order."""
        labels = np.zeros(self.shape, int)
        for cell in self.cells:
            if not labels[cell]:
                labels[*np.transpose(list(_reached(self.edges, cell) & _reached(self._edges_into.get, cell)))] = (
                    labels.max() + 1
                )
        return labels

    def descend(self, counts, goal):
        """The cells from a source to `goal` in a field of step counts, by the tie rule; or None."""
        order = [
            step[3 - len(goal) :] for step in ((0, -1, 0), (0, 0, -1), (0, 1, 0), (0, 0, 1), (-1, 0, 0), (1, 0, 0))
        ]
        cells = [goal]
        while counts[here := cells[-1]] > 0:
            around = (self.moved(here, step) for step in order)
            cells.append(next(near for near in around if self.can_stand(near) and counts[near] == counts[here] - 1))
        return cells[::-1] if counts[goal] >= 0 else None


def _reached(edges, cell):
    seen, waiting = {cell}, [cell]
    while waiting:
        for there, *_ in edges(waiting.pop()):
            if there not in seen:
                seen.add(there)
                waiting.append(there)
    return seen


def field(walls, sources, *, limit=None, initial=None, reverse=False, **rules):
    return Graph(walls, **rules).field(sources, initial, limit=limit, reverse=reverse)


def cost_of(route, walls, **rules):
    return Graph(walls, **rules).cost(route)


def closest(totals, goal, moves=None):
    """The reached cell nearest to `goal` over open ground, then the cheapest, then the first."""
    gaps = {tuple(cell.tolist()): np.abs(cell - goal).sum() for cell in np.argwhere(totals >= 0)}
    if moves and (moves.hexagonal or moves.wrap):
        steps = field(np.zeros(totals.shape), [goal], moves=Moves(hexagonal=moves.hexagonal, wrap=moves.wrap))
        gaps = {cell: steps[cell] for cell in gaps}
    least = min(gaps.values())
    nearest = [cell for cell, gap in gaps.items() if gap == least]
    cheapest = min(totals[cell] for cell in nearest)
    return next(cell for cell in nearest if math.isclose(totals[cell], cheapest, rel_tol=1e-12))
