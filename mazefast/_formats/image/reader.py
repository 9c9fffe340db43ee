"""`image`: a pixel is a cell, and dark is a wall."""

import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..._base.errors import FormatError
from ..._base.types import WallBytes
from ..._values.maze import Maze
from ..infer.endpoints import Ends, Unknown, assemble
from ..infer.outline import find_outline
from ..infer.rectangle import Outline, bounds, box_outline, whole
from ..request import Request
from . import pixels
from .colours import Mark, find_marks
from .ends import settle
from .threshold import HALF, add_faint_lines, dark_pixels, without_shadows

if TYPE_CHECKING:
    from PIL.Image import Image

LEAST_FLOOR, MOST_WALL = 0.3, 0.6  # of the picture of a maze

# The PNG text chunk of a saved maze. It has the size, so that it is not believed of a scaled or cropped copy.
NOTE_KEY = "mazefast"
_NOTE = re.compile(r"size (\d{1,10}),(\d{1,10})(?: start (\d{1,10}),(\d{1,10}))?(?: goal (\d{1,10}),(\d{1,10}))?")


def read(data: bytes, request: Request) -> Maze:
    image = pixels.decode(data, request)
    walls, marks = _walls_and_marks(image, request)
    noted = _noted_ends(image)
    if noted and len(marks) != 2:
        return assemble(walls, *noted)
    if request.literal:
        return assemble(walls, *[Unknown("--literal looks for no marks or gaps")] * 2)
    outline, query = find_outline(walls, cluttered=True), request.query
    is_settled = request.wall_tone or (query.start and query.goal)
    if not is_settled and _is_negative(image, walls, marks, outline):
        request.note("tone", "the walls seem to be light on dark", "--wall light reads them so")
        return assemble(walls, *[Unknown("the walls seem to be light on dark, which --wall light reads")] * 2)
    return assemble(walls, *settle(walls, outline, marks, request))


def _walls_and_marks(image: "Image", request: Request) -> tuple[WallBytes, list[Mark]]:
    negative, fixed = request.wall_tone == "light", request.threshold
    if fixed is None and (two_tone := pixels.two_tone_walls(image, negative)) is not None:
        return two_tone, []
    tones = pixels.tones(image, negative)
    is_shaded = fixed is None and not request.literal and pixels.has_greys(tones.brightness)
    if is_shaded:
        tones = tones._replace(brightness=without_shadows(tones.brightness, request))
        walls, threshold = dark_pixels(tones.brightness, request)
    else:
        threshold = HALF if fixed is None else 256 - fixed if negative else fixed
        walls = (tones.brightness < threshold).view(np.uint8)
    marks = [] if tones.hues is None or request.literal else find_marks(image, tones, walls, request)
    if is_shaded:
        add_faint_lines(tones, threshold, walls, request)
        _check_contrast(tones.brightness, walls, marks)
    return walls, marks


def _check_contrast(brightness: WallBytes, walls: WallBytes, marks: list[Mark]) -> None:
    if not walls.view(bool).any():
        shaded = brightness < int(brightness.max()) - 48
        for mark in marks:
            mark.open(shaded.view(np.uint8))
        if shaded.mean() > 0.03:
            raise FormatError(
                "nothing in the picture stands out as a wall; --threshold N makes walls of what is darker"
            )


def _is_negative(image: "Image", walls: WallBytes, marks: list[Mark], outline: Outline | None) -> bool:
    """Whether the picture makes a better maze with light for wall."""
    if len(marks) == 2:
        return all(_is_walled_in(mark, walls) for mark in marks)
    if outline and outline.is_sound and outline.outside is None and len(outline.gaps) + len(marks) >= 2:
        return False
    dark = np.count_nonzero(walls) / walls.size
    if not dark and image.has_transparency_data:  # white lines, for a dark page
        return bool(pixels.tones(image, negative=True).brightness.min() < HALF) and not marks
    if dark < LEAST_FLOOR:
        return False
    light: WallBytes = np.bitwise_xor(walls, 1)
    outline = find_outline(light, cluttered=True) if dark > MOST_WALL else _clean_rectangle(light)
    return outline is not None and len(outline.gaps) == 2


def _clean_rectangle(walls: WallBytes) -> Outline | None:
    outline = (box := bounds(walls)) and box_outline(walls, box)
    return outline if outline and outline.is_sound else None


def _is_walled_in(mark: Mark, walls: WallBytes) -> bool:
    """Whether a mark lies on dark ground, which it would not if dark were wall."""
    if min(mark.box.shape) < 3 or mark.box == whole(walls):
        return False
    ring = mark.box.ring(walls)
    return ring.count(1) == len(ring)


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
