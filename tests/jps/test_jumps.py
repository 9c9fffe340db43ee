"""The jump point search, on grids wider than its words, and on a reused Maze."""

import math
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from mazefast import Maze, Moves, Route, distances, solve, solve_many
from tests.engine import reference

EACH_RULE = [
    Moves(diagonal=True, corners=corners, diagonal_length=length)
    for corners in ("avoid", "touch", "cut")
    for length in (None, 1)
]
each_rule = pytest.mark.parametrize("moves", EACH_RULE, ids=lambda moves: f"{moves.corners} {moves.diagonal_length}")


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
@pytest.mark.parametrize("shape", [(63, 64), (65, 127), (129, 128), (200, 57), (3, 4097), (300, 2), (70, 257)])
def test_lengths_equal_the_field(cpu_path, make, density, shape):
    rng = np.random.default_rng([*shape, int(density * 1000)])
    walls = make(shape, density, rng)
    walls[0, 0] = False
    maze = Maze(walls)
    for start, moves in zip(some_open_cells(walls, len(EACH_RULE), rng), EACH_RULE, strict=True):
        field, goals = distances(maze, start, moves=moves), some_open_cells(walls, 100, rng)
        routes = solve_many(maze, start, goals, moves=moves, threads=1)
        lengths = routes.costs
        assert np.allclose(lengths, field[tuple(goals.T)], rtol=1e-12, atol=0)
        goal = tuple(goals[lengths.argmax()].tolist())
        if route := solve(maze, start, goal, moves=moves):
            assert (route[0], route[-1]) == (tuple(start), goal)
            assert reference.cost_of(route, walls, moves=moves) == pytest.approx(lengths.max(), rel=1e-12)
            assert route == solve(walls, start, goal, moves=moves)
            assert moves.diagonal_length or route == Route(route.cells)
            assert route == routes[int(lengths.argmax())]


@pytest.mark.parametrize("side", [7, 8, 9, 56, 57, 58, 63, 64, 65, 113, 128])
def test_routes_along_each_border_and_diagonal(cpu_path, side):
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


def test_a_short_route_on_a_large_array_needs_only_the_packed_walls():
    walls = np.zeros((2000, 2000), bool)
    solve(walls[:2, :2], diagonal=True)
    tracemalloc.start()
    try:
        assert solve(walls, (500, 500), (505, 510), diagonal=True).steps == 10
        assert tracemalloc.get_traced_memory()[1] < 1.05 * walls.size
    finally:
        tracemalloc.stop()


def test_a_long_route_is_whole_and_read_only(cpu_path):
    route = solve(np.zeros((2, 10_000)), diagonal=True)
    assert np.array_equal(route.cells[:, 1], np.arange(10_000))
    assert route.cost == 9998 + math.sqrt(2)
    assert not route.cells.flags.writeable


@each_rule
@pytest.mark.parametrize("density", [0.01, 0.1, 0.3])
def test_a_search_that_exhausts_a_large_map(cpu_path, density, moves):
    """It expands in batches, and its table grows several times. The only way in is from the far side."""
    walls = scattered((400, 400), density, np.random.default_rng(3))
    walls[-2:], walls[:, -4:], walls[:9, :9] = False, False, False
    walls[:, -2] = True
    assert solve(walls, (0, 0), (0, 399), moves=moves) is None
    walls[-1, -2] = False
    length = distances(walls, (0, 0), moves=moves)[0, 399]
    route = solve(walls, (0, 0), (0, 399), moves=moves)
    assert route.cost == pytest.approx(length, rel=1e-12)
    assert reference.cost_of(route, walls, moves=moves) == pytest.approx(length, rel=1e-12)


@each_rule
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9), fill=st.just(False)), st.integers(0, 80))
def test_every_goal_of_a_small_grid_agrees_with_dijkstra(cpu_path, moves, walls, pick):
    start = divmod(pick % walls.size, walls.shape[1])
    walls[start] = False
    graph = reference.Graph(walls, moves=moves)
    field, goals = graph.field([start]), np.argwhere(~walls)
    for route, goal in zip(solve_many(walls, start, goals, moves=moves), map(tuple, goals), strict=True):
        assert (route is None) == (field[goal] < 0)
        if route is not None:
            assert (route[0], route[-1]) == (start, goal)
            assert [route.cost, graph.cost(route)] == pytest.approx([field[goal]] * 2)
