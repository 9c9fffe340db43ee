"""Every pass says what it did, `literal` turns it off, and the advice in a message works when it is followed."""

import pickle

import numpy as np
import pytest

import mazefast
from mazefast._base.advice import as_flags
from tests.formats.samples import lattice, line_drawing, loaded, npz, passes, picture, refusal, solved, spelled

MAZE = lattice()
STEPS = mazefast.solve(MAZE).steps
HASHES, NUMBERS = spelled(MAZE.walls, " ", "#"), spelled(MAZE.walls, "0", "1", " ")
INDENTED = spelled(np.pad(MAZE.walls, ((0, 0), (4, 0))), " ", "#")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("captions", "My maze\n" + HASHES),
        ("captions", "My maze\n" + NUMBERS),
        ("labels", ",0,1,2\n0,0,1,0\n1,0,0,0\n"),
        ("labels", "      #####\nIN--> #S G#\n      #####\nOUT-> #####\n"),
        ("indent", INDENTED.lstrip()),
        ("alphabet", spelled(MAZE.walls, " ", "X")),
        ("cell width", line_drawing(MAZE.walls)),
        ("cell width", spelled(MAZE.walls, "  ", "██")),
        ("cell width", spelled(MAZE.walls, ".", "#", "  ")),
        ("outline", INDENTED),
        ("marks", "2 0\n1 3\n"),
        ("marks", "E#S  E\n      \n"),
        ("endpoints", HASHES),
        ("endpoints", NUMBERS),
    ],
)
def test_a_pass_that_changes_the_reading_leaves_a_note(name, text):
    assert name in passes(loaded(text))


@pytest.mark.parametrize("format", ["matrix", "ascii", "image", "npz"])
def test_a_saved_maze_has_no_notes(tmp_path, format):
    mazefast.save(MAZE, tmp_path / "maze", format=format)
    assert mazefast.load(tmp_path / "maze").notes == ()


def test_notes_are_no_part_of_equality_and_are_pickled():
    maze = loaded(HASHES)
    assert (maze, hash(maze)) == (MAZE, hash(MAZE))
    assert pickle.loads(pickle.dumps(maze)).notes == maze.notes != MAZE.notes


def test_a_literal_reading_has_a_cell_for_each_character_or_number():
    for text, options, expected in [
        ("  ###\n  S G\n", {}, "..###/..S.G"),
        ("####  ##\n##    ##\n##  ####\n", {}, "####..##/##....##/##..####"),
        ("+-+\n|S|\n+ +\n", {"wall": "+-|"}, "###/#S#/#.#"),
        ("1 0 1\n1 0 1\n1 0 1\n", {}, "#.#/#.#/#.#"),
        ("0 1 2\n0 0 0\n", {"wall": 1}, "S#./..G"),
    ]:
        maze = loaded(text, literal=True, **options)
        assert (picture(maze), maze.notes) == (expected, ())
    refusal("X X\nX X\n", "--wall", literal=True)
    refusal("2 0\n1 3\n", "2 is not 0 or 1", literal=True)


def test_a_value_that_is_named_as_a_wall_is_no_label():
    assert picture(loaded("0,0,0\n1,0,0\n2,0,0\n", wall=[1, 2])) == "S../#../#.G"


@pytest.mark.parametrize(
    "content",
    [
        "# 0 = wall, 1 = path\n1 0 1\n1 1 1\n",
        "1,0,1\n1,1,1\nHere 0s are obstacles.\n",
        "wall: 0\n[[1, 0, 1],\n [1, 1, 1]]\n",
        '{"wall": 0, "grid": [[1, 0, 1], [1, 1, 1]]}',
        '{"legend": {"0": "wall", "1": "path"}, "grid": [[1, 0, 1], [1, 1, 1]]}',
        '{"passable": [[true, false, true], [true, true, true]]}',
        npz(free=[[1, 0, 1], [1, 1, 1]]),
    ],
    ids=range(7),
)
def test_a_file_may_say_that_zero_is_the_wall(content):
    maze = loaded(content)
    assert (picture(maze), "alphabet" in passes(maze)) == ("S#./..G", True)
    assert picture(loaded(content, wall=1)) == "#.#/###"


@pytest.mark.parametrize("legend", ["1 = wall, 0 = path", "path: 0 - wall: 1", "free = 0, wall = 1", "walls: 0"])
def test_other_legends_change_nothing(legend):
    assert picture(loaded(f"# {legend}\n0 1 0\n0 0 0\n")) == "S#./..G"


def test_a_doubt_is_judged_by_the_endpoints_in_use(tmp_path):
    text = "#######\n#S G  #\n#~~~~ #\n#     #\n#######\n"
    assert solved(text, tmp_path).steps == 2
    assert "'~' could be a wall" in solved(text, tmp_path, goal=(3, 1)).message


def test_the_goal_is_the_nearest_to_the_start_in_use(tmp_path):
    assert solved("E S     E\n", tmp_path, start=(0, 7)).goal_col == 8


def test_the_one_gap_is_the_endpoint_that_is_missing(tmp_path):
    result = solved("# ###\n#   #\n#####\n", tmp_path, goal=(1, 3))
    assert (result.start_row, result.start_col, result.steps) == (0, 1, 3)


def test_a_notch_in_the_outer_wall_is_no_gap():
    rows = "###   ###", "# #   # #", "# ##### #", "        #", "#### ####"
    maze = loaded("\n".join(rows))
    assert (maze.start, maze.goal) == ((3, 0), (4, 4))


@pytest.mark.parametrize(
    ("text", "advice", "options"),
    [
        (spelled(MAZE.walls, "1", "0", " "), "--wall 0", {"wall": 0}),
        (spelled(MAZE.walls, "1", "0").replace("1", "S", 1), "--wall 0", {"wall": 0}),
        (spelled(MAZE.walls, "0", "255", ","), "255 (94) and 0 (71): list those that are walls", {"wall": 255}),
        (spelled(MAZE.walls, "", "1", ","), "--from ascii", {"format": "ascii"}),
        (spelled(MAZE.walls, "F", "T"), "'T' (94) and 'F' (71): give the walls", {"wall": "T"}),
        (f"{HASHES}\n{HASHES}", "--select", {"select": 2}),
        (f"11 15\n0 1\n10 13\n{NUMBERS}", "--start and --goal", {"start": MAZE.start, "goal": MAZE.goal}),
    ],
    ids=range(7),
)
def test_advice_is_right_for_the_file(tmp_path, text, advice, options):
    message = as_flags(solved(text, tmp_path).message)
    assert advice in message.partition("--farthest")[0]
    assert "--wall 1," not in message
    assert solved(text, tmp_path, **options).steps == STEPS


def test_info_shows_what_was_read_and_inferred(cli):
    assert cli("info", "-", input="X XX\nX  X\nXX X\n").stdout.splitlines() == [
        "format   ascii",
        "shape    3 x 4, 4 cells open",
        "regions  1",
        "start    (0, 1)",
        "goal     (2, 2)",
        "note     alphabet: the walls are 'X'; --wall gives others",
        "note     endpoints: (0, 1) and (2, 2) are the gaps in the outer wall; --start and --goal name others",
    ]
