"""Questions about a whole map: `components`, `farthest` and `nearest_source`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.arrays import blocks
from .._base.cells import NO_OPEN_CELL
from .._base.errors import EndpointError
from .._base.types import Cell
from .._native import tuned
from .._values.maze import GridLike, Maze, MazeLike, walls_of
from .._values.moves import Moves
from .choice import components_of, search_of
from .problem import problem_of
from .single import distances


def components(maze: GridLike, *, moves: Moves | None = None) -> tuple[NDArray[np.int32], int]:
    """The connected regions. Two cells have a route between them exactly if they have the same label.

    Parameters
    ----------
    maze : Maze, Volume or 2-D array_like
        Non-zero or True is a wall.
    moves : Moves, optional
        Only ``corners="cut"`` makes a difference: it joins cells that meet at a corner.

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
    return components_of(problem_of(maze, moves=moves))


def farthest(maze: MazeLike) -> tuple[Cell, Cell]:
    """Two far-apart cells of the largest region, by straight steps and under the maze's costs.

    If that region has no loop and no costs, no two of its cells are farther apart. With loops they are at least half
    as far apart as any two. Every tie goes to the first in reading order.

    Parameters
    ----------
    maze : Maze or 2-D array_like
        Non-zero or True is a wall.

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
    walls = walls_of(maze)
    sizes, firsts = tuned.regions.Regions(walls).measure()
    if not len(sizes):
        raise EndpointError(NO_OPEN_CELL)
    ground = maze if isinstance(maze, Maze) else walls
    one = farthest_from(ground, divmod(int(firsts[_first_largest(sizes)]), walls.shape[1]))
    other = farthest_from(ground, one)
    return min(one, other), max(one, other)


def farthest_from(maze: MazeLike, cell: Cell) -> Cell:
    """The first in reading order of the cells that are farthest from `cell`."""
    field = distances(maze, cell)
    row, col = divmod(_first_largest(field.ravel()), field.shape[1])
    return row, col


def _first_largest(values: NDArray[np.int32]) -> int:
    """`argmax`, in pieces between which Ctrl-C can arrive."""
    return max((int(part[0].start + values[part].argmax()) for part in blocks(values)), key=values.item)


def nearest_source(
    maze: GridLike,
    sources: ArrayLike,
    *,
    diagonal: bool = False,
    costs: ArrayLike | None = None,
    moves: Moves | None = None,
) -> NDArray[np.int32]:
    """For each cell, the source that reaches it most cheaply: a Voronoi diagram along routes.

    Parameters
    ----------
    maze : Maze, Volume or 2-D array_like
        Non-zero or True is a wall.
    sources : array_like
        One cell, a list or (n, 2) array of cells, or a bool mask, whose cells count in reading order.
    diagonal, costs, moves : optional
        As in `solve`.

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
    search = search_of(maze, diagonal, costs, moves)
    return search.nearest_source(search.problem.open_cells(sources, "source"))
