"""What `solve` says in its `text` format, under the drawing."""

import argparse
from collections.abc import Iterator

from .._base.types import AnyCell
from .._search.endpoints import place_of
from .._values.maze import Maze, Volume
from .._values.metres import length_of
from .._values.route import Route
from .route_output import for_stdout


def summary(
    name: str, grid: Maze | Volume, route: Route | None, waypoints: Route | None, scale: float, args: argparse.Namespace
) -> Iterator[str]:
    """Lines: the endpoints, the outcome, and then any waypoints. With --world, lengths and costs are in metres."""
    frame = grid.frame if isinstance(grid, Maze) and args.world else None

    def place(cell: AnyCell | None) -> AnyCell | None:
        return place_of(grid, cell, args.world) if isinstance(grid, Maze) and cell else cell

    def length(of: Route) -> str:
        return f"{length_of(of, frame, grid.shape[0]):.3f} m" if frame else f"length {Route(of.cells).cost:.3f}"

    heading = f"{for_stdout(name)}: {' x '.join(map(str, grid.shape))}, from {place(grid.start)}"
    if grid.goal is None:
        yield f"{heading}; the field is in {for_stdout(args.field)}"
        return
    yield f"{heading} to {place(grid.goal)}"
    if route is None:
        yield "no route" + f" for a radius of {args.radius or 0:g}" * bool(args.radius)
        return
    facts = [f"solved in {route.steps} step{'s' * (route.steps != 1)}"]
    if grid.costs is not None or args.costs or args.turn_cost or (args.diagonal and not frame):
        facts.append(f"cost {route.cost * scale:.3f}")
    if frame:
        facts.append(length(route))
    yield ", ".join(facts)
    if waypoints is not None:
        yield f"smoothed to {len(waypoints)} waypoint{'s' * (len(waypoints) != 1)}, {length(waypoints)}:"
        yield from (",".join(map(str, place(cell) or ())) for cell in waypoints)
