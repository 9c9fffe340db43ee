"""Which two cells to join, by the search flags and the maze's own endpoints."""

from .._checks import open_cell
from .._errors import EndpointError
from .._maze import Maze, endpoint
from .._types import Cell
from .single import distances


def wanted_endpoints(
    maze: Maze, start: Cell | None, goal: Cell | None, farthest: bool
) -> tuple[Cell | None, Cell | None]:
    """The cells given, else far-apart ones if `farthest`, else the maze's own. They are not yet checked."""
    if not farthest:
        return start or maze.start, goal or maze.goal
    if start:
        return start, goal or _farthest_from(maze, start, "start")
    if goal:
        return _farthest_from(maze, goal, "goal"), goal
    from . import regions

    return regions.farthest(maze)


def checked_endpoint(maze: Maze, cell: Cell | None, name: str) -> Cell:
    """The "start" or "goal" as an open cell. The error for a missing one says how to supply it."""
    try:
        return endpoint(maze, maze._bytes, cell, name)
    except EndpointError as error:
        if cell:
            raise
        raise EndpointError(f"{error}; give --start R,C and --goal R,C, or --farthest") from None


def _farthest_from(maze: Maze, cell: Cell, name: str) -> Cell:
    field = distances(maze, open_cell(cell, maze._bytes, name))
    return divmod(int(field.argmax()), maze.shape[1])
