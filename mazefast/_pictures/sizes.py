"""How large to draw things, so that a picture reads well whole on a screen as well as close up."""

import math
from typing import NamedTuple

import numpy as np

from .._types import WallBytes
from .scene import Scene

LEAST_SIDE, LARGEST_SCALE = 800, 48  # pixels: the default scale makes a picture this long, from cells up to this big
SAMPLED_LINES, SAMPLED_LENGTH = 24, 4096


class Sizes(NamedTuple):
    """Widths in cells."""

    line: float  # the route, which fits its corridors
    halo: float  # the least width that still shows when the whole picture is fitted to a screen
    mark: float  # the start and the goal


def scale_of(scene: Scene) -> int:
    return scene.scale or min(math.ceil(LEAST_SIDE / max(scene.shape)), LARGEST_SCALE)


def sizes_of(scene: Scene) -> Sizes:
    side = max(scene.shape)
    line = 0.44
    if scene.route is not None and side / 150 > line:
        line = min(line * corridor_width(scene.walls), side / 150)
    return Sizes(line, side / 300, max(1, side / 50))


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
