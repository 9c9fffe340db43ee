"""The passes that work on lines: tabs, the `labels` beside a maze, and the lines that part it from another."""

import re
from itertools import pairwise

import numpy as np

from ..infer.rectangle import LEAST_WALL
from ..marks import MARK_LETTERS
from ..text import counted
from .alphabet import SOLID, STROKES, VERTICAL
from .captions import Lexicon
from .glyphs import BLANK
from .page import Page

MOST_LABELS = 8


def expand_tabs(page: Page) -> None:
    """Tabs after a row are nothing. Others are blanks, if some tab width makes the rows line up."""
    if "\t" not in page.glyphs.counts:
        return
    lines = re.sub(rb"(?m)(?<![ \t])[ \t]*\t[ \t]*+(?=\r*$)", b"", bytes(page.lines))
    indents = {len(line) - len(line.lstrip(b"\t")) for line in lines.splitlines() if line}
    if len(indents) == 1 and not re.search(rb"[^\t\n]\t", lines):
        page.set_lines(lines.replace(b"\t", b" "))
        return
    fits = {wide for wide in map(lines.expandtabs, (8, 4, 2)) if len(set(map(len, wide.splitlines()))) == 1}
    if len(fits) != 1:
        raise page.error("\t", "a tab could stand for any number of cells; use blanks")
    page.request.note("cell width", "tabs are blanks, as many as make the rows line up")
    page.set_lines(fits.pop())


def restore_first_indent(page: Page) -> None:
    """Text that was stripped or pasted has lost the indent of its first line, which is then shorter by just that."""
    grid = page.glyphs.grid
    if len(grid) < 4 or grid.item(0, 0) == BLANK or grid.item(0, -1) != BLANK or grid[1:, 0].tobytes().strip(b" "):
        return
    lines = bytes(page.lines)
    first, *rows = (row.rstrip() for row in lines.split(b"\n") if row.strip())
    indent = min(map(_indent, rows), default=0)
    is_shorter = len(lines.partition(b"\n")[0].rstrip(b"\r")) < grid.shape[1]
    if is_shorter and len(first) > 3 and rows and len(first) + indent == max(map(len, rows)):
        page.request.note("indent", "the first row has lost the indent of the others")
        page.set_lines(b" " * indent + lines)


def blank_labels(page: Page) -> None:
    """Words such as `START-->` become blanks, so that their letters are no marks."""
    counts, alphabet = page.glyphs.counts, page.glyphs.alphabet
    letters = {c for c in counts if c.isalpha() and counts[c] < max(page.glyphs.grid.size // 8, 100)}
    if page.has_fields or len(letters) < 2 or (len(letters) == 2 and letters <= MARK_LETTERS):
        return
    lexicon = Lexicon(page.text, page.given_walls)
    foreign = bytes(code for code, c in enumerate(alphabet) if c.isalpha() and c not in lexicon.material)
    rows, table, labels = bytes(page.lines).split(b"\n"), dict(enumerate(alphabet)), 0
    for row, line in enumerate(rows):
        if len(line.translate(None, foreign)) >= len(line) - 1:
            continue
        words = line.decode("latin-1").translate(table)
        if (blanked := lexicon.without_labels(words)) != words:
            labels += 1
            drawn = sum(c in SOLID or c in STROKES or c in lexicon.material for c in blanked.replace(" ", ""))
            maze = slice(_indent(rows[row - 1]), len(rows[row - 1].rstrip()))
            if labels > MOST_LABELS or drawn < (1 if words[maze] == blanked[maze] else 2):
                raise page.error_in_row(row, 0, "this line is text, in the midst of what should be a maze")
            rows[row] = blanked.translate({ord(c): code for code, c in table.items()}).encode("latin-1")
    if labels:
        page.request.note("labels", f"the words in {counted(labels, 'row')} are no marks")
        page.set_lines(b"\n".join(rows))


def refuse_rules(page: Page) -> None:
    """A line of dashes, in a maze that has no others, parts two grids."""
    counts = page.glyphs.counts
    for rule in "-=":
        if rule in counts and rule not in page.given_walls and not any(c in VERTICAL for c in counts):
            lines = bytes(page.lines)
            found = list(re.finditer(rb"\n *+(%s{3,}+) *+\r*(?=\n)" % rule.encode(), lines))
            if sum(len(line[1]) for line in found) == counts[rule]:
                message = "this rule parts the rows; remove it if they are one grid"
                raise page.error_in_row(lines.count(b"\n", 0, found[0].end()), 0, message)


def judge_empty_lines(page: Page) -> None:
    """An empty line is a row of blanks only on a blank floor, and where it cuts through no wall."""
    grid = page.glyphs.grid
    if " " not in page.glyphs.counts or BLANK not in grid[:, 0].tobytes():
        return
    drawn = np.flatnonzero(grid.max(axis=1) > BLANK).tolist()
    if not drawn or drawn[-1] - drawn[0] < len(drawn):
        return
    rows = [row.rstrip(b"\r") for row in bytes(page.lines).split(b"\n")]
    if len(rows) > 3 and not any(row.strip() or len(row) >= len(rows[0]) for row in rows[1::2]):
        page.request.note("cell width", "the text is double spaced, and its empty lines are no rows")
        page.set_lines(b"\n".join(rows[::2]))
        judge_empty_lines(page)
        return
    walls = page.glyphs.codes(page.given_walls or SOLID + STROKES)
    floor_is_drawn = not any(b" " in row.strip() for row in rows)

    def is_wall(row: bytes) -> bool:
        return len(row) > 2 and len(row.translate(None, walls)) <= (1 - LEAST_WALL) * len(row)

    for above, below in pairwise(drawn):
        if below == above + 1:
            continue
        upper, lower, indent = rows[above].strip(), rows[below].strip(), _indent(rows[above])
        edges = upper[:1] + rows[below][indent : indent + 1]
        cuts_a_wall = len(rows[above + 1]) < len(rows[above]) and len(edges) == 2 and not edges.translate(None, walls)
        parts_two_mazes = is_wall(upper) and is_wall(lower) and min(above, len(rows) - below - 1) > 1
        if cuts_a_wall or parts_two_mazes or (floor_is_drawn and min(len(upper), len(lower)) > 2):
            raise page.error_in_row(above + 1, 0, "this empty line parts the rows; remove it if they are one grid")


def _indent(row: bytes) -> int:
    return len(row) - len(row.lstrip())
