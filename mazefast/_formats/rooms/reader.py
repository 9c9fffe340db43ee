"""Reads rooms from text: a table, or a grid with a number or a hex digit for each room."""

import re

import numpy as np

from ..._errors import FormatError
from ..._maze import Maze
from ..._native import tuned
from ..._types import WallBytes
from ..infer.endpoints import Ends
from ..numeric.brackets import OPENING
from ..numeric.lines import is_caption
from ..request import Request
from ..statements import collect_statements
from ..text import GLANCE, MOST_CAPTIONS, note_captions
from . import tables
from .sides import cell_of, inferred_sides

SAMPLE = 256
_NO_HIGH_DIGITS = bytes(set(range(256)) - set(b"23456789ABCDEFabcdef"))
_ROWS = re.compile(rb'(?m)(?:^[ \t,;"]*+[0-9A-Fa-f][0-9A-Fa-fxX \t,;"]*+\r*+(?:\n|\Z)){2,}+')
_PACKED = re.compile(rb'[ \t"]*+[0-9A-Fa-f]{2,}+[ \t,;"]*+[\r\n]')
_SIZE = re.compile(rb'[ \t"]*+(\d{1,9})(?:[ \t,;"]++|[xX])(\d{1,9})[ \t,;"\r]*+\n')
_POINT = rb'(?m:^)[ \t"(]*+(\d{1,9})[ \t]*+[,;][ \t]*+(\d{1,9})[ \t,;")\r]*+(?:\n|\Z)\s*+'
_POINTS = re.compile(_POINT * 2 + rb"(?:[NESW]++\s*+)?")  # the entry, the exit, and perhaps the moves between them
_VALUE = re.compile(rb"(\d\d?)|(?:0[xX])?([0-9A-Fa-f]{1,2})")
_ROW_A_LINE = bytes.maketrans(b"[]{},\r\n", b" \n \n   ")


def read(data: bytes, request: Request) -> Maze:
    maze = read_if_rooms(data, request, is_certain=True)
    if maze is None:
        raise FormatError("these are not rooms: numbers from 0 to 15 whose bits are sides, within a closed border")
    return maze


def read_if_rooms(text: bytes, request: Request, *, is_certain: bool = False) -> Maze | None:
    """None if the text is something else. Most other files are ruled out by a sample."""
    if maze := tables.read_table(text, request, is_certain=is_certain):
        return maze
    if not is_certain:
        sample = text[max(0, len(text) // 2 - SAMPLE) : len(text) // 2 + SAMPLE]
        if request.literal or request.wall or len(set(sample.translate(None, _NO_HIGH_DIGITS))) < 2:
            return None
    if opening := OPENING.match(text.lstrip()):
        text = text.lstrip()[opening.end() :].translate(_ROW_A_LINE).rstrip(b" \n;)")
    rows = _ROWS.search(text)
    if rows is None:
        return None
    start, end = rows.span()
    ends: Ends | None = None
    after = end
    last_lines = max(text.rfind(b"\n", start, max(start, end - 64)) + 1, text.find(b"\n", start) + 1)
    if points := _POINTS.search(text, last_lines):
        if not text[end : points.start()].strip() and (
            points.start() >= end or not _SIZE.match(text, start) or _PACKED.match(text, _line_after(text, start))
        ):
            x, y, goal_x, goal_y = map(int, points.groups())
            ends, end, after = (cell_of((y, x)), cell_of((goal_y, goal_x))), min(end, points.start()), points.end()
    if not _only_captions(text[:start]) or not _only_captions(text[after:]):
        return None
    values = _under_size_line(text, start, end)
    values = _values(text, start, end) if values is None else values
    sides = None if values is None else inferred_sides(values, request, is_certain=is_certain)
    if sides is None:
        return None
    note_captions(text, start, after, request)
    collect_statements(text, start, after, request)
    return sides.maze(request, ends)


def _line_after(text: bytes, start: int) -> int:
    return text.index(b"\n", start) + 1


def _only_captions(text: bytes) -> bool:
    return text.count(b"\n") < MOST_CAPTIONS and all(is_caption(line[:GLANCE]) for line in text.splitlines())


def _under_size_line(text: bytes, start: int, end: int) -> WallBytes | None:
    size = _SIZE.match(text, start, end)
    values = _values(text, size.end(), end) if size else None
    return values if size and values is not None and sorted(values.shape) == sorted(map(int, size.groups())) else None


def _values(text: bytes, start: int, end: int) -> WallBytes | None:
    """The grid in text[start:end], if its rows are even and its values from 0 to 15."""
    kernel = tuned.number_rows
    codes = np.empty(end - start + kernel.SLACK, np.uint8)
    rows = kernel.scan(text, start, end, codes, _PACKED.match(text, start, end) is not None, -1, 0)
    tokens = [_VALUE.fullmatch(text, at, at + length) for at, length, _ in rows.tokens]
    table = [0, 1, *(16 if not token else int(token[1]) if token[1] else int(token[2], 16) for token in tokens)]
    if rows.fault or rows.uneven_row >= 0 or not rows.cells or max(table) > 15:
        return None
    return np.array(table, np.uint8)[codes[: rows.cells]].reshape(rows.rows, rows.width)
