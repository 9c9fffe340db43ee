"""Turns a line drawing of h x w rooms into (2h + 1) x (2w + 1) characters, with `#` for walls.

    +---+---+     #####
    | S |   |     #S# #       Posts and walls stand on a lattice of columns and rows.
    +   +   +     # # #       Everything between two of those becomes one cell.
    |     G       #  G
    +---+---+     #####

Two tighter styles are first spread out into that one: `|_|`, where a row of text holds rooms and the walls below
them, and box drawing with no text between its rows of corners.
"""

import unicodedata
from collections.abc import Container
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from ..._base.types import WallBytes
from ..marks import MARK_LETTERS
from .alphabet import FLOOR, HORIZONTAL, JUNCTIONS, SOLID, VERTICAL
from .glyphs import BLANK, Glyphs, select

Lines = NDArray[np.intp]
Flags = NDArray[np.bool_]
WALL, DASH, BAR, POST = b"#-|+"
ROUND_POSTS = "oO."
NEARLY_ALL = 0.8
MOST_SOLID = 0.1  # of the cells in rows of rooms


class Crooked(Exception):
    """A drawing that keeps to a lattice except at this cell."""

    def __init__(self, row: int, col: int):
        self.cell = int(row), int(col)


def redrawn(glyphs: Glyphs) -> WallBytes | None:
    """The grid of a line drawing, or None if this is none."""
    bars = "".join(c for c in glyphs.counts if c in VERTICAL) or "".join(c for c in "I!" if glyphs.counts.get(c, 0) > 1)
    dashes = "".join(c for c in glyphs.counts if c in HORIZONTAL)
    corners = "".join(c for c in glyphs.counts if c in JUNCTIONS)
    if not dashes or not (bars or corners):
        return None
    grid = glyphs.grid.copy()
    for characters, code in ((dashes, DASH), (bars, BAR), (corners, POST)):
        if characters not in ("", chr(code)):
            np.putmask(grid, glyphs.mask(characters).view(bool), code)
    if dashes == "_":
        grid = _without_underscores(grid)
    elif not corners:
        _mark_round_posts(grid, glyphs.codes(ROUND_POSTS))
    elif corners.strip("+") and (spread := _between_corners(glyphs, grid)) is not None:
        return spread
    try:
        return _rooms(grid, glyphs.alphabet)
    except Crooked as crooked:
        raise Crooked(crooked.cell[0] // (2 if dashes == "_" else 1), crooked.cell[1]) from None


def _without_underscores(grid: WallBytes) -> WallBytes:
    tall = np.repeat(grid, 2, axis=0)
    tall[::2][grid == DASH] = BLANK
    tall[1::2] = np.where(grid == DASH, DASH, np.where(grid == BAR, POST, BLANK))
    if (grid[0] == BAR).any():  # no top wall is drawn, and the first row needs one
        return np.vstack([np.full_like(grid[:1], DASH), tall])
    return tall


def _mark_round_posts(grid: WallBytes, candidates: bytes) -> None:
    """`o---o`: a character that ends the dashes is a post, in the rows where it stands in just those columns."""
    is_dash = grid == DASH
    for code in candidates:
        found = grid == code
        cols = np.zeros(grid.shape[1], bool)
        cols[:-1] = (found[:, :-1] & is_dash[:, 1:]).any(axis=0)
        cols[1:] |= (found[:, 1:] & is_dash[:, :-1]).any(axis=0)
        if cols.sum() > 1 and not (cols[:-1] & cols[1:]).any():
            grid[np.ix_((found == cols).all(axis=1), cols)] = POST


def _lattice(lines: Lines) -> Lines:
    """The evenly spaced lines that include all of these."""
    pitch = int(np.gcd.reduce(np.diff(lines))) if len(lines) > 1 else 1
    return np.arange(lines[0], lines[-1] + 1, pitch) if len(lines) else lines


def _is_spaced(lines: Lines) -> bool:
    return len(lines) > 1 and lines[1] - lines[0] > 1


def _is_roughly_spaced(lines: Lines) -> bool:
    gaps = np.diff(lines)
    return len(gaps) > 0 and gaps.min() > 1 and gaps.max() < 2 * gaps.min()


def _rooms(grid: WallBytes, alphabet: str) -> WallBytes | None:
    is_post = grid == POST
    upright = is_post | (grid == BAR)
    rows, cols = np.flatnonzero((is_post | (grid == DASH)).any(axis=1)), np.flatnonzero(upright.any(axis=0))
    even_rows, even_cols = _lattice(rows), _lattice(cols)
    if _is_spaced(even_rows) and _is_spaced(even_cols):
        return _on_lattice(grid, even_rows, even_cols, alphabet)
    if _is_roughly_spaced(rows) and _is_roughly_spaced(cols) and is_post[np.ix_(rows, cols)].all():
        with suppress(Crooked):  # then the walls have doors in them, as on a floor plan
            return _on_lattice(grid, rows, cols, alphabet)
    if _is_spaced(even_rows):
        _refuse_if_nearly_even(upright)
    return None


def _on_lattice(grid: WallBytes, rows: Lines, cols: Lines, alphabet: str) -> WallBytes | None:
    is_dash, is_bar, is_post = grid == DASH, grid == BAR, grid == POST
    cells = _contents(np.where(is_dash | is_bar | is_post, np.uint8(BLANK), grid), rows, cols, alphabet)
    if select(cells, _codes(alphabet, SOLID))[1::2].mean() > MOST_SOLID:
        return None  # the strokes are a frame, or passages, in a maze with solid walls

    is_mark = select(grid, _codes(alphabet, MARK_LETTERS)).view(bool)
    across, broken_across = _walls_along(is_dash[rows], is_mark[rows], cols)
    down, broken_down = _walls_along(is_bar[:, cols].T, is_mark[:, cols].T, rows)
    for row, col in np.argwhere(broken_across)[:1]:
        raise Crooked(rows[row], cols[col] + 1)
    for col, row in np.argwhere(broken_down)[:1]:
        raise Crooked(rows[row] + 1, cols[col])
    cells[::2, 1::2] = np.where(across, np.uint8(WALL), cells[::2, 1::2])
    cells[1::2, ::2] = np.where(down.T, np.uint8(WALL), cells[1::2, ::2])
    cells[::2, ::2] = WALL

    # A mark is lost if it stands on a post, or shares a room. With so few rooms, the strokes were only a frame.
    lost = [code for code in np.unique(grid[is_mark]) if code not in cells]
    if lost and cells.size > 3 * 5:
        raise Crooked(*np.argwhere(grid == lost[0])[0])
    return None if lost else cells


def _codes(alphabet: str, characters: Container[str]) -> bytes:
    return bytes(code for code, character in enumerate(alphabet) if character in characters)


def _contents(written: WallBytes, rows: Lines, cols: Lines, alphabet: str) -> WallBytes:
    """For each cell, the most telling character in its part of the drawing. What lies outside joins the nearest."""
    cells = np.full((2 * len(rows) - 1, 2 * len(cols) - 1), BLANK, np.uint8)
    rank = np.array([2 * (c in MARK_LETTERS) + (c not in FLOOR) for c in alphabet], np.uint8)
    places = np.flatnonzero(written != BLANK)
    places = places[np.argsort(rank[written.flat[places]], kind="stable")]  # the last one written stays
    row, col = np.divmod(places, written.shape[1])
    cells[_part(row, rows), _part(col, cols)] = written.flat[places]
    return cells


def _part(places: Lines, lines: Lines) -> Lines:
    """0 on the first line, 1 after it, 2 on the second, and so on."""
    within = places.clip(lines[0], lines[-1])
    line = lines.searchsorted(within)
    parts: Lines = 2 * line - (lines[line] > within)
    return parts


def _walls_along(strokes: Flags, marks: Flags, posts: Lines) -> tuple[Flags, Flags]:
    """For each line, which spaces between posts hold a wall, and which a piece of one. In `+ - +` all are short."""
    widths = np.diff(posts) - 1
    drawn, marked = np.zeros((len(strokes), len(widths)), np.int32), np.zeros((len(strokes), len(widths)), bool)
    for step in range(1, widths.max() + 1):
        places = posts[:-1] + np.minimum(step, widths)
        drawn += strokes[:, places] & (step <= widths)
        marked |= marks[:, places]
    walls, undrawn = (drawn > 0) & ~marked, widths - drawn
    return walls, walls & ((undrawn > undrawn.min()) | ~strokes[:, posts[:-1] + 1 + widths // 2])


def _refuse_if_nearly_even(upright: Flags) -> None:
    """One stroke out of line must not turn a drawing of rooms into a grid of characters, with other distances."""
    by_col = upright.sum(axis=0)
    first = int(np.flatnonzero(by_col > 1)[0]) if (by_col > 1).any() else 0
    for pitch in range(8, 2, -1):
        on_line = (np.arange(len(by_col)) - first) % pitch == 0
        strokes = by_col[on_line]
        if len(strokes) > 2 and strokes.all() and strokes.sum() >= NEARLY_ALL * by_col.sum():
            raise Crooked(*np.argwhere(upright & ~on_line)[0])


def _arms(character: str) -> tuple[bool, bool, bool, bool]:
    """Whether a box-drawing character reaches up, left, down and right."""
    name = unicodedata.name(character, "")
    words = set(name.split()) if name.startswith("BOX DRAWINGS") else set()
    upright, level = "VERTICAL" in words, "HORIZONTAL" in words
    return upright or "UP" in words, level or "LEFT" in words, upright or "DOWN" in words, level or "RIGHT" in words


def _between_corners(glyphs: Glyphs, grid: WallBytes) -> WallBytes | None:
    """Box drawing in which every row is one of corners: a wall joins two corners that reach for each other."""
    rows = np.flatnonzero(((grid == DASH) | (grid == POST)).any(axis=1))
    cols = _lattice(np.flatnonzero(((grid == BAR) | (grid == POST)).any(axis=0)))
    if len(rows) < 2 or len(cols) < 2 or _is_spaced(_lattice(rows)):
        return None
    band = glyphs.grid[rows[0] : rows[-1] + 1]
    up, left, down, right = np.array([_arms(c) for c in glyphs.alphabet])[band[:, cols]].transpose(2, 0, 1)
    if (up | left | down | right).mean() < NEARLY_ALL or any(c in MARK_LETTERS for c in glyphs.counts):
        return None
    cells = np.full((2 * len(band) - 1, 2 * len(cols) - 1), BLANK, np.uint8)
    across = right[:, :-1] & left[:, 1:]
    if _is_spaced(cols):
        across = grid[rows[0] : rows[-1] + 1, (cols[:-1] + cols[1:]) // 2] == DASH
    cells[::2, 1::2][across] = cells[1::2, ::2][down[:-1] & up[1:]] = cells[::2, ::2] = WALL
    return cells
