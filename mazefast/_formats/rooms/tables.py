"""Rooms in a fixed layout: micromouse `.maz` and `.num`, and the CSV that pyamaze saves."""

import io
import math
import re

import numpy as np
from numpy.typing import NDArray

from ..._base.errors import FormatError
from ..numeric.lines import without_captions
from ..request import Request
from ..table import Table
from ..text import error_at
from .sides import Sides, sides_of

LONGEST = 1 << 26  # bytes of a table

_NUM_START = re.compile(rb"(?m)(?:^[ \t]*\d{1,5}[ \t,;]+\d{1,5}(?:[ \t,;]+[01]){4}[ \t,;\r]*+\n\s*+){3}")
_PYAMAZE = re.compile(rb'(?im)^[ \t"]*cell' + rb'[ \t",;]+([NESW])' * 4 + rb'[ \t",;\r]*$')
_PUNCTUATION = bytes.maketrans(b'(),;"\r', b" " * 6)
_ROW = re.compile(rb"[ \t]*+(?:\d{1,9}[ \t]++\d{1,9}(?:[ \t]++[01]){4}[ \t]*+)?(?:\n|\Z)")


def is_maz(data: bytes) -> bool:
    """Some programs keep flags in the upper four bits, so such a file is known by its neighbours agreeing."""
    sides = _maz_sides(data)
    return bool(sides.border().mean() > 0.9) and (max(data) < 16 or sides.first_dispute() is None)


def parse(data: bytes, request: Request) -> Table:
    """A byte for each room, column by column from the bottom left."""
    sides = _maz_sides(data)
    return sides.table(request, name=lambda room: f"({room[1]}, {len(sides.north) - 1 - room[0]})")


def _maz_sides(data: bytes) -> Sides:
    return sides_of(np.frombuffer(data, np.uint8).reshape(math.isqrt(len(data)), -1).T[::-1])


def pyamaze_header(text: bytes) -> re.Match[bytes] | None:
    return _PYAMAZE.search(text, 0, 1024) if b"cell" in text[:1024].lower() else None


def parse_listed(text: bytes, request: Request, *, is_certain: bool) -> Table | None:
    """The rooms of a table with a line for each room, or None if the text is none."""
    head = text[:1024]
    if header := pyamaze_header(text):
        names = b"".join(header.groups()).upper()
        if len(set(names)) < 4:
            raise error_at(text, header.start(), "the columns after 'cell' must be E, W, N and S")
        table = _parsed(text, header.end(), without_captions(text)[1])
        doors = table[:, [2 + names.index(side) for side in b"NESW"]]
        sides = _placed(table[:, 0] - 1, table[:, 1] - 1, 1 - doors, request)
        return sides.table(request, name=lambda room: f"({room[0] + 1}, {room[1] + 1})")
    if not (is_certain or b"2" in head) or not _NUM_START.search(head):
        return None
    try:
        table = _parsed(text, *without_captions(text))
        top = int(table[:, 1].max())
        sides = _placed(top - table[:, 1], table[:, 0], table[:, 2:], request)
    except FormatError:
        if is_certain:
            raise
        return None
    if not is_certain and (min(sides.north.shape) < 2 or max(sides.north.shape) < 3):
        return None
    return sides.table(request, name=lambda room: f"({room[1]}, {top - room[0]})")


def _parsed(text: bytes, start: int, end: int) -> NDArray[np.int32]:
    """Lines of two coordinates and four sides."""
    if len(text) > LONGEST:
        raise FormatError(f"a table of rooms has at most {LONGEST:,} bytes")
    plain, at = text.translate(_PUNCTUATION), start
    while at < end:
        row = _ROW.match(plain, at, end)
        if row is None:
            raise error_at(text, at, "expected a room: two coordinates, and a 0 or 1 for each of four sides")
        at = row.end()
    if not plain[start:end].strip():
        raise FormatError("the table has no rooms")
    return np.loadtxt(io.BytesIO(plain[start:end]), np.int32, ndmin=2)


def _placed(rows: NDArray[np.int32], cols: NDArray[np.int32], walls: NDArray[np.int32], request: Request) -> Sides:
    shape = int(rows.max()) + 1, int(cols.max()) + 1
    if min(rows.min(), cols.min()) < 0:
        raise FormatError("the rooms of this table must count from (1, 1)")
    if shape[0] * shape[1] != len(walls) or len(np.unique(rows * shape[1] + cols)) < len(walls):
        raise FormatError("the table's {:,} lines do not give each of {} x {} rooms once".format(len(walls), *shape))
    sides = np.empty((4, *shape), np.uint8)
    sides[:, rows, cols] = walls.T
    return Sides(*sides)
