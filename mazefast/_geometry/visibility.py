"""Straight lines across the grid: `visible` and `smooth`."""

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from .._base.cells import cell_inside, cells_inside, is_one_cell
from .._base.errors import MazeError
from .._base.types import Cell, WallBytes
from .._native import core, visibility
from .._values.maze import Maze, MazeLike, walls_of
from .._values.route import Route


@overload
def visible(maze: MazeLike, a: Cell, b: Cell) -> bool: ...
@overload
def visible(maze: MazeLike, a: ArrayLike, b: ArrayLike) -> Any: ...
def visible(maze: MazeLike, a: Any, b: Any) -> Any:
    """Whether the segment between the centres of two cells touches no wall's square, not even at a corner.

    The arithmetic is in integers, so the answer is exact, and the same from either end. A wall sees nothing.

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
        If `a` and `b` hold different numbers of cells.

    Examples
    --------
    >>> walls = [[0, 0, 0],
    ...          [0, 1, 0]]
    >>> visible(walls, (0, 0), (0, 2))
    True
    >>> visible(walls, (0, 1), [(0, 0), (1, 0), (1, 2)])
    array([ True, False, False])
    """
    walls = walls_of(maze)
    if type(a) is tuple is type(b) and len(a) == len(b) == 2 and type(a[0]) is int is type(b[0]):
        return visibility.sees_one(walls, *cell_inside(a, walls.shape, "a"), *cell_inside(b, walls.shape, "b"))
    eyes, targets = cells_inside(a, walls.shape, "a"), cells_inside(b, walls.shape, "b")
    if len(eyes) != len(targets) and 1 not in (len(eyes), len(targets)):
        raise MazeError(f"a has {len(eyes)} cells and b has {len(targets)}; give as many of each, or just one")
    shape = np.broadcast_shapes(eyes.shape, targets.shape)
    seen = np.empty(shape[0], np.bool_)
    visibility.sees_each(walls, np.broadcast_to(eyes, shape), np.broadcast_to(targets, shape), seen.view(np.uint8))
    return seen.item() if is_one_cell(a) and is_one_cell(b) else seen


def smooth(maze: MazeLike, route: Route | ArrayLike) -> Route:
    """Waypoints: some of a route's cells, with its ends, between which one can walk in straight lines.

    Each waypoint sees the next, by the rule of `visible`, and none can be dropped. The result is never longer than the
    route, but it need not be the shortest line at any angle.

    Parameters
    ----------
    maze : Maze or 2-D array_like
        If it has costs, a shortcut touches no cell dearer than the dearest of the route's cells that it replaces.
    route : Route or array_like
        Open cells. A diagonal step that itself touches a wall, as under ``corners="cut"``, stays if nothing avoids it.

    Returns
    -------
    Route
        Its `cost` is its Euclidean length in cells, whatever the maze's costs.

    Raises
    ------
    MazeError
        If `route` is None, leaves the grid, or meets a wall.

    Examples
    --------
    >>> walls = [[0, 0, 0, 0, 0],
    ...          [0, 0, 0, 0, 0],
    ...          [1, 1, 1, 1, 0]]
    >>> waypoints = smooth(walls, solve(walls))
    >>> list(waypoints), round(waypoints.cost, 2)
    ([(0, 0), (1, 4), (2, 4)], 5.12)
    """
    walls = walls_of(maze)
    if route is None:
        raise MazeError("route is None, as a search gives when there is no route, so there is nothing to smooth")
    cells = (route if isinstance(route, Route) else Route(route))._cells
    if cells.shape[1] != 2:
        raise MazeError("smooth takes a route of (row, col) pairs, and this one is in a volume")
    costs = maze._costs if isinstance(maze, Maze) else None
    waypoints = visibility.smooth(walls, None if costs is None else costs.values.view(np.uint8), cells)
    if isinstance(waypoints, int):
        raise _fault(walls, cells, waypoints)
    return Route._adopt(waypoints, core.euclidean_length(waypoints))


def _fault(walls: WallBytes, cells: Any, item: int) -> MazeError:
    (rows, cols), cell = walls.shape, tuple(cells[item].tolist())
    if cell[0] >= rows or cell[1] >= cols:
        return MazeError(f"cell {item} of the route, {cell}, is outside the {rows} x {cols} grid")
    if walls[cell]:
        return MazeError(f"cell {item} of the route, {cell}, is on a wall")
    return MazeError(f"step {item} of the route, {tuple(cells[item - 1].tolist())} to {cell}, touches a wall")
