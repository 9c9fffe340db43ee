"""Gathers a picture's evidence for the `polarity` pass: what each reading would come to, with its outside closed."""

import copy
from dataclasses import replace

import numpy as np

from ..._base.types import Cell, WallBytes
from ..infer.outline import find_outline
from ..infer.polarity import View, is_turned, vote_of_marks
from ..infer.rectangle import Box, Outline, bounds, box_outline, whole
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
    routes = [paint for paint in picture.paints if 2 * np.count_nonzero(paint & light) < np.count_nonzero(light)]
    for route in routes:
        light &= ~route
    if dark > MOST_WALL:
        other = find_outline(light, cluttered=True)
    else:
        other = box_outline(light, bounds(light) or whole(light))
    is_on_page = False
    if other and len(marks) == 2 and (ends := _ends_on_page(picture, other.box)):
        is_joined, is_on_page = View(np.ascontiguousarray(light[other.box.slices]), 0, ends).connection()
        if not is_joined:
            return False
    if dark <= MOST_WALL and not is_on_page:  # round an outer wall, light is only the page
        other = other if other and (len(other.gaps) == 2 or (not outline and len(marks) == 2)) else None
        if is_clean and not other and not vote:
            return False
    usual, turned = _view(picture, walls, None if is_on_page else outline), _view(picture, light, other)
    if dark < LEAST_FLOOR and usual.connection()[0]:
        return False
    if routes and turned.ends and not turned.connection()[1]:  # a drawn route joins its ends whichever is the wall
        return False
    return is_turned(picture, usual, turned, ("dark", "light"), vote)


def _ends_on_page(picture: Picture, box: Box) -> list[Cell]:
    """The marks, counted from the corner of a light frame that holds them all, if the dark frame is round that."""
    outer, centres = picture.outline and picture.outline.box, [mark.centre for mark in picture.patches]
    if outer and outer != box and outer.holds(box[:2]) and outer.holds(box[2:]) and all(map(box.holds, centres)):
        return [(row - box.top, col - box.left) for row, col in centres]
    return []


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
