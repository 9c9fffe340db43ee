"""What a caller asks of a reader, and the notes that its inference passes leave."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, TypeAlias

from .._base.advice import option
from .._base.checks import flag, whole_number
from .._base.errors import FormatError, MazeError
from .._base.types import MAX_CELLS

WallOption: TypeAlias = str | float | Iterable[str | float] | None

TONES = "light", "dark"
# For advice.
WALL, SELECT, THRESHOLD, LITERAL = option("wall"), option("select"), option("threshold"), option("literal", True)
ENDS = f"{option('start')} and {option('goal')}"


@dataclass(slots=True, repr=False)
class Request:
    """One reading of one file."""

    path: str | None = None
    wall: tuple[str, ...] | None = None  # the characters or numbers that are walls
    max_cells: int = 2**30
    wall_tone: str | None = None  # one of `TONES`, which only pictures heed
    literal: bool = False
    select: int | str | None = None
    threshold: int | None = None
    costs: bool = False
    dimensions: int | None = 2  # None leaves it to the file
    format: str | None = None
    most_inflated: float = math.inf  # bytes, if the file is a gzip
    notes: list[str] = field(default_factory=list)
    # For a parser that is given text which stands somewhere in the file: each moves an error one step out.
    places: tuple[Callable[[FormatError], FormatError], ...] = ()

    def note(self, name: str, what: str, override: str = f"{LITERAL} turns this off") -> None:
        """Record that the pass of this name changed the reading, and how to overrule it."""
        self.notes.append(f"{name}: {what}; {override}" if override else f"{name}: {what}")

    def placed(self, error: FormatError) -> FormatError:
        """The error with its place in the file."""
        for place in reversed(self.places):
            error = place(error)
        return FormatError(error.args[0], self.path, error.line, error.column)

    def check_size(self, *shape: int, line: int | None = None) -> None:
        """Refuse a grid that is empty or over the limit, before it is allocated."""
        if min(shape) < 1 or math.prod(shape) > self.max_cells:
            size, kind = " x ".join(map(str, shape)), "volume" if len(shape) == 3 else "maze"
            empty, large = f"a {kind} needs at least one cell, and this one is {size}", f"a {size} {kind} is "
            raise FormatError(empty if min(shape) < 1 else large + self.over_limit, None, line, line and 1)

    def check_inflated(self, size: int) -> None:
        if size > (most := self.most_inflated):
            raise FormatError(f"the gzip inflates past {most:,} bytes; if it really is a maze, unpack it first")

    @property
    def over_limit(self) -> str:
        advice = f"; {option('max_cells')} raises it" if self.max_cells < MAX_CELLS else ""
        if self.path and self.path.lower().endswith((".tif", ".tiff")):
            advice += "; `mazefast solve --chunks N` reads a GeoTIFF in parts"
        return f"over the limit of {self.max_cells:,} cells{advice}"


def checked_format(format: Any, names: Iterable[str]) -> str:
    if not isinstance(format, str) or format not in names:
        raise MazeError(f"format must be one of {', '.join(names)}, not {format!r}")
    return format


def checked_request(
    path: str | None,
    wall: Any = None,
    max_cells: Any = 2**30,
    literal: Any = False,
    select: Any = None,
    threshold: Any = None,
    costs: Any = False,
) -> Request:
    request = Request(path)
    if max_cells != request.max_cells or type(max_cells) is not int:  # the checks would show on small files
        request.max_cells = min(whole_number(max_cells, "max_cells", 1), MAX_CELLS)
    if literal is not False or costs is not False:
        request.literal, request.costs = flag(literal, "literal"), flag(costs, "costs")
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
