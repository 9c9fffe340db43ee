"""`nearest_open`: the open cell that stands in for one on a wall."""

from __future__ import annotations

import math

import numpy as np

from .._base.cells import NO_OPEN_CELL, cell_inside
from .._base.errors import EndpointError
from .._base.types import Cell, CellLike, WallBytes
from .._native import tuned
from .._values.inflation import Inflation
from .._values.maze import Maze, MazeLike, squares_of
from .single import distances


def nearest_open(maze: MazeLike, cell: CellLike) -> Cell:
    """The open cell nearest to `cell`, which is `cell` itself if that is open.

    On a plain maze that is in a straight line. On an inflated one it is by the shortest walk over real floor, with
    diagonal steps, so the robot never jumps a wall. From inside a real wall, the walk begins at the nearest floor.

    Parameters
    ----------
    maze : Maze or 2-D array_like
        Non-zero or True is a wall.
    cell : (row, col)
        Any cell of the grid.

    Returns
    -------
    (row, col)
        Of several that are equally near, the first in reading order.

    Raises
    ------
    EndpointError
        If `cell` is off the grid, no cell is open, or real walls shut the floor at `cell` off from every open one.
    MazeError
        If the maze's file says that its cells are hexagons.

    Examples
    --------
    >>> nearest_open([[1, 1, 0],
    ...               [1, 1, 1],
    ...               [0, 1, 1]], (1, 1))
    (0, 2)
    """
    walls = squares_of(maze, "nearest_open")
    row, col = cell_inside(cell, walls.shape, "cell")
    straight: Cell | None = tuned.geometry.nearest_open(walls, row, col)
    if straight is None:
        raise EndpointError(NO_OPEN_CELL)
    inflation = maze._inflation if isinstance(maze, Maze) else None
    if inflation is None or straight == (row, col):
        return straight
    reach = math.ceil(1.1 * math.dist(straight, (row, col)))  # enough for a walk there, if no wall is in the way
    if inflation.walls(slice(row, row + 1), slice(col, col + 1)).item():
        floor = tuned.geometry.nearest_open(inflation.walls(), row, col) or straight
        return _nearest_on_foot(walls, inflation, floor, reach) or straight
    if found := _nearest_on_foot(walls, inflation, (row, col), reach):
        return found
    raise EndpointError(f"walls shut {row, col} off from every place that fits a radius of {inflation.radius:g} cells")


def _nearest_on_foot(thick: WallBytes, inflation: Inflation, cell: Cell, reach: int) -> Cell | None:
    """Searches ever larger windows. A walk no longer than a window's `reach` cannot have left it."""
    while True:
        rows, cols = (slice(max(at - reach, 0), at + reach + 1) for at in cell)
        walks = distances(inflation.walls(rows, cols), (cell[0] - rows.start, cell[1] - cols.start), diagonal=True)
        is_final = walks.shape == thick.shape or walks.max() < reach - 1
        walks[(walks < 0) | (thick[rows, cols] != 0)] = np.inf
        if (least := walks.min()) <= reach or is_final:
            row, col = divmod(int(np.argmax(walks <= least * (1 + 1e-12))), walks.shape[1])
            return None if least == np.inf else (rows.start + row, cols.start + col)
        reach *= 2
