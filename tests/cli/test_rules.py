"""Hexagons, joined edges, turns, zero costs and costs by direction, in every command that can meet them."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

import mazefast
from mazefast import Maze, Moves, Volume
from tests.cli.running import run_here

WALLS = np.array([[0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 1, 0], [0, 0, 0, 1, 0, 0], [0, 1, 0, 0, 0, 0]])
RULES = {
    "--hexagonal odd-r": Moves(hexagonal="odd-r"),
    "--hexagonal even-q --wrap cols": Moves(hexagonal="even-q", wrap=(False, True)),
    "--wrap rows": Moves(wrap=(True, False)),
    "--wrap cols": Moves(wrap=(False, True)),
    "--wrap both": Moves(wrap=True),
    "--turn-cost 10": Moves(turn_cost=10),
    "--turn-cost 0.25 --diagonal": Moves(turn_cost=0.25, diagonal=True),
}
EASTWARD = {(0, 1): 2, (0, -1): False, (1, 0): np.full(WALLS.shape, 3), (-1, 0): 1}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    mazefast.save(WALLS, "maze.map")
    layer = {"type": "tilelayer", "name": "ground", "width": 3, "height": 3, "data": [1, 1, 1, 1, 2, 1, 1, 1, 1]}
    tiled = {"orientation": "hexagonal", "staggeraxis": "y", "staggerindex": "odd", "width": 3, "height": 3}
    Path("hex.tmj").write_text(json.dumps(tiled | {"layers": [layer]}))
    return lambda line: run_here(capsys, *line.split())


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("flags", RULES)
def test_a_flag_is_its_rule(run, flags):
    route = mazefast.solve(WALLS, moves=RULES[flags])
    assert route.cost != mazefast.solve(WALLS).cost
    found = json.loads(run(f"solve --format json {flags}")[1])
    assert (found["cost"], found["route"]) == (route.cost, route.cells.tolist())
    assert run(f"solve --format moves {flags}")[1] == route.moves + "\n"
    assert float(rows(run(f"batch maze.map --pictures p --routes r {flags}")[1])[0]["cost"]) == route.cost
    assert [result.cost for result in mazefast.solve_files("maze.map", moves=RULES[flags])] == [route.cost]
    for more in "", "--farthest", "--farthest --start 0,0", "--heat --picture a.html", "--format field":
        assert run(f"solve {flags} {more}")[0] == 0
    assert "the classic search" in run(f"solve --format report {flags}")[2]


def test_the_summary_shows_the_cost_of_turns(run):
    assert "solved in 8 steps, cost 18.000" in run("solve --turn-cost 10")[1]


def test_a_volume_wraps_its_rows_and_columns(run):
    mazefast.save(Volume(np.zeros((4, 5, 6))), "v.npz")
    steps = [
        json.loads(run(f"solve v.npz --format json --wrap {axes}")[1])["steps"] for axes in ("rows", "cols", "both")
    ]
    assert steps == [3 + 1 + 5, 3 + 4 + 1, 3 + 1 + 1]


@pytest.mark.parametrize("source", ["maze.map --costs costs.npy", "free.npz"])
def test_a_cost_of_zero_needs_its_flag(run, source):
    np.save("costs.npy", costs := np.zeros(WALLS.shape))
    mazefast.save(Maze(WALLS, costs=costs, allow_zero=True), "free.npz")
    status, _, err = run(f"solve {source}")
    assert (status, "pass --allow-zero" in err) == (2, True)
    assert json.loads(run(f"solve {source} --allow-zero --farthest --format json")[1])["cost"] == 0
    assert rows(run(f"batch {source} --allow-zero")[1])[0]["cost"] == "0.0"
    assert run("info free.npz")[0] == 0


@pytest.mark.parametrize("command", ["solve", "batch"])
@pytest.mark.parametrize(
    "flags",
    [
        "--diagonal --hexagonal=axial",
        "--turn-cost=1 --hexagonal=axial",
        "--radius=1 --wrap=rows",
        "--smooth --turn-cost=1",
    ],
)
def test_flags_that_clash_are_refused_once(run, command, flags):
    status, out, err = run(f"{command} maze.map {flags}")
    assert (status, out) == (2, "")
    assert all(flag.partition("=")[0] in err for flag in flags.split())


def test_a_hexagonal_map_is_solved_among_its_hexagons(run):
    ends = "--wall 2 --start 0,1 --goal 1,0"  # which are neighbours only as hexagons
    assert json.loads(run(f"solve hex.tmj {ends} --format json")[1])["steps"] == 1
    assert rows(run(f"batch hex.tmj {ends}")[1])[0]["steps"] == "1"
    assert next(mazefast.solve_files("hex.tmj", wall=2, start=(0, 1), goal=(1, 0))).steps == 1
    mazefast.save(np.zeros((3, 3)), "maze.map")
    assert json.loads(run("solve --costs hex.tmj --start 0,1 --goal 1,0 --format json")[1])["steps"] == 1
    assert rows(run("batch maze.map --costs hex.tmj --start 0,1 --goal 1,0")[1])[0]["steps"] == "1"
    assert run("solve hex.tmj --wall 2 --farthest")[0] == run("info hex.tmj --wall 2")[0] == 0


@pytest.mark.parametrize("flags", ["--diagonal", "--hexagonal even-r", "--radius 1", "--smooth", "--format report"])
def test_a_hexagonal_map_takes_no_rule_of_squares(run, flags):
    status, out, err = run(f"solve hex.tmj --wall 2 {flags}")
    assert (status, out, "hexagons" in err) == (2, "", True)


def test_no_other_command_takes_hexagons_for_squares(run):
    Path("a.scen").write_text("version 1\n0\thex.tmj\t3\t3\t0\t0\t2\t0\t2\n")
    for line in "scen a.scen", "scen a.scen --index", "convert hex.tmj a.csv", "bench hex.tmj":
        status, _, err = run(f"{line} --wall 2")
        assert (status, "hexagon" in err) == (2, True)


def test_a_resume_keeps_to_the_rules(run):
    flags = "--wrap rows --turn-cost 2 --allow-zero"
    assert run(f"batch maze.map -o a.csv {flags}")[0] == 0
    assert "1 from before" in run(f"batch maze.map -o a.csv --resume {flags}")[2]
    moves = Moves(wrap=(True, False), turn_cost=2.0, allow_zero=True)
    assert not list(mazefast.solve_files("maze.map", output="a.csv", resume=True, moves=moves))
    for other, cause in [
        ("--wrap both --turn-cost 2 --allow-zero", "made with --wrap rows, and this run is with --wrap both"),
        ("--wrap rows --allow-zero", "made with --turn-cost 2, and this run is without --turn-cost"),
        ("--wrap rows --turn-cost 2", "made with --allow-zero"),
        ("--wrap rows --hexagonal axial --allow-zero", "made without --hexagonal"),
    ]:
        assert cause in run(f"batch maze.map -o a.csv --resume {other}")[2]


@pytest.mark.parametrize("diagonals", [{}, dict.fromkeys([(1, 1), (1, -1), (-1, 1), (-1, -1)], 1)])
def test_costs_by_direction(run, diagonals):
    maze, flag = Maze(WALLS, costs=EASTWARD | diagonals), "--diagonal" * bool(diagonals)
    mazefast.save(maze, "a.npz")
    cost = mazefast.solve(maze, diagonal=bool(diagonals)).cost
    assert f"cost {cost:.3f}" in run(f"solve a.npz {flag}")[1]
    assert float(rows(run(f"batch a.npz {flag}")[1])[0]["cost"]) == cost
    for more in "--farthest", "--format field", "--format json":
        assert run(f"solve a.npz {flag} {more}")[0] in (0, 1)
    assert "by direction" in run("info a.npz")[1]
    assert run("convert a.npz b.npz")[0] == 0
    assert mazefast.load("b.npz") == maze
    for line in "convert a.npz b.csv", f"solve a.npz {flag} --smooth", "solve maze.map --costs a.npz":
        assert run(line)[0] == 2
    results = mazefast.solve_files("maze.map", costs=maze.costs, diagonal=bool(diagonals), output="a.csv")
    assert [result.cost for result in results] == [cost]


@pytest.mark.parametrize("suffix", ["png", "svg", "html", "gif", "txt"])
def test_costs_by_direction_are_drawn(run, suffix):
    mazefast.save(Maze(WALLS, costs=EASTWARD), "a.npz")
    for line in "render a.npz", "solve a.npz --picture", "solve a.npz --heat --picture":
        assert run(f"{line} a.{suffix}")[0] == 0
