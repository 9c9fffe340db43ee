"""Closes a picture's outside and picks its endpoints: the passes `outline`, `marks` and `endpoints`."""

import math
from typing import NamedTuple

import numpy as np

from ..._base.types import Cell, WallBytes
from ..._values.unsettled import Outside, Spares
from ..infer.rectangle import Outline, sampled_width, whole
from ..request import ENDS, Request
from ..table import End, Ends, Unknown, is_cell
from .colours import GREENS, REDS, Mark
from .tones import Picture

NEAR = 3  # corridor widths from a gap, within which a mark outside names it
ROOMS_ACROSS = 2.5  # at the least, in a maze that is more than an obstacle on open ground
NO_OUTLINE = Unknown("nothing marks it, and there is no outer wall with gaps")
STRAY = Unknown("one mark is inside the maze, and the other is outside it and near no gap")
GIVEN = f"{ENDS} set others"
LONE = Unknown("nothing marks it, and the outer wall has only 1 gap")


class Pointer(NamedTuple):
    """The cell that a mark stands for."""

    cell: Cell
    hue: int
    gap: Cell | None  # that it is at


def close_outside(picture: Picture) -> None:
    if picture.ends is None:
        picture.ends = _settled(picture, picture.outline, picture.patches, picture.request)


def _settled(picture: Picture, outline: Outline | None, marks: list[Mark], request: Request) -> Ends:
    """Walls off the outside, and gives the start and the goal."""
    pointers = [Pointer(mark.centre, mark.hue, None) for mark in marks]
    if outline is None:
        if marks:
            request.note("outline", "found no outer wall, so a route may go round the drawing", "")
        return _chosen(pointers, [], (NO_OUTLINE, NO_OUTLINE), request)
    width = sampled_width(picture.walls, outline.box)
    inside = [mark for mark in marks if _touches(mark, outline)]
    outside = [mark for mark in marks if not any(mark is other for other in inside)]
    at_gaps = [
        Pointer(gap, mark.hue, gap)
        for mark in outside
        if (gap := _gap_near(outline, mark.centre, NEAR * width + max(mark.box.shape) / 2))
    ]
    named = {pointer.cell: pointer for pointer in at_gaps}
    is_obstacle = min(outline.box.shape) < ROOMS_ACROSS * width
    has_stray = len(marks) == 2 and len(inside) + len(named) < 2
    if has_stray and (is_obstacle or _are_meant(marks, inside, outline, len(at_gaps))):
        request.note("outline", "left the outside open, as an endpoint lies there", "")
        return _chosen(pointers, [], outline.ends, request)

    if outline.box != whole(picture.walls) or outline.outside is not None or outline.labels is not None:
        # The reach is in steps, which a slanting way takes more of.
        gaps = () if is_obstacle else outline.gaps
        picture.outside = Outside(np.packbits(picture.walls, axis=1), gaps, int(1.5 * NEAR * width))
        _close(picture.walls, outline, inside, request)
    pointers = [Pointer(mark.centre, mark.hue, _gap_near(outline, mark.centre, 1.5 * width)) for mark in inside]
    if len(pointers) > 2:
        pointers = [pointer for pointer in pointers if pointer.hue in GREENS or pointer.hue in REDS]
        pointers = pointers if _is_pair(pointers) else []
    if len(marks) == 2 and len(pointers) == 1 and not named and not pointers[0].gap and len(outline.gaps) > 1:
        return STRAY, STRAY
    if len(pointers) < 2:
        pointers += [pointer for gap, pointer in named.items() if not any(gap == other.gap for other in pointers)]
    if unused := len(marks) - len(pointers) * (len(pointers) <= 2):
        request.note("marks", f"passed over {unused} patch{'es' * (unused > 1)} of colour", GIVEN)
    ends = (outline.gaps[0], LONE) if len(outline.gaps) == 1 else outline.ends
    if is_cell(ends[0]) and len(pointers) != 2:
        picture.spares = Spares(outline.gaps, {}, width)
    return _chosen(pointers, outline.gaps, ends, request)


def _touches(mark: Mark, outline: Outline) -> bool:
    if outline.outside is not None and _gap_near(outline, mark.centre, 2 * max(mark.box.shape)):
        return outline.holds(mark.centre)
    cells = np.argwhere(mark.pixels) + mark.box[:2]
    extremes = cells[[*cells.argmin(axis=0), *cells.argmax(axis=0)]].tolist()
    return any(outline.holds((row, col)) for row, col in [mark.centre, *extremes])


def _gap_near(outline: Outline, cell: Cell | None, reach: float) -> Cell | None:
    if cell is None or not outline.gaps:
        return None
    gap = min(outline.gaps, key=lambda gap: math.dist(gap, cell))
    return gap if math.dist(gap, cell) <= reach else None


def _is_pair(marks: list[Mark] | list[Pointer]) -> bool:
    """Whether they are one green and one red."""
    return len(marks) == 2 and any(mark.hue in GREENS for mark in marks) and any(mark.hue in REDS for mark in marks)


def _are_meant(marks: list[Mark], inside: list[Mark], outline: Outline, at_gaps: int) -> bool:
    """Whether two marks, of which one is far outside, are the endpoints all the same.

    So they are if one leads in by the only door, and on ground that holds both, unless they are side by side as a
    window's buttons are, or each has a gap of its own.
    """
    if inside or at_gaps == 2 or (at_gaps and len(outline.gaps) == 2):
        return _is_pair(marks) and len(inside) == 1 and len(outline.gaps) < 2
    is_apart = math.dist(marks[0].centre, marks[1].centre) > min(outline.box.shape) / 4
    have_gaps = len({_gap_near(outline, mark.centre, math.inf) for mark in marks}) == 2 == len(outline.gaps)
    return is_apart and not have_gaps and (_is_pair(marks) or not is_cell(outline.ends[0]))


def _close(walls: WallBytes, outline: Outline, inside: list[Mark], request: Request) -> None:
    """A mark that reaches in stays open."""
    outline.close_outside(walls)
    for mark in inside:
        mark.open(walls)
    labels = ", and cleared the lettering from its gaps" * (outline.labels is not None)
    request.note("outline", f"closed the ground outside the outer wall{labels}")


def _chosen(pointers: list[Pointer], gaps: list[Cell], ends: Ends, request: Request) -> Ends:
    if len(pointers) == 2:
        # Red beside blue is the start as often as the goal, so only green overrules reading order.
        first, second = sorted(pointers, key=lambda pointer: (pointer.hue not in GREENS, pointer.cell))
        request.note("endpoints", f"the marks give the start {first.cell} and the goal {second.cell}", GIVEN)
        return first.cell, second.cell
    start, goal = _with_lone_mark(pointers[0], gaps, ends) if len(pointers) == 1 else ends
    if found := [
        f"the {name} is {end}" for name, end in (("start", start), ("goal", goal)) if not isinstance(end, Unknown)
    ]:
        source = "the gaps in the outer wall" if len(pointers) != 1 else "a mark and the outer wall"
        request.note("endpoints", f"by {source}, {' and '.join(found)}", GIVEN)
    return start, goal


def _with_lone_mark(mark: Pointer, gaps: list[Cell], ends: Ends) -> Ends:
    start, goal = ends
    if not isinstance(start, Unknown) and not isinstance(goal, Unknown):
        is_turned = (mark.gap == goal and mark.hue in GREENS) or (mark.gap == start and mark.hue in REDS)
        return (goal, start) if is_turned else ends
    has_door = len(gaps) == 1 and mark.gap is None
    other: End = gaps[0] if has_door else Unknown("the picture has only one mark")
    return (other, mark.cell) if mark.hue in REDS else (mark.cell, other)
