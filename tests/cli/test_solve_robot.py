"""`solve --radius`, `--world` and `--smooth`, and the robot program of examples/."""

import json
import re
import runpy
import shutil

import numpy as np
import pytest
from PIL import Image

import mazefast
from tests.conftest import ROOT

OFFICE = ROOT / "examples" / "office.yaml"
TRIP = "--world", "--start", "-3,1", "--goal", "6.8,-2", "--diagonal"
ROOM = "#######/#.....#/#.....#/#.....#/#######"


def least_gap(maze, points):
    """In metres, from any wall's square to the lines through some points."""
    along = np.linspace(points[:-1], points[1:], 60).reshape(-1, 1, 2)
    near_floor = maze.walls & (mazefast.clearance(~maze.walls) < 2)
    apart = np.abs(along - maze.to_world(np.argwhere(near_floor))) - maze.frame.resolution / 2
    return np.linalg.norm(apart.clip(0), axis=2).min()


def test_waypoints_in_metres_keep_the_radius(solve):
    status, out, err = solve(None, OFFICE, *TRIP, "--radius", 0.3, "--smooth", "--format", "json")
    result, office = json.loads(out), mazefast.load(OFFICE)
    free = mazefast.inflate(office, 6)
    expected = mazefast.smooth(free, mazefast.solve(free, result["start"], result["goal"], diagonal=True))
    assert (status, err) == (0, "")
    assert mazefast.Route(result["route"], result["cost"]) == expected
    assert np.allclose(result["world"], office.to_world(expected))
    assert np.allclose([result["world"][0], result["world"][-1]], [(-3, 1), (6.8, -2)], atol=0.051)
    assert least_gap(office, result["world"]) > 0.3 - 1e-9

    *_, outcome, smoothed = (lines := solve(None, OFFICE, *TRIP, "--radius", 0.3, "--smooth")[1].splitlines())[:3]
    assert re.fullmatch(r"solved in \d+ steps, \d+\.\d+ m", outcome)
    assert smoothed == f"smoothed to {len(expected)} waypoints, {expected.cost * 0.05:.3f} m:"
    assert np.allclose(np.loadtxt(lines[3:], delimiter=","), result["world"])


def test_each_step_between_hexagons_is_one_cell_long(solve):
    out = solve(None, OFFICE, *TRIP[:-1], "--hexagonal", "odd-r")[1]
    steps, metres = re.search(r"solved in (\d+) steps, (.*) m", out).groups()
    assert metres == f"{int(steps) * 0.05:.3f}"


def test_a_wider_robot_passes_fewer_gaps(solve):
    results = [
        json.loads(solve(None, OFFICE, *TRIP, "--radius", size, "--format", "json")[1]) for size in (0, 0.3, 0.5)
    ]
    assert results[0]["cost"] + 10 < results[1]["cost"]
    assert (results[2]["solved"], results[2]["world"]) == (False, None)
    assert solve(None, OFFICE, *TRIP, "--radius", 0.5)[1].endswith("no route for a radius of 0.5\n")


@pytest.mark.parametrize("start", ["-3,1", "(-3.0, 1.0)", "[−3, +1]", "-.3e1,1."])
def test_a_point_as_people_type_it(solve, start):
    result = json.loads(solve(None, OFFICE, *TRIP, "--start", start, "--format", "json")[1])
    assert tuple(result["start"]) == mazefast.load(OFFICE).to_cell((-3, 1))


def test_a_turned_map(solve):
    maze = mazefast.Maze(np.zeros((2, 3)), frame=mazefast.Frame(2, (0, 0, np.pi / 2)))
    mazefast.save(maze, "turned.npz")
    out = solve(None, "turned.npz", "--world", "--start", "-1,1", "--goal", "-1,5", "--format", "json")[1]
    assert json.loads(out)["world"] == [[-1, 1], [-1, 3], [-1, 5]]


@pytest.mark.parametrize(
    ("start", "fault"),
    [("-3.39,0.21", "is 0.125 m from a wall, too near for a radius of 0.3"), ("-3.55,0.2", "is on a wall")],
)
def test_the_nearest_place_that_fits_can_be_typed_back(solve, start, fault):
    status, out, err = solve(None, OFFICE, *TRIP, "--radius", 0.3, "--start", start)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert f"{fault}; the nearest place that fits is --start " in err
    assert solve(None, OFFICE, *TRIP, "--radius", 0.3, *err.split()[-2:])[0] == 0


def test_a_radius_in_cells(solve):
    assert solve(ROOM, "--radius", 1, "--farthest", "--format", "cells")[1] == "2,2\n2,3\n2,4\n"
    assert solve(ROOM, "--radius", 1, "--start", "2,2", "--goal", "1,5")[2] == (
        "mazefast: maze.map: goal (1, 5) is 0.5 cells from a wall, too near for a radius of 1; "
        "the nearest place that fits is --goal 2,4\n"
    )


def test_the_advice_never_leads_through_a_wall(solve):
    words = "--radius", 1, "--start", "0,2", "--goal", "0,6"
    assert solve(".#.#.../.#.#.../......./.......", *words)[2].endswith("fits is --start 3,2\n")
    assert solve(".#.#.../.#.#.../.###.../.......", *words)[2].endswith("walls shut it off from any place that fits\n")


def test_the_mazes_own_endpoint_must_fit_too(solve):
    assert "start (0, 0) is 1.5 cells from a wall" in solve("..#/.../...", "--radius", 2)[2]


def test_the_picture_has_the_real_walls(solve):
    solve(ROOM, "--radius", 1, "--farthest", "--smooth", "--picture", "a.png")
    with Image.open("a.png") as picture:
        assert picture.convert("RGB") == mazefast.render(mazefast.load("maze.map"), [(2, 2), (2, 4)]).image()


def test_the_overlay_of_a_ros_map_is_its_image(solve):
    assert solve(None, OFFICE, *TRIP, "--overlay", "--picture", "a.png")[0] == 0
    with Image.open("a.png") as picture:
        assert (picture.size, picture.getpixel((0, 0))) == ((240, 160), (205, 205, 205))


def test_a_picture_never_replaces_the_image_of_a_ros_map(solve):
    for name in "office.yaml", "office.png":
        shutil.copy(OFFICE.with_name(name), name)
    status, _, err = solve(None, "office.yaml", *TRIP, "--overlay", "--picture", "office.png")
    assert (status, "office.png is the image of office.yaml" in err) == (2, True)
    assert mazefast.load("office.yaml") == mazefast.load(OFFICE)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--radius", "-1"], "--radius: expected a finite number of at least 0, not '-1'"),
        (
            [OFFICE, "--radius", "0.3"],
            "--radius 0.3 is in cells, and half a cell or less closes none; for metres add --world",
        ),
        ([OFFICE, *TRIP, "--radius", "0.025"], "no more than half of this map's cells of 0.05, and so closes none"),
        (["--radius", "nan"], "at least 0, not 'nan'"),
        (["--radius", "9", "--start", "2,2"], "no place on the map fits"),
        (["--radius", "9", "--farthest"], "no place on the map fits a radius of 9"),
        (["--radius", "1", "--start", "9,9"], "start (9, 9) is outside"),
        (["--world", "--farthest"], "maze.map: --world needs the map's resolution and origin"),
        ([OFFICE, *TRIP, "--goal", "20,-1"], "--goal: the point (20, -1) is off the map"),
        ([OFFICE, *TRIP, "--goal", "nan,1"], "such as -1.5,2, not 'nan,1'"),
        ([OFFICE, *TRIP, "--goal", "1,2,3"], "expected a point X,Y"),
        ([OFFICE, "--start", "-1.5,2"], "metres need --world"),
        ([OFFICE, "--world"], "give --start X,Y and --goal X,Y"),
    ],
)
def test_bad_input_is_one_line(solve, words, message):
    status, out, err = solve(ROOM, *words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_the_robot_program(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / "robot.py"))
    *lines, length = capsys.readouterr().out.splitlines()
    points = np.loadtxt(lines)
    assert least_gap(mazefast.load(OFFICE), points) > 0.3 - 1e-9
    assert length == f"{np.linalg.norm(np.diff(points, axis=0), axis=1).sum():.2f} m"
    with Image.open("robot.png") as picture:
        assert picture.size == (960, 640)
