"""ROS maps: reading as Nav2 does, their frame, and writing them."""

import numpy as np
import pytest
import yaml
from PIL import Image

import mazefast
from mazefast import Frame, Maze
from mazefast._formats.image.ros import ros_image_of
from tests.formats.samples import lattice, picture, refusal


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
        ({"free_thresh": 0.25}, ".##/##."),
        ({"free_thresh": "25e-2", "mode": "scale", "negate": "false"}, "..#/##."),
        ({"negate": 1}, "##./.##"),
    ],
)
def test_a_ros_map_is_open_below_its_threshold(ros_map, changes, expected):
    assert picture(mazefast.load(ros_map(**changes))) == expected


def test_a_ros_map_in_colour_takes_the_luma_and_no_transparent_pixel(ros_map):
    path = ros_map(image="b.png")
    pixels = [[(255, 255, 0, 255), (255, 150, 255, 255), (255, 255, 255, 0)]]
    Image.fromarray(np.array(pixels, np.uint8)).save(path.with_name("b.png"))
    with open(path) as file:
        assert picture(mazefast.load(file)) == ".##"
    Image.fromarray(np.array([[65535, 65000, 0]], np.uint16)).save(path.with_name("b.png"), transparency=65000)
    assert picture(mazefast.load(path)) == ".##"


def test_a_ros_map_is_not_turned_by_exif(ros_map):
    path, exif = ros_map(image="b.png"), Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.array([[254, 0, 0]], np.uint8)).save(path.with_name("b.png"), exif=exif)
    assert picture(mazefast.load(path)) == ".##"
    assert mazefast.render(mazefast.load(path), background=path, scale=1).image().size == (3, 1)


def test_graded_cells_are_costs_or_else_noted_as_walls(ros_map):
    scale = ros_map(mode="scale", free_thresh=0.1, occupied_thresh=0.9)
    maze = mazefast.load(scale, costs=True)
    assert (picture(maze), maze.costs[~maze.walls].tolist(), maze.frame) == ("..#/#..", [1, 13, 89, 1], Frame(0.05))
    assert "partly occupied (2) are walls; `costs=True`" in mazefast.load(scale).notes[0]
    raw = mazefast.load(ros_map(mode="raw"), costs=True)
    assert (picture(raw), raw.costs[~raw.walls].tolist()) == ("##./..#", [1, 1, 51])


def test_a_yaw_that_is_nan_is_none(ros_map):
    maze = mazefast.load(ros_map(origin="[1.5, 2, -nan]"))
    assert (maze.frame, maze.notes) == (Frame(0.05, (1.5, 2, 0)), ("frame: the yaw is nan, and is taken as 0",))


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
        ({"mode": "fuzzy"}, "'fuzzy'"),
        ({"origin": "!!python/name:len"}, "YAML cannot be read"),
        ({"origin": "2001-13-01"}, "YAML cannot be read"),
        ({"origin": "[" * 20_000}, "nested too deeply"),
        ({"a": "&a {b: 1}", "c": "{<<: [*a, *a]}"}, "alias"),
    ],
)
def test_a_bad_ros_map_is_refused(ros_map, changes, cause):
    with pytest.raises(mazefast.FormatError, match=cause):
        mazefast.load(ros_map(**changes))


@pytest.mark.parametrize("mode", ["Trinary", "TRINARY", "Scale"])
def test_the_mode_may_be_in_any_case(ros_map, mode):
    assert picture(mazefast.load(ros_map(mode=mode))) == ".##/##."


def test_a_cell_exactly_at_the_threshold_is_free(ros_map):
    assert picture(mazefast.load(ros_map(free_thresh=repr(50 / 255)), literal=True)) == "..#/##."
    assert picture(mazefast.load(ros_map(free_thresh=0, negate=1))) == "##./.##"


def test_unknown_ground_is_a_wall_unless_the_reading_is_literal(ros_map):
    (note,) = mazefast.load(ros_map(free_thresh=0.25)).notes
    assert "grey 205 is unknown ground" in note
    assert picture(mazefast.load(ros_map(free_thresh=0.25), literal=True)) == "..#/##."
    assert mazefast.load(ros_map()).notes == ()


@pytest.mark.parametrize("keys_first", [True, False])
def test_a_yaml_past_the_limit_is_refused_as_one(ros_map, keys_first):
    parts = [ros_map().read_text(), "# padding\n" * 30_000]
    refusal("".join(parts if keys_first else parts[::-1]), "YAML has at most 65,536 bytes")


def test_the_frame_is_read_with_its_yaw(ros_map):
    assert mazefast.load(ros_map(resolution="5e-2", origin=[-1, 2.5, 0.3])).frame == Frame(0.05, (-1, 2.5, 0.3))


@pytest.mark.parametrize("changes", [{"resolution": None}, {"resolution": 0}, {"origin": [1, 2]}, {"origin": "123"}])
def test_a_frame_that_makes_no_sense_is_left_out_and_noted(ros_map, changes):
    maze = mazefast.load(ros_map(**changes))
    assert (maze.frame, picture(maze)) == (None, ".##/##.")
    assert maze.notes[0].startswith("frame:")


@pytest.mark.parametrize("frame", [None, Frame(1), Frame(1e-5, (-0.1, 1e20, 1 / 3))])
@pytest.mark.parametrize("ends", [(None, None), ((0, 1), None), ((0, 1), (10, 13))])
def test_a_saved_map_loads_as_an_equal_maze(tmp_path, frame, ends):
    maze = Maze(lattice().walls, *ends, frame=frame)
    mazefast.save(maze, tmp_path / "été: 1.yaml")
    assert mazefast.load(tmp_path / "été: 1.yaml") == maze


def test_a_saved_map_is_what_nav2_reads(tmp_path):
    mazefast.save(Maze([[0, 1, 1], [0, 0, 1]], None, None, frame=Frame(0.05, (-1, 2, 0))), tmp_path / "m.yaml")
    assert yaml.safe_load((tmp_path / "m.yaml").read_text()) == {
        "image": "m.pgm",
        "mode": "trinary",
        "resolution": 0.05,
        "origin": [-1, 2, 0],
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
    }
    assert (tmp_path / "m.pgm").read_bytes() == b"P5\n3 2\n255\n\xfe\0\0\xfe\xfe\0"


def test_a_map_whose_image_cannot_be_written_keeps_its_old_yaml(tmp_path):
    (tmp_path / "m.yaml").write_text("old")
    (tmp_path / "m.pgm").mkdir()
    with pytest.raises(OSError, match=r"m\.pgm"):
        mazefast.save(lattice(), tmp_path / "m.yaml")
    assert (tmp_path / "m.yaml").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["m.pgm", "m.yaml"]
