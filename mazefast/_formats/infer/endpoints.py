"""What a reader knows of the start and the goal, and the Maze that comes of it."""

from typing import NamedTuple, TypeAlias

from ..._base.cells import open_cell
from ..._base.errors import EndpointError
from ..._base.types import Cell, WallBytes
from ..._values.maze import Maze


class Unknown(NamedTuple):
    """An endpoint that a file hints at but does not settle."""

    cause: str


End: TypeAlias = Cell | Unknown | None
Ends: TypeAlias = tuple[End, End]


def ends_of_gaps(gaps: list[Cell]) -> Ends:
    if len(gaps) == 2:
        return min(gaps), max(gaps)
    cause = Unknown(f"nothing marks it, and the outer wall has {len(gaps)} gap{'' if len(gaps) == 1 else 's'}, not 2")
    return cause, cause


def assemble(walls: WallBytes, start: End = None, goal: End = None) -> Maze:
    """A maze that takes over `walls`.

    An endpoint that cannot be used is left out rather than refused, since the caller may give another. Its cause is
    kept for the error that a search without one raises.
    """
    start, goal = _usable(walls, start, "start"), _usable(walls, goal, "goal")
    maze = Maze._adopt(walls, None, None)
    if isinstance(start, Unknown):
        maze._missing, start = {"start": start.cause}, None
    if isinstance(goal, Unknown):
        maze._missing, goal = {**maze._missing, "goal": goal.cause}, None
    maze._start, maze._goal = start, goal  # checked above, and checking twice shows on small files
    return maze


def _usable(walls: WallBytes, end: End, name: str) -> End:
    if end is None or isinstance(end, Unknown):
        return end
    if 0 <= end[0] < walls.shape[0] and 0 <= end[1] < walls.shape[1] and not walls.item(end):
        return end
    try:
        return open_cell(end, walls, name)
    except EndpointError as error:
        return Unknown(f"the file's {error}")
