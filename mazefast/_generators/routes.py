"""`random_route` and `maze_from_route`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.cells import cell_array, cell_inside
from .._base.checks import check_size
from .._base.errors import MazeError
from .._base.types import CellLike, Seed
from .._native.generators import build_around, walk
from .._values.maze import Maze
from .._values.route import Route
from .arguments import checked_shape, seed_key


def random_route(shape: Sequence[int] = (31, 31), start: CellLike = (0, 0), *, seed: Seed = None) -> Route:
    """A random route over an empty board, from `start` to the last column, that has no cell twice.

    The walk steps to a random neighbour that it has never entered, and backs up when there is none. It always
    arrives, in time linear in the cells.

    Parameters
    ----------
    shape : (rows, cols), optional
        The size of the board.
    start : (row, col), optional
        The first cell.
    seed : int or numpy.random.Generator, optional
        An int gives the same route for ever.

    Returns
    -------
    Route

    Raises
    ------
    EndpointError
        If `start` is outside the board.
    MazeError
        If another argument is wrong.

    Examples
    --------
    >>> random_route((4, 5), seed=1).moves
    'DRRURR'
    """
    shape = checked_shape(shape)
    row, col = cell_inside(start, shape, "start")
    cells = walk(*shape, row, col, seed_key(seed))
    return Route._adopt(cells, len(cells) - 1)


def maze_from_route(route: Route | ArrayLike, shape: Sequence[int], *, seed: Seed = None) -> Maze:
    """A perfect maze whose only solution is `route`, with its coordinates doubled.

    Parameters
    ----------
    route : Route or array_like
        Cells on the board, joined by straight steps, with no cell twice.
    shape : (h, w)
        The size of the board.
    seed : int or numpy.random.Generator, optional
        An int gives the same maze for ever.

    Returns
    -------
    Maze
        Of (2h - 1) x (2w - 1) cells, with the route's ends as its start and goal.

    Raises
    ------
    MazeError
        If the route leaves the board, jumps or comes back to a cell. It names the step.

    Examples
    --------
    >>> from mazefast import solve
    >>> maze = maze_from_route([(0, 0), (1, 0), (1, 1), (0, 1)], (3, 4))
    >>> maze, solve(maze).moves
    (<Maze 5 x 7, start=(0, 0), goal=(0, 2)>, 'DDRRUU')
    """
    height, width = checked_shape(shape)
    check_size(2 * height - 1, 2 * width - 1)
    given = cell_array(route, "route cell")
    if not len(given):
        raise MazeError("a route needs at least one cell")
    cells = given.astype(np.int32, order="C")
    cells[cells != given] = -1  # too large for the cast, and so off the board
    walls = np.empty((2 * height - 1, 2 * width - 1), np.uint8)
    bad = build_around(cells, walls, seed_key(seed))
    if bad is not None:
        raise MazeError(_fault(given, bad, height, width))
    return Maze._adopt(walls, 2 * cells[0], 2 * cells[-1])


def _fault(cells: NDArray[np.integer[Any]], step: int, height: int, width: int) -> str:
    """What is wrong with the step to cells[step]."""
    row, col = here = tuple(cells[step].tolist())
    if step == 0:
        return f"the route starts at {here}, outside the {height} x {width} board"
    before = tuple(cells[step - 1].tolist())
    if not (0 <= row < height and 0 <= col < width):
        fault = f"leaves the {height} x {width} board"
    elif abs(row - before[0]) + abs(col - before[1]) != 1:
        fault = "is not a move of one cell up, left, down or right"
    else:
        fault = "comes back to a cell that the route has used"
    return f"step {step} of the route, {before} to {here}, {fault}"
