"""The search by rooms, on lattices whose rooms and walls have any widths."""

import numpy as np
import pytest

from mazefast import Maze, distances, generate, solve
from mazefast._search import plan
from tests import oracle
from tests.grids import widened


@pytest.fixture
def by_rooms(cpu_path):
    with plan.forced("unit: wide rooms"):
        yield


def uneven_maze(seed):
    """Cut off at any line, with some walls added, which make a forest, and some doors opened, which make loops."""
    rng = np.random.default_rng(seed)
    walls = generate((13, 15), ("backtracker", "kruskal")[seed % 2], seed=seed, loops=0.08 * (seed % 3 == 0)).walls
    walls = walls | (rng.random(walls.shape) < 0.04 * (seed % 5 < 2))
    top, left, bottom, right = rng.integers(0, 4, 4)
    walls = walls[top : 13 - bottom, left : 15 - right]
    return walls.repeat(rng.integers(1, 5, len(walls)), 0).repeat(rng.integers(1, 7, walls.shape[1]), 1)


def assert_exact(walls, starts, goals, seed=0):
    maze, cells, rng = Maze(walls), np.argwhere(walls == 0), np.random.default_rng(seed)
    for start in map(tuple, rng.choice(cells, starts).tolist()):
        field = oracle.field(walls, [start])
        near = np.argwhere((field > 0) & (field < 9))
        for goal in map(tuple, np.concatenate([rng.choice(cells, goals), near[::5]]).tolist()):
            for grid in (maze, walls):  # one that has met a loop, and one that has yet to
                route = solve(grid, start, goal)
                assert (route and list(route)) == oracle.descend(field, goal)
        np.testing.assert_array_equal(distances(maze, start), field)


@pytest.mark.parametrize("seed", range(30))
def test_uneven_widths(by_rooms, seed):
    assert_exact(uneven_maze(seed), 5, 6, seed)


@pytest.mark.parametrize(("corridor", "wall"), [(2, 1), (3, 3), (4, 1)])
@pytest.mark.parametrize("loops", [0, 0.01])
def test_mazes_that_are_found_to_be_wide(cpu_path, corridor, wall, loops):
    assert_exact(widened(generate((61, 51), seed=1, loops=loops).walls, corridor, wall), 2, 4)


def test_walls_of_any_value(by_rooms):
    walls = widened(generate((9, 9), seed=1).walls, 3, 2).astype(np.uint8)
    walls[:, 10:] *= 255
    assert_exact(walls, 4, 4)
