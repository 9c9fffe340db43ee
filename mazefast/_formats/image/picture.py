"""The user's picture as the reader sees it, a pixel for each cell, for a route to be drawn on."""

import io
from typing import TYPE_CHECKING

from ..._base.errors import FormatError
from ..._base.types import MAX_CELLS
from ..request import Request
from ..source import fetch
from ..text import as_utf8
from . import pixels, ros

if TYPE_CHECKING:
    from PIL.Image import Image


def picture_of(data: bytes, path: str | None) -> "Image":
    """The content of an image file in RGB; of a ROS map's YAML, the image that it names."""
    request = Request(path, max_cells=MAX_CELLS)
    try:
        data = fetch(io.BytesIO(data), request, lambda start: None)
        if ros.is_map(data):
            data = ros.image_bytes(as_utf8(data), request)
        return as_rgb(pixels.decode(data, request))
    except FormatError as error:
        error.path = path
        raise


def as_rgb(image: "Image") -> "Image":
    """A new image: turned as its EXIF says, in 8 bits a channel, and laid over white."""
    from PIL import Image, ImageOps

    image = ImageOps.exif_transpose(image)
    if (grey := pixels.plain_grey(image)) is not None:
        return Image.fromarray(grey).convert("RGB")
    if not image.has_transparency_data:
        return image.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
