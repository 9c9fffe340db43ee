"""The `polarity` pass: whether 1 or dark is the wall, as is usual, or 0 or light. All the evidence has a vote.

| Evidence | It speaks for the reading in which                             | Votes  |
|----------|----------------------------------------------------------------|--------|
| frame    | the walls enclose the grid                                     | 1      |
| width    | the walls are thin, and the floor is wide                      | 1      |
| marks    | the marks stand on the floor, and none within a wall           | 1 each |
| route    | the endpoints are joined; or else the floor is in a piece      | 2; 1   |

The usual reading stands if it wins, or if nothing speaks against it. The other is taken if two kinds of evidence speak
for it and none against. Anything else is a doubt, unless the other reading has no route, and so would be bad advice.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._base.advice import option
from ..._base.errors import FormatError
from ..._base.types import Cell, WallBytes
from ..._native.formats import Patches
from ..reading import Reading, is_open
from ..table import Unknown
from .rectangle import sampled_width, whole

WIDE, RATIO = 6, 2.5  # cells across, and times the other's width, that make one of the two the wide one
JOINED = 0.9  # of a floor that is in a piece lies in its largest part


class View(NamedTuple):
    """One of the two readings."""

    walls: WallBytes
    frame: int  # 2 if an outer wall has two gaps, 1 if it has fewer, else 0
    ends: Sequence[Cell]  # none, or two

    def connection(self, pieces: int = 1) -> tuple[bool, bool]:
        """Whether the endpoints are joined, and whether the floor is in so many pieces, which stands in for that."""
        regions = Patches(self.walls, False, diagonal=False)
        is_whole = bool(np.sort(regions.area)[-pieces:].sum() >= JOINED * regions.area.sum() > 0)
        if not self.ends:
            return is_whole, is_whole
        return all(is_open(self.walls, end) for end in self.ends) and len(set(regions.at(self.ends))) == 1, is_whole


def vote_of_marks(surroundings: Sequence[WallBytes]) -> int:
    """From the walls round each of two marks: 1 for each that stands clear of them, and -1 for each sealed in.

    A vote above 0 settles it, since the other reading would have no route.
    """
    shares = [np.count_nonzero(around) / around.size for around in surroundings if around.size]
    return sum(int(share == 0) - int(share > 0.9) for share in shares) if len(shares) == 2 else 0


def is_turned(reading: Reading, usual: View, other: View, names: tuple[object, object], marks: int = 0) -> bool:
    """Whether to take the other reading. `names` are the `wall` of each, and `marks` is the vote of the marks."""
    floor, wall = sampled_width(usual.walls, whole(usual.walls)), sampled_width(other.walls, whole(other.walls))
    width = (floor >= max(WIDE, RATIO * wall)) - (wall >= max(WIDE, RATIO * floor))
    if reading.table.ends is None and (reading.marks or reading.table.kind == "pixels") and min(usual.walls.shape) < 4:
        return False  # in so few cells, anything may be chance
    frame = (usual.frame > other.frame) - (usual.frame < other.frame)
    marks += marks == -1 and frame > 0  # within an outer wall, one sealed mark is just a maze with no route
    votes = {"frame": frame, "width": width, "marks": marks}
    if min(votes.values()) == 0 and (max(votes.values()) > 0 or not other.ends):
        return False
    is_joined, is_whole = other.connection()
    if other.ends and not is_joined:
        return False
    was_joined, was_whole = usual.connection()
    # Within a frame, the walls join nearly any two cells, which says nothing. A picture's frame may be just its page.
    is_joined &= not (other.ends and frame > 0)
    was_joined &= not (usual.ends and frame < 0 and reading.table.kind != "pixels")
    votes["route"] = 2 * (was_joined - is_joined) or -(is_joined and is_whole > was_whole)
    against = [name for name, vote in votes.items() if vote < 0]
    if not against or sum(votes.values()) > 0:
        return False
    cause = f"by the {', the '.join(against[:-1])}{' and the ' * (len(against) > 1)}{against[-1]}, {names[1]} "
    # One mark that is sealed in says no more than that there is no route.
    is_agreed = len(against) > 1 + (marks == -1) and max(votes.values()) <= 0 and (other.ends or other.frame)
    # A file of 0s and 1s alone may be one that `save` wrote, whose walls must come back whatever they look like.
    if is_agreed and (reading.table.kind == "pixels" or reading.marks):
        reading.request.note("polarity", f"{cause}is the wall", f"{option('wall', names[0])} turns it round")
        return True
    keep_in_doubt(reading, cause, names, bool(usual.ends))
    return False


def keep_in_doubt(reading: Reading, cause: str, names: tuple[object, object], has_ends: bool) -> None:
    """The usual reading stays, for a caller who names two of its open cells."""
    usual, other = (option("wall", name) for name in names)
    reading.polarity = f"{cause}may be the wall: use {other} if it is, and {usual} if not"
    reading.request.note("polarity", f"{names[0]} is taken for the wall, but {reading.polarity}", "")
    reading.ends = (Unknown(reading.polarity),) * 2
    reading.refusal = FormatError(reading.polarity) if has_ends else reading.refusal
