"""`render` and `Picture`: arguments, files and notebooks."""

import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast import Maze, MazeError, render
from mazefast._pictures import raster, sizes, viewer
from tests.grids import drawn

STORED = Path(__file__).with_name("stored")
MAZE = Maze(drawn(".#.../.#.#./...#."))
ROUTE, FIELD = mazefast.solve(MAZE), mazefast.distances(MAZE)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"route": [(0, 0), (3, 0)]}, r"cell 1 of the route, \(3, 0\), is outside the 3 x 5 grid"),
        ({"route": [(0, -1)]}, "outside any grid"),
        ({"route": "DDR"}, "a route is one or more"),
        ({"field": FIELD.T}, r"shape of the maze, \(3, 5\), not int32 of shape \(5, 3\)"),
        ({"field": FIELD > 0}, "not bool"),
        ({"field": [[0], [1, 2]]}, "same length"),
        ({"field": np.where(FIELD == 2, np.nan, FIELD)}, r"cell \(2, 0\) of the field is NaN"),
        ({"scale": 0}, "scale must be a whole number of at least 1"),
        ({"scale": 2.5}, "scale must be"),
        ({"labels": "rowcol"}, "'cells', 'xy', 'steps' or None"),
        ({"labels": True}, "labels must be"),
        ({"route": [(0, 0, 0)]}, "cells of 3 numbers, and the grid is 3 x 5"),
        ({"centre": "yes"}, "centre must be True or False"),
        ({"background": Image.new("L", (3, 5))}, "background has the shape 5 x 3, and the maze 3 x 5; they must"),
        ({"background": Image.new("L", (10, 6))}, "pass scale=2 if a cell is that many pixels wide"),
        ({"background": Image.new("L", (10, 6)), "scale": 3}, "background has the shape 6 x 10"),
        ({"background": np.zeros((3, 5))}, "a path or a Pillow image, not ndarray; PIL.Image.fromarray"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(MazeError, match=message):
        render(MAZE, **arguments)


@pytest.mark.parametrize(
    "field",
    [
        *(FIELD.astype(dtype) for dtype in ("i2", "i8", ">i4", "f2", "f4", "f8")),
        np.asfortranarray(FIELD),
        FIELD.tolist(),
        FIELD.clip(0).astype(np.uint64),
        FIELD.astype(np.int64) << 40,
        FIELD * 1e-9,
        np.where(FIELD < 0, np.inf, FIELD),
    ],
)
def test_any_field_of_numbers_gives_the_same_heat(field):
    pixels, expected = (np.asarray(render(MAZE, field=each, scale=1).image(), int) for each in (field, FIELD))
    assert np.abs(pixels - expected).max() <= 12  # a distance halfway between two shades may take either


def test_a_picture_does_not_change_with_its_arrays():
    walls, cells, field = MAZE.walls.copy(), ROUTE.cells.copy(), FIELD.copy()
    picture = render(walls, cells, field=field)
    before = picture.svg()
    walls[:], cells[:], field[:] = True, 0, 0
    assert picture.svg() == before == render(MAZE, ROUTE, field=FIELD).svg()
    assert pickle.loads(pickle.dumps(picture)).svg() == before


def test_a_padded_row_draws_as_its_route():
    walls = [MAZE.walls, np.zeros(MAZE.shape), drawn(".#.../##.../.....")]
    routes = mazefast.solve_many(walls)
    for maze, route, row in zip(walls, routes, routes.cells(), strict=True):
        assert render(maze, row).text() == render(maze, route).text()


def pictures_of_each_kind():
    wide, volume = Maze(np.zeros((4, 9)), (1, 1), None, costs=np.full((4, 9), 2)), mazefast.Volume(np.zeros((2, 2, 2)))
    return [
        render(MAZE, ROUTE, field=FIELD, scale=3, labels="steps"),
        render(wide),
        render(wide, [(0, 0), (0, 8)], background=Image.new("L", (9, 4), 99), centre=True),
        render(volume, [(0, 0, 0), (1, 0, 0)], field=mazefast.distances(volume), scale=5),
    ]


def test_a_pickle_holds_only_public_names_and_a_version():
    stored = pickle.loads((STORED / "picture-3.pickle").read_bytes())
    for picture, old in zip(pictures_of_each_kind(), stored, strict=True):
        data = pickle.dumps(picture)
        assert b"mazefast._" not in data
        for other in pickle.loads(data), old:
            assert (other.svg(), other.html()) == (picture.svg(), picture.html())
    with pytest.raises(MazeError, match="later mazefast"):
        render(MAZE).__setstate__((3, {}))


@pytest.mark.parametrize("grid", [np.zeros((101, 101)), mazefast.Volume(np.zeros((1, 101, 101)))])
def test_a_huge_picture_is_refused_before_it_is_drawn(tmp_path, grid):
    picture = render(grid, scale=400)
    for draw in picture.image, picture._repr_png_, lambda: picture.save(tmp_path / "a.png"):
        with pytest.raises(MazeError, match="at scale 400 .* over the limit of 268,435,456; use a smaller scale"):
            draw()
    assert list(tmp_path.iterdir()) == []


def test_a_grid_over_the_limit_may_have_a_pixel_a_cell(monkeypatch):
    monkeypatch.setattr(sizes, "MAX_PIXELS", 4)
    assert render(MAZE, scale=1).image().size == MAZE.shape[::-1]
    with pytest.raises(MazeError, match="over the limit"):
        render(MAZE, scale=2).image()


def test_stored_pickles_draw_as_new_pictures_do():
    first, second = (pickle.loads((STORED / f"picture-{number}.pickle").read_bytes()) for number in (1, 2))
    assert first.image() == render(MAZE, ROUTE, field=FIELD, scale=3).image()
    assert first.html() == render(MAZE, ROUTE, field=FIELD, scale=3).html()
    wide = Maze(np.zeros((4, 9)), costs=np.full((4, 9), 2))
    assert (
        second[0].svg() == render(wide, mazefast.solve(wide), background=Image.new("L", (9, 4), 99), centre=True).svg()
    )
    assert second[1].text() == render(mazefast.Volume(np.zeros((2, 2, 2))), [(0, 0, 0), (1, 0, 0)]).text()


@pytest.mark.parametrize(
    ("name", "format", "error"), [("a.JPG", "JPEG", 2), ("a.jpeg", "JPEG", 2), ("a.webp", "WEBP", 0)]
)
def test_jpeg_and_webp(tmp_path, name, format, error):
    picture = render(MAZE, ROUTE, field=FIELD)
    picture.save(tmp_path / name)
    with Image.open(tmp_path / name) as image:
        assert image.format == format
        assert np.abs(np.asarray(image.convert("RGB"), int) - picture.image()).mean() <= error


def test_save_picks_the_kind_by_suffix(tmp_path):
    picture = render(MAZE, ROUTE, field=FIELD)
    for name, text in {"a.svg": picture.svg(), "a.HTML": picture.html(), "a.txt": picture.text() + "\n"}.items():
        picture.save(tmp_path / name)
        assert (tmp_path / name).read_text(encoding="utf-8") == text
    picture.save(str(tmp_path / "a.png"))
    with Image.open(tmp_path / "a.png") as image:
        assert image.convert("RGB").tobytes() == picture.image().tobytes()


@pytest.mark.parametrize(
    ("name", "picture", "message"),
    [
        ("a.doc", render(MAZE), r"a.doc: .* must end in one of .png, .svg, .html"),
        ("a.jpg", render(np.zeros((1, 65_501))), "JPEG file holds at most 65,500 pixels a side"),
        ("a.webp", render(np.zeros((16_384, 1))), "WebP file holds at most 16,383 pixels a side"),
        ("a.webp", render(MAZE, scale=10**9), "WebP file holds at most"),
        ("a.png", render(MAZE, scale=10**9), "use a smaller scale"),
        ("a.html", render(np.zeros((400, 400)), labels="cells"), "too big for a browser .* leave out the labels"),
        ("a.html", render(Maze(MAZE, None, None), labels="steps"), "step labels need"),
    ],
)
def test_a_refusal_leaves_the_old_file(tmp_path, name, picture, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(MazeError, match=message):
        picture.save(tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_viewer_too_big_for_a_browser_is_refused(monkeypatch):
    monkeypatch.setattr(viewer, "MAX_VIEWER_CELLS", 14)
    with pytest.raises(MazeError, match="too big for a browser .* save a .png"):
        render(MAZE).html()


@pytest.mark.parametrize(
    "walls", [[[0]], [[1]], [[0, 0]], np.zeros((1, 70_000)), np.zeros((70_000, 1)), np.ones((200, 3))]
)
def test_every_kind_draws_an_extreme_grid(walls, tmp_path):
    maze = Maze(walls)
    solvable = maze.start is not None
    route, field = (mazefast.solve(maze), mazefast.distances(maze)) if solvable else (None, np.full(maze.shape, -1))
    picture = render(maze, route, field=field, scale=2, centre=True)
    picture.save(tmp_path / "a.gif")
    assert (tmp_path / "a.gif").read_bytes().startswith(b"GIF89a")
    assert picture.image().size == (2 * maze.shape[1], 2 * maze.shape[0])
    assert picture.svg().count("<polyline") == solvable
    assert [len(line) for line in picture.text().split("\n")] == [2 * maze.shape[1]] * maze.shape[0]
    assert picture.html().endswith("</html>\n")
    assert picture._repr_png_().startswith(b"\x89PNG")


def test_notebooks_show_a_png_or_the_table():
    assert Image.open(io.BytesIO(MAZE._repr_png_())).convert("RGB").tobytes() == render(MAZE).image().tobytes()
    assert render(MAZE)._repr_html_() is None
    assert render(MAZE, labels="cells")._repr_html_().count("<td") == 15
    assert render(np.zeros((400, 400)), labels="cells")._repr_html_() is None
    assert repr(render(MAZE, ROUTE)) == "<Picture 3 x 5, with a route>"


def test_a_notebook_gets_a_huge_maze_averaged_down():
    maze = mazefast.generate((701, 3301), seed=1)
    shown = Image.open(io.BytesIO(maze._repr_png_()))
    assert max(shown.size) <= raster.PREVIEW_SIDE
    assert shown.tobytes() == render(maze).image().reduce(4).tobytes()
