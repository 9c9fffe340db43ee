"""`mazefast solve`: the shortest route through one maze or volume."""

import argparse
import os
import sys
from typing import Any

from numpy.typing import NDArray

from .._base.errors import EndpointError, MazeError
from .._batch.query import Query
from .._search.endpoints import missing_endpoints
from .._search.single import distances, solve
from .._values.maze import Maze, Volume
from .._values.moves import STRAIGHT
from .._values.route import Route
from .._values.spelling import table_text
from .drawing import add_drawing_flags, check_picture_target, tell_unused_flags, terminal_drawing, write_picture
from .files import add_reading_flags
from .grid_input import read_input
from .paths import InputPath, OutputPath, add_force_flag
from .route_output import write_route
from .search_flags import add_search_flags, query_of
from .solve_summary import summary
from .terminal import NO_ROUTE, SOLVED, say, say_notes

EXAMPLE = """\
mazefast solve maze.map
mazefast solve arena.map --start 7,1 --goal 46,47 --diagonal --format json
mazefast solve scan.png --overlay --centre --picture solved.png
mazefast solve depot.yaml --world --radius 0.3 --start -1.5,2 --goal 8,4.5 --diagonal --smooth"""

FORMATS = {
    "text": "a summary, and the maze if it fits the screen",
    "report": "the maze, the table of steps and the route",
    "json": "one object",
    "cells": "a row,col line for each cell of the route",
    "moves": "a letter for each step",
    "field": "every cell's distance from the start",
}
THREADED_CELLS = 1 << 22  # a field this large is spread over all cores


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=InputPath,
        default="maze.map",
        metavar="FILE",
        help="a maze or a volume, or - for stdin (default: maze.map)",
    )
    parser.add_argument(
        "--format",
        choices=FORMATS,
        default="text",
        help="; ".join(f"{name}: {content}" for name, content in FORMATS.items()) + " (default: text)",
    )
    add_search_flags(parser)
    add_reading_flags(parser)
    add = parser.add_argument
    add(
        "--picture", type=OutputPath, metavar="OUT", help="also draw it: a .png, .jpg, .webp, .gif, .svg, .html or .txt"
    )
    add("--heat", action="store_true", help="shade each cell by its distance from the start")
    add("--overlay", action="store_true", help="draw on FILE's own picture, at its own size")
    add("--centre", "--center", action="store_true", help="draw the route down the middle of the corridors")
    add_drawing_flags(parser)
    add_force_flag(parser)


def run(args: argparse.Namespace) -> int:
    _check_flags(args)
    query = query_of(args)
    name, grid, own_picture, notes = read_input(args)
    if args.format == "report" and (isinstance(grid, Volume) or grid.costs is not None or args.costs):
        raise _no_report("third dimension" if isinstance(grid, Volume) else "costs")
    query = query.fitted(grid)
    if args.format == "report" and query.moves._but("allow_zero", False) != STRAIGHT:
        raise _no_report("diagonal steps" if args.diagonal else "hexagons, joined edges or turn costs")
    try:
        shown, searched, start, goal = query.posed(grid)
        if start is None or (goal is None and args.format != "field"):  # a field needs no goal
            raise missing_endpoints(shown, start, goal, in_world=args.world)
        shown, searched = shown._with_endpoints(start, goal), searched._with_endpoints(start, goal)
    except EndpointError as error:
        raise EndpointError(f"{name}: {error}") from None

    moves, field = query.moves, None
    route = solve(searched, moves=moves) if searched.goal else None
    waypoints = query.waypoints(searched, route)
    if args.heat or args.format == "field":
        field = distances(searched, moves=moves, threads=None if searched._bytes.size >= THREADED_CELLS else 1)
    heat = field if args.heat else None

    if args.picture is None:
        tell_unused_flags(args, "--picture OUT")
    else:
        extras = {"background": own_picture, "centre": args.centre, "moves": moves, "inflated": searched._bytes}
        title = os.path.basename(name)
        write_picture(shown, args.picture, args, route=waypoints or route, field=heat, title=title, **extras)
    say_notes(notes)
    if args.format != "text" or args.picture == "-":
        _print_result(searched, waypoints or route, field, notes, query, args)
    else:
        if drawing := terminal_drawing(shown, waypoints or route, sys.stdout, heat, centre=args.centre, moves=moves):
            print(drawing)
        sys.stdout.writelines(line + "\n" for line in summary(name, shown, route, waypoints, args))
        if not drawing and args.picture is None and sys.stdout.isatty():
            say("The maze does not fit the screen; --picture OUT.png draws it.")
    return NO_ROUTE if route is None and searched.goal else SOLVED


def _print_result(
    grid: Maze | Volume,
    route: Route | None,
    field: NDArray[Any] | None,
    notes: tuple[str, ...],
    query: Query,
    args: argparse.Namespace,
) -> None:
    """In any format but the summary."""
    if field is not None and args.format == "field":
        for number, layer in enumerate(field.reshape(-1, *field.shape[-2:])):
            sys.stdout.write("\n" * bool(number))
            sys.stdout.writelines(table_text(layer))
    if grid.start is None or grid.goal is None:
        return
    if args.format == "report":
        from .report import report

        sys.stdout.writelines(report(grid._bytes, grid.start, grid.goal, route))
    elif args.format in ("json", "cells", "moves"):
        write_route(args.format, grid.shape, grid.start, grid.goal, route, **query.json_keys(grid, route, notes))
    if route is None and args.format not in ("json", "report"):
        say(f"mazefast: no route from {grid.start} to {grid.goal}")


def _no_report(lack: str) -> MazeError:
    return MazeError(f"--format report shows the classic search, which has no {lack}; try --format field")


def _check_flags(args: argparse.Namespace) -> None:
    if args.smooth and args.format in ("report", "moves"):
        raise MazeError(f"--format {args.format} shows single steps, and --smooth gives waypoints; try --format cells")
    for flag, verb in ("heat", "shades"), ("centre", "changes"):
        if getattr(args, flag) and args.picture is None and args.format != "text":
            raise MazeError(f"--{flag} {verb} a picture, so with --format {args.format} it needs --picture OUT")
    if args.overlay and (args.picture in (None, "-") or args.picture.lower().endswith(".txt") or args.labels):
        raise MazeError(
            "--overlay draws on an image, so it needs --picture OUT.png, or another kind without characters"
        )
    if args.picture == "-" and args.format != "text":
        raise MazeError(f"--picture - and --format {args.format} cannot share stdout")
    if args.file == args.costs == "-":
        raise MazeError("the maze and --costs cannot share stdin")
    if args.picture is not None:
        check_picture_target(args.picture)
