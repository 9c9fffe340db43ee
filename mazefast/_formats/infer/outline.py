"""Finds a drawn maze's outer wall and its gaps, so that no route walks round the outside.

A clean rectangle is read from its sides, and any other shape by the rolling disc. On a page, the maze is at first the
large patches of wall that branch. A plain patch may be a frame, a rule, an arrow or a piece of the outer wall, so it
is taken in only if the outline is the better for it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ..._native.masks import Patches, within
from ..._types import Cell, WallBytes
from .disc import LARGEST_DISC, half_width, roll
from .endpoints import Unknown
from .rectangle import (
    FEW_GAPS,
    LEAST_WALL,
    SURE_GAP,
    Box,
    Outline,
    bounds,
    box_outline,
    ends_of_numbers,
    sampled_width,
    whole,
)

__all__ = ["FEW_GAPS", "LEAST_WALL", "Outline", "bounds", "box_outline", "ends_of_numbers", "find_outline", "whole"]

CLUTTER = 1 / 20  # of the longest boundary of any patch of wall; specks and lettering have less
PLAIN = 3  # times the perimeter of its box is more than the boundary of a patch with no walls branching off it
LEAST_EDGE = 400  # of a maze that has far more clutter than wall
PIECES_TRIED = 3


def find_outline(walls: WallBytes, *, cluttered: bool) -> Outline | None:
    """The outer wall, wherever it is, or None for a map that has none. A `cluttered` grid is a page."""
    box = bounds(walls)
    if box is None or min(box.shape) < 3:
        return None
    sides = box_outline(walls, box)
    is_clean = sides is not None and sides.is_sound
    if (sides and is_clean and (sides.gaps or not cluttered)) or _is_fine_grained(walls, box, is_clean):
        return sides
    if not cluttered:
        return _trace(walls, box, half_width(walls[box.slices]))
    inner = _on_a_page(walls)
    if not is_clean or inner is None:
        return sides if is_clean else inner
    is_maze = len(inner.gaps) > 1 or (inner.gaps and min(inner.box.shape) > 4 * sampled_width(walls, inner.box))
    return inner if is_maze else sides  # what is closed all round may be a frame


def _is_fine_grained(walls: WallBytes, box: Box, is_clean: bool) -> bool:
    """Whether walls with no wide corridor come close to the page's edge all round, which leaves no outside."""
    ring, length = box.ring(walls), max(SURE_GAP, min(box.shape) // 5)
    fills_page = is_clean or (box == whole(walls) and bytes(length) not in ring + ring[:length])
    return fills_page and sampled_width(walls, box) <= SURE_GAP


def _trace(walls: WallBytes, box: Box, half: float) -> Outline | None:
    sides = box_outline(walls, box)
    if sides and sides.is_sound:
        return sides
    swept = roll(walls, box, half, 2.5)
    if swept and swept.is_sound:
        return swept
    if sides and not isinstance(sides.ends[0], Unknown) and not (swept and len(swept.gaps) == 2):
        return sides  # an entrance that is wider than the disc lets it in, to find a gap at every corridor
    closer = swept and roll(walls, box, half, 1.5)  # and a notch that is narrower than it looks like a gap
    return closer if closer and closer.is_sound and len(closer.gaps) == 2 else swept or sides


def _on_a_page(walls: WallBytes) -> Outline | None:
    patches = Patches(walls, True, diagonal=True)
    edge, boxes, sizes = patches.edge, patches.boxes, patches.boxes[:, 2:] - patches.boxes[:, :2] + 1
    if edge.max() < min(LEAST_EDGE, edge.sum() / 4):  # nothing but specks
        return None

    def box_of(chosen: NDArray[np.bool_]) -> Box:
        return Box(*boxes[chosen, :2].min(axis=0).tolist(), *boxes[chosen, 2:].max(axis=0).tolist())

    branching, large, numbers = edge / (2 * sizes.sum(axis=1)), edge >= CLUTTER * edge.max(), np.arange(len(edge))
    core = numbers == (edge * np.maximum(branching - 2, 0.2)).argmax()
    kept = core | (large & (branching > PLAIN))
    if (outline := box_outline(walls, box_of(kept))) and outline.is_sound and len(outline.gaps) == 2:
        return outline
    half = half_width(patches.paint(large)[box_of(core).slices])
    long = sizes.max(axis=1) >= 1.5 * half  # a wall is at least as long as a corridor is wide
    kept = core | (kept & long)
    outline = _trace(patches.paint(kept), box_of(kept), half)

    is_frame = (boxes[:, :2] < box_of(kept)[:2]).all(axis=1) & (boxes[:, 2:] > box_of(kept)[2:]).all(axis=1)
    loose = long & ~kept & patches.meeting(within(patches.paint(kept), min(4 * half + 2, LARGEST_DISC)))
    loose[loose] = [_may_belong(Box(*box), outline, half) for box in boxes[loose].tolist()]
    pieces = [numbers == at for at in numbers[loose][np.argsort(-edge[loose], kind="stable")[:PIECES_TRIED]]]
    for more in [*pieces, loose & ~is_frame, large & long & ~is_frame & (not (outline and outline.is_sound))]:
        if (more & ~kept).any():
            other = _trace(patches.paint(kept | more), box_of(kept | more), half)
            if _is_better(other, outline, box_of(more & ~kept), half):
                kept, outline = kept | more, other
    if edge[kept].sum() < edge[large & ~is_frame].sum() / 4:  # a scrap of some texture
        return None
    if outline is None or kept.all() or len(outline.gaps) > 2:
        return outline
    in_gaps = np.zeros_like(walls)
    for gap in outline.gaps:
        in_gaps[Box(*gap, *gap).grown(int(half), walls).slices] = 1
    labels = ~kept & patches.meeting(in_gaps) & ~(large & (sizes.max(axis=1) > 4 * half))
    return outline._replace(labels=patches.paint(labels)) if labels.any() else outline


def _may_belong(piece: Box, outline: Outline | None, half: float) -> bool:
    """A sound outline can lack only what lies beyond it, and of two gaps such a piece lies by both."""
    if outline is None or not outline.is_sound:
        return True
    if all(outline.holds((row, col)) for row in piece[::2] for col in piece[1::2]):
        return False
    return len(outline.gaps) < 2 or _reaches(piece, outline.gaps, 4 * half + max(piece.shape))


def _reaches(piece: Box, gaps: list[Cell], reach: float) -> bool:
    return bool(np.all((np.subtract(piece[:2], reach) <= gaps) & (np.add(piece[2:], reach) >= gaps)))


def _is_better(new: Outline | None, old: Outline | None, piece: Box, half: float) -> bool:
    """Whether a piece makes the outline sound, or adds rooms to it, or is the wall between two gaps."""
    if new is None or not new.is_sound:
        return False
    if old is None or not old.is_sound:
        return old is None or len(new.gaps) >= min(len(old.gaps), 2)
    if len(new.gaps) == 2 and math.dist(*new.gaps) > 3.2 * half and _reaches(piece, new.gaps, 2.5 * half):
        return True
    return len(new.gaps) >= max(len(old.gaps), 1) and new.area > old.area + 12 * half**2
