"""Finds the coloured marks in an image, and opens colour that is not the walls' own."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._native.flood_fill import flood
from ..._types import Cell, WallBytes
from ..ascii.glyphs import select
from ..infer.outline import Box
from .pixels import HUES, Tones, rgba

if TYPE_CHECKING:
    from PIL.Image import Image

HUE_REACH = 3  # one colour is the hues within 30 degrees of its commonest
SPECK = 1 / 10  # of the largest patch of the same colour; JPEG scatters smaller ones
FAINT = 1 / 100  # of the largest mark; smaller ones are fringes where two colours meet
SMALL_MARK = 16  # pixels, which are a mark however small the image
MOST_PATCHES = 2000  # of one colour; more are a texture
FRINGE = 2  # pixels of anti-aliasing round a mark
LEAST_TINT = 24  # the chroma of that fringe


class Patch(NamedTuple):
    area: int
    box: Box


class Mark(NamedTuple):
    centre: Cell
    box: Box
    pixels: NDArray[np.bool_]  # in the box

    def open(self, walls: WallBytes) -> None:
        walls[self.box.slices][self.pixels] = 0


def find_marks(image: "Image", tones: Tones, walls: WallBytes) -> list[Mark]:
    """The compact patches of strong colour, in reading order, all made open. If there are over two, none is returned.

    A colour that spreads over the image is paint, not a mark. Dark paint is the walls when it outweighs the black,
    and otherwise something like a drawn route, which is open.
    """
    assert tones.hues is not None
    patches: list[tuple[Patch, bytes]] = []
    for hues in _colours(tones.histogram):
        mask = select(tones.hues, hues)
        found = _patches(mask.copy())
        if found and not any(_is_spread(patch, walls.shape) for patch in found):
            patches += [(patch, hues) for patch in found]
        elif 0 < 2 * np.count_nonzero(walls & mask) < np.count_nonzero(walls):
            walls &= ~(mask & (tones.brightness >= 0.75 * np.median(tones.brightness[mask.view(bool)])))
    largest = max((patch.area for patch, _ in patches), default=0)
    patches = [(patch, hues) for patch, hues in patches if patch.area >= FAINT * largest]
    marks = [_mark(image, tones, patch, hues) for patch, hues in patches]
    for mark in marks:
        mark.open(walls)
    return sorted(marks, key=lambda mark: mark.centre) if len(marks) <= 2 else []


def _colours(histogram: NDArray[np.int64]) -> Iterator[bytes]:
    counts = histogram[1:].copy()
    taken = np.zeros(HUES, bool)
    while counts.any():
        near = (counts.argmax() + np.arange(-HUE_REACH, HUE_REACH + 1)) % HUES
        yield bytes((near[~taken[near] & (counts[near] > 0)] + 1).tolist())
        counts[near], taken[near] = 0, True


def _patches(mask: WallBytes) -> list[Patch]:
    """The patches of a mask, without specks; none if there are too many to count. The mask is wiped."""
    patches: list[Patch] = []
    cells, at = mask.reshape(-1).view(bool), 0
    while cells[at := at + int(cells[at:].argmax())]:
        if len(patches) == MOST_PATCHES:
            return []
        row, col = divmod(at, mask.shape[1])
        area, *box = flood(mask, row, col, 0, True)
        patches.append(Patch(area, Box(*box)))
    largest = max(patch.area for patch in patches)
    return [patch for patch in patches if patch.area >= SPECK * largest]


def _is_spread(patch: Patch, shape: tuple[int, ...]) -> bool:
    rows, cols = patch.box.shape
    return patch.area > SMALL_MARK and (2 * rows > shape[0] or 2 * cols > shape[1]) and 3 * max(rows, cols) > max(shape)


def _mark(image: "Image", tones: Tones, patch: Patch, hues: bytes) -> Mark:
    assert tones.hues is not None
    top, left, bottom, right = patch.box
    height, width = tones.brightness.shape
    box = Box(
        max(top - FRINGE, 0), max(left - FRINGE, 0), min(bottom + FRINGE, height - 1), min(right + FRINGE, width - 1)
    )
    core = np.zeros(box.shape, bool)
    core[top - box.top : bottom - box.top + 1, left - box.left : right - box.left + 1] = select(
        tones.hues[patch.box.slices], hues
    )
    channels = np.frombuffer(rgba(image, *box.slices), np.uint8).reshape(*box.shape, 4)[..., :3]
    chroma, brightness = np.ptp(channels, axis=2), tones.brightness[box.slices]
    # Where the mark blends into the floor it gets lighter, and is opened. Where it bleeds into a wall it gets darker.
    vivid = core & (chroma >= 0.75 * np.median(chroma[core]))
    blended = (
        (chroma >= LEAST_TINT) & (brightness >= np.median(brightness[core])) & (core | (tones.hues[box.slices] == 0))
    )
    pixels = vivid | blended
    cells = np.argwhere(vivid)
    row, col = cells[np.square(cells - cells.mean(axis=0)).sum(axis=1).argmin()].tolist()
    return Mark((box.top + row, box.left + col), box, pixels)
