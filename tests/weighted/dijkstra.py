"""A plain Dijkstra: the reference for moves and costs."""

import heapq
import math
from itertools import pairwise, product

import numpy as np

from mazefast import Moves


def graph(walls, *, diagonal=False, costs=None, moves=None):
    """A function that gives each neighbour that can be entered from a cell, with the cost of that step."""
    moves = moves or Moves(diagonal=diagonal)
    costs = np.ones(walls.shape) if costs is None else np.asarray(costs, float)
    is_open = np.pad((walls == 0) & (costs != math.inf), (0, 1)).tolist()  # index -1 is the padding too
    costs, needed = costs.tolist(), {"avoid": 2, "touch": 1, "cut": 0}[moves.corners]
    height, width = np.broadcast_to(moves.spacing or 1, 2).tolist()
    lengths = {(1, 0): height, (0, 1): width}
    if moves.diagonal:
        lengths[1, 1] = moves.diagonal_length or math.sqrt(height * height + width * width)

    def steps_from(cell):
        row, col = cell
        for to_row, to_col in product((row - 1, row, row + 1), (col - 1, col, col + 1)):
            change = abs(to_row - row), abs(to_col - col)
            if change not in lengths or not is_open[to_row][to_col] or not is_open[row][col]:
                continue
            if change != (1, 1) or is_open[row][to_col] + is_open[to_row][col] >= needed:
                cost = 0.5 * costs[row][col] + 0.5 * costs[to_row][to_col] if moves.average else costs[to_row][to_col]
                yield (to_row, to_col), lengths[change] * cost

    return steps_from


def field(walls, sources, *, limit=None, initial=None, reverse=False, **rules):
    """The total from the nearest source or, in `reverse`, to it."""
    steps_from, totals = graph(walls, **rules), {}
    starts = np.broadcast_to(0 if initial is None else initial, len(sources)).tolist()
    heap = sorted((float(start), tuple(source)) for start, source in zip(starts, sources, strict=True))
    while heap:
        total, cell = heapq.heappop(heap)
        if cell not in totals and (limit is None or total <= limit):
            totals[cell] = total
            for neighbour, cost in steps_from(cell):
                if neighbour not in totals:
                    heapq.heappush(heap, (total + (dict(steps_from(neighbour))[cell] if reverse else cost), neighbour))
    return np.reshape([totals.get(cell, -1.0) for cell in np.ndindex(walls.shape)], walls.shape)


def closest(totals, goal):
    """The reached cell nearest to `goal`, then the cheapest, then the first."""
    gaps = {(row, col): abs(row - goal[0]) + abs(col - goal[1]) for row, col in np.argwhere(totals >= 0).tolist()}
    least = min(gaps.values())
    nearest = [cell for cell, gap in gaps.items() if gap == least]
    cheapest = min(totals[cell] for cell in nearest)
    return next(cell for cell in nearest if math.isclose(totals[cell], cheapest, rel_tol=1e-12))


def cost_of(route, walls, **rules):
    """The total of a route's steps. An illegal one is a KeyError."""
    steps_from = graph(walls, **rules)
    return sum(dict(steps_from(here))[there] for here, there in pairwise(route))
