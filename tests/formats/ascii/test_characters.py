import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazefast
from mazefast._formats import plain
from tests.formats.numeric.test_numbers import SAVINGS
from tests.formats.samples import (
    box_drawing,
    format_of,
    lattice,
    line_drawing,
    loaded,
    picture,
    refusal,
    spelled,
    underscore_drawing,
)
from tests.grids import grids

STYLES = {
    **{f"{wall} on blanks": lambda walls, wall=wall: spelled(walls, " ", wall) for wall in "#%*Xx@█▓■WO+1H0"},
    **{f"# on {floor}": lambda walls, floor=floor: spelled(walls, floor, "#") for floor in ".-_o0O·"},
    "1 on dots": lambda walls: spelled(walls, ".", "1"),
    "w on c": lambda walls: spelled(walls, "c", "w"),
    "x on *": lambda walls: spelled(walls, "*", "x"),
    "shades": lambda walls: spelled(walls, "░", "█"),
    "emoji": lambda walls: spelled(walls, "⬜\ufe0f", "⬛\ufe0f"),
    "emoji on blanks": lambda walls: spelled(walls, "  ", "🧱"),
    "no-break spaces": lambda walls: spelled(walls, "\xa0", "#"),
    "double blocks": lambda walls: spelled(walls, "  ", "██"),
    "double hashes": lambda walls: spelled(walls, "  ", "##"),
    "brackets": lambda walls: spelled(walls, "  ", "[]"),
    "spaced": lambda walls: spelled(walls, ".", "#", " "),
    "spaced blanks": lambda walls: spelled(walls, " ", "#", " "),
    "commas": lambda walls: spelled(walls, ".", "#", ","),
    "empty fields": lambda walls: spelled(walls, "", "X", ";"),
    "quoted fields": lambda walls: spelled(walls, '" "', '"#"', ","),
    "tabs": lambda walls: spelled(walls, ".", "#", "\t"),
    "double spaced": lambda walls: spelled(walls, " ", "#").replace("\n", "\n\n"),
    "half blocks": lambda walls: "".join(
        "".join(" ▀▄█"[upper + 2 * lower] for upper, lower in zip(*pair, strict=True)) + "\n"
        for pair in np.pad(walls, ((0, 1), (0, 0))).astype(int).reshape(-1, 2, walls.shape[1])
    ),
    "+-+": lambda walls: line_drawing(walls, dash="-"),
    "+--+": line_drawing,
    "+ - +": lambda walls: line_drawing(walls, dash=" - "),
    "tall rooms": lambda walls: line_drawing(walls, dash="-----", height=2),
    "micromouse": lambda walls: line_drawing(walls, "o", "---"),
    "dots for posts": lambda walls: line_drawing(walls, ".", "--"),
    "stars for posts": lambda walls: line_drawing(walls, "*", "--"),
    "no posts": lambda walls: line_drawing(walls, " ", "-"),
    "I for bars": lambda walls: line_drawing(walls, ":", "--", "I"),
    "stripped": lambda walls: "".join(line.rstrip() + "\n" for line in line_drawing(walls).splitlines()),
    "indented drawing": lambda walls: "".join(f"    {line}\n" for line in line_drawing(walls).splitlines()),
    "box": box_drawing,
    "narrow box": lambda walls: box_drawing(walls, 1),
    "compact box": lambda walls: box_drawing(walls, 1, compact=True),
    "tight box": lambda walls: box_drawing(walls, 0, compact=True),
    "underscores": underscore_drawing,
    "wide underscores": lambda walls: underscore_drawing(walls, 2),
}


@pytest.mark.parametrize("style", STYLES)
def test_every_style_saved_in_every_way_is_the_same_maze(style):
    for seed, (way, saved) in enumerate(SAVINGS.items()):
        maze = lattice(3 + seed % 4, 4 + seed % 5, seed)
        assert picture(loaded(saved(STYLES[style](maze.walls)))) == picture(maze), way


@pytest.mark.parametrize("style", STYLES)
def test_every_style_at_a_larger_size(cpu_path, style):
    maze = lattice(20, 70)
    text = STYLES[style](maze.walls)
    assert loaded(text) == maze
    assert format_of(text) == "ascii"


@pytest.mark.parametrize(
    "frame",
    [
        "11 15\n{}",
        "15 11\n{}",
        "5 7\n{}",
        "11\n15\n{}",
        "15 11\n0 1\n10 13\n{}",
        "# A comment\n# and a second\n{}",
        "#\n# A comment\n#\n{}",
        "// level one\n\n{}\nMade by me\n",
        "##########################\n# The maze of the South  #\n##########################\n\n{}",
        "Maze\n====\n{}===============\n",
        "迷路\n{}",
        "{}---------------\n",
        "{} \n",
    ],
)
def test_captions_are_not_rows(frame):
    maze = lattice()
    for style in ("# on blanks", "# on .", "+--+"):
        assert loaded(frame.format(STYLES[style](maze.walls))) == maze, style


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        *(
            (f"#{goal}#/# #/#{start}#", "#G#/#.#/#S#")
            for start, goal in ["SE", "SG", "sf", "St", "AB", "pg", "P.", "^E"]
        ),
        ("%%%%/%PG%/%%%%", "####/#S.#/####"),
        ("%%%%%/%P..%/%%%%%", "#####/#S..#/#####"),
        ("#S #/#  #", "#S.#/#..#"),
        ("# G#/#  #", "#.G#/#..#"),
        ("E#S  E/ #### /      ", ".#S..G/.####./......"),
        ("S#E/##E", "S#G/##."),
        ("S S/# G", ".../#.G"),
        ("S E/# G", "S../#.."),
        ("S a/b#E", "S../.#G"),
        ("S/# #/  G", "S../#.#/..G"),
        ("S #//# G", "S.#/.../#.G"),
        ("S.# /... /#.G ", "S.#/.../#.G"),
        ("  S#./  ..G", "##S#./##..G"),
        ("######/S    G/######", "######/S....G/######"),
        ("#S###/# X #/#####", "#S###/#.G.#/#####"),
        ("+---+/|S#G|/|   |/+---+", "#####/#S#G#/#...#/#####"),
        ("+-+-+/|S|G|/+ + +/|   |/+-+-+", "#####/#S#G#/#.#.#/#...#/#####"),
        ("+--+--+/|SG   |/+  +  +/|  |  |/+--+--+", None),
        (" S/+  +--+/|     |/+--+  +/     E", "#S###/#...#/###G#"),
        ("+--+--+/S     E/+--+--+", "#####/S...G/#####"),
        ("██████████/██SS    ██/██████G ██", "#####/#S..#/###G#"),
        ("## ####/#     #/      #/#### ##", "##S####/#.....#/......#/####G##"),
        ("###   ###/#       #/#        /#########", "###.S.###/#.......#/#.......G/#########"),
        (" ## ## /#     #/#     #/ ### # ", ".##S##./#.....#/#.....#/.###G#."),
    ],
)
def test_marks_and_small_grids(rows, expected):
    if expected is None:
        refusal(rows.replace("/", "\n"), "--wall")
    else:
        assert picture(loaded(rows.replace("/", "\n"))) == expected


@given(walls=grids(6, 12).filter(lambda walls: walls.size > 1), data=st.data())
def test_the_short_cut_for_plain_files_changes_nothing(walls, data):
    letters = np.where(walls, "#", ".")
    letters.flat[data.draw(st.permutations(range(walls.size)))[:2]] = "S", "G"
    text = "".join("".join(row) + "\n" for row in letters).encode()
    assert plain.parse(text)
    assert loaded(text) == loaded(text, format="ascii")


@pytest.mark.parametrize(
    "text", ["S#\n.G", "S#.\n.G\n", "S#\n\n.G\n", "S\n#.G\n", "SS\n.G\n", "S#\r\n.G\r\n", "S #\n..G\n"]
)
def test_the_short_cut_leaves_all_else_to_the_passes(text):
    assert plain.parse(text.encode()) is None


def framed(maze, floor=" "):
    return spelled(np.pad(maze.walls, ((1, 1), (3, 2))), floor, "#")


@pytest.mark.parametrize("title", ['My maze\n""\n', "My maze" + "," * 14 + "\n" + "," * 14 + "\n"])
def test_a_spreadsheet_of_characters_may_have_a_title(title):
    assert loaded(title + spelled(lattice().walls, "", "#", ",")) == lattice()


def test_a_blank_margin_is_closed():
    maze = lattice()
    found = loaded(framed(maze))
    assert np.array_equal(found.walls, np.pad(maze.walls, ((1, 1), (3, 2)), constant_values=True))
    assert (found.start, found.goal) == ((1, 4), (11, 16))


def test_labels_in_the_margin_are_no_marks():
    rows = ["         #######", "START-->   #   #", "         # # # #", "         #   #   <--EXIT", "         #######"]
    maze = loaded("\n".join(rows))
    assert (maze.start, maze.goal, mazefast.solve(maze).steps) == ((1, 9), (3, 15), 12)


@pytest.mark.parametrize("label", ["### ### <-- start", "### ###  IN"])
def test_a_label_does_not_make_a_caption_of_the_top_wall(label):
    assert picture(loaded(f"{label}\n#     #\n# #####\n")).startswith("###S###")


def test_a_double_spaced_maze_keeps_its_solid_top_wall():
    assert picture(loaded("####\n\n#SG#\n\n####\n")) == "####/#SG#/####"


def test_nothing_is_closed_round_a_mark_outside_or_on_a_drawn_floor():
    maze = lattice()
    plain = np.pad(maze.walls, ((1, 1), (3, 2)))
    assert np.array_equal(loaded("S" + framed(maze)[1:-2] + "G", literal=True).walls, plain)
    assert np.array_equal(loaded(framed(maze, ".")).walls, plain)


def test_a_round_margin_is_closed():
    radius = np.hypot(*np.mgrid[-10:11, -10:11])
    walls = (np.abs(radius - 9.5) < 0.8) | (np.abs(radius - 4) < 0.8)
    walls[:2, 10] = walls[-2:, 10] = False
    maze = loaded(spelled(walls, " ", "#"))
    assert (maze.start, maze.goal) == ((0, 10), (20, 10))
    assert np.array_equal(maze.walls, walls | (radius > 10.2))


def test_strewn_walls_have_no_margin():
    rng = np.random.default_rng(0)
    for _ in range(200):
        walls = rng.random(rng.integers(10, 40, 2)) < rng.uniform(0.05, 0.7)
        assert np.array_equal(loaded(spelled(walls, " ", "#")).walls, walls)


def test_wall_gives_the_characters():
    assert picture(loaded("S.~\n ..\n  G\n", wall=".")) == "S#./.##/..G"
    assert picture(loaded("SFFF\nFHFH\nHFFG\n", wall="H")) == "S.../.#.#/#..G"
    assert picture(loaded("S~#\n.~G\n", wall=["#", "~"])) == "S##/.#G"
    assert picture(loaded("000 0\n0   0\n0 000\n", wall=0)) == "###S#/#...#/#G###"
    assert picture(loaded("1,,1\n1,,\n1,1,1\n", wall="1", format="ascii")) == "#S#/#.G/###"
    refusal("S#\n.G\n", "none of the characters", wall="Z")


@pytest.mark.parametrize("post", "oO.")
def test_a_row_of_round_posts_needs_no_dash(post):
    text = "o---o---o\n| S     |\no   o   o\n|   | G |\no---o---o\n".replace("o", post)
    assert picture(loaded(text)) == "#####/#S..#/#.#.#/#.#G#/#####"


def test_rooms_may_differ_a_little_in_size():
    text = "+--+--+---+\n|S    |   |\n+--+  +   +\n|         |\n|        E|\n+--+--+---+\n"
    assert picture(loaded(text)) == "#######/#S..#.#/###.#.#/#....G#/#######"


def test_a_floor_plan_with_doors_keeps_a_cell_a_character():
    text = "+-----+------+\n|S    |      |\n|           G|\n+-----+------+\n"
    assert picture(loaded(text)) == "##############/#S....#......#/#...........G#/##############"


@pytest.mark.parametrize(
    "text",
    [
        "['S', '#', ' ']\n[' ', ' ', 'G']\n",
        '[["S","█"," "],[" "," ","G"]]',
        "char maze[2][3] = {\r\n  {'S', '#', ' '},\r\n  {' ', ' ', 'G'},\r\n};\r\n",
        'rows = [\n    "S#.",\n    "..G",\n]\n',
        "/*\nS#.\n..G\n*/\n",
    ],
)
def test_the_punctuation_of_source_code_is_no_cell(text):
    assert picture(loaded(text)) == "S#./..G"


@pytest.mark.parametrize("wall", "XxW")
def test_a_run_of_one_letter_under_a_size_line_is_a_wall(wall):
    assert picture(loaded("7 3\n" + "### ###\n".replace("#", wall) * 3)) == "###S###/###.###/###G###"


def test_a_doubtful_character_is_accepted_only_where_it_cannot_matter():
    assert picture(loaded("#####\n#S G#\n#~~~#\n#####\n")) == "#####/#S.G#/#...#/#####"
    for doubtful in "~*":
        error = refusal("#######\n#S???G#\n#     #\n#######\n".replace("?", doubtful), "--wall")
        assert (error.line, error.column) == (2, 3)


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("S . .\n.   .\n... G\n", "--wall", 1),
        ("SFFF\nFHFH\nFFFH\nHFFG\n", "--wall", 2),
        ("7 5\n#####\n#S G#\n#####\n", "7 x 5.*3 x 5", 1),
        ("#####\n#S  #\n\n#  G#\n#####\n", "2 grids.*remove what parts them", 4),
        ("## ##\n#   #\n## ##\nSolved\n## ##\n#   #\n## ##\n", "2 grids.*--select", 5),
        ("#####\n#S\t#\n# G #\n#####x\n", "tab", 2),
        ("#####\n#S\x07G#\n#####\n", "x07", 2),
        ("█████\n█S G█\n█████\n".encode("cp437"), "UTF-8", 1),
        ("+--+--+--+\n|  |  |  |\n+  +  +  +\n|   |    |\n+--+--+--+\n", "out of step", 4),
        (" ___\n|S _|\n|_ G|\n", "out of step", 2),
        ("@.TTT\n..TTT\n@.TTT\n@.T..\n", "'T'.*--wall", 1),
        ("S.BB#\n#.BB#\n#BB.G\n", "'B'.*--wall", 1),
        ("S.WWWW\n..WW*W\n.WWW.G\n", "--wall", 1),
        ("2 4\n# ##\n# ##\n2 4\n## #\n## #\n", "2 grids.*--select", 4),
        ("['#####',\n\n '#S~G#',\n '#~~~#',\n '#   #',\n '#####']", "'~'.*--wall", 3),
        ("['S', '#']\n[' ', 'G']\n[' ', 7]\n", "source code", 1),
        ("Dear reader,\nthis is a letter.\n", "no maze", None),
        (" \n\n", "empty", None),
    ],
)
def test_what_cannot_be_told_is_refused(text, cause, line):
    assert refusal(text, cause).line == line
