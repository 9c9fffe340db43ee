"""`mazefast solve`: the shortest route through one maze."""

import argparse
import os
import sys
from collections.abc import Iterator

import numpy as np

from .._errors import EndpointError, MazeError
from .._maze import Maze
from .._native import classic
from .._route import Route
from .._search.endpoints import missing_endpoints, wanted_endpoints
from .._search.single import distances, solve
from .._spelling import cells_text, table_text
from .._types import Cell
from .drawing import add_drawing_flags, check_picture_target, tell_unused_flags, terminal_drawing, write_picture
from .files import add_reading_flags, read_maze
from .route_output import for_stdout, write_route
from .search_flags import add_search_flags
from .terminal import NO_ROUTE, SOLVED, say

EXAMPLE = """\
mazefast solve maze.map
mazefast solve arena.map --start 7,1 --goal 46,47 --diagonal --format json
mazefast solve scan.png --picture solved.png"""

FORMATS = {
    "text": "a summary, and the maze if it fits the screen",
    "report": "the maze, the table of steps and the route",
    "json": "one object",
    "cells": "a row,col line for each cell of the route",
    "moves": "a letter for each step",
    "field": "every cell's distance from the start",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default="maze.map", metavar="FILE", help="a maze file, or - for stdin (default: maze.map)"
    )
    parser.add_argument(
        "--format",
        choices=FORMATS,
        default="text",
        help="; ".join(f"{name}: {content}" for name, content in FORMATS.items()) + " (default: text)",
    )
    parser.add_argument("--picture", metavar="OUT", help="also draw the maze and its route; the suffix gives the kind")
    parser.add_argument("--heat", action="store_true", help="shade each cell by its distance from the start")
    add_search_flags(parser)
    add_reading_flags(parser)
    add_drawing_flags(parser)


def run(args: argparse.Namespace) -> int:
    _check_flags(args)
    maze = read_maze(args.file, args)
    name = "stdin" if args.file == "-" else args.file
    try:
        start, goal = wanted_endpoints(maze, args.start, args.goal, args.farthest)
        if start is None or (goal is None and args.format != "field"):  # a field needs no goal
            raise missing_endpoints(maze, start, goal)
        maze = Maze._adopt(maze._bytes, start, goal)  # checks them; a picture marks them even without a route
    except EndpointError as error:
        raise EndpointError(f"{name}: {error}") from None

    route = solve(maze, diagonal=args.diagonal) if goal else None
    field = distances(maze, diagonal=args.diagonal) if args.heat or args.format == "field" else None
    heat = field if args.heat else None
    if args.picture is not None:
        write_picture(maze, args.picture, args, route=route, field=heat, title=os.path.basename(name))
    else:
        tell_unused_flags(args, "--picture OUT")

    if field is not None and args.format == "field":
        sys.stdout.writelines(table_text(field))
    if goal is None:
        return SOLVED
    if args.format == "report":
        sys.stdout.writelines(_report(maze, start, goal, route))
    elif args.format == "text" and args.picture != "-":
        if drawing := terminal_drawing(maze, route, sys.stdout, heat):
            print(drawing)
        print(_summary(name, maze, route, args.diagonal))
        if not drawing and args.picture is None and sys.stdout.isatty():
            say("The maze does not fit the screen; --picture OUT.png draws it.")
    else:
        if args.format in ("json", "cells", "moves"):
            write_route(args.format, maze.shape, start, goal, route)
        if route is None and args.format != "json":
            say(f"mazefast: no route from {start} to {goal}")
    return NO_ROUTE if route is None else SOLVED


def _check_flags(args: argparse.Namespace) -> None:
    if args.format == "report" and args.diagonal:
        raise MazeError("--format report shows the classic search, which has no diagonal steps; try --format field")
    if args.heat and args.picture is None and args.format != "text":
        raise MazeError(f"--heat shades a picture, so with --format {args.format} it needs --picture OUT")
    if args.picture == "-" and args.format != "text":
        raise MazeError(f"--picture - and --format {args.format} cannot share stdout")
    if args.picture is not None:
        check_picture_target(args.picture, args.file)


def _summary(name: str, maze: Maze, route: Route | None, diagonal: bool) -> str:
    if route is None:
        outcome = "no route"
    else:
        outcome = f"solved in {route.steps} step{'s' * (route.steps != 1)}" + f", cost {route.cost:.3f}" * diagonal
    return f"{for_stdout(name)}: {maze.shape[0]} x {maze.shape[1]}, from {maze.start} to {maze.goal}\n{outcome}"


def _report(maze: Maze, start: Cell, goal: Cell, route: Route | None) -> Iterator[str]:
    """The classic three parts: the maze, the table of the queue search, and the route."""
    rule, cols = "-" * 40 + "\n", maze.shape[1]
    steps = np.zeros(maze.shape, np.int32)
    classic.fill_steps(maze._bytes, start[0] * cols + start[1], goal[0] * cols + goal[1], steps)
    yield from table_text(maze._bytes, row_end=b" \n")
    yield rule
    yield from table_text(steps, width=3, row_end=b" \n")
    yield rule
    yield from ["no route"] if route is None else cells_text(route.cells, b"(", b",", b") ")
    yield "\n"
