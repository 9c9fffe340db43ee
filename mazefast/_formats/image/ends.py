"""Closes a picture's outside and picks its endpoints: the passes `outline`, `marks` and `endpoints`."""

import math
from typing import NamedTuple

import numpy as np

from ..._base.errors import FormatError
from ..._base.types import Cell, WallBytes
from ..infer.endpoints import End, Ends, Unknown
from ..infer.outline import Outline
from ..infer.rectangle import Box, sampled_width, whole
from ..request import Query, Request
from .colours import GREENS, REDS, Mark

NEAR = 3  # corridor widths from a gap, within which a mark outside names it
ROOMS_ACROSS = 2.5  # at the least, in a maze that is more than an obstacle on open ground
NO_OUTLINE = Unknown("nothing marks it, and there is no outer wall with gaps")
STRAY = Unknown("one mark is inside the maze, and the other is outside it and near no gap")
GIVEN = "--start and --goal set others"


class Pointer(NamedTuple):
    """The cell that a mark stands for."""

    cell: Cell
    hue: int
    gap: Cell | None  # that it is at


def settle(walls: WallBytes, outline: Outline | None, marks: list[Mark], request: Request) -> Ends:
    """Walls off the outside, and gives the start and the goal."""
    query = request.query
    pointers = [Pointer(mark.centre, mark.hue, None) for mark in marks]
    if outline is None:
        if marks or query.start or query.goal:
            request.note("outline", "found no outer wall, so a route may go round the drawing", "")
        return _chosen(pointers, [], (NO_OUTLINE, NO_OUTLINE), request)
    width = sampled_width(walls, outline.box) if marks or query.start or query.goal else 0
    inside = [mark for mark in marks if _touches(mark, outline)]
    outside = [mark for mark in marks if not any(mark is other for other in inside)]
    named = {
        gap: Pointer(gap, mark.hue, gap)
        for mark in outside
        if (gap := _gap_near(outline, mark.centre, NEAR * width + max(mark.box.shape) / 2))
    }
    strays = [cell for cell in (query.start, query.goal) if cell and not outline.holds(cell)]
    is_stray = any(not _gap_near(outline, cell, NEAR * width) for cell in strays)
    if (is_stray or (len(marks) == 2 and len(inside) + len(named) < 2)) and _is_open_ground(
        outline, width, inside, marks
    ):
        request.note("outline", "left the outside open, as an endpoint lies there", "")
        return _chosen(pointers, [], outline.ends, request)

    given = [cell for cell in strays if whole(walls).holds(cell) and not walls[cell]]
    _close(walls, outline, inside, width, request)
    if closed := [cell for cell in given if walls[cell] and not query.farthest]:
        raise FormatError(f"{closed[0]} is outside the outer wall, and near no gap; --literal opens the outside")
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
    return _chosen(pointers, outline.gaps, _facing_query(outline, query, width), request)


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


def _is_open_ground(outline: Outline, width: int, inside: list[Mark], marks: list[Mark]) -> bool:
    """Whether two marks, of which one is far outside, are meant: round an obstacle, or in by the only door."""
    return min(outline.box.shape) < ROOMS_ACROSS * width or (
        _is_pair(marks) and len(inside) == 1 and len(outline.gaps) < 2
    )


def _close(walls: WallBytes, outline: Outline, inside: list[Mark], width: int, request: Request) -> None:
    """A mark that reaches in stays open, and so does the way from a gap to an endpoint given just outside it."""
    if outline.box == whole(walls) and outline.outside is None and outline.labels is None:
        return
    porches = []
    for cell in (request.query.start, request.query.goal):
        gap = cell and _gap_near(outline, cell, NEAR * width)
        if cell and gap and whole(walls).holds(cell) and not outline.holds(cell):
            porch = Box(*map(min, cell, gap), *map(max, cell, gap)).grown(width // 4, walls).slices
            porches.append((porch, walls[porch].copy()))
    outline.close_outside(walls)
    for porch, before in porches:
        walls[porch] &= before
    for mark in inside:
        mark.open(walls)
    labels = ", and cleared the lettering from its gaps" * (outline.labels is not None)
    request.note("outline", f"closed the ground outside the outer wall{labels}")


def _facing_query(outline: Outline, query: Query, width: int) -> Ends:
    """The gaps as endpoints, so that neither repeats one that the caller gives. A lone gap is the missing one."""
    start, goal = outline.ends
    if len(outline.gaps) == 1:
        lone = Unknown("nothing marks it, and the outer wall has only 1 gap")
        start, goal = (lone, outline.gaps[0]) if query.start and not query.goal else (outline.gaps[0], lone)
    repeats = _gap_near(outline, query.start, width) == goal or _gap_near(outline, query.goal, width) == start
    return (goal, start) if repeats else (start, goal)


def _chosen(pointers: list[Pointer], gaps: list[Cell], ends: Ends, request: Request) -> Ends:
    if len(pointers) == 2:
        # Red beside blue is the start as often as the goal, so only green overrules reading order.
        first, second = sorted(pointers, key=lambda pointer: (pointer.hue not in GREENS, pointer.cell))
        request.note("endpoints", f"the marks give the start {first.cell} and the goal {second.cell}", GIVEN)
        return first.cell, second.cell
    start, goal = _with_lone_mark(pointers[0], gaps, ends, request.query) if len(pointers) == 1 else ends
    if found := [
        f"the {name} is {end}" for name, end in (("start", start), ("goal", goal)) if not isinstance(end, Unknown)
    ]:
        source = "the gaps in the outer wall" if len(pointers) != 1 else "a mark and the outer wall"
        request.note("endpoints", f"by {source}, {' and '.join(found)}", GIVEN)
    return start, goal


def _with_lone_mark(mark: Pointer, gaps: list[Cell], ends: Ends, query: Query) -> Ends:
    start, goal = ends
    if not isinstance(start, Unknown) and not isinstance(goal, Unknown):
        is_turned = (mark.gap == goal and mark.hue in GREENS) or (mark.gap == start and mark.hue in REDS)
        return (goal, start) if is_turned else ends
    has_door = len(gaps) == 1 and mark.gap is None
    other: End = gaps[0] if has_door else Unknown("the picture has only one mark")
    is_goal = mark.hue in REDS and (has_door or not query.goal)
    return (other, mark.cell) if is_goal else (mark.cell, other)
