"""Pictures made of pixels: PNG and Pillow images. Cell (row, col) is the square at (col, row) times the scale."""

import io
import math
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from .._checks import MAX_CELLS
from .._errors import MazeError
from .._native import paint
from . import inks
from .scene import Scene, strips
from .sizes import scale_of, sizes_of

if TYPE_CHECKING:
    from PIL.Image import Image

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
    paint.shade(scene.walls, field, scene.farthest or 1, inks.FLOOR, inks.NEAREST, pixels)
    return pixels


def painted(scene: Scene) -> NDArray[np.uint8]:
    """The inks of the whole picture."""
    scale, sizes = scale_of(scene), sizes_of(scene)
    pixels = ground(scene, scale)

    def width(cells: float) -> int:
        """In pixels, and odd or even as the scale is, so that the brush is centred on its cell."""
        return max(2 * round((cells - 1) * scale / 2) + scale, 2 - scale % 2)

    if scene.route is not None:
        turns, line, halo = scene.turns(), width(sizes.line), width(sizes.halo)
        if halo > line:
            paint.stroke(pixels, turns, scale, _brush(halo, 2), inks.WALL_TINT, inks.FLOOR_TINT)
        paint.stroke(pixels, turns, scale, _brush(line, 2), inks.WALL_TINT, inks.ROUTE)

    # A thin maze is not to be buried under its own marks.
    mark = width(min(sizes.mark, 2 * min(scene.shape) - 1))
    rim = round(mark / 12)
    for cell, roundness, ink, rim_ink in (scene.start, 2, inks.START, inks.RIM), (scene.goal, 1, inks.GOAL, inks.WALL):
        if cell is not None:
            place = np.array([cell], np.int32)
            paint.stroke(pixels, place, scale, _brush(mark, roundness), rim_ink, rim_ink)
            paint.stroke(
                pixels, place, scale, _brush(mark - 2 * round(rim * 2 ** (1 / roundness - 0.5)), roundness), ink, ink
            )
    return pixels


def _brush(size: int, power: float) -> NDArray[np.int32]:
    """The insets of the rows of a disc (power 2) or a diamond (power 1)."""
    radius = size / 2
    heights = np.abs(np.arange(size) + 0.5 - radius)
    insets = np.floor(radius - (radius**power - heights**power) ** (1 / power) + 0.25)
    return insets.astype(np.int32)


def indexed(pixels: NDArray[np.uint8], heat: bool) -> "Image":
    """A palette image on the same memory. Without heat the palette is short, and a PNG packs two pixels a byte."""
    from PIL import Image

    image = Image.frombuffer("P", pixels.shape[::-1], pixels, "raw", "P", 0, 1)
    image.putpalette(inks.PALETTE[: 256 if heat else inks.NEAREST].tobytes())
    return image


def image(scene: Scene) -> "Image":
    return indexed(painted(scene), scene.field is not None)


def encode(picture: "Image", file: BinaryIO) -> None:
    picture.save(file, "PNG", compress_level=6 if picture.width * picture.height <= QUICK_PIXELS else 3)


def png_bytes(picture: "Image") -> bytes:
    file = io.BytesIO()
    encode(picture, file)
    return file.getvalue()


def write_png(scene: Scene, file: BinaryIO) -> None:
    encode(image(scene), file)


def preview(scene: Scene) -> "Image":
    """The picture, averaged down if it is much larger than a screen."""
    from PIL import Image

    pixels, heat = painted(scene), scene.field is not None
    if max(pixels.shape) <= PREVIEW_SIDE:
        return indexed(pixels, heat)
    # An even factor takes in whole periods of a lattice, where an odd one would beat against it.
    factor = 2 * math.ceil(max(pixels.shape) / PREVIEW_SIDE / 2)
    small = Image.new("RGB", (math.ceil(pixels.shape[1] / factor), math.ceil(pixels.shape[0] / factor)))
    for rows in strips(pixels.shape, factor):
        small.paste(indexed(pixels[rows], heat).convert("RGB").reduce(factor), (0, rows.start // factor))
    return small
