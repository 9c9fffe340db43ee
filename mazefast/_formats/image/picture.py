"""The user's picture as the reader sees it, a pixel for each cell, for a route to be drawn on."""

import io
from typing import TYPE_CHECKING

from ..._base.errors import FormatError
from ..._base.types import MAX_CELLS
from ..request import Request
from ..sniff import is_ros_map
from ..source import fetch
from ..text import as_utf8
from . import pixels, ros

if TYPE_CHECKING:
    from PIL.Image import Image


def picture_of(data: bytes, path: str | None) -> "Image":
    """The content of an image file in RGB; of a ROS map's YAML, the image that it names."""
    request = Request(path, max_cells=MAX_CELLS)
    try:
        data = fetch(io.BytesIO(data), request)
        if is_ros_map(data):
            return pixels.as_rgb(ros.image_of(as_utf8(data), request))
        return pixels.as_rgb(pixels.upright(pixels.decode(data, request)))
    except FormatError as error:
        error.path = path
        raise
