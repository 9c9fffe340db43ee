"""`mazefast solve`: the shortest route through one maze or volume."""

import argparse
import os
import sys
from typing import Any

from numpy.typing import NDArray

from .._base.errors import EndpointError, MazeError
from .._search.endpoints import missing_endpoints
from .._values.maze import Maze, Volume
from .._values.metres import Measure
from .._values.moves import STRAIGHT
from .._values.route import Route
from .._values.spelling import table_text
from .drawing import add_drawing_flags, check_picture_target, tell_unused_flags, terminal_drawing, write_picture
from .files import add_reading_flags, whole_count
from .paths import InputPath, OutputPath, add_force_flag
from .route_output import write_route
from .search_flags import add_search_flags
from .solve_search import InMemory
from .solve_summary import summary
from .terminal import NO_ROUTE, SOLVED, say, say_notes

EXAMPLE = """\
mazefast solve maze.map
mazefast solve arena.map --start 7,1 --goal 46,47 --diagonal --format json
mazefast solve scan.png --overlay --centre --picture solved.png
mazefast solve depot.yaml --world --radius 0.3 --start -1.5,2 --goal 8,4.5 --diagonal --smooth
mazefast solve --costs land.tif --world --start 8.1,46.5 --goal 8.4,46.7 --diagonal --format geojson
mazefast solve --costs land.tif --start 0,0 --diagonal --field total.tif --chunks 2000"""

FORMATS = {
    "text": "a summary, and the maze if it fits the screen",
    "report": "the maze, the table of steps and the route",
    "json": "one object",
    "geojson": "a line in longitude and latitude",
    "cells": "a row,col line for each cell of the route",
    "moves": "a letter for each step",
    "field": "every cell's distance from the start",
}
DEFAULT_FILE = "maze.map"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=InputPath,
        metavar="FILE",
        help="a maze or a volume, or - for stdin (default: maze.map; --costs needs none)",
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
    add("--field", type=OutputPath, metavar="OUT", help="also write every cell's distance: a .tif, .asc or .npy")
    add("--chunks", type=whole_count, metavar="N", help="search GeoTIFFs larger than memory in chunks of N x N cells")
    add("--scheduler", metavar="ADDRESS", help="search those chunks on the workers of this Dask scheduler")
    add(
        "--picture", type=OutputPath, metavar="OUT", help="also draw it: a .png, .jpg, .webp, .gif, .svg, .html or .txt"
    )
    add("--heat", action="store_true", help="shade each cell by its distance from the start")
    add("--overlay", action="store_true", help="draw on FILE's own picture, at its own size")
    add("--centre", "--center", action="store_true", help="draw the route down the middle of the corridors")
    add_drawing_flags(parser)
    add_force_flag(parser)


def run(args: argparse.Namespace) -> int:
    if args.file is None and not _has_costs_alone(args):
        args.file = DEFAULT_FILE
        args.guard.reads(args.file)
    _check_flags(args)
    if args.chunks:
        from .solve_chunks import InChunks

        return _solve(InChunks(args), args)
    return _solve(InMemory(args), args)


def _has_costs_alone(args: argparse.Namespace) -> bool:
    """With no FILE. Other costs than a raster between given endpoints go with the default maze, if that is there."""
    is_raster = args.costs and args.costs.lower().endswith((".tif", ".tiff", ".asc")) and (args.start or args.farthest)
    return bool(args.costs) and (bool(is_raster) or not os.path.exists(DEFAULT_FILE))


def _solve(search: InMemory, args: argparse.Namespace) -> int:
    query, (name, grid, own_picture, notes) = search.query, search.input
    if args.format == "report" and (isinstance(grid, Volume) or grid.costs is not None or args.costs):
        raise _no_report("third dimension" if isinstance(grid, Volume) else "costs")
    query = query.fitted(grid)
    if args.format == "report" and query.moves._but("allow_zero", False)._but("average", False) != STRAIGHT:
        raise _no_report("diagonal steps" if args.diagonal else "hexagons, joined edges or turn costs")
    try:
        shown, searched, start, goal = query.posed(grid)
        needs_goal = args.format != "field" and not (args.field and args.format == "text")
        if start is None or (goal is None and needs_goal):
            raise missing_endpoints(shown, start, goal, in_world=args.world)
        shown, searched = shown._with_endpoints(start, goal), searched._with_endpoints(start, goal)
    except EndpointError as error:
        raise EndpointError(f"{name}: {error}") from None
    measure = query.measure(searched)
    _check_outputs(name, searched, args)

    route, field = search.run(searched, measure)
    waypoints, heat = query.waypoints(searched, route), field if args.heat else None
    if args.picture is None:
        tell_unused_flags(args, "--picture OUT")
    else:
        extras = {"background": own_picture, "centre": args.centre, "moves": query.moves, "inflated": searched._bytes}
        title = os.path.basename(name)
        write_picture(shown, args.picture, args, route=waypoints or route, field=heat, title=title, **extras)
    say_notes(notes)
    if args.format != "text" or args.picture == "-":
        _print_result(search, searched, waypoints or route, field, measure, args)
    else:
        drawing = None
        if not args.chunks:
            drawing = terminal_drawing(
                shown, waypoints or route, sys.stdout, heat, centre=args.centre, moves=query.moves
            )
        if drawing:
            print(drawing)
        sys.stdout.writelines(line + "\n" for line in summary(name, shown, route, waypoints, measure.scale, args))
        if not drawing and not args.chunks and args.picture is None and sys.stdout.isatty():
            say("The maze does not fit the screen; --picture OUT.png draws it.")
    return NO_ROUTE if route is None and searched.goal else SOLVED


def _print_result(
    search: InMemory,
    grid: Maze | Volume,
    route: Route | None,
    field: NDArray[Any] | None,
    measure: Measure,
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
    elif args.format == "geojson":
        from .._formats.geojson import feature_text

        assert isinstance(grid, Maze)
        sys.stdout.write(feature_text(grid, route, cost=route and route.cost * measure.scale))
    elif args.format in ("json", "cells", "moves"):
        keys = search.query.json_keys(grid, route, search.input.notes, measure)
        if route and args.format == "json":
            route = search.in_cells(grid, route, measure)
        write_route(args.format, grid.shape, grid.start, grid.goal, route, **keys)
    if route is None and args.format not in ("json", "geojson", "report"):
        say(f"mazefast: no route from {grid.start} to {grid.goal}")


def _check_outputs(name: str, grid: Maze | Volume, args: argparse.Namespace) -> None:
    """Before the search, which may be long."""
    frame = grid.frame if isinstance(grid, Maze) else None
    if args.format == "geojson" and not (frame and frame.crs):
        raise MazeError(
            f"{name}: GeoJSON is in longitude and latitude, and this file has no CRS to give them; "
            "assign it one, or try --format json"
        )
    if args.field:
        from .._formats.fields import check_field

        for sidecar in check_field(args.field, grid.shape, frame)[1:]:
            args.guard.writes(sidecar, named=os.path.exists(args.field), why=f"and {args.field} needs that name")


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
    if args.scheduler and not args.chunks:
        raise MazeError("--scheduler shares out chunks, so it needs --chunks N")
    if args.picture is not None:
        check_picture_target(args.picture)
