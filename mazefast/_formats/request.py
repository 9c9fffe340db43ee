"""What a caller asks of a reader, and the notes that its inference passes leave."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

from .._base.checks import flag, whole_number
from .._base.errors import FormatError, MazeError
from .._base.types import MAX_CELLS, Cell

WallOption: TypeAlias = str | float | Iterable[str | float] | None

TONES = "light", "dark"


class Query(NamedTuple):
    """The search that a file is read for, as far as the caller has said. The cells are not yet checked."""

    start: Cell | None = None
    goal: Cell | None = None
    farthest: bool = False
    diagonal: bool = False
    is_plain: bool = True  # False if costs, a radius or a rule for corners also shape the route

    @property
    def has_ends(self) -> bool:
        """Whether the file's own endpoints go unused."""
        return self.farthest or bool(self.start and self.goal)


class Statement(NamedTuple):
    """Two numbers that a file gives for an endpoint, beside its grid."""

    end: str  # "start", "goal", or "" for either
    numbers: tuple[int, int]
    source: str  # as a message puts it
    order: str = ""  # "row, col" or "either" for data; "" for a caption, which is never taken at its word


@dataclass(slots=True)
class Request:
    """One reading of one file."""

    path: str | None = None  # only to find a file that this one names; `read` puts it into errors
    wall: tuple[str, ...] | None = None  # the characters or numbers that are walls
    max_cells: int = 2**30
    wall_tone: str | None = None  # one of `TONES`, which only pictures heed
    literal: bool = False
    select: int | str | None = None
    threshold: int | None = None
    query: Query = field(default_factory=Query)
    notes: list[str] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    legend: str = ""  # where the file says that 0 is the wall, as a message puts it
    lines_above: int = 0  # in the file, where a reader is given only a part of it

    def note(self, name: str, what: str, override: str = "--literal turns this off") -> None:
        """Record that the pass of this name changed the reading, and how to overrule it."""
        self.notes.append(f"{name}: {what}; {override}" if override else f"{name}: {what}")

    def heed_legend(self) -> None:
        """For a grid of numbers: what the file says of its walls counts, unless the caller has said too."""
        if self.legend and self.wall is None and not self.literal:
            self.wall = ("0",)
            self.note("alphabet", f"0 is the wall, as {self.legend}", "--wall gives others")

    def check_size(self, rows: int, cols: int, line: int | None = None) -> None:
        """Refuse a grid that is empty or over the limit, before anything of its size is allocated."""
        place = None, line, line and 1
        if rows < 1 or cols < 1:
            raise FormatError(f"a maze needs at least one cell, and this one is {rows} x {cols}", *place)
        if rows * cols > self.max_cells:
            raise FormatError(f"a {rows} x {cols} maze is {self.over_limit}", *place)

    @property
    def over_limit(self) -> str:
        advice = "; --max-cells raises it" if self.max_cells < MAX_CELLS else ""
        return f"over the limit of {self.max_cells:,} cells{advice}"


def checked_format(format: Any, names: Iterable[str]) -> str:
    if not isinstance(format, str) or format not in names:
        raise MazeError(f"format must be one of {', '.join(names)}, not {format!r}")
    return format


def checked_request(
    path: str | None, wall: Any, max_cells: Any, literal: Any = False, select: Any = None, threshold: Any = None
) -> Request:
    request = Request(
        path, None, min(whole_number(max_cells, "max_cells", 1), MAX_CELLS), None, flag(literal, "literal")
    )
    if wall is not None:
        items = list(wall) if isinstance(wall, Iterable) and not isinstance(wall, str | bytes) else [wall]
        if not items or not all(isinstance(item, str | Real) and item != "" for item in items):
            raise MazeError(
                f'wall must give the characters or numbers that are walls, as "#X" or [1, 9] do, not {wall!r}'
            )
        if len(items) == 1 and items[0] in TONES:
            request.wall_tone = str(items[0])
        else:
            request.wall = tuple(map(str, items))
    if select is not None:
        request.select = select if isinstance(select, str) else whole_number(select, "select", 1)
    if threshold is not None:
        request.threshold = whole_number(threshold, "threshold", 0)
        if request.threshold > 255:
            raise MazeError(f"threshold must be a brightness from 0 to 255, not {threshold!r}")
    return request
