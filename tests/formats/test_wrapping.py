"""What stands round every row alike: quotes, brackets, the rules of a table, labels."""

import pandas as pd
import pytest

from tests.formats.numeric.test_numbers import SAVINGS
from tests.formats.samples import lattice, loaded, passes, picture, refusal, spelled


def each(form, between="", first=0):
    return lambda rows: "".join(form.format(between.join(row), at) + "\n" for at, row in enumerate(rows, first))


def frame(rows):
    return pd.DataFrame(map(list, rows))


def ruled(rows):
    rule = "+---" * len(rows[0]) + "+\n"
    return rule + each("| {0} |", " | ")(rows).replace("\n", "\n" + rule)


WRAPPINGS = {
    "strings": each('    "{0}",'),
    "joined strings": lambda rows: "String maze =\n" + each('    "{0}\\n" +')(rows)[:-3] + ";\n",
    "calls": each('maze.append(list("{0}"))'),
    "YAML": lambda rows: "name: one\nmaze:\n" + each("- '{0}'")(rows),
    "YAML lists": each("- [{0}]", ", "),
    "Rust": lambda rows: "let maze = vec![\n" + each("    vec!['{0}'],", "', '")(rows) + "];\n",
    "bars": each("{0}", "|"),
    "Markdown": lambda rows: each("| {0} |", " | ")(rows).replace("\n", "\n" + "|---" * len(rows[0]) + "|\n", 1),
    "ruled table": ruled,
    "numbers with a colon": each("{1}: {0}", first=1),
    "named rows": each("Row {1}: {0}", " "),
    "lettered rows": lambda rows: "".join(f"{chr(65 + at)} {' '.join(row)}\n" for at, row in enumerate(rows)),
    "comments": each("{0}  // row {1}", " "),
    "tags": lambda rows: "<pre>" + "\n".join(rows) + "</pre>\n",
    "a title in the first row": lambda rows: "Maze: " + "\n".join(rows) + "\n",
}
OF_CHARACTERS = {
    "Java": each("[{0}]", ", "),
    "Go": each("[{0}]", " "),
    "numbered lines": each("{1:6}\t{0}", first=1),
    "numbers at the right": each("{0} {1}"),
    "a pandas CSV": lambda rows: frame(rows).to_csv(),
    "a printed frame": lambda rows: frame(rows).to_string(),
}


@pytest.mark.parametrize("name", WRAPPINGS | OF_CHARACTERS)
def test_wrapped_rows_are_the_same_maze(name):
    maze = lattice(6, 7)
    for floor, wall in [" #", ".#", *["01"] * (name in WRAPPINGS)]:
        text = (WRAPPINGS | OF_CHARACTERS)[name](spelled(maze.walls, floor, wall).splitlines())
        for way in "as it is", "CRLF", "BOM", "empty lines":
            found = loaded(SAVINGS[way](text))
            assert found == maze, (floor, way)
        assert "wrapping" in passes(found)


def test_a_literal_reading_keeps_it():
    assert loaded('"S#"\n".#"\n".G"\n', literal=True, wall="#").shape == (3, 4)


def test_an_error_names_the_line_of_the_file():
    assert refusal("| 0 | 1 | 0 |\n|---|---|---|\n| 0 | 9 | 0 |\n| 0 | 0 | 0 |\n", "9 is not").line == 3


def test_a_line_drawing_is_no_table():
    assert picture(loaded("+-+-+-+\n|S|.|.|\n+ + + +\n|.|.|.|\n+ + + +\n|. . G|\n+-+-+-+\n")).count("/") == 6


def test_a_route_never_slips_through_the_commas_between_walls():
    refusal("S,#,.,..\n.,#,.,..\n.,.,G,..\n", "',' seems to part the cells")
    refusal(spelled(lattice().walls, ".", "#", ",").replace(".", "..", 1), "',' seems to part the cells")
    refusal("S,#,.,..\n.,#,.,..\n.,.,G,..\n", "',' seems to part the cells", wall="#")
