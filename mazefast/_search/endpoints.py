"""Which two cells to join, by the search flags and the maze's own endpoints."""

from .._checks import open_cell
from .._errors import EndpointError
from .._maze import Maze
from .._types import Cell


def wanted_endpoints(
    maze: Maze, start: Cell | None, goal: Cell | None, farthest: bool
) -> tuple[Cell | None, Cell | None]:
    """The cells given, else far-apart ones if `farthest`, else the maze's own. They are not yet checked."""
    if not farthest:
        return start or maze.start, goal or maze.goal
    from . import regions

    if start:
        return start, goal or regions.farthest_from(maze._bytes, open_cell(start, maze._bytes, "start"))
    if goal:
        return regions.farthest_from(maze._bytes, open_cell(goal, maze._bytes, "goal")), goal
    return regions.farthest(maze)


def missing_endpoints(maze: Maze, start: Cell | None, goal: Cell | None) -> EndpointError:
    """The error for a search that lacks one endpoint or both. It says how to supply them."""
    ends = ("start", start, (0, 0)), ("goal", goal, (maze.shape[0] - 1, maze.shape[1] - 1))
    corners = {name: corner for name, cell, corner in ends if cell is None}
    cause = next((f" (the corner {corner} is a wall)" for corner in corners.values() if maze.walls[corner]), "")
    return EndpointError(
        f"the maze has no {' and no '.join(corners)}{cause}; give --start R,C and --goal R,C, or --farthest"
    )
