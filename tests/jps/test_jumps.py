"""The jump point search, on grids wider than its words, and on a reused Maze."""

import math
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from mazefast import Maze, Route, distances, solve
from mazefast._search.jumps import Jumps
from tests.weighted import dijkstra


def scattered(shape, density, rng):
    return rng.random(shape) < density


def blocks(shape, density, rng):
    walls = np.zeros(shape, bool)
    for _ in range(int(200 * density)):
        row, col, height, width = rng.integers([*shape, 70, 70]) // [1, 1, *rng.permutation([1, 12])]
        walls[row : row + height + 1, col : col + width + 1] = True
    return walls


def some_open_cells(walls, count, rng):
    return rng.choice(np.argwhere(~walls), count).astype(np.int32)


@pytest.mark.parametrize("make", [scattered, blocks])
@pytest.mark.parametrize("density", [0, 0.002, 0.03, 0.1, 0.3])
@pytest.mark.parametrize("shape", [(63, 64), (65, 127), (129, 128), (200, 57), (3, 4097)])
def test_lengths_equal_the_field(make, density, shape):
    rng = np.random.default_rng([*shape, int(density * 1000)])
    walls = make(shape, density, rng)
    walls[0, 0] = False
    maze = Maze(walls)
    for start in some_open_cells(walls, 3, rng):
        field, goals = distances(maze, start, diagonal=True), some_open_cells(walls, 100, rng)
        lengths = Jumps.of(maze, maze._bytes).lengths(np.tile(start, (len(goals), 1)), goals)
        assert np.allclose(lengths, field[tuple(goals.T)], rtol=1e-12, atol=0)
        goal = tuple(goals[lengths.argmax()].tolist())
        if route := solve(maze, start, goal, diagonal=True):
            assert (route[0], route[-1]) == (tuple(start), goal)
            assert dijkstra.price_of(route, walls, diagonal=True) == pytest.approx(lengths.max(), rel=1e-12)
            assert route == Route(route.cells) == solve(walls, start, goal, diagonal=True)


@pytest.mark.parametrize("side", [7, 8, 9, 56, 57, 58, 63, 64, 65, 113, 128])
def test_routes_along_each_border_and_diagonal(side):
    maze, last = Maze(np.zeros((side, side))), side - 1
    corners = [(0, 0), (0, last), (last, last), (last, 0)]
    for item, corner in enumerate(corners):
        for turn, price in ((1, 1), (2, math.sqrt(2)), (3, 1)):
            route = solve(maze, corner, corners[item - turn], diagonal=True)
            assert (route.steps, route.cost) == (last, last * price)


def test_threads_share_a_maze():
    rng = np.random.default_rng(1)
    walls = scattered((150, 150), 0.2, rng)
    pairs = some_open_cells(walls, 600, rng).reshape(-1, 2, 2)
    alone, maze = [solve(walls, *pair, diagonal=True) for pair in pairs], Maze(walls)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda pair: solve(maze, *pair, diagonal=True), pairs)) == alone


def test_a_reused_maze_allocates_only_the_route():
    maze = Maze(np.zeros((1000, 1000), bool))
    first = solve(maze, (500, 500), (505, 510), diagonal=True)
    tracemalloc.start()
    try:
        for _ in range(1000):
            assert solve(maze, (500, 500), (505, 510), diagonal=True) == first
            assert solve(maze, (500, 500), (505, 510), diagonal=True, closest=True) == first
        assert tracemalloc.get_traced_memory()[1] < 20_000
    finally:
        tracemalloc.stop()


def test_labels_start_afresh_when_their_base_runs_out():
    """Each search here moves the base on by a little over 2**40, of the 2**62 that there is."""
    walls = np.zeros((1, 3), np.uint8)
    jumps, rng = Jumps(walls), np.random.default_rng(2)
    starts, goals = (some_open_cells(walls != 0, 2**18, rng) for _ in range(2))
    for _ in range(17):
        assert np.array_equal(jumps.lengths(starts, goals), abs(starts - goals)[:, 1])
