"""`Index`: many pairs of cells on one map."""

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import cell_array, open_cells
from .._errors import EndpointError
from .._maze import Maze, MazeLike, as_maze, endpoint
from .._native.lookup import NEEDS_SEARCH, Lookup
from .._route import Route
from .._search.searchers import borrow, give_back
from .._search.single import solve
from .._threads import map_ranges, thread_count
from .._types import Cell, CellLike
from . import state as index_state
from . import tables as index_tables
from .tables import Tables


class Index:
    """A map prepared for many questions. It gives exact lengths and routes between any two open cells.

    Building one takes longer than a search, and it holds up to 40 bytes a cell. It never changes, serves many threads
    at once, and pickles. Moves are to the four neighbours, and cost 1 each.

    >>> index = Index([[0, 1, 0, 1, 0],
    ...                [0, 0, 0, 1, 0]])
    >>> index.steps((0, 0), (0, 2))
    4
    >>> index.steps([(0, 0), (1, 1)], [(1, 2), (0, 4)])
    array([ 3, -1], dtype=int32)
    >>> index.route((0, 0), (0, 2)).moves
    'DRRU'
    """

    __module__ = "mazefast"
    __slots__ = ("__weakref__", "_lookup", "_maze", "_tables")

    _lookup: Lookup
    _maze: Maze
    _tables: Tables

    def __init__(self, maze: MazeLike):
        self._fill(as_maze(maze), None)

    def _fill(self, maze: Maze, tables: Tables | None) -> None:
        tables = tables or index_tables.build(maze._bytes)
        self._lookup, self._maze, self._tables = Lookup(tables, index_tables.most_seen(maze.shape)), maze, tables

    @overload
    def steps(self, starts: Cell, goals: Cell, *, threads: int | None = None) -> int: ...
    @overload
    def steps(self, starts: ArrayLike, goals: ArrayLike, *, threads: int | None = None) -> Any: ...
    def steps(self, starts: ArrayLike, goals: ArrayLike, *, threads: int | None = None) -> Any:
        """The length of a shortest route for each pair, and -1 where there is none.

        Two cells give an int. Two lists or (n, 2) arrays of cells give an int32 array, and so does one cell with
        several, which pairs it with each. `threads=None` uses all cores, if there are enough pairs to share.
        """
        if threads is not None:
            thread_count(threads)
        answer = self._lookup.one_pair(starts, goals)
        if type(answer) is int:
            return answer
        if isinstance(answer, np.ndarray):
            return self._search(answer[:1], answer[1:]).item()
        (start_cells, one_start), (goal_cells, one_goal) = self._cells(starts, "start"), self._cells(goals, "goal")
        if len(start_cells) != len(goal_cells):
            if not (one_start or one_goal):
                raise EndpointError(f"the numbers of starts and goals differ: {len(start_cells)} and {len(goal_cells)}")
            start_cells, goal_cells = map(np.ascontiguousarray, np.broadcast_arrays(start_cells, goal_cells))
        result = self._steps(start_cells, goal_cells, threads)
        return result.item() if one_start and one_goal else result

    def _cell(self, given: CellLike | None, name: str) -> Cell:
        return endpoint(self._maze, self._maze._bytes, given, name)

    def _cells(self, given: Any, name: str) -> tuple[NDArray[np.int32], bool]:
        """The checked (n, 2) cells, and whether they came as a single cell."""
        if given is not None:
            array = cell_array(given, name)
            if len(array) != 1 or np.ndim(given) == 2:
                cells = self._lookup.open_cells(np.require(array, np.int64, "A"))
                return open_cells(array, self._maze._bytes, name) if cells is None else cells, False
        return np.array([self._cell(given, name)], np.int32), True

    def _steps(self, starts: NDArray[np.int32], goals: NDArray[np.int32], threads: int | None) -> NDArray[np.int32]:
        steps = np.empty(len(starts), np.int32)

        def answer(begin: int, end: int) -> None:
            if self._lookup.pairs(starts[begin:end], goals[begin:end], steps[begin:end]):
                items = begin + np.flatnonzero(steps[begin:end] == NEEDS_SEARCH)
                steps[items] = self._search(starts[items], goals[items])

        map_ranges(answer, len(steps), threads, least=self._pairs_worth_a_task())
        return steps

    def _search(self, starts: NDArray[np.int32], goals: NDArray[np.int32]) -> NDArray[np.int32]:
        steps = np.empty(len(starts), np.int32)
        searcher = borrow(self._maze, self._maze._bytes)
        searcher.routes(starts, goals, steps, False)
        give_back(self._maze, searcher)
        return steps

    def _pairs_worth_a_task(self) -> int:
        """About a millisecond of work."""
        if "labels" in self._tables:
            return 1 + 10_000_000 // self._maze._bytes.size
        return 250 if len(self._tables["nodes"]) else 20_000

    def route(self, start: CellLike, goal: CellLike) -> Route | None:
        """A shortest route, or None if there is none. Where several are shortest, it may not be that of `solve`."""
        cells = self._lookup.route(start, goal)
        if cells is None:
            return self.route(self._cell(start, "start"), self._cell(goal, "goal"))
        if isinstance(cells, int):
            return solve(self._maze, start, goal) if cells == NEEDS_SEARCH else None
        return Route._adopt(cells, len(cells) - 1)

    def __getstate__(self) -> dict[str, Any]:
        return index_state.dump(self._maze, self._tables)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._fill(index_state.maze_in(state), index_state.tables_in(state))

    def __repr__(self) -> str:
        return f"<Index of a {self._maze.shape[0]} x {self._maze.shape[1]} maze>"
