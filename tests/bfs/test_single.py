"""The arguments and results of `solve`, `distances` and `backtrack`."""

import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast import EndpointError, Maze, MazeError, backtrack, distances, generate, solve
from tests import oracle
from tests.awkward import AWKWARD
from tests.grids import drawn, grids, open_cells, serpentine

WINDING = drawn(".#.../.#.#./...#.")


@pytest.mark.parametrize(
    ("picture", "start", "goal", "moves"),
    [
        (".#./...", (0, 0), (0, 2), "DRRU"),
        (".../.../...", (0, 0), (2, 2), "RRDD"),
        (".../.../...", (2, 2), (0, 0), "LLUU"),
        ("#####/#.#.#/#...#/#.#.#/#####", (1, 1), (1, 3), "DRRU"),
        (".", None, None, ""),
    ],
)
def test_known_routes(picture, start, goal, moves):
    route = solve(drawn(picture), start, goal)
    assert route
    assert (route.moves, route.steps, route.cost) == (moves, len(moves), len(moves))
    assert route.cells.dtype == np.int32
    assert route.cells.flags.c_contiguous


def test_no_route_is_none():
    assert solve(drawn(".#.")) is None
    assert backtrack(distances(drawn(".#.")), (0, 2)) is None


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", "<i2", ">i4", "u8", "f2", ">f4", "f8", "g"])
@pytest.mark.parametrize(
    "layout",
    [
        np.ascontiguousarray,
        np.asfortranarray,
        lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
        lambda a: a.repeat(2, 1)[:, ::2],
    ],
)
def test_any_dtype_and_memory_order(dtype, layout):
    walls = layout(WINDING.astype(dtype))
    walls.setflags(write=False)
    assert solve(walls).steps == solve(Maze(walls)).steps == distances(walls)[2, 4] == 10


@pytest.mark.parametrize("wall", [256, -1, 0.5, 2**40, float("inf")])
def test_any_value_but_zero_is_a_wall(wall):
    assert solve([[0, wall, 0]]) is None


@pytest.mark.parametrize(
    ("maze", "cause"),
    [
        (np.zeros((0, 5)), "at least one cell"),
        ([0, 0], "2-D"),
        ([[0, 0], [0]], "same length"),
        ([["a"]], "numbers"),
        (np.zeros((2, 2), complex), "numbers"),
        ("maze.map", "mazefast.load"),
        (None, "the maze is None, so its shape must come from costs="),
        ([[0, 0], [np.nan, 0]], r"\(1, 0\) is NaN"),
        (np.broadcast_to(False, (50_000, 50_000)), "over the limit"),
    ],
)
@pytest.mark.parametrize("call", [solve, distances, Maze])
def test_bad_grids(call, maze, cause):
    with pytest.raises(MazeError, match=cause):
        call(maze)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ((0, 1), r"\(0, 1\) is on a wall"),
        ((3, 0), r"\(3, 0\) is outside"),
        ((0, -1), r"\(0, -1\) is outside"),
        ((2**32, 0), "outside"),
        ((0.5, 0), r"\(0.5, 0"),
        ((True, False), "True"),
        ((0, 0, 0), "row, col"),
    ],
)
def test_bad_endpoints(cell, cause):
    for call in (lambda: solve(WINDING, cell), lambda: solve(WINDING, goal=cell), lambda: distances(WINDING, cell)):
        with pytest.raises(EndpointError, match=cause):
            call()


def test_endpoints_come_from_the_argument_then_the_maze():
    maze = Maze(WINDING, (2, 0), (0, 2))
    assert solve(maze).moves == "RRUU"
    assert solve(maze, goal=np.array([0, 0])).moves == "UU"
    with pytest.raises(EndpointError, match="no goal"):
        solve(Maze(WINDING, goal=None))
    with pytest.raises(EndpointError, match=r"goal \(0, 1\) is on a wall"):
        solve([[0, 1]])


@pytest.mark.parametrize("option", ["diagonal", "closest"])
@pytest.mark.parametrize("value", [1, 0, "no", None])
def test_flags_take_only_bools(option, value):
    with pytest.raises(MazeError, match=option):
        solve(WINDING, **{option: value})


def test_ways_to_give_sources():
    mask = np.zeros(WINDING.shape, bool)
    mask[0, 0] = mask[2, 4] = True
    expected = oracle.field(WINDING, [(0, 0), (2, 4)])
    for sources in (mask, mask.tolist(), np.argwhere(mask), [(0, 0), (2, 4), (0, 0)], ((0, 0), (2, 4))):
        np.testing.assert_array_equal(distances(WINDING, sources), expected)
    assert (distances(WINDING, []) == -1).all()
    with pytest.raises(EndpointError, match="np.nonzero"):
        distances(WINDING, np.nonzero(mask))
    with pytest.raises(EndpointError, match="shape"):
        distances(WINDING, mask.T)
    with pytest.raises(EndpointError, match=r"item 1: source \(1, 1\) is on a wall"):
        distances(WINDING, [(0, 0), (1, 1)])


@pytest.mark.parametrize(
    ("sources", "cause"),
    [
        ([(0, 0), (0, 10**30)], "item 1: source"),
        ([(0, 0), (2**63, 0)], "item 1: source"),
        ([(0, 0), (np.inf, 0)], r"item 1: source .* \(inf, 0"),
        ([(0, 0), (0, 0), (None, 0)], r"item 2: source .* \(None, 0\)"),
        ({(0, 0), (2, 4)}, "a list .* not set"),
        (np.eye(3, 5, dtype=np.uint8), "mask of sources must be an array of bool, not of uint8"),
    ],
)
def test_an_error_names_what_is_wrong_with_the_sources(sources, cause):
    with pytest.raises(EndpointError, match=cause):
        distances(WINDING, sources)


@pytest.mark.parametrize(
    ("limit", "expected"),
    [(0, [0, -1, -1, -1]), (2, [0, 1, 2, -1]), (2.5, [0, 1, 2, -1]), (np.inf, [0, 1, 2, 3]), (10**400, [0, 1, 2, 3])],
    ids=str,
)
def test_limit(limit, expected):
    assert distances(drawn("...."), limit=limit).tolist() == [expected]


@pytest.mark.parametrize("limit", [-1, np.nan, "2", True])
def test_bad_limit(limit):
    with pytest.raises(MazeError, match="limit"):
        distances(WINDING, limit=limit)


@pytest.mark.parametrize("dtype", ["i4", "i2", ">i4"])
@pytest.mark.parametrize("order", "CF")
def test_out(dtype, order):
    out = np.full(WINDING.shape, 7, dtype, order)
    assert distances(WINDING, out=out) is out
    np.testing.assert_array_equal(out, oracle.field(WINDING, [(0, 0)]))


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        (np.zeros((5, 3), np.int32), "shape"),
        (np.zeros((3, 5), np.uint16), "int32 or int16"),
        (np.broadcast_to(np.int32(0), (3, 5)), "read-only"),
        ([[0] * 5] * 3, "NumPy array"),
    ],
)
def test_bad_out(out, cause):
    with pytest.raises(MazeError, match=cause):
        distances(WINDING, out=out)


@pytest.mark.parametrize("dtype", ["i4", "i2"])
def test_out_may_not_be_the_maze(dtype):
    walls = WINDING.astype(dtype)
    with pytest.raises(MazeError, match="shares memory"):
        distances(walls, out=walls)


def test_a_distance_that_does_not_fit_leaves_out_alone():
    assert distances(np.zeros((1, 32768)), out=np.empty((1, 32768), np.int16))[0, -1] == 32767
    out = np.zeros((1, 32769), np.int16)
    with pytest.raises(MazeError, match=r"32768 at \(0, 32768\) does not fit"):
        distances(np.zeros(out.shape), out=out)
    assert not out.any()


@given(grids(), st.sampled_from(["i2", "i4", ">i8"]), st.data())
def test_backtrack(walls, dtype, data):
    field = oracle.field(walls, data.draw(st.lists(open_cells(walls), min_size=1, max_size=3)))
    goal = data.draw(open_cells(walls))
    route = backtrack(np.asfortranarray(field.astype(dtype)), goal)
    assert (route and list(route)) == oracle.descend(field, goal)


@pytest.mark.parametrize(
    "field",
    [
        [[1, 1, 1]],
        [[0, 5, 2]],
        [[0, 1, 2**31 - 1]],
        [[0, 1, 2**32 + 2]],
        [[0, 1, -7]],
        [[0, 9, 4], [1, 2, 3]],
        [[0.0, 1.0, 2.0]],
        [[False, True, True]],
        [0, 1, 2],
    ],
    ids=str,
)
def test_backtrack_refuses_other_arrays(field):
    with pytest.raises(MazeError, match="use solve"):
        backtrack(field, (0, 2))


def test_backtrack_on_a_damaged_field_descends_or_refuses():
    """Every way to change one cell of a true field."""
    true_field = oracle.field(drawn(".#.../...../..#.."), [(0, 0)])
    outcomes = Counter()
    for cell, value in product(np.ndindex(true_field.shape), range(-2, 8)):
        field = true_field.copy()
        field[cell] = value
        try:
            route = backtrack(field, (2, 4))
        except MazeError:
            outcomes["refused"] += 1
        else:
            assert (route and list(route)) == oracle.descend(field, (2, 4))
            outcomes[route and route.steps] += 1
    assert outcomes.keys() == {"refused", None, 6}
    assert min(outcomes["refused"], outcomes[6]) > 30


@pytest.mark.parametrize("algorithm", ["backtracker", "random"])
def test_one_maze_serves_many_threads(algorithm):
    maze = generate((81, 81), algorithm, seed=1)
    field = oracle.field(maze.walls, [maze.start])
    goals = [tuple(cell) for cell in np.argwhere(field >= 0)[::50].tolist()]
    with ThreadPoolExecutor(4) as pool:
        routes = list(pool.map(lambda goal: solve(maze, goal=goal), goals * 16))
    assert [list(route) for route in routes] == [oracle.descend(field, goal) for goal in goals] * 16


def test_one_long_corridor():
    assert solve(serpentine(4001, 4001)).steps == 2001 * 4000 + 4000


@pytest.mark.parametrize("name", [name for name in AWKWARD if not name.startswith("one-")])
def test_a_field_takes_at_most_8_bytes_a_cell(name):
    walls, start, _ = AWKWARD[name](257)
    tracemalloc.start()
    distances(walls, start)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= 8 * walls.size
