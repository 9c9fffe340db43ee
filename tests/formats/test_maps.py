"""Moving AI maps and .npy arrays."""

import io

import numpy as np
import pytest

from tests.formats.numeric.test_numbers import SAVINGS
from tests.formats.samples import format_of, loaded, picture, refusal

MAP = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"


@pytest.mark.parametrize("way", SAVINGS)
def test_a_moving_ai_map_has_its_own_alphabet_and_no_endpoints(way):
    assert picture(loaded(SAVINGS[way](MAP))) == "...#/###."
    assert format_of(SAVINGS[way](MAP)) == "movingai"


def test_a_moving_ai_map_may_be_untidy():
    assert picture(loaded("type octile \nwidth 4\nheight 2\nmap \n.GS@ \n\nOTW. \n")) == "...#/###."


def test_wall_can_open_water_and_is_ignored_when_meant_for_other_files():
    assert picture(loaded(MAP, wall="@OT")) == "...#/##.."
    assert picture(loaded(MAP, wall="1,9")) == "...#/###."


@pytest.mark.parametrize(
    ("old", "new", "cause", "line", "column"),
    [
        ("octile", "hex", "'hex'", 1, 6),
        ("height 2", "height two", "height H", 2, 1),
        ("height 2", "height 3", "ends after 2 rows", 6, 5),
        ("height 2", "height 1", "there are more", 6, 1),
        ("height 2", "height 1000000000", "limit", 3, 1),
        ("OTW.", "OTW", "3 cells", 6, 4),
        ("OTW.", "O?W.", "'\\?'", 6, 2),
        ("OTW.", "OéW.", "'é'", 6, 2),
    ],
)
def test_a_bad_moving_ai_map_is_refused_with_its_place(old, new, cause, line, column):
    error = refusal(MAP.replace(old, new), cause)
    assert (error.line, error.column) == (line, column)


def test_wall_lets_a_moving_ai_map_have_other_letters():
    other = MAP.replace(".GS@", ".E#@")
    refusal(other, "'#'.*--wall")
    assert picture(loaded(other, wall="@#")) == "..##/...."


def test_a_scenario_file_is_no_map():
    refusal("version 1\n0\ta.map\t4\t2\t0\t0\t1\t0\t1\n", "mazefast scen")


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("dtype", ["?", "u1", "<i4", ">i2", "f2", ">f8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_an_array_of_any_numbers_is_a_maze(dtype, order):
    assert picture(loaded(npy(np.array([[0, 7, 0], [0, 0, 0]], dtype, order=order)))) == "S#./..G"


def test_a_listed_value_is_compared_in_the_arrays_dtype():
    content = npy(np.float32([[0, -9999.9], [5, 0]]))
    assert picture(loaded(content, wall="-9999.9")) == "S#/.G"
    assert "no cell is -9999," in loaded(content, wall=-9999).notes[0]


def test_wall_lists_the_walls_of_an_array():
    assert picture(loaded(npy([[1, 0], [5, 1]]), wall=0)) == "S#/.G"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (npy(np.array([[{}, 1]], object)), "pickled"),
        (npy(np.zeros(3)), "1-D"),
        (npy([["a"]]), "numbers or bools"),
        (npy(np.zeros((0, 3))), "at least one cell"),
        (npy([[0, np.nan]]), "NaN"),
        (npy(np.zeros((3, 3)))[:-1], "ends before"),
        (npy(np.zeros((3, 3))).replace(b"(3, 3), }" + b" " * 10, b"(999999, 999999), }"), "limit"),
        (npy(np.zeros((3, 3)))[:30], "header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_array_is_refused(content, cause):
    refusal(content, cause)
