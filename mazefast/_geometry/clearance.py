"""How far cells are from walls: `clearance`, `inflate` and `nearest_open`."""

import math
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from .._base.arrays import blocks
from .._base.cells import NO_OPEN_CELL, cell_inside
from .._base.errors import EndpointError, MazeError
from .._base.types import Cell, CellLike, WallBytes
from .._native import tuned
from .._values.inflation import Inflation
from .._values.maze import Maze, MazeLike, Volume, any_walls_of, as_maze, walls_of

_BEYOND_ANY_GRID = 2.0**32  # and within the range of float32


def clearance(maze: MazeLike | Volume) -> NDArray[np.float32]:
    """Each cell's Euclidean distance to the nearest wall, from centre to centre, in cells.

    The result is exact, and the time is linear in the cells. The edge of the grid is no wall.

    Parameters
    ----------
    maze : Maze, Volume or 2-D array_like
        Non-zero or True is a wall, and so is an infinite cost.

    Returns
    -------
    ndarray of float32
        Of the maze's shape: 0 on walls, and ``inf`` everywhere if there is no wall.

    Raises
    ------
    MazeError
        If `maze` is no grid.

    Examples
    --------
    >>> clearance([[1, 0, 0],
    ...            [0, 0, 0]]).round(2)
    array([[0.  , 1.  , 2.  ],
           [1.  , 1.41, 2.24]], dtype=float32)
    """
    return distance_transform(any_walls_of(maze))


def distance_transform(walls: WallBytes) -> NDArray[np.float32]:
    """`clearance` of a checked grid of two or three dimensions."""
    distances: NDArray[np.float32] = tuned.clearance.transform(walls.reshape(len(walls), -1, walls.shape[-1]))
    return distances.reshape(walls.shape)


def inflate(maze: MazeLike, radius: float) -> Maze:
    """The maze with a wall wherever ``clearance(maze) <= radius``: where a round robot's centre cannot be.

    Parameters
    ----------
    maze : Maze or 2-D array_like
        Non-zero or True is a wall.
    radius : float
        In cells, 0 or more. For metres, divide by ``maze.frame.resolution``.

    Returns
    -------
    Maze
        With the same costs and frame. An endpoint that the new walls cover becomes None.

    Raises
    ------
    MazeError
        If `radius` is negative, NaN or no number.

    Examples
    --------
    >>> wide = inflate([[0, 0, 0, 0],
    ...                 [1, 0, 0, 0]], 1)
    >>> wide.walls.astype(int)
    array([[1, 0, 0, 0],
           [1, 1, 0, 0]])
    >>> wide.start, wide.goal
    (None, (1, 3))
    """
    if isinstance(radius, bool) or not isinstance(radius, Real) or not radius >= 0:
        raise MazeError(f"radius must be a number of at least 0, not {radius!r}")
    limit = np.float32(radius if radius == math.inf else min(radius, _BEYOND_ANY_GRID))
    maze = as_maze(maze)
    distances, walls = clearance(maze), np.empty(maze.shape, np.bool_)
    for part in blocks(walls):
        np.less_equal(distances[part], limit, out=walls[part])
    start, goal = (None if end is None or walls[end] else end for end in (maze.start, maze.goal))
    inflated = Maze._adopt(walls, start, goal, costs=maze.costs)
    inflated._frame = maze.frame
    inflated._inflation = Inflation(maze._bytes, float(limit)) if radius else maze._inflation
    return inflated


def nearest_open(maze: MazeLike, cell: CellLike) -> Cell:
    """The open cell nearest to `cell` in a straight line, which is `cell` itself if that is open.

    Parameters
    ----------
    maze : Maze or 2-D array_like
        Non-zero or True is a wall.
    cell : (row, col)
        Any cell of the grid.

    Returns
    -------
    (row, col)
        Of several that are equally near, the first in reading order. It may lie beyond a wall.

    Raises
    ------
    EndpointError
        If `cell` is off the grid, or no cell is open.

    Examples
    --------
    >>> nearest_open([[1, 1, 0],
    ...               [1, 1, 1],
    ...               [0, 1, 1]], (1, 1))
    (0, 2)
    """
    walls = walls_of(maze)
    found: Cell | None = tuned.clearance.nearest_open(walls, *cell_inside(cell, walls.shape, "cell"))
    if found is None:
        raise EndpointError(NO_OPEN_CELL)
    return found
