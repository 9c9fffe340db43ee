import gc
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mazefast
from mazefast import EndpointError, Index, Maze, MazeError
from mazefast._native import cancel
from tests.grids import drawn, grids
from tests.index.indexes import METHODS, UNLIMITED, assert_exact, index_with, searches


def some_cells(walls, count, seed=0):
    return np.random.default_rng(seed).choice(np.argwhere(~walls), count)


def scattered(shape, density, seed=0):
    return np.random.default_rng(seed).random(shape) < density


def blocks(shape, count):
    """Open ground with rectangles of wall on it, far enough apart to look across words and bands."""
    walls, rng = np.zeros(shape, bool), np.random.default_rng(count)
    for row, col, height, width in rng.integers(1, (*shape, 25, 25), (count, 4)):
        walls[row : row + height, col : col + width] = True
    return walls


def round_room(side):
    """A ring, whose stepped walls show every cell very many corners."""
    radius = np.hypot(*(np.indices((side, side)) - side // 2))
    return (radius > side // 2) | (radius < side // 6)


def generated(shape, algorithm, **options):
    return mazefast.generate(shape, algorithm, seed=3, **options).walls


MAPS = {
    "backtracker": lambda: generated((101, 131), "backtracker"),
    "kruskal": lambda: generated((131, 101), "kruskal"),
    "few-loops": lambda: generated((101, 101), "backtracker", loops=0.005),
    "braided": lambda: generated((101, 101), "kruskal", loops=0.1),
    "rooms": lambda: generated((90, 140), "rooms", room_size=19),
    "random10": lambda: scattered((50, 70), 0.1),
    "random30": lambda: scattered((70, 70), 0.3),
    "pieces": lambda: scattered((90, 90), 0.42),
    "specks": lambda: scattered((80, 200), 0.001),
    "blocks": lambda: blocks((96, 192), 14),
    "round-room": lambda: round_room(121),
    "long-hall": lambda: scattered((30, 700), 0.01),
    "empty": lambda: scattered((40, 130), 0),
    "one-row": lambda: scattered((1, 5000), 0.0005),
    "one-column": lambda: scattered((5000, 1), 0.0005),
    "three-columns": lambda: scattered((1000, 3), 0.04),
}


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=40)
@given(walls=grids(10, 10))
def test_all_pairs_of_a_small_grid(method, walls):
    index, cells = index_with(walls, METHODS[method]), np.argwhere(~walls)
    assert method == "usual" or searches(index) == (method == "search")
    assert_exact(index, walls, cells, cells)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", MAPS)
def test_pairs_on_every_kind_of_ground(name, method):
    walls = MAPS[name]()
    index = index_with(walls, METHODS[method])
    goals = some_cells(walls, 20 if "search" in method or searches(index) else 500, 1)
    assert_exact(index, walls, some_cells(walls, 4), goals, field=mazefast.distances)


def test_all_pairs_of_a_tree_of_many_blocks():
    walls = generated((31, 31), "kruskal")
    cells = np.argwhere(~walls)
    assert_exact(Index(walls), walls, cells, cells, field=mazefast.distances)


@pytest.mark.parametrize(
    "name", ["den520d", "Berlin_0_256", "16room_000", "maze512-1-0", "random512-10-0", "warehouse-10-20-10-2-1"]
)
def test_pairs_on_a_moving_ai_map(public_data, name):
    walls = mazefast.load(public_data / "movingai" / f"{name}.map").walls
    assert_exact(Index(walls), walls, some_cells(walls, 1), some_cells(walls, 60, 1))


@given(st.integers(0, 40))
def test_a_build_that_runs_out_of_work_stays_exact(thousands):
    walls = scattered((20, 20), 0.2)
    work = {"SMALL_MAP_ALLOWANCE": 1000 * thousands, "WORK_PER_OPEN_CELL": 1, "WORK_PER_CORNER": 0}
    index = index_with(walls, UNLIMITED | work)
    assert searches(index) or thousands > 10
    assert_exact(index, walls, some_cells(walls, 2), some_cells(walls, 10, 1), routes=2)


@pytest.mark.parametrize("name", ["backtracker", "braided", "rooms", "random30", "blocks", "empty"])
def test_ground_that_pays_for_a_hierarchy_gets_one(name):
    assert not searches(Index(MAPS[name]()))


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
            assert isinstance(index._lookup.one_pair(start, goal), np.ndarray) == turns_back


def test_ground_full_of_loops_is_searched():
    assert searches(Index(scattered((300, 300), 0.1)))


@pytest.mark.parametrize("name", MAPS)
def test_it_holds_at_most_40_bytes_a_cell(name):
    walls = np.tile(MAPS[name](), (2, 1) if name.endswith(("column", "columns")) else (1, 2))
    cells = some_cells(walls, 20)
    Index(walls).steps(cells, cells[::-1])
    tracemalloc.start()
    try:
        index = Index(walls)
        index.steps(cells, cells[::-1])
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert held <= 40 * walls.size + 8000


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


@pytest.mark.parametrize("method", ["usual", "search"])
def test_threads_give_the_same_answers(method):
    walls = MAPS["braided"]()
    index = index_with(walls, METHODS[method])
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


@pytest.fixture(params=["climbs-only", "search"])
def index(request):
    return index_with(drawn("...#./.#.#./...#."), METHODS[request.param])


def test_two_cells_give_an_int(index):
    for start in ((0, 0), [0, 0], np.array([0, 0], np.uint8), (np.int64(0), np.int16(0))):
        steps = index.steps(start, (2, 2))
        assert (type(steps), steps) == (int, 4)
    assert index.steps((0, 0), (0, 4)) == -1
    assert index.route((0, 0), (0, 4)) is None
    assert list(index.route((1, 4), (1, 4))) == [(1, 4)]


def test_several_cells_give_an_array(index):
    assert index.steps([(0, 0)], [(2, 2)]).tolist() == [4]
    assert index.steps(((0, 0), (0, 4)), ((2, 2), (2, 4))).tolist() == [4, 2]
    assert index.steps([], np.empty((0, 2), int)).tolist() == []
    table = np.array([[0, 0, 2, 1], [0, 4, 0, 0]], ">u2")
    assert index.steps(table[:, :2], table[:, 2:]).tolist() == [3, -1]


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
    for ask in (index.steps, index.route):
        with pytest.raises(EndpointError, match=message):
            ask((0, 0), cell)


@pytest.mark.parametrize(
    ("starts", "goals", "message"),
    [
        ([(0, 0), (1, 1)], [(0, 0), (0, 1)], r"item 1: start \(1, 1\) is on a wall"),
        ([(0, 0), (0, 1)], [(0, 2**32), (0, 1)], "item 0: goal .* outside"),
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
    assert repr(index) == "<Index of a 2 x 2 maze>"
    assert index.steps([], []).tolist() == []
