"""Draws the route and the marks of its ends and jumps onto pixels that are indices into the palette."""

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
    _brush_route(pixels, scene.lines(), RouteWidths(1) if widths.wash else widths, scale)


def draw_marks(pixels: NDArray[np.uint8], scene: Scene, scale: int, shrink: int = 1) -> None:
    """A mark that would reach over an edge is moved in. A pixel holds `shrink` cells each way, or a cell `scale`."""
    outer = min(in_pixels(mark_width(scene) / shrink, scale), *pixels.shape)
    for points, shape, rim_share, fill, rim in (
        (scene.rings(), DISC, 4.5, palette.RIM, palette.ROUTE),
        (scene.points(scene.start or ()), DISC, 11, palette.START, palette.RIM),
        (scene.points(scene.goal or ()), DIAMOND, 8, palette.GOAL, palette.WALL),
    ):
        corners = (points * float(scale) + 0.5) // shrink + (scale - outer) // 2
        centres = (corners.clip(0, np.subtract(pixels.shape, outer)) + (outer - 1) // 2).astype(np.int32)
        outline, inside = brush(outer, shape), brush(outer - 2 * int(outer / rim_share), shape)
        for centre in centres[:, None]:
            paint.stroke(pixels, centre, 1, outline, rim, rim)
            paint.stroke(pixels, centre, 1, inside, fill, fill)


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


def _brush_route(pixels: NDArray[np.uint8], lines: list[Line], widths: RouteWidths, scale: int) -> None:
    line, halo, glow = (in_pixels(width, scale) for width in (widths.line, widths.halo, widths.glow))
    if line == 1 and glow == scale:  # one red pixel between two white ones would read as white
        line = scale
    if lines[0].dtype != np.int32:  # they lie between the centres of squares
        lines, scale = [((points + 0.5) * scale - 0.25).astype(np.int32) for points in lines], 1
    # Wide bands follow the route on a coarser grid, which looks the same and saves repainting at every twist.
    rough = max(1, halo // (4 * scale))
    bands = [(glow, rough, palette.WALL_GLOW, palette.RIM)] * (glow > max(halo, line))
    bands += [(halo, rough, palette.WALL_TINT, palette.FLOOR_TINT)] * (halo > line)
    for width, grain, on_wall, on_floor in [*bands, (line, 1, palette.WALL_TINT, palette.ROUTE)]:
        insets = brush(width)
        for points in lines:
            paint.stroke(
                pixels, np.asarray(points, np.int32) // grain * grain + grain // 2, scale, insets, on_wall, on_floor
            )


def in_pixels(cells: float, scale: int) -> int:
    """A width that is odd or even as the scale is, so that a brush of that size is centred on its cell."""
    return max(2 * round((cells - 1) * scale / 2) + scale, 2 - scale % 2)


def brush(size: int, power: int = DISC) -> NDArray[np.int32]:
    """How far in each row starts, in the shape |x|**power + |y|**power <= 1. The smallest stay square."""
    radius = size / 2
    heights = np.abs(np.arange(size) + 0.5 - radius)
    insets: NDArray[np.float64] = radius - (radius**power - heights**power) ** (1 / power)
    return (insets + 0.4).astype(np.int32)
