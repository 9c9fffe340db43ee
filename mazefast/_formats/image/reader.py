"""`image`: a pixel is a cell. As a picture, dark is a wall; as costs, its grey value counts as it is stored."""

import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..._base.errors import FormatError
from ..._values.maze import Maze
from ..request import Request
from ..table import Ends, Table
from . import pixels

if TYPE_CHECKING:
    from PIL.Image import Image

# The PNG text chunk of a saved maze. It has the size, so that it is not believed of a scaled or cropped copy.
NOTE_KEY = "mazefast"
_NOTE = re.compile(r"size (\d{1,10}),(\d{1,10})(?: start (\d{1,10}),(\d{1,10}))?(?: goal (\d{1,10}),(\d{1,10}))?")


def parse(data: bytes, request: Request) -> Table:
    image = pixels.decode(data, request)
    return _as_stored(image, data) if request.costs else table_of(pixels.upright(image))


def table_of(image: "Image") -> Table:
    return Table("image", "pixels", np.empty(image.size[::-1], "V0"), ends=_noted_ends(image), source=image)


def _as_stored(image: "Image", data: bytes) -> Table:
    """Pillow stretches the range of a PGM, or of a PNG with few bits, to its own. That loses nothing, and is undone."""
    values, no_data = pixels.grey_samples(image)
    if not pixels.is_grey(image):
        channels = np.asarray(image.convert("RGB"))
        if (coloured := (channels != channels[..., :1]).any(axis=2)).any():
            row, col = divmod(int(coloured.argmax()), image.width)
            raise FormatError(f"pixel ({row}, {col}) is coloured, and an image of costs must be grey")
    stored = white = 65535 if image.mode.startswith("I") else 255
    if image.format == "PNG" and image.mode != "P":
        stored = 2 ** data[24] - 1
    elif image.format == "PPM" and (header := re.match(rb"P[2356](?:(?:\s|#[^\r\n]*+)++(\d++)){3}", data)):
        stored = int(header[1])
    if image.mode == "1" or stored > white:
        raise FormatError("costs cannot be read from this kind of image; save it as plain grey, of 8 or 16 bits")
    if stored != white:
        values = np.rint(values * (stored / white)).astype(values.dtype)
    return Table("image", "numbers", values, no_data=no_data)


def _noted_ends(image: "Image") -> Ends | None:
    note = _NOTE.fullmatch(str(image.info.get(NOTE_KEY)))
    if note is None or (int(note[2]), int(note[1])) != image.size:
        return None
    start, goal = ((int(note[at]), int(note[at + 1])) if note[at] else None for at in (3, 5))
    return start, goal


def write(maze: Maze) -> Iterator[bytes]:
    from PIL import Image, PngImagePlugin

    facts = {"size": maze.shape, "start": maze.start, "goal": maze.goal}
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text(NOTE_KEY, " ".join(f"{name} {pair[0]},{pair[1]}" for name, pair in facts.items() if pair))
    file = io.BytesIO()
    Image.frombytes("1", maze.shape[::-1], (~np.packbits(maze._bytes, axis=1)).data).save(file, "PNG", pnginfo=chunks)
    yield file.getvalue()
