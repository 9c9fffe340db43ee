"""The work on one file: read it, solve it, and say what happened."""

import os
import sys
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, BinaryIO

import numpy as np

from .._base.advice import as_flags
from .._base.errors import EndpointError, FormatError, MazeError
from .._base.types import Cell
from .._formats import FORMATS, read
from .._formats.request import checked_format, checked_request
from .._geometry.inflation import inflate
from .._search.doubts import admitting
from .._search.endpoints import missing_endpoints, wanted_endpoints
from .._search.single import solve
from .._values.moves import Moves
from .mirror import Mirror
from .walk import Input

STATUSES = SOLVED, UNSOLVABLE, BAD_ENDPOINTS, INVALID = "solved", "unsolvable", "bad-endpoints", "invalid"


@dataclass(frozen=True, kw_only=True)
class FileResult:
    """What became of one file: a row of `mazefast batch`. A fact that is not known is None.

    Attributes
    ----------
    path : str
        The file, as it was given or found.
    status : str
        "solved", "unsolvable", "bad-endpoints" or "invalid".
    format : str or None
        The format that the file was read as.
    rows, cols, open_cells : int or None
        The maze's shape, and how many of its cells are open.
    start_row, start_col, goal_row, goal_col : int or None
        The endpoints in use.
    steps : int or None
        The length of the shortest route.
    cost : float or None
        Its cost, which differs from `steps` with diagonal steps, or in a maze with costs.
    seconds : float
        The time taken to read and solve the file. Results that differ in nothing else are equal.
    message : str
        The cause of "bad-endpoints" or "invalid".

    Examples
    --------
    >>> FileResult(path="a.map", status="solved", steps=3).goal_row is None
    True
    """

    __module__ = "mazefast"

    path: str
    status: str
    format: str | None = None
    rows: int | None = None
    cols: int | None = None
    open_cells: int | None = None
    start_row: int | None = None
    start_col: int | None = None
    goal_row: int | None = None
    goal_col: int | None = None
    steps: int | None = None
    cost: float | None = None
    seconds: float = field(default=0.0, compare=False)
    message: str = ""


_BLANK = vars(FileResult(path="", status=""))
COLUMNS = tuple(_BLANK)


@dataclass(frozen=True)
class Job:
    """What to do with each file. It is pickled to other processes and machines, which have other working folders."""

    start: Cell | None = None
    goal: Cell | None = None
    farthest: bool = False
    moves: Moves = field(default_factory=Moves)
    radius: float | None = None
    reading: dict[str, Any] = field(default_factory=dict)  # the options of `load`
    mirror: Mirror | None = None
    folder: str = field(default_factory=os.getcwd)

    def checked(self) -> "Job":
        """Refuses, once and up front, the reading options that every file would fail on."""
        options = {"wall": None, "max_cells": 2**30} | self.reading
        if (format := options.pop("format", None)) is not None:
            checked_format(format, FORMATS)
        request = checked_request(None, **options)
        wall = request.wall or request.wall_tone  # it may have been an iterator
        return replace(self, reading=self.reading | {"wall": wall})

    def solve_chunk(self, files: list[Input]) -> list[FileResult]:
        return [self.solve_file(file) for file in files]

    def solve_file(self, file: Input) -> FileResult:
        """Raises only when a route or a picture cannot be stored, for a reason that the next file would meet too."""
        if file.problem:
            return FileResult(path=file.path, status=INVALID, message=file.problem)
        began = perf_counter()
        place = os.path.join(self.folder, file.path)
        result = object.__new__(FileResult)  # its frozen __init__ takes longer than solving a small maze
        facts = vars(result)
        facts.update(_BLANK, path=file.path)
        maze = route = start = goal = None
        try:
            source = _stdin() if file.is_stdin else place
            maze, facts["format"] = read(source, **self.reading)
            facts["rows"], facts["cols"] = rows, cols = maze.shape
            facts["open_cells"] = rows * cols - int(np.count_nonzero(maze._bytes))
            maze = admitting(maze, self.start, self.goal)
            inflated = inflate(maze, self.radius) if self.radius else maze
            start, goal = wanted_endpoints(
                maze,
                self.start,
                self.goal,
                self.farthest,
                inflated=inflated,
                radius=self.radius,
                diagonal=self.moves.diagonal,
            )
            facts["start_row"], facts["start_col"] = start or (None, None)
            facts["goal_row"], facts["goal_col"] = goal or (None, None)
            if not (start and goal):
                raise missing_endpoints(maze, start, goal)
            route = solve(inflated, start, goal, moves=self.moves if self.moves.diagonal else None)
        except Exception as error:  # even a fault in a reader must cost no more than this row
            facts["status"] = BAD_ENDPOINTS if maze and isinstance(error, EndpointError) else INVALID
            facts["message"] = as_flags(_cause(error, place))
        else:
            facts["status"] = UNSOLVABLE if route is None else SOLVED
            if route is not None:
                facts["steps"], facts["cost"] = route.steps, route.cost
        facts["seconds"] = round(perf_counter() - began, 6)
        if self.mirror and maze and facts["status"] in (SOLVED, UNSOLVABLE):
            facts["message"] = self.mirror.write(place, maze._with_endpoints(start, goal), route)
        return result


def _stdin() -> BinaryIO:
    if sys.stdin is None:
        raise MazeError("stdin is closed")
    return sys.stdin.buffer


def _cause(error: Exception, place: str) -> str:
    """An error in words, without the name of the file at `place`, which its row already has."""
    if isinstance(error, FormatError) and error.path in (place, "<stdin>"):
        return str(FormatError(error.args[0], None, error.line, error.column))
    if isinstance(error, OSError) and error.strerror:
        return error.strerror if error.filename in (None, place) else f"{error.filename}: {error.strerror}"
    if isinstance(error, MemoryError):
        return "not enough memory"
    return str(error) if isinstance(error, MazeError) else f"{type(error).__name__}: {error}"
