"""Gathers a picture's evidence for the `polarity` pass: what each reading would come to, with its outside closed."""

import copy
from dataclasses import replace

import numpy as np

from ..._base.types import WallBytes
from ..infer.outline import find_outline
from ..infer.polarity import View, is_turned, vote_of_marks
from ..infer.rectangle import Outline, bounds, box_outline, whole
from ..table import is_cell
from . import pixels
from .ends import close_outside
from .threshold import HALF
from .tones import Picture, find_outer_wall, find_walls

LEAST_FLOOR, MOST_WALL = 0.3, 0.6  # of the picture of a maze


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
    has_doors = outline and outline.outside is None and all(map(is_cell, outline.ends))
    if len(marks) != 2 and (has_doors or (outline and is_clean and len(outline.gaps) + len(marks) >= 2)):
        return False
    dark = np.count_nonzero(walls) / walls.size
    if not dark and image.has_transparency_data and pixels.tones(image, negative=True).brightness.min() < HALF:
        if not marks:  # white lines, for a dark page
            picture.request.note("polarity", "only light is drawn, and is the wall")
        return not marks
    vote = vote_of_marks([walls[mark.box.slices][~mark.pixels] for mark in marks if mark.box != whole(walls)])
    if vote > 0 or (dark < LEAST_FLOOR and len(marks) != 2):
        return False
    light: WallBytes = walls ^ np.uint8(1)
    for mark in marks:
        mark.open(light)
    if dark > MOST_WALL:
        other = find_outline(light, cluttered=True)
    else:  # round an outer wall, light is only the page
        other = box_outline(light, bounds(light) or whole(light))
        other = other if other and (len(other.gaps) == 2 or (not outline and len(marks) == 2)) else None
        if is_clean and not other and not vote:
            return False
    usual = _view(picture, walls, outline)
    if dark < LEAST_FLOOR and usual.connection()[0]:
        return False
    return is_turned(picture, usual, _view(picture, light, other), ("dark", "light"), vote)


def _view(picture: Picture, walls: WallBytes, outline: Outline | None) -> View:
    trial = copy.copy(picture)
    trial.walls, trial.outline = walls.copy() if outline else walls, outline
    trial.request = replace(picture.request, notes=[])
    close_outside(trial)
    ends, centres = list(filter(is_cell, trial.ends or ())), [mark.centre for mark in picture.patches]
    frame = 0 if outline is None or not outline.is_sound else 2 if len(outline.gaps) == 2 else 1
    if len(ends) < 2:
        return View(walls, min(frame, 1), centres) if len(centres) == 2 else View(walls, frame, [])
    if len(centres) != 2:
        return View(trial.walls, 2 if outline and all(map(is_cell, outline.ends)) else frame, ends)
    return View(trial.walls, min(frame, 1) if outline and any(map(outline.box.holds, centres)) else frame, ends)
