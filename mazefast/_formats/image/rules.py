"""The `rules` pass: the thin lines that plotting tools draw between all tiles are neither walls nor floor.

###########      ###########      A maze has an opening in each line of its walls. So lines that run right across,
#...#...#.#      #.........#      at even steps both ways, are rules. Each pixel of one takes after the tiles at
###########  ->  #...###...#      its sides: a dark rule opens between two light tiles, and a light rule closes
#...#####.#      #...###...#      between two dark ones.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..._base.types import WallBytes
from ..infer.rectangle import Box, whole
from .colours import Mark
from .pixels import as_rgb, from_array

if TYPE_CHECKING:
    from PIL.Image import Image

LEAST_TILES = 3  # along each side
THIN = 4  # times a rule's width, at the least, is a tile's


def without_rules(image: "Image", walls: WallBytes, box: Box, marks: list[Mark]) -> "Image | None":
    """The picture with the rules in `box` painted over, or None if it has none."""
    marked = walls.copy() if marks else walls  # a mark is a tile too, which a light rule may cut off
    for mark in marks:
        marked[mark.box.slices] |= mark.pixels
    for part, rule in dict.fromkeys([(whole(walls), 0), (box, 1), (box, 0)]):
        tiles = (walls if rule else marked)[part.slices]
        if (across := _rules(tiles, rule)) is None or (down := _rules(tiles.T, rule)) is None:
            continue
        if rule or not tiles[np.ix_(across[:, 0] - 1, down[:, 0] - 1)].all():  # or they are streets between blocks
            colours = np.array(as_rgb(image))
            for grid, rules in (colours[part.slices], across), (colours[part.slices].swapaxes(0, 1), down):
                for first, stop in rules.tolist():
                    before, after = grid[first - 2], grid[stop + 1]  # beyond any anti-aliasing
                    is_darker = before.sum(axis=1, keepdims=True) < after.sum(axis=1, keepdims=True)
                    grid[first - 1 : stop + 1] = np.where(is_darker == bool(rule), before, after)
                for edge in (grid, grid[::-1]) if part == whole(walls) else ():  # which may be a rule too
                    edge[: stop - first] = edge[stop - first + 1]
            return from_array(colours)
    return None


def _rules(walls: WallBytes, rule: int) -> NDArray[np.intp] | None:
    """The first row of each rule between tiles, and the row after it."""
    if len(walls) < LEAST_TILES * THIN:
        return None
    # A few columns rule out most rows, and so most pictures.
    rows = np.flatnonzero((walls[:, :: walls.shape[1] // 37 + 1] == rule).all(axis=1))
    if len(rows) < LEAST_TILES - 1:
        return None
    is_ruled = np.zeros(len(walls) + 2, bool)
    is_ruled[[0, -1]], is_ruled[rows + 1] = True, (walls[rows] == rule).all(axis=1)
    tiles = np.flatnonzero(np.diff(is_ruled)).reshape(-1, 2)
    if len(tiles) < LEAST_TILES:
        return None
    sizes, between = tiles[:, 1] - tiles[:, 0], np.column_stack((tiles[:-1, 1], tiles[1:, 0]))
    usual = np.sort(sizes)[len(sizes) // 2]
    rules = between[(THIN * (between[:, 1] - between[:, 0]) <= usual) & (sizes[:-1] > 1) & (sizes[1:] > 1)]
    is_even = np.count_nonzero(np.abs(sizes - usual) <= 1 + usual / 8) >= max(len(sizes) - 2, LEAST_TILES)
    return rules if is_even and len(rules) >= LEAST_TILES - 1 else None
