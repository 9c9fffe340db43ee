"""`image`: a pixel is a cell, and dark is a wall."""

import io
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..._errors import FormatError
from ..._maze import Maze
from ..._types import Cell, WallBytes
from ..infer.endpoints import Ends, Unknown, assemble
from ..infer.margin import find_outline
from ..request import Request
from . import pixels
from .colours import Mark, find_marks

if TYPE_CHECKING:
    from PIL.Image import Image

DARK = 128  # brightness below this is a wall
SPLIT_LINE = 310  # the most that two pixels add up to when one black line lies across both
LIGHT = 215

# The PNG text chunk of a saved maze. It has the size, so that it is not believed of a scaled or cropped copy.
NOTE_KEY = "mazefast"
_NOTE = re.compile(r"size (\d{1,10}),(\d{1,10})(?: start (\d{1,10}),(\d{1,10}))?(?: goal (\d{1,10}),(\d{1,10}))?")


def read(data: bytes, request: Request) -> Maze:
    image = pixels.decode(data, request)
    noted = _noted_ends(image)
    two_tone = pixels.two_tone_walls(image)
    walls, marks = _shaded_walls(image) if two_tone is None else (two_tone, [])
    if noted and len(marks) != 2:
        return assemble(walls, *noted)

    outline = find_outline(walls, cluttered=True)
    if outline and (len(marks) != 2 or all(_touches(mark, outline.holds) for mark in marks)):
        outline.close_outside(walls)
        for mark in marks if len(marks) == 2 else ():
            mark.open(walls)
    if len(marks) == 2:
        return assemble(walls, marks[0].centre, marks[1].centre)
    start, goal = outline.ends if outline else (None, None)
    if marks and (start is None or isinstance(start, Unknown)):
        return assemble(walls, marks[0].centre)
    return assemble(walls, start, goal)


def _shaded_walls(image: "Image") -> tuple[WallBytes, list[Mark]]:
    tones = pixels.tones(image)
    brightness = tones.brightness
    walls = (brightness < DARK).view(np.uint8)
    if (brightness - np.uint8(DARK) <= SPLIT_LINE - 2 * DARK).any():
        plain = brightness if tones.hues is None else np.where(tones.hues, np.uint8(255), brightness)
        _mend_split_lines(plain, walls)
        _mend_split_lines(plain.T, walls.T)
    marks = [] if tones.hues is None else find_marks(image, tones, walls)
    if not walls.view(bool).any():
        shaded = brightness < int(brightness.max()) - 48
        for mark in marks:
            mark.open(shaded.view(np.uint8))
        if shaded.mean() > 0.03:
            raise FormatError("nothing in the image is dark enough to be a wall; darken the walls")
    return walls, marks


def _mend_split_lines(brightness: WallBytes, walls: WallBytes) -> None:
    """Anti-aliasing can spread a thin black line over two rows of light grey. The darker one becomes the wall."""
    above, first, second, below = brightness[:-3], brightness[1:-2], brightness[2:-1], brightness[3:]
    split = (above >= LIGHT) & (below >= LIGHT) & (np.minimum(first, second) >= DARK)
    split &= first.astype(np.uint16) + second <= SPLIT_LINE
    walls[1:-2] |= split & (first <= second)
    walls[2:-1] |= split & (first > second)


def _touches(mark: Mark, holds: Callable[[Cell], bool]) -> bool:
    cells = np.argwhere(mark.pixels) + mark.box[:2]
    extremes = cells[[*cells.argmin(axis=0), *cells.argmax(axis=0)]].tolist()
    return any(holds((row, col)) for row, col in [mark.centre, *extremes])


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
