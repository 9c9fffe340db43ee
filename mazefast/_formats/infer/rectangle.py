"""An outer wall that is a rectangle, read from the ring of cells along its sides without a look at the rest."""

import math
from typing import NamedTuple

import numpy as np

from ..._base.types import Cell, WallBytes
from ..table import Ends, Unknown

LEAST_WALL = 2 / 3  # of an outer wall
FEW_GAPS = 8
NEARLY_WHOLE = 0.9  # an outer wall with this much wall may have any number of gaps
SURE_GAP = 3  # cells; an opening no wider is a gap, whatever the corridors are like
TOO_WIDE = Unknown("nothing marks it, and an opening in the outer wall is too wide to be a gap")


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

    def grown(self, by: int, grid: WallBytes) -> "Box":
        (top, left, bottom, right), (rows, cols) = self, grid.shape
        return Box(max(top - by, 0), max(left - by, 0), min(bottom + by, rows - 1), min(right + by, cols - 1))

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

    def middle(self, run: range) -> Cell:
        """Of two middle cells of a run on the ring, the first in reading order."""
        return min(map(self.cell_on_ring, run[(len(run) - 1) // 2 : len(run) // 2 + 1]))


class Outline(NamedTuple):
    """A maze's outer wall."""

    box: Box  # beyond which all is outside
    gaps: list[Cell]  # their middles
    ends: Ends  # the two gaps that are the start and the goal, or why there are none
    is_sound: bool = False  # it has at most two gaps, like those of a maze
    outside: WallBytes | None = None  # what else is, as a mask of the box
    labels: WallBytes | None = None  # clutter that stands in a gap, as a mask of the grid

    @property
    def area(self) -> int:
        return math.prod(self.box.shape) - (0 if self.outside is None else int(np.count_nonzero(self.outside)))

    def holds(self, cell: Cell) -> bool:
        row, col = cell[0] - self.box.top, cell[1] - self.box.left
        return self.box.holds(cell) and (self.outside is None or not self.outside[row, col])

    def close_outside(self, walls: WallBytes) -> None:
        top, left, bottom, right = self.box
        if self.labels is not None:
            walls &= ~self.labels
        walls[:top] = walls[bottom + 1 :] = walls[:, :left] = walls[:, right + 1 :] = 1
        if self.outside is not None:
            walls[self.box.slices] |= self.outside


def whole(grid: WallBytes) -> Box:
    return Box(0, 0, grid.shape[0] - 1, grid.shape[1] - 1)


def bounds(cells: WallBytes) -> Box | None:
    """The smallest box round the cells that are 1."""
    if all(1 in side.tobytes() for side in (cells[0], cells[-1], cells[:, 0], cells[:, -1])):
        return whole(cells)
    rows = np.flatnonzero(cells.view(bool).any(axis=1))
    if not rows.size:
        return None
    cols = np.flatnonzero(np.bitwise_or.reduce(cells, axis=0))
    return Box(int(rows[0]), int(cols[0]), int(rows[-1]), int(cols[-1]))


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
        if _mostly_wall(ring) and count_runs(ring) == 2:
            return ends_of_gaps([box.middle(run) for run in _open_runs(ring)])
    corner = (0, 0) if walls.item(0) else (rows - 1, cols - 1)
    cause = Unknown(f"nothing marks it, and the corner {corner} is a wall")
    return cause, cause


def box_outline(walls: WallBytes, box: Box) -> Outline | None:
    """The outline along the sides of a box, if they are one. It is sound if its openings are plainly gaps."""
    if min(box.shape) < 3:
        return None
    runs = _openings(walls, box)
    gaps = [box.middle(run) for run in runs or ()]
    if any(_corner_cut(box, run) > max(min(box.shape) / 4, SURE_GAP) for run in runs or ()):
        return Outline(box, [], (TOO_WIDE, TOO_WIDE))
    if len(gaps) != 2 and (facing := _facing_gaps(walls, box)):
        return Outline(box, gaps if len(gaps) > 2 else facing, ends_of_gaps(facing))
    return None if runs is None else Outline(box, gaps, ends_of_gaps(gaps), _are_gaps(walls, box, runs))


def _openings(walls: WallBytes, box: Box) -> list[range] | None:
    """The runs of the box's ring that are open and no mere dents. None if the ring is no outer wall."""
    ring, inner = box.ring(walls), walls[box.slices]
    if not _mostly_wall(ring) or (count_runs(ring) > FEW_GAPS and ring.count(1) < NEARLY_WHOLE * len(ring)):
        return None
    runs = _open_runs(ring)
    if not runs and inner[len(inner) // 2].all() and inner.all():
        return None
    blind = [run for run in runs if not any(_leads_in(walls, box, place) for place in run)]
    nicks = [run for run in blind if any(_is_corner(box, box.cell_on_ring(place)) for place in run)]
    dents = set(nicks if len(runs) - len(nicks) <= 2 else blind)
    return [run for run in runs if run not in dents]


def _are_gaps(walls: WallBytes, box: Box, runs: list[range]) -> bool:
    """No run is the hollow of an L or a U, a sliver beside a slanting wall, or half of a gap that an arrow splits."""
    if len(runs) > 2 or all(len(run) == 1 for run in runs):
        return len(runs) <= 2
    width = sampled_width(walls, box)
    return (len(runs) < 2 or math.dist(*map(box.middle, runs)) >= width) and all(
        len(run) <= 2 * width + 4
        and 2 * _corner_cut(box, run) <= width + 1
        and sum(not _leads_in(walls, box, place) for place in run) <= max(len(run) / 4, SURE_GAP)
        for run in runs
        if len(run) > SURE_GAP
    )


def has_branches(walls: WallBytes, box: Box) -> bool:
    """Whether many walls leave the sides of a closed box, which is then no frame."""
    thickness = walls[box.slices].diagonal()[: min(box.shape) // 4].tobytes().find(0)
    if thickness < 1:
        return False
    ring = box.grown(-thickness - 1, walls).ring(walls)
    return count_runs(ring) >= FEW_GAPS and b"\1" * (3 * thickness + 3) not in ring


def _corner_cut(box: Box, run: range) -> int:
    """How deep an opening goes round a corner: 0 if it keeps to one side."""
    (top, left), (bottom, right) = box.cell_on_ring(run[0]), box.cell_on_ring(run[-1])
    return min(abs(bottom - top), abs(right - left))


def sampled_width(walls: WallBytes, box: Box) -> int:
    """Roughly how wide the corridors are, from the open runs along two rows and two columns."""
    (rows, cols), inner = box.shape, walls[box.slices]
    lines = inner[rows * 3 // 7], inner[rows * 5 // 8], inner[:, cols * 3 // 7], inner[:, cols * 5 // 8]
    runs = b"\1".join([line.tobytes() for line in lines]).replace(b"\1", b" ").split()
    return sorted(map(len, runs))[(len(runs) - 1) // 2] if runs else 0


def _facing_gaps(walls: WallBytes, box: Box) -> list[Cell] | None:
    """The one gap in the top wall and the one in the bottom wall; or else left and right."""
    inner = walls[box.slices]
    top, bottom, left, right = (
        _only_gap(side, walls, box) for side in (inner[0], inner[-1], inner[:, 0], inner[:, -1])
    )
    if top is not None and bottom is not None:
        return [(box.top, box.left + top), (box.bottom, box.left + bottom)]
    return None if left is None or right is None else [(box.top + left, box.left), (box.top + right, box.right)]


def _only_gap(side: WallBytes, walls: WallBytes, box: Box) -> int | None:
    cells = side.tobytes()
    first, last = cells.find(0), cells.rfind(0)
    if first < 0 or cells.find(1, first, last) >= 0 or not _mostly_wall(cells):
        return None
    is_hollow = (first == 0 or last == len(cells) - 1) and last - first > 2 * sampled_width(walls, box) + 4  # of an L
    return None if is_hollow else (first + last) // 2


def _open_runs(ring: bytes) -> list[range]:
    """Where a ring with some wall in it is open. A run across the ring's start goes on past its length."""
    at = ring.find(1)
    end, twice, runs = at + len(ring), ring + ring, []
    while (first := twice.find(0, at, end)) >= 0:
        at = twice.find(1, first)
        runs.append(range(first, at))
    return runs


def _mostly_wall(ring: bytes) -> bool:
    return int(np.count_nonzero(np.frombuffer(ring, np.uint8))) >= LEAST_WALL * len(ring)


def count_runs(ring: bytes) -> int:
    return ring.count(b"\1\0") + (ring[-1] > ring[0])


def _is_corner(box: Box, cell: Cell) -> bool:
    return cell[0] in (box.top, box.bottom) and cell[1] in (box.left, box.right)


def _leads_in(walls: WallBytes, box: Box, place: int) -> bool:
    """Whether the cell behind one of the ring is open. Behind a rounded corner or a ragged edge there is only wall."""
    row, col = cell = box.cell_on_ring(place)
    behind = min(max(row, box.top + 1), box.bottom - 1), min(max(col, box.left + 1), box.right - 1)
    return not _is_corner(box, cell) and not walls.item(behind)
