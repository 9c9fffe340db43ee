"""Undoes the ways of making characters look square, so that a move costs the same across as down."""

import re
import unicodedata

import numpy as np

from ..._types import WallBytes
from ..infer.outline import LEAST_WALL
from .alphabet import FLOOR, MARK_LETTERS
from .glyphs import BLANK, Glyphs

LEAST_EDGES = 6  # between wall and floor, all on even columns, before that is taken for design and not chance
WIDE_WALLS = "🧱⬛🟫🌲🌳🟥🟦🟩🟨🟧🟪"


def without_delimiters(text: bytes) -> bytes | None:
    """`#,.,,#`, as a spreadsheet saves a maze: one character a field, and an empty field is a blank."""
    delimiter = bytes([max(b",;\t", key=text[:400].count)])
    lines = text.split(b"\n")
    if not all(delimiter in line for line in lines if line.strip()):
        return None
    text = text.translate(None, b'" \r')
    if re.search(rb"[^\n%s]{2}" % delimiter, text) or not re.search(rb"[^\s%s]%s+[^\s%s]" % ((delimiter,) * 3), text):
        return None
    if all(line.rstrip(b'" \r').endswith(delimiter) for line in lines if line.strip()):
        text = re.sub(rb"(?m)%s$" % delimiter, b"", text)
    return re.sub(rb"(?m)(?:^|(?<=%s))(?=%s|$)(?<!\n(?=\n))" % (delimiter, delimiter), b" ", text).replace(
        delimiter, b""
    )


def without_spacing(glyphs: Glyphs) -> WallBytes | None:
    """`# # . #`: every other column is blank, and parts the cells."""
    grid = glyphs.grid
    if 2 * glyphs.counts.get(" ", 0) < grid.size - len(grid) or grid.shape[1] < 3:
        return None
    middle = np.flatnonzero(grid[len(grid) // 2] != BLANK)
    if len(middle) and (middle % 2 != middle[0] % 2).any():
        return None
    drawn = np.flatnonzero((grid != BLANK).any(axis=0))
    if len(drawn) < 2 or (drawn % 2 != drawn[0] % 2).any():
        return None
    cells = grid[:, drawn[0] : drawn[-1] + 1 : 2]
    has_floor = any(c in FLOOR or c in "0O" for c in glyphs.counts if c != " ") and not (cells == BLANK).any()
    has_top_wall = cells.shape[1] >= 4 and len(cells) >= 3 and (cells[0] != BLANK).mean() >= 0.75
    return cells if has_floor or has_top_wall else None


def without_trailing_blanks(glyphs: Glyphs) -> WallBytes | None:
    """Blanks after every row are no cells on a floor of dots, nor beyond the outer wall if no margin matches them."""
    grid = glyphs.grid
    if grid.item(0, -1) != BLANK or grid[:, -1].tobytes().strip(b" "):
        return None
    if glyphs.counts[" "] % len(grid) == 0 and "." in glyphs.counts:
        kept = grid.shape[1] - glyphs.counts[" "] // len(grid)
        if (grid[:, kept:] == BLANK).all():
            return grid[:, :kept]
    if len(grid) < 3 or (grid[:, 0] == BLANK).all():
        return None
    kept = int(np.flatnonzero(grid.max(axis=0) > BLANK)[-1]) + 1
    last = np.bincount(grid[:, kept - 1])
    is_wall = last.max() >= LEAST_WALL * len(grid) and glyphs.alphabet[last.argmax()] not in FLOOR
    return grid[:, :kept] if is_wall else None


def with_half_blocks_split(glyphs: Glyphs) -> WallBytes | None:
    """`▀` and `▄` draw two rows of cells in one of text."""
    if "█" not in glyphs.counts or not ("▀" in glyphs.counts or "▄" in glyphs.counts):
        return None
    block = glyphs.codes("█")[0]
    tall = np.repeat(glyphs.grid, 2, axis=0)
    upper, lower = glyphs.mask("▀").view(bool), glyphs.mask("▄").view(bool)
    tall[::2][upper] = tall[1::2][lower] = block
    tall[::2][lower] = tall[1::2][upper | glyphs.mask(MARK_LETTERS).view(bool)] = BLANK
    return tall[int((tall[0] == BLANK).all()) : len(tall) - int((tall[-1] == BLANK).all())]


def in_screen_columns(text: bytes, alphabet: str) -> bytes | None:
    """Lines with each emoji doubled, if they stand among blanks: an emoji is as wide as two of those."""
    if b"  " not in text or not any(c in WIDE_WALLS for c in alphabet[128:]):
        return None
    for code, character in enumerate(alphabet[128:], 128):
        if unicodedata.east_asian_width(character) == "W":
            text = text.replace(bytes([code]), bytes([code, code]))
    return text


def with_pairs_joined(glyphs: Glyphs, walls: WallBytes, wall_characters: str) -> WallBytes | None:
    """`██  ██`: each cell is two characters wide, and only one high."""
    blocks = not wall_characters.isascii() or wall_characters == "[]"
    if not blocks and (" " not in glyphs.counts or len(walls) < 3):
        return None
    sample = walls[len(walls) // 2 : len(walls) // 2 + 2, :256]
    edges = np.flatnonzero(sample[:, 1:] != sample[:, :-1]) % max(sample.shape[1] - 1, 1) % 2
    if edges.any() and not edges.all():
        return None
    changes = (walls[:, 1:] != walls[:, :-1]).sum(axis=0)
    odd_start = bool(changes[::2].any())
    if (odd_start and (changes[1::2].any() or walls[:, 0].any())) or changes.sum() < (2 if blocks else LEAST_EDGES):
        return None
    row_changes = np.flatnonzero((walls[1:] != walls[:-1]).any(axis=1))
    if len(row_changes) > 1 and not (np.diff(row_changes) % 2).any():
        return None  # the rows are doubled too
    grid = glyphs.grid[:, int(odd_start) :]
    if grid.shape[1] % 2:
        if walls[:, -1].any():
            return None
        grid = np.pad(grid, ((0, 0), (0, 1)), constant_values=BLANK)
    first, second = grid[:, ::2], grid[:, 1::2]
    is_mark = np.array([c in MARK_LETTERS for c in glyphs.alphabet])
    if (is_mark[first] & is_mark[second] & (first != second)).any():
        return None
    return np.where((first == BLANK) | is_mark[second], second, first)
