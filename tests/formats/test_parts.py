"""Texts with prose or code round a grid, or with several grids."""

import pytest

from tests.formats.samples import loaded, passes, picture, refusal
from tests.formats.test_objects import GRID, PICTURE

FIRST, SECOND = "#S###\n#   #\n###G#\n", "#####\nS # G\n#   #\n#####\n"
AMONG_OTHER_TEXT = {
    "Python": f"import sys\n\nmaze = {GRID}\nmoves = [[0, 1], [1, 0], [0, -1], [-1, 0]]\n\ndef main():\n    go(maze)\n",
    "Python strings": 'import sys\n\nrows = [\n    "S#..",\n    ".#.#",\n    "...G",\n]\nprint(solve(rows), 3)\n',
    "triple quotes": 'import sys\nMAZE = """S#..\n.#.#\n...G"""\nfor row in MAZE.split():\n    print(row[0:4])\n',
    "C": "#include <stdio.h>\nint m[3][4] = {\n {0,1,0,0},\n {0,1,0,1},\n {0,0,0,0}\n};\nint main() {\n return 0;\n}\n",
    "JavaScript": f"const maze = {GRID};\nfunction go(x) {{\n  return maze[x][0];\n}}\n",
    "Markdown": "# The task\n\nFind a way through:\n\n```\nS#..\n.#.#\n...G\n```\n\n1. Read it.\n2. Solve it.\n",
}
SEVERAL = {
    "an empty line": f"{FIRST}\n{SECOND}",
    "titles": f"Level 1\n{FIRST}Level 2\n{SECOND}",
    "a rule": f"{FIRST}==========\n{SECOND}",
    "size lines": f"2\n3 5\n{FIRST}4 5\n{SECOND}",
    "fences": f"First:\n```\n{FIRST}```\nand then:\n```\n{SECOND}```\n",
    "variables": f'easy = """\n{FIRST}"""\nhard = """\n{SECOND}"""\n',
}


@pytest.mark.parametrize("name", AMONG_OTHER_TEXT)
def test_prose_and_code_round_one_grid_are_passed_over(name):
    maze = loaded(AMONG_OTHER_TEXT[name])
    assert picture(maze) == PICTURE
    assert passes(maze) & {"parts", "captions"}


@pytest.mark.parametrize("name", SEVERAL)
def test_several_grids_are_listed_and_one_is_selected(name):
    refusal(SEVERAL[name], "holds 2 grids: 1: .*lines.*; 2: .*lines.*--select")
    assert loaded(SEVERAL[name], select=1) == loaded(FIRST)
    assert loaded(SEVERAL[name], select=2) == loaded(SECOND)


def test_a_grid_is_selected_by_its_variable():
    assert loaded(SEVERAL["variables"], select="hard") == loaded(SECOND)
    refusal(SEVERAL["variables"], "--select medium names none.*'easy'.*'hard'", select="medium")


def test_a_file_of_one_grid_has_only_a_first():
    assert loaded(FIRST, select=1) == loaded(FIRST)
    refusal(FIRST, "holds 1 grid", select=2)


def test_an_error_in_a_part_has_its_line_in_the_file():
    assert refusal("0 1 0\n0 0 0\n\n0 1 0\n0 9 0\n", "9 is not", select=2).line == 5


@pytest.mark.parametrize("row_end", ["/", ";", "\\n"])
def test_a_maze_on_one_line(row_end):
    maze = loaded(PICTURE.replace("/", row_end))
    assert (picture(maze), passes(maze)) == (PICTURE, {"rows"})
