"""The reading and the searches of `solve --chunks`, for GeoTIFFs that are larger than memory."""

import argparse
import math
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any

import numpy as np

from .._base.errors import EndpointError, MazeError
from .._formats.fields import Block, Field, write_field
from .._formats.request import checked_request
from .._search.endpoints import place_of
from .._values.crs import shared_frame
from .._values.maze import Maze, Volume
from .._values.metres import Measure
from .._values.route import Route
from .files import selected
from .grid_input import Input
from .search_flags import query_of
from .solve_search import InMemory
from .terminal import progress, say

try:
    import dask

    from .._formats.numeric.lazy_raster import LazyRaster, lazy_raster
    from .._search.chunked.calls import chunked_distances, chunked_solve
    from .._search.chunked.ground import Ground, workers
except ImportError:
    raise MazeError("--chunks needs Dask: pip install 'mazefast[dask]'") from None

WHOLE_FLAGS = "farthest", "radius", "smooth", "picture", "heat", "threshold"


class InChunks(InMemory):
    """Its input is a maze with the rasters' shape and frame, and none of their cells."""

    def __init__(self, args: argparse.Namespace):
        whole = [f"--{flag}" for flag in WHOLE_FLAGS if vars(args)[flag]]
        for flag in whole + [f"--format {args.format}"] * (args.format in ("report", "field")):
            raise MazeError(f"{flag} needs the whole grid in memory, so it cannot go with --chunks")
        self.args, self.query = args, query_of(args, with_costs=False)
        walls = costs = None
        if args.file is None:
            costs = self._raster(args.costs, args.select, args.wall, costs=True)
        else:
            costs = args.costs and selected(lambda select: self._raster(args.costs, select, None, costs=True), args)
            walls = self._raster(args.file, args.select, args.wall, costs=False)
        self._walls, self._costs = (raster.cells if raster else None for raster in (walls, costs))
        first = walls or costs
        assert first is not None
        outline = Maze._adopt(np.broadcast_to(np.uint8(0), first.cells.shape), *(() if walls else (None, None)))
        if walls and costs and costs.cells.shape != outline.shape:
            raise MazeError(f"{args.costs}: costs has shape {costs.cells.shape}, and the maze has {outline.shape}")
        outline._frame = shared_frame(first.frame, costs.frame if costs else None, outline.shape)
        self.input = Input(args.file or args.costs, outline, None, first.notes)

    def _raster(self, path: str, select: str | None, wall: str | None, *, costs: bool) -> LazyRaster:
        request = checked_request(path, wall, select=select, literal=self.args.literal, costs=costs)
        return lazy_raster(request, self.args.chunks)

    def run(self, grid: Maze | Volume, measure: Measure) -> tuple[Route | None, None]:
        assert isinstance(grid, Maze)
        ground, route = Ground(self._walls, False, self._costs, measure.moves), None
        count = math.prod(ground.counts)
        with self._scheduler(), self._naming_endpoints(grid):
            if grid.goal:
                with progress("chunks", count) as advance:
                    route = chunked_solve(ground, grid.start, grid.goal, progress=advance)
            if self.args.field:
                with progress("chunks", 2 * count) as advance:  # each is searched, and then written
                    field = measure.field(chunked_distances(ground, grid.start, progress=advance))
                    with closing(_blocks(field, ground, advance)) as blocks:
                        write_field(self.args.field, Field(field.shape, field.dtype, blocks), grid.frame)
        return route, None

    def in_cells(self, grid: Maze | Volume, route: Route, measure: Measure) -> Route:
        with self._scheduler():
            return measure.route_in_cells(route, self._costs)

    @contextmanager
    def _scheduler(self) -> Iterator[None]:
        if (address := self.args.scheduler) is None:
            yield
            return
        from .._batch.cluster import dask_client, naming_faults

        with dask_client(address, say) as client, naming_faults(client, address), dask.config.set(scheduler=client.get):
            yield

    @contextmanager
    def _naming_endpoints(self, grid: Maze) -> Iterator[None]:
        """The cells are known to be on the grid."""
        try:
            yield
        except EndpointError as error:
            name, cell = ("goal", grid.goal) if str(error).startswith("goal") else ("start", grid.start)
            place = cell and place_of(grid, cell, self.args.world)
            raise EndpointError(f"{self.input.name}: {name} {place} is on a wall or no-data") from None


def _blocks(field: Any, ground: Ground, advance: Callable[[int], None]) -> Generator[Block, None, None]:
    """In reading order. The workers search one chunk each while their last ones are written."""
    chunks, width = list(ground.every_chunk()), workers()

    def computed(first: int) -> list[Block]:
        some = chunks[first : first + width]
        values = dask.compute(*(field.blocks[chunk] for chunk in some))
        return [Block(*ground.origin(chunk), each) for chunk, each in zip(some, values, strict=True)]

    with ThreadPoolExecutor(1) as ahead:
        coming = ahead.submit(computed, 0)
        for first in range(0, len(chunks), width):
            ready, coming = coming.result(), ahead.submit(computed, first + width)
            yield from ready
            advance(len(ready))
