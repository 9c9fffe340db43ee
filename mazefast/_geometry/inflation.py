"""`inflate`: where the centre of a round robot can be."""

from __future__ import annotations

import math
import sys
from numbers import Real

import numpy as np

from .._base.arrays import read_only
from .._base.errors import MazeError
from .._base.types import WallBytes
from .._native import tuned
from .._values.inflation import Inflation
from .._values.maze import Maze, MazeLike, as_maze, squares_of
from .._values.moves import Moves


def inflate(maze: MazeLike, radius: float) -> Maze:
    """The maze with a wall wherever a disc on the cell's centre would overlap a wall's square.

    A disc that follows any route on the result, smoothed or not, overlaps no real wall. It may just touch one, so a
    radius of half a cell or less closes no cell. The edge of the grid is no wall.

    The result remembers the real walls and the radius: in `==`, pickles, `.npz` files and ``Maze(result, ...)``.
    Inflating it again adds the radii. Searches on it refuse moves that could clip a wall: cut or touched corners,
    hexagons, joined edges and links. Costs that are given later apply to the disc's centre.

    Parameters
    ----------
    maze : Maze or 2-D array_like
        Non-zero or True is a wall, and so is an infinite cost.
    radius : float
        In cells, 0 or more. For metres, divide by ``maze.frame.resolution``.

    Returns
    -------
    Maze
        With the same costs and frame. An endpoint that the new walls cover becomes None.

    Raises
    ------
    MazeError
        If `radius` is negative, NaN or no number, or the maze's file says that its cells are hexagons.

    Examples
    --------
    >>> wide = inflate([[0, 0, 0, 0],
    ...                 [1, 0, 0, 0]], 0.6)
    >>> wide.walls.astype(int)
    array([[1, 0, 0, 0],
           [1, 1, 0, 0]])
    >>> wide.start, wide.goal
    (None, (1, 3))
    """
    if isinstance(radius, bool) or not isinstance(radius, Real) or not radius >= 0:
        raise MazeError(f"radius must be a number of at least 0, not {radius!r}")
    radius = math.inf if radius > sys.maxsize else float(radius)
    if not radius:
        return as_maze(maze)
    walls = squares_of(maze, "inflate")
    if not isinstance(maze, Maze):
        thick, inflation = _thickened(walls, radius)
        inflated = Maze._adopt(thick)
    else:
        maze._check_moves(Moves())  # no cell may be in doubt
        thick, inflation = _thickened(_real_walls(maze), radius + (maze._inflation.radius if maze._inflation else 0))
        start, goal = (None if end is None or thick[end] else end for end in (maze.start, maze.goal))
        inflated = Maze._adopt(thick, start, goal, costs=maze.costs)
        inflated._frame = maze.frame
    inflated._inflation = inflation
    return inflated


def _thickened(walls: WallBytes, radius: float) -> tuple[WallBytes, Inflation]:
    # Squared distances are whole numbers in half cells, so the squared radius can be rounded up, exactly, to one.
    above, below = min(radius, 2**31 - 1).as_integer_ratio()
    thick, floor = tuned.geometry.dilate(walls, -(-4 * above**2 // below**2))
    return thick, Inflation(read_only(floor), walls.shape[1], radius)


def _real_walls(maze: Maze) -> WallBytes:
    """Those of an inflated maze, with any that later costs have added."""
    if maze._inflation is None:
        return maze._bytes
    walls = maze._inflation.walls()
    return walls | np.greater(maze._bytes, _thickened(walls, maze._inflation.radius)[0])
