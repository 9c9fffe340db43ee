"""One search: `solve`, `distances` and `backtrack`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import cell_inside, flag, open_cells, whole_number
from .._maze import MazeLike, endpoint, walls_of
from .._native import tuned
from .._route import Route
from .._types import CellLike


def solve(
    maze: MazeLike,
    start: CellLike | None = None,
    goal: CellLike | None = None,
    *,
    diagonal: bool = False,
    costs: ArrayLike | None = None,
    closest: bool = False,
) -> Route | None:
    """A shortest route from `start` to `goal`, or None if there is none."""
    walls = walls_of(maze)
    closest = flag(closest, "closest")
    start, goal = endpoint(maze, walls, start, "start"), endpoint(maze, walls, goal, "goal", on_wall=closest)
    if flag(diagonal, "diagonal") or costs is not None:
        from .priced import priced_route

        return priced_route(maze, walls, start, goal, diagonal=bool(diagonal), costs=costs, closest=closest)
    return backtrack(distances(walls, start), goal)


def distances(
    maze: MazeLike,
    sources: ArrayLike | None = None,
    *,
    limit: float | None = None,
    diagonal: bool = False,
    costs: ArrayLike | None = None,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """The distance of every cell from the nearest source, and -1 where there is no route."""
    walls = walls_of(maze)
    cells = open_cells(endpoint(maze, walls, None, "start") if sources is None else sources, walls, "source")
    if flag(diagonal, "diagonal") or costs is not None:
        from .priced import priced_field

        return priced_field(maze, walls, cells, limit=limit, diagonal=bool(diagonal), costs=costs, out=out)
    field = np.empty(walls.shape, np.int32)
    tuned.search.fill(walls, cells, 2**31 - 1 if limit is None else whole_number(limit, "limit"), field)
    return field


def backtrack(field: ArrayLike, goal: CellLike) -> Route | None:
    """The route down a distance field from its nearest source to `goal`, or None if `goal` was not reached."""
    field = np.ascontiguousarray(field, np.int32)
    row, col = cell_inside(goal, field.shape, "goal")
    if field[row, col] < 0:
        return None
    cells = np.empty((field[row, col] + 1, 2), np.int32)
    tuned.search.descend(field, row, col, cells)
    return Route._adopt(cells, len(cells) - 1)
