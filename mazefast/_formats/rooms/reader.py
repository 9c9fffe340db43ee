"""Reads rooms from text: a table, or a grid with a number, a hex digit or four bits for each room."""

import re

import numpy as np

from ..._base.errors import FormatError
from ..._base.types import WallBytes
from ..._native import tuned
from ..numeric.brackets import OPENING
from ..numeric.lines import is_caption, refuse_stray_words, without_captions
from ..request import SELECT, Request
from ..statements import statements_round
from ..table import Table
from ..text import GLANCE, MOST_CAPTIONS, note_captions
from . import tables
from .sides import Sides, cell_of, inferred_sides

SAMPLE = 256
_NO_HIGH_DIGITS = bytes(set(range(256)) - set(b"23456789ABCDEFabcdef"))
_BITS = re.compile(rb"[01]{4}[ \t,;]++[01]{4}")
_ROW = rb'^[ \t,;"]*+[0-9A-Fa-f][0-9A-Fa-fxX.+ \t,;"]*+\r*+(?:\n|\Z)'
_ROWS = re.compile(rb"(?m)%s(?:(?:[ \t,;\r]*+\n)*+%s)++" % (_ROW, _ROW))
_PACKED = re.compile(rb'[ \t"]*+[0-9A-Fa-f]{2,}+[ \t,;"]*+[\r\n]')
_SIZE = re.compile(rb'[ \t"]*+(\d{1,9})(?:[ \t,;"]++|[xX])(\d{1,9})[ \t,;"\r]*+\n')
_FIRST_SIZE = re.compile(rb"(?:\n|[^\d\n].*\n){0,4}?" + _SIZE.pattern)
_POINT = rb'(?m:^)[ \t"(]*+(\d{1,9})[ \t,;]++(\d{1,9})[ \t,;")\r]*+(?:#[^\n]*+)?(?:\n|\Z)\s*+'
# The entry, the exit, and perhaps the moves between them.
_POINTS = re.compile(_POINT * 2 + rb"(?!\d)(?:[NESW]++\s*+)?")
_BASES = (re.compile(rb"[01]{4}"), 2), (re.compile(rb"\d\d?"), 10), (re.compile(rb"(?i)(?:0x)?[0-9a-f]{1,2}"), 16)
_FLOAT = re.compile(rb"(?i)\d\d?(?:\.\d*|(?:\.\d*)?e\+0\d)")
_ROW_A_LINE = bytes.maketrans(b"[]{},\r\n", b" \n \n   ")


def parse(data: bytes, request: Request) -> Table:
    table = parse_if_rooms(data, request, is_certain=True)
    if table is None:
        raise FormatError("these are not rooms: numbers from 0 to 15 whose bits are sides, within a closed border")
    return table


def parse_if_rooms(text: bytes, request: Request, *, is_certain: bool = False) -> Table | None:
    """None if the text is something else. Most other files are ruled out by a sample."""
    if not is_certain and (request.literal or request.wall):
        return tables.parse_listed(text, request, is_certain=False)
    if table := tables.parse_listed(text, request, is_certain=is_certain) or _parse_two_grids(text, request):
        return table
    sample = text[max(0, len(text) // 2 - SAMPLE) : len(text) // 2 + SAMPLE]
    if not (is_certain or len(set(sample.translate(None, _NO_HIGH_DIGITS))) > 1 or _BITS.search(sample[-64:])):
        return None
    if opening := OPENING.match(text.lstrip()):
        text = text.lstrip()[opening.end() :].translate(_ROW_A_LINE).rstrip(b" \n;)")
    rows = _ROWS.search(text)
    if rows is None or not _only_captions(text[: rows.start()]):
        return None
    start, end = rows.span()
    after, ends = end, None
    points = _POINTS.search(text, max(start, end - 64))
    # In a grid two rooms wide, the last two rows look like points.
    is_joined = points and points.start() < end and not text.endswith((b"\n\n", b"\n\r\n"), 0, points.start())
    is_narrow = is_joined and _SIZE.match(text, text.find(b"\n", start) + 1)
    if points and not is_narrow and not text[end : points.start()].strip():
        x, y, goal_x, goal_y = map(int, points.groups())
        ends, end, after = (cell_of((y, x)), cell_of((goal_y, goal_x))), min(end, points.start()), points.end()
    values = _under_size_line(text, start, end) if _only_captions(text[after:]) else None
    if values is None or (sides := inferred_sides(values, request, is_certain=is_certain)) is None:
        return None
    refuse_stray_words(text, start, after, values.shape[1])
    note_captions(text, start, after, request)
    table = sides.table(request, ends)
    table.statements = statements_round(text, start, after)
    return table


def _parse_two_grids(text: bytes, request: Request) -> Table | None:
    """Under one size line, a grid of the rooms' east walls and then one of their south walls."""
    size = _FIRST_SIZE.match(text, 0, 4 * SAMPLE)
    rows, cols = map(int, size.groups()) if size else (0, 0)
    if size is None or min(rows, cols) < 2 or request.select is not None:
        return None
    if not 4 * rows * cols <= len(text) or not 2 * rows <= text.count(b"\n") <= 2 * rows + MOST_CAPTIONS:
        return None
    start, end = without_captions(text)
    values = _values(text, size.end(), end, is_two_grids=True) if _SIZE.fullmatch(text, start, size.end()) else None
    if values is None or values.shape != (2 * rows, cols) or values.max() > 1:
        return None
    east, south = values[:rows], values[rows:]
    if not (east[:, -1].all() and south[-1].all()) or (east[:, 0].all() and south[0].all()):
        return None
    request.note("rooms", "the two grids are the east and the south walls of rooms", f"{SELECT} takes one as a maze")
    north, west = np.roll(south, 1, axis=0), np.roll(east, 1, axis=1)
    return Sides(north, east, south, west).table(request)


def _only_captions(text: bytes) -> bool:
    return text.count(b"\n") < MOST_CAPTIONS and all(is_caption(line[:GLANCE]) for line in text.splitlines())


def _under_size_line(text: bytes, start: int, end: int) -> WallBytes | None:
    """As `_values`, without the first line if that is the size of the rest."""
    if size := _SIZE.match(text, start, end):
        values = _values(text, size.end(), end)
        if values is not None and sorted(values.shape) == sorted(map(int, size.groups())):
            return values
    return _values(text, start, end)


def _values(text: bytes, start: int, end: int, *, is_two_grids: bool = False) -> WallBytes | None:
    """The grid in text[start:end], if its rows are even, its values from 0 to 15, and no empty line parts it in two."""
    kernel, end = tuned.formats, max(start, end)
    codes = np.empty(end - start + kernel.SLACK, np.uint8)
    rows = kernel.scan(text, start, end, codes, _PACKED.match(text, start, end) is not None, -1, 0)
    table = [0, 1, *(_value(text[at : at + length]) for at, length, _ in rows.tokens)]
    if rows.fault or rows.uneven_row >= 0 or not rows.cells or max(table) > 15:
        return None
    if rows.breaks and not is_two_grids and 2 <= rows.first_break_row <= rows.rows - 2:
        return None
    return np.array(table, np.uint8)[codes[: rows.cells]].reshape(rows.rows, rows.width)


def _value(token: bytes) -> int:
    """Over 15 if it is no room."""
    if _FLOAT.fullmatch(token) and float(token).is_integer():
        return int(float(token))
    return next((int(token, base) for form, base in _BASES if form.fullmatch(token)), 16)
