"""One character maze as it goes through the passes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..._base.errors import FormatError
from ..._base.types import Cell, WallBytes
from ..infer.endpoints import Ends
from ..marks import Marks
from ..request import Request
from ..text import error_at
from .glyphs import Glyphs, lay_out

CHARACTERS_A_CELL = 8  # the most that a drawing takes


class Doubt(NamedTuple):
    """Cells that are left open, and could be walls."""

    cells: WallBytes
    error: Callable[[], FormatError]
    needs_route: bool  # whether it stands unless a route shows it to be harmless


@dataclass
class Page:
    """Each group of fields is filled in by a later pass than the one before."""

    text: bytes
    request: Request
    start: int  # the rows are text[start:end]
    end: int

    lines: bytes | memoryview = field(init=False)  # the rows, at one byte a character
    glyphs: Glyphs = field(init=False)
    shapes: list[tuple[int, ...]] = field(default_factory=list)  # that the grid has had, for a size line to match

    has_fields: bool = False  # as a spreadsheet saves them, each of which has become a character
    is_line_drawing: bool = False  # whose strokes have become `#`

    walls: WallBytes = field(init=False)
    wall_characters: str = ""
    doubtful: str = ""  # characters that are left open, and could be walls
    floor: str = ""  # the commonest open character, if it is not just a mark

    marks: Marks | None = None
    gaps: list[Cell] = field(default_factory=list)
    gap_ends: Ends = (None, None)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def given_walls(self) -> str:
        return "".join(self.request.wall or ())

    def set_lines(self, lines: bytes | memoryview, alphabet: str = "") -> None:
        self.lines = lines
        self.set_grid(lay_out(lines, self.request, CHARACTERS_A_CELL), alphabet)

    def set_grid(self, grid: WallBytes, alphabet: str = "") -> None:
        self.shapes.append(grid.shape)
        self.glyphs = Glyphs(grid, alphabet or self.glyphs.alphabet)

    def error(self, character: str, message: str) -> FormatError:
        """An error at the first such character in the grid."""
        return error_at(self.text, max(self.text.find(character.encode(), self.start), self.start), message)

    def error_in_row(self, row: int, col: int, message: str) -> FormatError:
        return FormatError(message, None, self.text.count(b"\n", 0, self.start) + 1 + row, col + 1)
