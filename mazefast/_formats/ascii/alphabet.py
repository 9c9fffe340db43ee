"""The `alphabet` and `marks` passes of characters. With no shared alphabet, they go by custom and by position."""

from collections import Counter

import numpy as np

from ..._base.advice import option
from ..._base.errors import FormatError
from ..._values.unsettled import Doubt, Spares
from ..infer.rectangle import FEW_GAPS, LEAST_WALL, bounds
from ..marks import MARK_LETTERS, marks_among
from ..request import WALL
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


def guess_walls(page: Page) -> None:
    if page.given_walls:
        page.guess = page.given_walls + "#" * page.is_line_drawing, ""
        return
    walls, page.doubtful, floor = _guessed(page)
    page.guess = walls, floor
    if walls not in ("#", ""):
        page.request.note("alphabet", f"the walls are {quoted(walls)}", f"{WALL} gives others")


def find_walls(page: Page) -> None:
    """Unless they are given or guessed, the walls are `#`, and all else must be blanks, dots and marks."""
    counts = page.glyphs.counts
    walls, floor = page.guess or (page.given_walls or "#", "")
    if not page.guess and not page.given_walls:
        for unknown in (c for c in counts if c not in "# ." and (c not in MARK_LETTERS or counts[c] > RARE)):
            raise unknown_character(page, unknown)
    page.wall_characters = "".join(c for c in counts if c in walls)
    if not page.wall_characters and page.given_walls and any(c in SOLID or c == "|" for c in counts):
        listed = option("wall", walls[:20])
        raise FormatError(f"none of the characters in {listed} is in the maze, which has {_tallied(counts)}")
    page.walls = page.glyphs.mask(walls)
    page.floor = floor or _floor(walls, counts)
    page.doubtful = page.doubtful.replace(page.floor, "")
    if not (page.given_walls and page.request.literal):
        _refuse_separators(page)


def find_marks(page: Page) -> None:
    page.request.check_size(*page.walls.shape)
    ghosts = "Gg" * (PACMAN_WALL in page.wall_characters)
    present = {c: count for c, count in page.glyphs.counts.items() if c not in page.wall_characters + ghosts}
    # A lone dot is the goal of a P, even where it is the only floor.
    present = {c: count for c, count in present.items() if (count == 1 if c == "." else c != page.floor)}
    page.marks = marks_among(present, page.glyphs.cells)


def report_others(page: Page) -> None:
    """The characters that are no wall, floor or mark stay open. Those that could be walls are a doubt."""
    counts, marks = page.glyphs.counts, page.marks
    known = page.wall_characters + " ." + (marks.letters if marks else "")
    others = {c: count for c, count in counts.items() if c not in known}
    if not others and not page.doubtful:
        return
    page.spares = Spares((), {c: page.glyphs.cells(c)[0] for c, count in others.items() if count == 1})
    doubtful = [c for c in page.doubtful if c in counts and (counts[c] > 1 or (marks and marks.is_pair))]
    if marks and (marks.starts or len(marks.goals) <= FEW_GAPS):
        doubtful = [c for c in doubtful if c not in marks.letters]
    if doubtful:
        page.refusal = unknown_character(page, doubtful[0])
        page.doubts += (Doubt(page.glyphs.mask(doubtful), page.refusal),)
        page.request.note(
            "alphabet", f"{' and '.join(map(quoted, doubtful))} could be a wall, and is open", f"{WALL} gives the walls"
        )
    if (rest := {c: n for c, n in others.items() if c not in (*doubtful, page.floor)}) and not page.given_walls:
        page.request.note("alphabet", f"the floor includes {_tallied(rest)}", f"{WALL} gives the walls")


def unknown_character(page: Page, character: str) -> FormatError:
    found = _tallied(page.glyphs.counts)
    return page.error(
        character,
        f"{quoted(character)} could be a wall or open; the characters are {found}: give the walls with {WALL}",
    )


def _tallied(counts: dict[str, int]) -> str:
    return tallied(Counter({quoted(c): count for c, count in counts.items()}))


def _refuse_separators(page: Page) -> None:
    """If commas stand between all the walls, they part the cells, and a route must not slip through them."""
    counts, walls = page.glyphs.counts, page.walls
    for separator in ",;":
        count = counts.get(separator, 0)
        if count <= RARE or count <= np.count_nonzero(walls) or (walls[:, 1:] & walls[:, :-1]).any():
            continue
        by_row = page.glyphs.mask(separator).sum(axis=1)
        if np.count_nonzero(walls) > MANY or by_row.min() == by_row.max() > 1:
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
