"""`solve` and `distances` when steps differ in price: with `diagonal`, `costs` or both."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import MazeError
from .._maze import Maze, MazeLike
from .._native.dijkstra import Flood, has_open_square
from .._route import Route
from .._types import Cell, WallBytes
from .costs import cost_array, load_costs, refuse_infinite
from .jumps import Jumps
from .results import LENGTH_TYPES, STEP_TYPES, check_out, closest_reached, deliver, field_for
from .single import distances, solve

# The largest totals that can be reported: in an int32 field, exactly in `Route.cost`, and as any float.
_MOST_INT32 = 2**31 - 1
_MOST_EXACT = 2**53 - 1
_MOST_FLOAT = math.nextafter(sys.float_info.max, 0)

_TIE = 1e-12  # float totals within this share of each other differ only by the order of their sums
_FEW_GOALS = 8  # more jump point searches than this could take longer than a field


def priced_route(
    maze: MazeLike, walls: WallBytes, start: Cell, goal: Cell, *, diagonal: bool, costs: ArrayLike | None, closest: bool
) -> Route | None:
    """A cheapest route between two checked cells. With `closest`, the goal may be a wall."""
    if costs is None:
        if is_all_corridors(maze, walls):
            return solve(maze, start, goal, closest=closest)
        jumps = Jumps.of(maze, walls)
        return _closest_by_jumps(jumps, walls, start, goal) if closest else jumps.route(start, goal)
    prices, source = cost_array(costs, walls.shape), np.array([start], np.int32)
    refuse_infinite(prices, source, "start")
    if not closest:
        refuse_infinite(prices, np.array([goal], np.int32), "goal")
    whole = _is_whole(prices, diagonal)
    flood = _flood(walls, prices)
    flood.run(source, diagonal, goal=goal)
    found = flood.route(*goal)
    if found is None and closest:
        goal = _closest_flooded(flood, walls.shape, goal, 0 if whole else _TIE)
        found = flood.route(*goal)
    if found is None:
        return None
    if found[1] > (_MOST_EXACT if whole else _MOST_FLOAT):
        room = "exactly in a float; pass float costs" if whole else "in a float; scale the costs down"
        raise MazeError(f"the cost of the route to {goal} does not fit {room}")
    return Route._adopt(*found)


def priced_field(
    maze: MazeLike,
    walls: WallBytes,
    cells: NDArray[np.int32],
    *,
    limit: float,
    diagonal: bool,
    costs: ArrayLike | None,
    out: NDArray[Any] | None,
) -> NDArray[Any]:
    """The cost of a cheapest route to every cell from any of the checked `cells`, up to the checked `limit`."""
    prices = None if costs is None else cost_array(costs, walls.shape)
    whole = _is_whole(prices, diagonal)
    if out is not None:
        check_out(out, walls.shape, STEP_TYPES if whole else LENGTH_TYPES, maze, prices)
    if prices is not None:
        refuse_infinite(prices, cells, "source")
    elif is_all_corridors(maze, walls):
        steps = distances(maze, cells, limit=limit)
        return deliver(steps, np.empty(walls.shape) if out is None else out)
    flood = _flood(walls, prices)
    flood.run(cells, diagonal, limit)
    if cell := flood.first_beyond(_MOST_INT32 if whole else _MOST_FLOAT):
        room = "int32; pass float costs" if whole else "float64; scale the costs down"
        raise MazeError(f"the distance at {cell} does not fit in {room}, or set a limit")
    field = field_for(out, walls.shape, np.int32 if whole else np.float64)
    flood.field(field)
    return deliver(field, out)


def is_all_corridors(maze: MazeLike, walls: WallBytes) -> bool:
    """Whether there is no room for a diagonal step anywhere, so that the faster plain search gives the answer."""
    return not (maze._form("open square", has_open_square) if isinstance(maze, Maze) else has_open_square(walls))


def _is_whole(prices: NDArray[Any] | None, diagonal: bool) -> bool:
    return not diagonal and prices is not None and prices.dtype.kind != "f"


def _flood(walls: WallBytes, prices: NDArray[Any] | None) -> Flood:
    flood = Flood(walls)
    if prices is not None:
        load_costs(flood, prices)
    return flood


def _closest_by_jumps(jumps: Jumps, walls: WallBytes, start: Cell, goal: Cell) -> Route | None:
    """If any of the open cells nearest to the goal can be reached, one of them is the answer, and needs no field."""
    cells = _nearest_open(walls, goal)
    if len(cells) <= _FEW_GOALS and (routes := [route for cell in cells if (route := jumps.route(start, cell))]):
        return min(routes, key=lambda route: route.cost)
    flood = _flood(walls, None)
    flood.run(np.array([start], np.int32), True)
    return jumps.route(start, _closest_flooded(flood, walls.shape, goal, _TIE))


def _nearest_open(walls: WallBytes, goal: Cell) -> list[Cell]:
    """The open cells nearest to `goal` by Manhattan distance, in reading order; none if they are far away."""
    if not walls.item(goal):
        return [goal]
    for radius in (4, 32, 256):
        top, left = max(goal[0] - radius, 0), max(goal[1] - radius, 0)
        rows, cols = np.nonzero(walls[top : goal[0] + radius + 1, left : goal[1] + radius + 1] == 0)
        gaps = abs(top + rows - goal[0]) + abs(left + cols - goal[1])
        if len(gaps) and gaps.min() <= radius:
            return [(top + int(rows[i]), left + int(cols[i])) for i in np.flatnonzero(gaps == gaps.min())]
    return []


def _closest_flooded(flood: Flood, shape: tuple[int, ...], goal: Cell, tie: float) -> Cell:
    """The cell that `closest` settles for, where totals within the share `tie` of each other count as equal."""
    field = np.empty(shape)
    flood.field(field)
    best = closest_reached(field, goal)
    gap = abs(best[0] - goal[0]) + abs(best[1] - goal[1])
    rows = np.arange(max(goal[0] - gap, 0), best[0] + 1).repeat(2)
    cols = goal[1] + (gap - abs(rows - goal[0])) * np.resize([-1, 1], len(rows))
    inside = (cols >= 0) & (cols < shape[1])
    rows, cols = rows[inside], cols[inside]
    totals = field[rows, cols]
    first = ((totals >= 0) & (totals - field[best] <= tie * field[best])).argmax()
    return int(rows[first]), int(cols[first])
