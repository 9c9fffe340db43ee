"""`solve_many`: many routes in one call."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.arrays import numeric_array
from .._base.cells import cell_array, open_cell
from .._base.checks import wall_bytes
from .._base.errors import EndpointError, MazeError
from .._base.threads import TASK_CELLS, map_ranges
from .._base.types import Cells, WallBytes
from .._values.costs import CostsLike, no_walls
from .._values.grid import Grid, endpoint
from .._values.maze import MazeLike, refuse_volume
from .._values.moves import Moves, checked_moves
from .kernels.base import Batch
from .problem import Problem, problem_of
from .routes import Routes
from .search import joined, routes_through_each, search_of


def solve_many(
    mazes: MazeLike | Iterable[MazeLike] | None,
    starts: ArrayLike | None = None,
    goals: ArrayLike | None = None,
    *,
    threads: int | None = None,
    diagonal: bool = False,
    costs: CostsLike | Sequence[CostsLike] | None = None,
    moves: Moves | None = None,
) -> Routes:
    """The routes that `solve` would give, through many mazes or between many pairs of cells.

    Parameters
    ----------
    mazes : array_like, Maze or sequence
        An (n, rows, cols) stack, a sequence of mazes of any sizes, or one maze for n pairs. None has no walls but
        those of `costs`.
    starts, goals : array_like, optional
        An (n, 2) array, or one cell for all. By default each maze's own.
    threads : int, optional
        By default every core.
    diagonal, moves : optional
        As in `solve`.
    costs : array_like or dict, optional
        As in `solve`. For several mazes it is the same for all, or a stack or sequence with costs for each.

    Returns
    -------
    Routes
        A Route, or None, for each search.

    Raises
    ------
    EndpointError
        If an endpoint is missing, outside its grid or on a wall. It names the item.
    MazeError
        If another argument is wrong.

    Examples
    --------
    >>> routes = solve_many([[0, 1, 0],
    ...                      [0, 0, 0]], starts=[(0, 0), (1, 1)], goals=(0, 2))
    >>> routes.steps, routes[1].moves
    (array([4, 2], dtype=int32), 'RU')
    """
    maps, moves = sorted_out(mazes, costs), checked_moves(diagonal, moves)
    if isinstance(maps, list):
        return _solve_sequence(maps, starts, goals, costs, moves, threads)
    if isinstance(maps, Grid) or maps.ndim == 2:
        return _solve_pairs(maps, starts, goals, costs, moves, threads)
    if moves._is_unit and not moves._rules and costs is None:
        return _solve_stack(maps, starts, goals, threads)
    return _solve_sequence(list(maps), starts, goals, costs, moves, threads, maps.shape[1:])


def sorted_out(mazes: Any, costs: Any = None) -> Any:
    """A `mazes` argument as a list of unchecked mazes, a checked stack or grid of walls, or one Maze."""
    if mazes is None:
        return [None] * len(costs) if _are_several(costs) else no_walls(costs)
    if isinstance(mazes, Iterable) and not hasattr(mazes, "__array__") and not isinstance(mazes, str):
        mazes = list(mazes)
        if mazes and isinstance(mazes[0], str | os.PathLike):
            raise MazeError("solve_many takes mazes, and not their paths; for files, use solve_files")
        if not mazes or _is_grid(mazes[0]):
            return mazes
    refuse_volume(mazes)
    if isinstance(mazes, Grid):
        return mazes
    return wall_bytes(mazes, 3, stack=True) if getattr(mazes, "ndim", 2) == 3 else wall_bytes(mazes)


def _is_grid(item: Any) -> bool:
    """Whether an item of a sequence is a whole grid, and not a row of one."""
    if isinstance(item, Sequence) and not isinstance(item, str):
        return len(item) > 0 and hasattr(item[0], "__len__")
    return isinstance(item, Grid) or np.ndim(item) > 1


def _are_several(costs: Any) -> bool:
    if isinstance(costs, list | tuple):
        return not costs or isinstance(costs[0], Mapping) or costs[0] is None or _is_grid(costs[0])
    return getattr(costs, "ndim", 2) == 3


def _solve_pairs(maze: MazeLike, starts: Any, goals: Any, costs: Any, moves: Moves, threads: int | None) -> Routes:
    search = search_of(maze, False, costs, moves)
    problem = search.problem
    first, last = (
        problem.cells_or_own(maze, cells, name, name) for cells, name in ((starts, "start"), (goals, "goal"))
    )
    count = len(last) if len(first) == 1 else len(first)
    first, last = _one_each(first, count, "start"), _one_each(last, count, "goal")

    def work(begin: int, end: int) -> Batch:
        return search.routes(first[begin:end], last[begin:end])

    batches = map_ranges(work, count, threads, least=TASK_CELLS // problem.bare_walls.size)
    return Routes._gather(problem.bare_walls.shape, first, joined(batches), problem.rules)


def _solve_stack(stack: WallBytes, starts: ArrayLike | None, goals: ArrayLike | None, threads: int | None) -> Routes:
    count, rows, cols = stack.shape

    def checked(cells: ArrayLike, name: str) -> Cells:
        each = _one_each(cell_array(cells, name), count, name)
        row, col = each.T
        bad = (row < 0) | (row >= rows) | (col < 0) | (col >= cols)
        bad |= stack[np.arange(count), np.where(bad, 0, row), np.where(bad, 0, col)] != 0
        for item in np.flatnonzero(bad):
            open_cell(each[item].tolist(), stack[item], f"item {item}: {name}")
        return each.astype(np.int32, copy=False)

    first = checked((0, 0) if starts is None else starts, "start")
    last = checked((rows - 1, cols - 1) if goals is None else goals, "goal")
    return _solve_each(stack, (rows, cols), first, last, threads)


def _solve_sequence(
    mazes: list[Any],
    starts: ArrayLike | None,
    goals: ArrayLike | None,
    costs: Any,
    moves: Moves,
    threads: int | None,
    least_shape: tuple[int, ...] = (0, 0),
) -> Routes:
    count, problems = len(mazes), problems_of(mazes, costs, moves)
    ends: list[tuple[int, ...]] = []
    given = [
        [None] * count if cells is None else map(tuple, _one_each(cell_array(cells, name), count, name).tolist())
        for cells, name in ((starts, "start"), (goals, "goal"))
    ]
    with _naming_item(lambda: len(ends)):
        for maze, problem, start, goal in zip(mazes, problems, *given, strict=True):
            ends.append(endpoint(maze, problem.walls, start, "start") + endpoint(maze, problem.walls, goal, "goal"))
    first, last = np.array(ends, np.int32).reshape(count, 2, 2).swapaxes(0, 1).copy()
    largest = tuple(map(max, zip(least_shape, *{problem.walls.shape for problem in problems}, strict=True)))
    return _solve_each(problems, largest, first, last, threads)


def problems_of(mazes: Sequence[Any], costs: Any, moves: Moves) -> list[Problem]:
    """A problem for each maze. `costs` is the same for all, or a stack or sequence with costs for each."""
    each: Iterable[Any] = repeat(costs)
    if _are_several(costs):
        if len(costs) != len(mazes):
            raise MazeError(f"expected one grid of costs or {len(mazes)} of them, not {len(costs)}")
        each = costs
    elif isinstance(costs, list | tuple):
        each = repeat(numeric_array(costs, "costs"))
    problems: list[Problem] = []
    with _naming_item(lambda: len(problems)):
        for maze, own_costs in zip(mazes, each, strict=False):
            refuse_volume(maze)
            problems.append(problem_of(maze, False, own_costs, moves))
    return problems


@contextmanager
def _naming_item(item: Callable[[], int]) -> Iterator[None]:
    try:
        yield
    except MazeError as error:
        raise type(error)(f"item {item()}: {error}") from None


def _solve_each(
    maps: WallBytes | list[Problem], shape: tuple[int, ...], starts: Cells, goals: Cells, threads: int | None
) -> Routes:
    def work(begin: int, end: int) -> Batch:
        if begin == end:
            return Batch(np.empty(0, np.int32), None, b"")
        return routes_through_each(maps[begin:end], starts[begin:end], goals[begin:end])

    batches = map_ranges(work, len(maps), threads, least=TASK_CELLS // max(shape[0] * shape[1], 1))
    rules = [] if isinstance(maps, np.ndarray) else [problem.rules for problem in maps]
    return Routes._gather(shape, starts, joined(batches), rules if len(set(rules)) > 1 else (*rules, ())[0])


def _one_each(cells: NDArray[Any], count: int, name: str) -> NDArray[Any]:
    """A new (count, 2) array, from as many cells or from one."""
    if len(cells) not in (1, count):
        raise EndpointError(f"expected one {name} or {count} of them, not {len(cells)}")
    return np.broadcast_to(cells, (count, 2)).copy(order="C")
