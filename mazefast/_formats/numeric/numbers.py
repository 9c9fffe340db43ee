"""Grids of numbers: `matrix` and `csv`, which differ only in how they are written."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..._errors import FormatError
from ..._maze import Maze
from ..._native import tuned
from ..._types import WallBytes
from ..infer.endpoints import Ends, Unknown, assemble
from ..infer.outline import ends_of_numbers
from ..request import Request
from ..writing import spell_rows
from ..text import SMALL, counted, error_at, quoted
from .lines import Labels, SizeLine, labels, size_line, without_captions
from .values import decode, is_stray

if TYPE_CHECKING:
    from ..._native.number_rows import Rows

_PACKED = re.compile(rb"""[\s"']*(?![Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])[0-9A-Za-z^]{2,}+[ \t,;"']*+(?:[\r\n]|\Z)""")
_PLAIN = re.compile(rb"((?:\d{1,5} \d{1,5}(?:(?: \d{1,5}){4})?\r?\n)??)([01])([ ,])[01]\3[01]\3")
_DECIMAL_COMMAS = re.compile(rb"\s*(?:\d+,0+[;\t](?=\d))++\d+,0+[; \t]*[\r\n]")
_STATED = re.compile(
    rb"(?i)\b(?:(?P<start>start|entry|entrance)|goal|end|exit|finish)(?:[ _](?:position|point|pos|cell|at))?"
    rb"[ \t:=(\[]{1,9}(\d{1,9})[ \t,;]{1,9}(\d{1,9})\)?"
)
_FAULTS = {
    "too many values": "the cells have over 250 different values, so this is no maze",
    "long value": "this is too long to be a cell",
    "empty cell": "a cell is empty; if empty cells are open, use --from ascii",
    "split row": "the row has a separator, and the first has none; if each character is a cell, use --from ascii",
    "wrong label": "the first column counts the rows, but not here",
}
_MISSING = -1, -1


class Body(NamedTuple):
    """Scanned rows, not yet given a shape."""

    rows: "Rows"
    codes: WallBytes


class Sheet(NamedTuple):
    """Rows of numbers in text[start:end]. Errors are placed in `original`, which has the same offsets."""

    text: bytes
    start: int
    end: int
    original: bytes
    request: Request

    def error(self, offset: int, message: str) -> FormatError:
        return error_at(self.original, offset, message)

    def scan(self, start: int, first_label: int = -1, width: int = 0) -> Body:
        kernel = tuned.number_rows
        packed = first_label < 0 and _PACKED.match(self.text, start, self.end) is not None
        room = min(self.end - start if packed else (self.end - start + 1) // 2, self.request.max_cells)
        codes = np.empty(room + kernel.SLACK, np.uint8)
        rows = kernel.scan(self.text, start, self.end, codes, packed, first_label, width)
        if fault := rows.fault:
            raise self.error(rows.stop, _FAULTS.get(fault) or f"the maze is {self.request.over_limit}")
        return Body(rows, codes)

    def maze(self, body: Body, shape: tuple[int, int], ends: Ends | None = None) -> Maze:
        cells = body.rows.cells
        walls = (body.codes[:cells] if 2 * cells + 128 > len(body.codes) else body.codes[:cells].copy()).reshape(shape)
        spellings = body.rows.spellings
        if spellings or self.request.wall is not None:
            spelled = [(self.text[at : at + length], at, count) for at, length, count in spellings]
            marks = decode(walls, spelled, self.request, self.error)
            ends = ends or marks
        return assemble(walls, *(ends or ends_of_numbers(walls)))

    def plain_maze(self, body: Body) -> Maze:
        """The maze of rows that no header vouches for."""
        rows = body.rows
        if not rows.cells:
            raise FormatError("there are no cells in the file")
        if rows.uneven_row >= 0:
            raise self.uneven(body, f"the first has {rows.width:,}")
        if rows.breaks and 1 < rows.first_break_row == rows.rows / (rows.breaks + 1):
            message = f"empty lines part {rows.breaks + 1} grids of one size; keep one, or remove the empty lines"
            raise self.error(rows.first_break, message)
        return self.maze(body, (rows.rows, rows.width))

    def uneven(self, body: Body, wanted: str) -> FormatError:
        rows = body.rows
        for at, length, _ in rows.spellings:  # a stray character may stand in place of a separator, or beside one
            spelling = self.text[at : at + length]
            if at < rows.uneven_end and self.request.wall is None and is_stray(spelling):
                return self.error(at, f"{quoted(spelling)} is not a number")
        return self.error(rows.uneven_end, f"this row has {counted(rows.uneven_cells, 'cell')}, and {wanted}")


def read_plain(data: bytes, request: Request) -> tuple[Maze, str] | None:
    """A short cut for a small file with only 0s, 1s and a header that fits, or None for any other.

    It gives what `read` would. With so few cells, looking for all that a file might hold would be most of the work.
    """
    opening = _PLAIN.match(data) if len(data) < SMALL and request.wall is None else None
    if opening is None:
        return None
    kernel = tuned.number_rows
    codes = np.empty(len(data) // 2 + 1 + kernel.SLACK, np.uint8)
    found = kernel.scan(data, opening.start(2), len(data), codes, False, -1, 0)
    numbers = list(map(int, opening[1].split()))
    shape = [found.rows, found.width]
    fits = numbers[:2] == shape if numbers else found.width > 6 and not found.breaks
    if not fits or found.fault or found.uneven_row >= 0 or found.spellings or found.cells > request.max_cells:
        return None
    walls = codes[: found.cells].reshape(shape)
    ends = _stated_ends(numbers, transposed=False) or ends_of_numbers(walls)
    return assemble(walls, *ends), "csv" if opening[3] == b"," else "matrix"


def read(text: bytes, request: Request) -> Maze:
    if not text[:4096].isascii():
        text = text.replace("\N{NO-BREAK SPACE}".encode(), b" ")
    start, end = without_captions(text)
    sheet = Sheet(text, start, end, text, request)
    header = size_line(text, start, end)
    if _DECIMAL_COMMAS.match(text, header.end if header and len(header.numbers) < 3 else start, end):
        # `0,0;1,0` is two cells, as spreadsheets write them in much of Europe.
        sheet = sheet._replace(text=text.replace(b",", b"."))
        header = size_line(sheet.text, start, end)
    return _checked_against_captions(_with_header(sheet, header) if header else _without_header(sheet), sheet)


def _checked_against_captions(maze: Maze, sheet: Sheet) -> Maze:
    """The maze without its guessed endpoints, if a caption such as `start = (0, 2)` gives others.

    They are not taken in their place, since the caption does not say which number is the row, nor where counts start.
    """
    above, below = _STATED.finditer(sheet.text, 0, sheet.start), _STATED.finditer(sheet.text, sheet.end)
    for stated in chain(above, below):
        cell, numbers = maze.start if stated["start"] else maze.goal, sorted(map(int, stated.groups()[-2:]))
        agrees = cell is None or numbers in (sorted(cell), sorted(at + 1 for at in cell))
        if not agrees and (maze.start, maze.goal) == ends_of_numbers(maze._bytes):
            doubt = Unknown(
                f"line {sheet.error(stated.start(), '').line} says {quoted(stated[0])}, and captions are not read"
            )
            return assemble(maze._bytes, doubt, doubt)
    return maze


def _without_header(sheet: Sheet) -> Maze:
    found = labels(sheet.text, sheet.start, sheet.end)
    if found is None:
        return sheet.plain_maze(sheet.scan(sheet.start))
    try:
        return _with_labels(sheet, found)
    except FormatError as error:
        try:  # 0, 1, 2 were cells, and the 2 is one of two marks
            return sheet.plain_maze(sheet.scan(sheet.start))
        except FormatError:
            raise error from None


def _with_labels(sheet: Sheet, found: Labels) -> Maze:
    body = sheet.scan(found.start, found.first_row)
    maze = sheet.plain_maze(body)
    # With both kinds of label, the header may have one over the index too.
    if found.columns and found.columns - body.rows.width not in (0, found.first_row >= 0):
        raise sheet.error(sheet.start, f"the header counts {found.columns} columns, and the rows have {maze.shape[1]}")
    return maze


def _with_header(sheet: Sheet, header: SizeLine) -> Maze:
    numbers = header.numbers
    sizes = numbers[:2] if len(numbers) > 1 else numbers * 2
    if len(numbers) in (2, 6) and min(sizes) > 255 and sizes[0] * sizes[1] > sheet.request.max_cells:
        sheet.request.check_size(sizes[0], sizes[1], sheet.error(sheet.start, "").line)
    body = sheet.scan(header.end)
    if len(numbers) in (1, 2, 6) and (shape := _fit(body.rows, *sizes, may_wrap=len(numbers) > 1)):
        return sheet.maze(body, shape, _stated_ends(numbers, transposed=shape[0] != sizes[0]))
    as_row = str(numbers[0]) if len(numbers) == 1 else numbers  # one number may be a row without separators
    if len(as_row) == body.rows.width or all(int(cell) < 2 for cell in as_row):
        try:
            return _without_header(sheet)
        except FormatError as error:
            if len(numbers) not in (2, 6) or min(sizes) < 2 or error.line != sheet.error(sheet.start, "").line:
                raise
    raise _misfit(sheet, header, body)


def _fit(found: "Rows", first: int, second: int, *, may_wrap: bool) -> tuple[int, int] | None:
    """The shape of a body under a header with these two sizes."""
    if min(first, second) < 1 or found.cells != first * second:
        return None
    if found.uneven_row < 0 and found.width in (first, second):
        return found.rows, found.width
    # One row short and another long is a slip, not wrapping.
    slipped = found.rows in (first, second) and 0 <= found.uneven_row < found.rows - 1
    return (first, second) if may_wrap and not slipped else None


def _stated_ends(numbers: list[int], *, transposed: bool) -> Ends | None:
    if len(numbers) != 6:
        return None
    start, goal = (
        None if (first, second) == _MISSING else (second, first) if transposed else (first, second)
        for first, second in (numbers[2:4], numbers[4:6])
    )
    return start, goal


def _misfit(sheet: Sheet, header: SizeLine, body: Body) -> FormatError:
    numbers, found = header.numbers, body.rows
    size = f"{found.rows} x {found.width}" if found.cells else "missing"
    if len(numbers) not in (2, 6):
        words = " ".join(map(str, numbers))
        return sheet.error(
            sheet.start, f"the first line, {words}, is no row, nor ROWS COLS for the body, which is {size}"
        )
    rows, cols = numbers[:2]
    if found.uneven_row >= 0 and 0 < cols <= sheet.end:
        width = rows if found.width == rows and found.rows != rows else cols
        against = sheet.scan(header.end, width=width)
        return sheet.uneven(against, f"the header says {rows} x {cols}")
    cut_short = found.width == cols and found.rows < rows
    message = f"the header says {rows} x {cols}, and the body is {size}"
    return sheet.error(sheet.end, f"the file ends early: {message}") if cut_short else sheet.error(sheet.start, message)


def write_matrix(maze: Maze) -> Iterator[bytes]:
    rows, cols = maze.shape
    ends = maze.start, maze.goal
    unmarked = assemble(maze._bytes, *ends_of_numbers(maze._bytes))
    implied = ends in (((0, 0), (rows - 1, cols - 1)), (None, None)) and ends == (unmarked.start, unmarked.goal)
    header = (rows, cols) if implied else (rows, cols, *(maze.start or _MISSING), *(maze.goal or _MISSING))
    yield f"{' '.join(map(str, header))}\n".encode()
    yield from spell_rows(maze._bytes, b"01", between=b" ")


def write_csv(maze: Maze) -> Iterator[bytes]:
    return spell_rows(maze._bytes, b"01", between=b",")
