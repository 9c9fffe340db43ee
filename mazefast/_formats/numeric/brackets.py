"""`json`: nested lists of numbers, and with them the lists that Python, NumPy, C and MATLAB write."""

import re
from collections.abc import Iterator

from ..._base.errors import FormatError
from ..._values.maze import Maze
from ..request import Request
from ..statements import statements_round
from ..table import Table
from ..text import error_at, note_captions
from ..writing import rows_as_text
from .lines import without_captions
from .numbers import Sheet

OPENING = re.compile(rb"(?:[\w :\[\]]{1,80}=\s*)?(?:(?:np\.)?(?:array|tensor)\()?\s*(?=[\[{]|\(\s*\()")

_SQUARE = bytes.maketrans(b"{}", b"[]")
_ROUND = bytes.maketrans(b"()", b"[]")
_TUPLES = re.compile(rb"(?:[\[(]\s*)?\(")
_COMMENT = re.compile(rb"(?<=[\]}),\[{])[ \t]*+(?:#|//)[^\r\n]*+")
_MATLAB = re.compile(rb"\[([^\[\]]*;[^\[\]]*|\r?\n[^\[\],]*)\][\s;]*")
_ROW_A_LINE = bytes.maketrans(b"[]\r\n", b" \n  ")
_ROW = re.compile(rb"\s*\[[^\[\]]")
_OUTER = re.compile(rb"\[\s*(?=\[)")
_AFTER_ROW = re.compile(rb"\]\s*,?")
_BREAK = re.compile(rb"\][ \t\r,]*+\n[ \t\r]*+\n")
_CLOSING = re.compile(rb"\s*(\])?\s*(?:(?:,\s*dtype=\w+)?\))?;?\s*")


def parse(text: bytes, request: Request) -> Table:
    start, end = (0, len(text)) if request.literal else without_captions(text)
    opening = OPENING.match(text, start, end)
    if opening is None:
        raise error_at(text, start, "expected a list of rows, such as [[0, 1], [0, 0]]")
    start = opening.end()
    sheet = _as_lines(text, start, end, request)
    table = sheet.plain_table(sheet.scan(sheet.start), is_whole=True)
    if text[:start].strip() or text[end:].strip():
        note_captions(text, text.rfind(b"\n", 0, opening.start()) + 1, end, request)
        table.statements = statements_round(text, start, end)
    return table


def _as_lines(text: bytes, start: int, end: int, request: Request) -> Sheet:
    """Each inner list becomes a line of the same length in bytes, so the reader of matrices can place its errors."""
    if matrix := _MATLAB.fullmatch(text, start, end):
        return Sheet(text.replace(b";", b"\n"), *matrix.span(1), text, request)
    square = text.translate(_SQUARE) if text.startswith(b"{", start) else text
    square = square.translate(_ROUND) if _TUPLES.match(text, start) else square
    if b"#" in text or b"/" in text:
        square = _COMMENT.sub(lambda comment: b" " * len(comment[0]), square)
    outer = _OUTER.match(square, start, end)
    start = outer.end() if outer else start
    lines = bytearray(square.translate(_ROW_A_LINE))

    at, rows = start, 0
    while _ROW.match(square, at, end):
        first = square.index(b"[", at) + 1
        last = square.find(b"]", first, end)
        deeper = square.find(b"[", first, end if last < 0 else last)
        if deeper >= 0:
            raise error_at(text, deeper, "a cell must be a number, not a list")
        after = _AFTER_ROW.match(square, last, end) if last >= 0 else None
        if after is None:
            raise error_at(text, end, "the file ends inside a row")
        if not square[first:last].strip(b" \t\r\n,\"'"):
            raise error_at(text, first, "this row is empty")
        at, rows = after.end(), rows + 1
        lines[at - 1] = lines[at - 1] if at - 1 == last else ord(" ")
        if rows > request.max_cells:
            raise FormatError(f"the maze is {request.over_limit}")

    closing = _CLOSING.match(square, at, end)
    assert closing
    if closing.end() < end or (closing[1] and not outer) or not rows:
        place = closing.end() if closing.end() < end and rows else at
        raise error_at(text, place, "expected a row: a list of numbers, with no list inside it")
    if outer and not closing[1]:
        raise error_at(text, end, "the file ends before the list of rows does")
    if not outer and rows == 1:
        raise error_at(text, start, "expected a list of rows, such as [[0, 1], [0, 0]], not one flat list")
    if not outer and 0 < len(breaks := _BREAK.findall(square, start, at)) < rows - 1:
        place = square.index(breaks[0], start) + 1
        raise error_at(text, place, "an empty line parts the rows; remove it if they are one grid")
    return Sheet(bytes(lines), start, at, text, request)


def write(maze: Maze) -> Iterator[bytes]:
    yield b"[\n"
    yield from rows_as_text(maze._bytes[:-1], b"01", between=b",", before=b"[", after=b"],\n")
    yield from rows_as_text(maze._bytes[-1:], b"01", between=b",", before=b"[", after=b"]\n]\n")
