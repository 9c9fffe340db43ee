"""`flow`: one search, and then the way to the nearest target from anywhere."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.arrays import converted, hash_values, read_only, same_values
from .._base.cells import cell_inside, cells_inside, is_one_cell
from .._base.errors import MazeError
from .._base.labels import labelled, labels_of
from .._base.layouts import check_layout
from .._base.types import AnyCell, CellLike
from .._values.costs import CostsLike
from .._values.grid import Grid
from .._values.maze import GridLike, Maze, Volume
from .._values.moves import Moves
from .._values.route import Route
from .problem import Problem, Sources, checked_limit, problem_of, sources_of
from .results import checked_route
from .search import Search, search_of

if TYPE_CHECKING:
    from .._native.general import Descent

_LAYOUT = 2  # of a pickle. Layout 1 has no rules at its end.


def flow(
    maze: GridLike | None,
    targets: ArrayLike | None = None,
    *,
    initial: ArrayLike | None = None,
    limit: float | None = None,
    diagonal: bool = False,
    costs: CostsLike | None = None,
    moves: Moves | None = None,
) -> Flow:
    """A flow field: one search that gives every cell its next step towards the nearest target.

    Parameters
    ----------
    maze : Maze, Volume or 2-D array_like
        Non-zero or True is a wall.
    targets : array_like, optional
        One cell, a list or (n, 2) array of cells, or a bool mask. By default the maze's goal.
    initial : array_like, optional
        What it costs to end at each target, 0 or more, or one value for all. A mask's cells count in reading order.
    limit : float, optional
        Cells farther than this have no route, and are not searched.
    diagonal, costs, moves : optional
        As in `solve`, but for `turn_cost`.

    Returns
    -------
    Flow
        It keeps its own copy of any array that may change.

    Raises
    ------
    EndpointError
        If a target is missing, outside the grid or on a wall.
    MazeError
        If another argument is wrong, or a distance does not fit in the result.

    Examples
    --------
    >>> way = flow([[0, 1, 0],
    ...             [0, 0, 0]], (0, 2))
    >>> way.next((0, 0)), way.route((1, 1)).moves
    ((1, 0), 'RU')
    """
    labels = labels_of(maze, costs, targets)
    if isinstance(maze, Grid) and costs is None:
        search = search_of(maze, diagonal, None, moves)
    else:
        search = Search(_snapshot(problem_of(maze, diagonal, costs, moves)))
    problem = search.problem
    problem.refuse_turns("flow", "use solve for each agent")
    cells = problem.cells_or_own(maze, targets, "target", "goal")
    result = Flow.__new__(Flow)
    result._fill(search, sources_of(cells, initial, problem.bare_walls.shape, "target"), checked_limit(limit))
    result._labels = labels if labels is None else labelled(result._distances, labels)
    return result


def _snapshot(problem: Problem) -> Problem:
    """The same problem, on arrays that the caller cannot change."""
    costs = problem.costs
    if costs is not None and costs.by_direction:
        costs = costs._replace(values={offset: copy(each) for offset, each in costs.values.items()})
    elif costs is not None:
        costs = costs._replace(values=converted(costs.values, costs.values.dtype))
    return Problem(converted(problem.bare_walls, np.uint8), costs, problem.moves)


class Flow:
    """What `flow` returns. It never changes, serves many threads at once, compares by value, hashes and pickles.

    Examples
    --------
    >>> way = flow([[0, 0, 0]], (0, 0), costs=[[1, 5, 2]])
    >>> way.distances
    array([[0, 1, 6]], dtype=int32)
    >>> way.next([(0, 2), (0, 0)])
    array([[0, 1],
           [0, 0]], dtype=int32)
    """

    __module__ = "mazefast"
    __slots__ = ("__weakref__", "_descent", "_distances", "_labels", "_limit", "_problem", "_targets")

    _descent: Descent
    _distances: NDArray[Any]
    _labels: Any  # the distances as a DataArray, if the call was given one
    _limit: float
    _problem: Problem
    _targets: Sources

    def __init__(self) -> None:
        raise TypeError("a Flow is made by mazefast.flow")

    def _fill(self, search: Search, targets: Sources, limit: float) -> None:
        self._problem, self._targets, self._limit, self._labels = search.problem, targets, limit, None
        field, self._descent = search.flow(targets, limit)
        self._distances = read_only(field)

    @property
    def distances(self) -> NDArray[Any]:
        """The read-only distance from each cell to its nearest target, or -1. Its dtype is as in `distances`."""
        return labelled(self._distances, self._labels)

    @overload
    def next(self, cells: tuple[int, int] | tuple[int, int, int]) -> AnyCell: ...
    @overload
    def next(self, cells: ArrayLike) -> Any: ...
    def next(self, cells: ArrayLike) -> Any:
        """Where each cell goes in one step. One that is at its end, has no route or is a wall stays put.

        Parameters
        ----------
        cells : (row, col) or array_like
            One cell, or n of them.

        Returns
        -------
        (row, col) or ndarray
            One cell for one, and otherwise a new (n, 2) int32 array.

        Raises
        ------
        EndpointError
            If a cell is outside the grid.

        Examples
        --------
        >>> flow([[0, 0], [0, 0]], (1, 1), diagonal=True).next((0, 0))
        (1, 1)
        """
        moved = cells_inside(cells, self._distances.shape, "cell")
        self._descent.advance(moved)
        return tuple(moved[0].tolist()) if is_one_cell(cells) else moved

    def route(self, start: CellLike) -> Route | None:
        """The route that `next` walks from `start`.

        Parameters
        ----------
        start : (row, col)
            Any cell of the grid.

        Returns
        -------
        Route or None
            None if `start` has no route or is a wall. Its cost leaves out the target's initial value.

        Raises
        ------
        EndpointError
            If `start` is outside the grid.

        Examples
        --------
        >>> flow([[0, 0, 0]], (0, 2), initial=10).route((0, 0))
        <Route (0, 0) to (0, 2), 2 steps>
        """
        start = cell_inside(start, self._distances.shape, "start")
        if self._distances.item(start) < 0:
            return None
        return checked_route(*self._descent.route(start), self._problem)

    def directions(self) -> NDArray[np.int8]:
        """The step that `next` takes from every cell.

        Returns
        -------
        ndarray of int8
            Of shape (rows, cols, 2): the change of row and of column. In a volume it has three changes. Across a
            joined edge, the change is that of the step: (0, 1) from the last column to the first.

        Raises
        ------
        MazeError
            If the moves have links, which are no change of -1, 0 or 1. `next` takes those.

        Examples
        --------
        >>> flow([[0, 0, 0]], (0, 1)).directions().tolist()
        [[[0, 1], [0, 0], [0, -1]]]
        """
        if self._problem.moves.links:
            raise MazeError("directions cannot show links, which lead to any cell; use next")
        directions = np.empty((*self._distances.shape, self._distances.ndim), np.int8)
        self._descent.fill_directions(directions)
        return directions

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Flow):
            return NotImplemented
        return same_values(self._distances, other._distances) and same_values(self._onward(), other._onward())

    def _onward(self) -> NDArray[np.int32]:
        """`next` of every cell."""
        cells = np.indices(self._distances.shape, np.int32).reshape(self._distances.ndim, -1).T.copy()
        self._descent.advance(cells)
        return cells

    def __hash__(self) -> int:
        return hash((self._distances.shape, hash_values(self._distances > 0)))

    def __repr__(self) -> str:
        count = len(self._targets.cells)
        return f"<Flow over {' x '.join(map(str, self._distances.shape))} to {count} target{'s' * (count != 1)}>"

    def __getstate__(self) -> tuple[Any, ...]:
        """The question, from which the answer is found again."""
        problem = self._problem
        costs, is_whole = (None, True) if problem.costs is None else problem.costs[:2]
        cells, initial, _ = self._targets
        if initial is not None and self._targets.is_whole:
            initial = initial.clip(0, 2**62).astype(np.int64)
        return _LAYOUT, problem.bare_walls, costs, is_whole, problem.moves, cells, initial, self._limit, problem.rules

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_layout(self, state[0], _LAYOUT)
        walls, costs, is_whole, moves, targets, initial, limit = state[1:8]
        problem = problem_of((Maze if walls.ndim == 2 else Volume)(walls, None, None), False, costs, moves)
        problem = Problem(problem.bare_walls, problem.costs and problem.costs._replace(is_whole=is_whole), moves)
        if state[0] > 1:
            problem.rules = state[8]
        cells = problem.open_cells(targets, "target")
        self._fill(Search(problem), sources_of(cells, initial, walls.shape, "target"), limit)
