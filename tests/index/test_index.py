import gc
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings

import mazefast
from mazefast import EndpointError, Index, Maze, MazeError
from mazefast._native import cancel, tuned
from tests.grids import drawn, grids
from tests.index.indexes import (
    CLIMBS,
    MAPS,
    METHODS,
    assert_exact,
    both_moves,
    dijkstra,
    generated,
    index_with,
    matrix_by,
    scattered,
    searches,
    some_cells,
)


@both_moves
@settings(max_examples=40)
@given(walls=grids(10, 10))
def test_all_pairs_of_a_small_grid(diagonal, walls):
    cells = np.argwhere(~walls)
    expected = matrix_by(dijkstra, walls, cells, cells, diagonal=diagonal)
    for method, budget in METHODS.items():
        index = index_with(walls, budget, diagonal)
        assert method in ("usual", "searched-top") or searches(index) == (method == "search")
        assert_exact(index, walls, cells, cells, routes=6, expected=expected)


@both_moves
@pytest.mark.parametrize("name", MAPS)
def test_pairs_on_every_kind_of_ground(name, diagonal):
    walls = MAPS[name]()
    starts, goals = some_cells(walls, 4), some_cells(walls, 500, 1)
    expected = matrix_by(mazefast.distances, walls, starts, goals, diagonal=diagonal)
    for method, budget in METHODS.items():
        count = 20 if "search" in method else 500
        index = index_with(walls, budget, diagonal)
        assert_exact(index, walls, starts, goals[:count], routes=10, expected=expected[:, :count])


@pytest.mark.parametrize("name", ["braided", "rooms", "random30", "pieces", "specks", "blocks", "round-room"])
def test_block_labels_serve_every_cell(name):
    walls = MAPS[name]()[:70, :100]
    index = index_with(walls, METHODS["block-labels"], diagonal=True)
    assert "hub labels for every cell" in repr(index)
    starts, goals = some_cells(walls, 12), np.argwhere(~walls)
    expected = matrix_by(mazefast.distances, walls, starts, goals, diagonal=True)
    assert_exact(index, walls, starts, goals, routes=100, expected=expected)


def test_routes_too_long_for_block_labels_stay_exact():
    walls = np.zeros((3, 60_000), bool)
    walls[1, 5::1000] = True
    index = index_with(walls, METHODS["block-labels"], diagonal=True)
    assert "blocks" not in index._tables
    starts, goals = np.array([(1, 0)]), some_cells(walls, 200)
    assert_exact(
        index, walls, starts, goals, expected=matrix_by(mazefast.distances, walls, starts, goals, diagonal=True)
    )


def test_all_pairs_of_a_tree_of_many_blocks():
    walls = generated((31, 31), "kruskal")
    cells = np.argwhere(~walls)
    assert_exact(Index(walls), walls, cells, cells, expected=matrix_by(mazefast.distances, walls, cells, cells))


@both_moves
@pytest.mark.parametrize("name", ["den520d", "Berlin_0_256", "16room_000", "maze512-1-0", "warehouse-10-20-10-2-1"])
def test_pairs_on_a_moving_ai_map(public_data, name, diagonal):
    walls = mazefast.load(public_data / "movingai" / f"{name}.map").walls
    starts, goals = some_cells(walls, 2), some_cells(walls, 500, 1)
    expected = matrix_by(mazefast.distances, walls, starts, goals, diagonal=diagonal)
    assert_exact(Index(walls, diagonal=diagonal), walls, starts, goals, expected=expected)


@both_moves
@pytest.mark.parametrize("budget", ["work_per_subgoal", "bytes_per_cell"])
def test_a_build_that_runs_out_keeps_what_it_has(budget, diagonal):
    walls = scattered((40, 40), 0.15)
    starts, goals = some_cells(walls, 3), some_cells(walls, 40, 1)
    expected, left = matrix_by(dijkstra, walls, starts, goals, diagonal=diagonal), set()
    for amount in range(20, 100, 2) if budget == "bytes_per_cell" else range(100, 3000, 100):
        index = index_with(
            walls, CLIMBS | {"work_per_open_cell": 0, "work_per_subgoal": 10**6, budget: amount}, diagonal
        )
        left.update(index._tables.get("uncontracted", []))
        assert_exact(index, walls, starts, goals, routes=4, expected=expected)
    assert len(left) > 1


@both_moves
@pytest.mark.parametrize("name", ["backtracker", "braided", "rooms", "random30", "blocks", "empty"])
def test_ground_that_pays_for_a_hierarchy_gets_one(name, diagonal):
    assert not searches(Index(MAPS[name](), diagonal=diagonal))


@both_moves
@pytest.mark.parametrize("method", ["block-labels", "small-table", "searched-top"])
def test_every_cpu_builds_the_same_tables(cpu_path, method, diagonal):
    walls = MAPS["random30"]()
    index = index_with(walls, METHODS[method], diagonal)
    starts, goals = some_cells(walls, 2), some_cells(walls, 50, 1)
    assert_exact(
        index, walls, starts, goals, expected=matrix_by(mazefast.distances, walls, starts, goals, diagonal=diagonal)
    )
    tuned.use("portable")
    assert pickle.dumps(index_with(walls, METHODS[method], diagonal)) == pickle.dumps(index)


@pytest.mark.parametrize("shape", [(20, 20), (5, 64), (9, 65), (40, 129), (30, 600), (600, 30), (400, 2)])
@pytest.mark.parametrize("density", [0, 0.03, 0.2])
def test_only_a_route_that_turns_back_takes_a_search(shape, density):
    walls = scattered(shape, density)
    index = index_with(walls, METHODS["search"])
    core = np.unpackbits(index._tables["core"].view(np.uint8), count=walls.size, bitorder="little").reshape(shape) == 1
    for start in some_cells(~core, 3):
        field = mazefast.distances(walls, start)
        for goal in some_cells(~core, 100, 1):
            turns_back = field[tuple(goal)] > np.abs(goal - start).sum()
            assert (index._lookup.answer(start, goal, False) == tuned.indexing.NEEDS_SEARCH) == turns_back


def test_ground_full_of_loops_is_searched():
    assert searches(Index(scattered((500, 500), 0.1)))


@both_moves
@pytest.mark.parametrize("name", [name for name in MAPS if name != "plain"])
def test_it_holds_at_most_40_bytes_a_cell_or_80_with_diagonals(name, diagonal):
    walls = np.tile(MAPS[name](), (2, 1) if name.endswith(("column", "columns")) else (1, 2))
    cells = some_cells(walls, 20)
    Index(walls, diagonal=diagonal).steps(cells, cells[::-1])
    tracemalloc.start()
    try:
        index = Index(walls, diagonal=diagonal)
        index.steps(cells, cells[::-1])
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert held <= (80 if diagonal else 40) * walls.size + 8000


def test_two_builds_give_the_same_routes():
    walls = MAPS["random30"]()
    one, other = Index(walls), Index(Maze(walls))
    for start, goal in some_cells(walls, (50,)).reshape(-1, 2, 2):
        assert one.route(start, goal) == other.route(start, goal)


def test_it_keeps_its_own_copy_of_the_grid():
    walls = np.zeros((3, 3), bool)
    index = Index(walls)
    walls[:, 1] = True
    assert index.steps((0, 0), (0, 2)) == 2


@both_moves
@pytest.mark.parametrize("method", ["block-labels", "small-table", "search"])
def test_threads_give_the_same_answers(method, diagonal):
    walls = MAPS["rooms"]()
    index = index_with(walls, METHODS[method], diagonal)
    starts, goals = some_cells(walls, 2000), some_cells(walls, 2000, 1)
    expected = index.steps(starts, goals, threads=1)
    assert np.array_equal(index.steps(starts, goals, threads=3), expected)
    with ThreadPoolExecutor(4) as pool:
        assert [route.steps for route in pool.map(index.route, starts[:200], goals[:200])] == expected[:200].tolist()


def test_an_interrupted_call_leaves_it_usable(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    walls = MAPS["random30"]()
    index, cells, larger = Index(walls), some_cells(walls, 40_000), np.tile(walls, (4, 4))
    with monkeypatch.context() as patch:
        patch.setattr(cancel, "checkpoint", interrupt)
        with pytest.raises(KeyboardInterrupt):
            index.steps(cells, cells[::-1], threads=1)
        with pytest.raises(KeyboardInterrupt):
            Index(larger)
    assert_exact(index, walls, cells[:2], cells[:50])


@pytest.fixture(params=["table-only", "climbs-only", "search"])
def index(request):
    return index_with(drawn("...#./.#.#./...#."), METHODS[request.param])


def test_two_cells_give_a_number(index):
    for start in ((0, 0), [0, 0], np.array([0, 0], np.uint8), (np.int64(0), np.int16(0))):
        steps = index.steps(start, (2, 2))
        assert (type(steps), steps) == (int, 4)
        cost = index.costs(start, (2, 2), threads=1)
        assert (type(cost), cost) == (float, 4)
    assert index.steps((0, 0), (0, 4)) == index.costs((0, 0), (0, 4)) == -1
    assert index.route((0, 0), (0, 4)) is None
    assert list(index.route((1, 4), (1, 4))) == [(1, 4)]


def test_several_cells_give_an_array(index):
    assert index.steps([(0, 0)], [(2, 2)]).tolist() == [4]
    assert index.steps(((0, 0), (0, 4)), ((2, 2), (2, 4))).tolist() == [4, 2]
    assert index.steps([], np.empty((0, 2), int)).tolist() == []
    table = np.array([[0, 0, 2, 1], [0, 4, 0, 0]], ">u2")
    unaligned = np.frombuffer(b"\0" + table.astype(np.int64).tobytes(), np.int64, offset=1).reshape(2, 4)
    for cells in (table, table.astype(np.int32, order="F"), unaligned):
        assert index.steps(cells[:, :2], cells[:, 2:]).tolist() == [3, -1]
        assert index.costs(cells[::-1, :2], cells[::-1, 2:], threads=2).tolist() == [-1, 3]


def test_one_cell_pairs_with_each_of_several(index):
    assert index.steps((0, 0), [(0, 1), (2, 2), (0, 4)]).tolist() == [1, 4, -1]
    assert index.steps([(0, 1), (2, 2)], (0, 0)).tolist() == [1, 4]
    assert index.steps((0, 0), [(2, 2)]).tolist() == [4]
    assert index.steps((0, 0), []).tolist() == []


def test_none_is_the_mazes_own_endpoint():
    index = Index(Maze(drawn("...."), (0, 1), None))
    assert index.steps(None, (0, 3)) == index.route(None, (0, 3)).steps == 2
    with pytest.raises(EndpointError, match="no goal"):
        index.steps((0, 0), None)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ((1, 1), "on a wall"),
        ((3, 0), "outside"),
        ((0, 5), "outside"),
        ((0, -1), "outside"),
        ((2**32, 0), "outside"),
        (np.array([2**64 - 1, 0], np.uint64), "outside"),
        ((0, 2**80), "goal"),
        ((0.0, 1.0), "whole numbers"),
        ((True, False), "whole numbers"),
        ((0, True), "whole numbers"),
        ((0, 0, 0), "goal"),
        ("ab", "goal"),
    ],
)
def test_a_bad_cell_is_refused(index, cell, message):
    for ask in (index.steps, index.costs, index.route):
        with pytest.raises(EndpointError, match=message):
            ask((0, 0), cell)


@pytest.mark.parametrize(
    ("starts", "goals", "message"),
    [
        ([(0, 0), (1, 1)], [(0, 0), (0, 1)], r"item 1: start \(1, 1\) is on a wall"),
        ([(0, 0), (0, 1)], [(0, 2**32), (0, 1)], "item 0: goal .* outside"),
        (np.zeros((2, 2), int), np.array([(0, 0), (1, 1)]), r"item 1: goal \(1, 1\) is on a wall"),
        (np.zeros((2, 3), int), np.zeros((2, 2), int), "start"),
        ([(0, 0)], [(0, 0), (0, 1)], "differ: 1 and 2"),
        (np.nonzero([[1, 1]]), [(0, 0), (0, 1)], "np.nonzero"),
    ],
)
def test_a_bad_item_is_named(index, starts, goals, message):
    with pytest.raises(EndpointError, match=message):
        index.steps(starts, goals)


def test_threads_are_checked_for_one_pair_too(index):
    with pytest.raises(MazeError, match="threads"):
        index.steps((0, 0), (0, 1), threads=0)


def test_a_grid_of_walls_has_no_pairs():
    index = Index(drawn("##/##"))
    assert index.steps([], []).tolist() == []


def test_a_maze_with_costs_is_refused():
    with pytest.raises(MazeError, match="takes no costs.*distance_matrix"):
        Index(Maze(drawn("../.."), costs=np.ones((2, 2))))


def test_a_volume_is_refused():
    with pytest.raises(MazeError, match="Volume"):
        Index(mazefast.Volume(np.zeros((2, 2, 2))))


@pytest.mark.parametrize(
    ("picture", "method", "holds"),
    [
        ("../..", "usual", "no subgoals"),
        (".#/..", "usual", "3 cells in trees, no subgoals"),
        (".../.#./...", "table-only", "a hierarchy of 4 subgoals with a table of the top 4"),
        (".../.#./...", "search", "no hierarchy, so it searches"),
    ],
)
def test_the_repr_says_what_it_holds(picture, method, holds):
    walls = drawn(picture)
    size = f"{len(walls)} x {len(walls)}"
    assert repr(index_with(walls, METHODS[method])) == f"<Index of a {size} maze: {holds}, 1 kB>"
    assert repr(index_with(walls, METHODS[method], True)) == f"<Index of a {size} maze with diagonals: {holds}, 1 kB>"


def test_scattered_walls_keep_the_hierarchy_that_was_built():
    assert "a hierarchy of" in repr(Index(scattered((400, 400), 0.3)))


def test_the_repr_tells_of_an_unfinished_hierarchy():
    index = index_with(MAPS["random30"](), METHODS["searched-top"])
    assert f"with a search of the top {index._tables['uncontracted'][0]:,}," in repr(index)
