"""The `outline` pass of characters: blank ground beyond the outer wall is closed, or a route would walk round it.

S                 ####S######     A mark that stands outside, near a gap, keeps the lane to that gap.
# #####           #### ######
#     #     ->    ####     ##     Ground that may be outside or may be floor stays open, as a doubt: that round a
##### #           ######## ##     mark far from any gap, or an indent where there is no outer wall.
"""

import numpy as np

from ..._base.types import Cell, WallBytes
from ..._native.formats import Patches
from ..._search.doubts import FAR_OUTSIDE, led_in
from ..._values.unsettled import Doubt, Outside
from ..infer.ends import find_gaps
from ..infer.outline import find_outline
from ..infer.rectangle import Outline, ends_of_gaps, whole
from ..request import LITERAL
from .alphabet import FLOOR, RARE, SOLID
from .glyphs import BLANK
from .page import Page

NEAR = 4  # steps from a mark to its gap, and a quarter of the maze's longer side more


def close_outside(page: Page) -> None:
    walls, marks = page.walls, page.marks
    if " " not in page.glyphs.counts or " " in page.wall_characters:  # a drawn floor, as `save` has, is no margin
        find_gaps(page)
        return
    outline = find_outline(walls, cluttered=False)
    if outline is None:
        _without_outer_wall(page)
        return
    if len(outline.gaps) > 2:
        outline = _without_notches(walls, outline)
    taken: list[Cell] = []
    if outline.box != whole(walls) or (outline.outside is not None and outline.outside.any()):
        outside = Outside(np.packbits(walls, axis=1), outline.gaps, NEAR + max(outline.box.shape) // 4)
        outline.close_outside(closed := walls.copy())
        ends = _possible_ends(page, outline)
        if beyond := [cell for cell in ends if not outline.holds(cell)]:
            closed, doubtful, taken = led_in(closed, outside, beyond, len(beyond) == len(ends))
            if doubtful is not None:
                page.doubts += (Doubt(doubtful, page.error_in_row(*beyond[0], f"this endpoint {FAR_OUTSIDE}")),)
            elif not taken:
                _without_outer_wall(page)
            if not taken:
                return
        page.walls, page.outside = closed, outside
        page.request.note("outline", "the blank ground outside the outer wall is closed")
    gaps = [gap for gap in outline.gaps if not (marks and len(outline.gaps) <= 2 and gap in taken)]
    symbols = {symbol: cell for symbol, cell in page.spares.symbols.items() if not page.walls.item(cell)}
    page.spares, page.gap_ends = page.spares._replace(gaps=gaps, symbols=symbols), outline.ends


def _without_notches(walls: WallBytes, outline: Outline) -> Outline:
    """A narrow notch in the outer wall looks like a gap, but leads into a small region of its own."""
    patches = Patches(np.ascontiguousarray(walls[outline.box.slices]), False, diagonal=False)
    regions = patches.at(np.subtract(outline.gaps, outline.box[:2])).tolist()
    main = max(regions, key=regions.count)
    if regions.count(main) != 2 or 2 * patches.area[main] < patches.area.sum():
        return outline
    gaps = [gap for gap, region in zip(outline.gaps, regions, strict=True) if region == main]
    return outline._replace(gaps=gaps, ends=ends_of_gaps(gaps))


def _possible_ends(page: Page, outline: Outline) -> list[Cell]:
    """The marks. Short of a pair, any lone letter among the walls may be one."""
    marks = page.marks
    cells = [*marks.starts, *marks.goals] if marks else []
    if outline.outside is not None and not (marks and marks.is_pair):
        letters = (cell for c, cell in page.spares.symbols.items() if c.isalpha() and c not in FLOOR + SOLID)
        cells += filter(outline.box.holds, letters)
    return cells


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
        message = f"the route depends on whether these blanks beside the rows are floor; {LITERAL} takes them as that"
        page.doubts += (Doubt(doubtful, page.error_in_row(row, col, message)),)
