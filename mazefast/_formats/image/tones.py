"""The passes that tell a picture's walls from its floor: by brightness and colour, and then by `polarity`."""

import numpy as np

from ..._base.errors import FormatError
from ..._base.types import WallBytes
from ..infer.outline import find_outline
from ..infer.polarity import View, is_turned
from ..infer.rectangle import Outline, bounds, box_outline, whole
from ..reading import Reading
from ..request import LITERAL, THRESHOLD
from ..table import Unknown, is_cell
from . import pixels
from .colours import Mark, find_marks
from .rules import without_rules
from .threshold import HALF, add_faint_lines, dark_pixels, without_shadows

LEAST_FLOOR, MOST_WALL = 0.3, 0.6  # of the picture of a maze


class Picture(Reading):
    patches: list[Mark]  # of colour
    outline: Outline | None


def find_walls(picture: Picture) -> None:
    image, request = picture.table.source, picture.request
    negative, fixed = request.wall_tone == "light", request.threshold
    picture.patches = []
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
        picture.patches = find_marks(image, tones, picture.walls, request)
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
        if box and (image := without_rules(picture.table.source, picture.walls, box)):
            picture.table.source, picture.request.notes[:] = image, []
            picture.request.note("rules", "the lines between all the tiles are neither walls nor floor")
            find_walls(picture)
            picture.outline = find_outline(picture.walls, cluttered=True)


def check_polarity(picture: Picture) -> None:
    request = picture.request
    if picture.ends is None and request.wall_tone is None and _is_negative(picture):
        request.wall_tone = "light"
        request.notes[:-1] = []
        find_walls(picture)
        find_outer_wall(picture)


def _is_negative(picture: Picture) -> bool:
    walls, marks, outline, image = picture.walls, picture.patches, picture.outline, picture.table.source
    is_clean = outline and outline.is_sound and outline.outside is None
    if len(marks) != 2 and outline and is_clean and len(outline.gaps) + len(marks) >= 2:
        return False
    dark = np.count_nonzero(walls) / walls.size
    if not dark and image.has_transparency_data and pixels.tones(image, negative=True).brightness.min() < HALF:
        if not marks:  # white lines, for a dark page
            picture.request.note("polarity", "only light is drawn, and is the wall", f"{LITERAL} turns this off")
        return not marks
    if dark < LEAST_FLOOR:
        return False
    light: WallBytes = walls ^ np.uint8(1)
    for mark in marks:
        mark.open(light)
    if dark > MOST_WALL:
        other = find_outline(light, cluttered=True)
    else:  # round an outer wall, light is only the page
        other = box_outline(light, bounds(light) or whole(light))
        other = other if other and (len(other.gaps) == 2 or (not outline and len(marks) == 2)) else None
    grounds = {_ground_of(mark, walls) for mark in marks}
    vote = grounds.pop() if len(marks) == 2 and len(grounds) == 1 else 0
    return is_turned(picture, _view(walls, outline, marks), _view(light, other, marks), ("dark", "light"), vote)


def _view(walls: WallBytes, outline: Outline | None, marks: list[Mark]) -> View:
    frame = 0 if outline is None or not outline.is_sound else 2 if len(outline.gaps) == 2 else 1
    if len(marks) == 2 and (any(outline.box.holds(mark.centre) for mark in marks) if outline and frame == 2 else True):
        return View(walls, min(frame, 1), [mark.centre for mark in marks])
    if outline is None or not all(map(is_cell, outline.ends)):
        return View(walls, frame, [])
    outline.close_outside(closed := walls.copy())
    return View(closed, 2, list(filter(is_cell, outline.ends)))


def _ground_of(mark: Mark, walls: WallBytes) -> int:
    """1 if all round a mark is light, -1 if all is dark, and else 0."""
    if mark.box == whole(walls):
        return 0
    around = walls[mark.box.slices][~mark.pixels]
    return 0 if not around.size else int(around.mean() < 0.1) - int(around.mean() > 0.9)
