"""Seeded walls, costs and moves, in which every rule meets every other."""

from typing import NamedTuple

import numpy as np

from mazefast import Maze, Moves, Volume
from tests.engine.reference import Graph, offsets_of
from tests.grids import serpentine

# Between them these reach each type that kernels read, the ring of buckets, the heap on both sides of it, and sums
# that lose a step to rounding.
COSTS = {
    "none": lambda rng, shape: None,
    "digits": lambda rng, shape: rng.integers(1, 10, shape),
    "bytes": lambda rng, shape: rng.integers(1, 256, shape, np.uint8),
    "thousands": lambda rng, shape: rng.integers(1, 5000, shape, np.int16),
    "roads": lambda rng, shape: rng.choice([1, 1, 63, 64, 65, 10**5], shape),
    "fractions": lambda rng, shape: 1 - rng.random(shape, np.float32),
    "holes": lambda rng, shape: rng.choice([0.1, 0.1, 0.2, 2.5, np.inf], shape),
    "powers": lambda rng, shape: 10 ** rng.uniform(-3, 3, shape),
    "swallowed": lambda rng, shape: 10.0 ** rng.choice([-30, 0, 0, 30], shape),
    "extremes": lambda rng, shape: 10.0 ** rng.choice([-320, -30, 0, 0, 30, 300], shape),
}
FREE_COSTS = {
    "free digits": lambda rng, shape: rng.choice(np.uint8([0, 0, 1, 4, 9]), shape),
    "free fractions": lambda rng, shape: rng.choice([0, 0, 0.1, 0.7, 3], shape),
}
WHOLE_DIRECTIONS = [
    lambda rng, shape: rng.random(shape) < 0.8,
    lambda rng, shape: bool(rng.random() < 0.8),
    lambda rng, shape: int(rng.integers(1, 5)),
    COSTS["digits"],
]
ANY_DIRECTIONS = [*WHOLE_DIRECTIONS, COSTS["fractions"], COSTS["holes"], lambda rng, shape: pick(rng, [0.5, np.inf])]

MOVES = {
    "straight": Moves(),
    "spaced": Moves(spacing=(2, 3)),
    "averaged": Moves(average=True),
    "avoid": Moves(diagonal=True),
    "touch": Moves(diagonal=True, corners="touch"),
    "cut": Moves(diagonal=True, corners="cut"),
    "king": Moves(diagonal=True, corners="cut", diagonal_length=1),
    "short diagonals": Moves(diagonal=True, corners="touch", diagonal_length=0.25),
    "long diagonals": Moves(diagonal=True, corners="cut", diagonal_length=3),
    "flat cells": Moves(diagonal=True, spacing=(0.3, 4)),
    "geometric": Moves(diagonal=True, corners="cut", average=True, spacing=(1.5, 1)),
    "averaged avoid": Moves(diagonal=True, average=True),
}
SQUARES = [
    {},
    {},
    {"spacing": 2},
    {"diagonal": True},
    {"diagonal": True, "corners": "cut"},
]
IN_A_MAZE = [{"diagonal": True, "diagonal_length": 1}, *(moves._arguments() for moves in MOVES.values())]
IN_A_VOLUME = [{"spacing": (2, 1, 3)}, {"diagonal": True, "spacing": (4, 0.5, 1)}]
HEXAGONS = [{"hexagonal": layout} for layout in ("odd-r", "even-r", "odd-q", "even-q", "axial")]
SIDES = {2: [1, 2, 3, 7, 15, 16, 17, 20, 33], 3: [1, 2, 3, 4, 7, 17]}  # round the edges of tiles and bricks


def pick(rng, things):
    return list(things)[rng.integers(len(things))]


class Case(NamedTuple):
    walls: np.ndarray
    costs: np.ndarray | dict | None
    moves: Moves
    cells: list  # some that can be stood on

    @property
    def rules(self):
        return {"costs": self.costs, "moves": self.moves}

    @property
    def maze(self):
        """A new one, without its costs."""
        return self.walls if self.walls.ndim == 2 else Volume(self.walls)

    def kept(self):
        """A new one that holds its costs."""
        return (Maze if self.walls.ndim == 2 else Volume)(self.walls, costs=self.costs, allow_zero=True)

    def graph(self):
        return Graph(self.walls, self.costs, self.moves)


def draw_walls(rng, shape):
    if rng.random() < 0.2:
        return serpentine(*shape[-2:], rng.integers(1, 3)) & (rng.random(shape) < 0.95)
    return rng.random(shape) < rng.choice([0, 0.05, 0.15, 0.3, 0.45])


def draw_case(rng, dimensions=2, *, turns=True, shape=None, bases=None):
    rules = dict(pick(rng, bases or SQUARES + (IN_A_MAZE + HEXAGONS if dimensions == 2 else IN_A_VOLUME)))
    while shape is None or (dimensions == 3 and np.prod(shape) > 700 and bases is None):
        shape = rng.choice(SIDES[dimensions], dimensions).tolist()
    if rng.random() < 0.3:
        rules["wrap"] = pick(rng, [True, tuple((rng.random(dimensions) < 0.5).tolist())])
        shape = [side + side % 2 for side in shape] if "hexagonal" in rules else shape
    shape, is_plain = tuple(shape), rng.random() < 0.2  # for the fastest kernels, which take few rules
    walls, cells = draw_walls(rng, shape), list(map(tuple, rng.integers(shape, size=(8, dimensions)).tolist()))
    rules["allow_zero"] = bool(rng.random() < 0.2)
    if rng.random() < 0.25:
        prices = pick(rng, [[0, 1, 5], [2, 30], [0.5, 7.25, np.inf]])
        rules["links"] = [(pick(rng, cells), pick(rng, cells), pick(rng, prices)) for _ in range(rng.integers(1, 9))]
    elif turns and dimensions == 2 and "hexagonal" not in rules and rng.random() < 0.25:
        rules["turn_cost"] = pick(rng, [1, 2, 1000, 0.3])
        rules["heading"] = pick(rng, [None, *offsets_of(Moves(**rules), 2)])
    if rng.random() < 0.3:
        kinds = pick(rng, [WHOLE_DIRECTIONS[:1], WHOLE_DIRECTIONS, ANY_DIRECTIONS, [COSTS["powers"]]])
        kinds = kinds + list(FREE_COSTS.values())[: rng.integers(3) * rules["allow_zero"]]
        rules["average"] = False
        costs = {offset: pick(rng, kinds)(rng, shape) for offset in offsets_of(Moves(**rules), dimensions)}
    else:
        kinds = FREE_COSTS.values() if rules["allow_zero"] else [*COSTS.values(), *[COSTS["none"], COSTS["digits"]] * 3]
        costs, rules["average"] = pick(rng, kinds)(rng, shape), bool(rng.random() < 0.2)
    if is_plain:
        rules = {"diagonal": bool(rng.random() < 0.4)}
        costs = pick(rng, [None, None, COSTS["digits"](rng, shape)])
    for cell in cells:
        walls[cell] = False
        if isinstance(costs, np.ndarray) and costs[cell] == np.inf:
            costs[cell] = 1
    moves = Moves(**rules)
    if dimensions == 2 and bases is None and not moves.wrap and rng.random() < 0.08:
        moves = moves._with_row_lengths(row_lengths(rng, shape[0]))
    return Case(walls, costs, moves, cells)


def row_lengths(rng, rows):
    """Each step is as long as the one back."""
    along, down, slanting = rng.uniform(0.5, 2, (3, rows + 1))
    lengths = np.empty((rows, 3, 3))
    lengths[:, 0], lengths[:, 1], lengths[:, 2] = slanting[:-1, None], along[:-1, None], slanting[1:, None]
    lengths[:, 0, 1], lengths[:, 2, 1] = down[:-1], down[1:]
    return lengths


def cases(seed, count, **options):
    """A generator and a case, some of them volumes."""
    for number in range(count):
        rng = np.random.default_rng([seed, number])
        yield rng, draw_case(rng, 3 if number % 4 == 3 else 2, **options)
