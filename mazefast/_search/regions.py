"""Questions about a whole map: `components`, `farthest` and `nearest_source`."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.cells import NO_OPEN_CELL
from .._base.errors import EndpointError
from .._base.labels import labelled, labels_of
from .._base.types import AnyCell, Cell
from .._native import tuned
from .._values.costs import CostsLike
from .._values.maze import GridLike, Maze
from .._values.moves import Moves
from .problem import Problem, Sources, checked_limit, problem_of
from .search import Search, search_of


def components(
    maze: GridLike | None, *, diagonal: bool = False, costs: CostsLike | None = None, moves: Moves | None = None
) -> tuple[NDArray[np.int32], int]:
    """The connected regions. Two cells have the same label exactly if each has a route to the other.

    Where steps are one-way, these are the strongly connected components: a route may leave a region, but none returns.

    Parameters
    ----------
    maze : Maze, Volume or 2-D array_like
        Non-zero or True is a wall.
    diagonal, costs, moves : optional
        As in `solve`. Diagonal steps join nothing new, unless they cut corners.

    Returns
    -------
    labels : ndarray of int32
        Walls are 0, and regions count from 1 in reading order, as in `scipy.ndimage.label`.
    count : int
        The number of regions.

    Raises
    ------
    MazeError
        If `maze` is no grid.

    Examples
    --------
    >>> components([[0, 1, 0],
    ...             [0, 1, 1]])
    (array([[1, 0, 2],
           [1, 0, 0]], dtype=int32), 2)
    """
    regions, count = components_of(problem_of(maze, diagonal, costs, moves))
    return labelled(regions, labels_of(maze, costs)), count


def components_of(problem: Problem) -> tuple[NDArray[np.int32], int]:
    if not _joins_by_contact(problem):
        return tuned.general.strong_components(problem.steps(), problem.bare_walls.shape)
    walls, cuts = problem.walls, problem.moves.corners == "cut"
    labels = np.empty(walls.shape, np.int32)
    if walls.ndim == 3:
        shape = sorted(walls.shape, key=lambda side: side > 1)  # the same cells in the same order, in longer rows
        return labels, tuned.regions.label_regions(walls.reshape(shape), cuts, labels.reshape(shape))
    regions = tuned.regions.Regions(walls, cuts)
    regions.paint(labels)
    return labels, regions.count


def _joins_by_contact(problem: Problem) -> bool:
    """Whether the regions are those of open squares that touch."""
    moves, costs = problem.moves, problem.costs
    return not (moves.hexagonal or moves.wrap or moves.links or (costs is not None and costs.by_direction))


def farthest(
    maze: GridLike | None, *, diagonal: bool = False, costs: CostsLike | None = None, moves: Moves | None = None
) -> tuple[AnyCell, AnyCell]:
    """Two far-apart cells of the largest region, as `components` gives them.

    If that region has no loop and no costs, no two of its cells are farther apart. With loops they are at least half
    as far apart as any two. Every tie goes to the first in reading order.

    Parameters
    ----------
    maze : Maze, Volume or 2-D array_like
        Non-zero or True is a wall.
    diagonal, costs, moves : optional
        As in `solve`.

    Returns
    -------
    ((row, col), (row, col))
        In reading order.

    Raises
    ------
    EndpointError
        If no cell is open.

    Examples
    --------
    >>> farthest([[0, 0, 0],
    ...           [0, 1, 0]])
    ((1, 0), (1, 2))
    """
    if isinstance(maze, Maze) and maze._unsettled and maze._unsettled.polarity:
        raise EndpointError(maze._unsettled.polarity)
    search = search_of(maze, diagonal, costs, moves)
    problem, region = search.problem, None
    if problem.bare_walls.ndim == 2 and _joins_by_contact(problem):  # this needs no labels
        sizes, firsts = tuned.regions.Regions(problem.walls, problem.moves.corners == "cut").measure()
        first = firsts[sizes.argmax()] if len(sizes) else None
    else:
        labels, count = components_of(problem)
        region = labels == 1 + np.bincount(labels.ravel(), minlength=2)[1:].argmax()
        first = region.argmax() if count else None
    if first is None:
        raise EndpointError(NO_OPEN_CELL)
    one = _farthest_in(search, _cell_at(first, problem.bare_walls.shape), region)
    other = _farthest_in(search, one, region)
    return min(one, other), max(one, other)


def farthest_from(maze: GridLike | None, cell: Cell, moves: Moves | None = None) -> AnyCell:
    """The first in reading order of the cells that are farthest from an open one."""
    return _farthest_in(search_of(maze, moves=moves), cell, None)


def _farthest_in(search: Search, cell: AnyCell, region: NDArray[np.bool_] | None) -> AnyCell:
    field = search.field(Sources(np.array([cell], np.int32)))
    if region is not None:
        field[~region] = -1
    return _cell_at(field.argmax(), field.shape)


def _cell_at(index: Any, shape: tuple[int, ...]) -> AnyCell:
    return tuple(map(int, np.unravel_index(index, shape)))


def nearest_source(
    maze: GridLike | None,
    sources: ArrayLike,
    *,
    diagonal: bool = False,
    costs: CostsLike | None = None,
    moves: Moves | None = None,
    limit: float | None = None,
) -> NDArray[np.int32]:
    """For each cell, the source that reaches it most cheaply: a Voronoi diagram along routes.

    Parameters
    ----------
    maze : Maze, Volume or 2-D array_like
        Non-zero or True is a wall.
    sources : array_like
        One cell, a list or (n, 2) array of cells, or a bool mask, whose cells count in reading order.
    diagonal, costs, moves : optional
        As in `solve`, but for `turn_cost`.
    limit : float, optional
        Cells farther than this have no source, and are not searched.

    Returns
    -------
    ndarray of int32
        The index of each cell's source, the lowest on a tie. Walls, and cells that no source reaches, are -1.

    Raises
    ------
    EndpointError
        If a source is outside the grid or on a wall.

    Examples
    --------
    >>> nearest_source([[0, 0, 0, 0, 0, 1, 0]], [(0, 4), (0, 0)])
    array([[ 1,  1,  0,  0,  0, -1, -1]], dtype=int32)
    """
    labels, search = labels_of(maze, costs, sources), search_of(maze, diagonal, costs, moves)
    search.problem.refuse_turns("nearest_source", "use distance_tables, and take the least of its fields")
    return labelled(search.owners(search.problem.open_cells(sources, "source"), checked_limit(limit)), labels)
