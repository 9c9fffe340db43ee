"""Draws the route and the marks of its ends onto pixels that are indices into the palette."""

import numpy as np
from numpy.typing import NDArray

from .._native import paint
from .._search.single import distances
from . import palette
from .scene import Line, Scene
from .sizes import RouteWidths, mark_width, route_widths
from .strips import strips

DIAMOND, DISC = 1, 2


def draw_route(pixels: NDArray[np.uint8], scene: Scene, scale: int) -> None:
    widths = route_widths(scene)
    if widths.wash:
        _pour_route(pixels, scene, widths, scale)
    _brush_route(pixels, scene.line(), RouteWidths(1) if widths.wash else widths, scale)


def draw_marks(pixels: NDArray[np.uint8], scene: Scene, scale: int, shrink: int = 1) -> None:
    """A mark that would reach over an edge is moved in. A pixel holds `shrink` cells each way, or a cell `scale`."""
    outer = min(in_pixels(mark_width(scene) / shrink, scale), *pixels.shape)
    for cell, shape, fill, rim in (
        (scene.start, DISC, palette.START, palette.RIM),
        (scene.goal, DIAMOND, palette.GOAL, palette.WALL),
    ):
        if cell is not None:
            corner = np.array([cell]) // shrink * scale + (scale - outer) // 2
            centre = (corner.clip(0, np.subtract(pixels.shape, outer)) + (outer - 1) // 2).astype(np.int32)
            inner = outer - 2 * int(outer / (11 if shape == DISC else 8))
            paint.stroke(pixels, centre, 1, brush(outer, shape), rim, rim)
            paint.stroke(pixels, centre, 1, brush(inner, shape), fill, fill)


def _pour_route(pixels: NDArray[np.uint8], scene: Scene, widths: RouteWidths, scale: int) -> None:
    """Widens a route through open cells only. A shortest route hugs walls, and this shows which side it is on."""
    cells = scene.cells()
    sources = cells[scene.walls[tuple(cells.T)] == 0]
    if len(sources):
        # Unsigned, the -1 of an unreached cell is the farthest of all.
        away = distances(scene.walls, sources, limit=int(widths.wash / 2)).view(np.uint32)
        squares = pixels.reshape(scene.shape[0], scale, scene.shape[1], scale)
        for strip in strips(scene.shape):
            for width, colour in (widths.wash, palette.FLOOR_WASH), (widths.line, palette.ROUTE):
                np.copyto(squares[strip], np.uint8(colour), where=away[strip, None, :, None] <= int(width / 2))


def _brush_route(pixels: NDArray[np.uint8], points: Line, widths: RouteWidths, scale: int) -> None:
    line, halo, glow = (in_pixels(width, scale) for width in (widths.line, widths.halo, widths.glow))
    if line == 1 and glow == scale:  # one red pixel between two white ones would read as white
        line = scale
    if points.dtype != np.int32:  # they lie between the centres of cells
        points, scale = ((points + 0.5) * scale - 0.25).astype(np.int32), 1
    turns = np.asarray(points, np.int32)
    # Wide bands follow the route on a coarser grid, which looks the same and saves repainting at every twist.
    grain = max(1, halo // (4 * scale))
    rough = turns // grain * grain + grain // 2
    if glow > max(halo, line):
        paint.stroke(pixels, rough, scale, brush(glow), palette.WALL_GLOW, palette.RIM)
    if halo > line:
        paint.stroke(pixels, rough, scale, brush(halo), palette.WALL_TINT, palette.FLOOR_TINT)
    paint.stroke(pixels, turns, scale, brush(line), palette.WALL_TINT, palette.ROUTE)


def in_pixels(cells: float, scale: int) -> int:
    """A width that is odd or even as the scale is, so that a brush of that size is centred on its cell."""
    return max(2 * round((cells - 1) * scale / 2) + scale, 2 - scale % 2)


def brush(size: int, power: int = DISC) -> NDArray[np.int32]:
    """How far in each row starts, in the shape |x|**power + |y|**power <= 1. The smallest stay square."""
    radius = size / 2
    heights = np.abs(np.arange(size) + 0.5 - radius)
    insets: NDArray[np.float64] = radius - (radius**power - heights**power) ** (1 / power)
    return (insets + 0.4).astype(np.int32)
