"""The `cell width` pass: undoes the ways of making characters look square, so that steps across and down are alike."""

import unicodedata

import numpy as np

from ..._base.advice import option
from ..._base.types import WallBytes
from ..infer.rectangle import LEAST_WALL
from ..marks import MARK_LETTERS
from .alphabet import FLOOR, STROKES
from .drawings import Crooked, redrawn
from .glyphs import BLANK, Glyphs
from .page import Page

LEAST_EDGES = 6  # between wall and floor, all on even columns, before that is taken for design and not chance
WIDE_WALLS = "🧱⬛🟫🌲🌳🟥🟦🟩🟨🟧🟪"


def reduce_drawing(page: Page) -> None:
    """Before the walls are known: line drawings, spaced cells, half blocks and wide emoji."""
    counts = page.glyphs.counts
    if " " in counts and len(page.glyphs.alphabet) > 128 and (lines := _in_screen_columns(page)):
        page.set_lines(lines)
    if (drawing := _line_drawing(page)) is not None:
        rooms = drawing.shape[0] // 2, drawing.shape[1] // 2
        page.request.note("cell width", "the lines draw {} x {} rooms, in {} x {} cells".format(*rooms, *drawing.shape))
        page.shapes.append(rooms)
        page.set_grid(drawing)
        page.is_line_drawing = True
        return
    for step, what in (
        (_without_spacing, "the blank columns only part the cells"),
        (_with_half_blocks_split, "half blocks draw two rows of cells in each line"),
        (_without_trailing_blanks, "the blanks after each row are no cells"),
    ):
        if (grid := step(page.glyphs)) is not None:
            page.request.note("cell width", what)
            page.set_grid(grid)


def join_pairs(page: Page) -> None:
    if page.is_line_drawing:
        return
    if (grid := _with_pairs_joined(page.glyphs, page.walls, page.wall_characters)) is not None:
        page.request.note("cell width", "each cell is two characters wide")
        page.set_grid(grid)
        page.walls = page.glyphs.mask(page.wall_characters)


def _line_drawing(page: Page) -> WallBytes | None:
    if page.given_walls and not any(c in STROKES for c in page.given_walls):
        return None
    try:
        return redrawn(page.glyphs)
    except Crooked as crooked:
        if page.given_walls:
            return None
        strokes = "".join(c for c in page.glyphs.counts if c in STROKES)
        message = (
            f"the line drawing is out of step here: mend it, or make its strokes cells with {option('wall', strokes)}"
        )
        raise page.error_in_row(*crooked.cell, message) from None


def _without_spacing(glyphs: Glyphs) -> WallBytes | None:
    """`# # . #`: the cells stand in evenly spaced columns, with blanks between."""
    grid = glyphs.grid
    if 2 * glyphs.counts.get(" ", 0) < grid.size - len(grid) or grid.shape[1] < 3:
        return None
    if 1 in np.diff(np.flatnonzero(grid[len(grid) // 2] != BLANK)):
        return None
    drawn = np.flatnonzero((grid != BLANK).any(axis=0))
    if len(drawn) < 2 or (pitch := np.gcd.reduce(np.diff(drawn))) < 2:
        return None
    cells = grid[:, drawn[0] : drawn[-1] + 1 : pitch]
    has_floor = any(c in FLOOR or c in "0O" for c in glyphs.counts if c != " ") and not (cells == BLANK).any()
    has_top_wall = cells.shape[1] >= 4 and len(cells) >= 3 and (cells[0] != BLANK).mean() >= 0.75
    return cells if has_floor or has_top_wall else None


def _without_trailing_blanks(glyphs: Glyphs) -> WallBytes | None:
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


def _with_half_blocks_split(glyphs: Glyphs) -> WallBytes | None:
    """`▀` and `▄` draw two rows of cells in one of text."""
    if "█" not in glyphs.counts or not ("▀" in glyphs.counts or "▄" in glyphs.counts):
        return None
    block = glyphs.codes("█")[0]
    tall = np.repeat(glyphs.grid, 2, axis=0)
    upper, lower = glyphs.mask("▀").view(bool), glyphs.mask("▄").view(bool)
    tall[::2][upper] = tall[1::2][lower] = block
    tall[::2][lower] = tall[1::2][upper | glyphs.mask(MARK_LETTERS).view(bool)] = BLANK
    return tall[int((tall[0] == BLANK).all()) : len(tall) - int((tall[-1] == BLANK).all())]


def _in_screen_columns(page: Page) -> bytes | None:
    """Lines with each emoji doubled, if they stand among blanks: an emoji is as wide as two of those."""
    alphabet = page.glyphs.alphabet
    if not any(c in WIDE_WALLS for c in alphabet[128:]) or b"  " not in (text := bytes(page.lines)):
        return None
    for code, character in enumerate(alphabet[128:], 128):
        if unicodedata.east_asian_width(character) == "W":
            text = text.replace(bytes([code]), bytes([code, code]))
    return text


def _with_pairs_joined(glyphs: Glyphs, walls: WallBytes, wall_characters: str) -> WallBytes | None:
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
