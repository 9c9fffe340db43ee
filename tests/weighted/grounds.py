"""Seeded walls, costs and moves for the weighted searches, and the forcing of each kernel."""

from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from mazefast import Moves
from mazefast._native import tuned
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
SIDES = [1, 2, 7, 15, 16, 17, 20, 31, 33, 35]  # round the edges of the tiles


class Ground(NamedTuple):
    walls: np.ndarray
    rules: dict
    cells: list  # some that can be stood on


def ground(rng, moves, costs):
    shape = tuple(rng.choice(SIDES, 2).tolist())
    walls = rng.random(shape) < rng.choice([0, 0.05, 0.15, 0.3, 0.45])
    if rng.random() < 0.2:
        walls = serpentine(*shape, rng.integers(1, 3)) & (rng.random(shape) < 0.95)
    values = COSTS[costs](rng, shape)
    cells = [tuple(cell) for cell in rng.integers(shape, size=(6, 2)).tolist()]
    for cell in cells:
        walls[cell] = False
        if values is not None and values[cell] == np.inf:
            values[cell] = 1
    return Ground(walls, {"moves": MOVES[moves], "costs": values}, cells)


def grounds(moves, seed):
    """A generator and a ground for each kind of cost."""
    for number, costs in enumerate(COSTS):
        rng = np.random.default_rng([seed, number, list(MOVES).index(moves)])
        yield rng, ground(rng, moves, costs)


@contextmanager
def forcing(kernel, path):
    before = tuned.path
    tuned.use(path)
    tuned.weighted.force(kernel)
    try:
        yield
    finally:
        tuned.weighted.force("automatic")
        tuned.use(before)


def on_every_kernel(search):
    """What `search()` gives on each build, by the usual choice of kernel and with each one forced."""
    answers = []
    for path in tuned.PATHS:
        for kernel in tuned.weighted.KERNELS:
            with forcing(kernel, path):
                answers.append(search())
    return answers
