"""The right answers for a stack of grids, from oracle.c."""

import math
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.baselines import call, compiled

STEP = np.dtype([("length", "f8"), ("offset", "i4"), ("needed", "i4"), ("sides", "i4"), ("beside", "i4", 7)])


@cache
def library():
    return compiled(Path(__file__).with_suffix(".c"))


def steps_of(moves, strides):
    steps = []
    for step in product((-1, 0, 1), repeat=len(strides)):
        axes = np.count_nonzero(step)
        if axes == 1 or (axes and moves.diagonal):
            parts = [part for part in product(*({0, change} for change in step)) if any(part) and part != step]
            beside = [int(np.dot(part, strides)) for part in parts]
            needed = min(len(beside), {"avoid": 6, "touch": 1, "cut": 0}[moves.corners])
            length = math.hypot(*np.multiply(step, moves.spacing or 1))
            if axes > 1 and moves.diagonal_length:
                length = moves.diagonal_length
            steps.append((length, np.dot(step, strides), needed, len(beside), (beside + [0] * 7)[:7]))
    return np.array(steps, STEP)


class Oracle:
    def __init__(self, walls, costs, moves):
        grid_axes = walls.ndim - 1
        ground = np.where(walls, np.inf, 1.0 if costs is None else costs.astype(float))
        self.costs = np.pad(ground, [(0, 0), *[(1, 1)] * grid_axes], constant_values=np.inf)
        self.inside = np.s_[:, *[np.s_[1:-1]] * grid_axes]
        steps = steps_of(moves, np.array(self.costs.strides[1:]) // self.costs.itemsize)
        self.graph = self.costs, len(walls), self.costs[0].size, steps, len(steps), moves.average

    def fields(self, sources, initial=0, inward=False):
        """For (grids, k, axes) sources, each cell's total, or inf."""
        totals = np.full(self.costs.shape, np.inf)
        np.minimum.at(totals, (np.arange(len(totals))[:, None], *np.moveaxis(sources + 1, -1, 0)), initial)
        call(library().fields, *self.graph, inward, totals)
        return totals[self.inside]

    def route_costs(self, routes):
        """For the (n, axes) cells of a route in each grid, its cost, or inf if a step is not allowed."""
        cells = np.concatenate(routes)
        firsts, totals = np.cumsum([0, *map(len, routes)]), np.empty(len(routes))
        flat = np.ravel_multi_index((cells + 1).T, self.costs.shape[1:])
        call(library().route_costs, *self.graph, flat, firsts, totals)
        jumps = np.abs(np.diff(cells, axis=0, prepend=cells[:1])).max(axis=1) > 1  # flat offsets could hide these
        jumps[firsts[:-1]] = False
        return np.where(np.logical_or.reduceat(jumps, firsts[:-1]), np.inf, totals)
