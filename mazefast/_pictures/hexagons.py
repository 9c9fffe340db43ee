r"""Where the hexagons of a layout lie, in units of the distance between two neighbouring centres.

 / \ / \          This is "odd-r". Its lines are the rows, PITCH apart, and each is shifted along itself: every
|0,0|0,1|         other one by half a cell, or under "axial" each by half a cell more than the last. "odd-q" and
 \ / \ / \        "even-q" are the same with the axes swapped, so that their lines are the columns and their
  |1,0|1,1|       hexagons have flat tops.
   \ / \ /
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .strips import strips

RADIUS = 1 / math.sqrt(3)  # from a centre to a corner
PITCH = 1.5 * RADIUS
OUTLINE_SCALE = 8  # pixels to a cell, from which each has an outline


class Hexagons(NamedTuple):
    layout: str
    shape: tuple[int, int]

    @property
    def has_flat_tops(self) -> bool:
        return self.layout.endswith("q")

    def _swapped(self, pair: Any) -> Any:
        """(line, place in it) for (row, col), and the other way."""
        return pair[::-1] if self.has_flat_tops else pair

    def shift(self, lines: Any) -> Any:
        return lines / 2 if self.layout == "axial" else (lines + self.layout.startswith("even")) % 2 / 2

    def size(self) -> tuple[float, float]:
        """The height and the width of the picture."""
        lines, places = self._swapped(self.shape)
        spare = self.shift(lines - 1) if self.layout == "axial" else 0.5
        height, width = self._swapped(((lines - 1) * PITCH + 2 * RADIUS, places + spare))
        return height, width

    def centres(self, cells: NDArray[np.integer]) -> NDArray[np.float64]:
        """(y, x) for each of some cells."""
        lines, places = self._swapped(cells.T)
        return np.column_stack(self._swapped((lines * PITCH + RADIUS, places + 0.5 + self.shift(lines))))

    def corners(self) -> NDArray[np.float64]:
        """(y, x) from a centre to each corner in turn."""
        angles = np.arange(6) * math.pi / 3
        return np.column_stack(self._swapped((RADIUS * np.cos(angles), RADIUS * np.sin(angles))))

    def _cells_at(self, y: NDArray[np.float64], x: NDArray[np.float64]) -> NDArray[np.intp]:
        """The flat number of the cell at each point, or -1."""
        depth, along = self._swapped((y, x))
        lines = (depth // PITCH).astype(np.intp)
        # The top of each band is a zigzag, above which lie the tips of the line before.
        lines = lines - (depth - lines * PITCH < RADIUS * np.abs((along - self.shift(lines)) % 1 - 0.5))
        rows, cols = self._swapped((lines, np.floor(along - self.shift(lines)).astype(np.intp)))
        inside = (rows >= 0) & (rows < self.shape[0]) & (cols >= 0) & (cols < self.shape[1])
        return np.where(inside, rows * self.shape[1] + cols, -1)

    def spread(self, grid: NDArray[Any], scale: int, outside: int, outline: int | None = None) -> NDArray[Any]:
        """For each pixel, the value of its cell."""
        height, width = (math.ceil(length * scale) for length in self.size())
        pixels, x = np.empty((height, width), grid.dtype), (np.arange(-1, width) + 0.5) / scale
        for rows in strips(pixels.shape):
            around = self._cells_at((np.arange(rows.start - 1, rows.stop)[:, None] + 0.5) / scale, x)
            cells = around[1:, 1:]
            pixels[rows] = np.where(cells < 0, outside, grid.take(cells))
            if outline is not None and scale >= OUTLINE_SCALE:
                pixels[rows][(cells != around[:-1, 1:]) | (cells != around[1:, :-1])] = outline
        return pixels
