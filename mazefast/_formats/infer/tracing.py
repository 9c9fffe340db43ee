"""Traces an outer wall that is no clean rectangle, with the rolling disc.

On a page, the maze is at first the large patches of wall that branch. A plain patch may be a frame, a rule, an arrow
or a piece of the outer wall, so it is taken in only if the outline is the better for it.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._base.types import Cell, WallBytes
from ..._native.formats import Patches, within
from ..table import Unknown
from .disc import LARGEST_DISC, half_width, roll
from .rectangle import FEW_GAPS, Box, Outline, box_outline, sampled_width

Choice: TypeAlias = NDArray[np.bool_]  # of patches

LEFT_OUT = 0.2  # of the strokes by a maze, at the most
CLUTTER = 1 / 20  # of the longest boundary of any patch of wall; specks and lettering have less
PLAIN = 3  # times the perimeter of its box is more than the boundary of a patch with no walls branching off it
LEAST_EDGE = 400  # of a maze that has far more clutter than wall
PEN = 1.7  # times thicker or thinner, and a stroke is from another pen
PIECES_TRIED = 3


def trace(walls: WallBytes, box: Box, half: float) -> Outline | None:
    sides = box_outline(walls, box)
    if sides and sides.is_sound and sampled_width(walls, box) <= 8 * half:
        return sides
    swept = roll(walls, box, half, 2.5)
    if swept and swept.is_sound:
        is_same = sides and len(sides.gaps) == len(swept.gaps) == 2 and sides.area - swept.area < 18 * half**2
        return (
            sides if sides and is_same and np.ptp([sorted(sides.gaps), swept.gaps], axis=0).max() < 2 * half else swept
        )
    if sides and not isinstance(sides.ends[0], Unknown) and not (swept and len(swept.gaps) == 2):
        return sides  # an entrance that is wider than the disc lets it in, to find a gap at every corridor
    if swept and (closer := roll(walls, box, half, 1.5)) and closer.is_sound and len(closer.gaps) == 2:
        return closer  # and a notch that is narrower than it looks like a gap
    if swept and len(swept.gaps) != 2 and (wider := roll(walls, box, 2 * half, 2.5)) and wider.is_sound and wider.gaps:
        return wider
    return swept or sides


def on_a_page(walls: WallBytes) -> Outline | None:
    patches = Patches(walls, True, diagonal=True)
    edge, boxes, sizes = patches.edge, patches.boxes, patches.boxes[:, 2:] - patches.boxes[:, :2] + 1
    if edge.max() < min(LEAST_EDGE, edge.sum() / 4):  # nothing but specks
        return None
    branching, large, numbers = edge / (2 * sizes.sum(axis=1)), edge >= CLUTTER * edge.max(), np.arange(len(edge))
    frames = np.zeros_like(large)
    for at in _longest(edge, (edge >= edge.max() / 8) & (np.abs(branching - 2) < 0.3)):
        frames[at] = (
            Patches(np.pad(patches.paint(numbers == at), 1), False, diagonal=False).area[1:].sum()
            > sizes[at].prod() / 2
        )
    core = numbers == (edge * np.where(frames, 0.04, np.maximum(branching - 2, 0.2))).argmax()
    kept = core | (large & (branching > PLAIN))
    outline = box_outline(walls, _hull(boxes[kept]))
    if outline and outline.is_sound and len(outline.gaps) == 2 and _hull(boxes[large & ~frames | core]) == outline.box:
        return outline

    half = half_width(patches.paint(large)[_hull(boxes[core]).slices])
    long = sizes.max(axis=1) >= 1.5 * half  # a wall is at least as long as a corridor is wide
    sure = kept = core | (kept & long)
    outline = trace(patches.paint(kept), _hull(boxes[kept]), half)
    if (loose := long & ~kept & _beyond(boxes, outline if outline and outline.is_sound else None)).any():
        reach = min(2 * half + 1, LARGEST_DISC)
        clusters = Patches(within(patches.paint(kept | (long & ~frames)), reach), True, diagonal=True)
        near = long & patches.meeting(clusters.paint(clusters.meeting(patches.paint(kept))))
        pens = patches.area / edge
        alike = near & ~frames & (pens < PEN * pens[core]) & (PEN * pens > pens[core])
        weights = edge * (near & ~frames) * np.where(alike, 1, 0.5)

        def holds_most(outline: Outline, kept: Choice) -> bool:
            spared = LEFT_OUT * (2 if outline.is_sound and outline.outside is None else 1)
            return bool(weights[~kept & _beyond(boxes, outline)].sum() <= spared * weights.sum())

        outline = outline if outline and holds_most(outline, kept) else None
        pieces = [numbers == at for at in _longest(edge, loose & near)]
        for more in (alike & large, alike, *pieces, near & large & ~frames):
            if (new := more & ~sure & _may_belong(boxes, outline, half)).any():
                other = trace(patches.paint(sure | more), _hull(boxes[sure | more]), half)
                if other and holds_most(other, sure | more) and _is_better(other, outline, _hull(boxes[new]), half):
                    kept, outline = sure | more, other
                    sure = kept if other.is_sound else sure
    if outline is None or edge[kept].sum() < edge[large & ~frames].sum() / 4:  # a scrap of some texture
        return None
    if kept.all() or not 0 < len(outline.gaps) <= 2:
        return outline
    in_gaps = np.zeros_like(walls)
    for gap in outline.gaps:
        in_gaps[Box(*gap, *gap).grown(int(half), walls).slices] = 1
    labels = ~kept & patches.meeting(in_gaps) & ~(large & (sizes.max(axis=1) > 4 * half))
    return outline._replace(labels=patches.paint(labels)) if labels.any() else outline


def _hull(boxes: NDArray[np.int64]) -> Box:
    return Box(*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())


def _longest(edge: NDArray[np.int64], among: Choice) -> NDArray[np.intp]:
    return np.flatnonzero(among)[np.argsort(-edge[among], kind="stable")[:PIECES_TRIED]]


def _beyond(boxes: NDArray[np.int64], outline: Outline | None) -> Choice:
    """The boxes that have a corner outside."""
    if outline is None:
        return np.ones(len(boxes), bool)
    corners = boxes - outline.box[:2] * 2
    beyond: Choice = np.asarray(((corners < 0) | (corners >= outline.box.shape * 2)).any(axis=1))
    if outline.outside is not None:
        beyond[~beyond] = outline.outside[corners[~beyond, ::2, None], corners[~beyond, None, 1::2]].any(axis=(1, 2))
    return beyond


def _may_belong(boxes: NDArray[np.int64], outline: Outline | None, half: float) -> Choice:
    """A sound outline can lack only what lies beyond it, and a short piece would lie by both of two gaps."""
    if outline is None or not outline.is_sound:
        return np.ones(len(boxes), bool)
    lengths = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    is_by_both = len(outline.gaps) < 2 or _distance(boxes, outline.gaps) <= 4 * half + lengths
    may_belong: Choice = _beyond(boxes, outline) & (is_by_both | (lengths > 8 * half))
    return may_belong


def _distance(boxes: NDArray[np.int64], gaps: list[Cell]) -> NDArray[np.int64]:
    """From each box to the farther gap, in rows or columns."""
    apart: NDArray[np.int64] = np.maximum(boxes[:, :2] - np.min(gaps, axis=0), np.max(gaps, axis=0) - boxes[:, 2:])
    return np.asarray(apart.max(axis=1))


def _is_better(new: Outline, old: Outline | None, piece: Box, half: float) -> bool:
    """Whether a piece makes the outline sound, or adds rooms to it, or is the wall between two gaps."""
    if old is None:
        return True
    if new.box == old.box and 2 < len(old.gaps) <= FEW_GAPS and new.area == old.area:
        return False  # it has only left out the wall between two gaps
    if not old.is_sound:
        is_larger = new.area > old.area + 12 * half**2 and (len(new.gaps) == 2 or len(old.gaps) != 2)
        return is_larger or (new.is_sound and len(new.gaps) >= min(len(old.gaps), 2))
    apart = math.dist(*new.gaps) if len(new.gaps) == 2 else 0
    if 3.2 * half < apart < math.hypot(*piece.shape) + 3 * half and _distance(np.array([piece]), new.gaps) < 3 * half:
        return new.is_sound or (len(old.gaps) == 1 and new.area > old.area)
    return new.is_sound and len(new.gaps) >= max(len(old.gaps), 1) and new.area > old.area + 12 * half**2
