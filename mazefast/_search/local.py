"""A short route on plain arrays, which reads only the ground near it.

It is searched for in a window round its ends. A route that left the window would first have to reach its rim, and
whatever lies outside can only add to that. So the route in the window is a cheapest one if

- it costs 0, or less than the cheapest steps could from the start to the rim and from the rim to the goal; or else
- no cell of the rim is as near to the start as the goal is.

Otherwise the window grows, until it is no longer small beside the grid.
"""

from collections.abc import Mapping
from types import NotImplementedType
from typing import Any

import numpy as np

from .._base.errors import MazeError
from .._native import core
from .._values.grid import Grid
from .._values.moves import Moves, checked_moves
from .._values.route import Route
from .kernels.base import GAVE_UP
from .problem import Sources, check_wrap, problem_of_walls, with_wrap
from .results import ROUNDING
from .search import Search

# The first margins, with which most routes of ten steps are proved at once.
_MARGIN, _MARGIN_WITH_COSTS = 10, 28


def route_nearby(
    maze: Any, start: Any, goal: Any, diagonal: Any, costs: Any, moves: Any, limit: float
) -> Route | NotImplementedType | None:
    """As `solve`, or GAVE_UP. It raises no error about the map, as the whole search can name the place."""
    walls = maze._bare if isinstance(maze, Grid) else _any_grid(costs) if maze is None else maze
    margin, wraps = _MARGIN if costs is None else _MARGIN_WITH_COSTS, bool(isinstance(moves, Moves) and moves.wrap)
    window = core.window_round(walls, start, goal, margin, wraps)
    if window is None or (walls.ndim == 3 and not isinstance(maze, Grid)):
        return GAVE_UP
    moves = checked_moves(diagonal, moves, walls.ndim)
    if moves.links or moves._row_lengths is not None:
        return GAVE_UP
    try:
        if isinstance(maze, Grid):
            maze._check_moves(moves)
        if wraps:
            check_wrap(moves, walls.shape)
        while window is not None:
            some = None if costs is None else _cropped(costs, walls.shape, window.part)
            inner = moves._but("wrap", False) if wraps else moves
            near = None if maze is None else walls[window.part].copy()
            search = Search(problem_of_walls(near, some, inner, walls.ndim))
            if (route := _proved_route(search, window, limit)) is not GAVE_UP:
                rules = with_wrap(search.problem.rules, moves, walls.shape) if wraps else search.problem.rules
                return route and Route._adopt(window.place(route.cells), route._cost, rules)
            margin *= 3
            window = core.window_round(walls, start, goal, margin, wraps)
    except MazeError:
        pass
    return GAVE_UP


def _any_grid(costs: Any) -> Any:
    return (
        max(costs.values(), key=lambda each: getattr(each, "ndim", 0), default=None) if type(costs) is dict else costs
    )


def _cropped(costs: Any, shape: tuple[int, ...], part: tuple[slice, ...]) -> Any:
    if isinstance(costs, np.ndarray) and costs.shape == shape:
        return costs[part]
    if not isinstance(costs, Mapping):
        raise MazeError("only an array has a part")
    return {key: each if np.isscalar(each) else _cropped(each, shape, part) for key, each in costs.items()}


def _proved_route(search: Search, window: core.Window, limit: float) -> Route | NotImplementedType | None:
    problem, start, goal = search.problem, window.start, window.goal
    walls = problem.walls
    if walls.item(start) or walls.item(goal):
        raise MazeError("an end is on a wall")
    route = search.route(start, goal, limit)
    reach = (limit if route is None else route._cost) * ROUNDING
    if (route is not None and not reach) or reach < window.way_out * problem.steps().cheapest:
        return route
    field = search.field(Sources(np.array([start], np.int32)), reach)
    return GAVE_UP if any((field.take(end, axis) >= 0).any() for axis, end in window.rims) else route
