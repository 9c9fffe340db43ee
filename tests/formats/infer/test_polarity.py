"""Which of 0 and 1, or of dark and light, is the wall; and what is no wall at all."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mazefast
from tests.formats.samples import encoded, lattice, loaded, passes, refusal, solved, spelled, thick_image

MAZE = lattice(6, 8, 3)
CLOSED = np.pad(MAZE.walls[1:-1, 1:-1], 1, constant_values=True)
FIRST, LAST = (1, 1), (11, 15)
STEPS = mazefast.solve(CLOSED, FIRST, LAST).steps


def marked(values, start=FIRST, goal=LAST):
    values = np.array(values, int)
    values[start], values[goal] = 2, 3
    return "".join(" ".join(map(str, row)) + "\n" for row in values)


def test_marks_do_not_switch_off_the_doubt_about_zero():
    maze = loaded(marked(~CLOSED))
    assert (maze, "polarity" in passes(maze)) == (mazefast.Maze(CLOSED, FIRST, LAST), True)
    assert loaded(marked(~CLOSED), wall=1).walls[2, 1:-1].tolist() == (~CLOSED)[2, 1:-1].tolist()


def test_evidence_that_disagrees_gives_both_options():
    refusal(spelled(MAZE.walls, "1", "0"), "use --wall 0 if it is, and --wall 1 if not")
    refusal(marked([[0, 1, 1, 0], [0, 0, 1, 0], [1, 1, 1, 1], [0, 0, 0, 0]], (0, 0), (3, 3)), "--wall 0 if")


def test_an_unsolvable_maze_and_an_open_field_are_in_no_doubt():
    walls = CLOSED.copy()
    walls[:, 8] = True
    assert mazefast.solve(loaded(marked(walls))) is None
    field = np.zeros((9, 9), bool)
    field[2:7, 4] = True
    assert mazefast.solve(loaded(marked(field, (4, 3), (4, 5)))).steps == 8


def test_two_obstacles_on_the_border_of_a_floor_of_1s_are_no_gaps():
    field = np.zeros((7, 7), bool)
    field[[0, 2, 2, 4, 4, 6], [3, 1, 5, 2, 4, 3]] = True
    refusal(spelled(field, "1", "0"), "use --wall 0 if it is, and --wall 1 if not")
    assert mazefast.solve(loaded(spelled(field, "1", "0"), wall=0)).steps == 12
    assert mazefast.solve(loaded("1 0 1 1 1\n" * 2 + "1 1 1 1 1\n" + "1 1 1 0 1\n" * 2)) is None


def test_thin_light_lines_need_no_outer_wall_to_raise_the_doubt(tmp_path):
    content = encoded(thick_image(MAZE.walls[1:-1, 1:-1], 2, 14, 0, "white", "black"))
    assert "wall='light'" in solved(content, tmp_path, farthest=True).message
    assert solved(content, tmp_path, farthest=True, wall="light").status == "solved"
    with pytest.raises(mazefast.EndpointError, match="wall='light'"):
        mazefast.farthest(loaded(content))


def test_ground_that_holds_both_marks_is_not_the_outside():
    image = Image.new("RGB", (100, 100), "black")
    pen = ImageDraw.Draw(image)
    pen.arc([10, 10, 90, 90], 200, 160, "white", 2)
    pen.arc([30, 30, 70, 70], 20, 340, "white", 2)
    image.putpixel((0, 0), (0, 255, 0))
    image.putpixel((99, 99), (255, 0, 0))
    assert mazefast.solve(loaded(encoded(image))).steps == 198


def test_colour_that_runs_on_into_the_walls_is_no_mark():
    walls = np.asarray(thick_image(CLOSED, 14, 3, 0).convert("L")) == 0
    shade = np.add.outer(*(np.linspace(0, 0.5, side) for side in walls.shape))[..., None]
    colours = walls[..., None] * (shade * [220, 240, 100] + (1 - shade) * [200, 0, 120])
    maze = loaded(encoded(Image.fromarray(colours.astype(np.uint8))), wall="light")
    assert (maze.start, maze.walls.tolist()) == (None, walls.tolist())


def test_a_drawn_route_is_floor_however_thick():
    plain = thick_image(CLOSED, 19, 1, 0, paper=(220, 220, 220))
    image = plain.copy()
    ImageDraw.Draw(image).line([(10 * col, 10 * row) for row, col in mazefast.solve(CLOSED, FIRST, LAST)], "#f0c", 9)
    assert np.array_equal(loaded(encoded(image)).walls, loaded(encoded(plain)).walls)


@pytest.mark.parametrize(("rule", "wall"), [(0, 0), (0, 45), (255, 0)])
def test_rules_between_all_tiles_are_neither_walls_nor_floor(rule, wall):
    tiles = np.where(CLOSED[..., None], [wall] * 3, [235, 235, 250]).astype(np.uint8)
    tiles[FIRST], tiles[LAST] = (0, 180, 0), (255, 0, 0)
    colours = tiles.repeat(16, 0).repeat(16, 1)
    colours[::16] = colours[:, ::16] = rule
    maze = loaded(encoded(Image.fromarray(colours)))
    truth = mazefast.solve(CLOSED.repeat(16, 0).repeat(16, 1), maze.start, maze.goal).steps
    assert ("rules" in passes(maze), mazefast.solve(maze).steps) == (True, pytest.approx(truth, rel=0.1))


def tiled(walls, wall, floor, marks=(FIRST, LAST)):
    tiles = np.where(walls[..., None], [wall] * 3, [floor] * 3).astype(np.uint8)
    tiles[marks[0]], tiles[marks[1]] = (0, 255, 0), (255, 0, 0)
    return tiles.repeat(12, 0).repeat(12, 1)


def test_marks_that_only_the_light_walls_would_join_raise_the_doubt():
    content = encoded(Image.fromarray(tiled(CLOSED, 255, 0)))
    refusal(content, "use --wall light if it is")
    assert mazefast.solve(loaded(content, wall="light")).steps == pytest.approx(12 * STEPS, rel=0.25)


def on_a_dark_page(colours, margin):
    return encoded(Image.fromarray(np.pad(colours, [(margin, margin), (margin, margin), (0, 0)])))


@pytest.mark.parametrize("has_route", [False, True])
def test_a_dark_page_round_light_walls_is_no_outer_wall(has_route):
    image = Image.fromarray(tiled(CLOSED, 255, 0))
    cells = mazefast.solve(CLOSED, FIRST, LAST).cells[1:-1]
    ImageDraw.Draw(image).line([*(12 * cells[:, ::-1] + 6).ravel().tolist()] * has_route, "yellow", 3)
    content = on_a_dark_page(np.asarray(image), 12)
    refusal(content, "use --wall light if it is")
    assert mazefast.solve(loaded(content, wall="light")).steps == pytest.approx(12 * STEPS, rel=0.25)


def test_a_dark_page_round_a_light_corridor_is_no_floor():
    ring = CLOSED.copy()
    ring[[1, -2], 1:-1] = ring[1:-1, [1, -2]] = False
    content = on_a_dark_page(tiled(ring, 0, 255), 90)
    assert loaded(content) == loaded(content, wall="dark")


def test_a_mark_that_is_sealed_in_speaks_for_the_other_reading():
    cave = np.ones((20, 20), bool)
    cave[2:5, 2:5] = cave[3, 3:16] = cave[3:17, 15] = False
    refusal(marked(~cave, (3, 3), (16, 15)), "by the marks and the route, 0 may be the wall")
    refusal(encoded(Image.fromarray(tiled(cave, 255, 0, [(3, 3), (16, 15)]))), "light may be the wall")


def test_a_rule_along_the_edge_closes_no_gap():
    shades = np.pad(np.where(MAZE.walls, 0, 255).astype(np.uint8).repeat(16, 0).repeat(16, 1), (0, 1))
    shades[::16] = shades[:, ::16] = 0
    maze = loaded(encoded(Image.fromarray(shades)))
    assert (maze.start[0], maze.goal[0]) == (0, len(shades) - 1)


def test_a_mask_of_0_and_1_is_black_and_white():
    assert loaded(encoded(Image.fromarray((~MAZE.walls).view(np.uint8)))) == MAZE


def test_a_sealed_goal_within_an_outer_wall_is_no_doubt():
    walls = CLOSED.copy()
    walls[-3:, -3:] = True
    assert mazefast.solve(loaded(encoded(Image.fromarray(tiled(walls, 0, 255))))) is None


def test_no_route_slips_along_a_light_rule_at_the_edge():
    field = np.zeros((13, 17), bool)
    field[:, 8] = field[5, :] = field[::3, ::3] = True
    colours = np.pad(tiled(field, 0, 255), [(0, 1), (0, 1), (0, 0)])
    colours[::12] = colours[:, ::12] = 160
    assert mazefast.solve(loaded(encoded(Image.fromarray(colours)))) is None


def test_a_stroke_from_mark_to_mark_is_a_route_though_it_touches_the_few_walls():
    field = np.zeros((13, 17), bool)
    field[2:4, 3:6] = field[8, 11:15] = True
    colours = tiled(field, 0, 255)
    colours[12:24, 24:192] = colours[12:132, 180:192] = 0, 0, 255
    assert np.array_equal(loaded(encoded(Image.fromarray(colours))).walls, field.repeat(12, 0).repeat(12, 1))
