"""Pictures for a terminal. A character is about twice as tall as it is wide, so a cell is two, or half of one."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from . import palette, raster
from .links import LOOSE, links_of
from .scene import Scene
from .strips import strips

# By a cell's links up, left, down and right, which are its four low bits.
_LINES = ["• ", "╵ ", "╴ ", "╯ ", "╷ ", "│ ", "╮ ", "┤ ", "╶─", "╰─", "──", "┴─", "╭─", "├─", "┬─", "┼─"]
_ROUTE_GLYPHS = np.array(
    ["•" + _LINES[bits % 16][1] if bits & LOOSE else _LINES[bits % 16] for bits in range(2 * LOOSE)]
)
_ASCII = str.maketrans("█•╵╷│╴╶─╯╮╰╭┤├┴┬┼", "#*|||---+++++++++")
_RESET = "\x1b[0m"

# The escape code that sets a colour as the foreground (True) or the background (False).
Escape = Callable[[int, bool], str]


def plain(scene: Scene) -> str:
    """Two characters a cell, with the route as a line from S to G, dotted where it goes diagonally."""
    return "".join(plain_strips(scene))


def plain_strips(scene: Scene) -> Iterator[str]:
    """The plain drawing, some lines at a time."""
    links = links_of(scene)
    for rows in strips(scene.shape):
        glyphs = np.array(["  ", "██"])[scene.walls[rows]]
        on_route = links[rows] != 0
        glyphs[on_route] = _ROUTE_GLYPHS[links[rows][on_route]]
        for cell, letter in (scene.start, "S"), (scene.goal, "G"):
            if cell is not None and rows.start <= cell[0] < rows.stop:
                place = cell[0] - rows.start, cell[1]
                glyphs[place] = letter + glyphs[place][1]
        yield "\n" * bool(rows.start) + "\n".join(glyphs.view(f"U{2 * scene.shape[1]}").ravel().tolist())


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
    glyphs = np.array(plain(scene).replace("█", " ").split("\n")).view("U2").reshape(scene.shape)
    pens = {
        palette.ROUTE: escape(palette.RIM, True),
        palette.START: escape(palette.RIM, True),
        palette.GOAL: escape(palette.WALL, True),
    }
    codes = np.array([escape(colour, False) + pens.get(colour, "") for colour in range(256)], object)
    return _lines(codes[_cell_colours(scene)] + glyphs.astype(object))


def compact(scene: Scene, escape: Escape) -> str:
    """Half a character a cell: the upper one is the foreground of a half block, and the lower its background."""
    cells = _cell_colours(scene)
    uppers = np.array([escape(colour, True) + "▀" for colour in range(256)], object)[cells[::2]]
    lowers = np.array([escape(colour, False) for colour in range(256)], object)[cells[1::2]]
    uppers[: len(lowers)] = lowers + uppers[: len(lowers)]
    return _lines(uppers)


def _lines(pieces: NDArray[np.object_]) -> str:
    return "\n".join("".join(line) + _RESET for line in pieces)
