"""`solve_many`, `Routes` and `distance_tables`."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast import EndpointError, Maze, MazeError, distance_tables, generate, generate_many, solve, solve_many
from tests import oracle
from tests.grids import drawn, grids, lattices, open_cells


def check(routes, expected, shape):
    assert [route and list(route) for route in routes] == expected
    assert routes.steps.tolist() == [len(cells or ()) - 1 for cells in expected]
    masks = routes.masks()
    assert (masks.shape, masks.dtype) == ((len(expected), *shape), bool)
    assert [list(map(tuple, np.argwhere(mask).tolist())) for mask in masks] == [sorted(c or ()) for c in expected]


@pytest.mark.usefixtures("kernel")
def test_a_stack_of_mixed_ground():
    rng = np.random.default_rng(1)
    stack = rng.random((40, 18, 21)) < 0.25
    for walls in stack[::2]:
        walls[rng.integers(2) :: 2, rng.integers(2) :: 2] = True
    starts, goals = (np.array([rng.choice(np.argwhere(~walls)) for walls in stack]) for _ in range(2))
    check(solve_many(stack, starts, goals), list(map(oracle.route, stack, starts, goals)), (18, 21))


@given(st.lists(grids(20, 20) | lattices(), min_size=1, max_size=5), st.data())
def test_a_sequence_of_any_sizes(mazes, data):
    starts, goals = ([data.draw(open_cells(walls)) for walls in mazes] for _ in range(2))
    expected = list(map(oracle.route, mazes, starts, goals))
    largest = tuple(np.max([walls.shape for walls in mazes], axis=0))
    check(solve_many(mazes, starts, goals), expected, largest)
    check(solve_many(map(Maze, mazes, starts, goals)), expected, largest)
    check(solve_many([walls.tolist() for walls in mazes], starts, goals), expected, largest)


@given(grids(20, 20) | lattices(), st.data())
def test_pairs_on_one_maze(walls, data):
    starts, goals = (data.draw(st.lists(open_cells(walls), min_size=5, max_size=5)) for _ in range(2))
    check(
        solve_many(Maze(walls), starts, goals),
        [oracle.route(walls, *e) for e in zip(starts, goals, strict=True)],
        walls.shape,
    )
    check(solve_many(walls.tolist(), starts[0], goals), [oracle.route(walls, starts[0], g) for g in goals], walls.shape)


def test_threads_change_nothing():
    stack = generate_many(3000, (21, 21), "kruskal", seed=1, loops=0.2)
    expected = [solve(walls) for walls in stack]
    assert list(solve_many(stack, threads=1)) == list(solve_many(stack, threads=3)) == expected
    assert list(solve_many(list(stack), threads=3)) == expected


@pytest.mark.parametrize("nothing", [[], np.zeros((0, 3, 3))])
def test_no_mazes(nothing):
    routes = solve_many(nothing)
    assert (len(routes), routes.steps.shape, len(routes.masks())) == (0, (0,), 0)


def test_errors_name_the_item():
    stack = np.zeros((3, 2, 2), bool)
    stack[2, 1, 1] = True
    for mazes in (stack, list(stack)):
        with pytest.raises(EndpointError, match=r"item 2: goal \(1, 1\) is on a wall"):
            solve_many(mazes)
        with pytest.raises(EndpointError, match=r"item 1: start \(0, -1\) is outside"):
            solve_many(mazes, [(0, 0), (0, -1), (0, 0)], (0, 1))
        with pytest.raises(EndpointError, match="one start or 3"):
            solve_many(mazes, [(0, 0), (0, 1)])
    with pytest.raises(EndpointError, match=r"item 1: goal \(1, 1\) is on a wall"):
        solve_many(stack[2], (0, 0), [(0, 1), (1, 1)])
    with pytest.raises(MazeError, match="item 1: .*NaN"):
        solve_many([stack[0], [[np.nan]]])
    with pytest.raises(MazeError, match="threads"):
        solve_many(stack[:2], threads=0)


def test_routes_are_a_sequence_that_pickles():
    routes = solve_many(drawn("..#./..#."), (0, 0), [(1, 1), (0, 3), (0, 0), (1, 0)])
    assert routes[-1].moves == "D"
    assert routes[::-2].steps.tolist() == [1, -1]
    assert list(routes[1:]) == list(routes)[1:]
    assert list(pickle.loads(pickle.dumps(routes[::2]))) == [routes[0], routes[2]]
    assert repr(routes) == "<Routes: 3 of 4 solved>"
    with pytest.raises(IndexError):
        routes[4]


@pytest.mark.usefixtures("kernel")
@given(grids(20, 20) | lattices(), st.data())
def test_distance_tables(walls, data):
    sources = data.draw(st.lists(open_cells(walls), max_size=3))
    tables = distance_tables(walls, sources)
    assert (tables.shape, tables.dtype) == ((len(sources), *walls.shape), np.int32)
    assert tables.tolist() == [oracle.field(walls, [source]).tolist() for source in sources]


@pytest.mark.parametrize("dtype", [np.int16, np.int32])
@pytest.mark.parametrize("threads", [1, 3])
def test_distance_tables_into_a_memory_map(tmp_path, dtype, threads):
    maze = generate((41, 41), "random", seed=1)
    sources = np.argwhere(~maze.walls)
    out = np.lib.format.open_memmap(tmp_path / "tables.npy", "w+", dtype, (len(sources), 41, 41))
    assert distance_tables(maze, sources, out=out, threads=threads) is out
    for item in range(0, len(sources), 61):
        np.testing.assert_array_equal(out[item], oracle.field(maze.walls, [sources[item]]))


def test_a_table_that_does_not_fit_names_its_place():
    sources = [(0, 20_000)] * 9 + [(0, 0)]
    with pytest.raises(MazeError, match=r"39999 at \(9, 0, 39999\) does not fit"):
        distance_tables(np.zeros((1, 40_000)), sources, out=np.empty((10, 1, 40_000), np.int16))


def test_paths_are_sent_to_solve_files(tmp_path):
    for paths in (["a.map", "b.map"], iter([tmp_path / "a.map"])):
        with pytest.raises(MazeError, match="solve_files"):
            solve_many(paths)
