"""How large to draw things, so that a picture reads well whole on a screen as well as close up."""

import math
from typing import NamedTuple

import numpy as np

from .._types import Cell, WallBytes
from .scene import Scene

LEAST_SIDE, LARGEST_SCALE = 800, 48  # pixels: the default scale makes a picture this long, from cells up to this big
LINE_SHARE = 0.44  # of a corridor's width
SAMPLED_LINES, SAMPLED_LENGTH = 24, 4096


class RouteWidths(NamedTuple):
    """The bands of a route in cells. They are laid widest first, and one no wider than the next is left out."""

    glow: float  # pale, to part the route from heat, or from walls so fine that they blur into a middle tone
    halo: float  # reddish, and the least that still shows when the whole picture is fitted to a screen
    line: float  # solid, and sized for its corridors


def scale_of(scene: Scene) -> int:
    return scene.scale or min(math.ceil(LEAST_SIDE / max(scene.shape)), LARGEST_SCALE)


def route_widths(scene: Scene) -> RouteWidths:
    side = max(scene.shape)
    halo, widest_line = side / 280, side / 130
    corridor = corridor_width(scene.walls) if widest_line > LINE_SHARE else 1
    line = max(LINE_SHARE, min(side / 200, 1), min(LINE_SHARE * corridor, widest_line))
    if 2 * corridor < halo:
        return RouteWidths(1.8 * halo, halo, line)
    # Where cells are small, heat beside the line would only muddy it.
    return RouteWidths(1 if scene.field is not None and side > 64 else 0, halo, line)


def mark_width(scene: Scene, cell: Cell) -> float:
    """The width in cells of the mark on a start or goal: one cell, unless that would be too small to find."""
    width = max(scene.shape) / 56
    edges = sum(min(place, length - 1 - place) < width / 4 for place, length in zip(cell, scene.shape, strict=True))
    if width > 2:
        width *= math.sqrt(2) ** edges  # each edge of the picture cuts off half
    return max(1, min(width, 2 * min(scene.shape) - 1))


def corridor_width(walls: WallBytes) -> float:
    """The typical width of a corridor, from the open runs along a sample of rows and columns."""
    runs = []
    for grid in (walls, walls.T):
        lines = grid[np.linspace(0, len(grid) - 1, SAMPLED_LINES + 2, dtype=int)[1:-1], :SAMPLED_LENGTH]
        edges = np.flatnonzero(np.diff(lines, prepend=1, append=1))
        runs.append(edges[1::2] - edges[::2])
    lengths = np.sort(np.concatenate(runs))
    # A line crosses a corridor or runs along it, so the width is among the shorter runs.
    return float(lengths[len(lengths) // 3]) if len(lengths) else 1.0
