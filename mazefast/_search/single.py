"""One search: `solve`, `distances` and `backtrack`."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.arrays import blocks, numeric_array
from .._base.cells import cell_inside
from .._base.checks import check_size, flag
from .._base.errors import MazeError
from .._base.labels import has_lazy, labelled, labels_of
from .._base.threads import thread_count
from .._base.types import MAX_CELLS, CellLike
from .._native import tuned
from .._native.core import new_route, open_pair
from .._values.costs import CostsLike
from .._values.grid import Grid, endpoint
from .._values.maze import GridLike, Maze
from .._values.moves import Moves
from .._values.route import Route
from . import plan
from .kernels.base import GAVE_UP
from .kernels.general import backtrack_into
from .local import route_nearby
from .problem import checked_limit, sources_of
from .results import can_fill, check_out, check_unreached, deliver, result_type
from .search import search_of

_ONE, _MINUS_ONE = 1, -1  # the defaults, which are quickest told by identity
_USE_FLOW = (
    "backtrack takes a plain field from distances, with -1 where unreached; for other rules use flow, or use solve"
)


def solve(
    maze: GridLike | None,
    start: CellLike | None = None,
    goal: CellLike | None = None,
    *,
    diagonal: bool = False,
    costs: CostsLike | None = None,
    closest: bool = False,
    moves: Moves | None = None,
    limit: float | None = None,
) -> Route | None:
    """A shortest route from `start` to `goal`, or with costs a cheapest one.

    Parameters
    ----------
    maze : Maze, Volume, 2-D array_like or None
        Non-zero or True is a wall. None has no walls but those of `costs`.
    start, goal : (row, col), optional
        By default the maze's own endpoints, which for an array are its first and last cells.
    diagonal : bool, optional
        Allow diagonal steps that touch no wall's corner, or add them to `moves`.
    costs : array_like or dict, optional
        In place of the maze's own: the cost of entering each cell, above 0, or inf for a wall. Or for each offset of
        the moves, a grid or one number that is read at the cell that the step leaves; inf or False forbids the step.
    closest : bool, optional
        If the goal is a wall or out of reach, go to the reachable cell nearest to it: by Manhattan distance or in
        hexagons, and across joined edges too.
    moves : Moves, optional
        The steps that are allowed, and their lengths.
    limit : float, optional
        The most that the route may cost.

    Returns
    -------
    Route or None
        None if there is no route, or none within the limit.

    Raises
    ------
    EndpointError
        If an endpoint is missing, outside the grid or on a wall.
    MazeError
        If another argument is wrong, or the route's cost does not fit in a float.

    Notes
    -----
    A short route on large plain arrays reads only the ground near it, unless the moves have links. It is right whatever
    valid values the other cells hold, and a bad one among them may pass unseen. Any other call checks every cell.

    If the walls or the costs are a Dask array, it reads only the chunks that the route could cross. See `distances`.

    Examples
    --------
    >>> solve([[0, 1, 0],
    ...        [0, 0, 0]], (0, 0), (0, 2)).moves
    'DRRU'
    """
    if isinstance(maze, Maze) and maze._unsettled:
        from .doubts import settled_route

        search_anew = partial(solve, diagonal=diagonal, costs=costs, closest=closest, moves=moves, limit=limit)
        return settled_route(maze, start, goal, search_anew)
    most = math.inf if limit is None else checked_limit(limit)
    if costs is not None or not isinstance(maze, Grid):
        is_plain = costs is None and diagonal is False and moves is None and closest is False and limit is None
        if is_plain and not plan.is_forced and (cells := tuned.search.quick_route(maze, start, goal)) is not GAVE_UP:
            return None if cells is None else new_route(Route, cells, len(cells) - 1)
        if closest is False and (near := route_nearby(maze, start, goal, diagonal, costs, moves, most)) is not GAVE_UP:
            return near
        if has_lazy(maze, costs):
            from .chunked.calls import solve_lazy

            return solve_lazy(maze, start, goal, diagonal, costs, closest, moves, most)
    search = search_of(maze, diagonal, costs, moves)
    walls = search.problem.bare_walls
    has_infinite = (checked := search.problem.costs) is not None and checked.has_infinite
    if closest is False and not (has_infinite and costs is not None) and (ends := open_pair(walls, start, goal)):
        return search.route(ends[0], ends[1], most)
    closest = closest is not False and flag(closest, "closest")
    start, goal = endpoint(maze, walls, start, "start"), endpoint(maze, walls, goal, "goal", on_wall=closest)
    if checked is not None and has_infinite:
        checked.refuse_infinite(np.array([start]), "start")
        if not closest:
            checked.refuse_infinite(np.array([goal]), "goal")
    return search.closest_route(start, goal, most) if closest else search.route(start, goal, most)


def distances(
    maze: GridLike | None,
    sources: ArrayLike | None = None,
    *,
    limit: float | None = None,
    diagonal: bool = False,
    costs: CostsLike | None = None,
    out: NDArray[Any] | None = None,
    initial: ArrayLike | None = None,
    moves: Moves | None = None,
    threads: int | None = 1,
    unreached: float = -1,
) -> NDArray[Any]:
    """The distance of every cell from the nearest source.

    Parameters
    ----------
    maze : Maze, Volume, 2-D array_like or None
        Non-zero or True is a wall. None has no walls but those of `costs`.
    sources : array_like, optional
        One cell, a list or (n, 2) array of cells, or a bool mask. By default the maze's start.
    limit : float, optional
        Cells farther than this count as unreached, and are not searched.
    diagonal, costs, moves : optional
        As in `solve`.
    out : ndarray, optional
        An array of the maze's shape to fill and return. It may also be int16, or float32 for a float result.
    initial : array_like, optional
        A starting value of 0 or more for each source, or one for all. A mask's cells count in reading order.
    threads : int or None, optional
        The most threads to use on a large map. None means every core. The result is the same for any number.
    unreached : float, optional
        The value on walls and where there is no route. With inf or nan, ``field <= budget`` means what it says.

    Returns
    -------
    ndarray
        Of the maze's shape, in int32 if the costs, lengths, starting values and `unreached` are all of integer
        types, and otherwise in float64.

    Raises
    ------
    EndpointError
        If a source is outside the grid or on a wall.
    MazeError
        If another argument is wrong, or a distance does not fit in the result.

    Notes
    -----
    An `xarray.DataArray` among the grids gives one out, with its coordinates. Where one of costs is NaN, or has its
    ``_FillValue``, there is a wall.

    If the walls or the costs are a 2-D Dask array of any size, so is the result, which equals that in memory to the
    last bit. The call searches a chunk at a time on the current scheduler, and keeps only their edges. Computing the
    result reads each chunk once more. It refuses `out`, `links` and `turn_cost`.

    Examples
    --------
    >>> distances([[0, 1, 0],
    ...            [0, 0, 0]], (0, 0))
    array([[ 0, -1,  4],
           [ 1,  2,  3]], dtype=int32)
    """
    is_plain = costs is None and diagonal is False and moves is None and limit is None and initial is None
    is_plain = is_plain and out is None and threads is _ONE and unreached is _MINUS_ONE and not plan.is_forced
    if is_plain and (field := tuned.search.quick_field(maze, sources)) is not GAVE_UP:
        return field  # type: ignore[no-any-return]
    labels = labels_of(maze, costs, sources)
    if has_lazy(maze, costs):
        from .chunked.calls import distances_lazy

        options = {"limit": limit, "initial": initial, "threads": threads, "unreached": unreached}
        return labelled(distances_lazy(maze, sources, diagonal, costs, moves, out, **options), labels)
    search = search_of(maze, diagonal, costs, moves)
    problem, shape = search.problem, search.problem.bare_walls.shape
    origins = sources_of(problem.cells_or_own(maze, sources, "source", "start"), initial, shape, "source")
    dtype = result_type(problem.dtype(origins), unreached)
    if out is not None:
        check_out(out, shape, dtype, maze, sources, costs, initial)
    if unreached != -1:
        check_unreached(unreached, np.dtype(dtype if out is None else out.dtype))
    if threads is not _ONE:
        threads = min(thread_count(threads), thread_count(None))  # more than the cores would only wait
    return labelled(deliver(search.field(origins, checked_limit(limit), out, threads), dtype, out, unreached), labels)


def backtrack(field: ArrayLike, goal: CellLike) -> Route | None:
    """The route to `goal` from the nearest source of a field of step counts.

    From the goal it steps to the first neighbour that is one nearer, trying up, left, down, right, and in a volume
    then the previous and the next layer. It reads only the cells along and beside the route.

    Parameters
    ----------
    field : array_like
        What `distances` gave without `diagonal`, `costs`, `moves`, `initial` or `unreached`. For those, use `flow`.
    goal : (row, col)
        Any cell of the field.

    Returns
    -------
    Route or None
        None if `goal` was not reached.

    Raises
    ------
    MazeError
        If the cells that it reads are not counts of steps.

    Examples
    --------
    >>> backtrack([[0, -1, 4],
    ...            [1,  2, 3]], (0, 2)).moves
    'DRRU'
    """
    counts = _step_counts(field)
    goal = cell_inside(goal, counts.shape, "goal")
    steps = counts.item(goal)
    if steps == -1:
        return None
    fault: tuple[int, ...] | None = goal
    if 0 <= steps < counts.size:
        cells = np.empty((steps + 1, counts.ndim), np.int32)
        fault = backtrack_into(cells, counts, goal)
        if fault is None:
            return Route._adopt(cells, steps)
    raise MazeError(f"the field is not a plain step count at {fault}: {_USE_FLOW}")


def _step_counts(field: ArrayLike) -> NDArray[np.int32]:
    array = numeric_array(field, "a field")
    if array.ndim not in (2, 3) or array.dtype.kind not in "iu":
        raise MazeError(f"a {array.ndim}-D array of {array.dtype} is not a field of step counts: {_USE_FLOW}")
    check_size(*array.shape)
    if can_fill(array, np.int32):
        return array
    counts, fits = np.empty(array.shape, np.int32), np.can_cast(array.dtype, np.int32)
    for part in blocks(array):  # clipped, so that nothing wraps into a count
        counts[part] = array[part] if fits else array[part].clip(-2 if array.dtype.kind == "i" else 0, MAX_CELLS)
    return counts
