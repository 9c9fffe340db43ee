"""Finds a maze's outer wall and its gaps, when that wall is a rectangle; `hull` does the other shapes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..._types import Cell, WallBytes
from .endpoints import Ends, Unknown

LEAST_WALL = 2 / 3  # of an outline
FEW_GAPS = 8
TOO_WIDE = Unknown("nothing marks it, and an opening in the outer wall is too wide to be a gap")
NEARLY_WHOLE = 0.9  # an outline with this much wall may have any number of gaps


class Box(NamedTuple):
    """A rectangle of cells. All four sides are inside it."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top + 1, self.right - self.left + 1

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom + 1), slice(self.left, self.right + 1)

    def holds(self, cell: Cell) -> bool:
        return self.top <= cell[0] <= self.bottom and self.left <= cell[1] <= self.right

    def close_outside(self, walls: WallBytes) -> None:
        walls[: self.top] = walls[self.bottom + 1 :] = walls[:, : self.left] = walls[:, self.right + 1 :] = 1

    def ring(self, grid: WallBytes) -> bytes:
        """The cells of the four sides, clockwise from the top left corner."""
        top, left, bottom, right = self
        sides = grid[top, left:right], grid[top:bottom, right], grid[bottom, right:left:-1], grid[bottom:top:-1, left]
        return b"".join([side.tobytes() for side in sides])

    def cell_on_ring(self, place: int) -> Cell:
        down, across = self.bottom - self.top, self.right - self.left
        place %= 2 * (down + across)
        if place <= across + down:
            return self.top + max(place - across, 0), self.left + min(place, across)
        place -= across + down
        return self.bottom - max(place - across, 0), self.right - min(place, across)


class Outline(NamedTuple):
    box: Box
    ends: Ends  # the middles of its two gaps
    holds: Callable[[Cell], bool]
    close_outside: Callable[[WallBytes], None]


def whole(grid: WallBytes) -> Box:
    return Box(0, 0, grid.shape[0] - 1, grid.shape[1] - 1)


def bounds(cells: WallBytes) -> Box | None:
    """The smallest box round the cells that are 1."""
    rows = np.flatnonzero(cells.view(bool).any(axis=1))
    if not rows.size:
        return None
    cols = np.flatnonzero(np.bitwise_or.reduce(cells, axis=0))
    return Box(int(rows[0]), int(cols[0]), int(rows[-1]), int(cols[-1]))


def open_runs(ring: bytes) -> list[range]:
    """Where a ring with some wall in it is open. A run across the ring's start goes on past its length."""
    at = ring.find(1)
    end, twice, runs = at + len(ring), ring + ring, []
    while (first := twice.find(0, at, end)) >= 0:
        at = twice.find(1, first)
        runs.append(range(first, at))
    return runs


def middle(run: range, cell_at: Callable[[int], Cell]) -> Cell:
    """Of two middle cells, the first in reading order."""
    return min(cell_at(run[(len(run) - 1) // 2]), cell_at(run[len(run) // 2]))


def ends_of_gaps(gaps: list[Cell]) -> Ends:
    if len(gaps) == 2:
        return min(gaps), max(gaps)
    cause = Unknown(f"nothing marks it, and the outer wall has {len(gaps)} gap{'' if len(gaps) == 1 else 's'}, not 2")
    return cause, cause


def ends_of_numbers(walls: WallBytes) -> Ends:
    """The endpoints of an unmarked grid of numbers: its corners, else the two gaps in its border."""
    rows, cols = walls.shape
    if not walls.item(0) and not walls.item(-1):
        return (0, 0), (rows - 1, cols - 1)
    if rows > 2 and cols > 2:
        box = whole(walls)
        ring = box.ring(walls)
        if _mostly_wall(ring) and _count_runs(ring) == 2:
            return ends_of_gaps([middle(run, box.cell_on_ring) for run in open_runs(ring)])
    corner = (0, 0) if walls.item(0) else (rows - 1, cols - 1)
    cause = Unknown(f"nothing marks it, and the corner {corner} is a wall")
    return cause, cause


def box_outline(walls: WallBytes, box: Box) -> Outline | None:
    """The outline along the sides of a box, if they are one."""
    if min(box.shape) < 3:
        return None
    ring, inner = box.ring(walls), walls[box.slices]
    is_wall = _mostly_wall(ring) and (_count_runs(ring) <= FEW_GAPS or ring.count(1) >= NEARLY_WHOLE * len(ring))
    runs = open_runs(ring) if is_wall else []
    if len(runs) > 2:
        runs = _leading_in(runs, walls, box)
    ends = ends_of_gaps([middle(run, box.cell_on_ring) for run in runs])
    if len(runs) != 2 and (facing := _facing_gaps(inner, box)):
        ends = facing
    elif not is_wall or (not runs and inner[len(inner) // 2].all() and inner.all()):
        return None
    elif any(_cuts_corner(run, box) for run in runs):
        ends = TOO_WIDE, TOO_WIDE
    return Outline(box, ends, box.holds, box.close_outside)


def _cuts_corner(run: range, box: Box) -> bool:
    """Whether an opening is a corner that the maze leaves out, as one in the shape of an L does."""
    (top, left), (bottom, right) = box.cell_on_ring(run[0]), box.cell_on_ring(run[-1])
    rows, cols = box.shape
    return abs(bottom - top) > max(rows / 4, 3) and abs(right - left) > max(cols / 4, 3)


def _mostly_wall(ring: bytes) -> bool:
    return int(np.count_nonzero(np.frombuffer(ring, np.uint8))) >= LEAST_WALL * len(ring)


def _count_runs(ring: bytes) -> int:
    return ring.count(b"\1\0") + (ring[-1] > ring[0])


def _leading_in(runs: list[range], walls: WallBytes, box: Box) -> list[range]:
    """Leaves out mere dents, such as a rounded corner or a ragged edge: those have only wall behind them."""
    inner = Box(box.top + 1, box.left + 1, box.bottom - 1, box.right - 1)

    def leads_in(place: int) -> bool:
        row, col = box.cell_on_ring(place)
        step = min(max(row, inner.top), inner.bottom), min(max(col, inner.left), inner.right)
        return (step[0] == row or step[1] == col) and not walls.item(step)

    return [run for run in runs if any(map(leads_in, run))]


def _facing_gaps(inner: WallBytes, box: Box) -> Ends | None:
    """The one gap in the top wall and the one in the bottom wall; or else left and right."""
    if (top := _only_gap(inner[0])) is not None and (bottom := _only_gap(inner[-1])) is not None:
        return (box.top, box.left + top), (box.bottom, box.left + bottom)
    if (left := _only_gap(inner[:, 0])) is not None and (right := _only_gap(inner[:, -1])) is not None:
        return ends_of_gaps([(box.top + left, box.left), (box.top + right, box.right)])
    return None


def _only_gap(side: WallBytes) -> int | None:
    cells = side.tobytes()
    first, last = cells.find(0), cells.rfind(0)
    if first < 0 or cells.find(1, first, last) >= 0 or not _mostly_wall(cells):
        return None
    return (first + last) // 2
