"""Reads and checks the user's own picture, on which a route is to be drawn."""

import os
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from .._base.types import PathLike

if TYPE_CHECKING:
    from PIL.Image import Image

Background: TypeAlias = "PathLike | Image"


def background_pixels(given: Background, shape: tuple[int, int], scale: int | None) -> NDArray[np.uint8]:
    """A copy in RGB, turned as `load` turns it. It has one pixel for each cell, or else `scale` each way."""
    from PIL.Image import Image

    from .._formats.image.picture import picture_of
    from .._formats.image.pixels import as_rgb, upright

    if isinstance(given, Image):
        image = as_rgb(upright(given))
    elif isinstance(given, str | os.PathLike):
        with open(given, "rb") as file:
            image = picture_of(file.read(), os.fsdecode(given))
    else:
        advice = "; PIL.Image.fromarray makes one" * isinstance(given, np.ndarray)
        raise MazeError(f"background must be a path or a Pillow image, not {type(given).__name__}{advice}")
    (rows, cols), (width, height) = shape, image.size
    zoom = width // cols
    is_multiple = (height, width) == (zoom * rows, zoom * cols) and zoom > 0
    if not is_multiple or zoom not in (1, scale):
        raise MazeError(
            f"the background has the shape {height} x {width}, and the maze {rows} x {cols}; "
            + (f"pass scale={zoom} if a cell is that many pixels wide" if is_multiple else "they must be the same")
        )
    return np.asarray(image)
