"""The `outline` pass of characters: blank ground beyond the outer wall is closed, or a route would walk round it.

S                 ####S######     A mark that stands outside, near a gap, keeps the lane to that gap.
# #####           #### ######
#     #     ->    ####     ##     Ground that may be outside or may be floor stays open, as a doubt: that round a
##### #           ######## ##     mark far from any gap, or an indent where there is no outer wall.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from ..._base.types import Cell, WallBytes
from ..._search.regions import components
from ..._search.single import distances
from ..infer.endpoints import ends_of_gaps
from ..infer.outline import FEW_GAPS, Outline, box_outline, find_outline, whole
from .alphabet import FLOOR, RARE, SOLID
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
    if len(outline.gaps) > 2:
        outline = _without_notches(walls, outline)
    ends = _possible_ends(page, outline)
    beyond = [cell for cell in ends if not outline.holds(cell)]
    lanes, longest = _lanes(walls, beyond, outline.gaps)
    if beyond and (not lanes or (len(lanes) == 1 < len(beyond) == len(ends))):  # the walls are a building in a field
        _without_outer_wall(page)
        return
    is_near = longest <= NEAR + max(outline.box.shape) // 4
    closed = walls if is_near else walls.copy()
    outline.close_outside(closed)
    for lane in lanes.values():
        closed[lane] = 0
    if not is_near:
        message = "this endpoint is outside the outer wall, and near no gap; --literal opens the outside"
        page.doubts.append(Doubt(closed, partial(page.error_in_row, *beyond[0], message), False))
        return
    if outline.box != whole(walls) or (outline.outside is not None and outline.outside.any()):
        page.request.note("outline", "the blank ground outside the outer wall is closed")
    is_taken = lanes if marks and len(outline.gaps) <= 2 else ()
    page.gaps, page.gap_ends = [gap for gap in outline.gaps if gap not in is_taken], outline.ends


def _without_notches(walls: WallBytes, outline: Outline) -> Outline:
    """A narrow notch in the outer wall looks like a gap, but leads into a small region of its own."""
    labels, _ = components(np.ascontiguousarray(walls[outline.box.slices]))
    regions = [labels[row - outline.box.top, col - outline.box.left] for row, col in outline.gaps]
    main = max(regions, key=regions.count)
    if regions.count(main) != 2 or 2 * np.count_nonzero(labels == main) < np.count_nonzero(
        walls[outline.box.slices] == 0
    ):
        return outline
    gaps = [gap for gap, region in zip(outline.gaps, regions, strict=True) if region == main]
    return outline._replace(gaps=gaps, ends=ends_of_gaps(gaps))


def _possible_ends(page: Page, outline: Outline) -> list[Cell]:
    """The marks and the cells that the caller gave. Short of a pair, any lone letter among the walls may be a mark."""
    marks, (rows, cols), query = page.marks, page.walls.shape, page.request.query
    cells = [*marks.starts, *marks.goals] if marks else []
    given = [cell for cell in (query.start, query.goal) if cell and 0 <= cell[0] < rows and 0 <= cell[1] < cols]
    if outline.outside is not None and not (marks and marks.starts and marks.goals):
        letters = [
            c for c, count in page.glyphs.counts.items() if count == 1 and c.isalpha() and c not in FLOOR + SOLID
        ]
        given += [cell for c in letters for cell in page.glyphs.cells(c) if outline.box.holds(cell)]
    return list(dict.fromkeys(cells + [cell for cell in given if not page.walls.item(cell)]))


def _lanes(walls: WallBytes, marks: list[Cell], gaps: list[Cell]) -> tuple[dict[Cell, NDArray[np.bool_]], int]:
    """For each gap that is the nearest to a mark, the cells between the two; and the most steps that any is away."""
    lanes: dict[Cell, NDArray[np.bool_]] = {}
    longest = 0
    for mark in marks if len(marks) <= FEW_GAPS else ():
        steps = distances(walls, mark)
        reached = [(int(steps[gap]), gap) for gap in gaps if steps[gap] >= 0]
        if not reached:
            return {}, 0
        length, gap = min(reached)
        lanes[gap] = lanes.get(gap, False) | ((steps >= 0) & (steps + distances(walls, gap) == length))
        longest = max(longest, length)
    return lanes, longest


def _without_outer_wall(page: Page) -> None:
    grid, counts = page.glyphs.grid, page.glyphs.counts
    doubtful, indent = np.zeros(0, np.uint8), 0
    while indent < grid.shape[1] and not grid[:, indent].tobytes().strip(b" "):
        indent += 1
    if (page.floor != " " and counts.get(page.floor, 0) > RARE) or ("." in counts and "." not in page.wall_characters):
        blank = grid == BLANK
        unwritten = np.logical_and.accumulate(blank, 1) | np.logical_and.accumulate(blank[:, ::-1], 1)[:, ::-1]
        if np.count_nonzero(unwritten) == counts[" "]:  # the floor is drawn, and blanks are none of it
            doubtful = unwritten.view(np.uint8)
            if indent:
                page.walls[:, :indent] = 1
                page.request.note("outline", "the indent is no floor")
    if indent and not doubtful.size:
        doubtful = np.zeros_like(page.walls)
        doubtful[:, :indent] = 1
    if doubtful.size:
        row, col = divmod(int((doubtful > page.walls).argmax()), grid.shape[1])
        message = "the route depends on whether these blanks beside the rows are floor; --literal takes them as that"
        page.doubts.append(Doubt(doubtful, partial(page.error_in_row, row, col, message), False))
