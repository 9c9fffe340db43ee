"""JSON objects."""

import json

import pytest

from tests.formats.samples import format_of, loaded, passes, picture, refusal, solved

GRID = [[0, 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0]]
ROWS = ["S#..", ".#.#", "...G"]
PICTURE = "S#../.#.#/...G"


def cells(make):
    return [[make(cell) for cell in row] for row in GRID]


DOCUMENTS = {
    "a key": {"name": "level one", "maze": GRID},
    "nested": {"data": {"level": {"tiles": GRID}}},
    "in a list": [{"id": 7, "grid": GRID}],
    "strings": {"tags": ["easy", "small"], "rows": ROWS},
    "one string": {"maze": "\n".join(ROWS)},
    "characters": {"maze": [list(row) for row in ROWS]},
    "truths": {"walls": cells(bool)},
    "words": {"maze": cells(["path", "wall"].__getitem__)},
    "flat": {"width": 4, "height": 3, "data": [cell for row in GRID for cell in row]},
    "rows by number": {"0": GRID[0], "1": GRID[1], "2": GRID[2]},
    "a row in each object": {"maze": [{"row": row} for row in GRID]},
    "a string in each object": [{"maze": row} for row in ("S#..", ".#.#", "...G")],
    "with its route": {"maze": GRID, "path": [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [2, 3]]},
    "is a wall": cells(lambda cell: {"isWall": bool(cell), "visited": False}),
    "is walkable": {"grid": cells(lambda cell: {"walkable": not cell})},
    "has a type": {"grid": cells(lambda cell: {"type": "wall" if cell else "empty"})},
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_the_one_grid_among_the_values_is_read(name):
    for indent, frame in (None, "{}"), (2, "{}\n"), (1, "```json\n{}\n```\n"), (None, "// level one\n{}"):
        text = frame.format(json.dumps(DOCUMENTS[name], indent=indent))
        assert (picture(loaded(text)), format_of(text)) == (PICTURE, "json")


@pytest.mark.parametrize(
    "ends",
    [
        {"start": [0, 3], "goal": [2, 0]},
        {"start": [3, 0], "end": [0, 2]},
        {"start": ["0", "3"], "goal": [2.0, 0.0]},
        {"start": {"x": 3, "y": 0}, "exit": {"row": 2, "col": 0}},
        {"startX": 3, "startY": 0, "goal_row": 2, "goal_col": 0},
        {"meta": {"entry": "0,3", "target": "(2, 0)"}},
    ],
)
def test_endpoints_beside_the_grid_are_read(ends):
    assert picture(loaded(json.dumps({"maze": GRID, **ends}))) == ".#.S/.#.#/G..."


def test_a_pair_that_fits_one_way_round_is_noted():
    assert passes(loaded(json.dumps({"maze": GRID, "start": [3, 0], "end": [0, 2]}))) == {"endpoints"}


@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ({"start": [0, 2], "goal": [2, 2]}, "row, col or x, y"),
        ({"start": [1, 1], "goal": [2, 2]}, "no open cell"),
        ({"start": 2, "goal": 8}, "no one pair"),
        ({"start": [None, 0], "goal": [0, 0]}, "'start' is no one pair"),
        ({"mouse": [0, 2], "cheese": [2, 1]}, "not read"),
    ],
)
def test_endpoints_in_doubt_are_never_replaced_by_the_corners(tmp_path, ends, cause):
    result = solved(json.dumps({"maze": GRID, **ends}), tmp_path)
    assert result.status == "bad-endpoints"
    assert cause in result.message


def test_several_grids_are_listed_and_one_is_selected():
    text = json.dumps({"easy": [[0, 0, 0], [0, 0, 0]], "hard": GRID})
    refusal(text, r"2 grids: 1: 'easy' \(2 x 3\); 2: 'hard' \(3 x 4\); pick one with --select")
    assert {picture(loaded(text, select=select)) for select in (2, "2", "hard")} == {PICTURE}
    refusal(text, "--select 3 names none", select=3)


def test_an_object_a_line_is_a_list():
    text = "".join(json.dumps({"maze": maze}) + "\n" for maze in (GRID[::-1], GRID))
    assert picture(loaded(text, select=2)) == PICTURE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"name": "x", "size": [3, 4]}', "no value in the JSON is a grid"),
        ('{"maze": [[0, 1, 0],\n [0, 0, 0]}', "line 2, column 11: the JSON cannot be read"),
        ('{"maze": [[0, 1, 0], [0, 0]]}', "'maze', row 2: this row has 2 cells"),
        ('{"maze": [[0, 1, 0], [0, null, 0], [0, 0, 0]]}', "row 2"),
        ('{"maze": [[{"a": 1}, {"a": 0}], [{"a": 0}, {"a": 0}]]}', "says neither"),
        ('{"a": ' + "9" * 5000 + "}", "too long"),
        ('{"a": [' + "{}, " * 100_000 + "{}]}", "over 100,000 values"),
    ],
    ids=range(7),
)
def test_bad_json_is_refused(text, cause):
    refusal(text, cause)


def test_a_long_object_is_refused_before_it_is_parsed():
    refusal('{"a": "' + "x" * (1 << 25), "at most 33,554,432 bytes")
