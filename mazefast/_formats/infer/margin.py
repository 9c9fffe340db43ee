"""Closes the blank margin round a drawn maze, so that a route cannot walk round the outside."""

import numpy as np
from numpy.typing import NDArray

from ..._types import WallBytes
from .endpoints import Unknown
from .hull import LARGE_SIDE, hull_outline
from .outline import Box, Outline, bounds, box_outline, whole

LONG_LINE = 0.6  # of the fullest row or column, in an outer wall; a title's lettering has less
MOST_CLUTTER = 0.4  # of all walls, in titles and arrows
SLIVER = b"\1" * 16  # open cells in a line, with wall close behind
CLEAR_RING = 0.9  # of a line just outside an outer wall is open


def find_outline(walls: WallBytes, *, cluttered: bool) -> Outline | None:
    """The outer wall, wherever in the grid it is.

    In a `cluttered` grid, which is a page, lettering and arrows may stand outside it, and a frame round all that.
    """
    outline = _outermost(walls, cluttered)
    if cluttered and outline and _is_askew(walls, outline.box) and (box := bounds(walls)):
        outline = hull_outline(walls, box) or outline
    if cluttered and outline and (content := _inside_frame(walls, outline.box)):
        unframed = np.zeros_like(walls)
        unframed[content.slices] = walls[content.slices]
        inner = _outermost(unframed, cluttered)
        if inner and not isinstance(inner.ends[0], Unknown) and 2 * min(inner.box.shape) > min(content.shape):
            return inner
    return outline


def _is_askew(walls: WallBytes, box: Box) -> bool:
    """Whether the wall steps inward along a side, as in a scan, and leaves a sliver that would pass for a gap."""
    if min(box.shape) < LARGE_SIDE // 2:
        return False
    inner = walls[box.slices]
    sides = inner, inner[::-1], inner.T, inner.T[::-1]
    return any(SLIVER in (side[0] < side[1] | side[2] | side[3]).tobytes() for side in sides)


def _inside_frame(walls: WallBytes, box: Box) -> Box | None:
    """What a box holds, if its sides are an unbroken line with blank ground all along the inside."""
    diagonal = walls[box.slices].diagonal()[: min(box.shape) // 10].tobytes()
    step = diagonal.find(0) + 2
    content = Box(box.top + step, box.left + step, box.bottom - step, box.right - step)
    return content if step > 2 and 1 not in content.ring(walls) and 0 not in box.ring(walls) else None


def _outermost(walls: WallBytes, cluttered: bool) -> Outline | None:
    border = whole(walls)
    if outline := box_outline(walls, border):
        return outline
    box = bounds(walls)
    if box is None or min(box.shape) < 3:
        return None
    if box != border and (outline := box_outline(walls, box)):
        return outline
    if not _has_long_opening(walls, box):
        return None
    if not cluttered:
        return hull_outline(walls, box)
    by_row, by_col = walls.sum(axis=1, dtype=np.int32), walls.sum(axis=0, dtype=np.int32)
    (top, bottom), (left, right) = _long_lines(by_row), _long_lines(by_col)
    lined, body = Box(top, left, bottom, right), _main_body(walls, by_row)
    clear = [part for part in (lined, body) if part != box and _stands_clear(walls, part, int(by_row.sum()))]
    if outlines := [outline for part in clear if (outline := box_outline(walls, part))]:
        return min(outlines, key=lambda outline: isinstance(outline.ends[0], Unknown))
    return (hull_outline(walls, body) if body in clear else None) or hull_outline(walls, box)


def _has_long_opening(walls: WallBytes, box: Box) -> bool:
    """Whether the walls keep well away from some stretch of their box, as they do not if they are strewn over it."""
    ring = box.ring(walls)
    length = max(3, min(box.shape) // 5)
    return bytes(length) in ring + ring[:length]


def _long_lines(counts: NDArray[np.int32]) -> tuple[int, int]:
    lines = np.flatnonzero(counts >= LONG_LINE * counts.max())
    return int(lines[0]), int(lines[-1])


def _longest_stretch(filled: NDArray[np.bool_]) -> slice:
    starts, stops = np.flatnonzero(np.diff(filled, prepend=False, append=False)).reshape(-1, 2).T
    longest = (stops - starts).argmax()
    return slice(int(starts[longest]), int(stops[longest]))


def _main_body(walls: WallBytes, by_row: NDArray[np.int32]) -> Box:
    """The box of the largest part of a drawing that blank rows and columns set apart."""
    rows = _longest_stretch(by_row > 0)
    cols = _longest_stretch(walls[rows].max(axis=0) > 0)
    inner = bounds(walls[rows, cols])
    assert inner
    return Box(rows.start + inner.top, cols.start, rows.start + inner.bottom, cols.stop - 1)


def _stands_clear(walls: WallBytes, box: Box, total: int) -> bool:
    """Whether the box holds the bulk of the walls, with blank ground round it beyond a fringe of one cell."""
    if np.count_nonzero(walls[box.slices]) < (1 - MOST_CLUTTER) * total:
        return False
    rows, cols = box.slices
    lines = [walls[row, cols] for row in (box.top - 2, box.bottom + 2) if 0 <= row < walls.shape[0]]
    lines += [walls[rows, col] for col in (box.left - 2, box.right + 2) if 0 <= col < walls.shape[1]]
    return all(line.mean() <= 1 - CLEAR_RING for line in lines)
