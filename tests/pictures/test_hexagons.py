"""Hexagons, and the jumps of links and joined edges, in each kind of picture."""

import io
import math
import pickle
import re
from itertools import product

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast import Maze, MazeError, Moves, render
from mazefast._pictures import palette, text, vector
from mazefast._pictures.hexagons import Hexagons
from mazefast._pictures.palette import PALETTE
from tests.grids import drawn
from tests.pictures.test_html import place, readout, screenshot, show  # noqa: F401

LAYOUTS = "odd-r", "even-r", "odd-q", "even-q", "axial"
MAZE = Maze(drawn("..#.../..#.#./....#./.#..#."), goal=(3, 5))
OPEN = np.zeros((5, 9))
JUMPS = [Moves(wrap=True), Moves(links=[((2, 0), (2, 8), 1)])]  # from (2, 1) to (2, 7), each goes by the two edges
LANES = {(0, 1): 1, (0, -1): False, (1, 0): 2, (-1, 0): 2}
SCALE = 30


def on_hexagons(layout, **options):
    moves = Moves(hexagonal=layout)
    route, field = mazefast.solve(MAZE, moves=moves), mazefast.distances(MAZE, moves=moves)
    return render(MAZE, route, field=field, scale=SCALE, **options), route, field


def at_centres(image, layout):
    centres = Hexagons(layout, MAZE.shape).centres(np.argwhere(np.ones(MAZE.shape))) * SCALE
    return np.asarray(image.convert("RGB"))[tuple(centres.astype(int).T)].reshape(*MAZE.shape, 3)


def last_frame(picture, tmp_path):
    picture.save(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as film:
        film.seek(film.n_frames - 1)
        return film.convert("RGB")


def is_red(image, x, y):
    return image.getpixel((int(x), int(y))) == tuple(PALETTE[palette.ROUTE])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_cells_that_touch_are_those_that_a_step_joins(layout):
    cells = np.argwhere(np.ones((4, 5)))
    centres = Hexagons(layout, (4, 5)).centres(cells)
    for cell, centre in zip(cells, centres, strict=True):
        steps = mazefast.distances(np.zeros((4, 5)), cell, moves=Moves(hexagonal=layout))
        assert np.array_equal(np.isclose(np.hypot(*(centres - centre).T), 1), steps.ravel() == 1)


@pytest.mark.parametrize(("layout", "shape"), list(product(LAYOUTS, [(1, 1), (1, 4), (4, 1), (4, 5)])))
def test_each_cell_is_a_whole_hexagon_round_its_centre(layout, shape):
    hexagons = Hexagons(layout, shape)
    owners = hexagons.spread(np.arange(math.prod(shape)).reshape(shape), SCALE, -1)
    centres = hexagons.centres(np.argwhere(np.ones(shape)))
    gaps = np.linalg.norm((np.argwhere(owners >= 0)[:, None] + 0.5) / SCALE - centres, axis=2)
    assert np.allclose(gaps.min(axis=1), gaps[np.arange(len(gaps)), owners[owners >= 0]])
    assert np.bincount(owners[owners >= 0]) / SCALE**2 == pytest.approx(3**0.5 / 2, rel=0.02)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_route_tells_its_layout_to_every_kind(layout, tmp_path, visit):
    picture, route, field = on_hexagons(layout)
    expected = np.array(render(Maze(MAZE, None, None), field=field, scale=1).image())
    expected[tuple(route.cells.T)] = PALETTE[palette.ROUTE]
    expected[route[0]], expected[route[-1]] = PALETTE[palette.START], PALETTE[palette.GOAL]
    assert np.array_equal(at_centres(picture.image(), layout), expected)
    assert np.abs(at_centres(last_frame(picture, tmp_path), layout) - expected.astype(int)).max() <= 12
    picture.save(tmp_path / "a.svg")
    assert np.array_equal(at_centres(Image.open(io.BytesIO(visit(tmp_path / "a.svg").screenshot())), layout), expected)
    assert pickle.loads(pickle.dumps(picture)).svg() == picture.svg()
    assert render(MAZE, route.cells, field=field, scale=SCALE, moves=Moves(hexagonal=layout)).svg() == picture.svg()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_viewer(layout, show):  # noqa: F811
    picture, _, field = on_hexagons(layout)
    page = show(picture)
    shot, places = screenshot(page), [place(page, *cell) for cell in np.ndindex(MAZE.shape)]
    shown = np.reshape([shot.getpixel(point) for point in places], (*MAZE.shape, 3))
    assert np.abs(shown - at_centres(picture.image(), layout)).max() <= 12
    centres = Hexagons(layout, MAZE.shape).centres(np.argwhere(np.ones(MAZE.shape)))[:, ::-1]
    assert np.allclose(np.subtract(places, places[0]), (centres - centres[0]) * page.evaluate("view.zoom"))
    assert readout(page, 3, 0) == f"row 3, col 0 · distance {field[3, 0]}"


def test_the_viewer_searches_on_hexagons_and_shows_their_costs(show):  # noqa: F811
    maze, moves = Maze(np.zeros((3, 3)), costs=[[1, 1, 1], [1, 1, 1], [1, 9, 1]]), Moves(hexagonal="axial")
    page = show(render(maze, moves=moves))
    assert screenshot(page).getpixel(place(page, 2, 1)) == tuple(palette.TERRAIN[255])
    assert readout(page, 2, 2) == "row 2, col 2 · distance 4 · goal"


def test_many_hexagons_are_one_image_in_an_svg(monkeypatch):
    monkeypatch.setattr(vector, "MOST_HEXAGONS", 5)
    assert re.findall(r"<(\w+)", on_hexagons("odd-q")[0].svg())[3:] == ["image", "polyline", "circle", "path"]


@pytest.mark.parametrize(
    ("layout", "lines"),
    [
        ("odd-r", ["S ██· ", " • G · "]),
        ("even-r", [" S ██· ", "• G · "]),
        ("odd-q", ["S   · ", "  ██  ", "• ██· ", "  G   ", "      "]),
    ],
)
def test_text_is_staggered(layout, lines):
    picture = render(drawn(".#./..."), [(0, 0), (1, 0), (1, 1)], moves=Moves(hexagonal=layout))
    assert picture.text().split("\n") == lines
    assert text.text_shape(picture._scene) == (len(lines), max(map(len, lines)))
    assert text.coloured(picture._scene, lambda *_: "").replace("\x1b[0m", "") == picture.text().replace("█", " ")


@pytest.mark.parametrize("option", [{"labels": "xy"}, {"centre": True}, {"background": Image.new("L", (6, 4))}])
def test_what_only_squares_take_is_refused(option):
    with pytest.raises(MazeError, match=f"hexagons takes no {next(iter(option))}"):
        on_hexagons("axial", **option)


def test_moves_of_another_layout_are_refused():
    with pytest.raises(MazeError, match="found with hexagonal='axial', and moves has hexagonal=None"):
        on_hexagons("axial", moves=Moves())


@pytest.mark.parametrize("moves", JUMPS)
def test_a_jump_is_two_rings_and_no_line(moves, tmp_path):
    route = mazefast.solve(OPEN, (2, 1), (2, 7), moves=moves)
    picture = render(OPEN, route, scale=SCALE)
    for image in picture.image(), last_frame(picture, tmp_path):
        assert [is_red(image, x * SCALE, 2.5 * SCALE) for x in (0.1, 0.5, 0.95, 4.5, 8.9)] == [1, 0, 1, 0, 1]
    assert re.findall(r'points="(.*?)"', picture.svg()) == ["1.5,2.5 0.5,2.5", "8.5,2.5 7.5,2.5"]
    assert picture.svg().count("<circle") == 3
    assert picture.text().split("\n")[2] == "•─S           G─• "
    assert render(OPEN, route.cells, scale=SCALE, moves=moves).image() == picture.image()
    assert is_red(render(OPEN, route.cells, scale=SCALE).image(), 4.5 * SCALE, 2.5 * SCALE)


def test_the_viewer_draws_no_jump_and_plays_only_a_search_that_it_knows(show):  # noqa: F811
    route = mazefast.solve(OPEN, (2, 1), (2, 7), moves=JUMPS[0])
    page = show(render(OPEN, route))
    assert [is_red(screenshot(page), *place(page, 2, col)) for col in (0, 0.4, 4)] == [False, True, False]
    assert readout(page, 2, 4) == "row 2, col 4 · open"
    assert readout(show(render(OPEN, route, moves=JUMPS[0])), 2, 8) == "row 2, col 8 · distance 2 · on the route"


def test_a_jump_in_a_volume_is_not_drawn():
    volume = mazefast.Volume(OPEN[None], (0, 2, 1), (0, 2, 7))
    route = mazefast.solve(volume, moves=JUMPS[0])
    jumped, joined = (
        (np.asarray(render(volume, given).image()) == PALETTE[palette.ROUTE]).all(axis=2).any(axis=0).mean()
        for given in (route, route.cells)
    )
    assert jumped < 0.3 < 0.6 < joined


def test_free_cells_and_costs_by_direction_are_drawn():
    assert render(Maze(OPEN, costs=LANES)).image() == render(OPEN).image()
    picture = render(Maze([[0, 0, 0]], None, None, costs=[[0, 1, 5]], allow_zero=True), scale=1)
    free, cheap, dear = np.asarray(picture.image())[0].sum(axis=1)
    assert free > cheap > dear
    assert pickle.loads(pickle.dumps(picture)).image() == picture.image()


def test_a_map_of_hexagons_is_drawn_as_hexagons_without_a_route():
    tiled = Maze(MAZE)
    tiled._hexagonal = "even-q"
    assert render(tiled).svg() == render(MAZE, moves=Moves(hexagonal="even-q")).svg() != render(MAZE).svg()
    with pytest.raises(MazeError, match="map has hexagonal='even-q', and the route was found with hexagonal='axial'"):
        render(tiled, on_hexagons("axial")[1])


RULES = {
    "wrap": (None, JUMPS[0]),
    "links": (None, JUMPS[1]),
    "turn_cost": (None, Moves(turn_cost=3)),
    "costs by direction": (LANES, Moves()),
    "spacing": (None, Moves(spacing=(2, 3))),
    "allow_zero": (np.eye(5, 9), Moves(allow_zero=True)),
    "average": (1 + np.eye(5, 9), Moves(average=True)),
}


@pytest.mark.parametrize("rule", RULES)
def test_the_search_that_is_played_is_the_real_one_or_none(rule):
    costs, moves = RULES[rule]
    maze = Maze(OPEN, costs=costs, allow_zero=True)
    route, field = mazefast.solve(maze, moves=moves), mazefast.distances(maze, moves=moves)

    def played(*arguments, **options):
        return pickle.loads(pickle.dumps(render(*arguments, **options)))._scene.with_field().field

    assert np.array_equal(played(maze, route, moves=moves), field)
    guessed = played(maze, route)
    assert np.array_equal(guessed, field) if rule in ("costs by direction", "allow_zero") else guessed is None
    if costs is not None:
        assert played(OPEN, route, moves=moves) is None
        assert played(OPEN, mazefast.solve(OPEN, costs=costs, moves=moves), moves=moves) is None


@pytest.mark.parametrize("rule", list(RULES)[:4])
def test_a_line_down_the_middle_refuses_what_it_would_break(rule):
    costs, moves = RULES[rule]
    maze = Maze(OPEN, costs=costs)
    route = mazefast.solve(maze, moves=moves)
    for arguments, known in ((OPEN, route), None), ((maze, route.cells), moves):
        with pytest.raises(MazeError, match=f"cannot honour {rule}"):
            render(*arguments, centre=True, moves=known)


def test_a_line_down_the_middle_of_free_ground():
    hall = np.zeros((9, 40))
    free, paid = (Maze(hall, (0, 0), (0, 39), costs=hall + cost, allow_zero=True) for cost in (0, 1))
    lines = [render(maze, [(0, 0), (0, 39)], centre=True)._scene.centred for maze in (free, paid)]
    assert np.array_equal(*lines)
    assert lines[0][len(lines[0]) // 2, 0] == 4


@pytest.mark.parametrize("kind", ["image", "svg", "text"])
def test_a_long_slant_of_hexagons_that_is_nearly_all_margin_is_refused(kind):
    with pytest.raises(MazeError, match="save an .html"):
        getattr(render(np.zeros((100_000, 3)), moves=Moves(hexagonal="axial")), kind)()
