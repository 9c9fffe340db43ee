"""`smooth`: a route as a few straight legs."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._base.errors import MazeError
from .._base.types import WallBytes
from .._native import core, tuned
from .._values.costs import Costs, checked_costs, given_costs, no_walls
from .._values.maze import Maze, MazeLike, squares_of
from .._values.moves import Moves
from .._values.route import Route, rules_of
from .visibility import disc_of

_COSTS = "costs", "costs="
_HONOURED = *_COSTS, "average", "allow_zero"  # the integral along a step is already the mean of its two cells
_WITHOUT_ZERO, _WITH_ZERO = Moves(), Moves(allow_zero=True)
_ANYWAY = "to smooth it regardless, pass route.cells"


def smooth(maze: MazeLike | None, route: Route | ArrayLike, *, costs: ArrayLike | None = None) -> Route:
    """Waypoints: some of a route's cells, with its ends, between which one can walk in straight lines.

    Each waypoint sees the next, by the rule of `visible`, so on an inflated maze the robot keeps clear of the real
    walls. A leg costs the integral of the cells' costs along it, which without costs is its length. A shortcut is taken
    only if it costs no more than the same integral along the part that it replaces. No waypoint can be dropped, but the
    result need not be the cheapest line at any angle.

    A route remembers the rules of its search. It keeps their `spacing`, and needs their costs. One that other special
    rules shaped, such as hexagons, links, costs by direction or a cost for turning, is refused.

    Parameters
    ----------
    maze : Maze, 2-D array_like or None
        Non-zero or True is a wall. With None, the only walls are those of `costs`.
    route : Route or array_like
        Open cells. A diagonal step that itself touches a wall, as under ``corners="cut"``, stays if nothing avoids it.
    costs : array_like, optional
        The cost of each cell, as the search was given it, in place of the maze's own. `inf` is a wall, and 0 is
        free if the route was found with `allow_zero`.

    Returns
    -------
    Route
        Its `cost` is the sum of the legs. A search charges each step for the cell that it enters, so the two can
        differ even where no shortcut is taken.

    Raises
    ------
    MazeError
        If `route` is None, leaves the grid or meets a wall, or if its costs are missing or its rules are refused.

    Examples
    --------
    >>> walls = [[0, 0, 0, 0, 0],
    ...          [0, 0, 0, 0, 0],
    ...          [1, 1, 1, 1, 0]]
    >>> waypoints = smooth(walls, solve(walls))
    >>> list(waypoints), round(waypoints.cost, 2)
    ([(0, 0), (1, 4), (2, 4)], 5.12)
    """
    if route is None:
        raise MazeError("route is None, as a search gives when there is no route, so there is nothing to smooth")
    route = route if isinstance(route, Route) else Route(route)
    if route._cells.shape[1] != 2:
        raise MazeError("smooth takes a route of (row, col) pairs, and this one is in a volume")
    sizes = _cell_sizes(route)
    maze = no_walls(costs) if maze is None else maze
    walls, checked = _terrain(maze, costs, _WITH_ZERO if "allow_zero" in route._rules else _WITHOUT_ZERO)
    if costs is None:
        _refuse_lost_costs(route, has_costs=checked is not None)
    cost_bytes = None if checked is None else checked.values.view(np.uint8)
    found = tuned.geometry.smooth(walls, *disc_of(maze), cost_bytes, sizes, route._cells)
    if isinstance(found, int):
        raise _fault(walls, route._cells, found)
    waypoints, cost = found
    if checked is None and sizes == (1, 1):
        return Route._adopt(waypoints, core.euclidean_length(waypoints), route._rules)
    if cost == math.inf:
        raise MazeError("the cost of the waypoints is too large for a float; scale the costs down")
    rules = tuple(rule for rule in route._rules if rule not in _COSTS)
    return Route._adopt(waypoints, cost, rules if checked is None else (_COSTS[costs is not None], *rules))


def _cell_sizes(route: Route) -> tuple[float, float]:
    """The height and width of a cell under a route's rules. Raises for one that straight legs cannot honour."""
    sizes = [1.0]
    for name, value in rules_of(route).items():
        if name == "spacing" and value:
            sizes = [float(size) for size in value.split(",")]
        elif name not in _HONOURED:
            raise MazeError(f"the route was found with {name}, which straight legs cannot honour; {_ANYWAY}")
    return sizes[0], sizes[-1]


def _terrain(maze: MazeLike, costs: ArrayLike | None, moves: Moves) -> tuple[WallBytes, Costs | None]:
    """The walls, with those that the costs make, and the costs."""
    walls = squares_of(maze, "smooth")
    if isinstance(maze._cost_array if costs is None and isinstance(maze, Maze) else costs, Mapping):
        raise MazeError("straight legs cannot honour costs by direction; to smooth regardless, pass the bare walls")
    if costs is None:
        return walls, maze._costs if isinstance(maze, Maze) else None
    array, walls = given_costs(costs, maze._bare if isinstance(maze, Maze) else walls)
    checked = checked_costs(array, walls, moves)
    return checked.blocked(walls), checked


def _refuse_lost_costs(route: Route, *, has_costs: bool) -> None:
    """A route that was built by hand, or stored before routes kept their rules, tells only by its cost."""
    rules = route._rules
    if "costs=" in rules or ("costs" in rules and not has_costs):
        raise MazeError(f"the route was found with costs, so give smooth the same `costs=`; {_ANYWAY}")
    if not rules and not has_costs and not math.isclose(route._cost, length := core.euclidean_length(route._cells)):
        raise MazeError(
            f"the route costs {route._cost:g} and is {length:g} long, so costs or special moves shaped it; "
            f"give smooth the same `costs=`, or {_ANYWAY}"
        )


def _fault(walls: WallBytes, cells: Any, item: int) -> MazeError:
    (rows, cols), cell = walls.shape, tuple(cells[item].tolist())
    if cell[0] >= rows or cell[1] >= cols:
        return MazeError(f"cell {item} of the route, {cell}, is outside the {rows} x {cols} grid")
    if walls[cell]:
        return MazeError(f"cell {item} of the route, {cell}, is on a wall")
    return MazeError(f"step {item} of the route, {tuple(cells[item - 1].tolist())} to {cell}, touches a wall")
