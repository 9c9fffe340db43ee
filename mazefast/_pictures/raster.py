"""Pictures made of pixels. A square cell (row, col) lies at (col, row) times the scale."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._base.types import WallBytes
from .._native import paint
from . import palette
from .hexagons import Hexagons
from .scene import Scene
from .sizes import check_pixels, pixel_shape, scale_of
from .strips import strips
from .strokes import draw_marks, draw_route

if TYPE_CHECKING:
    from PIL.Image import Image

PREVIEW_SIDE = 1600
_NO_FIELD = np.empty((0, 1), np.int32)


def ground(scene: Scene, scale: int = 1) -> NDArray[np.uint8]:
    """The colours of the walls, the floor and the heat, as squares."""
    pixels = np.empty((scene.shape[0] * scale, scene.shape[1] * scale), np.uint8)
    field = _NO_FIELD if scene.field is None else scene.field
    paint.shade(scene.walls, field, scene.farthest, palette.FLOOR, palette.NEAREST, pixels)
    return pixels


def terrain(walls: WallBytes, costs: NDArray[Any]) -> NDArray[np.uint8]:
    """Colours of `palette.TERRAIN`, from the cheapest open cell to the dearest, evenly in the logarithm."""

    def logarithms(rows: slice) -> Any:
        paid = (walls[rows] == 0) & (costs[rows] > 0)
        return np.log(costs[rows], out=np.full(paid.shape, np.nan), where=paid, dtype=float)

    ranges = [(np.fmin.reduce(logs, None), np.fmax.reduce(logs, None)) for logs in map(logarithms, strips(walls.shape))]
    least, most = np.nan_to_num([np.fmin.reduce(ranges, None), np.fmax.reduce(ranges, None)])
    if any(((walls[rows] == 0) & (costs[rows] == 0)).any() for rows in strips(walls.shape)):
        least -= (most - least) / 3 or 1  # which keeps the palest colours for the free cells
    pixels = np.empty(walls.shape, np.uint8)
    for rows in strips(walls.shape):
        above_least = np.fmax(logarithms(rows) - least, 0)
        paint.shade(walls[rows], above_least, most - least, palette.FLOOR, palette.NEAREST, pixels[rows])
    return pixels


def cell_colours(scene: Scene) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The colour of each cell, by its heat or else its cost, and the palette that they index."""
    if scene.costs is not None and scene.field is None:
        return terrain(scene.walls, scene.costs), palette.TERRAIN
    return ground(scene), palette.PALETTE


def backdrop(scene: Scene) -> "Image | None":
    """What shows in place of plain walls and floor: the user's background, or else the costs if there is no heat."""
    from PIL import Image

    if scene.background is not None:
        return Image.fromarray(scene.background)
    return indexed(*cell_colours(scene)) if scene.costs is not None and scene.field is None else None


def indexed(pixels: NDArray[np.uint8], colours: NDArray[np.uint8] = palette.PALETTE) -> "Image":
    """A palette image on the same memory. The colours are RGB or RGBA."""
    from PIL import Image

    image = Image.frombuffer("P", pixels.shape[::-1], pixels, "raw", "P", 0, 1)
    image.putpalette(colours.tobytes(), "RGBA"[: colours.shape[1]])
    return image


def compact_image(scene: Scene) -> "Image":
    """A palette image, unless there is a backdrop. Without heat the palette is short, and a PNG half the size."""
    if scene.hexagons:
        return _of_hexagons(scene, scene.hexagons)
    if under := backdrop(scene):
        return _in_rgb(scene, under, shrink=1)
    return indexed(_painted(scene, False), palette.PALETTE[: palette.NEAREST if scene.field is None else 256])


def image(scene: Scene, shrink: int = 1) -> "Image":
    """An RGB image, in which each pixel is the mean of `shrink` x `shrink`."""
    if scene.hexagons:
        return _of_hexagons(scene, scene.hexagons).convert("RGB").reduce(shrink)
    return _in_rgb(scene, backdrop(scene), shrink)


def preview(scene: Scene) -> "Image":
    """The picture, averaged down if it is much larger than a screen."""
    shrink = shrink_to(PREVIEW_SIDE, max(pixel_shape(scene, scale_of(scene))))
    return compact_image(scene) if shrink == 1 else image(scene, shrink)


def shrink_to(most: int, side: int) -> int:
    """1, or an even factor, which takes in whole periods of a lattice where an odd one would beat against it."""
    return 1 if side <= most else 2 * math.ceil(side / most / 2)


def _checked_scale(scene: Scene) -> int:
    scale = scale_of(scene)
    check_pixels(*pixel_shape(scene, scale), scale, scene.walls.size)
    return scale


def _of_hexagons(scene: Scene, hexagons: Hexagons) -> "Image":
    scale, (cells, colours) = _checked_scale(scene), cell_colours(scene)
    pixels = hexagons.spread(cells, scale, outside=palette.RIM, outline=palette.FLOOR_WASH)
    if scene.route is not None:
        draw_route(pixels, scene, scale)
    draw_marks(pixels, scene, scale)
    colours = colours.copy()
    colours[palette.FLOOR_WASH] = colours[palette.OUTLINE]  # a route would take the outline's own index for a wall
    return indexed(pixels, colours)


def _painted(scene: Scene, over_backdrop: bool) -> NDArray[np.uint8]:
    """The colours of the whole picture. Over a backdrop, whatever is to show through has the floor's."""
    scale = _checked_scale(scene)
    pixels = ground(scene, scale)
    if scene.route is not None:
        draw_route(pixels, scene, scale)
    for rows in strips(pixels.shape) if over_backdrop else ():
        pixels[rows] += (pixels[rows] == palette.WALL) * np.uint8(palette.FLOOR - palette.WALL)
    draw_marks(pixels, scene, scale)
    return pixels


def _in_rgb(scene: Scene, under: "Image | None", shrink: int) -> "Image":
    from PIL import Image

    pixels = _painted(scene, under is not None)
    height, width = pixels.shape
    zoom = 1 if under is None else width // under.width
    rgb = Image.new("RGB", (math.ceil(width / shrink), math.ceil(height / shrink)), None)
    for rows in strips(pixels.shape, shrink):
        if under is None:
            strip = indexed(pixels[rows]).convert("RGB")
        else:
            over = indexed(pixels[rows], np.column_stack([palette.PALETTE, palette.OPACITY])).convert("RGBA")
            box = 0, rows.start / zoom, under.width, rows.stop / zoom
            strip = under.resize(over.size, Image.Resampling.NEAREST, box).convert("RGB")
            strip.paste(over, mask=over)
        rgb.paste(strip.reduce(shrink), (0, rows.start // shrink))
    return rgb
