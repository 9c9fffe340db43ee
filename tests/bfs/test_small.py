"""Batches of small grids, which are searched 8 or 16 at a time."""

import numpy as np
import pytest

from mazefast import generate_many, solve_many
from tests import oracle
from tests.grids import serpentine

pytestmark = pytest.mark.usefixtures("cpu_path")

SHAPES = [(1, 1), (1, 32), (32, 1), (2, 3), (7, 8), (21, 21), (31, 32), (32, 31), (32, 32)]


def check(mazes, rng):
    starts, goals = ([rng.choice(np.argwhere(~walls)) for walls in mazes] for _ in range(2))
    routes = solve_many(mazes, starts, goals)
    assert [route and list(route) for route in routes] == list(map(oracle.route, mazes, starts, goals))


def random_grid(rng, shape, pillars):
    walls = rng.random(shape) < rng.choice([0, 0.1, 0.3])
    if pillars and min(shape) > 1:
        walls[pillars[0] :: 2, pillars[1] :: 2] = True
    walls[(1 - pillars[0]) % shape[0] if pillars else 0, 0] = False
    return walls


@pytest.mark.parametrize("pillars", [None, (0, 0), (0, 1), (1, 0), (1, 1)], ids=str)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_stack(shape, pillars):
    rng = np.random.default_rng(shape)
    check(np.array([random_grid(rng, shape, pillars) for _ in range(27)]), rng)


@pytest.mark.parametrize("seed", range(4))
def test_runs_of_different_shapes_and_lattices(seed):
    rng, mazes = np.random.default_rng(seed), []
    for pillars in [(1, 1), (0, 0), None, (1, 1), (0, 1)]:
        mazes += [random_grid(rng, rng.integers(1, 33, 2), pillars) for _ in range(rng.choice([8, 11, 16]))]
    mazes.insert(30, random_grid(rng, (33, 5), None))
    check(mazes, rng)


@pytest.mark.parametrize("algorithm", ["backtracker", "kruskal"])
def test_generated_mazes(algorithm):
    check(generate_many(40, (21, 21), algorithm, seed=1), np.random.default_rng(1))


def test_the_longest_routes():
    walls = serpentine(31, 32)
    routes = solve_many([walls] * 16, (0, 0), (30, 0))
    assert [list(route) for route in routes] == [oracle.route(walls, (0, 0), (30, 0))] * 16
