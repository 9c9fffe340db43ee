"""The reading and the searches of `solve`, for a maze that fits in memory."""

import argparse
from typing import Any

from numpy.typing import NDArray

from .._search.single import distances, solve
from .._values.maze import Maze, Volume
from .._values.metres import Measure
from .._values.route import Route
from .grid_input import read_input
from .search_flags import query_of

THREADED_CELLS = 1 << 22  # a field this large is spread over all cores


class InMemory:
    def __init__(self, args: argparse.Namespace):
        self.args = args
        self.query = query_of(args, with_costs=args.file is not None)
        self.input = read_input(args)

    def run(self, grid: Maze | Volume, measure: Measure) -> tuple[Route | None, NDArray[Any] | None]:
        """The route between the grid's endpoints, and the field in cells if it is to be shown. Writes --field."""
        args, threads = self.args, None if grid._bytes.size >= THREADED_CELLS else 1
        route = solve(grid, moves=measure.moves) if grid.goal else None
        field = distances(grid, moves=measure.moves, threads=threads) if args.field or args.heat else None
        if args.field:
            from .._formats.fields import whole_field, write_field

            write_field(args.field, whole_field(measure.field(field)), grid.frame if isinstance(grid, Maze) else None)
        if args.format == "field" and (field is None or measure.moves is not measure.in_cells):
            field = distances(grid, moves=measure.in_cells, threads=threads)
        return route, field

    def in_cells(self, grid: Maze | Volume, route: Route, measure: Measure) -> Route:
        """A route from `run`, with its cost in cells."""
        return measure.route_in_cells(route, grid.costs)
