"""Still images as PNG, JPEG and WebP, by Pillow's encoders."""

import base64
import io
import math
from typing import TYPE_CHECKING, BinaryIO

from .._base.errors import MazeError
from .palette import FLOOR, PALETTE

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WebP"}
LONGEST_SIDE = {"JPEG": 65_500, "WebP": 16_383}
QUICK_PIXELS = 1 << 22  # above this, an image is compressed quickly rather than tightly

# The head of a PNG picture has one of these: the start of its palette, or for lack of one a text chunk.
_SOFTWARE = b"Software\0mazefast"
PNG_SIGNS = PALETTE[: FLOOR + 1].tobytes(), _SOFTWARE


def check_size(width: int, height: int, format: str) -> None:
    if max(width, height) > LONGEST_SIDE.get(format, math.inf):
        raise MazeError(
            f"a {format} file holds at most {LONGEST_SIDE[format]:,} pixels a side, and the picture is "
            f"{width:,} by {height:,}; save a .png"
        )


def write_image(image: "Image", file: BinaryIO, format: str) -> None:
    """A WebP is lossless, unless it holds a photograph."""
    check_size(*image.size, format)
    quick = image.width * image.height > QUICK_PIXELS
    if format == "PNG":
        from PIL.PngImagePlugin import PngInfo

        chunks = PngInfo()
        if image.mode != "P":
            chunks.add(b"tEXt", _SOFTWARE)
        image.save(file, format, compress_level=2 if quick else 6, pnginfo=chunks)
    elif format == "JPEG":
        image.convert("RGB").save(file, format, quality=92, subsampling=0)  # a thin red line needs its full colour
    elif is_photograph(image):
        image.save(file, format, quality=90, method=0 if quick else 4)
    else:
        image.convert("RGB").save(file, format, lossless=True, quality=25, method=0 if quick else 2)


def encoded(image: "Image", format: str = "PNG") -> bytes:
    file = io.BytesIO()
    write_image(image, file, format)
    return file.getvalue()


def data_url(image: "Image") -> str:
    """An address that holds the image itself, for SVG and HTML."""
    format = "JPEG" if is_photograph(image) and max(image.size) <= LONGEST_SIDE["JPEG"] else "PNG"
    return f"data:image/{format.lower()};base64,{base64.b64encode(encoded(image, format)).decode()}"


def is_photograph(image: "Image") -> bool:
    """Whether it has more colours than drawings do."""
    return image.mode == "RGB" and image.getcolors(4096) is None
