"""Turns the four sides of h x w rooms into (2h + 1) x (2w + 1) cells, and finds which bit of a number is which side.

+---+---+      N=1 E=2 S=4 W=8      Each inner wall is stated twice: the east side of a room is the west side
| D   3 |                           of the next. Only the true order of the bits makes all neighbours agree.
+---+   +                           Turning every bit round keeps them agreeing, so it is the closed border
| D   6 |                           that tells walls from doors.
+---+---+
"""

from collections.abc import Callable
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..._base.errors import FormatError
from ..._base.types import Cell, WallBytes
from ..request import WALL, Request
from ..table import Ends, Table

MOST_OPENINGS = 4  # in a border that counts as closed, and never over a quarter of it
DAMAGED = 0.02  # of the inner walls may disagree in what is still taken for rooms, to be refused as such
LEAST_VALUES = 3  # in a grid of rooms; two are floor and wall


class Sides(NamedTuple):
    """For each room, 1 where that side is a wall."""

    north: WallBytes
    east: WallBytes
    south: WallBytes
    west: WallBytes

    def first_dispute(self) -> tuple[Cell, Cell] | None:
        """Two neighbours that disagree about the wall between them."""
        for disputed, (down, right) in (
            (self.east[:, :-1] != self.west[:, 1:], (0, 1)),
            (self.south[:-1] != self.north[1:], (1, 0)),
        ):
            if disputed.any():
                row, col = divmod(int(disputed.argmax()), disputed.shape[1])
                return (row, col), (row + down, col + right)
        return None

    def border(self) -> WallBytes:
        return np.concatenate([self.north[0], self.east[:, -1], self.south[-1], self.west[:, 0]])

    def table(self, request: Request, ends: Ends | None = None, name: Callable[[Cell], str] = str) -> Table:
        """`name` gives a room's (row, col) as the file calls it."""
        rows, cols = self.north.shape
        request.check_size(2 * rows + 1, 2 * cols + 1)
        if dispute := self.first_dispute():
            raise FormatError("the rooms {} and {} disagree about the wall between them".format(*map(name, dispute)))
        walls = np.ones((2 * rows + 1, 2 * cols + 1), np.uint8)
        walls[1::2, 1::2] = 0
        walls[:-1:2, 1::2], walls[-1, 1::2] = self.north, self.south[-1]
        walls[1::2, :-1:2], walls[1::2, -1] = self.west, self.east[:, -1]
        return Table("rooms", "rooms", walls, ends=ends)


def cell_of(room: Cell) -> Cell:
    return 2 * room[0] + 1, 2 * room[1] + 1


def sides_of(values: WallBytes, bits: tuple[int, ...] = (1, 2, 4, 8)) -> Sides:
    """`bits` are those of north, east, south and west."""
    return Sides(*((values & bit).astype(bool).view(np.uint8) for bit in bits))


def inferred_sides(values: WallBytes, request: Request, *, is_certain: bool = False) -> Sides | None:
    """The sides of rooms that are numbers from 0 to 15, or None if no order of the bits makes a maze of them.

    Unless it `is_certain` that they are rooms, nearly all neighbours must agree.
    """
    rows, cols = values.shape
    if not is_certain and (min(rows, cols) < 2 or len(np.unique(values[:64, :64])) < LEAST_VALUES):
        return None
    planes = sides_of(values)
    if not is_certain and not all(plane.any() and not plane.all() for plane in planes):
        return None
    pairs = list(permutations(range(4), 2))
    across = {(a, b): np.count_nonzero(planes[a][:, :-1] != planes[b][:, 1:]) for a, b in pairs}
    down = {(a, b): np.count_nonzero(planes[a][:-1] != planes[b][1:]) for a, b in pairs}
    edges = [[np.count_nonzero(edge) for edge in (plane[0], plane[:, -1], plane[-1], plane[:, 0])] for plane in planes]
    readings, border = [], 2 * (rows + cols)
    for north, east, south, west in permutations(range(4)):
        walled = int(edges[north][0] + edges[east][1] + edges[south][2] + edges[west][3])
        if (openings := min(walled, border - walled)) <= min(MOST_OPENINGS, border // 4):
            disputes = int(across[east, west] + down[south, north])
            readings.append((disputes, openings, (north, east, south, west), 2 * walled < border))
    if not readings:
        return None
    (disputes, openings, order, doors), *others = sorted(readings)
    if disputes and not is_certain and (disputes > 1 + DAMAGED * values.size or len(np.unique(values)) < 6):
        return None
    for rival in others:
        if rival[:2] == (0, openings) and not all(
            np.array_equal(planes[a], planes[b]) for a, b in zip(order, rival[2], strict=True)
        ):
            raise FormatError("the numbers are rooms, but too few to tell which bit is which side")
    bits = " ".join(f"{side}={1 << bit}" for side, bit in zip("NESW", order, strict=True))
    what = f"each number is a room, with the bits {bits} for its {'doors' if doors else 'walls'}"
    request.note("rooms", what, "" if is_certain else f"{WALL} makes each a cell")
    return Sides(*(planes[bit] ^ np.uint8(doors) for bit in order))
