import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings

import mazefast
from mazefast import EndpointError, Maze, MazeError, Moves, distance_matrix
from mazefast._index import matrix, planning
from mazefast._native import cancel
from tests.grids import drawn, grids, serpentine
from tests.index.indexes import MAPS, both_moves, dijkstra, matrix_by, scattered, some_cells


@pytest.fixture
def sweeps(monkeypatch):
    """Counts the matrices that were filled from a hierarchy."""
    calls, fill = [], matrix._fill_by_sweeps
    monkeypatch.setattr(matrix, "_fill_by_sweeps", lambda *arguments: calls.append(1) or fill(*arguments))
    return calls


@pytest.fixture(params=["fields", "sweeps"])
def method(request, monkeypatch, sweeps):
    for name in ("STRAIGHT", "DIAGONAL"):
        monkeypatch.setattr(planning, name, getattr(planning, name)._replace(least_sources=1))
    monkeypatch.setattr(planning, "time_of_fields", lambda *_: 0 if request.param == "fields" else 10**15)
    yield request.param
    assert bool(sweeps) == (request.param == "sweeps")


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-12)


@both_moves
@settings(max_examples=25)
@given(walls=grids(9, 9))
def test_all_pairs_of_a_small_grid(method, diagonal, walls):
    cells = np.argwhere(~walls)
    found = distance_matrix(walls, ~walls, diagonal=diagonal)
    assert found.dtype == (np.float64 if diagonal else np.int32)
    assert_close(found, matrix_by(dijkstra, walls, cells, cells, diagonal=diagonal))


@both_moves
@pytest.mark.parametrize("method", ["sweeps"], indirect=True)
@pytest.mark.parametrize("name", MAPS)
def test_sweeps_on_every_kind_of_ground(cpu_path, method, name, diagonal):
    walls = MAPS[name]()
    sources, goals = some_cells(walls, 19), some_cells(walls, 700, 1)
    expected = matrix_by(mazefast.distances, walls, sources, goals, diagonal=diagonal)
    assert_close(distance_matrix(walls, sources, goals, diagonal=diagonal), expected)
    assert_close(distance_matrix(walls, goals, sources, diagonal=diagonal), expected.T)


@both_moves
def test_blocks_and_threads_change_nothing(method, diagonal, monkeypatch):
    walls = MAPS["random30"]()
    sources, goals = some_cells(walls, 150), some_cells(walls, 170, 1)
    expected = distance_matrix(walls, sources, goals, diagonal=diagonal, threads=1)
    monkeypatch.setattr(matrix, "_GOALS_AT_ONCE", 60)
    monkeypatch.setattr(matrix, "_BLOCK_ENTRIES", 60 * 16)
    assert np.array_equal(distance_matrix(walls, sources, goals, diagonal=diagonal, threads=3), expected)


@pytest.mark.parametrize("kind", [None, np.uint8, np.float64])
@pytest.mark.parametrize(
    "moves",
    [
        None,
        Moves(diagonal=True),
        Moves(diagonal=True, corners="cut", diagonal_length=1),
        Moves(diagonal=True, corners="touch", average=True, spacing=(2, 0.5)),
    ],
    ids=repr,
)
def test_any_moves_and_costs_in_either_direction(moves, kind):
    walls = scattered((20, 30), 0.3)
    costs = kind and np.random.default_rng(0).uniform(1, 9, walls.shape).astype(kind)
    few, many = some_cells(walls, 3), some_cells(walls, 120, 1)
    for sources, goals in ((few, many), (many, few), (many, many)):
        expected = matrix_by(mazefast.distances, walls, sources, goals, costs=costs, moves=moves)
        for found in (
            distance_matrix(walls, sources, goals, costs=costs, moves=moves),
            distance_matrix(Maze(walls, costs=costs), sources, goals, moves=moves),
        ):
            assert found.dtype == expected.dtype
            assert_close(found, expected)


@pytest.mark.parametrize(
    ("name", "count", "swept"),
    [("kruskal", 5, False), ("kruskal", 1000, True), ("rooms", 1000, True), ("random10", 100, False)],
)
def test_a_hierarchy_is_built_only_where_it_pays(sweeps, name, count, swept):
    walls = np.tile(MAPS[name](), (3, 3))
    distance_matrix(walls, some_cells(walls, count))
    assert bool(sweeps) == swept


def test_fields_serve_sources_that_reach_little(sweeps):
    walls = scattered((300, 300), 0.5)
    cells = some_cells(walls, 100)
    assert_close(distance_matrix(walls, cells), matrix_by(mazefast.distances, walls, cells, cells))
    assert not sweeps


@pytest.mark.parametrize(
    ("diagonal", "dtype"), [(False, "int32"), (False, ">i2"), (True, "float64"), (True, "float32")]
)
def test_out_receives_the_result(method, diagonal, dtype, tmp_path):
    walls = MAPS["pieces"]()
    sources, goals = some_cells(walls, 30), some_cells(walls, 20, 1)
    expected = distance_matrix(walls, sources, goals, diagonal=diagonal).astype(dtype)
    for out in (np.empty((20, 60), dtype).T[::2], np.memmap(tmp_path / "out", dtype, "w+", shape=(30, 20))):
        assert distance_matrix(walls, sources, goals, diagonal=diagonal, out=out) is out
        assert np.array_equal(out, expected)


def test_a_distance_that_does_not_fit_is_named(method):
    sources, goals = np.tile((150, 0), (6, 1)), np.tile((150, 0), (4, 1))
    sources[2], goals[1] = (300, 0), (0, 0)
    with pytest.raises(MazeError, match="the distance 45300 from source 2 to goal 1 does not fit in int16"):
        distance_matrix(serpentine(301, 301), sources, goals, out=np.empty((6, 4), np.int16))


def test_only_the_distances_asked_for_must_fit():
    costs = np.full((1, 4), 2**30)
    assert distance_matrix([[0, 0, 0, 0]], (0, 0), (0, 1), costs=costs).tolist() == [[2**30]]
    with pytest.raises(MazeError, match="3221225472 from source 0 to goal 0 does not fit in int32; pass float costs"):
        distance_matrix([[0, 0, 0, 0]], (0, 0), (0, 3), costs=costs)


def test_no_cells_give_an_empty_matrix():
    assert distance_matrix(drawn(".."), []).shape == (0, 0)
    assert distance_matrix(drawn(".."), (0, 0), [], diagonal=True).shape == (1, 0)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"sources": [(0, 0), (0, 1)]}, EndpointError, r"item 1: source \(0, 1\) is on a wall"),
        ({"goals": [(2, 0)]}, EndpointError, r"goal \(2, 0\) is outside"),
        ({"goals": (1, 0), "costs": [[1, 1], [np.inf, 1]]}, EndpointError, r"goal \(1, 0\)"),
        ({"out": np.empty((2, 1), np.int32)}, MazeError, r"shape \(1, 1\)"),
        ({"out": np.empty((1, 1), np.int32), "diagonal": True}, MazeError, "float64 or float32"),
        ({"moves": "king"}, MazeError, "moves"),
        ({"sources": [], "threads": 0}, MazeError, "threads"),
        ({"maze": mazefast.Volume(np.zeros((2, 2, 2)))}, MazeError, "Volume"),
    ],
)
def test_a_bad_argument_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        distance_matrix(**{"maze": drawn(".#/.."), "sources": (0, 0)} | arguments)


def test_it_needs_only_the_matrix_and_scratch_space_for_one_map(method):
    walls = np.tile(MAPS["braided"](), (2, 2))
    cells = some_cells(walls, 1000)
    tracemalloc.start()
    try:
        found = distance_matrix(walls, cells, threads=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < found.nbytes + 100 * walls.size


def test_it_can_be_interrupted(method, monkeypatch):
    calls = itertools.count()

    def interrupt():
        if next(calls) > 10:
            raise KeyboardInterrupt

    walls = scattered((30, 30), 0.01)
    cells = some_cells(walls, 2000)
    monkeypatch.setattr(cancel, "checkpoint", interrupt)
    with pytest.raises(KeyboardInterrupt):
        distance_matrix(walls, cells, threads=1)
