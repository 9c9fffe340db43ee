"""Moving AI maps, ROS maps and .npy arrays."""

import io

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast._formats import ros_image_of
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
    refusal(other, "'E'.*--wall")
    assert picture(loaded(other, wall="@#")) == "..##/...."


def test_a_scenario_file_is_no_map():
    refusal("version 1\n0\ta.map\t4\t2\t0\t0\t1\t0\t1\n", "mazefast scen")


@pytest.fixture
def ros_map(tmp_path):
    (tmp_path / "maps").mkdir()
    Image.fromarray(np.array([[254, 205, 0], [0, 50, 254]], np.uint8)).save(tmp_path / "maps" / "a.pgm")

    def write(**changes):
        settings = {"image": "a.pgm", "resolution": 0.05, "origin": [0, 0, 0], "free_thresh": 0.196} | changes
        path = tmp_path / "maps" / "a.yaml"
        path.write_text("".join(f"{key}: {value}\n" for key, value in settings.items() if value is not None))
        return path

    return write


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, ".##/##."),
        ({"free_thresh": 0.25}, "..#/##."),
        ({"free_thresh": "25e-2", "mode": "scale", "negate": "false"}, "..#/##."),
        ({"negate": 1}, "##./.##"),
    ],
)
def test_a_ros_map_is_open_below_its_threshold(ros_map, changes, expected):
    assert picture(mazefast.load(ros_map(**changes))) == expected


def test_a_ros_map_in_colour_takes_the_mean_and_no_transparent_pixel(ros_map):
    path = ros_map(image="b.png", free_thresh=0.34)
    pixels = [[(255, 255, 0, 255), (0, 255, 0, 255), (255, 255, 255, 0)]]
    Image.fromarray(np.array(pixels, np.uint8)).save(path.with_name("b.png"))
    with open(path) as file:
        assert picture(mazefast.load(file)) == ".##"


def test_an_image_whose_absolute_path_is_gone_is_found_beside_the_yaml(ros_map, tmp_path):
    expected = mazefast.load(ros_map())
    assert mazefast.load(ros_map(image=tmp_path / "elsewhere" / "a.pgm")) == expected


def test_the_image_of_a_ros_map_can_be_asked_for(ros_map, tmp_path):
    assert ros_image_of(ros_map()) == tmp_path / "maps" / "a.pgm"
    assert ros_image_of(ros_map(image="[")) is None
    assert ros_image_of(tmp_path / "absent.yaml") is None


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"image": "gone.pgm"}, "gone.pgm.*no such file"),
        ({"image": "."}, "no such file"),
        ({"image": "a.yaml"}, "cannot be read"),
        ({"image": 7}, "names a file"),
        ({"free_thresh": None}, "free_thresh"),
        ({"free_thresh": "low"}, "free_thresh"),
        ({"mode": "raw"}, "'raw'"),
        ({"origin": "!!python/name:len"}, "YAML cannot be read"),
        ({"origin": "2001-13-01"}, "YAML cannot be read"),
        ({"origin": "[" * 20_000}, "nested too deeply"),
        ({"a": "&a {b: 1}", "c": "{<<: [*a, *a]}"}, "alias"),
    ],
)
def test_a_bad_ros_map_is_refused(ros_map, changes, cause):
    with pytest.raises(mazefast.FormatError, match=cause):
        mazefast.load(ros_map(**changes))


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("dtype", ["?", "u1", "<i4", ">i2", "f2", ">f8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_an_array_of_any_numbers_is_a_maze(dtype, order):
    assert picture(loaded(npy(np.array([[0, 7, 0], [0, 0, 0]], dtype, order=order)))) == "S#./..G"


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
