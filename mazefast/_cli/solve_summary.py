"""What `solve` says in its `text` format, under the drawing."""

import argparse
from collections.abc import Iterator

from .._base.types import AnyCell
from .._search.endpoints import place_of
from .._values.maze import Maze, Volume
from .._values.route import Route
from .route_output import for_stdout


def summary(
    name: str, grid: Maze | Volume, route: Route | None, waypoints: Route | None, args: argparse.Namespace
) -> Iterator[str]:
    """Lines: the endpoints, the outcome, and then any waypoints. With --world, places and lengths are in metres."""
    frame = grid.frame if isinstance(grid, Maze) and args.world else None

    def place(cell: AnyCell | None) -> AnyCell | None:
        return place_of(grid, cell, args.world) if isinstance(grid, Maze) and cell else cell

    def length(of: Route) -> str:
        cells = Route(of.cells).cost
        return f"{cells * frame.resolution:.3f} m" if frame else f"length {cells:.3f}"

    yield f"{for_stdout(name)}: {' x '.join(map(str, grid.shape))}, from {place(grid.start)} to {place(grid.goal)}"
    if route is None:
        yield "no route" + f" for a radius of {args.radius or 0:g}" * bool(args.radius)
        return
    facts = [f"solved in {route.steps} step{'s' * (route.steps != 1)}"]
    if grid.costs is not None or args.turn_cost or (args.diagonal and not frame):
        facts.append(f"cost {route.cost:.3f}")
    if frame:
        facts.append(length(route))
    yield ", ".join(facts)
    if waypoints is not None:
        yield f"smoothed to {len(waypoints)} waypoint{'s' * (len(waypoints) != 1)}, {length(waypoints)}:"
        yield from (",".join(map(str, place(cell) or ())) for cell in waypoints)
