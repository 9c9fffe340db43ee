"""Pictures for a terminal. A character is about twice as tall as it is wide, so a cell is two, or half of one."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from . import palette, raster
from .hexagons import Hexagons
from .links import LOOSE, links_of
from .scene import Scene
from .strips import strips

MOST_AXIAL_ROWS = 1 << 14  # each is indented further, so the blanks grow with their square

# By a cell's links up, left, down and right, which are its four low bits.
_LINES = ["• ", "╵ ", "╴ ", "╯ ", "╷ ", "│ ", "╮ ", "┤ ", "╶─", "╰─", "──", "┴─", "╭─", "├─", "┬─", "┼─"]
_ROUTE_GLYPHS = np.array(
    ["•" + _LINES[bits % 16][1] if bits & LOOSE else _LINES[bits % 16] for bits in range(2 * LOOSE)]
)
_ASCII = str.maketrans("█·•╵╷│╴╶─╯╮╰╭┤├┴┬┼", "#.*|||---+++++++++")
_UNMARKED = str.maketrans("·•SG", "    ")
_RESET = "\x1b[0m"

# The escape code that sets a colour as the foreground (True) or the background (False).
Escape = Callable[[int, bool], str]


def plain(scene: Scene) -> str:
    """Two characters a cell, with the route as a line from S to G, dotted where it goes diagonally."""
    return "".join(plain_strips(scene))


def plain_strips(scene: Scene) -> Iterator[str]:
    """The plain drawing, some lines at a time."""
    if scene.hexagons:
        yield "\n".join(map("".join, _staggered(scene.hexagons, _glyphs(scene, links_of(scene)), "  ")))
        return
    links = links_of(scene)
    for rows in strips(scene.shape):
        lines = _glyphs(scene, links, rows).view(f"U{2 * scene.shape[1]}").ravel().tolist()
        yield "\n" * bool(rows.start) + "\n".join(lines)


def text_shape(scene: Scene) -> tuple[int, int]:
    """The lines and the columns of the plain drawing."""
    (rows, cols), hexagons = scene.shape, scene.hexagons
    return (2 * rows + 1, 2 * cols) if hexagons and hexagons.has_flat_tops else (rows, round(2 * scene.size[1]))


def _glyphs(scene: Scene, links: NDArray[np.uint8], rows: slice = slice(0, None)) -> NDArray[np.str_]:
    """Two characters for each cell of some rows. Hexagons show their floor, and no line."""
    glyphs: NDArray[np.str_] = np.array(["· " if scene.hexagonal else "  ", "██"])[scene.walls[rows]]
    on_route = links[rows] != 0
    glyphs[on_route] = "• " if scene.hexagonal else _ROUTE_GLYPHS[links[rows][on_route]]
    for cell, letter in (scene.start, "S"), (scene.goal, "G"):
        if cell is not None and 0 <= cell[0] - rows.start < len(glyphs):
            place = cell[0] - rows.start, cell[1]
            glyphs[place] = letter + glyphs[place][1]
    return glyphs


def _staggered(hexagons: Hexagons, pieces: NDArray[Any], blank: str) -> Iterable[Iterable[str]]:
    """The pieces of each line. Half a cell is one character along a row; down a column, each cell takes two lines."""
    if hexagons.layout == "axial" and len(pieces) > MOST_AXIAL_ROWS:
        raise MazeError(f"text takes at most {MOST_AXIAL_ROWS:,} rows of axial hexagons; save an .html instead")
    if not hexagons.has_flat_tops:
        return ([" " * int(2 * hexagons.shift(row)), *line] for row, line in enumerate(pieces))
    lines, cols = np.full((2 * len(pieces) + 1, pieces.shape[1]), blank, object), np.arange(pieces.shape[1])
    tops = 2 * np.arange(len(pieces))[:, None] + (hexagons.shift(cols) > 0)
    lines[tops, cols], lines[tops + 1, cols] = pieces, [[piece.translate(_UNMARKED) for piece in row] for row in pieces]
    return lines


def in_ascii(drawing: str) -> str:
    return drawing.translate(_ASCII)


def _cell_colours(scene: Scene) -> NDArray[np.uint8]:
    cells = raster.ground(scene)
    cells[tuple(scene.cells().T)] = palette.ROUTE
    for cell, colour in (scene.start, palette.START), (scene.goal, palette.GOAL):
        if cell is not None:
            cells[cell] = colour
    return cells


def coloured(scene: Scene, escape: Escape) -> str:
    """The plain drawing, with each cell on a background of its colour."""
    glyphs = _glyphs(scene, links_of(scene))
    glyphs[glyphs == "██"] = "  "
    pens = {
        palette.ROUTE: escape(palette.RIM, True),
        palette.START: escape(palette.RIM, True),
        palette.GOAL: escape(palette.WALL, True),
    }
    codes = np.array([escape(colour, False) + pens.get(colour, "") for colour in range(256)], object)
    pieces = codes[_cell_colours(scene)] + glyphs.astype(object)
    return _lines(_staggered(scene.hexagons, pieces, _RESET + "  ") if scene.hexagons else pieces)


def compact(scene: Scene, escape: Escape) -> str:
    """Half a character a square: the upper one is the foreground of a half block, and the lower its background."""
    cells = _cell_colours(scene)
    uppers = np.array([escape(colour, True) + "▀" for colour in range(256)], object)[cells[::2]]
    lowers = np.array([escape(colour, False) for colour in range(256)], object)[cells[1::2]]
    uppers[: len(lowers)] = lowers + uppers[: len(lowers)]
    return _lines(uppers)


def _lines(pieces: Iterable[Iterable[str]]) -> str:
    return "\n".join("".join(line) + _RESET for line in pieces)
