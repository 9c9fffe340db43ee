"""`visible`, against a reference that clips each segment to each square in exact fractions."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazefast
from mazefast import EndpointError, Maze, MazeError, smooth, visible
from mazefast._native import cancel
from tests.grids import grids, open_cells, serpentine


def share(a, b, cell):
    """Of the segment, that lies in the square of a cell of its box. It is negative if they do not touch."""
    low, high = 0, 1
    for begin, end, centre in zip(a, b, cell, strict=True):
        if begin != end:
            crossings = sorted(Fraction(2 * (centre - begin) + side, 2 * (end - begin)) for side in (-1, 1))
            low, high = max(low, crossings[0]), min(high, crossings[1])
    return high - low


def box(a, b):
    return product(*(range(min(ends), max(ends) + 1) for ends in zip(a, b, strict=True)))


def sees(walls, a, b):
    return not any(walls[cell] and share(a, b, cell) >= 0 for cell in box(a, b))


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
