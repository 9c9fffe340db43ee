"""What a caller asks of a reader."""

from collections.abc import Iterable
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

from .._checks import MAX_CELLS, whole_number
from .._errors import FormatError, MazeError

WallOption: TypeAlias = str | float | Iterable[str | float] | None


class Request(NamedTuple):
    path: str | None  # only to find a file that this one names; `read` puts it into errors
    wall: tuple[str, ...] | None
    max_cells: int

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


def checked_request(path: str | None, wall: Any, max_cells: Any) -> Request:
    limit = min(whole_number(max_cells, "max_cells", 1), MAX_CELLS)
    if wall is None:
        return Request(path, None, limit)
    items = list(wall) if isinstance(wall, Iterable) and not isinstance(wall, str | bytes) else [wall]
    if not items or not all(isinstance(item, str | Real) and item != "" for item in items):
        raise MazeError(f'wall must give the characters or numbers that are walls, as "#X" or [1, 9] do, not {wall!r}')
    return Request(path, tuple(map(str, items)), limit)
