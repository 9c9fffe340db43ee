"""Pictures made of pixels: PNG and Pillow images. Cell (row, col) is the square at (col, row) times the scale."""

import io
import math
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from .._checks import MAX_CELLS
from .._errors import MazeError
from .._native import paint
from .._route import Route
from .._search.single import distances
from . import palette
from .scene import Scene, strips
from .sizes import RouteWidths, mark_width, route_widths, scale_of

if TYPE_CHECKING:
    from PIL.Image import Image

DIAMOND, DISC = 1, 2
PREVIEW_SIDE = 1600
QUICK_PIXELS = 1 << 22  # above this, a PNG is compressed quickly rather than tightly
_NO_FIELD = np.empty((0, 1), np.int32)


def ground(scene: Scene, scale: int = 1) -> NDArray[np.uint8]:
    """The inks of the walls, the floor and the heat."""
    height, width = scene.shape[0] * scale, scene.shape[1] * scale
    if height * width > MAX_CELLS:
        raise MazeError(
            f"at scale {scale} the picture would be {width:,} by {height:,} pixels, "
            f"over the limit of {MAX_CELLS:,}; use a smaller scale"
        )
    pixels = np.empty((height, width), np.uint8)
    field = _NO_FIELD if scene.field is None else scene.field
    paint.shade(scene.walls, field, scene.farthest, palette.FLOOR, palette.NEAREST, pixels)
    return pixels


def painted(scene: Scene) -> NDArray[np.uint8]:
    """The inks of the whole picture."""
    scale = scale_of(scene)
    pixels = ground(scene, scale)
    if scene.route is not None:
        widths = route_widths(scene, scene.route)
        if widths.wash:
            _pour_route(pixels, scene, scene.route, widths, scale)
        _brush_route(pixels, scene.turns(), RouteWidths(1) if widths.wash else widths, scale)
    for cell, shape, ink, rim in (
        (scene.start, DISC, palette.START, palette.RIM),
        (scene.goal, DIAMOND, palette.GOAL, palette.WALL),
    ):
        if cell is not None:
            place, outer = np.array([cell], np.int32), _in_pixels(mark_width(scene, cell), scale)
            inner = outer - 2 * int(outer / (11 if shape == DISC else 8))
            paint.stroke(pixels, place, scale, _brush(outer, shape), rim, rim)
            paint.stroke(pixels, place, scale, _brush(inner, shape), ink, ink)
    return pixels


def _pour_route(pixels: NDArray[np.uint8], scene: Scene, route: Route, widths: RouteWidths, scale: int) -> None:
    """Widens a route through open cells only. A shortest route hugs walls, and this shows which side it is on."""
    sources = route.cells[scene.walls[tuple(route.cells.T)] == 0]
    if len(sources):
        # Unsigned, the -1 of an unreached cell is the farthest of all.
        away = distances(scene.walls, sources, limit=int(widths.wash / 2)).view(np.uint32)
        squares = pixels.reshape(scene.shape[0], scale, scene.shape[1], scale)
        for strip in strips(scene.shape):
            for width, ink in (widths.wash, palette.FLOOR_WASH), (widths.line, palette.ROUTE):
                np.copyto(squares[strip], np.uint8(ink), where=away[strip, None, :, None] <= int(width / 2))


def _brush_route(pixels: NDArray[np.uint8], turns: NDArray[np.int32], widths: RouteWidths, scale: int) -> None:
    line, halo, glow = (_in_pixels(width, scale) for width in (widths.line, widths.halo, widths.glow))
    if line == 1 and glow == scale:  # one red pixel between two white ones would read as white
        line = scale
    # Wide bands follow the route on a coarser grid, which looks the same and saves repainting at every twist.
    grain = max(1, halo // (4 * scale))
    rough = turns // grain * grain + grain // 2
    if glow > max(halo, line):
        paint.stroke(pixels, rough, scale, _brush(glow, DISC), palette.WALL_GLOW, palette.RIM)
    if halo > line:
        paint.stroke(pixels, rough, scale, _brush(halo, DISC), palette.WALL_TINT, palette.FLOOR_TINT)
    paint.stroke(pixels, turns, scale, _brush(line, DISC), palette.WALL_TINT, palette.ROUTE)


def _in_pixels(cells: float, scale: int) -> int:
    """A width that is odd or even as the scale is, so that a brush of that size is centred on its cell."""
    return max(2 * round((cells - 1) * scale / 2) + scale, 2 - scale % 2)


def _brush(size: int, power: int) -> NDArray[np.int32]:
    """How far in each row starts, in the shape |x|**power + |y|**power <= 1. The smallest stay square."""
    radius = size / 2
    heights = np.abs(np.arange(size) + 0.5 - radius)
    insets: NDArray[np.float64] = radius - (radius**power - heights**power) ** (1 / power)
    return (insets + 0.4).astype(np.int32)


def indexed(pixels: NDArray[np.uint8], heat: bool) -> "Image":
    """A palette image on the same memory. Without heat the palette is short, and a PNG packs two pixels a byte."""
    from PIL import Image

    image = Image.frombuffer("P", pixels.shape[::-1], pixels, "raw", "P", 0, 1)
    image.putpalette(palette.PALETTE[: 256 if heat else palette.NEAREST].tobytes())
    return image


def image(scene: Scene) -> "Image":
    return _in_rgb(painted(scene), shrink=1)


def _in_rgb(pixels: NDArray[np.uint8], shrink: int) -> "Image":
    from PIL import Image

    rgb = Image.new("RGB", (math.ceil(pixels.shape[1] / shrink), math.ceil(pixels.shape[0] / shrink)), None)
    for rows in strips(pixels.shape, shrink):
        rgb.paste(indexed(pixels[rows], heat=True).convert("RGB").reduce(shrink), (0, rows.start // shrink))
    return rgb


def _encode(picture: "Image", file: BinaryIO) -> None:
    picture.save(file, "PNG", compress_level=6 if picture.width * picture.height <= QUICK_PIXELS else 2)


def png_bytes(picture: "Image") -> bytes:
    file = io.BytesIO()
    _encode(picture, file)
    return file.getvalue()


def write_png(scene: Scene, file: BinaryIO) -> None:
    _encode(indexed(painted(scene), scene.field is not None), file)


def preview(scene: Scene) -> "Image":
    """The picture, averaged down if it is much larger than a screen."""
    pixels = painted(scene)
    if max(pixels.shape) <= PREVIEW_SIDE:
        return indexed(pixels, scene.field is not None)
    # An even factor takes in whole periods of a lattice, where an odd one would beat against it.
    return _in_rgb(pixels, shrink=2 * math.ceil(max(pixels.shape) / PREVIEW_SIDE / 2))
