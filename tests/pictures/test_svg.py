import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
from hypothesis import given
from PIL import Image

import mazefast
from mazefast import Maze, render
from mazefast._pictures import palette, strips
from tests.grids import drawn, grids


def elements(picture, tag):
    return ElementTree.fromstring(picture.svg()).findall("{*}" + tag)


def rectangles(walls):
    outlines = "".join(path.get("d") for path in elements(render(Maze(walls, None, None)), "path"))
    return [tuple(map(int, numbers)) for numbers in re.findall(r"M(\d+) (\d+)h(\d+)v(\d+)h-\3z", outlines)]


@given(grids())
def test_the_rectangles_cover_each_wall_once(monkeypatch, walls):
    monkeypatch.setattr(strips, "STRIP_CELLS", 50)
    cover = np.zeros(walls.shape, int)
    for left, top, width, height in rectangles(walls):
        cover[top : top + height, left : left + width] += 1
    assert np.array_equal(cover, walls)


def test_runs_merge_across_and_down():
    assert rectangles(drawn("###.#/###.#/....#")) == [(0, 0, 3, 2), (4, 0, 1, 3)]


def test_the_route_is_one_polyline_through_its_turns():
    (line,) = elements(render(np.zeros((4, 6)), [(0, 0), (0, 1), (0, 2), (1, 3), (2, 4), (3, 4)]), "polyline")
    assert line.get("points") == "0.5,0.5 2.5,0.5 4.5,2.5 4.5,3.5"


def test_the_heat_is_one_image_with_a_pixel_a_cell():
    maze = Maze(mazefast.generate((21, 31), seed=1), None, None)
    picture = render(maze, field=mazefast.distances(maze, (0, 0)), scale=1)
    (image,) = elements(picture, "image")
    heat = np.asarray(Image.open(io.BytesIO(base64.b64decode(image.get("href").partition(",")[2]))).convert("RGB"))
    assert np.array_equal(heat[~maze.walls], np.asarray(picture.image())[~maze.walls])
    assert not (heat == palette.PALETTE[palette.WALL]).all(axis=2).any()
    assert len(elements(picture, "*")) < 8


def test_a_browser_draws_what_the_png_shows(visit, tmp_path):
    maze = mazefast.generate((11, 15), seed=1)
    picture = render(maze, mazefast.solve(maze), field=mazefast.distances(maze), scale=20)
    picture.save(tmp_path / "maze.svg")
    shown = np.asarray(Image.open(io.BytesIO(visit(tmp_path / "maze.svg").screenshot())).convert("RGB"))
    assert np.array_equal(shown[10:220:20, 10:300:20], np.asarray(picture.image())[10::20, 10::20])


def test_a_mark_in_a_corner_is_whole():
    picture = render(np.zeros((300, 400)))
    ((disc,), (diamond,)) = elements(picture, "circle"), elements(picture, "path")
    assert float(disc.get("cx")) == float(disc.get("cy")) >= float(disc.get("r")) > 4
    x, y, radius = map(float, re.match(r"M(\S+) (\S+)m0-([\d.]+)", diamond.get("d")).groups())
    assert 399 < x + radius <= 400
    assert 299 < y + radius <= 300


def test_a_browser_draws_costs_and_a_background_as_the_png_does(visit, tmp_path):
    walls = mazefast.generate((11, 15), seed=1).walls
    maze = Maze(walls, costs=np.random.default_rng(1).integers(1, 9, walls.shape))
    for background in None, Image.effect_mandelbrot((15, 11), (-2, -1, 1, 1), 20):
        picture = render(maze, mazefast.solve(maze), background=background, scale=20)
        picture.save(tmp_path / "maze.svg")
        shown = np.asarray(Image.open(io.BytesIO(visit(tmp_path / "maze.svg").screenshot())).convert("RGB"))
        assert np.array_equal(shown[10:220:20, 10:300:20], np.asarray(picture.image())[10::20, 10::20])
