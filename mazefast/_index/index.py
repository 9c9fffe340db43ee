"""`Index`: many pairs of cells on one map."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.cells import cell_array, open_cells
from .._base.errors import EndpointError, MazeError
from .._base.threads import map_ranges, thread_count
from .._base.types import AnyCell, Cell, CellLike
from .._native import tuned
from .._search.search import search_of
from .._values.grid import endpoint
from .._values.maze import Maze, MazeLike, as_maze
from .._values.moves import Moves, checked_moves
from .._values.route import Route
from . import state as index_state
from . import tables as index_tables
from .tables import Tables

if TYPE_CHECKING:
    from .._native.indexing import Lookup

Indices = NDArray[np.int32]  # of cells, in reading order

_NEEDS_SEARCH: int = tuned.indexing.NEEDS_SEARCH
_SEARCHES_AT_ONCE = 64  # whose routes are held together


class Index:
    """A map prepared for many questions. It gives exact lengths and routes between any two open cells.

    It holds up to 40 bytes a cell, or 80 with diagonals, and its build takes about three times that at its peak. That
    work is counted, not timed, so a map gets the same index on every machine. It never changes, and serves many
    threads at once.

    A pickle holds the maze, the tables and their checksums, which catch accidents and not forgery. Tables that are
    damaged or of another layout are built again, and a damaged maze is a `MazeError`.

    Parameters
    ----------
    maze : Maze or array_like
        The map, which must have no costs. An array is copied.
    diagonal : bool, default False
        Also allow diagonal steps, of length √2, between two open cells.
    moves : Moves, optional
        Those of `diagonal`, or straight ones. It takes no other rule.

    Raises
    ------
    MazeError
        If `maze` is no 2-D grid or has costs, or `moves` has another rule.

    See Also
    --------
    distance_matrix : Every source with every goal, under any moves and costs.

    Examples
    --------
    >>> walls = [[0, 0, 0, 1, 0],
    ...          [0, 0, 0, 1, 0]]
    >>> Index(walls).steps((0, 0), (1, 2))
    3
    >>> index = Index(walls, diagonal=True)
    >>> index.costs([(0, 0), (1, 1)], [(1, 2), (0, 4)])
    array([ 2.41421356, -1.        ])
    >>> index.route((0, 0), (1, 2)).steps
    2
    """

    __module__ = "mazefast"
    __slots__ = ("__weakref__", "_diagonal", "_lookup", "_maze", "_tables")

    _diagonal: bool
    _lookup: Lookup
    _maze: Maze
    _tables: Tables

    def __init__(self, maze: MazeLike, *, diagonal: bool = False, moves: Moves | None = None):
        maze = as_maze(maze)
        if maze.costs is not None:
            raise MazeError(
                "an Index takes no costs, and this maze has them; "
                "use distance_matrix or solve_many, or Index(maze.walls) to leave them out"
            )
        moves = checked_moves(diagonal, moves)
        maze._check_moves(moves)
        if not (moves._is_unit or moves._is_octile):
            rules = " or ".join(
                name for name in moves._arguments() if name not in ("diagonal", "average", "allow_zero")
            )
            raise MazeError(f"an Index cannot honour {rules or 'these lengths'}; use distance_matrix or solve_many")
        self._fill(maze, moves.diagonal, None)

    def _fill(self, maze: Maze, diagonal: bool, tables: Tables | None) -> None:
        tables = tables or index_tables.build(maze._bytes, diagonal)
        self._lookup = tuned.indexing.Lookup(tables, diagonal, index_tables.most_seen(maze.shape, diagonal))
        self._maze, self._diagonal, self._tables = maze, diagonal, tables

    @overload
    def steps(self, starts: Cell, goals: Cell, *, threads: int | None = None) -> int: ...
    @overload
    def steps(self, starts: ArrayLike, goals: ArrayLike, *, threads: int | None = None) -> Any: ...
    def steps(self, starts: ArrayLike, goals: ArrayLike, *, threads: int | None = None) -> Any:
        """The number of steps of a shortest route for each pair of cells, and -1 where there is none.

        Parameters
        ----------
        starts, goals : (row, col), or list or (n, 2) array of them, or None
            One cell pairs with each of several. None is the maze's own start or goal.
        threads : int, optional
            By default all cores, if there are enough pairs to share.

        Returns
        -------
        int or ndarray
            An int for two cells, and else an int32 array. A diagonal step counts as one.

        Raises
        ------
        EndpointError
            If a cell is outside the grid or on a wall, or the numbers of starts and goals differ.

        Examples
        --------
        >>> Index([[0, 0, 0, 1, 0]]).steps((0, 0), [(0, 2), (0, 4)])
        array([ 2, -1], dtype=int32)
        """
        answer = self._lookup.answer(starts, goals, False)
        if answer is None or answer is _NEEDS_SEARCH or threads is not None:
            return self._measure(starts, goals, threads, False, answer)
        return answer

    @overload
    def costs(self, starts: Cell, goals: Cell, *, threads: int | None = None) -> float: ...
    @overload
    def costs(self, starts: ArrayLike, goals: ArrayLike, *, threads: int | None = None) -> Any: ...
    def costs(self, starts: ArrayLike, goals: ArrayLike, *, threads: int | None = None) -> Any:
        """The length of a shortest route for each pair of cells, and -1 where there is none.

        Parameters
        ----------
        starts, goals : (row, col), or list or (n, 2) array of them, or None
            One cell pairs with each of several. None is the maze's own start or goal.
        threads : int, optional
            By default all cores, if there are enough pairs to share.

        Returns
        -------
        float or ndarray
            A float for two cells, and else a float64 array. Each equals the `cost` of the route.

        Raises
        ------
        EndpointError
            If a cell is outside the grid or on a wall, or the numbers of starts and goals differ.

        Examples
        --------
        >>> Index([[0, 0], [0, 0]], diagonal=True).costs((0, 0), (1, 1))
        1.4142135623730951
        """
        answer = self._lookup.answer(starts, goals, True)
        if answer is None or answer is _NEEDS_SEARCH or threads is not None:
            return self._measure(starts, goals, threads, True, answer)
        return answer

    def route(self, start: CellLike, goal: CellLike) -> Route | None:
        """A shortest route between two cells.

        Parameters
        ----------
        start, goal : (row, col) or None
            None is the maze's own start or goal.

        Returns
        -------
        Route or None
            None if there is no route. Where several are shortest, it may not be the one that `solve` gives.

        Raises
        ------
        EndpointError
            If a cell is outside the grid or on a wall.

        Examples
        --------
        >>> Index([[0, 1, 0],
        ...        [0, 0, 0]]).route((0, 0), (0, 2)).moves
        'DRRU'
        """
        found = self._lookup.route(start, goal, Route)
        if type(found) is Route:
            return found
        if found is None:
            return self.route(self._cell(start, "start"), self._cell(goal, "goal"))
        return self._searched_route(start, goal) if found == _NEEDS_SEARCH else None

    def _searched_route(self, start: Any, goal: Any) -> Route | None:
        return search_of(self._maze, self._diagonal).route(self._cell(start, "start"), self._cell(goal, "goal"))

    def _measure(self, starts: Any, goals: Any, threads: int | None, as_cost: bool, answer: Any) -> Any:
        """`steps` or `costs`, past the quick way for small jobs. `answer` is what that gave."""
        if threads is not None:
            thread_count(threads)
        if answer is _NEEDS_SEARCH:
            route = self._searched_route(starts, goals)
            return (-1.0 if as_cost else -1) if route is None else route.cost if as_cost else route.steps
        if answer is not None:
            return answer
        (first, one_start), (last, one_goal) = self._indices(starts, "start"), self._indices(goals, "goal")
        if len(first) != len(last):
            if not (one_start or one_goal):
                raise EndpointError(f"the numbers of starts and goals differ: {len(first)} and {len(last)}")
            first, last = map(np.ascontiguousarray, np.broadcast_arrays(first, last))
        result = np.empty(len(first), np.float64 if as_cost else np.int32)

        def fill(begin: int, end: int) -> None:
            if self._lookup.pairs(first[begin:end], last[begin:end], result[begin:end]):
                self._search(first, last, result, begin + np.flatnonzero(result[begin:end] == _NEEDS_SEARCH))

        map_ranges(fill, len(result), threads, least=self._pairs_worth_a_task())
        return result.item() if one_start and one_goal else result

    def _cell(self, given: CellLike | None, name: str) -> AnyCell:
        return endpoint(self._maze, self._maze._bytes, given, name)

    def _indices(self, given: Any, name: str) -> tuple[Indices, bool]:
        """The checked cells, and whether they came as a single cell."""
        indices = self._lookup.indices(given)
        if indices is not None:
            return indices, False
        is_one = given is None or (len(array := cell_array(given, name)) == 1 and np.ndim(given) != 2)
        cells = np.array([self._cell(given, name)], np.int32) if is_one else open_cells(array, self._maze._bytes, name)
        return cells[:, 0] * self._maze.shape[1] + cells[:, 1], is_one

    def _search(self, starts: Indices, goals: Indices, result: NDArray[Any], items: NDArray[np.intp]) -> None:
        search, cols = search_of(self._maze, self._diagonal), self._maze.shape[1]
        for begin in range(0, len(items), _SEARCHES_AT_ONCE):
            some = items[begin : begin + _SEARCHES_AT_ONCE]
            batch = search.routes(*(np.column_stack(np.divmod(ends[some], cols)) for ends in (starts, goals)))
            result[some] = batch.costs if result.dtype.kind == "f" and batch.costs is not None else batch.steps

    def _pairs_worth_a_task(self) -> int:
        """About a millisecond of work."""
        if "regions" in self._tables:
            return 1 + 10_000_000 // self._maze._bytes.size
        if not index_tables.subgoal_count(self._tables):
            return 20_000
        return 3000 if "blocks" in self._tables else 300

    def __getstate__(self) -> dict[str, Any]:
        return index_state.dump(self._maze, self._diagonal, self._tables)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._fill(*index_state.maze_in(state), index_state.tables_in(state))

    def __repr__(self) -> str:
        rows, cols = self._maze.shape
        moves = " with diagonals" if self._diagonal else ""
        return f"<Index of a {rows} x {cols} maze{moves}: {index_tables.describe(self._tables)}>"
