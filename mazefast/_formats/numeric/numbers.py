"""Grids of numbers: `matrix` and `csv`, which differ only in how they are written.

A `Sheet` parses rows into codes, and a size line gives them their shape. The passes that follow are `labels`, then
`alphabet` and `marks` in `values.decode`, then `endpoints`.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..._base.errors import FormatError
from ..._base.types import Cell, WallBytes
from ..._native import tuned
from ..._values.maze import Maze
from ..ends import is_cell
from ..infer.endpoints import Ends, Unknown, assemble
from ..infer.outline import LEAST_WALL, whole
from ..marks import Marks
from ..request import Request, Statement
from ..statements import NOWHERE, collect_statements, line_says
from ..text import SMALL, counted, error_at, note_captions, quoted
from ..writing import rows_as_text
from .ends import ends_of_matrix
from .labels import Labels, find_labels
from .lines import SizeLine, even_rows, size_line, without_captions
from .values import Token, decode, is_stray, named_values

if TYPE_CHECKING:
    from ..._native.formats import Rows

_PACKED = re.compile(rb"""[\s"']*(?![Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])[0-9A-Za-z^]{2,}+[ \t,;"']*+(?:[\r\n]|\Z)""")
_PLAIN = re.compile(rb"((?:\d{1,5} \d{1,5}(?:(?: \d{1,5}){4})?\r?\n)??)([01])([ ,])[01]\3[01]\3")
_NUMBER_LINE = re.compile(rb"(?m)^[^\d\n]*+\d.*")
_DECIMAL_COMMAS = re.compile(rb"\s*(?:\d+,0+[;\t](?=\d))++\d+,0+[; \t]*[\r\n]")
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
        kernel = tuned.formats
        packed = first_label < 0 and _PACKED.match(self.text, start, self.end) is not None
        capacity = min(self.end - start if packed else (self.end - start + 1) // 2, self.request.max_cells)
        codes = np.empty(capacity + kernel.SLACK, np.uint8)
        rows = kernel.scan(self.text, start, self.end, codes, packed, first_label, width)
        if fault := rows.fault:
            raise self.error(rows.stop, _FAULTS.get(fault) or f"the maze is {self.request.over_limit}")
        return Body(rows, codes)

    def maze(self, body: Body, shape: tuple[int, int], ends: Ends | None = None) -> Maze:
        cells = body.rows.cells
        walls = (body.codes[:cells] if 2 * cells + 128 > len(body.codes) else body.codes[:cells].copy()).reshape(shape)
        marks = None
        self.request.heed_legend()
        if body.rows.tokens or self.request.wall is not None:
            tokens = [Token(self.text[at : at + length], at, uses) for at, length, uses in body.rows.tokens]
            marks = decode(walls, tokens, self.request, self.error)
        return assemble(walls, *_ends(walls, ends, self.request, marks))

    def plain_maze(self, body: Body, *, is_whole: bool = False) -> Maze:
        """The maze of rows that no size line vouches for. `is_whole` says that labels or brackets join them."""
        rows = body.rows
        if not rows.cells:
            raise FormatError("there are no cells in the file")
        if rows.uneven_row >= 0:
            raise self.uneven(body, f"the first has {rows.width:,}")
        if rows.breaks and not is_whole and _is_parted(body):
            raise self.error(rows.first_break, "the line above parts the rows; remove it if they are one grid")
        return self.maze(body, (rows.rows, rows.width))

    def uneven(self, body: Body, wanted: str) -> FormatError:
        rows = body.rows
        for at, length, _ in rows.tokens:  # a stray character may stand in place of a separator, or beside one
            token = self.text[at : at + length]
            if at < rows.uneven_end and self.request.wall is None and is_stray(token):
                return self.error(at, f"{quoted(token)} is not a number")
        return self.error(rows.uneven_end, f"this row has {counted(rows.uneven_cells, 'cell')}, and {wanted}")


def _ends(walls: WallBytes, stated: Ends | None, request: Request, marks: Marks | None = None) -> Ends:
    if stated is None:
        return ends_of_matrix(walls, request, marks)
    if request.wall is None and all(is_cell(end) and _is_wall(walls, end) for end in stated):
        doubt = Unknown("the header puts both on walls; if 1 is the floor, use --wall 0")
        return doubt, doubt
    return stated


def _is_wall(walls: WallBytes, cell: Cell) -> bool:
    return whole(walls).holds(cell) and bool(walls.item(cell))


def _is_parted(body: Body) -> bool:
    """Whether empty lines part several grids. They do not in a double-spaced file, nor within one outer wall."""
    rows, cut = body.rows, body.rows.first_break_row
    if cut < 2 or rows.rows - cut < 2:
        return False
    grid = body.codes[: rows.cells].reshape(rows.rows, rows.width)
    top, above, below, bottom = (grid[[0, cut - 1, cut, -1]] == grid[0, 0]).mean(axis=1) >= LEAST_WALL
    is_enclosed = grid[0, 0] != 0 and top and bottom and not (above and below)
    return cut * (rows.breaks + 1) == rows.rows or rows.breaks > 1 or not is_enclosed


def read_plain(data: bytes, request: Request) -> tuple[Maze, str] | None:
    """A short cut for a small file with only 0s, 1s and a header that fits, or None for any other.

    It gives what `read` would. With so few cells, looking for all that a file might hold would be most of the work.
    """
    opening = _PLAIN.match(data) if len(data) < SMALL and request.wall is None else None
    if opening is None:
        return None
    kernel = tuned.formats
    codes = np.empty(len(data) // 2 + 1 + kernel.SLACK, np.uint8)
    found = kernel.scan(data, opening.start(2), len(data), codes, False, -1, 0)
    numbers = list(map(int, opening[1].split()))
    shape = [found.rows, found.width]
    fits = numbers[:2] == shape if numbers else found.width > 6 and not found.breaks
    if not fits or found.fault or found.uneven_row >= 0 or found.tokens or found.cells > request.max_cells:
        return None
    walls = codes[: found.cells].reshape(shape)
    ends = _ends(walls, _stated_ends(numbers, transposed=False), request)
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
    if start or end < len(text) - 2:
        note_captions(text, start, end, request)
        collect_statements(text, start, end, request)
    try:
        return _with_header(sheet, header) if header else _without_header(sheet)
    except FormatError:
        if maze := _among_numbers(sheet):
            return maze
        raise


def _among_numbers(sheet: Sheet) -> Maze | None:
    """The maze of even rows with lines of numbers beside them: a count of cases, the size, endpoints, a closing 0 0.

    A short row looks the same, so they must hold the size of the rows, or else two cells and nothing more.
    """
    text, request = sheet.text, sheet.request
    start, end = even_rows(text, sheet.start, sheet.end)
    if (start, end) == (sheet.start, sheet.end):
        return None
    try:
        body = sheet._replace(end=end).scan(start)
    except FormatError:
        return None
    lines = [*_NUMBER_LINE.finditer(text, sheet.start, start), *_NUMBER_LINE.finditer(text, end, sheet.end)]
    numbers = [[int(word[:18]) for word in re.findall(rb"-?\d+", line[0])] for line in lines]
    shape = sorted((body.rows.rows, body.rows.width))
    sized = [at for at, line in enumerate(lines[:2]) if line.start() < start and sorted(numbers[at]) == shape]
    rest = [at for at in range(len(lines)) if at not in sized[:1]]
    cells = [n for at in rest for n in numbers[at]]
    is_framing = all(len(numbers[at]) == 1 and numbers[at][0] < 10 for at in rest) or (cells, rest) == ([0, 0], [1])
    could_be_cells = len(cells) == 4 and 1 < max(cells) <= shape[1] and all(len(numbers[at]) != 1 for at in rest)
    is_cut_short = len(lines) == 2 and lines[0].start() < start < lines[1].start() and body.rows.width in numbers[0]
    is_explained = (sized and len(cells) in (0, 1, 2, 4)) or (could_be_cells and not is_cut_short)
    if body.rows.uneven_row >= 0 or shape[0] < 2 or not is_explained:
        return None
    note_captions(text, start, end, request)
    if not is_framing:
        source = line_says(text, lines[rest[0]].start(), lines[rest[0]][0], request)
        if not request.query.has_ends and request.select is None:
            advice = "give --start and --goal, or --select 1 to read the grid without them"
            raise sheet.error(lines[rest[0]].start(), f"these numbers are no row, and may be endpoints; {advice}")
        request.statements.append(Statement("start", NOWHERE, source))
    return sheet.plain_maze(body)


def _without_header(sheet: Sheet) -> Maze:
    labels = None if sheet.request.literal else find_labels(sheet.text, sheet.start, sheet.end)
    if labels is None:
        return sheet.plain_maze(sheet.scan(sheet.start))
    notes = sheet.request.notes[:]
    try:
        return _with_labels(sheet, labels)
    except FormatError as error:
        try:  # 0, 1, 2 were cells, and the 2 is one of two marks
            sheet.request.notes[:] = notes
            return sheet.plain_maze(sheet.scan(sheet.start))
        except FormatError:
            raise error from None


def _with_labels(sheet: Sheet, found: Labels) -> Maze:
    body = sheet.scan(found.start, found.first_row)
    if sheet.request.wall and found.could_be(named_values(sheet.request.wall), body.rows.rows):
        return sheet.plain_maze(sheet.scan(sheet.start))
    sheet.request.note("labels", str(found))
    maze = sheet.plain_maze(body, is_whole=found.first_row >= 0)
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
            could_be_header = len(numbers) in (2, 6) and min(sizes) > 1 and len(body.rows.tokens) <= 2
            if not could_be_header or error.line != sheet.error(sheet.start, "").line:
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
    unmarked = assemble(maze._bytes, *ends_of_matrix(maze._bytes, Request()))
    implied = ends in (((0, 0), (rows - 1, cols - 1)), (None, None)) and ends == (unmarked.start, unmarked.goal)
    header = (rows, cols) if implied else (rows, cols, *(maze.start or _MISSING), *(maze.goal or _MISSING))
    yield f"{' '.join(map(str, header))}\n".encode()
    yield from rows_as_text(maze._bytes, b"01", between=b" ")


def write_csv(maze: Maze) -> Iterator[bytes]:
    return rows_as_text(maze._bytes, b"01", between=b",")
