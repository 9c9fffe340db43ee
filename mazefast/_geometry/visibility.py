"""Straight lines across the grid: `visible`."""

from __future__ import annotations

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.cells import cell_inside, cells_inside, is_one_cell
from .._base.errors import MazeError
from .._base.types import Cell
from .._native import tuned
from .._values.maze import Maze, MazeLike, squares_of


@overload
def visible(maze: MazeLike, a: Cell, b: Cell) -> bool: ...
@overload
def visible(maze: MazeLike, a: ArrayLike, b: ArrayLike) -> Any: ...
def visible(maze: MazeLike, a: Any, b: Any) -> Any:
    """Whether the segment between the centres of two cells touches no wall's square, not even at a corner.

    The arithmetic is in integers, so the answer is exact, and the same from either end. A wall sees nothing. On an
    inflated maze, the robot's disc must also pass along the segment without overlapping a real wall.

    Parameters
    ----------
    maze : Maze or 2-D array_like
        Non-zero or True is a wall, and so is a cell of infinite cost.
    a, b : (row, col) or array_like
        One cell, or an (n, 2) array of them. One cell is paired with each cell of the other argument.

    Returns
    -------
    bool or ndarray of bool
        One answer for two cells, and otherwise n.

    Raises
    ------
    EndpointError
        If a cell is outside the grid.
    MazeError
        If `a` and `b` hold different numbers of cells, or the maze's file says that its cells are hexagons.

    Examples
    --------
    >>> walls = [[0, 0, 0],
    ...          [0, 1, 0]]
    >>> visible(walls, (0, 0), (0, 2))
    True
    >>> visible(walls, (0, 1), [(0, 0), (1, 0), (1, 2)])
    array([ True, False, False])
    """
    walls, (floor, radius) = squares_of(maze, "visible"), disc_of(maze)
    if type(a) is tuple is type(b) and len(a) == len(b) == 2 and type(a[0]) is int is type(b[0]):
        ends = cell_inside(a, walls.shape, "a") + cell_inside(b, walls.shape, "b")
        return tuned.geometry.sees_one(walls, floor, radius, *ends)
    eyes, targets = cells_inside(a, walls.shape, "a"), cells_inside(b, walls.shape, "b")
    if len(eyes) != len(targets) and 1 not in (len(eyes), len(targets)):
        raise MazeError(f"a has {len(eyes)} cells and b has {len(targets)}; give as many of each, or just one")
    shape = np.broadcast_shapes(eyes.shape, targets.shape)
    seen = np.empty(shape[0], np.bool_)
    eyes, targets = np.broadcast_to(eyes, shape), np.broadcast_to(targets, shape)
    tuned.geometry.sees_each(walls, floor, radius, eyes, targets, seen.view(np.uint8))
    return seen.item() if is_one_cell(a) and is_one_cell(b) else seen


def disc_of(maze: MazeLike) -> tuple[NDArray[np.uint64] | None, float]:
    """The real floor and the radius of an inflated maze, as the kernels take them."""
    inflation = maze._inflation if isinstance(maze, Maze) else None
    return (inflation.floor, inflation.radius) if inflation else (None, 0)
