"""`smooth`, against a reference that clips each segment to each square in exact fractions."""

import math
import pickle
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazefast
from mazefast import Maze, MazeError, Route, smooth
from tests import oracle
from tests.geometry.test_visibility import box, sees, share
from tests.grids import drawn, grids, open_cells


def integral(costs, *cells, spacing=(1, 1)):
    total = 0
    for a, b in pairwise(cells):
        length = math.hypot(*np.subtract(a, b) * spacing)
        shares = {cell: share(a, b, cell) for cell in box(a, b)}
        total += length * sum(float(costs[cell]) * part for cell, part in shares.items() if part > 0)
    return total


def check_waypoints(walls, route, waypoints, costs=None):
    cells = list(route)
    places = [cells.index(cell) for cell in waypoints]
    assert places == sorted(set(places))
    assert (places[0], places[-1]) == (0, route.steps)
    if costs is None:
        assert waypoints == Route(waypoints.cells)
        costs = np.ones(walls.shape)
    assert waypoints.cost == pytest.approx(integral(costs, *waypoints), rel=1e-12)
    for first, last in pairwise(places):
        assert last == first + 1 or sees(walls, cells[first], cells[last])
        assert integral(costs, cells[first], cells[last]) <= integral(costs, *cells[first : last + 1]) * (1 + 1e-11)
    for a, b, c in zip(waypoints, waypoints[1:], waypoints[2:], strict=False):
        assert not sees(walls, a, c) or integral(costs, a, c) > integral(costs, a, b, c)


def some_route(data, maze, **options):
    start = data.draw(open_cells(maze))
    steps = oracle.field(np.asarray(maze), [start])
    return mazefast.solve(maze, start, data.draw(open_cells(steps < steps.max() // 2)), **options)


@given(grids(30, 30), st.booleans(), st.data())
def test_each_waypoint_sees_the_next_and_none_can_be_dropped(walls, diagonal, data):
    route = some_route(data, walls, diagonal=diagonal)
    waypoints = smooth(walls, route)
    check_waypoints(walls, route, waypoints)
    check_waypoints(walls, waypoints, smooth(Maze(walls), waypoints.cells.tolist()))


@given(grids(16, 16), st.sampled_from(["u1", "i8", "f4", ">f8"]), st.booleans(), st.data())
def test_a_shortcut_costs_no_more_than_what_it_replaces(walls, dtype, diagonal, data):
    choices = {"u1": [1, 2, 200], "i8": [1, 300, 2**25]}.get(dtype, [0.25, 1.5, 1e6])
    costs = np.random.default_rng(walls.size).choice(choices, walls.shape, p=[0.75, 0.15, 0.1]).astype(dtype)
    maze = Maze(walls, costs=costs)
    route = some_route(data, maze, diagonal=diagonal)
    check_waypoints(walls, route, smooth(maze, route), costs)


@given(st.integers(0, 999))
def test_a_winding_route_among_posts(seed):
    route = mazefast.random_route((15, 20), seed=seed)
    walls = np.random.default_rng(seed).random((15, 20)) < 0.15
    walls[tuple(route.cells.T)] = False
    check_waypoints(walls, route, smooth(walls, route))


def test_a_waypoint_lies_at_the_corner_and_not_past_it():
    walls = np.ones((30, 30), bool)
    walls[:2] = walls[:, -2:] = False
    route = [(0, 0), (1, 0), *((1, col) for col in range(1, 28)), *((row, 28) for row in range(1, 30))]
    assert list(smooth(walls, route)) == [(0, 0), (1, 28), (29, 28)]


def test_a_step_that_cuts_a_corner_stays():
    assert list(smooth(drawn(".##/#../#.."), [(0, 0), (1, 1), (2, 2)])) == [(0, 0), (1, 1), (2, 2)]


def test_a_single_cell_and_a_round_trip():
    assert smooth([[0, 0]], [(0, 1)]) == Route([(0, 1)])
    assert list(smooth([[0, 0]], [(0, 0), (0, 1), (0, 0)])) == [(0, 0), (0, 0)]


@pytest.mark.parametrize(
    ("route", "message"),
    [
        (None, "nothing to smooth"),
        ([(0, 0), (0, 1)], r"cell 1 of the route, \(0, 1\), is on a wall"),
        ([(0, 0), (1, 0), (2, 0)], r"cell 2 of the route, \(2, 0\), is outside the 2 x 3 grid"),
        ([(0, 0), (0, 2)], r"step 1 of the route, \(0, 0\) to \(0, 2\), touches a wall"),
        ([(0, 0, 0)], "in a volume"),
    ],
)
def test_a_bad_route_is_named(route, message):
    with pytest.raises(MazeError, match=message):
        smooth(drawn(".#./..."), route)


def test_a_shortcut_over_dear_ground_is_not_taken():
    costs = np.full((50, 50), 100)
    costs[0] = costs[:, -1] = 1
    costs[0, 20] = 100
    maze = Maze(np.zeros(costs.shape), costs=costs)
    route = mazefast.solve(maze)
    waypoints = smooth(maze, route)
    assert route.cost == 197
    assert waypoints.cost == pytest.approx(integral(costs, *waypoints)) == pytest.approx(197)
    assert smooth(maze.walls, route, costs=costs) == waypoints


def test_a_small_cost_is_not_lost_behind_a_huge_one():
    costs = np.array([[1e17, 1, 1, 1, 1, 1], [1e17, 1e17, 1e17, 9, 9, 1], [1e17, 1e17, 1e17, 9, 9, 1]])
    route = Route([(1, 0), *((0, col) for col in range(6)), (1, 5), (2, 5)])
    check_waypoints(np.zeros(costs.shape), route, smooth(np.zeros(costs.shape), route.cells, costs=costs), costs)


@pytest.mark.parametrize("costs", [[[1, np.inf, 1], [1, 1, 1]], np.ma.masked_equal([[1, 0, 1], [1, 1, 1]], 0)])
def test_a_wall_that_the_costs_make_is_not_crossed(costs):
    walls = np.zeros((2, 3))
    route = mazefast.solve(walls, (0, 0), (0, 2), costs=costs)
    assert list(smooth(walls, route, costs=costs)) == [(0, 0), (1, 0), (1, 2), (0, 2)]


def test_the_cost_of_a_wall_whose_corner_is_cut_is_not_read():
    assert smooth([[0, 1], [1, 0]], [(0, 0), (1, 1)], costs=[[1, np.nan], [np.inf, 3]]).cost == 2 * 2**0.5


def shaped_by(*rules):
    return Route._adopt(np.int32([[0, 0], [0, 1], [1, 1]]), 2.0, rules)


def test_a_route_is_never_smoothed_without_its_costs():
    walls, costs = np.zeros((2, 2)), np.full((2, 2), 3)
    with_own, with_given = smooth(Maze(walls, costs=costs), shaped_by("costs")), smooth(walls, shaped_by(), costs=costs)
    assert with_own == with_given == Route([(0, 0), (1, 1)], 3 * 2**0.5)
    for route in shaped_by("costs"), shaped_by("costs="), with_own, with_given, Route(shaped_by().cells, 6):
        with pytest.raises(MazeError, match="give smooth the same `costs=`"):
            smooth(walls, pickle.loads(pickle.dumps(route)))
        assert smooth(walls, route.cells).cost == 2**0.5
    with pytest.raises(MazeError, match="give smooth the same `costs=`"):
        smooth(Maze(walls, costs=costs), shaped_by("costs="))


@pytest.mark.parametrize(
    "rule", ["diagonal_length", "hexagonal=odd-r", "wrap", "links", "turn_cost", "costs by direction", "spacing"]
)
def test_a_rule_that_legs_cannot_honour_is_refused_by_name(rule):
    with pytest.raises(MazeError, match=f"found with {rule.partition('=')[0]}, which"):
        smooth(np.zeros((2, 2)), shaped_by("costs=", rule), costs=np.ones((2, 2)))


def test_spacing_and_average_are_honoured():
    walls = np.zeros((2, 2))
    assert smooth(walls, smooth(walls, shaped_by("spacing=3,4.0"))).cost == 5
    assert smooth(walls, shaped_by("spacing=2")).cost == 8**0.5
    assert smooth(walls, shaped_by("costs=", "spacing=3,4", "average"), costs=[[1, 9], [9, 3]]).cost == 10
