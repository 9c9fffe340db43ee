"""Many searches in one call: `solve_many` and `distance_tables`."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import cell_array, open_cell, open_cells, wall_bytes
from .._errors import EndpointError, MazeError
from .._maze import Maze, MazeLike, as_maze, endpoint, walls_of
from .._native import tuned
from .._threads import map_ranges
from .._types import WallBytes
from .results import STEP_TYPES, can_fill, check_out, deliver
from .routes import Routes
from .searchers import borrow, give_back

_TASK_CELLS = 1 << 18  # the cells that make a task worth handing to a thread


def solve_many(
    mazes: MazeLike | Iterable[MazeLike],
    starts: ArrayLike | None = None,
    goals: ArrayLike | None = None,
    *,
    threads: int | None = None,
) -> Routes:
    """The routes that `solve` would give, for an (n, rows, cols) stack, a sequence of mazes, or one maze and n pairs.

    `starts` and `goals` are (n, 2) arrays, or one cell for all, or by default each maze's own.

    >>> routes = solve_many([[0, 1, 0],
    ...                      [0, 0, 0]], starts=[(0, 0), (1, 1)], goals=(0, 2))
    >>> routes.steps, routes[1].moves
    (array([4, 2], dtype=int32), 'RU')
    """
    if isinstance(mazes, Iterable) and not hasattr(mazes, "__array__") and not isinstance(mazes, str):
        items: list[Any] = list(mazes)
        if items and isinstance(items[0], str | os.PathLike):
            raise MazeError("solve_many takes mazes, and not their paths; for files, use solve_files")
        if not items or _is_grid(items[0]):
            return _solve_sequence(items, starts, goals, threads)
        mazes = items
    whole: Any = mazes
    if not isinstance(whole, Maze) and getattr(whole, "ndim", 2) == 3:
        return _solve_stack(wall_bytes(whole, 3), starts, goals, threads)
    return _solve_pairs(whole, starts, goals, threads)


def _is_grid(item: Any) -> bool:
    """Whether an item of a sequence is a whole maze, and not a row of one."""
    if isinstance(item, Sequence) and not isinstance(item, str):
        return len(item) > 0 and hasattr(item[0], "__len__")
    return isinstance(item, Maze) or np.ndim(item) > 1


def _solve_pairs(maze: MazeLike, starts: ArrayLike | None, goals: ArrayLike | None, threads: int | None) -> Routes:
    walls = walls_of(maze)
    first, last = (
        open_cells(endpoint(maze, walls, None, name) if cells is None else cells, walls, name)
        for cells, name in ((starts, "start"), (goals, "goal"))
    )
    count = len(last) if len(first) == 1 else len(first)
    first, last = _one_each(first, count, "start"), _one_each(last, count, "goal")
    steps = np.empty(count, np.int32)

    def work(begin: int, end: int) -> bytes:
        searcher = borrow(maze, walls)
        moves = searcher.routes(first[begin:end], last[begin:end], steps[begin:end], True)
        give_back(maze, searcher)
        return moves

    return _gather(walls.shape, first, steps, map_ranges(work, count, threads, least=_TASK_CELLS // walls.size))


def _solve_stack(stack: WallBytes, starts: ArrayLike | None, goals: ArrayLike | None, threads: int | None) -> Routes:
    count, rows, cols = stack.shape

    def checked(cells: ArrayLike, name: str) -> NDArray[np.int32]:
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
    mazes: list[MazeLike], starts: ArrayLike | None, goals: ArrayLike | None, threads: int | None
) -> Routes:
    count = len(mazes)
    given = [
        [None] * count if cells is None else map(tuple, _one_each(cell_array(cells, name), count, name).tolist())
        for cells, name in ((starts, "start"), (goals, "goal"))
    ]
    grids, ends = [], []
    for item, (maze, start, goal) in enumerate(zip(mazes, *given, strict=True)):
        try:
            walls = walls_of(maze)
            ends += [*endpoint(maze, walls, start, "start"), *endpoint(maze, walls, goal, "goal")]
        except MazeError as error:
            raise type(error)(f"item {item}: {error}") from None
        grids.append(walls)
    first, last = np.array(ends, np.int32).reshape(count, 2, 2).swapaxes(0, 1).copy()
    largest = tuple(max((walls.shape[axis] for walls in grids), default=0) for axis in (0, 1))
    return _solve_each(grids, largest, first, last, threads)


def _solve_each(
    grids: WallBytes | list[WallBytes],
    shape: tuple[int, ...],
    starts: NDArray[np.int32],
    goals: NDArray[np.int32],
    threads: int | None,
) -> Routes:
    steps = np.empty(len(grids), np.int32)

    def work(begin: int, end: int) -> bytes:
        if begin == end:
            return b""
        part = slice(begin, end)
        moves: bytes = tuned.search.Searcher(grids[begin]).routes(
            starts[part], goals[part], steps[part], True, grids[part]
        )
        return moves

    least = _TASK_CELLS // max(shape[0] * shape[1], 1)
    return _gather(shape, starts, steps, map_ranges(work, len(grids), threads, least=least))


def _one_each(cells: NDArray[Any], count: int, name: str) -> NDArray[Any]:
    """A new (count, 2) array, from as many cells or from one."""
    if len(cells) not in (1, count):
        raise EndpointError(f"expected one {name} or {count} of them, not {len(cells)}")
    return np.broadcast_to(cells, (count, 2)).copy(order="C")


def _gather(shape: tuple[int, ...], starts: NDArray[np.int32], steps: NDArray[np.int32], moves: list[bytes]) -> Routes:
    lengths = np.maximum(steps, 0)
    first_moves = np.cumsum(lengths, dtype=np.int64) - lengths
    return Routes._adopt(shape, starts, steps, first_moves, np.frombuffer(b"".join(moves), np.uint8))


def distance_tables(
    maze: MazeLike, sources: ArrayLike, *, out: NDArray[Any] | None = None, threads: int | None = None
) -> NDArray[Any]:
    """One field of `distances` for each source, as an int32 array of shape (len(sources), rows, cols).

    `out` receives the result. It may also be int16, or memory-mapped.

    >>> distance_tables([[0, 0, 0]], [(0, 0), (0, 2)])
    array([[[0, 1, 2]],
    <BLANKLINE>
           [[2, 1, 0]]], dtype=int32)
    """
    kept = as_maze(maze)  # so that the tasks share their scratch space
    walls = walls_of(kept)
    cells = open_cells(sources, walls, "source")
    shape = (len(cells), *walls.shape)
    tables = np.empty(shape, np.int32) if out is None else out
    check_out(tables, shape, STEP_TYPES, maze, sources)
    least = max(1, _TASK_CELLS // walls.size)

    def work(begin: int, end: int) -> None:
        searcher = borrow(kept, walls)
        if can_fill(tables, np.int32):
            searcher.tables(cells[begin:end], tables[begin:end])
        else:
            spare = np.empty((min(least, end - begin), *walls.shape), np.int32)
            for first in range(begin, end, least):
                part = slice(first, min(first + least, end))
                fields = spare[: part.stop - first]
                searcher.tables(cells[part], fields)
                deliver(fields, tables[part], first)
        give_back(kept, searcher)

    map_ranges(work, len(cells), threads, least=least)
    return tables
