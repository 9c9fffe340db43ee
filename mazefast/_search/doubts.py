"""Settles what a file left open, once a search says which cells it joins. Python and the commands both come here."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._base.advice import option
from .._base.cells import cell_inside
from .._base.errors import EndpointError, FormatError
from .._base.types import Cell, WallBytes
from .._values.maze import Maze
from .._values.moves import STRAIGHT, Moves
from .._values.route import Route
from .._values.unsettled import Outside, Unsettled
from .single import distances, solve

MOST_LANES = 8
FAR_OUTSIDE = f"is outside the outer wall, and near no gap; {option('literal', True)} opens the outside"


def completed(
    maze: Maze, start: Cell | None, goal: Cell | None, *, may_swap: bool = False, moves: Moves = STRAIGHT
) -> tuple[Cell | None, Cell | None]:
    """The cells given, and for one that is not, the file's. With `may_swap`, a gap gives way to a cell given at it."""
    if (unsettled := maze._unsettled) is None:
        return start or maze.start, goal or maze.goal
    for name, cell in ("start", start), ("goal", goal):
        if cell and maze._bytes.item(cell_inside(cell, maze.shape, name)) and unsettled.polarity:
            raise EndpointError(f"{name} {cell} is on a wall, but {unsettled.polarity}")

    def other(name: str, own: Cell | None, given: Cell | None) -> Cell | None:
        is_spare = given and (own is None or (may_swap and own in unsettled.spares.gaps))
        return found[0] if given and is_spare and (found := unsettled.spares.other(name, [given])) else own

    origin = start or (maze.start if moves != STRAIGHT else None)
    if not goal and origin and unsettled.goals and not maze._bytes.item(origin):
        goal = nearest(maze._bytes, origin, unsettled.goals, moves)
    start, goal = start or other("start", maze.start, goal), goal or other("goal", maze.goal, start)
    if not (start and goal) and unsettled.refusal:
        raise copy.copy(unsettled.refusal)
    return start, goal


def nearest(walls: WallBytes, start: Cell, goals: Sequence[Cell], moves: Moves = STRAIGHT) -> Cell:
    steps = distances(walls, start, moves=moves)[tuple(np.transpose(goals))]
    return goals[int(np.where(steps < 0, np.inf, steps).argmin())]


def admitting(maze: Maze, *ends: Cell | None) -> Maze:
    """The maze; or if an endpoint lies on the ground that was closed as its outside, a twin that leads it in."""
    if not maze._unsettled or not (outside := maze._unsettled.outside):
        return maze
    cells = [cell for cell in ends if cell and all(0 <= at < side for at, side in zip(cell, maze.shape, strict=False))]
    closed = [cell for cell in cells if len(cell) == 2 and maze._bare[cell]]
    if not (beyond := [cell for cell in closed if not outside.open_walls(maze.shape[1])[cell]]):
        return maze
    walls, doubtful, _ = led_in(maze._bare, outside, beyond, len(beyond) == len(cells))
    if doubtful is not None:
        raise FormatError(f"{beyond[0]} {FAR_OUTSIDE}")
    return _twin(maze, walls, maze._unsettled._replace(outside=None))


def led_in(
    closed: WallBytes, outside: Outside, cells: list[Cell], are_all: bool
) -> tuple[WallBytes, WallBytes | None, list[Cell]]:
    """The walls for endpoints outside, the cells that are then in doubt, and the gaps that they go in by.

    S              ####S######     Near a gap, an endpoint keeps the lane to it. Far from any, the outside stays
    # #####   ->   #### ######     open, as a doubt. If it can reach none, or if all endpoints share one, the
    #     #        ####     ##     walls are a building in a field, and there is no outside.
    """
    taken: list[Cell] = []
    walls, open_walls, longest = closed.copy(), outside.open_walls(closed.shape[1]), 0
    for cell in cells:
        steps = distances(open_walls, cell)
        reached = [(int(steps[gap]), gap) for gap in outside.gaps if steps[gap] >= 0]
        if not reached or len(cells) > MOST_LANES:
            return closed & open_walls, None, []
        length, gap = min(reached)
        walls[(steps >= 0) & (steps + distances(open_walls, gap) == length)] = 0
        taken, longest = [*taken, gap], max(longest, length)
    if are_all and len(set(taken)) == 1 < len(cells):
        return closed & open_walls, None, []
    return (walls, None, taken) if longest <= outside.reach else (closed & open_walls, walls, [])


def without_doubts(maze: Maze) -> Maze:
    twin = maze._with_endpoints(maze.start, maze.goal)
    twin._unsettled = None
    return twin


def settled_route(maze: Maze, start: Any, goal: Any, search: Callable[..., Route | None]) -> Route | None:
    """What `search(maze, start, goal)` gives, if its cost is the same however the cells in doubt are read."""
    start = None if start is None else cell_inside(start, maze.shape, "start")
    goal = None if goal is None else cell_inside(goal, maze.shape, "goal")
    start, goal = completed(maze, start, goal)
    maze = admitting(maze, start, goal)
    route = search(without_doubts(maze), start, goal)
    blocked = maze._bare
    for cells, error in maze._unsettled.doubts if maze._unsettled and route else ():
        blocked = blocked | cells
        safe = None if blocked[start] or blocked[goal] else search(_twin(maze, blocked, None), start, goal)
        if not (safe and route and np.isclose(safe.cost, route.cost, rtol=1e-9) and safe[-1] == route[-1]):
            raise copy.copy(error)
        route = safe
    return route


def confirm(maze: Maze) -> None:
    """Raise if the maze's own route relies on cells in doubt. That is asked before they are passed on as open."""
    if maze._unsettled and maze._unsettled.doubts and all(completed(maze, None, None)):
        settled_route(maze, None, None, solve)


def _twin(maze: Maze, walls: WallBytes, unsettled: Unsettled | None) -> Maze:
    start, goal = (None if end is None or walls[end] else end for end in (maze.start, maze.goal))
    twin = Maze._adopt(walls, start, goal, costs=maze.costs)
    twin._missing, twin._notes, twin._frame, twin._hexagonal = maze._missing, maze.notes, maze.frame, maze._hexagonal
    twin._unsettled = unsettled
    return twin
