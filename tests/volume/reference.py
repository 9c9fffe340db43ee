"""A plain Dijkstra's search in three dimensions, straight from the definition of each kind of move."""

import heapq
import math
from itertools import pairwise, product

import numpy as np

TIE_ORDER = (0, -1, 0), (0, 0, -1), (0, 1, 0), (0, 0, 1), (-1, 0, 0), (1, 0, 0)


def moved(cell, change):
    return cell[0] + change[0], cell[1] + change[1], cell[2] + change[2]


class Graph:
    """`steps[a][b]` is the cost of the step from cell a to cell b."""

    def __init__(self, walls, costs=None, *, diagonal=False, corners="avoid", spacing=(1, 1, 1), average=False):
        self.shape = np.shape(walls)
        costs = np.ones(self.shape) if costs is None else np.asarray(costs, float)
        is_open = (np.asarray(walls) == 0) & (costs != np.inf)
        cost = dict(zip(map(tuple, np.argwhere(is_open).tolist()), costs[is_open].tolist(), strict=True))
        self.cells = list(cost)
        self.steps, self.steps_into = {cell: {} for cell in cost}, {cell: {} for cell in cost}
        for change in filter(any, product((-1, 0, 1), repeat=3)) if diagonal else TIE_ORDER:
            length = math.sqrt(sum((size * part) ** 2 for size, part in zip(spacing, change, strict=True)))
            box = set(product(*({0, part} for part in change))) - {change, (0, 0, 0)} if corners == "avoid" else ()
            for here in cost:
                if (there := moved(here, change)) in cost and all(moved(here, part) in cost for part in box):
                    step = length * ((cost[here] + cost[there]) / 2 if average else cost[there])
                    self.steps[here][there] = self.steps_into[there][here] = step

    def search(self, sources, initial=None, *, reverse=False):
        """Each cell's total, and the lowest number of a source that gives it; both -1 where there is none."""
        field, owners = np.full(self.shape, -1.0), np.full(self.shape, -1)
        heap = sorted((0 if initial is None else initial[at], at, tuple(cell)) for at, cell in enumerate(sources))
        while heap:
            total, owner, here = heapq.heappop(heap)
            if field[here] < 0:
                field[here], owners[here] = total, owner
                for there, step in (self.steps_into if reverse else self.steps)[here].items():
                    heapq.heappush(heap, (total + step, owner, there))
        return field, owners

    def field(self, sources, initial=None, *, limit=math.inf, reverse=False):
        field = self.search(sources, initial, reverse=reverse)[0]
        return np.where(field <= limit, field, -1)

    def cost(self, route):
        """The sum of a route's steps. One that is not allowed is a KeyError."""
        total = 0
        for here, there in pairwise(route):
            total += self.steps[here][there]
        return total

    def labels(self):
        labels = np.zeros(self.shape, int)
        for cell in self.cells:
            if not labels[cell]:
                label, waiting = labels.max() + 1, [cell]
                while waiting:
                    if not labels[here := waiting.pop()]:
                        labels[here] = label
                        waiting += self.steps[here]
        return labels

    def descend(self, counts, goal):
        """The cells from a source to `goal` in a field of step counts, by the tie rule; or None."""
        if counts[goal] < 0:
            return None
        cells = [goal]
        while counts[here := cells[-1]]:
            cells.append(next(near for near in self.steps[here] if counts[near] == counts[here] - 1))
        return cells[::-1]
