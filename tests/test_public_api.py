"""What the docs of a release have shown still works. Anything may be added, and needs no line here until a release."""

# ruff: noqa: E501

import inspect
import re
import subprocess
import sys
from operator import attrgetter

import pytest

import mazefast
from mazefast._cli import COMMANDS, build_parser
from tests.conftest import ROOT

SIGNATURES = """
backtrack(field, goal)
check_routes(mazes, routes, starts=None, goals=None, *, diagonal=False, costs=None, moves=None, threads=None)
clearance(maze, *, spacing=None)
components(maze, *, moves=None)
distance_matrix(maze, sources, goals=None, *, diagonal=False, costs=None, moves=None, out=None, threads=None)
distance_tables(maze, sources, *, out=None, threads=None, diagonal=False, costs=None, moves=None)
distances(maze, sources=None, *, limit=None, diagonal=False, costs=None, out=None, initial=None, moves=None, threads=1)
farthest(maze)
flow(maze, targets=None, *, initial=None, limit=None, diagonal=False, costs=None, moves=None)
generate(shape, algorithm='backtracker', *, seed=None, loops=0.0, **options)
generate_many(count, shape, algorithm='backtracker', *, seed=None, loops=0.0, threads=None, first=0, **options)
inflate(maze, radius)
load(source, *, format=None, wall=None, costs=False, max_cells=1073741824, literal=False, select=None, threshold=None)
load_volume(source, *, wall=None, costs=False, max_cells=1073741824, select=None)
maze_from_route(route, shape, *, seed=None)
nearest_open(maze, cell)
nearest_source(maze, sources, *, diagonal=False, costs=None, moves=None)
random_endpoints(mazes, *, min_steps=1, seed=None, threads=None)
random_route(shape=(31, 31), start=(0, 0), *, seed=None)
render(maze, route=None, *, field=None, scale=None, labels=None, background=None, centre=False)
run_scenarios(path, *, maze=None, threads=None)
save(maze, target, *, format=None)
smooth(maze, route, *, costs=None)
solve(maze, start=None, goal=None, *, diagonal=False, costs=None, closest=False, moves=None)
solve_files(paths, *, start=None, goal=None, farthest=False, diagonal=False, format=None, wall=None, max_cells=1073741824, literal=False, select=None, threshold=None, threads=None, executor=None)
solve_many(mazes, starts=None, goals=None, *, threads=None, diagonal=False, costs=None, moves=None)
visible(maze, a, b)
Flow.directions()
Flow.next(cells)
Flow.route(start)
FormatError(message, path=None, line=None, column=None)
Frame(resolution, origin=(0.0, 0.0, 0.0))
Frame.from_transform(transform, rows, crs=None)
Index(maze, *, diagonal=False)
Index.costs(starts, goals, *, threads=None)
Index.route(start, goal)
Index.steps(starts, goals, *, threads=None)
Maze(walls, start=..., goal=..., *, costs=None, frame=None)
Maze.to_cell(points)
Maze.to_world(cells)
Moves(*, diagonal=False, corners='avoid', diagonal_length=None, spacing=None, average=False)
Picture.html()
Picture.image()
Picture.save(path)
Picture.svg()
Picture.text()
Route(cells, cost=None)
Routes.cells()
Routes.masks()
Volume(walls, start=..., goal=..., *, costs=None)
"""

MEMBERS = {
    "FileResult": "cols cost format goal_col goal_row message open_cells path rows seconds start_col start_row status steps",
    "Flow": "directions distances next route",
    "Frame": "crs from_transform origin resolution transform",
    "Index": "costs route steps",
    "Maze": "costs frame goal notes shape start to_cell to_world walls",
    "Moves": "average corners diagonal diagonal_length spacing",
    "Picture": "html image save svg text",
    "Route": "cells cost moves steps turns",
    "Routes": "cells costs masks steps",
    "Scenarios": "expected found goals starts",
    "Volume": "costs goal shape start walls",
}

FLAGS = {
    "solve": "--center --centre --corners --costs --diagonal --farthest --format --from --goal --heat --labels --literal --max-cells --overlay --picture --radius --scale --select --smooth --start --threshold --wall --world",
    "generate": "--algorithm --count --density --loops --min-steps --room-size --seed --to -o",
    "route": "--format --labels --maze --picture --scale --seed --to",
    "render": "--from --labels --literal --max-cells --scale --select --threshold --wall",
    "convert": "--from --literal --max-cells --select --threshold --to --wall",
    "info": "--from --literal --max-cells --select --threshold --wall",
    "batch": "--corners --diagonal --farthest --force --from --glob --goal --labels --literal --max-cells --pictures --radius --resume --routes --scale --scheduler --select --start --threshold --wall -j -o",
    "scen": "--from --index --literal --map --max-cells --select --threshold --wall -j -o",
    "bench": "--family --from --job --json --literal --max-cells --memory --plot --select --size --solver --threshold --wall",
}


def test_the_public_names_are_those_of_the_reference():
    documented = set(re.findall(r"^   (\w+)$", (ROOT / "docs" / "reference.rst").read_text("utf-8"), re.MULTILINE))
    assert {name for name in dir(mazefast) if not name.startswith("_")} == set(mazefast.__all__) == documented


@pytest.mark.parametrize("line", SIGNATURES.strip().splitlines())
def test_a_call_as_it_was_shown_still_binds_to_the_same_defaults(line):
    name, _, parameters = line.partition("(")
    shown = inspect.signature(eval(f"lambda {parameters[:-1]}: None")).parameters.values()
    now = inspect.signature(attrgetter(name)(mazefast)).parameters
    by_position = [
        each.name for each in now.values() if each.kind == each.POSITIONAL_OR_KEYWORD and each.name != "self"
    ]
    for place, each in enumerate(shown):
        assert each.kind != each.POSITIONAL_OR_KEYWORD or by_position[place] == each.name
        assert each.default in (each.empty, now[each.name].default)
    added = now.keys() - {"self", *(each.name for each in shown)}
    assert all(now[name].default is not inspect.Parameter.empty for name in added)


@pytest.mark.parametrize("name", MEMBERS)
def test_members(name):
    cls = getattr(mazefast, name)
    assert set(MEMBERS[name].split()) <= {*dir(cls), *getattr(cls, "__annotations__", ())}


@pytest.mark.parametrize("command", COMMANDS)
def test_flags(command):
    parser = build_parser([command])._subparsers._group_actions[0].choices[command]
    assert set(FLAGS[command].split()) <= {flag for action in parser._actions for flag in action.option_strings}
    assert f"example:\n  mazefast {command}" in parser.format_help()


def test_importing_needs_only_numpy():
    script = "import sys, mazefast; print(*{'PIL', 'yaml', 'rich', 'distributed', 'matplotlib', 'openpyxl'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"
