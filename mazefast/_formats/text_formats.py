"""Reads the grid in a text, wherever the text came from: a file, a sheet, or a value in a JSON object."""

import re
from collections.abc import Callable

from .._base.errors import FormatError
from .._values.maze import Maze
from . import sniff
from .ascii import characters
from .numeric import brackets, numbers
from .parts import Part, find_parts
from .request import Request
from .rooms import reader as rooms
from .rooms.tables import pyamaze_header
from .selection import Choice, choose
from .statements import collect_statements
from .text import quoted
from .wrapping import unwrapped

READERS: dict[str, Callable[[bytes, Request], Maze]] = {
    "matrix": numbers.read,
    "csv": numbers.read,
    "json": brackets.read,
    "ascii": characters.read,
    "rooms": rooms.read,
}
_ROW_ENDS = b"\\n", b";", b"/"
_ONE_VALUE = re.compile(rb"""(?i)[\s"']*(?:\d[.,]\d+(?:e[-+]\d+)?|true|false|\d)[\s"']*""")


def read_grid(text: bytes, format: str | None, request: Request) -> tuple[Maze, str]:
    """The maze of a text that is one grid, and its format."""
    if not request.literal:
        text = unwrapped(text, request) if text.find(b"\n", 0, -2) >= 0 else _with_rows_split(text, request)
    if format is None and (maze := rooms.read_if_rooms(text, request)):
        return maze, "rooms"
    format = format or sniff.grid_format(text)
    return READERS[format](text, request), format


def _with_rows_split(line: bytes, request: Request) -> bytes:
    """`#S#/#.#/#G#`: a maze on one line, in which something parts three or more rows of the same length."""
    for row_end in _ROW_ENDS:
        width = line.find(row_end)
        if width > 2 and not _ONE_VALUE.fullmatch(line, 0, width) and not line.startswith((b"[", b"{")):
            rows = line.rstrip(b"\r\n").removesuffix(row_end).split(row_end)
            if len(rows) > 2 and set(map(len, rows)) == {width}:
                request.note("rows", f"the file is one line, in which {quoted(row_end)} ends each row")
                return b"\n".join(rows)
    return line


def read_text(text: bytes, format: str | None, request: Request) -> tuple[Maze, str]:
    """As `read_grid`, for a text that may hold several grids, or prose round one.

    Every reader refuses a text in which anything parts the rows, so a clean file never pays for the search.
    """
    wall, advice = "".join(request.wall or ()), ""
    parts = [] if request.select is None else find_parts(text, wall)
    if len(parts) < 2:
        try:
            found = read_grid(text, format, request)
        except FormatError as error:
            parts = find_parts(text, wall) if request.select is None else parts
            has_more = parts and (text[: parts[0].start].strip() or text[parts[0].end :].strip())
            if not has_more or pyamaze_header(text):
                raise
            if "parts the rows" in error.args[0] and request.select is None:
                advice = ", or remove what parts them if they are one"
        else:
            if request.select is not None:
                choose([Choice("", "the whole file")], request)
            return found
    try:
        at = choose([part.choice(text) for part in parts], request)
    except FormatError as error:
        raise FormatError(error.args[0] + advice, None, parts[:2][-1].first_line, 1) from None
    return _read_part(text, parts, at, format, request)


def _read_part(text: bytes, parts: list[Part], at: int, format: str | None, request: Request) -> tuple[Maze, str]:
    part = parts[at]
    request.notes.clear()
    request.statements.clear()
    if len(parts) == 1:
        request.note("parts", f"the grid is in {part.choice(text).facts}, and the rest is passed over", "")
    # A caption between two grids is taken to speak of the second.
    before, after = parts[at - 1].end if at else 0, len(text) if part is parts[-1] else part.end
    request.lines_above = text.count(b"\n", 0, before)
    collect_statements(text[before:after], part.start - before, part.end - before, request)
    request.lines_above = part.first_line - 1
    try:
        return read_grid(text[part.start : part.end], format, request)
    except FormatError as error:
        if error.line == 1 and error.column:
            error.column += part.start - text.rfind(b"\n", 0, part.start) - 1
        error.line = error.line and error.line + request.lines_above
        raise


def read_embedded(lines: list[str], where: str, format: str | None, request: Request, first_row: int = 1) -> Maze:
    """The maze of a sheet or a JSON value. `where` names it in errors, whose lines would be those of no file."""
    try:
        return read_grid("\n".join(lines).encode(errors="replace"), format, request)[0]
    except FormatError as error:
        row = f", row {first_row + error.line - 1}" if error.line else ""
        raise FormatError(f"{where}{row}: {error.args[0]}") from None
