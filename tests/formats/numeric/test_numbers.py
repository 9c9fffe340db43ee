import gzip
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazefast
from mazefast._formats import plain
from tests.formats.samples import format_of, lattice, loaded, picture, refusal, spelled
from tests.grids import grids

WALLS = np.array([[0, 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0]])
PICTURE = "S#../.#.#/...G"
BODY = spelled(WALLS, "0", "1", " ")
CSV = spelled(WALLS, "0", "1", ",")


def savetxt(**options):
    file = io.StringIO()
    np.savetxt(file, WALLS, **options)
    return file.getvalue()


SPELLINGS = {
    "header": "3 4\n" + BODY,
    "no header": BODY,
    "columns first": "4 3\n" + BODY,
    "header with a comma": "3,4\n" + CSV,
    "header with an x": "3x4\n" + BODY,
    "header on two lines": "3\n4\n" + BODY,
    "header with a comment": "3 4  # rows, cols\n" + BODY,
    "six numbers": "3 4 0 0 2 3\n" + BODY,
    "six numbers, x first": "4 3 0 0 3 2\n" + BODY,
    "one line": "3 4\n" + BODY.replace("\n", " "),
    "wrapped": "3 4\n0 1 0 0 0\n1 0 1 0 0\n0 0\n",
    "a cell a line": "3 4\n" + BODY.replace(" ", "\n"),
    "packed": BODY.replace(" ", ""),
    "packed under a header": "3 4\n" + BODY.replace(" ", ""),
    "tabs": BODY.replace(" ", "\t"),
    "semicolons": BODY.replace(" ", ";"),
    "aligned": "  " + BODY.replace(" ", "   ").replace("\n", " \n  "),
    "comma and blank": CSV.replace(",", ", "),
    "trailing commas": CSV.replace("\n", ",\n"),
    "quoted": spelled(WALLS, '"0"', '"1"', ","),
    "floats": spelled(WALLS, "0.0", "1.0", ","),
    "decimal commas": spelled(WALLS, "0,00", "1,00", ";"),
    "truths": spelled(WALLS, "false", "TRUE", ","),
    "savetxt": savetxt(),
    "savetxt with comments": savetxt(fmt="%d", header="3 4", footer="the end"),
    "titles": "Maze 1\nby me, 2024-01-05\n\n" + BODY + "-------\nThat is all\n",
    "title with numbers": "Size: 3 4\n" + BODY + "Total 2 2\n",
    "mixed separators": "0,1;0,0\n0\t1 0,1\n0;0;0;0\n",
    "comments": "# one\n// two\n3 4\n0 1 0 0\n# between rows\n0 1 0 1\n0 0 0 0\n#####\n",
    "double spaced": "\n\n" + BODY.replace("\n", "\n\n"),
    "spreadsheet": "sep=,\nMy maze,,,,,\n,,,,,\n," + CSV.replace("\n", ",\n,") + ",,,,\n",
    "pandas": ",0,1,2,3\n0,0,1,0,0\n1,0,1,0,1\n2,0,0,0,0\n",
    "pandas with empty rows": ",0,1,2,3\n0,0,1,0,0\n,,,,\n1,0,1,0,1\n\n2,0,0,0,0\n",
    "pandas twice": "Unnamed: 0,0,1,2,3\n0,0,1,0,0\n1,0,1,0,1\n2,0,0,0,0\n",
    "pandas without index": "0,1,2,3\n" + CSV,
    "pandas without header": "0,0,1,0,0\n1,0,1,0,1\n2,0,0,0,0\n",
    "pandas with names": ",a,b,c,d\n0,0,1,0,0\n1,0,1,0,1\n2,0,0,0,0\n",
    "pandas printed": "   0  1  2  3\n0  0  1  0  0\n1  0  1  0  1\n2  0  0  0  0",
    "R": '"","V1","V2","V3","V4"\n"1",0,1,0,0\n"2",0,1,0,1\n"3",0,0,0,0\n',
    "json": json.dumps(WALLS.tolist()),
    "indented json": json.dumps(WALLS.tolist(), indent=2),
    "json truths": json.dumps((WALLS > 0).tolist()),
    "json strings": json.dumps(WALLS.astype(str).tolist()),
    "python": f"maze = {WALLS.tolist()}\n",
    "a list a line": "".join(f"{row}\n" for row in WALLS.tolist()),
    "numpy printed": str(WALLS.astype(float)),
    "numpy repr": repr(WALLS.astype(np.uint8)),
    "C": "int maze[3][4] = {\n  {0, 1, 0, 0},\n  {0, 1, 0, 1},\n  {0, 0, 0, 0},\n};\n",
}
SAVINGS = {
    "as it is": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "no last newline": lambda text: text.rstrip("\n"),
    "empty lines": lambda text: f"\n\n{text}\n\n\n",
    "fence": lambda text: f"```text\n{text.rstrip()}\n```\n",
    "trailing blanks": lambda text: text.replace("\n", "  \n"),
    "title": lambda text: f"Labyrinthe numéro un\n{text}",
    "closing rule": lambda text: f"{text.rstrip()}\n{'-' * 40}\n",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_saved_in_every_way_is_the_same_maze(name):
    for way, saved in SAVINGS.items():
        assert picture(loaded(saved(SPELLINGS[name]))) == PICTURE, way


@pytest.mark.parametrize(
    ("name", "format"), [("header", "matrix"), ("pandas", "csv"), ("semicolons", "csv"), ("json", "json")]
)
def test_the_format_is_named(name, format):
    assert format_of(SPELLINGS[name]) == format


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 1\n0\n", "S"),
        ("1 1\n0 0\n", "##/.."),
        ("1 2\n0 0\n", "SG"),
        ("2 2\n0 1\n0 0\n", "S#/.G"),
        ("2\n0 1\n0 0\n", "S#/.G"),
        ("1 1 0 0 0 0\n0 0 0 0 0 0\n", "##..../......"),
        ("10\n00\n", "#./.."),
        ("0\n1\n0\n", "S/#/G"),
        (",0,1\n0,0,1\n1,0,0\n", "S#/.G"),
        (",0\n0,0\n1,0\n", "S/G"),
        ("   0  1\n0  0  1\n1  0  0\n", "S#/.G"),
        ("0 1 2\n0 0 3\n", ".#S/..G"),
        ("0 0 0\n1 1 0\n2 0 3\n", ".../##./S.G"),
        ("3 0\n1 2\n", "G./#S"),
        ("1,201,0\n200,1,0\n", "#G./S#."),
        ("F 0 1\n0 1 S\n", "G.#/.#S"),
        ("11e1\n1001\n1s11\n", "##G#/#..#/#S##"),
        ("111\n120\n131\n", "###/#S./#G#"),
        ("1 0 1 1\n1 0 0 1\n1 1 0 1\n", "#S##/#..#/##G#"),
        ("1 0 1 1\n0 0 0 1\n1 1 0 1\n", "#.##/...#/##.#"),
        ("0 0\n0 1\n", "../.#"),
    ],
)
def test_headers_labels_marks_and_endpoints(text, expected):
    assert picture(loaded(text)) == expected


@pytest.mark.parametrize("wall", ["1,9", "9 1", [1, 9], (1.0, "9"), np.array([1, 9])])
def test_wall_lists_the_values_that_are_walls(wall):
    assert picture(loaded("0 9 5\n1 5 0\n", wall=wall)) == "S#./#.G"


def test_wall_can_turn_the_meaning_round_and_keeps_marks():
    assert picture(loaded("1 0\n1 1\n", wall=0)) == "S#/.G"
    assert picture(loaded("3 255 7\n7 0 2\n", wall="255")) == "G#./..S"
    refusal("0 1\n0 0\n", "lists none", wall="#")


@pytest.mark.parametrize("header", ["2 2 0 1 1 1", "2 2 7 0 1 1", "2 2 -1 -1 1 1"])
def test_a_stated_endpoint_that_is_unusable_is_missing_and_can_be_given(header):
    maze = loaded(f"{header}\n0 1\n0 0\n")
    assert (maze.start, maze.goal) == (None, (1, 1))
    with pytest.raises(mazefast.EndpointError):
        mazefast.solve(maze)
    assert mazefast.solve(maze, (0, 0)).steps == 2


@pytest.mark.parametrize(
    ("text", "cause", "line", "column"),
    [
        ("3 4\n0 1 0 0\n0 1 0 1\n", "ends early.*3 x 4.*2 x 4", 3, 8),
        ("3 4\n0 1 0 0\n0 1 0 1\n0 0", "2 cells.*3 x 4", 4, 4),
        ("3 4\n", "3 x 4.*missing", 1, 1),
        ("3 4\n0 1 0\n0 1 0 1\n0 0 0 0\n", "3 cells", 2, 6),
        ("3 4\n0 1 0 0\n0 1 0\n0 0 0 0\n", "3 cells", 3, 6),
        ("3 4\n0 1 0\n0 1 0 1 0\n0 0 0 0\n", "3 cells", 2, 6),
        ("3 4\n0 1 0 0\n0 1 x 1\n0 0 0 0\n", "'x'", 3, 5),
        ("3 4\n0 1 0 0\n0 1x0 1\n0 0 0 0\n", "'1x0'", 3, 3),
        ("3 4\n0 1 0 0\n0 1 0 1\n0 0 0 \0\n", "x00", 4, 7),
        ("3 4\r\n0 1 0 0\r\n0 é 0 ?\r\n0 0 0 0\r\n", "'é'", 3, 3),
        ("Start: 2 2\n" + BODY, "'Start:'", 1, 1),
        ("0 1 oops 0\n0 1 0 1\n", "'oops'", 1, 5),
        ("0 1 0 0\n0 1 0 1\n? ? ? ?\n", "'\\?'", 3, 1),
        ("0 1 0 0\n0 1 0\n", "3 cells.*first has 4", 2, 6),
        ("0 1 0\n0 nan 0\n", "'nan'", 2, 3),
        ("0 1 0\n0 9 0\n", r"0 \(4\), 1 \(1\) and 9 \(1\).*--wall$", 2, 3),
        ("0 2 0\n3 4 0\n", "--wall", 1, 3),
        ("0 0.5 0\n0 0.5 0\n", "--wall", 1, 3),
        ("#DIV/0!,1,0\n0,0,0\n", "#DIV", 1, 1),
        ("0,1,0\n#N/A,0,0\n0,0,0\n", "#N/A", 2, 1),
        ("# 1 0\n0 0 0\n", "'#'", 1, 1),
        (",0,1,2\n0,0,0,0\nx,0,0,0\n", "counts the rows", 3, 1),
        ("0,1,0\n0,,0\n", "empty", 2, 3),
        ("0,1,0\n,1,0\n", "empty", 2, 1),
        ("0101\n01 01\n", "separator", 2, 3),
        ("5 5\n" + BODY, "5 x 5.*3 x 4", 1, 1),
        ("3 4 5\n" + BODY, "3 4 5.*3 x 4", 1, 1),
        ("-3 4\n" + BODY, "-3 x 4", 1, 1),
        ("1000000000 1000000000\n0 1\n", "limit", 1, 1),
        ("1000000000 999999999\n0 1\n1 0\n", "limit", 1, 1),
        (BODY + "\n" + BODY, "2 grids", 5, 1),
        (",0,1,2\n0,0,0,0\n1,0,0,0\n2,0,0,0\n3,0,0,0\n5,0,0,0\n", "counts the rows", 6, 1),
        ("[[0, 1],\n [0, 0]", "ends", 2, 8),
        ("[[0, 1],\n [0, ", "ends", 2, 6),
        ("[[0, 1],\n [0]]", "1 cell", 2, 4),
        ("[[0, 1],\n [0, null]]", "'null'", 2, 6),
        ("[[0, 1], 1, [0, 0]]", "expected a row", 1, 10),
        ("[[0, 1], []]", "row", 1, 10),
        ("[[[0], [1]]]", "no value.*is a grid", None, None),
        ("[0, 1, 0]", "flat", 1, 1),
    ],
)
def test_bad_input_is_refused_with_its_place(text, cause, line, column):
    error = refusal(text, cause)
    assert (error.line, error.column) == (line, column)


@pytest.mark.parametrize("between", [" ", ",", ""])
def test_every_byte_of_a_wide_file_is_checked(cpu_path, between):
    text = spelled(lattice(1, 40).walls, "0", "1", between)
    for at in range(len(text)):
        refusal(text[:at] + "?" + text[at + 1 :], format="matrix")


@given(walls=grids(8, 40), header=st.sampled_from(["", "{} {}\n", "{1} {0}\n", "{} {} 0 0 1 1\r\n"]), data=st.data())
def test_the_short_cut_for_plain_files_changes_nothing(walls, header, data):
    text = header.format(*walls.shape) + spelled(walls, "0", "1", data.draw(st.sampled_from(" ,")))
    at = data.draw(st.integers(0, len(text)))
    text = (text[:at] + data.draw(st.text("01 ,\n2#", max_size=2)) + text[at + data.draw(st.integers(0, 2)) :]).encode()
    if plain.parse(text):
        assert loaded(text) == loaded(text, format="matrix")


def test_the_limit_counts_cells_exactly(cpu_path):
    text = spelled(lattice(3, 50).walls, "0", "1", " ")
    for content in (text, text.replace(" ", ""), "7 101\n" + text, json.dumps(lattice(3, 50).walls.tolist())):
        assert loaded(content, max_cells=707).shape == (7, 101)
        refusal(content, "over the limit of 706 cells; --max-cells", max_cells=706)


@pytest.mark.parametrize("caption", ["start = (0, 0), goal = (2, 3)", "# Start: 1 1, End: 4 3"])
def test_a_caption_may_agree_with_the_corners(caption):
    assert picture(loaded(f"{caption}\n{BODY}")) == PICTURE


@pytest.mark.parametrize(("text", "line"), [(f"# goal = (0, 3)\n{BODY}", 1), (f"{BODY}Start position: 0 2\n", 4)])
def test_a_caption_that_gives_other_endpoints_leaves_them_missing(text, line):
    with pytest.raises(mazefast.EndpointError, match=f"line {line} says"):
        mazefast.solve(loaded(text))
