"""Finds a drawn maze's outer wall and its gaps, so that no route walks round the outside.

A clean rectangle is read from its sides. Anything else goes to the rolling disc, once a picture's clutter is set aside.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._native.masks import Patches, within
from ..._types import Cell, WallBytes
from . import disc
from .endpoints import Ends, Unknown, ends_of_gaps
from .rectangle import (
    FEW_GAPS,
    LEAST_WALL,
    SURE_GAP,
    Box,
    bounds,
    corner_cut,
    ends_of_numbers,
    facing_gaps,
    is_gap,
    openings,
    sampled_width,
    whole,
)

__all__ = [
    "FEW_GAPS",
    "LEAST_WALL",
    "Box",
    "Outline",
    "bounds",
    "box_outline",
    "ends_of_numbers",
    "find_outline",
    "whole",
]

Choice: TypeAlias = NDArray[np.bool_]  # of patches

CLUTTER = 1 / 20  # of the longest boundary of any patch of wall; specks and lettering have less
PLAIN = 3  # times the perimeter of its box is more than the boundary of a frame, which has no walls branching off it
LEAST_EDGE = 400  # of a maze that has far more clutter than wall
PIECES_TRIED = 2
TOO_WIDE = Unknown("nothing marks it, and an opening in the outer wall is too wide to be a gap")
CRACKED = Unknown("nothing marks it, and an opening in the outer wall is too narrow to be a gap")


class Outline(NamedTuple):
    box: Box  # beyond which all is outside
    gaps: list[Cell]  # their middles
    ends: Ends  # the two gaps that are the start and the goal, or why there are none
    outside: WallBytes | None = None  # what else is, as a mask of the box
    labels: WallBytes | None = None  # clutter that stands in a gap, as a mask of the grid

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


def find_outline(walls: WallBytes, *, cluttered: bool) -> Outline | None:
    """The outer wall, wherever in the grid it is, or None for a map that has none.

    In a `cluttered` grid, which is a page, specks, lettering and arrows may stand outside it, and a frame round all that.
    """
    box = bounds(walls)
    if box is None or min(box.shape) < 3:
        return None
    clean = _clean_rectangle(walls, box)
    if clean and (not cluttered or len(clean.gaps) == 2 or sampled_width(walls, box) <= SURE_GAP):
        return clean
    if _is_strewn(walls, box):
        return box_outline(walls, box)
    if cluttered:
        return _on_a_page(walls, clean)
    half = disc.half_width(walls[box.slices])
    return _any_shape(walls, box, half, disc.roll(walls, box, half))


def clean_outline(walls: WallBytes) -> Outline | None:
    """The outer wall if it is a clean rectangle with nothing round it, which is quick to tell."""
    box = bounds(walls)
    return box and _clean_rectangle(walls, box)


def box_outline(walls: WallBytes, box: Box) -> Outline | None:
    """The outline along the sides of a box, if they are one, however wide its openings are."""
    runs = openings(walls, box)
    gaps = [box.middle(run) for run in runs or ()]
    if any(corner_cut(box, run) > max(min(box.shape) / 4, SURE_GAP) for run in runs or ()):
        return Outline(box, [], (TOO_WIDE, TOO_WIDE))
    if len(gaps) != 2 and min(box.shape) > 2 and (facing := facing_gaps(walls, box)):
        return Outline(box, gaps if len(gaps) > 2 else facing, ends_of_gaps(facing))
    return None if runs is None else Outline(box, gaps, ends_of_gaps(gaps))


def _clean_rectangle(walls: WallBytes, box: Box) -> Outline | None:
    runs = openings(walls, box)
    if runs is None or not all(is_gap(walls, box, run) for run in runs):
        return None
    gaps = [box.middle(run) for run in runs]
    is_split = len(runs) == 2 and len(runs[0]) > 1 and math.dist(*gaps) < sampled_width(walls, box)  # as by an arrow
    return None if is_split else Outline(box, gaps, ends_of_gaps((len(gaps) > 2 and facing_gaps(walls, box)) or gaps))


def _is_strewn(walls: WallBytes, box: Box) -> bool:
    """Whether fine walls come close to the page's edge all round, which leaves no outside for a disc to find."""
    ring, length = box.ring(walls), max(SURE_GAP, min(box.shape) // 5)
    return box == whole(walls) and bytes(length) not in ring + ring[:length] and sampled_width(walls, box) <= SURE_GAP


def _any_shape(walls: WallBytes, box: Box, half: float, sweep: disc.Sweep | None) -> Outline | None:
    ragged = box_outline(walls, box)
    # An entrance that is wider than the disc lets it in, to find a gap at every corridor.
    if sweep is None or (len(sweep.gaps) > 2 and ragged and not isinstance(ragged.ends[0], Unknown)):
        return ragged
    is_cracked = len(sweep.gaps) == 2 and 2 * sweep.mouths[0] < min(half, sweep.mouths[1] * 2 / 3)
    return Outline(box, sweep.gaps, (CRACKED, CRACKED) if is_cracked else ends_of_gaps(sweep.gaps), sweep.outside)


def _on_a_page(walls: WallBytes, clean: Outline | None) -> Outline | None:
    page = Page(walls)
    if page.patches.edge.max() < min(LEAST_EDGE, page.patches.edge.sum() / 4):  # nothing but specks
        return clean
    frames = page.frames()
    if frames.any():
        framed = page.outline(page.large & ~frames)
        if framed and len(framed.gaps) >= 2 and _stands_apart(framed, page.patches.paint(frames)):
            return framed
    return clean if clean and len(clean.gaps) < 2 else page.outline(page.large)


class Page:
    """The patches of wall in a picture, of which only some are the maze."""

    def __init__(self, walls: WallBytes):
        self.walls, self.patches = walls, Patches(walls, True, diagonal=True)
        edge, boxes = self.patches.edge, self.patches.boxes
        self.large = edge >= CLUTTER * edge.max()
        self.perimeters = 2 * (boxes[:, 2:] - boxes[:, :2] + 1).sum(axis=1)
        self.extents = (boxes[:, 2:] - boxes[:, :2] + 1).max(axis=1)
        self.plain = edge <= PLAIN * self.perimeters

    def frames(self) -> Choice:
        """The plain patches that go round all the others: a border, the edge of a sheet, the table under it."""
        frames, boxes = np.zeros_like(self.large), self.patches.boxes
        for _ in range(min(FEW_GAPS, np.count_nonzero(self.large) - 1)):
            outer = np.where(self.large & ~frames, self.perimeters, 0).argmax()
            margins = (boxes[outer] - boxes[self.large & ~frames]) * (-1, -1, 1, 1)
            if not self.plain[outer] or np.count_nonzero(margins <= 0) > 4:  # four of them are its own
                break
            frames[outer] = True
        return frames

    def outline(self, kept: Choice) -> Outline | None:
        """The outline of the maze among the patches that are kept."""
        halves = kept & (self.patches.edge >= np.sort(self.patches.edge[kept])[-2:][0])  # that two gaps make of a maze
        if self.patches.edge[kept & ~halves].max(initial=0) < self.patches.edge[halves].min() / 4:
            outline = _clean_rectangle(self.walls, self.box(halves))
            if outline and len(outline.gaps) == 2:
                return outline
        core = int(np.where(kept, self.patches.edge**2.0 / self.perimeters, 0).argmax())  # the most intricate
        half = disc.half_width(self.patches.paint(kept)[self.box(np.arange(len(kept)) == core).slices])
        near = self.near(kept, core, half)
        long = self.extents >= 1.5 * half  # a wall is at least as long as a corridor is wide
        long[core] = True
        kept = kept & long & (near | ~self.plain)
        if (outline := self.rectangle(kept)) and len(outline.gaps) <= 2:
            return outline
        kept, sweep = self.with_piece(kept, near & long & ~kept, half)
        outline = _any_shape(self.patches.paint(kept), self.box(kept), half, sweep)
        return outline and self.with_labels(outline, kept)

    def roll(self, kept: Choice, half: float) -> disc.Sweep | None:
        return disc.roll(self.patches.paint(kept), self.box(kept), half)

    def with_piece(self, kept: Choice, small: Choice, half: float) -> tuple[Choice, disc.Sweep | None]:
        """Between two gaps that are close, the outer wall is as small as a label. It is told by running from one to the other."""
        sweep = self.roll(kept, half)
        if sweep and len(sweep.gaps) == 1 and sweep.mouths[0] < 4 * half:  # an arrow would make two of this gap
            return kept, sweep
        if sweep and len(sweep.gaps) == 2:
            small = small & self.reach_all(sweep.gaps, 6 * half)
        for piece in sorted(np.flatnonzero(small), key=lambda patch: -self.patches.edge[patch])[:PIECES_TRIED]:
            more = kept | (np.arange(len(kept)) == piece)
            other = self.roll(more, half)
            adds_rooms = other and (sweep is None or other.floor > sweep.floor + 6 * half**2)
            if other and adds_rooms and len(other.gaps) == 2 and self.reach_all(other.gaps, 3 * half)[piece]:
                return more, other
        return kept, sweep

    def reach_all(self, cells: list[Cell], reach: float) -> Choice:
        boxes = self.patches.boxes
        near: Choice = (boxes[:, :2] - reach <= np.min(cells, axis=0)) & (boxes[:, 2:] + reach >= np.max(cells, axis=0))
        return near[:, 0] & near[:, 1]

    def box(self, chosen: Choice) -> Box:
        boxes = self.patches.boxes[chosen]
        return Box(*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())

    def rectangle(self, kept: Choice) -> Outline | None:
        """A small patch on a side is a piece of the outer wall if that makes two gaps, and otherwise a label."""
        box = self.box(kept)
        if (outline := _clean_rectangle(self.walls, box)) and len(outline.gaps) == 2:
            return outline
        outline = _clean_rectangle(self.patches.paint(kept), box)
        return outline and self.with_labels(outline, kept)

    def near(self, kept: Choice, core: int, half: float) -> Choice:
        """The patches that the disc could not part from the core, as it can a heading, a rule or a broken frame."""
        clusters = Patches(within(self.patches.paint(kept), disc.radius_for(half)), True, diagonal=True)
        own = clusters.meeting(self.patches.paint(np.arange(len(kept)) == core))
        return self.patches.meeting(clusters.paint(own))

    def with_labels(self, outline: Outline, kept: Choice) -> Outline:
        if kept.all() or len(outline.gaps) > 2:
            return outline
        reach, in_gaps = sampled_width(self.walls, outline.box) // 2, np.zeros_like(self.walls)
        for gap in outline.gaps:
            in_gaps[Box(*gap, *gap).grown(reach, in_gaps).slices] = 1
        labels = ~kept & self.patches.meeting(in_gaps)
        return outline._replace(labels=self.patches.paint(labels)) if labels.any() else outline


def _stands_apart(outline: Outline, frames: WallBytes) -> bool:
    """Whether what looks like a frame is not the maze's own outer wall, which would have a way in."""
    ground = Patches(frames, False, diagonal=False)
    (top, left, bottom, right), page = ground.boxes[ground.at(outline.gaps)[0]], whole(frames)
    return bool(top > 0 and left > 0 and bottom < page.bottom and right < page.right)
