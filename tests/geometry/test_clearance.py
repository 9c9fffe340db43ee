"""`clearance` and `nearest_open`, against comparing every cell with every wall."""

import numpy as np
import pytest

from mazefast import EndpointError, Maze, MazeError, Volume, clearance, inflate, nearest_open
from mazefast._geometry.clearance import distance_transform
from mazefast._native import cancel


def plain_clearance(walls, spacing=(1, 1, 1)):
    places = np.indices(walls.shape, np.int64, sparse=True)
    squares = np.full(walls.shape, np.inf)
    for wall in np.argwhere(walls):
        np.minimum(
            squares,
            sum(((axis - at) * size) ** 2 for axis, at, size in zip(places, wall, spacing, strict=False)),
            out=squares,
        )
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
    "shape",
    [
        (500, 450),
        (3, 1500),
        (1500, 3),
        (2, 16_384),
        (1, 70_000),
        (70_000, 1),
        (3, 400, 300),
        (400, 300, 2),
        (300, 2, 400),
    ],
)
def test_open_ground_beyond_the_reach_of_the_windows(cpu_path, shape):
    rng = np.random.default_rng(1)
    for count in (1, 2, 5, 12):
        walls = strewn(rng, shape, count)
        np.testing.assert_array_equal(distance_transform(walls), plain_clearance(walls))


@pytest.mark.parametrize("axis", range(3))
def test_every_distance_round_the_reach_of_the_windows(cpu_path, axis):
    for length in range(70, 270, 3):
        walls = np.zeros(np.roll([length, 2, 2], axis), np.uint8)
        walls[0, 0, 0] = 1
        np.testing.assert_array_equal(distance_transform(walls), plain_clearance(walls))


def test_a_maze_a_list_and_any_array_agree():
    walls = strewn(np.random.default_rng(2), (20, 30), 9)
    for given in (Maze(walls), walls.tolist(), np.asfortranarray(walls), walls.astype(float)):
        np.testing.assert_array_equal(clearance(given), plain_clearance(walls))


@pytest.mark.parametrize("dimensions", [2, 3])
def test_cells_of_any_size(cpu_path, dimensions):
    rng = np.random.default_rng(dimensions)
    for _ in range(60):
        shape, spacing = (
            rng.integers(1, 90 if dimensions == 2 else 36, dimensions),
            10 ** rng.uniform(-1, 1, dimensions),
        )
        walls = strewn(rng, shape, int(2 ** rng.uniform(-1, 5)))
        maze = Volume(walls) if dimensions == 3 else walls
        np.testing.assert_allclose(clearance(maze, spacing=spacing), plain_clearance(walls, spacing), rtol=2e-7)
    np.testing.assert_array_equal(clearance(maze, spacing=0.25), plain_clearance(walls) / 4)


@pytest.mark.parametrize("spacing", [0, -1, np.nan, (1, 2, 3), (1,), "1", 1e30, (1, 1e-30)])
def test_a_bad_spacing_is_refused(spacing):
    with pytest.raises(MazeError, match="spacing"):
        clearance([[0, 1]], spacing=spacing)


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
@pytest.mark.parametrize(
    "call", [clearance, lambda walls: inflate(walls, 999), lambda walls: nearest_open(walls, (0, 0))]
)
def test_ctrl_c_gets_in(monkeypatch, shape, call):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(cancel, "checkpoint", interrupt)
    with pytest.raises(KeyboardInterrupt):
        call(np.ones(shape, np.uint8))
