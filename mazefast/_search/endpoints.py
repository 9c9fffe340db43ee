"""Which two cells to join, by the search flags and the maze's own endpoints."""

from .._checks import open_cell
from .._errors import EndpointError
from .._maze import Maze, lacking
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
    names = [name for name, cell in (("start", start), ("goal", goal)) if cell is None]
    return EndpointError(f"{lacking(maze, *names)}; give --start R,C and --goal R,C, or --farthest")
