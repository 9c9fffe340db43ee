"""What the pixels show, and whether people can tell it apart."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import mazefast
from mazefast import Maze, render
from mazefast._pictures import palette
from mazefast._pictures.palette import PALETTE
from tests import oracle
from tests.grids import grids, open_cells

# On linear RGB, from Machado, Oliveira and Fernandes (2009), at full severity.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def cielab(colours, vision="normal"):
    srgb = np.asarray(colours) / 255
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    seen = (linear @ np.transpose(VISIONS[vision])).clip(0, 1)
    xyz = seen @ np.transpose([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def has_colour(pixels, *wanted):
    return np.any([(np.asarray(pixels) == PALETTE[colour]).all(axis=-1) for colour in wanted], axis=0)


@given(walls=grids(), scale=st.integers(1, 9))
def test_a_cell_is_a_crisp_square(walls, scale):
    cells = PALETTE[np.where(walls, palette.WALL, palette.FLOOR)]
    image = render(Maze(walls, None, None), scale=scale).image()
    assert np.array_equal(image, cells.repeat(scale, 0).repeat(scale, 1))


@pytest.mark.parametrize(("shape", "size"), [((6, 5), (240, 288)), ((31, 31), (806, 806)), ((3, 1001), (1001, 3))])
def test_default_scale(shape, size):
    assert render(np.zeros(shape)).image().size == size


@given(walls=grids(), scale=st.integers(1, 12), diagonal=st.booleans(), data=st.data())
def test_route_and_marks_lie_on_their_cells(walls, scale, diagonal, data):
    diagonal &= scale != 2  # where each pixel of a cell is a corner, which a diagonal step beside it may cross
    start = data.draw(open_cells(walls))
    goal = data.draw(open_cells(oracle.field(walls, [start]) < 0))
    route = mazefast.solve(walls, start, goal, diagonal=diagonal)
    expected = np.where(walls, palette.WALL, palette.FLOOR)
    expected[tuple(route.cells.T)], expected[start], expected[goal] = palette.ROUTE, palette.START, palette.GOAL
    pixels = np.asarray(render(walls, route, scale=scale).image())
    assert np.array_equal(pixels[scale // 2 :: scale, scale // 2 :: scale], PALETTE[expected])
    assert has_colour(pixels, palette.WALL)[walls.repeat(scale, 0).repeat(scale, 1)].all()


def test_heat_runs_from_light_to_dark_and_leaves_unreached_floor():
    maze = Maze([[0, 0, 0, 1, 0]], None, None)
    image = render(maze, field=mazefast.distances(maze, (0, 0)), scale=1).image()
    middle = palette.NEAREST + palette.HEAT_LEVELS // 2
    assert np.array_equal(image, PALETTE[np.array([[palette.NEAREST, middle, 255, palette.WALL, palette.FLOOR]])])


@pytest.mark.parametrize("vision", VISIONS)
def test_colour_blind_people_tell_the_colours_apart(vision):
    seen = cielab(PALETTE, vision)
    for one, other in combinations([palette.WALL, palette.FLOOR, palette.ROUTE, palette.START, palette.GOAL], 2):
        assert np.linalg.norm(seen[one] - seen[other]) > 25
    for colour in palette.WALL, palette.ROUTE:
        assert np.linalg.norm(seen[palette.NEAREST :] - seen[colour], axis=1).min() > 25
    assert (np.diff(seen[palette.NEAREST :: 16, 0]) < 0).all()


def test_the_heat_is_perceptually_even():
    steps = np.diff(cielab(PALETTE[palette.NEAREST :: 16]), axis=0)
    assert np.std(steps[:, 0]) < 0.25 * np.abs(steps[:, 0]).mean()
    lengths = np.linalg.norm(steps, axis=1)
    assert lengths.max() < 1.6 * lengths.min()


@pytest.mark.parametrize("vision", ["normal", "deuteranopia"])
@pytest.mark.parametrize("heat", [False, True])
def test_the_route_of_a_huge_maze_survives_fitting_to_a_screen(heat, vision):
    maze = mazefast.generate((601, 3001), "kruskal", seed=1)
    route, field = mazefast.solve(maze), mazefast.distances(maze) if heat else None
    with_route, without = (
        np.asarray(render(maze, each, field=field).image().reduce(4))[tuple((route.cells // 4).T)]
        for each in (route, None)
    )
    assert np.percentile(np.linalg.norm(cielab(with_route, vision) - cielab(without, vision), axis=1), 10) > 15


def test_a_wide_route_leaves_the_walls_and_its_exact_cells_legible():
    maze = mazefast.generate((301, 2001), seed=1)
    route = mazefast.solve(maze)
    on_route = np.zeros(maze.shape, bool)
    on_route[tuple(route.cells.T)] = True
    pixels, between_marks = render(maze, route).image(), np.s_[:, 50:-50]
    assert np.array_equal(has_colour(pixels, palette.ROUTE)[between_marks], on_route[between_marks])
    walls = has_colour(pixels, palette.WALL, palette.WALL_GLOW, palette.WALL_TINT)
    assert np.array_equal(walls[between_marks], maze.walls[between_marks])


@pytest.mark.parametrize("resampling", [Image.Resampling.NEAREST, Image.Resampling.BICUBIC])
def test_the_route_of_a_thick_walled_maze_is_a_broad_line_that_spares_the_walls(resampling):
    thin = Image.fromarray(mazefast.generate((41, 41), seed=1).walls * np.uint8(255))
    maze = Maze(np.asarray(thin.resize((902, 902), resampling)) > 127)
    route = mazefast.solve(maze)
    pixels, between_marks = render(maze, route).image(), np.s_[:, 30:-30]
    assert has_colour(pixels, palette.ROUTE).sum() > 5 * len(route)
    assert np.array_equal(has_colour(pixels, palette.WALL)[between_marks], maze.walls[between_marks])


@pytest.mark.parametrize("scale", [1, 3])
def test_a_broad_line_does_not_cross_the_thin_wall_that_it_hugs(scale):
    walls = np.zeros((100, 400), bool)
    walls[::20] = True
    route = mazefast.solve(walls, (41, 0), (41, 399))
    drawn = has_colour(render(walls, route, scale=scale).image(), palette.ROUTE, palette.FLOOR_WASH)[
        ::scale, 200 * scale
    ]
    assert np.flatnonzero(drawn).tolist() == list(range(41, 53))


def test_a_route_through_walls_is_drawn_over_them():
    pixels = render([[0, 1, 0, 0]], [(0, 0), (0, 3)], scale=1).image()
    assert np.array_equal(pixels, PALETTE[np.array([[palette.START, palette.WALL_TINT, palette.ROUTE, palette.GOAL]])])


@pytest.mark.parametrize("scale", range(1, 9))
def test_a_route_over_heat_is_more_red_than_white(scale):
    board = np.zeros((81, 81))
    image = render(board, mazefast.solve(board, (40, 0), (40, 80)), field=board, scale=scale).image()
    across = np.asarray(image)[:, 40 * scale]
    assert has_colour(across, palette.ROUTE).sum() >= max(has_colour(across, palette.RIM).sum(), 1)


@pytest.mark.parametrize("scale", [1, 2, 3])
@pytest.mark.parametrize("cell", [(0, 0), (0, 399), (299, 0), (299, 399), (150, 0), (2, 3)])
def test_a_mark_at_an_edge_is_whole(cell, scale):
    def area(maze, colour):
        return has_colour(render(maze, scale=scale).image(), colour).sum()

    board = np.zeros((300, 400))
    assert area(Maze(board, cell, None), palette.START) == area(Maze(board, (150, 200), None), palette.START) > 40
    assert area(Maze(board, None, cell), palette.GOAL) == area(Maze(board, None, (150, 200)), palette.GOAL) > 20


def test_waypoints_are_joined_by_a_straight_line():
    image = render(np.zeros((20, 50)), [(2, 3), (15, 44)], scale=10).image()
    y, x = np.nonzero(has_colour(image, palette.ROUTE))
    assert np.abs((y - 24.5) * 41 - (x - 34.5) * 13).max() / np.hypot(13, 41) < 3
    assert set(range(45, 435)) <= set(x)


def test_waypoints_in_wide_corridors_are_broad_all_the_way():
    walls = np.zeros((100, 400), bool)
    walls[::20] = True
    red = has_colour(render(walls, [(45, 0), (55, 399)], scale=1).image(), palette.ROUTE)
    assert red[:, 20:-20].sum(axis=0).min() >= 5


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
def test_costs_shade_the_floor_evenly_in_the_logarithm(dtype):
    maze = Maze([[0, 0, 0, 1]], None, None, costs=np.array([[2, 6, 18, 0]], dtype))
    shades = [palette.NEAREST, palette.NEAREST + palette.HEAT_LEVELS // 2, 255, palette.WALL]
    assert np.array_equal(np.asarray(render(maze, scale=2).image())[0, ::2], palette.TERRAIN[shades])
    assert np.array_equal(palette.TERRAIN[palette.NEAREST], PALETTE[palette.FLOOR])
    field = [[0, 1, 2, -1]]
    assert render(maze, field=field).image() == render(Maze(maze.walls, None, None), field=field).image()
