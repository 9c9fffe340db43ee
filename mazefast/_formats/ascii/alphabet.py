"""The `alphabet` and `marks` passes of characters. With no shared alphabet, they go by custom and by position."""

from collections import Counter

import numpy as np

from ..._base.errors import FormatError
from ..infer.outline import LEAST_WALL, bounds
from ..marks import MARK_LETTERS, find_marks
from ..text import quoted, tallied
from .glyphs import Glyphs
from .page import Page

# Of two of these with no other floor, the earlier is the wall.
SOLID = "#█🧱⬛■◼▇▉▊▓▒Xx@%*░▀▄▌▐▆⬤●◾▪🟫🌲🌳"
FLOOR = " .·•∙,'`:_-o<>v←↑→↓⬜□◻▫　"
HORIZONTAL, VERTICAL = "-=_─━═╌┄—–", "|│┃║╎┆¦"
JUNCTIONS = "+" + "".join(c for c in map(chr, range(0x2500, 0x2580)) if c not in HORIZONTAL + VERTICAL + "╱╲╳")
STROKES = HORIZONTAL + VERTICAL + JUNCTIONS
PACMAN_WALL = "%"
RARE = 2  # a character that occurs no more often is some mark or thing on the floor
MANY = 8  # walls, of which two would stand side by side


def literal_walls(page: Page) -> None:
    """Unless they are given, the walls are `#`, and all else must be blanks, dots and marks."""
    if not page.given_walls:
        counts = page.glyphs.counts
        if unknown := [c for c in counts if c not in "# ." and (c not in MARK_LETTERS or counts[c] > RARE)]:
            raise unknown_character(page, unknown[0])
    _set_walls(page, page.given_walls or "#")


def tell_walls(page: Page) -> None:
    if page.given_walls:
        _set_walls(page, page.given_walls + "#" * page.is_line_drawing)
        return
    walls, page.doubtful, floor = _guessed(page)
    _set_walls(page, walls, floor)
    _refuse_separators(page)
    if walls not in ("#", ""):
        page.request.note("alphabet", f"the walls are {quoted(walls)}", "--wall gives others")


def tell_marks(page: Page) -> None:
    ghosts = "Gg" * (PACMAN_WALL in page.wall_characters)
    present = {c: count for c, count in page.glyphs.counts.items() if c not in page.wall_characters + ghosts}
    # A lone dot is the goal of a P, even where it is the only floor.
    present = {c: count for c, count in present.items() if (count == 1 if c == "." else c != page.floor)}
    page.marks = find_marks(present, page.glyphs.cells)


def unknown_character(page: Page, character: str) -> FormatError:
    counts = tallied(Counter({quoted(c): count for c, count in page.glyphs.counts.items()}))
    message = f"{quoted(character)} could be a wall or open; the characters are {counts}: give the walls with --wall"
    return page.error(character, message)


def _set_walls(page: Page, walls: str, floor: str = "") -> None:
    counts = page.glyphs.counts
    page.wall_characters = "".join(c for c in counts if c in walls)
    if not page.wall_characters and page.given_walls and any(c in SOLID or c == "|" for c in counts):
        found = tallied(Counter({quoted(c): count for c, count in counts.items()}))
        raise FormatError(f"none of the characters in --wall {quoted(walls)} is in the maze, which has {found}")
    page.walls = page.glyphs.mask(walls)
    page.floor = floor or _floor(walls, counts)
    page.doubtful = page.doubtful.replace(page.floor, "")


def _refuse_separators(page: Page) -> None:
    """If commas stand between all the walls, they part the cells, and a route must not slip through them."""
    counts, walls = page.glyphs.counts, page.walls
    for separator in ",;":
        if (
            counts.get(separator, 0) > RARE
            and counts[separator] > np.count_nonzero(walls) > MANY
            and not (walls[:, 1:] & walls[:, :-1]).any()
        ):
            message = f"{separator!r} seems to part the cells, but not every line is a row of single characters"
            raise page.error(separator, message)


def _guessed(page: Page) -> tuple[str, str, str]:
    """The walls, the doubtful characters, and the floor if it is a solid character too."""
    glyphs, counts = page.glyphs, page.glyphs.counts
    by_count = sorted(counts, key=counts.__getitem__, reverse=True)
    solids = [c for c in by_count if c in SOLID]
    others = [c for c in by_count if c not in SOLID and (c not in MARK_LETTERS or counts[c] > RARE)]
    if len(solids) == 1 and all(c in " ." for c in others):
        return solids[0], "", ""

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
        raise unknown_character(page, next(c for c in reversed(floors) if c != " "))
    elif unknown := [c for c in others if c not in FLOOR]:
        raise unknown_character(page, unknown[0])
    else:
        walls = ""

    rest = [c for c in by_count if c not in walls]
    if len(solids) > 1 and walls in solids and all(c in solids or counts[c] <= RARE for c in rest):
        # Two solid characters and nothing else: the other is the floor, if custom and the border agree.
        if walls != frame or walls != min(solids[:2], key=SOLID.index):
            raise unknown_character(page, solids[1])
        rest.remove(floor := next(c for c in solids if c != walls))
        return walls, "".join(c for c in rest if c in solids), floor
    if any(border[c] > RARE for c in strokes):
        walls += "".join(c for c in strokes if c not in walls and c in border)
    walls += "".join(c for c in solids if c not in walls and border[c] > RARE)
    doubtful = [c for c in rest if c not in walls and _is_doubtful(c, counts[c], walls, c in strokes)]
    return walls, "".join(doubtful), ""


def _floor(walls: str, counts: dict[str, int]) -> str:
    floor = max((c for c in counts if c not in walls and c not in SOLID), key=counts.__getitem__, default="")
    if floor in MARK_LETTERS and (counts[floor] <= RARE or any(c in FLOOR for c in counts)):
        floor = ""
    if floor not in FLOOR and 4 * (counts.get(" ", 0) + counts.get(".", 0)) > counts[floor]:
        floor = ""  # there is a plainer one
    return floor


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
