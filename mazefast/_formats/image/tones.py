"""The passes that tell a picture's walls from its floor, by brightness and colour, and find its outer wall."""

import numpy as np

from ..._base.errors import FormatError
from ..._base.types import WallBytes
from ..infer.outline import find_outline
from ..infer.rectangle import Outline, bounds
from ..reading import Reading
from ..request import LITERAL, THRESHOLD
from ..table import Unknown
from . import pixels
from .colours import Mark, find_marks
from .rules import without_rules
from .threshold import HALF, add_faint_lines, dark_pixels, without_shadows


class Picture(Reading):
    patches: list[Mark]  # of colour
    paints: list[WallBytes]
    outline: Outline | None


def find_walls(picture: Picture) -> None:
    image, request = picture.table.source, picture.request
    negative, fixed = request.wall_tone == "light", request.threshold
    picture.patches, picture.paints = [], []
    if request.literal and picture.ends is None:
        picture.ends = (Unknown(f"{LITERAL} looks for no marks or gaps"),) * 2
    if fixed is None and (two_tone := pixels.two_tone_walls(image, negative)) is not None:
        picture.walls = two_tone
        return
    tones = pixels.tones(image, negative)
    is_shaded = fixed is None and not request.literal and pixels.has_greys(tones.brightness)
    if is_shaded:
        tones = tones._replace(brightness=without_shadows(tones.brightness, request))
        picture.walls, threshold = dark_pixels(tones.brightness, request)
    else:
        threshold = HALF if fixed is None else 256 - fixed if negative else fixed
        picture.walls = (tones.brightness < threshold).view(np.uint8)
    if tones.hues is not None and not request.literal:
        picture.patches, picture.paints = find_marks(image, tones, picture.walls, request)
        picture.ends = None if len(picture.patches) == 2 else picture.ends  # drawn on a picture that `save` wrote
    if is_shaded:
        add_faint_lines(tones, threshold, picture.walls, request)
        _check_contrast(tones.brightness, picture.walls, picture.patches)


def _check_contrast(brightness: WallBytes, walls: WallBytes, marks: list[Mark]) -> None:
    if not walls.view(bool).any():
        shaded = brightness < int(brightness.max()) - 48
        for mark in marks:
            mark.open(shaded.view(np.uint8))
        if shaded.mean() > 0.03:
            raise FormatError(f"nothing in the picture stands out as a wall; {THRESHOLD} makes walls of what is darker")


def find_outer_wall(picture: Picture) -> None:
    if picture.ends is None:
        picture.outline = find_outline(picture.walls, cluttered=True)
        if picture.outline and picture.outline.is_sound and picture.outline.gaps:
            return  # which rules would leave none of
        box = picture.outline.box if picture.outline else bounds(picture.walls)
        if box and (image := without_rules(picture.table.source, picture.walls, box, picture.patches)):
            picture.table.source, picture.request.notes[:] = image, []
            picture.request.note("rules", "the lines between all the tiles are neither walls nor floor")
            find_walls(picture)
            picture.outline = find_outline(picture.walls, cluttered=True)
