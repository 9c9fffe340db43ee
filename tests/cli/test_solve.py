import io
import json
import os
import subprocess
import sys
from collections import deque
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import mazefast
from mazefast._cli.report import report
from mazefast._cli.solve import FORMATS
from tests import oracle
from tests.grids import drawn, grids, open_cells

ROOT = Path(mazefast.__file__).parent.parent
EXAMPLES = Path(__file__).parents[2] / "examples"


def classic_report(walls, start, goal):
    steps, queue = {start: 0}, deque([start])
    while queue and (here := queue.popleft()) != goal:
        for cell in oracle.neighbours(walls.shape, here):
            if not walls[cell] and cell not in steps:
                steps[cell] = steps[here] + 1
                queue.append(cell)
    rows, cols = map(range, walls.shape)
    route = oracle.route(walls, start, goal)
    lines = [
        *("".join(f"{int(walls[row, col])} " for col in cols) for row in rows),
        "-" * 40,
        *("".join(f"{steps.get((row, col), 0):3} " for col in cols) for row in rows),
        "-" * 40,
        "".join(f"({row},{col}) " for row, col in route) if route else "no route",
    ]
    return "\n".join(lines) + "\n"


@given(grids(), st.data())
def test_report_is_that_of_the_classic_search(walls, data):
    start, goal = data.draw(open_cells(walls)), data.draw(open_cells(walls))
    pieces = report(walls.view(np.uint8), start, goal, mazefast.solve(walls, start, goal))
    assert "".join(pieces) == classic_report(walls, start, goal)


@pytest.mark.parametrize("shape", [(1, 1), (1, 70_000), (70_000, 1), (7, 10_007)])
def test_report_of_thin_grids_and_across_pieces(solve, shape):
    walls = np.zeros(shape, bool)
    status, out, err = solve(walls, "--format", "report")
    assert (status, err) == (0, "")
    assert out.split("\n") == classic_report(walls, (0, 0), (shape[0] - 1, shape[1] - 1)).split("\n")


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("name", ["classic", "early"])
def test_published_reports(cli, public_data, name, newline):
    maze = public_data.parent / "examples" / f"{name}.map"
    if not maze.exists():
        pytest.skip("the classic examples are absent")
    data = maze.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", newline)
    run = cli("solve", "-", "--format", "report", input=data, text=False)
    assert run.stdout == maze.with_suffix(".report").read_bytes().replace(b"\n", os.linesep.encode())


def test_text_draws_a_maze_that_fits(solve):
    status, out, err = solve(".#./...")
    *drawing, where, outcome = out.splitlines()
    assert (status, err, len(drawing)) == (0, "", 2)
    assert (where, outcome) == ("maze.map: 2 x 3, from (0, 0) to (1, 2)", "solved in 3 steps")
    assert "\x1b" not in out


def test_text_of_a_large_maze_is_the_summary_alone(solve):
    assert solve(np.zeros((500, 500)), "--diagonal")[1].splitlines() == [
        "maze.map: 500 x 500, from (0, 0) to (499, 499)",
        "solved in 499 steps, cost 705.693",
    ]


def test_route_formats(solve):
    flags = "--start", "0,0", "--goal", "(0, 2)", "--format"
    assert solve(".#./...", *flags, "moves") == (0, "DRRU\n", "")
    assert solve(None, *flags, "cells") == (0, "0,0\n1,0\n1,1\n1,2\n0,2\n", "")
    assert solve(None, *flags, "field") == (0, "0 -1 4\n1 2 3\n", "")
    assert json.loads(solve(None, *flags, "json")[1]) == {
        "notes": [],
        "rows": 2,
        "cols": 3,
        "start": [0, 0],
        "goal": [0, 2],
        "solved": True,
        "steps": 4,
        "cost": 4.0,
        "route": [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]],
    }


def test_start_is_the_goal(solve):
    assert solve(".", "--format", "moves") == (0, "\n", "")
    assert json.loads(solve(".", "--format", "json")[1])["route"] == [[0, 0]]


def test_a_long_route_is_whole_across_pieces(solve):
    assert solve(np.zeros((1, 140_000)), "--format", "moves")[1] == "R" * 139_999 + "\n"
    assert json.loads(solve(None, "--format", "json")[1])["route"] == [[0, col] for col in range(140_000)]


def test_a_diagonal_field_reads_back_exactly(solve):
    walls = drawn("....../.##.../......")
    out = solve(walls, "--diagonal", "--format", "field")[1]
    assert np.array_equal(np.loadtxt(io.StringIO(out)), mazefast.distances(walls, diagonal=True))


def test_a_field_needs_no_goal(solve):
    assert solve("../.#", "--format", "field") == (0, "0 1\n1 -1\n", "")


@pytest.mark.parametrize("format", [format for format in FORMATS if format != "geojson"])  # which needs a raster
def test_no_route_is_status_1(solve, format):
    status, out, err = solve(".#.", "--format", format)
    assert status == 1
    if format == "json":
        assert list(json.loads(out).values())[4:] == [False, None, None, None, []]
    elif format in ("text", "report"):
        assert out.endswith("\nno route\n")
    else:
        assert (out, err) == ("0 -1 -1\n" * (format == "field"), "mazefast: no route from (0, 0) to (0, 2)\n")


@pytest.mark.parametrize(
    ("flags", "ends"),
    [([], {(0, 1), (0, 5)}), (["--start", "0,4"], {(0, 4), (0, 1)}), (["--goal", "0,2"], {(0, 5), (0, 2)})],
)
def test_farthest(solve, flags, ends):
    result = json.loads(solve("#.....#.", "--farthest", "--format", "json", *flags)[1])
    assert {tuple(result["start"]), tuple(result["goal"])} == ends


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], " (the corner (0, 0) is a wall); give --start R,C and --goal R,C, or --farthest"),
        (["--start", "0,0"], "start (0, 0) is on a wall"),
        (["--start", "0,0", "--farthest"], "start (0, 0) is on a wall"),
        (["--start", "1,0", "--goal", "9,9"], "goal (9, 9) is outside"),
        (["--start", "-1,0"], "start (-1, 0) is outside"),
        (["--start", "1.5,0"], "expected a row and a column"),
        (["--format", "xml"], "invalid choice"),
        (["--format", "report", "--diagonal"], "no diagonal steps"),
        (["--format", "json", "--heat"], "needs --picture"),
        (["--format", "json", "--picture", "-"], "cannot share stdout"),
        (["absent.map", "--picture", "out.doc"], "the name of a picture must end in"),
        (["--farthest", "--picture", "absent/out.png"], "No such file"),
        (["--start", "1,0,0"], "--start has three numbers, and this is no volume"),
        (["--corners", "cut"], "needs --diagonal"),
        (["--smooth", "--format", "moves"], "--smooth gives waypoints"),
        (["--centre", "--format", "json"], "needs --picture"),
        (["--overlay"], "needs --picture OUT.png"),
        (["--farthest", "--overlay", "--picture", "a.png"], "maze.map: --overlay draws on the maze's own picture"),
        (["--costs", "absent.npy"], "absent.npy: No such file"),
        (["-", "--costs", "-"], "cannot share stdin"),
        (["absent.map"], "absent.map: No such file"),
    ],
)
def test_bad_input_is_one_line_and_status_2(solve, words, message):
    status, out, err = solve("#./..", *words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_pictures(solve):
    maze = mazefast.load(EXAMPLES / "small.map")
    route = mazefast.solve(maze)
    for flags, field in ([], None), (["--heat"], mazefast.distances(maze)):
        assert solve(maze, "--format", "moves", "--picture", "a.png", "--scale", 5, *flags)[1] == route.moves + "\n"
        with Image.open("a.png") as picture:
            expected = mazefast.render(maze, route, field=field, scale=5).image()
            assert np.array_equal(picture.convert("RGB"), expected.convert("RGB"))


def test_a_picture_never_replaces_its_maze(solve):
    Path("maze.txt").write_text("S.G\n")
    assert "is an input" in solve(None, "maze.txt", "--picture", "./maze.txt")[2]
    assert Path("maze.txt").read_text() == "S.G\n"


def test_a_picture_on_stdout_stands_alone(solve):
    assert len(solve(".#./...", "--picture", "-")[1].splitlines()) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="such a name is not allowed")
def test_a_name_cannot_act_on_the_terminal(cli, tmp_path):
    name = "é\x1b[2J.map"
    mazefast.save([[0, 0]], tmp_path / name)
    run = cli("solve", name, env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "ascii"})
    assert "\\xe9\\x1b[2J.map: 1 x 2" in run.stdout


@pytest.mark.parametrize("format", ["report", "cells"])
def test_a_closed_pipe_ends_quietly(tmp_path, format):
    mazefast.save(np.zeros((1, 300_000)), tmp_path / "long.map")
    command = [sys.executable, "-m", "mazefast", "solve", tmp_path / "long.map", "--format", format]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(1) == b"0"
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(("rule", "moves"), [("avoid", None), ("touch", None), ("cut", "drdr")])
def test_corners(solve, rule, moves):
    assert solve(".##/#../#..", "--diagonal", "--corners", rule, "--format", "moves")[1].strip() == (moves or "")
    assert solve(".#/..", "--diagonal", "--corners", rule, "--format", "moves")[1] == (
        "DR\n" if rule == "avoid" else "dr\n"
    )


@pytest.mark.parametrize("name", ["costs.npy", "costs.csv", "costs.png"])
def test_costs_steer_the_route_the_field_and_the_heat(solve, name):
    costs = np.array([[1, 9, 1], [2, 2, 2]], np.uint8)
    np.save("costs.npy", costs)
    np.savetxt("costs.csv", costs, "%d", ",")
    Image.fromarray(costs).save("costs.png")
    flags = "--goal", "0,2", "--costs", name
    assert solve(".../...", *flags, "--format", "field")[1] == "0 9 7\n2 4 6\n"
    assert solve(None, *flags, "--heat", "--picture", "a.png")[1].endswith("solved in 4 steps, cost 7.000\n")
    maze = mazefast.Maze(np.zeros((2, 3)), goal=(0, 2), costs=costs)
    with Image.open("a.png") as picture:
        assert (
            picture.convert("RGB")
            == mazefast.render(maze, mazefast.solve(maze), field=mazefast.distances(maze)).image()
        )


def test_the_costs_of_a_stored_maze_count(solve):
    mazefast.save(mazefast.Maze([[0, 0, 0]], costs=[[1, 2, 3]]), "maze.npz")
    assert solve(None, "maze.npz", "--format", "field")[1] == "0 2 5\n"
    assert "classic search, which has no costs" in solve(None, "maze.npz", "--format", "report")[2]


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ([[1, 1]], "costs.npy: costs has shape (1, 2), and the maze has (1, 3)"),
        ([[1, 0, 1]], "costs.npy: the cost of open cell (0, 1) is 0"),
        ([[np.inf, 1, 1]], "the maze has no start (the cost of (0, 0) is inf); give --start"),
    ],
)
def test_bad_costs_are_named(solve, costs, message):
    np.save("costs.npy", costs)
    status, out, err = solve("...", "--costs", "costs.npy")
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("flag", ["--centre", "--center"])
@pytest.mark.parametrize("source", ["scan.png", "-"])
def test_overlay_and_centre_change_only_the_picture(solve, monkeypatch, flag, source):
    walls = np.kron(drawn("#.###/#...#/###.#"), np.ones((15, 15), bool))
    Image.fromarray(np.where(walls, 20, 230).astype(np.uint8)).save("scan.png")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path("scan.png").read_bytes())))
    plain = solve(None, "scan.png", "--format", "json")
    assert solve(None, source, "--format", "json", "--overlay", flag, "--picture", "a.png") == plain
    expected = mazefast.render(
        mazefast.load("scan.png"), json.loads(plain[1])["route"], background="scan.png", centre=True
    )
    with Image.open("a.png") as picture:
        assert picture.tobytes() == expected.image().tobytes()


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/fd")
def test_a_pipe_is_read_once(solve):
    reader, writer = os.pipe()
    os.write(writer, b"0 1\n0 0\n")
    os.close(writer)
    assert solve(None, f"/dev/fd/{reader}", "--format", "moves") == (0, "DR\n", "")
    os.close(reader)
