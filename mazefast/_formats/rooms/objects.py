"""Rooms in JSON: `{"north": true, "east": false, ...}`, `{"walls": {"top": true, ...}}` or a list of four sides."""

import re
from functools import lru_cache
from typing import Any

import numpy as np

from ..._base.errors import FormatError
from ..request import Request
from ..statements import cell_in
from ..table import Table
from .sides import Sides, inferred_sides

_SIDES = re.compile(
    r"(?i)(?:has_?)?(?:wall_?)?(?:(n|north|top|up)|(e|east|right)|(s|south|bottom|down)|(w|west|left))(?:_?wall)?"
)
_SIDES_KEYS = "walls", "sides", "borders", "doors"


def parse_if_rooms(rows: list[Any], request: Request) -> Table | None:
    """The table of rows of rooms, or None if their cells are something else."""
    if not (is_named := named_sides(rows[0][0]) is not None) and not _listed_sides(rows[0][0]):
        return None
    if not all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows):
        raise FormatError("the rows of rooms differ in length")
    rows = in_rows([room for row in rows for room in row]) or rows
    flags = [[named_sides(room) if is_named else _listed_sides(room) for room in row] for row in rows]
    for row, rooms in enumerate(flags):
        if None in rooms:
            raise FormatError(f"room ({row}, {rooms.index(None)}) does not give its four sides as true or false")
    planes = np.array(flags, np.uint8).transpose(2, 0, 1)
    if is_named:
        return _oriented(Sides(*planes), request).table(request)
    sides = inferred_sides(np.packbits(planes, axis=0, bitorder="little")[0], request, is_certain=True)
    if sides is None:
        raise FormatError("each cell has four sides, but no order of them closes the border")
    return sides.table(request)


def _oriented(sides: Sides, request: Request) -> Sides:
    """The lists may be columns, and north may be the last row: the neighbours agree in only one of these ways."""
    transposed = Sides(*(side.T for side in sides))
    ways = [way for s in (sides, transposed) for way in (s, Sides(s.south, s.east, s.north, s.west))]
    sides = next((way for way in ways if way.first_dispute() is None), sides)
    are_doors = bool(sides.border().mean() < 0.5)
    request.note("rooms", f"each object is a room, whose true sides are {'doors' if are_doors else 'walls'}", "")
    return Sides(*(side ^ np.uint8(are_doors) for side in sides))


def in_rows(rooms: list[Any]) -> list[list[Any]] | None:
    """Rooms laid out by the places that they state, if those fill a rectangle from (0, 0)."""
    placed = {cell: room for room in rooms if isinstance(room, dict) and (cell := cell_in(room))}
    rows, cols = (side + 1 for side in max(placed, default=(0, 0)))
    if not len(rooms) == len(placed) == rows * cols or not all(r >= 0 and 0 <= c < cols for r, c in placed):
        return None
    return [[placed[row, col] for col in range(cols)] for row in range(rows)]


def named_sides(room: Any) -> list[int] | None:
    """North, east, south and west."""
    room = _inner(room)
    sides = {_side(key): value for key, value in room.items()} if isinstance(room, dict) else {}
    return _listed_sides([sides.get(side) for side in (1, 2, 3, 4)])


def are_lists_of_sides(rows: list[Any]) -> bool:
    """A stack of grids that are four cells wide looks the same, but its neighbours would not agree."""
    if not all(len(row) == len(rows[0]) and all(map(_listed_sides, row)) for row in rows):
        return False
    values = np.packbits(np.array([list(map(_listed_sides, row)) for row in rows], np.uint8), 2, "little")[..., 0]
    return inferred_sides(values, Request()) is not None


def _listed_sides(room: Any) -> list[int] | None:
    room = _inner(room)
    return room if isinstance(room, list) and len(room) == 4 and all(side in (0, 1) for side in room) else None


def _inner(room: Any) -> Any:
    return next((room[key] for key in _SIDES_KEYS if key in room), room) if isinstance(room, dict) else room


@lru_cache(64)
def _side(key: str) -> int | None:
    named = _SIDES.fullmatch(key)
    return named.lastindex if named else None
