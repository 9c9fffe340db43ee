"""`distances` and `solve`, where the walls or the costs are a Dask array."""

import math
from contextlib import suppress
from functools import partial
from typing import Any

import dask
import numpy as np

from ..._base.cells import open_cells
from ..._base.checks import flag
from ..._base.errors import EndpointError, MazeError
from ..._base.labels import is_lazy, unlabelled
from ..._base.threads import thread_count
from ..._base.types import AnyCell, Cells
from ..._values.grid import endpoint
from ..._values.route import Route
from ..kernels.general import without_loops
from ..problem import checked_limit, sources_of
from ..results import check_unreached, checked_route, result_type
from .ground import Blocks, Ground, refuse_unchunked
from .settling import Progress, Settling
from .window import SLACK, Seeds

_NEARBY, _MARGIN = 512, 32  # in cells: how far apart endpoints are first joined in a box, and by how much that is grown


def solve_lazy(
    maze: Any, start: Any, goal: Any, diagonal: Any, costs: Any, closest: Any, moves: Any, limit: float
) -> Route | None:
    if flag(closest, "closest"):
        refuse_unchunked("closest")
    return chunked_solve(Ground(maze, diagonal, costs, moves), start, goal, limit=limit)


def distances_lazy(maze: Any, sources: Any, diagonal: Any, costs: Any, moves: Any, out: Any, **options: Any) -> Any:
    if out is not None:
        raise MazeError("the field of a Dask array is a Dask array, so it takes no out; call its store(out)")
    return chunked_distances(Ground(maze, diagonal, costs, moves), sources, **options)


def chunked_distances(
    ground: Ground,
    sources: Any,
    *,
    limit: float | None = None,
    initial: Any = None,
    threads: int | None = 1,
    unreached: float = -1,
    progress: Progress | None = None,
) -> Any:
    """The edges are settled at once. Each chunk of the Dask array is searched again from those when it is computed."""
    if sources is None:
        sources = endpoint(ground.maze, ground.no_walls, None, "start")
    cells = _true_cells(ground, sources) if is_lazy(sources) else open_cells(sources, ground.no_walls, "source")
    origins = sources_of(cells, initial, ground.shape, "source")
    own_type = ground.sample.dtype(origins)
    dtype: np.dtype[Any] = np.dtype(result_type(own_type, unreached))
    check_unreached(unreached, dtype)
    thread_count(threads)
    seeds = Seeds(cells, np.zeros(len(cells)) if origins.initial is None else origins.initial)
    settling = Settling(ground, seeds, dtype.kind == "i", checked_limit(limit), threads)
    settling.settle(progress)
    blocks: Blocks = {}
    for chunk in ground.every_chunk():
        if window := settling.alone(chunk):
            blocks[chunk] = partial(window.fill, unreached, dtype), chunk
        else:
            blocks[chunk] = partial(np.full, ground.shape_of(chunk), unreached, dtype), None
    return ground.array(blocks, dtype)


def chunked_solve(
    ground: Ground, start: Any, goal: Any, *, limit: float = math.inf, progress: Progress | None = None
) -> Route | None:
    start = endpoint(ground.maze, ground.no_walls, start, "start")
    goal = endpoint(ground.maze, ground.no_walls, goal, "goal")
    limit = min(limit, _nearby_total(ground, start, goal))
    settling = Settling(ground, Seeds(np.array([start], np.int32), np.zeros(1)), ground.sample.is_whole, limit, 1, goal)
    settling.settle(progress)
    if settling.goal_total == math.inf:
        return None
    cells = settling.route()
    route = checked_route(
        without_loops(cells) if ground.moves.allow_zero else cells, settling.goal_total, ground.sample
    )
    return Route._adopt(route.cells, route.cost, ground.rules)


def _nearby_total(ground: Ground, start: AnyCell, goal: AnyCell) -> float:
    """No less than the cost of the route, from a small box in the endpoints' chunks. It spares flooding large ones."""
    ends = np.array([start, goal])
    if np.ptp(ends, axis=0).max() > _NEARBY:
        return math.inf
    first, last = (tuple(chunk) for chunk in np.sort(ground.chunks_of(ends), axis=0))
    low = np.maximum(ends.min(axis=0) - _MARGIN, ground.origin(first))
    high = np.minimum(ends.max(axis=0) + _MARGIN + 1, np.add(ground.origin(last), ground.shape_of(last)))
    with suppress(MazeError):  # the search itself says what is wrong, and where
        if route := ground.solve_within(low, high, *(ends - low)):
            return route.cost * (1 + SLACK)
    return math.inf


def _true_cells(ground: Ground, mask: Any) -> Cells:
    """Those of a Dask mask, in reading order."""
    if mask.dtype != bool or mask.shape != ground.shape:
        raise EndpointError(
            f"a Dask array of sources must be a mask of bool in the maze's shape, {ground.shape}, "
            f"not {mask.dtype} of shape {mask.shape}"
        )
    blocks = unlabelled(mask).rechunk(ground.chunks).to_delayed()
    found = dask.compute(*map(dask.delayed(np.argwhere), blocks.flat))
    cells = np.concatenate([some + ground.origin(at) for at, some in zip(np.ndindex(blocks.shape), found, strict=True)])
    return cells[np.lexsort(cells.T[::-1])].astype(np.int32)
