"""One search: `solve`, `distances` and `backtrack`."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import MAX_CELLS, blocks, cell_inside, check_size, flag, open_cells
from .._errors import MazeError
from .._maze import MazeLike, endpoint, walls_of
from .._native.backtrack import down_field
from .._route import Route
from .._types import Cell, CellLike, WallBytes
from .results import STEP_TYPES, can_fill, check_out, closest_reached, deliver, field_for
from .searchers import borrow, give_back

_USE_SOLVE = "backtrack takes a plain field from distances; with diagonal or costs, use solve"


def solve(
    maze: MazeLike,
    start: CellLike | None = None,
    goal: CellLike | None = None,
    *,
    diagonal: bool = False,
    costs: ArrayLike | None = None,
    closest: bool = False,
) -> Route | None:
    """A shortest route from `start` to `goal`, or None if there is none.

    Cells are (row, col), and default to the maze's own endpoints. `diagonal` allows diagonal steps that cut no
    corner, and `costs` prices the entering of each cell. With `closest`, a goal that is a wall or out of reach gives
    the route to the reachable cell nearest to it.

    >>> solve([[0, 1, 0],
    ...        [0, 0, 0]], (0, 0), (0, 2)).moves
    'DRRU'
    """
    walls = walls_of(maze)
    closest = closest is not False and flag(closest, "closest")
    diagonal = diagonal is not False and flag(diagonal, "diagonal")
    start, goal = endpoint(maze, walls, start, "start"), endpoint(maze, walls, goal, "goal", on_wall=closest)
    if diagonal or costs is not None:
        from .weighted import priced_route

        return priced_route(maze, walls, start, goal, diagonal=diagonal, costs=costs, closest=closest)
    if closest:
        return _closest_route(maze, walls, start, goal)
    searcher = borrow(maze, walls)
    cells = searcher.route(start, goal)
    give_back(maze, searcher)
    return None if cells is None else Route._adopt(cells, len(cells) - 1)


def _closest_route(maze: MazeLike, walls: WallBytes, start: Cell, goal: Cell) -> Route | None:
    route = None if walls.item(goal) else solve(maze, start, goal)
    if route is not None:
        return route
    field = distances(maze, start)
    return backtrack(field, closest_reached(field, goal))


def distances(
    maze: MazeLike,
    sources: ArrayLike | None = None,
    *,
    limit: float | None = None,
    diagonal: bool = False,
    costs: ArrayLike | None = None,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """The distance of every cell from the nearest source, and -1 on walls and where there is no route.

    `sources` is one cell, a list or (n, 2) array of cells, or a bool mask; by default the maze's start. Cells farther
    than `limit` stay -1. The result is int32, or float64 with `diagonal` or float `costs`. `out` receives it, and may
    also be int16, or float32 for a float result.

    >>> distances([[0, 1, 0],
    ...            [0, 0, 0]], (0, 0))
    array([[ 0, -1,  4],
           [ 1,  2,  3]], dtype=int32)
    """
    walls = walls_of(maze)
    cells = open_cells(endpoint(maze, walls, None, "start") if sources is None else sources, walls, "source")
    limit = math.inf if limit is None else _checked_limit(limit)
    if flag(diagonal, "diagonal") or costs is not None:
        from .weighted import priced_field

        return priced_field(maze, walls, cells, limit=limit, diagonal=bool(diagonal), costs=costs, out=out)
    if out is not None:
        check_out(out, walls.shape, STEP_TYPES, maze, sources)
    field = field_for(out, walls.shape, np.int32)
    searcher = borrow(maze, walls)
    searcher.field(cells, int(limit) if limit < MAX_CELLS else MAX_CELLS, field)
    give_back(maze, searcher)
    return deliver(field, out)


def _checked_limit(limit: float) -> float:
    if isinstance(limit, bool) or not isinstance(limit, Real) or not limit >= 0:
        raise MazeError(f"limit must be a number of at least 0, not {limit!r}")
    try:
        return float(limit)
    except OverflowError:
        return math.inf


def backtrack(field: ArrayLike, goal: CellLike) -> Route | None:
    """The route to `goal` from the nearest source of a field of step counts, or None if `goal` was not reached.

    From the goal it steps to the first neighbour that is one nearer, trying up, left, down, right. It reads only the
    cells along and beside the route, and raises `MazeError` if those are not step counts.

    >>> backtrack([[0, -1, 4],
    ...            [1,  2, 3]], (0, 2)).moves
    'DRRU'
    """
    counts = _step_counts(field)
    goal = cell_inside(goal, counts.shape, "goal")
    steps = counts.item(goal)
    if steps == -1:
        return None
    fault: Cell | None = goal
    if 0 <= steps < counts.size:
        cells = np.empty((steps + 1, 2), np.int32)
        fault = down_field(counts, *goal, cells)
        if fault is None:
            return Route._adopt(cells, steps)
    raise MazeError(f"the field is not a plain step count at {fault}: {_USE_SOLVE}")


def _step_counts(field: ArrayLike) -> NDArray[np.int32]:
    try:
        array = np.asarray(field)
    except ValueError:
        raise MazeError("the rows of a field must all have the same length") from None
    if array.ndim != 2 or array.dtype.kind not in "iu":
        raise MazeError(f"a {array.ndim}-D array of {array.dtype} is not a field of step counts: {_USE_SOLVE}")
    check_size(*array.shape)
    if can_fill(array, np.int32):
        return array
    counts, fits = np.empty(array.shape, np.int32), np.can_cast(array.dtype, np.int32)
    for part in blocks(array):  # clipped, so that nothing wraps into a count
        counts[part] = array[part] if fits else array[part].clip(-2 if array.dtype.kind == "i" else 0, MAX_CELLS)
    return counts
