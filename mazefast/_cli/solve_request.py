"""Turns the flags of `solve` into one search: cells for metres, thicker walls for a radius, and checked endpoints."""

import argparse
from typing import NamedTuple

from .._base.errors import EndpointError, MazeError
from .._base.types import AnyCell
from .._search.doubts import admitting
from .._search.endpoints import missing_endpoints, wanted_endpoints
from .._values.maze import Maze, Volume


class Request(NamedTuple):
    """Both have the endpoints of the search. The goal is None if there is none and none is needed."""

    shown: Maze | Volume
    searched: Maze | Volume  # the same, or with --radius inflated


def check_places(args: argparse.Namespace) -> None:
    """What can be told of --start and --goal before the file is read."""
    for name in "start", "goal":
        place = getattr(args, name) or ()
        typed = ",".join(map(str, place))
        if args.world and len(place) == 3:
            raise MazeError(f"--{name}: with --world, expected a point X,Y such as -1.5,2, not {typed!r}")
        if not args.world and float in map(type, place):
            raise MazeError(f"--{name}: expected a row and a column such as 3,4, not {typed!r}; metres need --world")


def request_of(grid: Maze | Volume, args: argparse.Namespace) -> Request:
    start: AnyCell | None
    goal: AnyCell | None
    searched = grid
    if isinstance(grid, Volume):
        start, goal = args.start or grid.start, args.goal or grid.goal
    else:
        radius = _radius_in_cells(grid, args)
        start, goal = _cell(grid, args, "start"), _cell(grid, args, "goal")
        searched = grid = admitting(grid, start, goal)
        if radius:
            from .._geometry.inflation import inflate

            searched = inflate(grid, radius)
        assert isinstance(searched, Maze)
        start, goal = wanted_endpoints(
            grid,
            start,
            goal,
            args.farthest,
            inflated=searched,
            radius=radius,
            in_world=args.world,
            diagonal=args.diagonal,
        )
    if start is None or (goal is None and args.format != "field"):  # a field needs no goal
        raise missing_endpoints(grid, start, goal, in_world=args.world)
    return Request(grid._with_endpoints(start, goal), searched._with_endpoints(start, goal))


def _radius_in_cells(maze: Maze, args: argparse.Namespace) -> float:
    radius: float = args.radius or 0
    if not args.world:
        return radius
    if maze.frame is None:
        raise EndpointError(
            "--world needs the map's resolution and origin, and this file has none; a ROS map's YAML does"
        )
    return radius / maze.frame.resolution


def _cell(maze: Maze, args: argparse.Namespace, name: str) -> AnyCell | None:
    place: AnyCell | None = getattr(args, name)
    if place is None or not args.world:
        return place
    try:
        return maze.to_cell((float(place[0]), float(place[1])))
    except EndpointError as error:
        raise EndpointError(f"--{name}: {error}") from None
