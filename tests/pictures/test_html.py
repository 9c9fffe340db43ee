"""The table and the viewer, in a real browser."""

import io

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast import Maze, render
from mazefast._pictures import palette
from mazefast._pictures.picture import Picture
from mazefast._pictures.scene import Scene
from tests.grids import drawn

MAZE = Maze(drawn(".#...#./.#.#.##/...#..."))
ROUTE, FIELD = mazefast.solve(MAZE), mazefast.distances(MAZE)


@pytest.fixture
def show(visit, tmp_path):
    def opened(picture):
        picture.save(tmp_path / "maze.html")
        page = visit(tmp_path / "maze.html")
        page.wait_for_selector("table, body[data-ready]")
        return page

    return opened


def of_cells(page, expression):
    return page.eval_on_selector_all("tr", f"rows => rows.map(row => [...row.cells].map(cell => {expression}))")


def place(page, row, col):
    """Where on the page the viewer has the centre of a cell."""
    x, y = page.evaluate(f"centre({row}, {col})")
    box = page.locator("#view").bounding_box()
    return x + box["x"], y + box["y"]


def readout(page, row, col):
    page.mouse.move(*place(page, row, col))
    return page.inner_text("#readout")


def screenshot(page):
    page.evaluate("new Promise(requestAnimationFrame)")
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def cell_colours(page):
    shot, (left, top), zoom = screenshot(page), place(page, 0, 0), page.evaluate("view.zoom")
    return np.array([[shot.getpixel((left + col * zoom, top + row * zoom)) for col in range(7)] for row in range(3)])


def assert_shows(page, picture):
    """A cell may be one shade of heat away from the PNG's."""
    assert np.abs(cell_colours(page) - np.asarray(picture.image())).max() <= 12


@pytest.mark.parametrize(("labels", "pattern", "caption"), [("cells", "{0},{1}", "row,col"), ("xy", "{1},{0}", "x,y")])
def test_the_classic_table(show, labels, pattern, caption):
    route = mazefast.random_route((21, 31), seed=1)
    page = show(render(np.zeros((21, 31)), route, labels=labels))
    assert of_cells(page, "cell.innerText") == [[pattern.format(row, col) for col in range(31)] for row in range(21)]
    assert caption in page.inner_text("caption")
    looks = np.array(of_cells(page, "getComputedStyle(cell).color + getComputedStyle(cell).backgroundColor"))
    assert np.argwhere(looks == "rgb(255, 255, 255)rgb(255, 0, 0)").tolist() == sorted(route.cells.tolist())
    assert np.abs(np.array(of_cells(page, "cell.offsetWidth - cell.offsetHeight"))).max() <= 2


def test_a_line_parts_route_cells_that_only_touch(show):
    page = show(render(np.zeros((2, 2)), [(0, 0), (1, 0), (1, 1), (0, 1)], labels="cells"))
    assert of_cells(page, "getComputedStyle(cell).borderRightColor == 'rgb(255, 255, 255)'") == [[1, 0], [0, 0]]


@pytest.mark.parametrize(
    ("route", "field", "first_row"),
    [
        (ROUTE.cells[::-1], None, "12||6|5|4||"),
        (ROUTE, FIELD, "0||6|7|8||"),
        (None, None, "0||6|7|8||"),
        (None, FIELD * 1.25, "0||7.5|8.75|10||"),
    ],
)
def test_step_labels(show, route, field, first_row):
    page = show(render(MAZE, route, field=field, labels="steps"))
    assert "|".join(of_cells(page, "cell.innerText")[0]) == first_row


def test_a_table_has_the_colours_of_the_png(show):
    picture = render(Maze(MAZE, None, None), field=FIELD, scale=1, labels="cells")
    backgrounds = of_cells(show(picture), r"getComputedStyle(cell).backgroundColor.match(/\d+/g).map(Number)")
    assert backgrounds == np.asarray(picture.image()).tolist()


@pytest.mark.parametrize("labels", [None, "cells"])
def test_a_title_stays_text(show, labels):
    title = "<b>&.map</title></script><img src=x>$body"
    page = show(Picture(Scene.of(MAZE, labels=labels, title=title)))
    assert page.title() == page.inner_text("h1, caption b") == title
    assert page.locator("img").count() == 0


def test_the_viewer_shows_the_cells_and_reads_them_out(show):
    page = show(render(MAZE, ROUTE))
    assert_shows(page, render(MAZE, ROUTE, scale=1))
    assert [readout(page, *cell) for cell in [(0, 0), (0, 1), (2, 1), (0, 6), (2, 6), (-1, 0)]] == [
        "row 0, col 0 · distance 0 · start",
        "row 0, col 1 · wall",
        "row 2, col 1 · distance 3 · on the route",
        "row 0, col 6 · unreached",
        "row 2, col 6 · distance 12 · goal",
        "",
    ]
    page.check("#show-heat")
    page.uncheck("#show-route")
    assert_shows(page, render(MAZE, field=FIELD, scale=1))


def test_the_viewer_measures_diagonally_when_the_route_does(show):
    board = np.zeros((4, 4))
    page = show(render(board, mazefast.solve(board, diagonal=True)))
    assert readout(page, 2, 1) == "row 2, col 1 · distance 2.41"


def test_the_viewer_of_a_maze_without_a_start_has_no_playback(show):
    page = show(render(Maze(MAZE, None, None)))
    assert readout(page, 0, 0) == "row 0, col 0 · open"
    assert page.is_hidden("#play")


def test_the_viewer_broadens_a_route_in_wide_corridors(show):
    walls = np.zeros((100, 400), bool)
    walls[::20] = True
    page = show(render(walls, mazefast.solve(walls, (50, 0), (50, 399))))
    shot = screenshot(page)
    reds = [shot.getpixel(place(page, row, 200))[1] < 128 for row in (45, 49, 50, 51, 55)]
    assert reds == [False, True, True, True, False]


def test_the_viewer_and_the_table_join_waypoints(show):
    board, waypoints = np.zeros((3, 7)), [(0, 0), (2, 6)]
    page = show(render(board, waypoints))
    shot = screenshot(page)
    assert {shot.getpixel(place(page, col / 3, col)) for col in range(1, 6)} == {tuple(palette.PALETTE[palette.ROUTE])}
    page = show(render(board, waypoints, labels="cells"))
    assert np.nonzero(of_cells(page, "cell.matches('.route')"))[0].tolist() == [0, 0, 1, 1, 1, 2, 2]


def test_the_viewer_shows_a_background_under_the_heat(show):
    background = Image.linear_gradient("L").resize((7, 3))
    page = show(render(MAZE, background=background))
    assert_shows(page, render(MAZE, background=background))
    page.check("#show-heat")
    assert_shows(page, render(MAZE, field=FIELD, background=background))


def test_the_viewer_searches_by_the_costs(show):
    maze = Maze(MAZE, costs=np.arange(1, 22).reshape(3, 7))
    page = show(render(maze))
    assert_shows(page, render(maze, scale=1))
    assert readout(page, 2, 0) == "row 2, col 0 · distance 23"


def test_the_search_spreads(show):
    page = show(render(MAZE, field=FIELD))
    page.fill("#time", "0.5")
    reached = (cell_colours(page) != palette.PALETTE[palette.FLOOR]).any(axis=2) & ~MAZE.walls
    assert np.argwhere(reached != ((FIELD >= 0) & (FIELD <= 6))).tolist() == [list(MAZE.goal)]
    assert page.inner_text("#reach") == "6"
    page.click("#play")
    page.wait_for_function("reach.value == '12' && play.textContent == 'Play'")
    assert_shows(page, render(MAZE, field=FIELD, scale=1))


def test_the_slider_is_a_key_to_the_whole_heat(show):
    key = show(render(MAZE, field=FIELD)).evaluate("time.style.backgroundImage")
    assert key.endswith(f"rgb{tuple(palette.PALETTE[-1].tolist())})")


def test_a_million_cells_pan_and_zoom(show):
    maze = mazefast.generate((1001, 1001), "kruskal", seed=1)
    route, field = mazefast.solve(maze), mazefast.distances(maze)
    page = show(render(maze, route, field=field))
    assert page.locator("*").count() < 50
    fitted = screenshot(page).crop((0, 50, 900, 640))
    row, col = route[len(route) // 2]
    red, green, blue = screenshot(page).getpixel(place(page, row, col))
    assert red > 1.5 * max(green, blue)

    before = place(page, row, col)
    page.mouse.move(*before)
    page.mouse.wheel(0, -1500)
    page.wait_for_function("view.zoom > 10")
    assert np.allclose(place(page, row, col), before, atol=32)
    assert readout(page, row, col) == f"row {row}, col {col} · distance {field[row, col]} · on the route"

    x, y = place(page, row, col)
    page.mouse.down()
    page.mouse.move(x + 60, y - 40)
    page.mouse.up()
    assert np.allclose(place(page, row, col), (x + 60, y - 40), atol=1)
    assert screenshot(page).getpixel(place(page, row, col)) == tuple(palette.PALETTE[palette.ROUTE])

    page.keyboard.press("0")
    assert np.abs(np.asarray(screenshot(page).crop((0, 50, 900, 640)), int) - fitted).mean() < 0.1
