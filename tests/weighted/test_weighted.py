"""`diagonal` and `costs`, in every combination with the other arguments."""

import math
import sys
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mazefast import EndpointError, Maze, MazeError, distances, solve
from mazefast._native import cancel
from tests.engine import reference
from tests.engine.cases import COSTS
from tests.grids import drawn, grids, open_cells

ROOT_TWO = math.sqrt(2)

RULES = [(diagonal, name) for diagonal in (False, True) for name in COSTS if diagonal or name != "none"]
under_all_rules = pytest.mark.parametrize(("diagonal", "kind"), RULES)


def draw_ground(data, diagonal, kind):
    """Walls, the arguments that give them costs and moves, and a strategy for a cell that can be stood on."""
    walls = data.draw(grids(10, 20))
    if kind == "none":
        return walls, {"diagonal": diagonal}, open_cells(walls)
    costs = COSTS[kind](np.random.default_rng(data.draw(st.integers(0, 2**32))), walls.shape)
    costs.flat[walls.argmin()] = 1
    return walls, {"diagonal": diagonal, "costs": costs}, open_cells(walls | (costs == np.inf))


def check_route(route, walls, start, goal, totals, rules):
    assert (route[0], route[-1]) == (start, goal)
    assert route.cost == pytest.approx(totals[goal], rel=1e-13, abs=0)
    assert route.cost == pytest.approx(reference.cost_of(route, walls, **rules), rel=1e-13, abs=0)


@under_all_rules
@settings(max_examples=25)
@given(data=st.data())
def test_fields_equal_dijkstra_to_the_last_bit(diagonal, kind, data):
    walls, rules, cells = draw_ground(data, diagonal, kind)
    sources = data.draw(st.lists(cells, max_size=4))
    expected = reference.field(walls, sources, **rules)
    field = distances(walls, sources, **rules)
    assert field.dtype == (np.int32 if not diagonal and rules["costs"].dtype.kind != "f" else np.float64)
    assert np.array_equal(field, expected)

    limit = max(expected[data.draw(cells)], 0)
    out = np.empty_like(field)
    assert distances(Maze(walls), sources, limit=limit, out=out, **rules) is out
    assert np.array_equal(out, np.where(expected <= limit, expected, -1))


@under_all_rules
@settings(max_examples=25)
@given(data=st.data())
def test_routes_are_legal_and_cheapest(diagonal, kind, data):
    walls, rules, cells = draw_ground(data, diagonal, kind)
    start, goal = data.draw(cells), data.draw(cells)
    totals = reference.field(walls, [start], **rules)
    route = solve(walls, start, goal, **rules)
    if totals[goal] < 0:
        assert route is None
    else:
        check_route(route, walls, start, goal, totals, rules)

    for wish in [goal, data.draw(open_cells(np.zeros_like(walls)))]:
        nearest = solve(walls, start, wish, closest=True, **rules)
        check_route(nearest, walls, start, reference.closest(totals, wish), totals, rules)
        assert nearest == solve(walls, start, nearest[-1], **rules)


@pytest.mark.parametrize(("diagonal", "kind"), [(True, None), (False, "digits"), (True, "fractions"), (False, "roads")])
def test_buckets_larger_than_a_batch(diagonal, kind):
    rng = np.random.default_rng(1)
    walls = rng.random((70, 70)) < 0.1
    sources = (rng.random(walls.shape) < 0.03) & ~walls
    rules = {"diagonal": diagonal, "costs": kind and COSTS[kind](rng, walls.shape)}
    expected = reference.field(walls, np.argwhere(sources).tolist(), **rules)
    assert np.array_equal(distances(walls, sources, **rules), expected)


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 1), (1, 70_000), (70_000, 1)])
def test_thin_grids(shape):
    walls, costs, steps = np.zeros(shape), np.full(shape, 3), max(shape) - 1
    assert solve(walls, diagonal=True).steps == steps
    assert solve(walls, costs=costs).cost == 3 * steps
    assert distances(walls, diagonal=True).max() == steps
    assert np.array_equal(distances(walls, costs=costs).ravel(), 3 * np.arange(steps + 1))


@pytest.mark.parametrize("costs", [None, np.ones((2, 2))])
def test_no_corner_is_cut(costs):
    assert solve(drawn(".#/#."), diagonal=True, costs=costs) is None
    assert solve(drawn(".#/.."), diagonal=True, costs=costs).cost == 2
    assert solve(drawn("../.."), diagonal=True, costs=costs).cost == ROOT_TWO


def test_an_infinite_cost_is_a_wall_for_corners_and_endpoints():
    walls, costs = np.zeros((2, 2)), [[1, np.inf], [1, 1]]
    assert solve(walls, diagonal=True, costs=costs).moves == "DR"
    assert solve(walls, goal=(0, 1), costs=costs, closest=True).steps == 0
    with pytest.raises(EndpointError, match=r"start \(0, 1\) is on a wall: its cost is inf"):
        solve(walls, (0, 1), costs=costs)
    with pytest.raises(EndpointError, match=r"goal \(0, 1\) is on a wall"):
        solve(walls, goal=(0, 1), costs=costs)
    with pytest.raises(EndpointError, match=r"source \(0, 1\) is on a wall"):
        distances(walls, [(0, 0), (0, 1)], costs=costs)


def test_the_search_goes_on_past_the_first_way_to_the_goal():
    assert solve(np.zeros((2, 3)), (0, 0), (0, 2), costs=[[1, 9, 1], [1, 1, 1]]).cost == 4


def test_closest_treats_totals_that_differ_by_rounding_as_a_tie():
    costs = np.array([[0.1, 0.2, 0.3], [1, np.inf, np.inf], [0.3, 0.2, 0.1]])
    field = distances(np.zeros((3, 3)), (1, 0), costs=costs)
    assert field[0, 2] > field[2, 2]
    assert solve(np.zeros((3, 3)), (1, 0), (1, 2), costs=costs, closest=True)[-1] == (0, 2)


@pytest.mark.parametrize("radius", [1, 3, 20, 300])
def test_closest_to_the_middle_of_a_large_wall(radius):
    rows, cols = np.abs(np.mgrid[-radius - 2 : radius + 3, -radius - 2 : radius + 3])
    middle = (radius + 2, radius + 2)
    for walls in (rows + cols <= radius, np.maximum(rows, cols) <= radius):
        route = solve(walls, (0, 0), middle, diagonal=True, closest=True)
        assert route[-1] == reference.closest(distances(walls, (0, 0), diagonal=True), middle)


@pytest.mark.parametrize("dtype", ["u1", "i1", ">i2", "u4", "i8", "u8", "f2", ">f4", "f8", np.longdouble])
def test_costs_of_any_dtype_and_layout(dtype):
    rng = np.random.default_rng(2)
    walls, costs = np.zeros((5, 7)), rng.integers(1, 100, (5, 7))
    expected = reference.field(walls, [(0, 0)], costs=costs)
    typed = costs.astype(dtype)
    typed.setflags(write=False)
    for view in (typed, np.asfortranarray(typed), typed[::-1].copy()[::-1], typed.repeat(2, 1)[:, ::2]):
        assert np.array_equal(distances(walls, costs=view), expected)


@pytest.mark.parametrize("search", [solve, distances])
@pytest.mark.parametrize("value", [0, -1, -256, 0.0, -0.0, -2.5, np.nan, -np.inf])
def test_a_bad_cost_is_named_unless_it_is_on_a_wall(search, value):
    costs = [[1, 1, 1], [1, value, 1], [1, value, 1]]
    with pytest.raises(MazeError, match=rf"the cost of open cell \(1, 1\) is {value};"):
        search(np.zeros((3, 3)), costs=costs)
    walls = drawn(".../.#./.#.")
    assert np.array_equal(search(walls, costs=costs), search(walls))


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        (np.ones((3, 2)), r"costs has shape \(3, 2\), and the maze has \(2, 3\)"),
        ([1, 1, 1], r"costs has shape \(3,\)"),
        ([[1, 1, 1], [1]], "same length"),
        (2, "must be a grid"),
        (np.full((2, 3), "1"), "integers or floats"),
        (np.ones((2, 3), complex), "integers or floats"),
    ],
)
def test_costs_that_are_no_grid_of_numbers(costs, message):
    with pytest.raises(MazeError, match=message):
        solve(np.zeros((2, 3)), costs=costs)


def test_whole_totals_are_exact_or_refused():
    walls, most = np.zeros((1, 3)), 2**31 - 1
    assert distances(walls, costs=[[1, most - 1, 1]]).tolist() == [[0, most - 1, most]]
    out = np.full((1, 3), 7, np.int32)
    with pytest.raises(MazeError, match=r"distance at \(0, 2\) does not fit in int32"):
        distances(walls, costs=[[1, most, 1]], out=out)
    assert (out == 7).all()
    assert distances(walls, costs=[[1, most, 1]], limit=most).tolist() == [[0, most, -1]]
    assert solve(walls, costs=[[1, 2**53 - 2, 1]]).cost == 2**53 - 1
    with pytest.raises(MazeError, match="does not fit exactly"):
        solve(walls, costs=[[1, 2**53, 1]])


def test_float_totals_never_overflow_into_no_route():
    walls, huge = np.zeros((2, 3)), sys.float_info.max
    for search in (solve, distances):
        with pytest.raises(MazeError, match="does not fit"):
            search(walls, costs=np.full((2, 3), 1e308))
    assert solve(walls, costs=[[1, huge, huge], [1, 1, 1]], diagonal=True).cost == 1 + ROOT_TWO


@pytest.mark.parametrize(("costs", "dtype"), [(np.full((2, 3), 5), np.int16), (np.full((2, 3), 0.1), np.float32)])
def test_out_may_be_narrow_or_strided(costs, dtype):
    walls = drawn(".#./...")
    field = distances(walls, costs=costs)
    for out in (np.empty((2, 3), dtype), np.empty((3, 2), field.dtype).T):
        assert distances(walls, costs=costs, out=out) is out
        assert np.array_equal(out, field.astype(out.dtype))


def test_an_out_that_cannot_take_the_result():
    walls, costs = np.zeros((1, 3)), np.full((1, 3), 20_000, np.int32)
    with pytest.raises(MazeError, match="does not fit"):
        distances(walls, costs=costs, out=np.empty((1, 3), np.int16))
    with pytest.raises(MazeError, match="float64 or float32"):
        distances(walls, diagonal=True, out=np.empty((1, 3), np.int32))
    with pytest.raises(MazeError, match="shares memory"):
        distances(walls, costs=costs, out=costs)
    with pytest.raises(MazeError, match="shares memory"):
        distances(walls, diagonal=True, out=walls)


@pytest.mark.parametrize(("limit", "reached"), [(0, 1), (1.2, 3), (ROOT_TWO, 4), (np.float32(2), 6), (10**400, 9)])
def test_limit_is_any_number(limit, reached):
    assert (distances(np.zeros((3, 3)), diagonal=True, limit=limit) >= 0).sum() == reached


@pytest.mark.parametrize("limit", [-1, math.nan, "3", True])
def test_a_bad_limit(limit):
    with pytest.raises(MazeError, match="limit must be a number of at least 0"):
        distances([[0]], diagonal=True, limit=limit)


@pytest.mark.parametrize("costs", [None, np.ones((1500, 1500), np.uint8)])
def test_a_long_search_can_be_stopped_and_leaves_the_maze_usable(monkeypatch, costs):
    walls = np.random.default_rng(3).random((1500, 1500)) < 0.2
    walls[:3, :3], walls[-2:, -2:] = False, [[True, True], [True, False]]
    maze = Maze(walls)
    before = solve(maze, goal=(2, 2), diagonal=True, costs=costs)
    stopped = threading.Event()
    stopped.set()
    with monkeypatch.context() as patch:
        patch.setattr(cancel._job, "abandoned", stopped, raising=False)
        with pytest.raises(cancel.Abandoned):
            solve(maze, diagonal=True, costs=costs)
    assert solve(maze, goal=(2, 2), diagonal=True, costs=costs) == before


@pytest.mark.parametrize("picture", ["...#./.#.../.####", "...#./.#.../.##.."])
def test_corridors_with_and_without_room_for_a_diagonal(picture):
    walls, out = drawn(picture), np.empty((3, 5), np.float32)
    for limit in (None, 4.5, 1e300):
        expected = reference.field(walls, [(0, 0)], diagonal=True, limit=limit)
        assert np.array_equal(distances(walls, diagonal=True, limit=limit), expected)
        assert np.array_equal(distances(walls, diagonal=True, limit=limit, out=out), expected.astype(np.float32))
    for goal in np.ndindex(walls.shape):
        route = solve(Maze(walls), (0, 0), goal, diagonal=True, closest=True)
        check_route(route, walls, (0, 0), reference.closest(expected, goal), expected, {"diagonal": True})
