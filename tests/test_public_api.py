"""Pins what a release promises. Lines may be added here; a change to one breaks somebody's program."""

# ruff: noqa: E501

import dataclasses
import inspect
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import mazefast
from mazefast._cli import COMMANDS, build_parser

SIGNATURES = """
backtrack(field, goal)
components(maze)
distance_tables(maze, sources, *, out=None, threads=None)
distances(maze, sources=None, *, limit=None, diagonal=False, costs=None, out=None)
farthest(maze)
generate(shape, algorithm='backtracker', *, seed=None, loops=0.0, **options)
generate_many(count, shape, algorithm='backtracker', *, seed=None, loops=0.0, threads=None, **options)
load(source, *, format=None, wall=None, max_cells=1073741824)
maze_from_route(route, shape, *, seed=None)
nearest_source(maze, sources)
random_route(shape=(31, 31), start=(0, 0), *, seed=None)
render(maze, route=None, *, field=None, scale=None, labels=None)
run_scenarios(path, *, maze=None, threads=None)
save(maze, target, *, format=None)
solve(maze, start=None, goal=None, *, diagonal=False, costs=None, closest=False)
solve_files(paths, *, start=None, goal=None, farthest=False, diagonal=False, format=None, wall=None, max_cells=1073741824, threads=None, executor=None)
solve_many(mazes, starts=None, goals=None, *, threads=None)
Maze(walls, start=Ellipsis, goal=Ellipsis)
Route(cells, cost=None)
Index(maze)
Index.steps(starts, goals, *, threads=None)
Index.route(start, goal)
Routes.masks()
Picture.save(path)
Picture.text()
Picture.html()
Picture.svg()
Picture.image()
FormatError(message, path=None, line=None, column=None)
"""

MEMBERS = {
    "EndpointError": "",
    "FileResult": "cols cost format goal_col goal_row message open_cells path rows seconds start_col start_row status steps",
    "FormatError": "",
    "Index": "route steps",
    "Maze": "goal shape start walls",
    "MazeError": "",
    "Picture": "html image save svg text",
    "Route": "cells cost moves steps",
    "Routes": "masks steps",
    "Scenarios": "expected found goals starts",
}

FLAGS = {
    "solve": "--diagonal --farthest --format --from --goal --heat --labels --max-cells --picture --scale --start --wall",
    "generate": "--algorithm --count --density --loops --room-size --seed --to -o",
    "route": "--format --labels --maze --picture --scale --seed --to",
    "render": "--from --labels --max-cells --scale --wall",
    "convert": "--from --max-cells --to --wall",
    "batch": "--diagonal --farthest --force --from --glob --goal --labels --max-cells --pictures --resume --routes --scale --scheduler --start --wall -j -o",
    "scen": "--from --map --max-cells --wall -j -o",
    "bench": "--family --from --job --json --max-cells --memory --plot --size --solver --wall",
}


def signature(name):
    thing = mazefast
    for part in name.split("."):
        thing = getattr(thing, part)
    parameters = [
        p.replace(annotation=p.empty) for p in inspect.signature(thing).parameters.values() if p.name != "self"
    ]
    return f"{name}{inspect.Signature(parameters)}"


def members(cls):
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    return " ".join(sorted({name for name in (*vars(cls), *fields) if not name.startswith("_")}))


def flags(command):
    parser = build_parser([command])._subparsers._group_actions[0].choices[command]
    return " ".join(
        sorted(flag for action in parser._actions for flag in action.option_strings if flag not in ("-h", "--help"))
    )


def test_public_names():
    pinned = {line.partition("(")[0].partition(".")[0] for line in SIGNATURES.strip().splitlines()} | set(MEMBERS)
    assert {name for name in dir(mazefast) if not name.startswith("_")} == set(mazefast.__all__) == pinned


@pytest.mark.parametrize("line", SIGNATURES.strip().splitlines())
def test_signatures(line):
    assert signature(line.partition("(")[0]) == line


@pytest.mark.parametrize("name", MEMBERS)
def test_members(name):
    cls = getattr(mazefast, name)
    assert (members(cls), cls.__module__) == (MEMBERS[name], "mazefast")


@pytest.mark.parametrize("command", COMMANDS)
def test_flags(command, cli):
    assert flags(command) == FLAGS[command]
    assert f"example:\n  mazefast {command}" in cli(command, "--help").stdout


def test_stored_pickles_open():
    maze, route, routes, error = pickle.loads(Path(__file__).with_name("version-1.pickle").read_bytes())
    assert maze == mazefast.Maze([[0, 1, 0], [0, 0, 0]], goal=(0, 2))
    assert (route.moves, route.cost) == ("DRRU", 4)
    assert (list(routes), routes.masks().sum()) == ([route, mazefast.Route([(0, 0)])], 6)
    assert str(error) == "a.map, line 2, column 3: a stray x"


def test_importing_needs_only_numpy():
    script = "import sys, mazefast; print(*{'PIL', 'yaml', 'rich', 'distributed', 'matplotlib'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"
