"""The route down the middle of its corridors."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazefast
from mazefast import Maze, render
from mazefast._pictures import centre_line, palette
from tests import oracle
from tests.grids import drawn, grids, open_cells


def widened(walls, corridor, wall):
    """A lattice of rooms with a border, in which corridors and walls have these widths."""
    walls = np.pad(walls, 1, constant_values=True)
    rows, cols = (np.resize([wall, corridor], length) for length in walls.shape)
    return walls.repeat(rows, 0).repeat(cols, 1)


def line_of(maze, route):
    """The (row, col) points that the SVG joins."""
    points = re.search('points="(.*?)"', render(maze, route, centre=True).svg())[1]
    return np.array([point.split(",")[::-1] for point in points.split()], float) - 0.5


@pytest.mark.parametrize("corridor", [2, 3, 8, 15])
@pytest.mark.parametrize("seed", range(3))
def test_the_line_keeps_to_the_middle_of_the_routes_own_rooms(corridor, seed):
    walls = widened(mazefast.generate((15, 15), seed=seed, loops=0.3).walls, corridor, 1)
    period, middle = corridor + 1, (corridor + 1) / 2
    route = mazefast.solve(walls, (int(middle),) * 2, (7 * period + int(middle),) * 2)
    line = line_of(walls, route)
    assert np.array_equal(line[[0, -1]], route.cells[[0, -1]])
    off_middle = np.abs(line % period - middle).min(axis=1)  # from the nearer of the two lines through a room's centre
    assert np.median(off_middle) <= 0.03 * corridor + 0.1
    assert off_middle.max() <= 0.3 * corridor

    def rooms(points):
        return {tuple(room) for room in (points[(np.round(points) % period).all(axis=1)] // period).tolist()}

    assert rooms(line) == rooms(route.cells)


def test_the_line_runs_straight_past_a_side_opening():
    walls = np.kron(drawn("#######/......./###.###/###.###"), np.ones((21, 21), bool))
    line = line_of(walls, mazefast.solve(walls, (31, 0), (31, 146)))
    assert np.all(line[30:-30, 0] == 31)


def test_a_long_wide_corridor_is_centred_as_well_as_narrow_ones():
    walls = np.ones((200, 240), bool)
    walls[5:16, :200] = walls[5:, 185:216] = False
    line = line_of(walls, mazefast.solve(walls, (10, 0), (199, 200)))
    assert np.all(line[(line[:, 0] > 80) & (line[:, 0] < 120), 1] == 200)


@pytest.mark.parametrize("fine_cells", [0, 1 << 20])
def test_the_line_follows_a_ring(monkeypatch, fine_cells):
    monkeypatch.setattr(centre_line, "FINE_CELLS", fine_cells)
    radius = np.hypot(*(np.indices((201, 201)) - 100))
    walls = np.abs(radius - 80) > 10
    line = line_of(walls, mazefast.solve(walls, (20, 100), (160, 47)))
    assert np.abs(np.hypot(*(line - 100).T) - 80).max() < 1.5


@given(grids(), st.integers(1, 5), st.booleans(), st.sampled_from([0, 1 << 20]), st.data())
def test_the_line_never_enters_a_wall(monkeypatch, walls, zoom, smoothed, fine_cells, data):
    monkeypatch.setattr(centre_line, "FINE_CELLS", fine_cells)
    walls = np.kron(walls, np.ones((zoom, zoom), bool))
    start = data.draw(open_cells(walls))
    route = mazefast.solve(walls, start, data.draw(open_cells(oracle.field(walls, [start]) < 0)), diagonal=True)
    line = line_of(walls, mazefast.smooth(walls, route) if smoothed else route)
    assert not walls[tuple(np.linspace(line[:-1], line[1:], 6).reshape(-1, 2).round().astype(int).T)].any()


def test_the_line_keeps_off_dear_ground():
    costs = np.ones((21, 100))
    costs[5:] = 100
    maze = Maze(np.zeros((21, 100)), (0, 0), (0, 99), costs=costs)
    assert line_of(maze, mazefast.solve(maze))[:, 0].max() == pytest.approx(4, abs=0.5)


def test_the_pixels_are_in_the_middle_and_the_length_stays():
    walls = np.zeros((21, 200), bool)
    picture = render(walls, [(0, col) for col in range(200)], centre=True, scale=3)
    red = (np.asarray(picture.image())[:, 300] == palette.PALETTE[palette.ROUTE]).all(axis=1)
    assert np.flatnonzero(red).mean() == 31
    assert "route of 199 steps<" in picture.svg()


@pytest.mark.parametrize(
    ("walls", "route"),
    [
        (maze := mazefast.generate((21, 21), seed=1), mazefast.solve(maze)),
        (drawn("..#../..#../..#.."), [(0, 0), (0, 4)]),
        (drawn("..##/..##/##../##.."), [(0, 0), (3, 3)]),
        (maze, None),
    ],
    ids=["narrow", "through a wall", "between corners", "no route"],
)
def test_what_cannot_be_centred_is_drawn_as_it_is(walls, route):
    assert render(walls, route, centre=True).image() == render(walls, route).image()
