"""The `endpoints` pass of numbers, whose 0s and 1s may mean the opposite of what they usually do."""

import numpy as np

from ..._base.types import WallBytes
from ..._search.regions import components
from ..._search.single import solve
from ..ends import Hints, is_cell, marked_ends, unmarked_ends
from ..infer.endpoints import Ends, Unknown
from ..infer.outline import box_outline, ends_of_numbers, whole
from ..marks import Marks
from ..request import Request

OUTER_WALL = 0.85  # of a border; a floor seldom covers so much of it
LEAST_SHARE, MOST_SHARE = 0.4, 0.75  # of the cells within a maze are wall, or floor
JOINED = 0.9  # of a maze's walls, or its floor, are in its two largest pieces
LEAST_SIDE = 7  # of a grid that can be told by its looks


def ends_of_matrix(walls: WallBytes, request: Request, marks: Marks | None = None) -> Ends:
    """Marks, else the corners if both are open, else the gaps in the border."""
    may_be_inverted = not request.literal and request.wall is None
    if may_be_inverted and _is_walled_with_zeros(walls, marks):
        request.note("alphabet", "1 is the wall, though the 0s look like an outer wall", "--wall 0 turns them round")
        doubt = Unknown("the 0s look like its outer wall: use --wall 0 if they are, and --wall 1 if not")
        return doubt, doubt
    if marks:
        return marked_ends(walls, request, marks, Hints() if marks.starts and marks.goals else _gaps(walls, request))
    if not walls.item(0) and not walls.item(-1):
        corners = (0, 0), (walls.shape[0] - 1, walls.shape[1] - 1)
        return unmarked_ends(walls, request, corners, Hints()) if request.statements else corners
    guess = (None, None) if request.literal else ends_of_numbers(walls)
    if is_cell(guess[0]):
        return unmarked_ends(walls, request, guess, Hints(guess))  # type: ignore[arg-type]
    if may_be_inverted and isinstance(guess[0], Unknown) and _has_ends_if_inverted(walls):
        doubt = Unknown(f"{guess[0].cause}; if 1 is the floor, use --wall 0")
        return unmarked_ends(walls, request, (doubt, doubt), Hints())
    return unmarked_ends(walls, request, guess, _gaps(walls, request))


def _gaps(walls: WallBytes, request: Request) -> Hints:
    is_needed = not (request.literal or request.query.has_ends)
    outline = box_outline(walls, whole(walls)) if is_needed else None
    return Hints(outline.gaps if outline else ())


def _has_ends_if_inverted(walls: WallBytes) -> bool:
    if min(walls.shape) < 3:
        return bool(walls.item(0) and walls.item(-1))
    ring = whole(walls).ring(walls)
    if walls.item(0) and walls.item(-1):
        return ring.count(1) < OUTER_WALL * len(ring) and ring.count(0) > 1
    return ring.count(0) >= OUTER_WALL * len(ring) and _count_gaps(ring) == 2


def _count_gaps(ring: bytes) -> int:
    return (ring + ring[:1]).count(b"\1\0")


def _is_walled_with_zeros(walls: WallBytes, marks: Marks | None) -> bool:
    """Whether 0s enclose the grid, but for two gaps at most, and its 1s hang together as corridors do.

    A route between its corners would only run along the border.
    """
    if min(walls.shape) < LEAST_SIDE or walls[0].tobytes().count(1) + walls[-1].tobytes().count(1) > 2:
        return False
    ring, inner = whole(walls).ring(walls), walls[1:-1, 1:-1]
    if not ring.count(1) == _count_gaps(ring) <= 2 or not LEAST_SHARE <= inner.mean() <= MOST_SHARE:
        return False
    inverted = 1 - walls
    ends = marks.starts[:1] + marks.goals[:1] if marks else []
    if len(ends) < 2:
        labels, _ = components(inverted)
        sizes = np.sort(np.bincount(labels[walls.view(bool)]))
        return bool(sizes[-2:].sum() >= JOINED * sizes.sum())
    is_within = all(whole(inner).holds((row - 1, col - 1)) for row, col in ends)
    if is_within and _count_gaps(whole(inner).ring(inner)) <= 2:  # a maze of 1s in a margin of 0s
        return False
    inverted[tuple(np.transpose(ends))] = 0
    return solve(inverted, *ends) is not None
