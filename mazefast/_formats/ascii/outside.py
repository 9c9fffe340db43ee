"""The `outline` pass of characters: blank ground beyond the outer wall is closed, or a route would walk round it.

      S                 ####S######     A mark that stands outside, near a gap, keeps the lane to that gap.
      # #####           #### ######
      #     #     ->    ####     ##     Where there is no outer wall, an indent or the end of a short row may be
      ##### #           ######## ##     outside or may be floor. It stays open, as a doubt.
"""

import numpy as np
from numpy.typing import NDArray

from ..._search.single import distances
from ..._types import Cell, WallBytes
from ..infer.outline import FEW_GAPS, box_outline, find_outline, whole
from .glyphs import BLANK
from .page import Doubt, Page

NEAR = 4  # steps from a mark to its gap, and a quarter of the maze's longer side more


def close_outside(page: Page) -> None:
    walls, marks = page.walls, page.marks
    if " " not in page.glyphs.counts or " " in page.wall_characters:  # a drawn floor, as `save` has, is no margin
        if not (marks and marks.starts and marks.goals) and (border := box_outline(walls, whole(walls))):
            page.gaps, page.gap_ends = border.gaps, border.ends
        return
    outline = find_outline(walls, cluttered=False)
    if outline is None:
        _without_outer_wall(page)
        return
    cells, gaps = marks.starts + marks.goals if marks else [], outline.gaps
    beyond = [cell for cell in cells if not outline.holds(cell)]
    lanes = _lanes(walls, beyond, gaps, NEAR + max(outline.box.shape) // 4, len(beyond) == len(cells))
    if lanes is None:
        page.request.note("outline", "the ground round the walls is open, as a mark stands out there", "")
        _without_outer_wall(page)
        return
    before = np.count_nonzero(walls)
    outline.close_outside(walls)
    for lane in lanes.values():
        walls[lane] = 0
    if closed := np.count_nonzero(walls) - before:
        page.request.note("outline", f"closed {closed:,} blank cells outside the outer wall")
    page.gaps = [gap for gap in gaps if gap not in lanes or len(gaps) > 2]
    page.gap_ends = outline.ends


def _lanes(
    walls: WallBytes, marks: list[Cell], gaps: list[Cell], reach: int, are_all: bool
) -> dict[Cell, NDArray[np.bool_]] | None:
    """For each gap that a mark outside is near, the cells between the two. None if the outside must be the floor."""
    if marks and (not gaps or len(marks) > FEW_GAPS):
        return None
    lanes: dict[Cell, NDArray[np.bool_]] = {}
    for mark in marks:
        steps = distances(walls, mark)
        length, gap = min((int(steps.view(np.uint32)[gap]), gap) for gap in gaps)  # unsigned, -1 is the farthest
        if length > reach:
            return None
        lanes[gap] = lanes.get(gap, False) | ((steps >= 0) & (steps + distances(walls, gap) == length))
    return None if are_all and len(lanes) == 1 < len(marks) else lanes


def _without_outer_wall(page: Page) -> None:
    grid, counts = page.glyphs.grid, page.glyphs.counts
    indent = 0
    while indent < grid.shape[1] and not grid[:, indent].tobytes().strip(b" "):
        indent += 1
    if page.floor not in ("", " ") or "." in counts:
        blank = grid == BLANK
        unwritten = np.logical_and.accumulate(blank, axis=1) | np.logical_and.accumulate(blank[:, ::-1], axis=1)[:, ::-1]
        if np.count_nonzero(unwritten) == counts[" "]:  # the floor is drawn, and blanks are none of it
            if indent:
                page.walls[:, :indent] = 1
                page.request.note("outline", "the indent is no floor")
            row, col = divmod(int((unwritten > page.walls).argmax()), grid.shape[1])
            message = "this row stops short of the others; fill it up, or use --literal to leave the rest of it open"
            page.doubts.append(Doubt(unwritten.view(np.uint8), lambda: page.error_in_row(row, col, message), False))
            return
    if indent:
        cells = np.zeros_like(page.walls)
        cells[:, :indent] = 1
        message = "the route depends on whether this indent is floor; remove it, or use --literal to keep it open"
        page.doubts.append(Doubt(cells, lambda: page.error_in_row(0, 0, message), False))
