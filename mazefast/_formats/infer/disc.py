"""The outside of a maze of any shape: what a disc wider than the corridors sweeps, rolling in from beyond the page.

, , , , , , , , , ,       , swept by the disc: a morphological opening of the open ground
, # # # G # # , , ,       G a gap, where the swept ground meets a region of some size
, # . . . . # d , ,       d a dent, which the disc cannot reach and which leads nowhere
, # . # # . # # # ,
"""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ..._base.types import WallBytes
from ..._geometry.clearance import distance_transform
from ..._native.formats import Patches, within
from ..table import Unknown
from .rectangle import TOO_WIDE, Box, Outline, ends_of_gaps, whole

ROWS_SAMPLED = 400
LARGEST_DISC = 4000  # cells of radius
STRAGGLING = 150  # the square of an outline's length, over its area; a square has 16
SPARSE, FULL = 1 / 8, 0.8  # of its box; a round maze fills less than FULL
TWO_GAPS, MORE_GAPS, CUT_GAPS = 0.2, 0.125, 0.05  # the most of an outer wall that they take
CRACKED = Unknown("nothing marks it, and an opening in the outer wall is too narrow to be a gap")


def half_width(walls: WallBytes) -> float:
    """Half the width of the corridors: the median of the clearance at its local maxima, each weighed by its size."""
    clearance = distance_transform(np.ascontiguousarray(walls))
    step = len(walls) // ROWS_SAMPLED + 1
    above, here, below = clearance[:-2:step], clearance[1:-1:step], clearance[2::step]
    highest = np.maximum(np.maximum(above, here), below)
    highest = np.maximum(np.maximum(highest[:, :-2], highest[:, 1:-1]), highest[:, 2:])
    peaks = np.sort(highest[(here[:, 1:-1] == highest) & (highest > 0)])
    weights = np.cumsum(peaks, dtype=float)
    return float(peaks[np.searchsorted(weights, weights[-1] / 2)]) if peaks.size else 1.0


def roll(walls: WallBytes, box: Box, half: float, halves: float) -> Outline | None:
    """The outline of the walls in `box`, by a disc whose radius is so many `halves` of a corridor."""
    radius = min(int(halves * half + 1), LARGEST_DISC, min(box.shape)) + 0.5
    swept, solid = _swept(walls[box.slices], radius), np.pad(walls[box.slices], 1)
    rim = within(swept, 1)
    rim ^= swept  # in place here and below, since on a photo a new array costs more than filling it
    solid |= swept
    regions = Patches(solid, False, diagonal=False)
    largest, touching = regions.area.max(initial=0), regions.meeting(rim)
    dents = touching & (regions.area < min(radius**2, largest / 4))
    swept |= regions.paint(dents)
    outside, floor = swept[1:-1, 1:-1], regions.area[~dents].sum()
    enclosed, around = swept.size - np.count_nonzero(swept), np.count_nonzero(rim)
    if floor < 6 * min(2 * half - 1, half + 2) ** 2 or 3 * regions.area[dents].sum() > largest:
        return None
    if around**2 > STRAGGLING * enclosed or enclosed < SPARSE * outside.size:
        return None

    rim &= regions.paint(touching & ~dents)
    mouths = _mouths(rim, half)
    owners = regions.at([mouth[0] for mouth in mouths])
    open_share = sum(map(len, mouths)) / around
    # Where walls run off the page, its edge is the outer wall, and the corridors along it only look like gaps.
    fills_page = sum(side == edge for side, edge in zip(box, whole(walls), strict=True)) > 1
    if fills_page and enclosed > FULL * outside.size and (len(mouths) > 2 or len(set(owners)) > 1):
        return None
    if open_share > (TWO_GAPS if len(mouths) <= 2 else CUT_GAPS if fills_page else MORE_GAPS):
        return None

    # A second maze has gaps of its own, and so has the far half of one with no route. A deep notch has none.
    shares = regions.area[owners] / largest
    leads_in = shares >= (1 / 4 if np.count_nonzero(shares >= 1 / 4) > 1 else 1 / 20)
    if np.count_nonzero(leads_in) > 2 and len(set(owners)) > 3:  # the open ends of corridors, and no wall across them
        return None
    mouths = list(compress(mouths, leads_in))
    is_one_region = len(set(owners[leads_in])) <= 1 and all(shares[leads_in] >= 1 / 4)
    middles = [mouth[np.square(mouth - mouth.mean(axis=0)).sum(axis=1).argmin()].tolist() for mouth in mouths]
    gaps = sorted((box.top + row - 1, box.left + col - 1) for row, col in middles)
    ends, widths = ends_of_gaps(gaps), sorted(map(len, mouths)) or [0]
    is_narrow = widths[-1] <= 3 * half + 3
    if len(gaps) == 1 and 4 * widths[0] < half:  # a crack
        return Outline(box, [], ends_of_gaps([]), True, outside)
    if len(gaps) == 2 and 2 * widths[0] < min(half, widths[1] * 2 / 3):
        ends = CRACKED, CRACKED
    elif len(gaps) == 2 and not is_narrow and (not is_one_region or widths[1] > 5 * half + 3):
        ends = TOO_WIDE, TOO_WIDE
    return Outline(
        box, gaps, ends, len(gaps) <= 2 and (bool(gaps) or not open_share) and is_narrow and is_one_region, outside
    )


def _swept(walls: WallBytes, radius: float) -> WallBytes:
    """The open cells that the disc covers, in a ring of 1s: all beyond the walls' box is outside."""
    beyond = int(radius) + 1
    places = Patches(within(np.pad(walls, beyond), radius), False, diagonal=True)
    # Half a cell more leaves no sliver along a slanting wall, and is too little to reach through it.
    covered = within(places.paint(np.arange(len(places.area)) == 0), radius + 0.49)
    swept = np.ones(np.add(walls.shape, 2), np.uint8)
    np.greater(covered[beyond:-beyond, beyond:-beyond], walls, out=swept[1:-1, 1:-1].view(bool))
    return swept


def _mouths(contacts: WallBytes, half: float) -> list[NDArray[np.intp]]:
    """The cells of each mouth. Contacts less than half a corridor apart are one mouth, which something has split."""
    cells = np.column_stack(np.divmod(np.flatnonzero(contacts.view(bool)), contacts.shape[1]))
    groups = Patches(within(contacts, min(half / 2, LARGEST_DISC)), True, diagonal=True).at(cells)
    order = np.argsort(groups, kind="stable")
    return np.split(cells[order], np.flatnonzero(np.diff(groups[order])) + 1) if len(cells) else []
