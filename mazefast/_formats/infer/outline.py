"""Finds a drawn maze's outer wall and its gaps, so that no route walks round the outside."""

from ..._base.types import WallBytes
from .rectangle import SURE_GAP, Box, Outline, bounds, box_outline, has_branches, sampled_width, whole


def find_outline(walls: WallBytes, *, cluttered: bool) -> Outline | None:
    """The outer wall, wherever it is, or None for a map that has none. A `cluttered` grid is a page."""
    box = bounds(walls)
    if box is None or min(box.shape) < 3:
        return None
    sides = box_outline(walls, box)
    is_clean = sides is not None and sides.is_sound
    if sides and is_clean and (sides.gaps or not cluttered or has_branches(walls, box)):
        return sides
    if _is_fine_grained(walls, box, is_clean):
        return sides
    from .disc import half_width
    from .tracing import on_a_page, trace

    if not cluttered:
        return trace(walls, box, half_width(walls[box.slices]))
    inner = on_a_page(walls)
    if not is_clean or inner is None:
        return inner or sides
    is_maze = len(inner.gaps) > 1 or (inner.gaps and min(inner.box.shape) > 4 * sampled_width(walls, inner.box))
    return inner if is_maze else sides  # what is closed all round may be a frame


def _is_fine_grained(walls: WallBytes, box: Box, is_clean: bool) -> bool:
    """Whether walls with no wide corridor come close to the page's edge all round, which leaves no outside."""
    ring, length = box.ring(walls), max(SURE_GAP, min(box.shape) // 5)
    fills_page = is_clean or (box == whole(walls) and bytes(length) not in ring + ring[:length])
    return fills_page and sampled_width(walls, box) <= SURE_GAP
