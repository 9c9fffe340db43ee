"""`visible` and `smooth`, against a reference that clips each segment to each square in exact fractions."""

import math
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazefast
from mazefast import EndpointError, Maze, MazeError, Route, smooth, visible
from mazefast._native import cancel
from tests import oracle
from tests.grids import drawn, grids, open_cells, serpentine


def touches(a, b, cell):
    low, high = 0, 1
    for begin, end, centre in zip(a, b, cell, strict=True):
        if begin != end:
            crossings = sorted(Fraction(2 * (centre - begin) + side, 2 * (end - begin)) for side in (-1, 1))
            low, high = max(low, crossings[0]), min(high, crossings[1])
    return low <= high


def sees(walls, a, b):
    box = product(*(range(min(ends), max(ends) + 1) for ends in zip(a, b, strict=True)))
    return not any(walls[cell] and touches(a, b, cell) for cell in box)


def check_waypoints(walls, route, waypoints, costs=None):
    cells = list(route)
    places = [cells.index(cell) for cell in waypoints]

    def may_join(first, last):
        dearer = costs is not None and costs > max(costs[cell] for cell in cells[first : last + 1])
        return last == first + 1 or sees(walls | dearer, cells[first], cells[last])

    assert places == sorted(set(places))
    assert (places[0], places[-1]) == (0, route.steps)
    assert all(may_join(*pair) for pair in pairwise(places))
    assert not any(map(may_join, places, places[2:]))
    assert waypoints == Route(waypoints.cells)
    assert waypoints.cost == pytest.approx(sum(math.dist(*pair) for pair in pairwise(waypoints)))
    assert waypoints.cost <= Route(route.cells).cost + 1e-9


def some_route(data, maze, **options):
    start = data.draw(open_cells(maze))
    steps = oracle.field(np.asarray(maze), [start])
    return mazefast.solve(maze, start, data.draw(open_cells(steps < steps.max() // 2)), **options)


def test_each_lone_wall_hides_just_what_it_should():
    cells = list(np.ndindex(5, 6))
    a, b = np.repeat(cells, len(cells), axis=0), np.tile(cells, (len(cells), 1))
    for wall in [(2, 2), (1, 4), (0, 3), (4, 0)]:
        walls = np.zeros((5, 6), bool)
        walls[wall] = True
        assert visible(walls, a, b).tolist() == [sees(walls, *pair) for pair in product(cells, cells)]


@given(grids(25, 25), st.data())
def test_one_cell_against_many_either_way_round(walls, data):
    eye = data.draw(open_cells(walls))
    cells = list(np.ndindex(walls.shape))[:: walls.size // 30 + 1]
    expected = [sees(walls, eye, cell) for cell in cells]
    assert visible(walls, eye, cells).tolist() == visible(Maze(walls), np.array(cells), eye).tolist() == expected
    assert [visible(walls, cell, eye) for cell in cells] == expected


def test_a_near_miss_of_a_corner_is_told_from_a_touch_at_any_length():
    cols = 10_000_002
    walls = np.zeros((2, cols), bool)
    walls[1, cols // 2 - 1] = True  # the line from (0, 0) to (1, cols - 1) passes through its top right corner
    assert visible(walls, (0, 0), [(1, cols - 1)]).tolist() == [False]
    walls = np.roll(walls, -1, axis=1)
    assert visible(walls, (0, 0), (1, cols - 1)) is True


def test_the_form_of_the_answer_follows_the_cells():
    board = np.zeros((3, 3))
    assert visible(board, [0, 0], np.array([2, 2])) is True
    assert visible(board, [(0, 0)], (2, 2)).shape == (1,)
    assert visible(board, (0, 0), np.empty((0, 2), int)).shape == (0,)
    assert visible(board, ((0, 0), (1, 1)), ((2, 2), (0, 1))).tolist() == [True, True]


def test_an_infinite_cost_is_a_wall():
    assert not visible(Maze([[0, 0, 0]], costs=[[1, np.inf, 1]]), (0, 0), (0, 2))


@pytest.mark.parametrize(
    ("a", "b", "error", "message"),
    [
        ((0, 0), (3, 0), EndpointError, r"b \(3, 0\) is outside the 3 x 3 grid"),
        ([(0, 0), (-1, 0)], (0, 0), EndpointError, r"item 1: a \(-1, 0\) is outside"),
        ((0, 0.5), (0, 0), EndpointError, "whole numbers"),
        ([(0, 0)] * 2, [(0, 0)] * 3, MazeError, "a has 2 cells and b has 3"),
    ],
)
def test_bad_cells_are_named(a, b, error, message):
    with pytest.raises(error, match=message):
        visible(np.zeros((3, 3)), a, b)


@given(grids(30, 30), st.booleans(), st.data())
def test_each_waypoint_sees_the_next_and_none_can_be_dropped(walls, diagonal, data):
    route = some_route(data, walls, diagonal=diagonal)
    waypoints = smooth(walls, route)
    check_waypoints(walls, route, waypoints)
    check_waypoints(walls, waypoints, smooth(Maze(walls), waypoints.cells.tolist()))


@given(grids(16, 16), st.sampled_from(["u1", "i8", "f4", ">f8"]), st.booleans(), st.data())
def test_a_shortcut_touches_no_dearer_cell(walls, dtype, diagonal, data):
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


def test_ctrl_c_gets_in(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    line, walls = np.zeros((1, 5_000_000), bool), serpentine(1001, 1001)
    route = mazefast.solve(walls, goal=(1000, 0))
    monkeypatch.setattr(cancel, "checkpoint", interrupt)
    with pytest.raises(KeyboardInterrupt):
        visible(line, (0, 0), (0, line.size - 1))
    with pytest.raises(KeyboardInterrupt):
        smooth(walls, route)
