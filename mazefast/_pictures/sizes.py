"""How large to draw things, so that a picture reads well whole on a screen as well as close up."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from .._base.types import WallBytes
from .scene import Scene

LEAST_SIDE, LARGEST_SCALE = 800, 48  # pixels: the default scale makes a picture this long, from cells up to this big
MAX_PIXELS = 1 << 28  # which take 1.3 GB to draw in RGB
SMALL_SIDE = 64  # cells: in a maze up to this long, the route and the marks keep within their own cells
LARGE_SIDE = 160  # cells: in a longer one, a cell is too small on a screen to hold the route
LINE_SHARE = 0.44  # of a corridor's width
SAMPLES, REACH = 64, 1024  # how many cells of a route to look around, and how far


class RouteWidths(NamedTuple):
    """The bands of a route, in cells. They are laid widest first, and one no wider than the next is left out."""

    line: float  # solid
    halo: float = 0  # reddish, and the least that still shows when the whole picture is fitted to a screen
    glow: float = 0  # pale, to part the route from heat, or from walls so fine that they blur into a middle tone
    wash: float = 0  # in wide corridors, in place of those two; both it and the line then stop at walls

    @property
    def plain_line(self) -> float:
        """For a picture that has one line and no bands."""
        return 0.7 * self.line if self.wash else max(self.line, 0.8 * self.halo)


def scale_of(scene: Scene) -> int:
    if scene.background is not None:
        return scene.scale or 1
    least = 2 if scene.hexagonal and math.prod(scene.size) <= MAX_PIXELS / 16 else 1  # their rows are under 1 apart
    return scene.scale or min(max(math.ceil(LEAST_SIDE / max(scene.size)), least), LARGEST_SCALE)


def pixel_shape(scene: Scene, scale: int) -> tuple[int, int]:
    height, width = scene.size
    return math.ceil(height * scale), math.ceil(width * scale)


def check_pixels(height: int, width: int, scale: int, cells: int) -> None:
    """Refuse a huge picture before it is drawn. A grid of more cells than the limit may have a pixel for each."""
    if height * width > max(MAX_PIXELS, cells):
        raise MazeError(
            f"at scale {scale} the picture would be {width:,} by {height:,} pixels, over the limit of {MAX_PIXELS:,}; "
            + ("use a smaller scale" if scale > 1 else "save an .html, which draws only what is in view")
        )


def route_widths(scene: Scene) -> RouteWidths:
    """For a scene that has a route."""
    side = max(scene.size)
    if side <= SMALL_SIDE:
        return RouteWidths(LINE_SHARE)
    halo, corridor = side / 280, 1 if scene.hexagonal else corridor_width(scene.walls, scene.cells())
    line = max(LINE_SHARE, min(side / 200, 1), min(LINE_SHARE * corridor, side / 130))
    if scene.centred is not None and corridor >= 2 * halo:  # it touches no wall, so it needs no ribbon to show its side
        line = max(line, halo)
        return RouteWidths(line, glow=0 if scene.field is None else 1.5 * line)
    if side > LARGE_SIDE and max(4, 2 * halo) <= corridor <= side / 5:
        line = max(3, min(0.7 * corridor, side / 80))
        return RouteWidths(line, wash=min(1.4 * corridor, side / 18) if scene.field is None else 1.8 * line)
    if side > LARGE_SIDE and corridor < 2 * halo:
        return RouteWidths(line, halo, glow=max(line, halo) + 0.8 * halo)
    return RouteWidths(line, halo, glow=0 if scene.field is None else 1)


def mark_width(scene: Scene) -> float:
    """The width in cells of the mark on a start or goal: one cell, unless that would be too small to find."""
    return max(1, min(1 + (max(scene.size) - SMALL_SIDE) / 40, *scene.size))


def corridor_width(walls: WallBytes, route: NDArray[np.int32]) -> int:
    """How wide the way is along most of a route: at a sample of its cells, the shorter of the two open runs."""
    cells = route[:: len(route) // SAMPLES | 1]  # an odd stride meets both the rooms and the doors of a lattice
    strides = np.arange(1, max(walls.shape) // 4 + 2)[:REACH]

    def open_cells(down: int, across: int) -> NDArray[np.intp]:
        rows, cols = cells[:, :1] + down * strides, cells[:, 1:] + across * strides
        outside = (rows < 0) | (rows >= walls.shape[0]) | (cols < 0) | (cols >= walls.shape[1])
        blocked = outside | (walls[rows % walls.shape[0], cols % walls.shape[1]] != 0)
        return np.where(blocked.any(axis=1), blocked.argmax(axis=1), len(strides))

    widths = 1 + np.minimum(open_cells(-1, 0) + open_cells(1, 0), open_cells(0, -1) + open_cells(0, 1))
    return int(np.sort(widths)[len(widths) // 3])
