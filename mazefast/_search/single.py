"""One search: `solve`, `distances` and `backtrack`."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.arrays import blocks, numeric_array
from .._base.cells import cell_inside
from .._base.checks import check_size, flag
from .._base.errors import MazeError
from .._base.threads import thread_count
from .._base.types import MAX_CELLS, CellLike
from .._native import tuned
from .._native.core import are_open_pairs
from .._values.grid import endpoint
from .._values.maze import GridLike, Maze
from .._values.moves import Moves
from .._values.route import Route
from .choice import backtrack_in, search_of, starting_at
from .problem import checked_limit
from .results import can_fill, check_out, deliver

_USE_FLOW = "backtrack takes a plain field from distances; with diagonal, costs or moves, use flow, or use solve"


def solve(
    maze: GridLike,
    start: CellLike | None = None,
    goal: CellLike | None = None,
    *,
    diagonal: bool = False,
    costs: ArrayLike | None = None,
    closest: bool = False,
    moves: Moves | None = None,
) -> Route | None:
    """A shortest route from `start` to `goal`, or with costs a cheapest one.

    Parameters
    ----------
    maze : Maze, Volume or 2-D array_like
        Non-zero or True is a wall.
    start, goal : (row, col), optional
        By default the maze's own endpoints, which for an array are its first and last cells.
    diagonal : bool, optional
        Allow diagonal steps that touch no wall's corner. Short for ``moves=Moves(diagonal=True)``.
    costs : array_like, optional
        The cost of entering each cell, in place of the maze's own: above 0, or inf for a wall.
    closest : bool, optional
        If the goal is a wall or out of reach, go to the reachable cell nearest to it.
    moves : Moves, optional
        The steps that are allowed, and their lengths.

    Returns
    -------
    Route or None
        None if there is no route.

    Raises
    ------
    EndpointError
        If an endpoint is missing, outside the grid or on a wall.
    MazeError
        If another argument is wrong, or the route's cost does not fit in a float.

    Examples
    --------
    >>> solve([[0, 1, 0],
    ...        [0, 0, 0]], (0, 0), (0, 2)).moves
    'DRRU'
    """
    if isinstance(maze, Maze) and maze._unsettled:
        from .doubts import settled_route

        search_anew = partial(solve, diagonal=diagonal, costs=costs, closest=closest, moves=moves)
        return settled_route(maze, start, goal, search_anew)
    if moves is None and closest is False:  # kernels take the usual arguments as they are, and decline any others
        if costs is None and diagonal is False:
            if (cells := tuned.search.quick_route(maze, start, goal)) is not NotImplemented:
                return None if cells is None else Route._adopt(cells, len(cells) - 1)
        elif costs is not None and type(diagonal) is bool:
            found = tuned.weighted.quick_route(maze, start, goal, costs, diagonal)
            if found is not NotImplemented:
                return None if found is None else Route._adopt(*found)
    search = search_of(maze, diagonal, costs, moves)
    walls = search.problem.bare_walls
    if closest is False and costs is None and are_open_pairs(walls, start, goal):
        return search.route(start, goal)  # type: ignore[arg-type]
    closest = closest is not False and flag(closest, "closest")
    start, goal = endpoint(maze, walls, start, "start"), endpoint(maze, walls, goal, "goal", on_wall=closest)
    if (checked := search.problem.costs) is not None and checked.has_infinite:
        checked.refuse_infinite(np.array([start]), "start")
        if not closest:
            checked.refuse_infinite(np.array([goal]), "goal")
    return search.closest_route(start, goal) if closest else search.route(start, goal)


def distances(
    maze: GridLike,
    sources: ArrayLike | None = None,
    *,
    limit: float | None = None,
    diagonal: bool = False,
    costs: ArrayLike | None = None,
    out: NDArray[Any] | None = None,
    initial: ArrayLike | None = None,
    moves: Moves | None = None,
    threads: int | None = 1,
) -> NDArray[Any]:
    """The distance of every cell from the nearest source.

    Parameters
    ----------
    maze : Maze, Volume or 2-D array_like
        Non-zero or True is a wall.
    sources : array_like, optional
        One cell, a list or (n, 2) array of cells, or a bool mask. By default the maze's start.
    limit : float, optional
        Cells farther than this stay -1, and are not searched.
    diagonal, costs, moves : optional
        As in `solve`.
    out : ndarray, optional
        An array of the maze's shape to fill and return. It may also be int16, or float32 for a float result.
    initial : array_like, optional
        A starting value of 0 or more for each source, or one for all. A mask's cells count in reading order.
    threads : int or None, optional
        The most threads to use on a large map. None means every core. The result is the same for any number.

    Returns
    -------
    ndarray
        Of the maze's shape, with -1 on walls and where there is no route. It is int32 if costs, lengths and starting
        values are all of integer types, and otherwise float64.

    Raises
    ------
    EndpointError
        If a source is outside the grid or on a wall.
    MazeError
        If another argument is wrong, or a distance does not fit in the result.

    Examples
    --------
    >>> distances([[0, 1, 0],
    ...            [0, 0, 0]], (0, 0))
    array([[ 0, -1,  4],
           [ 1,  2,  3]], dtype=int32)
    """
    if moves is None and limit is None and out is None and initial is None and type(threads) is int and threads == 1:
        field: Any = NotImplemented
        if costs is None and diagonal is False:
            field = tuned.search.quick_field(maze, sources)
        elif type(diagonal) is bool:
            field = tuned.weighted.quick_field(maze, sources, costs, diagonal)
        if field is not NotImplemented:
            return field  # type: ignore[no-any-return]
    search = search_of(maze, diagonal, costs, moves)
    cells = search.problem.sources(maze, sources, "source", "start")
    search = starting_at(search, initial, len(cells), "source")
    dtype = search.problem.dtype
    if out is not None:
        check_out(out, search.problem.bare_walls.shape, dtype, maze, sources, costs, initial)
    if (threads := thread_count(threads)) > 1:
        threads = min(threads, thread_count(None))  # more than the cores would only wait
    return deliver(search.field(cells, checked_limit(limit), out, threads), dtype, out)


def backtrack(field: ArrayLike, goal: CellLike) -> Route | None:
    """The route to `goal` from the nearest source of a field of step counts.

    From the goal it steps to the first neighbour that is one nearer, trying up, left, down, right, and in a volume
    then the previous and the next layer. It reads only the cells along and beside the route.

    Parameters
    ----------
    field : array_like
        What `distances` gave without `diagonal`, `costs`, `moves` or `initial`. For those, use `flow`.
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
        fault = backtrack_in(counts, goal, cells)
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
