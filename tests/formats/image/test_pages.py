"""Pictures as people have them: what the passes find, note and advise."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import mazefast
from tests.formats.samples import encoded, lattice, loaded, solved, thick_image

MAZE = lattice(8, 10)
PAGE = thick_image(MAZE.walls, 14, 2, 30)
GAPS = (30, 38), (159, 182)
STEPS = mazefast.solve(loaded(encoded(PAGE))).steps
CLOSED = np.pad(MAZE.walls[1:-1, 1:-1], 1, constant_values=True)


def middle(cell):
    """The x, y of a cell of `MAZE` on a page like `PAGE`."""
    return tuple(30 + 8 * index + 1 for index in cell[::-1])


def with_dots(image, *dots, radius=5):
    image = image.copy()
    for (x, y), colour in dots:
        ImageDraw.Draw(image).ellipse([x - radius, y - radius, x + radius, y + radius], colour)
    return image


def in_shadow(image, light=0.45):
    lit = np.asarray(image.filter(ImageFilter.GaussianBlur(0.6))) * np.linspace(0.9, light, image.width)[:, None]
    return Image.fromarray(lit.astype(np.uint8))


def passes(maze):
    return [note.partition(":")[0] for note in maze.notes]


def assert_ends(maze, start, goal, slack=3):
    assert (*maze.start, *maze.goal) == pytest.approx((*start, *goal), abs=slack)


@pytest.mark.parametrize(
    ("image", "name"),
    [
        (thick_image(MAZE.walls, 14, 2, 30, ink=(190, 190, 190)), "threshold"),
        (thick_image(MAZE.walls, 14, 2, 30, paper=(100, 100, 100)), "threshold"),
        (in_shadow(PAGE), "shadow"),
    ],
)
def test_the_threshold_comes_from_the_picture(image, name):
    maze = loaded(encoded(image))
    assert name in passes(maze)
    assert mazefast.solve(maze).steps == pytest.approx(STEPS, rel=0.05)
    for options in ({"threshold": 128}, {"literal": True}):
        assert name not in passes(loaded(encoded(image), **options))


def test_literal_takes_the_pixels_as_they_are():
    maze = loaded(encoded(PAGE), literal=True)
    assert np.array_equal(maze.walls, np.asarray(PAGE.convert("L")) < 128)
    assert (maze.start, maze.notes) == (None, ())


def white_over_nothing():
    image = Image.new("RGBA", PAGE.size, "white")
    image.putalpha(ImageOps.invert(PAGE.convert("L")))
    return image


@pytest.mark.parametrize(
    "image", [ImageOps.invert(PAGE), thick_image(MAZE.walls, 14, 2, 30, "lime", "black"), white_over_nothing()]
)
def test_light_walls_are_read_where_all_the_evidence_agrees(image):
    assert "polarity" in passes(loaded(encoded(image)))
    assert loaded(encoded(image)) == loaded(encoded(image), wall="light")
    assert mazefast.solve(loaded(encoded(image))).steps == STEPS


@pytest.mark.parametrize("dress", [encoded, lambda image: encoded(in_shadow(image, 0.35), "JPEG", quality=85)])
def test_green_is_the_start_wherever_it_lies(dress):
    first, last = middle((1, 1)), middle((15, 19))
    image = with_dots(thick_image(CLOSED, 14, 2, 30), (first, "red"), (last, "green"))
    assert_ends(loaded(dress(image)), last[::-1], first[::-1])


def test_marks_outside_name_their_gaps():
    assert_ends(loaded(encoded(with_dots(PAGE, ((38, 16), "red"), ((182, 174), "green")))), *GAPS[::-1])


@pytest.mark.parametrize("walls", [MAZE.walls, CLOSED])
def test_a_windows_bar_and_buttons_are_passed_over(walls):
    image = thick_image(walls, 14, 2, 30)
    image.paste((40, 40, 40), (0, 0, image.width, 16))
    image = with_dots(image, ((150, 8), "red"), ((168, 8), "gold"), ((186, 8), "lime"))
    first, last = middle((3, 3)), middle((15, 19))
    assert_ends(loaded(encoded(with_dots(image, (first, "lime"), (last, "red")))), first[::-1], last[::-1])


def test_one_entrance_leads_to_a_mark():
    walls = CLOSED.copy()
    walls[0, 1] = False
    maze = loaded(encoded(with_dots(thick_image(walls, 14, 2, 30), (middle((7, 9)), "red"))))
    assert_ends(maze, GAPS[0], middle((7, 9))[::-1])


@pytest.mark.parametrize("shift", range(0, 16, 2))
def test_a_drawn_route_is_floor_whichever_rows_it_runs_along(shift):
    image = PAGE.copy()
    ImageDraw.Draw(image).line([middle(cell) for cell in mazefast.solve(MAZE)], "red", 2)
    assert mazefast.solve(loaded(encoded(ImageOps.expand(image, (0, shift, 0, 50 - shift), "white")))).steps == STEPS


@pytest.mark.parametrize("quality", [50, 70, 90])
def test_the_colour_that_jpeg_leaves_in_thin_walls_is_no_mark(quality):
    image = thick_image(MAZE.walls, 14, 2, 30, (20, 30, 120), (250, 245, 225))
    assert_ends(loaded(encoded(image, "JPEG", quality=quality)), *GAPS)


def test_a_doorway_may_be_wider_than_the_disc():
    image = Image.new("1", (400, 400), 1)
    pen = ImageDraw.Draw(image)
    for ring, (first, last) in enumerate([(-77, 257), (-100, 235), *[(30 + 90 * n, 10 + 90 * n) for n in range(5)]]):
        pen.arc([20 + 22 * ring] * 2 + [380 - 22 * ring] * 2, first, last, 0, 2)
    pen.line([(20, 200), (44, 200)], 0, 2)
    maze = loaded(encoded(image))
    assert maze.walls[0, 0]
    assert mazefast.solve(maze, goal=(200, 200))


def floor_plan():
    """A hall with a crack in its wall, and crates whose slats look like small mazes."""
    walls = np.pad(np.zeros((150, 300), bool), 2, constant_values=True)
    walls[70, :2] = False
    for number in range(8):
        row, col = 40 + 50 * (number % 2), 100 + 45 * (number // 2)
        walls[row : row + 21, col : col + 21] = lattice(10, 10, number).walls
    return walls


@pytest.mark.parametrize(
    "walls",
    [
        floor_plan(),
        *(mazefast.generate((61, 81), algorithm=name, seed=2).walls for name in ("prim", "division", "rooms")),
    ],
)
@pytest.mark.parametrize(("scale", "margin"), [(1, 0), (1, 7), (3, 0), (3, 20)])
def test_no_floor_is_lost_where_no_maze_has_an_outer_wall(walls, scale, margin):
    walls = walls.repeat(scale, 0).repeat(scale, 1)
    maze = loaded(encoded(Image.fromarray(~np.pad(walls, margin))))
    assert np.array_equal(maze.walls[margin:, margin:][: len(walls), : walls.shape[1]], walls)
    assert maze.goal is None


def test_an_endpoint_that_is_given_outside_is_led_in_by_its_gap(tmp_path):
    maze, result = loaded(encoded(PAGE)), solved(encoded(PAGE), tmp_path, start=(22, 38))
    assert result.steps == mazefast.solve(maze, (22, 38)).steps == STEPS + 8
    assert result.open_cells == np.count_nonzero(~maze.walls)
    with pytest.raises(mazefast.FormatError, match=r"\(5, 200\) is outside the outer wall.*literal=True"):
        mazefast.solve(maze, (5, 200))
