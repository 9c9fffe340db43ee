"""`clearance`, `inflate` and `nearest_open`, against comparing every cell with every wall."""

import numpy as np
import pytest

from mazefast import EndpointError, Maze, MazeError
from mazefast._geometry.clearance import clearance, distance_transform, inflate, nearest_open
from mazefast._native import cancel


def plain_clearance(walls):
    places = np.indices(walls.shape, sparse=True)
    squares = np.full(walls.shape, np.inf)
    for wall in np.argwhere(walls):
        np.minimum(squares, sum((axis - at) ** 2 for axis, at in zip(places, wall, strict=True)), out=squares)
    return np.sqrt(squares).astype(np.float32)


def strewn(rng, shape, count):
    walls = np.zeros(shape, np.uint8)
    walls.flat[rng.integers(walls.size, size=count)] = rng.integers(1, 256, count)
    return walls


@pytest.mark.parametrize("dimensions", [2, 3])
def test_small_grids_of_every_density(cpu_path, dimensions):
    rng = np.random.default_rng(dimensions)
    for _ in range(150):
        shape = rng.integers(1, 50 if dimensions == 2 else 20, dimensions)
        walls = strewn(rng, shape, int(2 ** rng.uniform(-1, 8)))
        found = distance_transform(walls)
        assert found.dtype == np.float32
        np.testing.assert_array_equal(found, plain_clearance(walls))


@pytest.mark.parametrize(
    "shape", [(500, 450), (3, 1500), (1500, 3), (1, 70_000), (70_000, 1), (3, 400, 300), (400, 300, 2), (300, 2, 400)]
)
def test_open_ground_beyond_the_reach_of_the_windows(cpu_path, shape):
    rng = np.random.default_rng(1)
    for count in (1, 2, 5, 12):
        walls = strewn(rng, shape, count)
        np.testing.assert_array_equal(distance_transform(walls), plain_clearance(walls))


@pytest.mark.parametrize("axis", range(3))
def test_every_distance_round_the_reach_of_the_windows(cpu_path, axis):
    for length in range(170, 270):
        walls = np.zeros(np.roll([length, 2, 2], axis), np.uint8)
        walls[0, 0, 0] = 1
        np.testing.assert_array_equal(distance_transform(walls), plain_clearance(walls))


def test_a_maze_a_list_and_any_array_agree():
    walls = strewn(np.random.default_rng(2), (20, 30), 9)
    for given in (Maze(walls), walls.tolist(), np.asfortranarray(walls), walls.astype(float)):
        np.testing.assert_array_equal(clearance(given), plain_clearance(walls))


@pytest.mark.parametrize("radius", [0, 0.99, 1, 2**0.5, 2.5, np.float32(5), 1e300, 10**400, np.inf])
def test_inflate_walls_in_what_is_within_the_radius(radius):
    walls = strewn(np.random.default_rng(3), (30, 40), 6)
    expected = plain_clearance(walls) <= min(radius, 1000)
    np.testing.assert_array_equal(inflate(walls, radius).walls, expected)


def test_inflate_adds_nothing_where_there_is_no_wall():
    assert not inflate(np.zeros((3, 3)), 1e300).walls.any()


def test_inflate_drops_the_endpoints_that_it_covers():
    maze = Maze([[1, 0, 0, 0, 0]], (0, 1), (0, 3))
    assert (inflate(maze, 1).start, inflate(maze, 1).goal) == (None, (0, 3))
    assert inflate(maze, 0) == maze


@pytest.mark.parametrize("radius", [-1, np.nan, "2", None, True, [1]])
def test_a_bad_radius_is_refused(radius):
    with pytest.raises(MazeError, match="radius must be"):
        inflate([[0]], radius)


def test_nearest_open_is_the_first_of_the_nearest(cpu_path):
    rng = np.random.default_rng(4)
    for _ in range(600):
        ground = strewn(rng, rng.integers(1, 14, 2), int(2 ** rng.uniform(0, 5)))
        cell, cells = rng.integers(ground.shape), np.argwhere(ground)
        assert nearest_open(ground == 0, cell) == tuple(cells[np.square(cells - cell).sum(axis=1).argmin()])


@pytest.mark.parametrize(("cell", "cause"), [((0, 2), "outside"), ((0.5, 0), "whole numbers"), ((0, 0), "no open")])
def test_nearest_open_says_what_is_wrong(cell, cause):
    with pytest.raises(EndpointError, match=cause):
        nearest_open([[1, 1]], cell)


@pytest.mark.parametrize("shape", [(2500, 2500), (1, 6_000_000)])
@pytest.mark.parametrize("call", [clearance, lambda walls: nearest_open(walls, (0, 0))])
def test_ctrl_c_gets_in(monkeypatch, shape, call):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(cancel, "checkpoint", interrupt)
    with pytest.raises(KeyboardInterrupt):
        call(np.ones(shape, np.uint8))
