"""Grids built to trip a clever search: each defeats some shortcut that pays on ordinary maps."""

from collections.abc import Callable

import numpy as np

from mazefast._base.types import Cell, WallBytes
from mazefast._bench import textbook
from mazefast._bench.workloads import connected_cells, family, generated

Query = tuple[WallBytes, Cell, Cell]  # walls, start, goal


def _to_farthest(walls: WallBytes, start: Cell = (0, 0)) -> Query:
    return walls, start, divmod(int(textbook.field(walls, start).argmax()), walls.shape[1])


def _switchbacks(side: int, width: int) -> WallBytes:
    """One corridor, `width` cells wide, that runs from side to side all the way down."""
    walls = np.zeros((side, side), np.uint8)
    walls[width :: 2 * width + 2, :-width] = 1
    walls[2 * width + 1 :: 2 * width + 2, width:] = 1
    return walls


def _spiral(side: int) -> Query:
    """Nested square rings, each cut below its top left corner and joined there to the next."""
    to_edge = np.minimum(np.arange(side), np.arange(side)[::-1]).astype(np.uint16)
    walls = (np.minimum.outer(to_edge, to_edge) & 1).astype(np.uint8)
    corners = np.arange(0, side // 2 - 1, 2)
    walls[corners + 1, corners] = 1
    walls[corners + 2, corners + 1] = 0
    return _to_farthest(walls)


def _half_maze(side: int) -> Query:
    walls = family("backtracker", side)
    walls[:, side // 2 :] = 0
    return walls, (0, 0), (side - 1, side - 1)


def _diagonal_stripes(side: int) -> Query:
    """Slanting corridors three cells wide, joined at alternate ends, so that no row holds a long open run."""
    walls = np.zeros((side, side), np.uint8)
    for stripe, total in enumerate(range(3, 2 * side - 2, 4)):
        rows = np.arange(max(0, total - side + 1), min(total, side - 1) + 1)
        rows = rows[1:] if stripe % 2 else rows[:-1]
        walls[rows, total - rows] = 1
    return _to_farthest(walls)


def _random39(side: int) -> Query:
    """Just short of the density at which random walls cut the grid into small pieces."""
    walls = generated("random", density=0.39)(side, 1)
    return _to_farthest(walls, connected_cells(walls, 1)[0])


def _walled_in(side: int) -> Query:
    walls = np.zeros((side, side), np.uint8)
    middle = side // 2
    walls[middle - 1 : middle + 2, middle - 1 : middle + 2] = 1
    walls[middle, middle] = 0
    return walls, (0, 0), (middle, middle)


# Each takes a side of at least 5, and has side x side cells.
AWKWARD: dict[str, Callable[[int], Query]] = {
    "serpentine": lambda side: _to_farthest(_switchbacks(side, 1)),
    "upright-serpentine": lambda side: _to_farthest(_switchbacks(side, 1).T.copy()),
    "spiral": _spiral,
    "half-maze": _half_maze,
    "diagonal-stripes": _diagonal_stripes,
    "random39": _random39,
    "wide-corridors": lambda side: _to_farthest(_switchbacks(side, 8)),
    "walled-in": _walled_in,
    "one-row": lambda side: _to_farthest(np.zeros((1, side * side), np.uint8)),
    "one-column": lambda side: _to_farthest(np.zeros((side * side, 1), np.uint8)),
}
