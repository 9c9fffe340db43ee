"""What the characters of a maze mean. There is no shared alphabet, so this goes by custom and by where they stand."""

from collections import Counter
from typing import NamedTuple

from ..infer.endpoints import MARK_PAIRS
from ..infer.outline import LEAST_WALL, bounds
from .glyphs import Glyphs

# Of two of these with no other floor, the earlier is the wall.
SOLID = "#█🧱⬛■◼▇▉▊▓▒Xx@%*░▀▄▌▐▆⬤●◾▪🟫🌲🌳"
FLOOR = " .·•∙,'`:_-o<>v←↑→↓⬜□◻▫　"
HORIZONTAL, VERTICAL = "-=_─━═╌┄—–", "|│┃║╎┆¦"
JUNCTIONS = "+" + "".join(c for c in map(chr, range(0x2500, 0x2580)) if c not in HORIZONTAL + VERTICAL + "╱╲╳")
STROKES = HORIZONTAL + VERTICAL + JUNCTIONS
MARK_LETTERS = frozenset(c for start, goals in MARK_PAIRS.items() for c in start + goals + (start + goals).lower())
PACMAN_WALL = "%"
RARE = 2  # a character that occurs no more often is some mark or thing on the floor


class Alphabet(NamedTuple):
    walls: str
    doubtful: str  # taken as open, but could be walls
    floor: str  # the commonest open character, if it is not just a mark


class Undecided(Exception):
    """The walls cannot be told. `character` is one whose meaning is unknown."""

    def __init__(self, character: str):
        self.character = character


def tell_walls(glyphs: Glyphs) -> Alphabet:
    counts = glyphs.counts
    by_count = sorted(counts, key=counts.__getitem__, reverse=True)
    solids = [c for c in by_count if c in SOLID]
    others = [c for c in by_count if c not in SOLID and (c not in MARK_LETTERS or counts[c] > RARE)]
    if len(solids) == 1 and all(c in " ." for c in others):
        return _with_floor(solids[0], "", glyphs)

    border = _border(glyphs)
    frame = next((c for c, count in border.items() if count >= LEAST_WALL * border.total() and c not in " ."), None)
    has_bars = any(c in VERTICAL or (c in JUNCTIONS and c != "+") for c in counts)
    strokes = [c for c in by_count if c in STROKES] if has_bars else []
    if "[" in counts and counts["["] == counts.get("]") and not solids:
        walls = "[]"
    elif frame and frame not in strokes and _frame_is_wall(frame, solids, glyphs):
        walls = frame
    elif solids and (counts[solids[0]] > RARE or not strokes):
        walls = solids[0]
    elif strokes and "_" not in strokes:
        walls = "".join(strokes) + "#" * ("#" in counts)
    elif len(floors := [c for c in by_count if counts[c] > RARE or c in " ."]) > 1 or not set(floors) <= set(FLOOR):
        raise Undecided(next(c for c in reversed(floors) if c != " "))
    elif unknown := [c for c in others if c not in FLOOR]:
        raise Undecided(unknown[0])
    else:
        walls = ""

    rest = [c for c in by_count if c not in walls]
    if len(solids) > 1 and walls in solids and all(c in solids or counts[c] <= RARE for c in rest):
        # Two solid characters and nothing else: the other is the floor, if custom and the border agree.
        if walls != frame or walls != min(solids[:2], key=SOLID.index):
            raise Undecided(solids[1])
        rest.remove(floor := next(c for c in solids if c != walls))
        return Alphabet(walls, "".join(c for c in rest if c in solids), floor)
    if any(border[c] > RARE for c in strokes):
        walls += "".join(c for c in strokes if c not in walls and c in border)
    walls += "".join(c for c in solids if c not in walls and border[c] > RARE)
    doubtful = [c for c in rest if c not in walls and _is_doubtful(c, counts[c], walls, c in strokes)]
    return _with_floor(walls, "".join(doubtful), glyphs)


def given_walls(glyphs: Glyphs, wall: str) -> Alphabet:
    return _with_floor("".join(c for c in glyphs.counts if c in wall), "", glyphs)


def _with_floor(walls: str, doubtful: str, glyphs: Glyphs) -> Alphabet:
    counts = glyphs.counts
    floor = max((c for c in counts if c not in walls and c not in SOLID), key=counts.__getitem__, default="")
    if floor in MARK_LETTERS and (counts[floor] <= RARE or any(c in FLOOR for c in counts)):
        floor = ""
    if floor not in FLOOR and 4 * (counts.get(" ", 0) + counts.get(".", 0)) > counts[floor]:
        floor = ""  # there is a plainer one
    return Alphabet(walls, doubtful.replace(floor, ""), floor)


def _border(glyphs: Glyphs) -> Counter[str]:
    """The characters round the edge of what is drawn."""
    box = bounds(1 - glyphs.mask(" "))
    if box is None or min(box.shape) < 3:
        return Counter()
    ring = box.ring(glyphs.grid)
    return Counter({glyphs.alphabet[code]: ring.count(code) for code in set(ring)})


def _frame_is_wall(frame: str, solids: list[str], glyphs: Glyphs) -> bool:
    """Whether a character that frames the grid is its wall, and not the floor of an open field."""
    counts = glyphs.counts
    if frame in SOLID:
        return True
    plenty_solid = sum(counts[c] for c in solids) > RARE
    has_floor = any(c != frame and (c in " ." or (count > RARE and c not in SOLID)) for c, count in counts.items())
    if frame in FLOOR or frame in "0O":
        return not plenty_solid and any(c in counts for c in " .") and frame not in "-_"
    return has_floor and (frame in "Ww1" or any(c in FLOOR for c in counts))


def _is_doubtful(character: str, count: int, walls: str, is_stroke: bool) -> bool:
    if character in SOLID or is_stroke:
        return True
    is_ghost = walls == PACMAN_WALL and (character.isdigit() or character == "G")
    return character not in FLOOR and count > RARE and not is_ghost
