"""Pictures for a terminal. A character is about twice as tall as it is wide, so a cell is two, or half of one."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from . import inks, raster
from .scene import Scene, strips

UP, LEFT, DOWN, RIGHT, ON_ROUTE = 1, 2, 4, 8, 16
# A route's cell is ON_ROUTE plus its links. One that a diagonal step or a jump touches has none, and is a dot.
_LINES = ["••", "╵ ", "╴ ", "╯ ", "╷ ", "│ ", "╮ ", "┤ ", "╶─", "╰─", "──", "┴─", "╭─", "├─", "┬─", "┼─"]
_GLYPHS = ["  ", "██", "S ", "S─", "G ", "G─", *["  "] * 10, *_LINES]
_START, _GOAL = 2, 4
_ASCII = str.maketrans("█•╵╷│╴╶─╯╮╰╭┤├┴┬┼", "#*|||---+++++++++")
_RESET = "\x1b[0m"

# The escape code that sets an ink as the foreground (True) or the background (False).
Escape = Callable[[int, bool], str]


def plain(scene: Scene) -> str:
    """Two characters a cell, with the route as a line from S to G."""
    codes = scene.walls.copy()
    if scene.route is not None:
        _link(codes, scene.route.cells)
    for cell, mark in (scene.start, _START), (scene.goal, _GOAL):
        if cell is not None:
            codes[cell] = mark + bool(codes[cell] & RIGHT)
    glyphs = np.array(_GLYPHS)
    lines = (glyphs[codes[rows]].view(f"U{2 * scene.shape[1]}").ravel().tolist() for rows in strips(scene.shape))
    return "\n".join("\n".join(strip) for strip in lines)


def in_ascii(drawing: str) -> str:
    return drawing.translate(_ASCII)


def _link(codes: NDArray[np.uint8], cells: NDArray[np.int32]) -> None:
    codes[tuple(cells.T)] = ON_ROUTE
    steps = np.diff(cells, axis=0)
    for step, out, back in ((-1, 0), UP, DOWN), ((0, -1), LEFT, RIGHT), ((1, 0), DOWN, UP), ((0, 1), RIGHT, LEFT):
        taken = (steps == step).all(axis=1)
        codes[tuple(cells[:-1][taken].T)] |= out
        codes[tuple(cells[1:][taken].T)] |= back
    unlinked = np.abs(steps).sum(axis=1) > 1
    codes[tuple(cells[:-1][unlinked].T)] = codes[tuple(cells[1:][unlinked].T)] = ON_ROUTE


def _cell_inks(scene: Scene) -> NDArray[np.uint8]:
    cells = raster.ground(scene)
    if scene.route is not None:
        cells[tuple(scene.route.cells.T)] = inks.ROUTE
    for cell, ink in (scene.start, inks.START), (scene.goal, inks.GOAL):
        if cell is not None:
            cells[cell] = ink
    return cells


def coloured(scene: Scene, escape: Escape) -> str:
    """Two characters a cell, on a background of its colour."""
    letters = {inks.START: escape(inks.RIM, True) + "S ", inks.GOAL: escape(inks.WALL, True) + "G "}
    blocks = np.array([escape(ink, False) + letters.get(ink, "  ") for ink in range(256)], object)
    return _lines(blocks[_cell_inks(scene)])


def compact(scene: Scene, escape: Escape) -> str:
    """Half a character a cell: the upper one is the foreground of a half block, and the lower its background."""
    cells = _cell_inks(scene)
    uppers = np.array([escape(ink, True) + "▀" for ink in range(256)], object)[cells[::2]]
    lowers = np.array([escape(ink, False) for ink in range(256)], object)[cells[1::2]]
    uppers[: len(lowers)] = lowers + uppers[: len(lowers)]
    return _lines(uppers)


def _lines(pieces: NDArray[np.object_]) -> str:
    return "\n".join("".join(line) + _RESET for line in pieces)
