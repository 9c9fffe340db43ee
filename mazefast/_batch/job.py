"""The work on one file: read it, solve it, and say what happened."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from .._base.errors import EndpointError, FormatError, MazeError
from .._base.layouts import Versioned
from .._formats import FORMATS, plain, read
from .._formats.request import checked_format, checked_request
from .._search.endpoints import missing_endpoints
from .._search.single import solve
from .._values.moves import STRAIGHT
from .mirror import Mirror
from .query import Query
from .walk import Input

STATUSES = SOLVED, UNSOLVABLE, BAD_ENDPOINTS, INVALID = "solved", "unsolvable", "bad-endpoints", "invalid"

Outcome = tuple[str, bool]  # a status, and whether the file lacks its route file or its picture
OUTCOMES = *((status, False) for status in STATUSES), (SOLVED, True), (UNSOLVABLE, True)


def outcome_of(status: str, message: str) -> Outcome:
    return status, bool(message) and status in (SOLVED, UNSOLVABLE)


@dataclass(frozen=True, kw_only=True)
class FileResult(Versioned):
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
        The length of the shortest route, or with `smooth` the number of its legs.
    cost : float or None
        Its cost, which differs from `steps` with diagonal steps, or in a maze with costs.
    seconds : float
        The time taken to read and solve the file. Results that differ in nothing else are equal.
    message : str
        The cause of "bad-endpoints" or "invalid", or of a missing route file or picture.
    notes : tuple of str
        What was inferred in reading the file, as in `Maze.notes`.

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
    notes: tuple[str, ...] = ()


_BLANK = dict(vars(FileResult(path="", status=UNSOLVABLE)))
COLUMNS = tuple(_BLANK)
_TO_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def _result(path: str) -> FileResult:
    """One to fill in through its `__dict__`. The frozen `__init__` takes longer than solving a small maze."""
    result = object.__new__(FileResult)
    object.__setattr__(result, "__dict__", facts := _BLANK.copy())
    facts["path"] = path
    return result


def _since(began: float) -> float:
    return int((perf_counter() - began) * 1e6) / 1e6


class Solved(NamedTuple):
    """A chunk of files."""

    results: list[FileResult]
    seconds: float  # with their routes and pictures


class Job:
    """What to do with each file. It is pickled to other processes and machines, which have other working folders.

    `reading` holds the options of `load`. Those that every file would fail on are refused here, once.
    """

    def __init__(self, query: Query, reading: dict[str, Any], mirror: Mirror | None):
        self.query, self.mirror = query, mirror
        self.reading: dict[str, Any] = {
            name: list(value) if isinstance(value, Iterator) else value for name, value in reading.items()
        }
        self.folder = os.path.join(os.getcwd(), "")
        options = dict(self.reading)
        if (format := options.pop("format")) is not None:
            checked_format(format, FORMATS)
        request = checked_request(None, **options)
        self._moves = None if query.moves == STRAIGHT else query.moves
        is_bare = query.costs is None and query == Query(query.start, query.goal, moves=query.moves)
        self._takes_short_cut = is_bare and not mirror and not format and request == checked_request(None)

    def solve_chunk(self, files: list[Input]) -> Solved:
        began = perf_counter()
        return Solved(list(map(self.solve_file, files)), perf_counter() - began)

    def solve_file(self, file: Input) -> FileResult:
        """Raises only when a route or a picture cannot be stored, for a reason that the next file would meet too."""
        if file.problem:
            return FileResult(path=file.path, status=INVALID, message=file.problem)
        began, query, place = perf_counter(), self.query, file.place(self.folder)
        if self._takes_short_cut and file.portable and (result := self._solve_plain(file.path, place, began)):
            return result
        result = _result(file.path)
        facts = result.__dict__
        maze = None
        try:
            maze, facts["format"] = read(_stdin() if file.is_stdin else place, **self.reading)
            facts["rows"], facts["cols"] = rows, cols = maze.shape
            facts["open_cells"], facts["notes"] = rows * cols - int(np.count_nonzero(maze._bytes)), maze.notes
            query = query.fitted(maze)
            shown, searched, start, goal = query.posed(maze)
            facts["start_row"], facts["start_col"] = start or (None, None)
            facts["goal_row"], facts["goal_col"] = goal or (None, None)
            if not (start and goal):
                raise missing_endpoints(shown, start, goal, in_world=query.world)
            measure = query.measure(searched)
            found = solve(searched, start, goal, moves=measure.moves)
            found = query.waypoints(searched, found) or found
            route = found and measure.route_in_cells(found, searched.costs)
        except Exception as error:  # even a fault in a reader must cost no more than this row
            facts["status"] = BAD_ENDPOINTS if maze and isinstance(error, EndpointError) else INVALID
            facts["message"], facts["seconds"] = _cause(error, place), _since(began)
            if self.mirror and file.has_outputs:
                self.mirror.remove(place)
            return result
        facts["status"], facts["seconds"] = UNSOLVABLE if route is None else SOLVED, _since(began)
        if route is not None:
            facts["steps"], facts["cost"] = route.steps, route.cost
        if self.mirror:
            shown, keys = shown._with_endpoints(start, goal), query.json_keys(shown, found, maze.notes, measure)
            facts["message"] = self.mirror.write(place, shown, route, query.moves, keys, is_own=file.has_outputs)
        return result

    def _solve_plain(self, path: str, place: str, began: float) -> FileResult | None:
        """For a small, clean file that leaves nothing to infer, making a `Maze` would be half of the work."""
        try:
            descriptor = os.open(place, _TO_READ)
            try:
                table = plain.parse(os.read(descriptor, plain.SMALL))
            finally:
                os.close(descriptor)
            if table is None or table.kind != "walls" or table.ends is None:
                return None
            walls, query = table.values, self.query
            start: Any = query.start or table.ends[0]
            goal: Any = query.goal or table.ends[1]
            route = solve(walls, start, goal, moves=self._moves)
        except (OSError, ValueError):  # which the long way explains
            return None
        result = _result(path)
        facts = result.__dict__
        facts["format"], (facts["rows"], facts["cols"]) = table.format, walls.shape
        facts["open_cells"] = walls.size - int(np.count_nonzero(walls))
        (facts["start_row"], facts["start_col"]), (facts["goal_row"], facts["goal_col"]) = start, goal
        if route is not None:
            facts["status"], facts["steps"], facts["cost"] = SOLVED, route.steps, route.cost
        facts["seconds"] = _since(began)
        return result

    def has_outputs(self, file: Input) -> bool:
        return self.mirror is None or all(map(os.path.exists, self.mirror.targets(file.place(self.folder))))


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
