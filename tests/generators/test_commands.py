"""`mazefast generate` and `mazefast route`."""

import io
import json
import re
import sys

import numpy as np
import pytest
from PIL import Image

from mazefast import generate, generate_many, load, maze_from_route, random_route, render
from mazefast._cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in the test's own folder, and gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(line.split()), *capsys.readouterr())


def loaded(text):
    return load(io.BytesIO(text.encode()))


def test_generate_pipes_into_solve(cli):
    made = cli("generate", 20, 31, "--seed", 1)
    assert (made.returncode, made.stderr) == (0, "")
    assert loaded(made.stdout) == generate((20, 31), seed=1)
    assert json.loads(cli("solve", "-", "--format", "json", input=made.stdout).stdout)["goal"] == [19, 30]


@pytest.mark.parametrize(
    ("flags", "arguments"),
    [
        ("--algorithm wilson --loops 0.2", {"algorithm": "wilson", "loops": 0.2}),
        ("--algorithm random --density 0", {"algorithm": "random", "density": 0}),
        ("--algorithm rooms --room-size 3", {"algorithm": "rooms", "room_size": 3}),
    ],
)
def test_generate_makes_the_maze_of_the_function(run, flags, arguments):
    assert run(f"generate 15 22 --seed -3 {flags} -o out.map") == (0, "", "")
    assert load("out.map") == generate((15, 22), seed=-3, **arguments)


@pytest.mark.parametrize(("side", "flags", "suffix"), [(9, "", ".map"), (151, "--to json", ".json")])
def test_count_fills_a_directory_with_the_stack(run, tmp_path, side, flags, suffix):
    assert run(f"generate {side} {side} --seed 1 --count 12 -o new/mazes {flags}") == (0, "", "")
    files = sorted((tmp_path / "new" / "mazes").iterdir())
    assert [file.name for file in files] == [f"maze_{item:04}{suffix}" for item in range(12)]
    assert np.array_equal([load(file) for file in files], generate_many(12, (side, side), seed=1))


def test_a_terminal_gets_a_drawing_and_the_seed(run, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    _, drawing, message = run("generate 9 9")
    maze = generate((9, 9), seed=int(message.split("--seed")[1]))
    assert drawing == render(maze).text() + "\n"
    assert loaded(run("generate 9 9 --seed 1 -o -")[1]) == generate((9, 9), seed=1)


def test_route_formats(run):
    route = random_route((8, 12), seed=2)
    assert run("route 8 12 --seed 2 --format moves") == (0, route.moves + "\n", "")
    assert run("route 8 12 --seed 2 --format cells")[1].split() == [f"{row},{col}" for row, col in route]
    facts = json.loads(run("route 8 12 --seed 2 --format json")[1])
    assert (facts["rows"], facts["cols"], facts["route"]) == (8, 12, route.cells.tolist())
    drawing = render(np.zeros((8, 12)), route).text()
    assert run("route 8 12 --seed 2")[1] == f"{drawing}\n8 x 12, from (0, 0) to {route[-1]} in {route.steps} steps\n"


@pytest.mark.parametrize(("flags", "label"), [("", "{0},{1}"), ("--labels xy", "{1},{0}")])
def test_the_classic_picture_is_a_table_of_the_board(run, tmp_path, flags, label):
    assert run(f"route --seed 1 --picture route.html {flags}")[0] == 0
    cells = re.findall(r"<td([^>]*)>([^<]*)</td>", (tmp_path / "route.html").read_text(encoding="utf-8"))
    assert [text for _, text in cells] == [label.format(*cell) for cell in np.ndindex(31, 31)]
    assert {text for tag, text in cells if "route" in tag} == {label.format(*cell) for cell in random_route(seed=1)}


def test_a_board_too_big_for_a_table_gets_the_viewer(run, tmp_path):
    assert run("route 400 400 --seed 1 --picture route.html")[0] == 0
    assert "<canvas" in (tmp_path / "route.html").read_text(encoding="utf-8")


def test_route_as_pixels(run):
    assert run("route 5 8 --seed 1 --picture route.png --scale 3")[::2] == (0, "")
    with Image.open("route.png") as image:
        assert image.size == (24, 15)


def test_route_writes_its_maze(run):
    maze = maze_from_route(random_route((6, 9), seed=5), (6, 9), seed=5)
    assert run("route 6 9 --seed 5 --maze out.map")[0] == 0
    assert load("out.map") == loaded(run("route 6 9 --seed 5 --maze -")[1]) == maze


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("generate 0 5", "rows must be"),
        ("generate 99999 99999 -o big.map", "over the limit"),
        ("generate 5 5 --algorithm dfs", "choose from backtracker, kruskal"),
        ("generate 5 5 --density 0.2", "backtracker has no option 'density'"),
        ("generate 5 5 --loops nan", "loops must be"),
        ("generate 5 5 --count 2", "needs -o DIRECTORY"),
        ("generate 5 5 --count 0 -o mazes", "--count must be"),
        ("generate 5 5 --count 2 -o old.map", "this is a file"),
        ("generate 5 5 -o nowhere/maze.map", "nowhere/maze.map"),
        ("route 5", "both ROWS and COLS"),
        ("route 5 0", "cols must be"),
        ("route --to json", "needs --maze"),
        ("route --maze - --format json", "only one of"),
        ("route --maze old.map --picture route.doc", "must end in"),
        ("route --maze both.png --picture both.png", "two outputs cannot share one file"),
        ("route --seed 1 --maze lost.csv --picture route.png", "--walls-only"),
        ("route 400 400 --picture route.html --labels cells", "too big"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(run, tmp_path, line, message):
    (tmp_path / "old.map").write_text("old")
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("old.map", "old")]
