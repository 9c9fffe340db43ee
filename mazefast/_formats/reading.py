"""`Reading`: a table as it goes through the passes, and the Maze or Volume that is made of it last."""

from collections.abc import Sequence

from .._base.cells import open_cell
from .._base.errors import EndpointError, FormatError, MazeError
from .._base.types import Cell, WallBytes
from .._values.maze import Maze, Volume
from .._values.unsettled import Doubt, Outside, Spares, Unsettled
from .request import WALL, Request
from .table import End, Ends, Table, Unknown

NO_SPARES = Spares()


class Marks:
    """The cells that a file marks, and why they do not settle the start or the goal."""

    def __init__(
        self, starts: list[Cell], goals: list[Cell], letters: str = "", start_doubt: str = "", goal_doubt: str = ""
    ):
        self.starts, self.goals, self.letters = starts, goals, letters
        self.start_doubt, self.goal_doubt = start_doubt, goal_doubt
        self.is_pair = bool(starts and goals)


class Reading:
    """Each pass fills in some of this."""

    walls: WallBytes
    marks: Marks | None = None
    gap_ends: Ends = None, None  # the two gaps that would be the endpoints, or why there are none
    spares: Spares = NO_SPARES
    goals: Sequence[Cell] = ()
    doubts: tuple[Doubt, ...] = ()
    polarity: str = ""
    outside: Outside | None = None

    def __init__(self, table: Table, request: Request):
        self.table, self.request, self.walls = table, request, table.values
        self.ends, self.refusal = table.ends, table.refusal

    def maze(self) -> Maze:
        """An endpoint that cannot be used is left out rather than refused, since the caller may give another."""
        table, walls = self.table, self.walls
        try:
            maze = Maze._adopt(walls, None, None, costs=table.costs)
        except MazeError as error:
            advice = f"; {WALL} lists other values that are walls" * self.request.costs
            raise FormatError(error.args[0] + advice) from None
        start, goal = self.ends or (None, None)
        start, goal = _usable(maze._bytes, start, "start"), _usable(maze._bytes, goal, "goal")
        if isinstance(start, Unknown):
            maze._missing, start = {"start": start.cause}, None
        if isinstance(goal, Unknown):
            maze._missing, goal = {**maze._missing, "goal": goal.cause}, None
        maze._start, maze._goal = start, goal  # checked above, and checking twice shows on small files
        maze._frame, maze._hexagonal, maze._notes = table.frame, table.hexagonal, tuple(self.request.notes)
        if self.doubts or self.polarity or self.refusal or self.goals or self.outside or self.spares is not NO_SPARES:
            refusal = self.refusal and self.request.placed(self.refusal)
            doubts = tuple(
                Doubt(cells, self.request.placed(error)) for cells, error in self.doubts if (cells > walls).any()
            )
            maze._unsettled = Unsettled(doubts, self.polarity, refusal, self.goals, self.spares, self.outside)
        return maze

    def volume(self) -> Volume:
        start, goal = self.ends or (..., ...)
        try:
            return Volume._adopt(self.walls, start, goal, costs=self.table.costs)  # type: ignore[arg-type]
        except MazeError as error:
            raise FormatError(str(error)) from None


def is_open(walls: WallBytes, cell: Cell) -> bool:
    return 0 <= cell[0] < walls.shape[0] and 0 <= cell[1] < walls.shape[1] and not walls.item(cell)


def _usable(walls: WallBytes, end: End, name: str) -> End:
    if end is None or isinstance(end, Unknown) or is_open(walls, end):
        return end
    try:
        return open_cell(end, walls, name)
    except EndpointError as error:
        return Unknown(f"the file's {error}")
