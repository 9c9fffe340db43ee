"""Grids of numbers: `matrix` and `csv`, which differ only in how they are written.

A `Sheet` splits rows into cells, and a size line gives them their shape. Before that, the passes `captions` and
`labels` say which of the text is cells.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._base.advice import option
from ..._base.arrays import blocks
from ..._base.errors import FormatError
from ..._native import tuned
from ..._values.maze import Maze
from ..infer.rectangle import LEAST_WALL
from ..passes import grid_of
from ..plain import BITS
from ..reading import Reading
from ..request import ENDS, Request
from ..statements import NOWHERE, line_says, statements_round
from ..table import Ends, Statement, Symbol, Table
from ..text import counted, error_at, note_captions, quoted
from ..writing import rows_as_text
from .labels import Labels, find_labels
from .lines import MOST_ASIDE, SizeLine, even_rows, refuse_stray_words, size_line, without_captions
from .values import find_walls, is_stray, named_values, value_of

if TYPE_CHECKING:
    from ..._native.formats import Rows

_PACKED = re.compile(rb"""[\s"']*(?![Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee])[0-9A-Za-z^]{2,}+[ \t,;"']*+(?:[\r\n]|\Z)""")
_NUMBER_LINE = re.compile(rb"(?m)^[^\d\n]*+\d.*")
_DECIMAL_COMMAS = re.compile(rb"\s*(?:\d+,0+[;\t](?=\d))++\d+,0+[; \t]*[\r\n]")
_DIGIT_ROW = re.compile(rb"""[\s"']*+[0-9]{2,}+[ \t,;"']*+(?:[\r\n]|\Z)""")
_DECIMAL_POINT = rb"\.(?!\d{3}(?![\de]))|(?<!\d)0\."  # which is no mark of thousands
_WHOLE_FIELD = rb'(?m)(?:^|;)[ "]*\d+[ "]*[;\r\n]'
_AS_TEXT = option("format", "ascii")
_FAULTS = {
    "too many values": "the cells have over 250 different values, so this is no maze",
    "long value": "this is too long to be a cell",
    "empty cell": f"a cell is empty; if empty cells are open, use {_AS_TEXT}",
    "split row": f"the row has a separator, and the first has none; if each character is a cell, use {_AS_TEXT}",
    "wrong label": "the first column counts the rows, but not here",
}
_MISSING = -1, -1


class Body(NamedTuple):
    """Scanned rows, not yet given a shape."""

    rows: "Rows"
    values: NDArray[Any]  # codes, or the numbers themselves


class Sheet(NamedTuple):
    """Rows of numbers in text[start:end]. Errors are placed in `original`, which has the same offsets."""

    text: bytes
    start: int
    end: int
    original: bytes
    request: Request

    def error(self, offset: int, message: str) -> FormatError:
        return error_at(self.original, offset, message)

    def scan(self, start: int, first_label: int = -1, width: int = 0, *, as_numbers: bool = False) -> Body:
        kernel, request = tuned.formats, self.request
        unspaced = _DIGIT_ROW if request.costs else _PACKED
        packed = first_label < 0 and not as_numbers and bool(unspaced.match(self.text, start, self.end))
        capacity = min(self.end - start if packed else (self.end - start + 1) // 2, request.max_cells)
        codes = np.empty(capacity + kernel.SLACK, np.uint8)
        numbers = None
        if as_numbers or (request.costs and not packed):
            request.check_inflated(4 * capacity)  # as floats, which a Maze then copies
            numbers = np.empty(max(capacity, 1))
        rows = kernel.scan(self.text, start, self.end, codes, packed, first_label, width, numbers)
        if rows.fault == "too many values" and request.wall:
            return self.scan(start, first_label, width, as_numbers=True)
        if rows.fault == "no number":
            word = re.split(rb"[\s,;]", self.original[rows.stop : rows.stop + 99])[0]
            raise self.error(rows.stop, f"{quoted(word)} is not a number")
        if fault := rows.fault:
            message = _FAULTS.get(fault) or f"the maze is {request.over_limit}"
            is_maze = numbers is None and not request.costs  # which the advice is for
            raise self.error(rows.stop, message if is_maze else message.partition("; if")[0])
        if numbers is None:
            return Body(rows, codes[: rows.cells] if 2 * rows.cells + 128 > len(codes) else codes[: rows.cells].copy())
        values = numbers[: rows.cells]
        if rows.has_fractions:
            return Body(rows, values)
        for part in blocks(values):  # whole numbers stay whole, so that distances are too
            values.view(np.int64)[part] = values[part]
        return Body(rows, values.view(np.int64))

    def table(self, body: Body, shape: tuple[int, int], ends: Ends | None = None) -> Table:
        symbols = [
            Symbol(value_of(self.text[at : at + length].decode(errors="replace")), uses, partial(self.error, at))
            for at, length, uses in body.rows.tokens
        ]
        values, is_coded = body.values.reshape(shape), body.values.dtype == np.uint8
        if is_coded and self.request.costs:  # unspaced digits
            for value, _, error in symbols:
                if isinstance(value, str):
                    raise error(f"{quoted(value)} is not a number")
            values, is_coded = np.array([symbol.value for symbol in (*BITS, *symbols)], np.uint8)[values], False
        return Table("", "numbers", values, [*BITS, *symbols] if is_coded else (), ends=ends)

    def plain_table(self, body: Body, *, is_whole: bool = False) -> Table:
        """Of rows that no size line vouches for. `is_whole` says that labels or brackets join them."""
        rows = body.rows
        if not rows.cells:
            raise FormatError("there are no cells in the file")
        if rows.uneven_row >= 0:
            raise self.uneven(body, f"the first has {rows.width:,}")
        if rows.breaks and not is_whole and _is_parted(body):
            raise self.error(rows.first_break, "the line above parts the rows; remove it if they are one grid")
        return self.table(body, (rows.rows, rows.width))

    def uneven(self, body: Body, wanted: str) -> FormatError:
        rows = body.rows
        for at, length, _ in rows.tokens:  # a stray character may stand in place of a separator, or beside one
            token = self.text[at : at + length]
            if at < rows.uneven_end and self.request.wall is None and is_stray(token):
                return self.error(at, f"{quoted(token)} is not a number")
        return self.error(rows.uneven_end, f"this row has {counted(rows.uneven_cells, 'cell')}, and {wanted}")


def _is_parted(body: Body) -> bool:
    """Whether empty lines part several grids. They do not in a double-spaced file, nor within one outer wall."""
    rows, cut = body.rows, body.rows.first_break_row
    if cut < 2 or rows.rows - cut < 2:
        return False
    grid = body.values.reshape(rows.rows, rows.width)
    top, above, below, bottom = (grid[[0, cut - 1, cut, -1]] == grid[0, 0]).mean(axis=1) >= LEAST_WALL
    is_enclosed = grid[0, 0] != 0 and top and bottom and not (above and below)
    return cut * (rows.breaks + 1) == rows.rows or rows.breaks > 1 or not is_enclosed


def parse(text: bytes, request: Request) -> Table:
    if not text[:4096].isascii():
        text = text.replace("\N{NO-BREAK SPACE}".encode(), b" ")
    start, end = (0, len(text)) if request.literal else without_captions(text)
    sheet = Sheet(text, start, end, text, request)
    header = size_line(text, start, end)
    if _has_decimal_commas(sheet, header.end if header and len(header.numbers) < 3 else start):
        sheet = sheet._replace(text=text.replace(b",", b"."))
        header = size_line(sheet.text, start, end)
    if has_captions := start or end < len(text) - 2:
        note_captions(text, start, end, request)
    try:
        table = _with_header(sheet, header) if header else _without_header(sheet)
    except FormatError:
        if request.literal or request.costs or not (found := _among_numbers(sheet)):
            raise
        table = found
    if request.costs and has_captions:
        refuse_stray_words(text, start, end, table.values.shape[1])
    table.statements = [*statements_round(text, start, end), *table.statements] if has_captions else table.statements
    return table


def _has_decimal_commas(sheet: Sheet, start: int) -> bool:
    """`0,0;1,0` is two cells, as spreadsheets write them in much of Europe. In costs, `1,000` may be a thousand."""
    text, end = sheet.text, sheet.end
    if not sheet.request.costs:
        return _DECIMAL_COMMAS.match(text, start, end) is not None

    def find(pattern: bytes, stop: int = end) -> re.Match[bytes] | None:
        return re.compile(pattern).search(text, start, stop)

    if b"," not in text:
        if b";" in text and (point := find(rb"\.")) and not find(_DECIMAL_POINT) and find(_WHOLE_FIELD):
            raise sheet.error(point.start(), "this point could mark decimals or thousands; write a comma, or nothing")
        return False
    if not find(rb'[\d"][ \t]*+;[ \t]*+[\d"]|\d[ \t]++\d', min(start + 4096, end)):  # so commas separate the cells
        if b'"' in text and (quoted_comma := find(rb'"(?<![^\s,]")-?\d++(,)[\d.]++"')):
            raise sheet.error(quoted_comma.start(1), "write this number without its comma")
        return False
    if (comma := find(rb",(?<=\d,)\d")) and not find(rb"\d,(?!\d{3}(?!\d))\d|(?<!\d)0,\d|;"):
        raise sheet.error(comma.start(), "this comma could mark decimals or thousands; write a point, or nothing")
    return comma is not None


def _among_numbers(sheet: Sheet) -> Table | None:
    """The table of even rows with lines of numbers beside them: a count of cases, the size, endpoints, a closing 0 0.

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
    table = sheet.plain_table(body)
    if not is_framing:
        line = lines[rest[0]]
        table.statements = [Statement("start", NOWHERE, line_says(text, line.start(), line[0]))]
        if request.select is None:
            advice = f"give {ENDS}, or {option('select', 1)} to read the grid without them"
            table.refusal = sheet.error(line.start(), f"these numbers are no row, and may be endpoints; {advice}")
    return table


def _without_header(sheet: Sheet) -> Table:
    request = sheet.request
    labels = None if request.literal else find_labels(sheet.text, sheet.start, sheet.end)
    if labels is None or (request.costs and not labels.corner):  # costs may well count up
        return sheet.plain_table(sheet.scan(sheet.start))
    try:
        return _with_labels(sheet, labels)
    except FormatError as error:
        with suppress(FormatError):  # 0, 1, 2 were cells, and the 2 is one of two marks
            if not request.costs and _is_readable(table := sheet.plain_table(sheet.scan(sheet.start)), request):
                return table
        raise error from None


def _is_readable(table: Table, request: Request) -> bool:
    """Whether the cells are walls, floor and marks. If they are not, some of them must be a header or labels."""
    try:
        find_walls(Reading(replace(table, values=table.values.copy()), replace(request, notes=[])))
    except FormatError:
        return False
    return True


def _with_labels(sheet: Sheet, found: Labels) -> Table:
    body, request = sheet.scan(found.start, found.first_row), sheet.request
    table = sheet.plain_table(body, is_whole=found.first_row >= 0)
    # With both kinds of label, the header may have one over the index too.
    if found.columns and found.columns - body.rows.width not in (0, found.first_row >= 0):
        raise sheet.error(
            sheet.start, f"the header counts {found.columns} columns, and the rows have {body.rows.width}"
        )
    if not found.corner:
        with suppress(FormatError):
            walls = named_values(request.wall)
            may_be_cells = found.could_be(walls, body.rows.rows) if walls else not _is_readable(table, request)
            if may_be_cells and _is_readable(cells := sheet.plain_table(sheet.scan(sheet.start)), request):
                return cells
    request.note("labels", str(found))
    return table


def _with_header(sheet: Sheet, header: SizeLine) -> Table:
    numbers, request = header.numbers, sheet.request
    sizes = numbers[:2] if len(numbers) > 1 else numbers * 2
    if request.costs:  # whose first row may be any numbers, so that it takes another length to be a header
        try:
            return _without_header(sheet)
        except FormatError:
            could_fit = (sheet.end - sheet.start) // 128 <= sizes[0] * sizes[1] <= sheet.end
            if len(numbers) not in (1, 2, 6) or not could_fit:
                raise
    if len(numbers) in (2, 6) and min(sizes) > 255 and sizes[0] * sizes[1] > request.max_cells:
        request.check_size(sizes[0], sizes[1], line=sheet.error(sheet.start, "").line)
    body = sheet.scan(header.end)
    if body.rows.width == 1 and 0 < body.rows.cells - sizes[0] * sizes[1] == body.rows.first_break_row <= MOST_ASIDE:
        request.note("captions", "passed over the numbers between the size and the cells", "")
        body = sheet.scan(body.rows.first_break)
    if len(numbers) in (1, 2, 6) and (shape := _fit(body.rows, *sizes, may_wrap=len(numbers) > 1)):
        is_wrapped = shape[1] != body.rows.width and not request.literal
        if is_wrapped and _is_width_first(sheet.text[: header.end], body.values, shape):
            request.note("rows", f"the size is the width and then the height, so a row has {shape[0]} cells", "")
            shape = shape[1], shape[0]
        return sheet.table(body, shape, _stated_ends(numbers, transposed=shape[0] != sizes[0]))
    as_row = str(numbers[0]) if len(numbers) == 1 else numbers  # one number may be a row without separators
    if request.costs or len(as_row) == body.rows.width or all(int(cell) < 2 for cell in as_row):
        table = _without_header(sheet)
        could_be_header = len(numbers) in (2, 6) and min(sizes) > 1 and len(body.rows.tokens) <= 2
        if not could_be_header or _is_readable(table, request):
            return table
    raise _misfit(sheet, header, body)


def _is_width_first(header: bytes, cells: NDArray[Any], shape: tuple[int, int]) -> bool:
    """For cells whose lines are not their rows: by the header's words, or else if only that gives them side walls."""
    if first := re.search(rb"(?i)(width|col|horiz)|height|row|vert", header):
        return bool(first[1]) and shape[0] != shape[1]
    usual, turned = ((cells.reshape(way)[:, [0, -1]] == cells[0]).mean() for way in (shape, shape[::-1]))
    return bool(min(shape) > 4 and turned >= 0.9 > 0.8 > usual)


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
    unmarked = grid_of(Table("", "numbers", maze._bytes, BITS), Request())
    implied = ends in (((0, 0), (rows - 1, cols - 1)), (None, None)) and ends == (unmarked.start, unmarked.goal)
    header = (rows, cols) if implied else (rows, cols, *(maze.start or _MISSING), *(maze.goal or _MISSING))
    yield f"{' '.join(map(str, header))}\n".encode()
    yield from rows_as_text(maze._bytes, b"01", between=b" ")


def write_csv(maze: Maze) -> Iterator[bytes]:
    return rows_as_text(maze._bytes, b"01", between=b",")
