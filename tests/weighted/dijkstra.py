"""A plain Dijkstra: the reference for diagonal moves and costs."""

import heapq
import math
from itertools import pairwise, product

import numpy as np


def steps_from(walls, costs, diagonal, cell):
    """Each neighbour that can be entered from `cell`, with the price of that step."""

    def is_open(row, col):
        inside = 0 <= row < walls.shape[0] and 0 <= col < walls.shape[1]
        return inside and not walls[row, col] and (costs is None or costs[row, col] != math.inf)

    row, col = cell
    for to_row, to_col in product((row - 1, row, row + 1), (col - 1, col, col + 1)):
        slanted = to_row != row and to_col != col
        if (to_row, to_col) == cell or (slanted and not diagonal):
            continue
        if is_open(to_row, to_col) and is_open(row, to_col) and is_open(to_row, col):
            price = 1 if costs is None else costs[to_row, to_col].item()
            yield (to_row, to_col), price * math.sqrt(2) if slanted else price


def field(walls, sources, *, diagonal=False, costs=None, limit=None):
    totals = np.full(walls.shape, -1.0)
    heap = sorted((0, tuple(source)) for source in sources)
    while heap:
        total, cell = heapq.heappop(heap)
        if totals[cell] < 0 and (limit is None or total <= limit):
            totals[cell] = total
            for neighbour, price in steps_from(walls, costs, diagonal, cell):
                if totals[neighbour] < 0:
                    heapq.heappush(heap, (total + price, neighbour))
    return totals


def closest(totals, goal):
    """The reached cell nearest to `goal`, then the cheapest, then the first."""
    gaps = {(row, col): abs(row - goal[0]) + abs(col - goal[1]) for row, col in np.argwhere(totals >= 0).tolist()}
    least = min(gaps.values())
    nearest = [cell for cell, gap in gaps.items() if gap == least]
    cheapest = min(totals[cell] for cell in nearest)
    return next(cell for cell in nearest if math.isclose(totals[cell], cheapest, rel_tol=1e-12))


def price_of(route, walls, *, diagonal=False, costs=None):
    """The total of a route's steps. An illegal one is a KeyError."""
    total = 0
    for here, there in pairwise(route):
        total += dict(steps_from(walls, costs, diagonal, here))[there]
    return total
