"""The picture of a volume."""

import numpy as np
import pytest

import mazefast
from mazefast import MazeError, Volume
from mazefast._pictures import palette
from mazefast._pictures.volume_panels import CAPTION, GAP

SCALE = 40
FLOORS = np.array([[[0, 0, 1, 0], [1, 1, 1, 0]], [[1, 0, 0, 0], [1, 1, 1, 1]]], bool)
ROUTE = [(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 2), (1, 0, 3), (0, 0, 3), (0, 1, 3)]


def colour(name):
    return tuple(palette.PALETTE[getattr(palette, name)])


def colour_at(image, panel, cols, row, col, scale=SCALE):
    """Of a point, in cells, on one of a row of panels that are `cols` wide."""
    left = GAP + panel * (cols * scale + GAP)
    return image.getpixel((int(left + (col + 0.5) * scale), int(GAP + CAPTION + (row + 0.5) * scale)))


def test_text_marks_where_the_route_changes_floor():
    assert mazefast.render(Volume(FLOORS), ROUTE).text().splitlines() == [
        "layer 0    layer 1",
        "╭────────╮ ╭────────╮",
        "│S •>██• │ │██• • •<│",
        "│██████G │ │████████│",
        "╰────────╯ ╰────────╯",
    ]


def test_layers_lie_side_by_side_with_arrows_and_rings():
    image = mazefast.render(Volume(FLOORS), ROUTE, scale=SCALE).image()
    centres = [[colour_at(image, layer, 4, 0, col) for col in range(4)] for layer in range(2)]
    assert centres == [list(map(colour, names.split())) for names in ("START ROUTE WALL RIM", "WALL RIM ROUTE ROUTE")]
    assert colour_at(image, 0, 4, 1, 3) == colour("GOAL")
    for layer, col, tail in (0, 1, -0.25), (1, 3, 0.25):
        assert colour_at(image, layer, 4, 0.25, col + tail) == colour("ROUTE")
        assert colour_at(image, layer, 4, 0.25, col - tail) != colour("ROUTE")


@pytest.mark.parametrize(("axis", "caption"), [(0, "layer 1"), (1, "row 1"), (2, "column 1")])
def test_floors_lie_across_the_thin_axis(axis, caption):
    walls = np.random.default_rng(0).random((2, 14, 13)) < 0.3
    picture = mazefast.render(Volume(np.moveaxis(walls, 0, axis), None, None), scale=10)
    assert picture.text().splitlines()[0].endswith(caption)
    image = picture.image()
    drawn = [colour_at(image, layer, 13, row, col, 10) == colour("WALL") for layer, row, col in np.ndindex(2, 14, 13)]
    assert drawn == walls.ravel().tolist()


def test_many_layers_are_seen_through_along_each_axis():
    walls = np.zeros((15, 15, 15), bool)
    walls[2:9, 3, 11] = walls[12, 6, 5] = True
    route = [(13, 10, col) for col in range(1, 9)]
    image = mazefast.render(Volume(walls), route, scale=SCALE).image()
    thick, thin, clear = (sum(colour_at(image, 0, 15, *place)) for place in ((3, 11), (6, 5), (0, 7)))
    assert thick < thin < clear
    assert max(sum(colour_at(image, 1, 15, 5, 11)), sum(colour_at(image, 2, 15, 5, 3))) < clear
    assert colour_at(image, 0, 15, 10, 4) == colour_at(image, 1, 15, 13, 4) == colour("ROUTE")
    assert colour_at(image, 2, 15, 13, 10) == colour("GOAL")


def test_a_colour_of_the_heat_means_the_same_on_every_floor():
    volume = Volume(np.zeros((2, 3, 4)), None, None)
    image = mazefast.render(volume, field=mazefast.distances(volume, (0, 0, 0)), scale=SCALE).image()
    assert colour_at(image, 0, 4, 1, 2) == colour_at(image, 1, 4, 1, 1) != colour_at(image, 1, 4, 1, 2)


@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 1, 3000), (3000, 1, 1), (12, 2, 2), (13, 13, 13)], ids=str)
@pytest.mark.parametrize("is_solid", [False, True])
def test_any_shape_gives_a_picture_of_moderate_size(shape, is_solid):
    volume = Volume(np.full(shape, is_solid), costs=np.full(shape, 2.5))
    route, field = (None, np.full(shape, -1)) if is_solid else (mazefast.solve(volume), mazefast.distances(volume))
    assert max(mazefast.render(volume, route, field=field).image().size) < max(1500, 1.1 * max(shape))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"route": [(0, 0), (0, 1)]}, "cells of 2 numbers"),
        ({"route": [(0, 0, 0), (2, 0, 0)]}, r"\(2, 0, 0\)"),
        ({"field": np.zeros((2, 4))}, "shape"),
        ({"scale": 0}, "scale"),
        ({"scale": 10**6}, "use a smaller scale"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(MazeError, match=message):
        mazefast.render(Volume(FLOORS), **arguments).image()
