"""Seeded stacks of random grids. A stack has one shape, one kind of wall and of cost, and one set of moves."""

import math
from typing import NamedTuple

import numpy as np

from mazefast import Moves, generate_many
from tests.engine.cases import COSTS, MOVES
from tests.grids import serpentine

LONGEST_SIDES = {2: 200, 3: 40}  # by the number of axes
CELLS, MOST_GRIDS, ENDS = 100_000, 500, 4  # in a stack; and the open cells picked in each grid
VOLUME_MOVES = [
    Moves(),
    Moves(average=True),
    Moves(spacing=(2, 1, 3)),
    Moves(diagonal=True),
    Moves(diagonal=True, corners="cut"),
    Moves(diagonal=True, corners="cut", average=True, spacing=(4, 0.5, 1)),
]


class Sample(NamedTuple):
    walls: np.ndarray  # (grids, *shape)
    costs: np.ndarray | None
    moves: Moves
    cells: np.ndarray  # (grids, ENDS, axes), all open


def pick(rng, things):
    return list(things)[rng.integers(len(things))]


def noise(rng, shape):
    densities = rng.choice([0, 0.02, 0.1, 0.2, 0.3, 0.4, 0.55], shape[0])
    return (densities > rng.random(shape, np.float32).T).T


def lattice(rng, shape):
    walls = noise(rng, shape)
    walls[:, *(np.s_[rng.integers(2) :: 2] for _ in shape[1:])] = True
    return walls


def blocks(rng, shape):
    return noise(rng, shape)[np.ix_(range(shape[0]), *(np.arange(side) // rng.integers(1, 9) for side in shape[1:]))]


def corridor(rng, shape):
    return serpentine(*shape[-2:], rng.integers(1, 4)) & (rng.random(shape) < pick(rng, [1, 0.99, 0.9]))


def mazes(rng, shape):
    *stack, rows, cols = shape
    algorithm, loops = pick(rng, ["backtracker", "kruskal", "prim", "division"]), pick(rng, [0, 0, 0.05, 0.3])
    whole = generate_many(math.prod(stack), (rows + 2 | 1, cols + 2 | 1), algorithm, seed=rng, loops=loops, threads=1)
    top, left = rng.integers(2, size=2)
    return whole[:, top : top + rows, left : left + cols].reshape(shape) != 0


def draw(rng, axes, ground):
    """`ground` is "unit" for straight steps that cost 1, "octile" for diagonal ones too, or "any"."""
    sides = (LONGEST_SIDES[axes] ** rng.uniform(0.1, 1, axes)).astype(int).tolist()
    shape = min(max(CELLS // math.prod(sides), 1), MOST_GRIDS), *sides
    walls = np.ascontiguousarray(pick(rng, [noise, noise, lattice, blocks, corridor, mazes, mazes])(rng, shape))
    moves, costs = Moves(diagonal=ground == "octile"), None
    if ground == "any":
        moves, costs = pick(rng, MOVES.values() if axes == 2 else VOLUME_MOVES), pick(rng, COSTS.values())(rng, shape)
    cells = rng.integers(sides, size=(len(walls), ENDS, axes))
    ends = np.arange(len(walls))[:, None], *np.moveaxis(cells, -1, 0)
    walls[ends] = False
    if costs is not None:
        costs[ends] = np.where(np.isinf(costs[ends]), 1, costs[ends])
    return Sample(walls, costs, moves, cells)
