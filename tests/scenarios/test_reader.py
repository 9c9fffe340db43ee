import codecs
import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast import FormatError
from mazefast._scenarios.reader import read_problems

TEXT = "version 1\n3\tmaps/yard.map\t5\t2\t4\t0\t0\t1\t4.41421\n0\tmaps/yard.map\t5\t2\t1\t1\t1\t1\t0\n"


def test_x_is_the_column():
    problems = read_problems(TEXT.encode())
    assert problems.maps == ["maps/yard.map"] * 2
    assert (problems.lines.tolist(), problems.buckets.tolist()) == ([2, 3], [3, 0])
    assert problems.shapes.tolist() == [[2, 5]] * 2
    assert (problems.starts.tolist(), problems.goals.tolist()) == ([[0, 4], [1, 1]], [[1, 0], [1, 1]])
    assert problems.expected.tolist() == [4.41421, 0]


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.encode("utf-16"),
        gzip.compress(TEXT.encode(), mtime=0),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", "\r\r\n").encode(),
        TEXT.replace("\n", "\t\n").encode(),
        TEXT.replace("\t", "  ").replace("version 1", "Version 1.0").encode(),
        TEXT.replace("4.41421", "441.421E-02").rstrip().encode(),
    ],
    ids=range(9),
)
def test_other_spellings_read_the_same(data):
    for ours, plain in zip(read_problems(data), read_problems(TEXT.encode()), strict=True):
        assert np.array_equal(ours, plain)


def test_comments_blank_lines_and_joined_files_keep_their_line_numbers():
    assert read_problems(f"# two files\n\n{TEXT}\n{TEXT}".encode()).lines.tolist() == [4, 5, 8, 9]


def test_between_tabs_a_name_may_hold_blanks():
    assert read_problems(TEXT.replace("yard", "back yard").encode()).maps[0] == "maps/back yard.map"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("0 a.map 5 2 0 0 1 1", "expected 9 fields.*not 8"),
        ("0 a.map 5 2 0 0 1 1 2 2", "not 10"),
        ("x a.map 5 2 0 0 1 1 2", "bucket must be a whole number.*'x'"),
        ("0 a.map 5 2 -1 0 1 1 2", "start x must be"),
        ("0 a.map 5 2 0 0.5 1 1 2", "start y must be"),
        ("0 a.map 5 2 0 0 1 ² 2", "goal y must be"),
        ("0 a.map 2147483648 2 0 0 1 1 2", "width must be"),
        (f"0 a.map 5 {'9' * 5000} 0 0 1 1 2", r"height must be.*9\.\.\.'$"),
        ("0 a.map 5 2 5 0 1 1 2", "the start, x 5 and y 0, is outside a map of width 5 and height 2"),
        ("0 a.map 5 2 0 0 1 2 2", "the goal, x 1 and y 2, is outside"),
        *((f"0 a.map 5 2 0 0 1 1 {length}", "length must be") for length in ("nan", "1e999", "-1", "1,5", "1_0")),
        ("version 2", "version '2' is not known"),
    ],
    ids=lambda text: text[:30],
)
def test_a_broken_line_is_named(line, message):
    with pytest.raises(FormatError, match=message) as caught:
        read_problems((TEXT + line).encode(), "yard.scen")
    assert (caught.value.path, caught.value.line) == ("yard.scen", 4)


@pytest.mark.parametrize("data", [b"", b"\n\n", b"type octile\n", TEXT.partition("\n")[2].encode()])
def test_the_version_line_is_needed(data):
    with pytest.raises(FormatError, match="starts with 'version 1'"):
        read_problems(data)


VOXELS = "version 1\nold hall.3dmap\n0 1 2 3 4 5 5.19615242 1.000\n"


@pytest.mark.parametrize(("name", "path"), [("old hall.3dmap", None), ("hall", "a.3DSCEN")])
def test_a_voxel_file_names_its_map_once(name, path):
    problems = read_problems((2 * VOXELS).replace("old hall.3dmap", name).encode(), path)
    assert (problems.maps, problems.lines.tolist()) == ([name] * 2, [3, 6])
    assert (problems.starts.tolist(), problems.goals.tolist()) == ([[0, 1, 2]] * 2, [[3, 4, 5]] * 2)
    assert problems.expected.tolist() == [5.19615242] * 2


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        (VOXELS + "0 1 3 4 5.1 1", "expected 8 fields.*not 6", 4),
        (VOXELS + "0 1 -2 3 4 5 5.1 1", "start z must be", 4),
        (VOXELS + "0 1 2 3 4 5 nan 1", "length must be", 4),
        (VOXELS.replace("old hall.3dmap\n", ""), "the map's name comes after the version", 2),
    ],
    ids=range(4),
)
def test_a_broken_voxel_line_is_named(text, message, line):
    with pytest.raises(FormatError, match=message) as caught:
        read_problems(text.encode(), "a.3dscen")
    assert caught.value.line == line


@given(st.integers(0, len(TEXT)), st.integers(0, 4), st.binary(max_size=4))
def test_damage_gives_cells_on_the_map_or_a_format_error(place, dropped, added):
    try:
        problems = read_problems(TEXT.encode()[:place] + added + TEXT.encode()[place + dropped :])
    except FormatError:
        return
    for cells in (problems.starts, problems.goals):
        assert ((cells >= 0) & (cells < problems.shapes)).all()
