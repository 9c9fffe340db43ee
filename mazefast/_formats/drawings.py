"""Turns a line drawing of h x w rooms into (2h + 1) x (2w + 1) characters, with `#` for walls.

    +---+---+     #####
    | S |   |     #S# #       Posts and walls stand on a lattice of evenly spaced columns and rows.
    +   +   +     # # #       Everything between two of those becomes one cell.
    |     G       #  G
    +---+---+     #####

Two tighter styles are first spread out into that one: `|_|`, where a row of text holds rooms and the walls below
them, and box drawing with no text between its rows of corners.
"""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from .._types import WallBytes
from .alphabet import FLOOR, HORIZONTAL, JUNCTIONS, MARK_LETTERS, SOLID, VERTICAL
from .glyphs import BLANK, Glyphs

Lines = NDArray[np.intp]
WALL, DASH, BAR, POST = b"#-|+"
NEARLY_ALL = 0.8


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
        grid[glyphs.mask(characters).view(bool)] = code
    if dashes == "_":
        grid = _without_underscores(grid)
    elif corners.strip("+") and (spread := _between_corners(glyphs, grid)) is not None:
        return spread
    try:
        return _on_lattice(grid, glyphs.alphabet)
    except Crooked as crooked:
        raise Crooked(crooked.cell[0] // (2 if dashes == "_" else 1), crooked.cell[1]) from None


def _without_underscores(grid: WallBytes) -> WallBytes:
    tall = np.repeat(grid, 2, axis=0)
    tall[::2][grid == DASH] = BLANK
    tall[1::2] = np.where(grid == DASH, DASH, np.where(grid == BAR, POST, BLANK))
    if (grid[0] == BAR).any():  # no top wall is drawn, and the first row needs one
        return np.vstack([np.full_like(grid[:1], DASH), tall])
    return tall


def _lattice(lines: Lines) -> Lines:
    """The evenly spaced lines that include all of these."""
    pitch = int(np.gcd.reduce(np.diff(lines))) if len(lines) > 1 else 1
    return np.arange(lines[0], lines[-1] + 1, pitch) if len(lines) else lines


def _is_spaced(lines: Lines) -> bool:
    return len(lines) > 1 and lines[1] - lines[0] > 1


def _on_lattice(grid: WallBytes, alphabet: str) -> WallBytes | None:
    is_dash, is_bar, is_post = grid == DASH, grid == BAR, grid == POST
    rows = _lattice(np.flatnonzero((is_dash | is_post).any(axis=1)))
    cols = _lattice(np.flatnonzero((is_bar | is_post).any(axis=0)))
    if not _is_spaced(rows):
        return None
    if not _is_spaced(cols):
        _refuse_if_nearly_even(is_bar | is_post)
        return None
    is_mark = np.isin(grid, [code for code, c in enumerate(alphabet) if c in MARK_LETTERS])
    row_parts, col_parts = _parts(rows), _parts(cols)

    # A cell shows the most telling character in its part of the drawing.
    rank = np.array(
        [3 if c in MARK_LETTERS else 0 if c == " " else 1 if c in FLOOR else 2 for c in alphabet], np.uint16
    )
    ranked = np.where(is_dash | is_bar | is_post, BLANK, rank[grid] << 8 | grid)
    cells = np.maximum.reduceat(np.maximum.reduceat(ranked, row_parts, 0), col_parts, 1).astype(np.uint8)
    solid = [code for code, c in enumerate(alphabet) if c in SOLID]
    if np.isin(grid[rows[0] : rows[-1], cols[0] : cols[-1]], solid).mean() > 0.1 and np.isin(cells[1::2], solid).any():
        return None  # the strokes are a frame, or passages, in a maze with solid walls

    across = _drawn_across(is_dash[rows], is_mark[rows], cols, rows)
    down = _drawn_across(is_bar[:, cols].T, is_mark[:, cols].T, rows, None)
    cells[::2, 1::2][across] = cells[1::2, ::2][down.T] = cells[::2, ::2] = WALL
    lost = np.argwhere(is_mark & ~np.isin(grid, cells))  # two in one room, or one on a post
    if len(lost) and cells.size > 15:
        raise Crooked(*lost[0])
    return None if len(lost) else cells


def _parts(lines: Lines) -> Lines:
    """Where each line and each space between two starts. What lies outside joins the outermost line."""
    starts = np.column_stack([lines, lines + 1]).ravel()[:-1]
    starts[0] = 0
    return starts


def _drawn_across(
    strokes: NDArray[np.bool_], marks: NDArray[np.bool_], posts: Lines, rows: Lines | None
) -> NDArray[np.bool_]:
    """For each line, which spaces between posts a wall fills. A wall may be short, as in `+ - +`, if all are."""
    length = posts[1] - posts[0] - 1
    inside = (posts[:-1, None] + 1 + np.arange(length)).ravel()
    drawn = strokes[:, inside].reshape(len(strokes), -1, length).sum(axis=2)
    marked = marks[:, inside].reshape(len(strokes), -1, length).any(axis=2)
    broken = np.argwhere((drawn > 0) & (drawn < drawn.max()) & ~marked)
    if len(broken):
        line, space = broken[0]
        raise Crooked(rows[line], posts[space] + 1) if rows is not None else Crooked(posts[space] + 1, 0)
    walls: NDArray[np.bool_] = (drawn > 0) & ~marked
    return walls


def _refuse_if_nearly_even(upright: NDArray[np.bool_]) -> None:
    """One stroke out of line must not turn a drawing of rooms into a grid of characters, with other distances."""
    by_col = upright.sum(axis=0)
    first = int(np.flatnonzero(by_col > 1)[0]) if (by_col > 1).any() else 0
    for pitch in range(8, 2, -1):
        on_line = (np.arange(len(by_col)) - first) % pitch == 0
        if (
            np.count_nonzero(by_col[on_line]) > 2
            and by_col[on_line].all()
            and by_col[on_line].sum() >= NEARLY_ALL * by_col.sum()
        ):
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
