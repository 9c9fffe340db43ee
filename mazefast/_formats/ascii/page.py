"""One character maze as it goes through the passes."""

from typing import NamedTuple

from ..._base.errors import FormatError
from ..._base.types import WallBytes
from ..reading import Reading
from ..request import Request
from ..table import Table
from ..text import error_at
from .glyphs import Glyphs, lay_out


class Lines(NamedTuple):
    """The `source` of a table of characters."""

    text: bytes
    start: int  # the rows are text[start:end]
    end: int
    lines: bytes | memoryview  # the rows, at one byte a character
    glyphs: Glyphs
    size_lines: tuple[tuple[int, str], ...] = ()  # the offset and the words of each line of numbers above the rows
    has_fields: bool = False  # as a spreadsheet saves them, each of which has become a character


class Page(Reading):
    is_line_drawing = False  # whose strokes have become `#`
    guess: tuple[str, str] | None = None  # the characters that are walls, and the floor if that is solid too
    wall_characters = ""
    doubtful = ""  # characters that are left open, and could be walls
    floor = ""  # the commonest open character, if it is not just a mark

    def __init__(self, table: Table, request: Request):
        super().__init__(table, request)
        source: Lines = table.source
        self.text, self.start, self.end, self.lines, self.glyphs, self.size_lines, self.has_fields = source
        self.shapes: list[tuple[int, ...]] = [table.values.shape]  # that the grid has had, for a size line to match

    @property
    def given_walls(self) -> str:
        return "".join(self.request.wall or ())

    def set_lines(self, lines: bytes | memoryview) -> None:
        self.lines = lines
        self.set_grid(lay_out(lines, self.request))

    def set_grid(self, grid: WallBytes) -> None:
        self.shapes.append(grid.shape)
        self.glyphs = Glyphs(grid, self.glyphs.alphabet)

    def error(self, character: str, message: str) -> FormatError:
        """An error at the first such character in the grid."""
        return error_at(self.text, max(self.text.find(character.encode(), self.start), self.start), message)

    def error_in_row(self, row: int, col: int, message: str) -> FormatError:
        return FormatError(message, None, self.text.count(b"\n", 0, self.start) + 1 + row, col + 1)
