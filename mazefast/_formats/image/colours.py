"""Finds the coloured marks in a picture, and opens colour that is not the walls' own."""

import colorsys
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._base.types import Cell, WallBytes
from ..._native.formats import Patches, within
from ..ascii.glyphs import select
from ..infer.rectangle import Box
from ..request import Request
from .pixels import HUES, Tones, rgba
from .threshold import shatters

if TYPE_CHECKING:
    from PIL.Image import Image

HUE_REACH = 3  # one colour is the hues within 30 degrees of its commonest
GREENS, REDS = range(9, 18), (35, 36, 1, 2, 3)  # hues
SPECK = 1 / 10  # of the largest patch of the same colour; JPEG scatters smaller ones
FAINT = 1 / 100  # of the largest mark; smaller ones are fringes where two colours meet
SMALL_MARK = 16  # pixels, which are a mark however small the image
MOST_MARKS = 24  # of one colour, such as the letters of two words; more are a texture
FRINGE = 2  # pixels of anti-aliasing round a mark
LEAST_TINT = 24  # the chroma of that fringe
VIVID = 64  # more chroma than walls of its own hue, in a mark
TRACE = 6  # the least chroma of coloured walls
JOINTS = 4  # places at which coloured walls meet the others, at the least


class Mark(NamedTuple):
    centre: Cell
    hue: int
    chroma: float
    box: Box
    pixels: NDArray[np.bool_]  # in the box

    def open(self, walls: WallBytes) -> None:
        walls[self.box.slices][self.pixels] = 0


class Ink(NamedTuple):
    """The colour of the walls, from a few rows."""

    hues: frozenset[int]  # grey has none
    chroma: float
    rows: NDArray[np.intp]
    chromas: WallBytes  # of the pixels in those rows
    has_rival: bool = False  # whether some of the walls are dull, and the rest may be a drawn route

    def chroma_in(self, mask: WallBytes) -> float:
        sample = self.chromas[mask[self.rows].view(bool)]
        return _median(sample) if sample.size else 0

    def explains(self, hue: int, chroma: float) -> bool:
        return hue in self.hues and chroma <= self.chroma + VIVID


def find_marks(image: "Image", tones: Tones, walls: WallBytes, request: Request) -> tuple[list[Mark], list[WallBytes]]:
    """The compact patches of strong colour, in reading order, all made open; and the paint, which spreads."""
    assert tones.hues is not None
    found: list[tuple[int, Box, bytes]] = []
    strokes: list[WallBytes] = []  # each in a piece, with no ring or branches as walls have
    paints: list[WallBytes] = []
    ink, inked = _ink(tones.sample, tones.hues, walls), b""
    if ink.has_rival and _is_route(coloured := walls & select(tones.hues, bytes(ink.hues)), walls):
        walls &= ~(
            coloured | (within(coloured, 1) & (tones.brightness >= _median(tones.brightness[coloured.view(bool)])))
        )
        request.note("colours", "took coloured strokes for floor")
        ink = ink._replace(hues=frozenset())
    for hues in _colours(tones.histogram):
        mask = select(tones.hues, hues)
        patches = Patches(mask, True, diagonal=True)
        chosen = np.flatnonzero(patches.area >= SPECK * patches.area.max())
        some = [(int(patches.area[at]), Box(*patches.boxes[at].tolist()), hues) for at in chosen[: MOST_MARKS + 1]]
        is_ink = ink.explains(hues[0], ink.chroma_in(mask))
        inked += hues * is_ink
        if len(some) > MOST_MARKS or any(_is_spread(area, box, walls.shape) for area, box, _ in some):
            strokes += [mask] * bool(len(some) == 1 and patches.edge.sum() < 3 * sum(some[0][1].shape))
            if not is_ink:
                paints.append(mask)
                _open_paint(mask, tones.brightness, walls, request)
        elif len(some) <= 2 or not (is_ink or _is_walling(mask & walls, walls)):
            found += some
    largest = max((area for area, _, _ in found), default=0)
    marks = [_mark(image, tones, box, hues) for area, box, hues in found if area >= FAINT * largest]
    marks = [mark for mark in marks if not ink.explains(mark.hue, mark.chroma)]
    strongest = max((mark.chroma * mark.pixels.sum() for mark in marks), default=0)
    marks = [mark for mark in marks if mark.chroma > VIVID or mark.chroma * mark.pixels.sum() > strongest / 20]
    for mark in marks:
        mark.open(walls)
    for stroke in strokes if len(marks) == 2 else ():
        if all((stroke[mark.box.slices] & walls[mark.box.slices]).any() for mark in marks):
            walls &= ~stroke
            request.note("colours", "took the coloured stroke between the marks for floor")
    if inked:  # what is left is colour on the floor
        tones.hues[select(tones.hues, inked).view(bool)] = 0
    return sorted(marks, key=lambda mark: mark.centre), paints


def _ink(sample: dict[int, WallBytes], hues: WallBytes, walls: WallBytes) -> Ink:
    rows, colours = np.array(list(sample)), np.array(list(sample.values()))[..., :3]
    chromas, is_wall = _chromas(colours), walls[rows].view(bool)
    if np.count_nonzero(is_wall.any(axis=1)) < len(rows) / 4:  # what is dark may be the marks alone
        return Ink(frozenset(), 0, rows, chromas)
    usual = np.array([_median(colours[..., channel][is_wall]) for channel in range(3)])
    if np.ptp(usual) < LEAST_TINT and (dull := is_wall & (chromas < VIVID)).any():
        usual = colours[dull].mean(axis=0)  # JPEG leaves a thin line only a trace of its colour
    hue = 1 + round(HUES * colorsys.rgb_to_hsv(*usual)[0]) % HUES
    if np.ptp(usual) < TRACE:
        return Ink(frozenset(), 0, rows, chromas)
    counts = np.bincount(hues[rows][is_wall], minlength=HUES + 1)
    shades, chroma = _shades(counts, hue), float(np.ptp(usual))
    if len(shades) > 2 * HUE_REACH + 1:  # a gradient
        chroma = float(chromas[is_wall].max())
    near = {1 + (hue - 1 + step) % HUES for step in range(-HUE_REACH - 1, HUE_REACH + 2)}
    has_rival = chroma > VIVID and np.mean(chromas[is_wall] < LEAST_TINT) > 0.05
    return Ink(frozenset(near | shades), chroma, rows, chromas, bool(has_rival))


def _shades(counts: NDArray[np.intp], hue: int) -> set[int]:
    """The hues that run on from this one without a break, among the pixels of the walls."""
    shades: set[int] = set()
    for way in 1, -1:
        at = hue
        while counts[at] > counts.sum() / 500 and len(shades) < HUES:
            shades.add(at)
            at = 1 + (at - 1 + way) % HUES
    return shades


def _is_route(coloured: WallBytes, walls: WallBytes) -> bool:
    """Whether coloured strokes keep apart from dull ones that are about as long, however thick either are."""
    others = walls & ~within(coloured, 1.5)
    length, other_length = (Patches(mask, True, diagonal=True).edge.sum() for mask in (coloured, others))
    return bool(0 < 0.75 * length < other_length and 20 * np.count_nonzero(others & within(coloured, 2.5)) < length)


def _colours(histogram: NDArray[np.int64]) -> Iterator[bytes]:
    """The hues of each colour, with its commonest first."""
    counts = histogram[1:].copy()
    while counts.any():
        near = (counts.argmax() + np.array(sorted(range(-HUE_REACH, HUE_REACH + 1), key=abs))) % HUES
        yield bytes((near[counts[near] > 0] + 1).tolist())
        counts[near] = 0


def _is_spread(area: int, box: Box, shape: tuple[int, ...]) -> bool:
    rows, cols = box.shape
    return area > SMALL_MARK and (2 * rows > shape[0] or 2 * cols > shape[1]) and 3 * max(rows, cols) > max(shape)


def _open_paint(mask: WallBytes, brightness: WallBytes, walls: WallBytes, request: Request) -> None:
    """Dark paint is wall if it is most of the walls, or part of their pattern. If not, it is a route or the like."""
    dark = mask & walls
    if 0 < 2 * np.count_nonzero(dark) < np.count_nonzero(walls) and not _is_walling(dark, walls):
        walls &= ~(dark & (brightness >= 0.75 * _median(brightness[mask.view(bool)])))
        request.note("colours", "took coloured strokes for floor")


def _is_walling(strokes: WallBytes, walls: WallBytes) -> bool:
    """Whether strokes are thin, often meet the other walls but do not run along them, and leave the floor whole."""
    patches, others = Patches(strokes, True, diagonal=True), walls & ~within(strokes, 1.5)
    is_thin = patches.edge**2 > 48 * patches.area
    if 2 * patches.area[is_thin].sum() <= patches.area.sum():
        return False
    contacts = others & within(strokes, 3)
    joints, is_alongside = Patches(contacts, True, diagonal=True), 2 * np.count_nonzero(contacts) > patches.edge.sum()
    return len(joints.area) >= JOINTS and not is_alongside and not shatters(walls & ~strokes, walls)


def _mark(image: "Image", tones: Tones, patch: Box, hues: bytes) -> Mark:
    assert tones.hues is not None
    box = patch.grown(FRINGE, tones.hues)
    core = np.zeros(box.shape, bool)
    inner = Box(patch.top - box.top, patch.left - box.left, patch.bottom - box.top, patch.right - box.left)
    core[inner.slices] = select(tones.hues[patch.slices], hues)
    channels = np.frombuffer(rgba(image, *box.slices), np.uint8).reshape(*box.shape, 4)[..., :3]
    chroma, brightness = _chromas(channels), tones.brightness[box.slices]
    # Where the mark blends into the floor it gets lighter, and is opened. Where it bleeds into a wall it gets darker.
    vivid = core & (chroma >= 0.75 * _median(chroma[core]))
    colour = channels[vivid].mean(axis=0)
    is_tinted = (chroma >= LEAST_TINT) & (channels @ (colour - colour.mean()) > 0) & (tones.hues[box.slices] == 0)
    blended = (core | is_tinted) & (brightness >= _median(brightness[core]))
    cells = np.argwhere(vivid)
    row, col = cells[np.square(cells - cells.mean(axis=0)).sum(axis=1).argmin()].tolist()
    return Mark((box.top + row, box.left + col), hues[0], _median(chroma[core]), box, vivid | blended)


def _chromas(colours: WallBytes) -> WallBytes:
    red, green, blue = colours.transpose(2, 0, 1)
    chromas: WallBytes = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    return chromas


def _median(levels: WallBytes) -> float:
    """NumPy's takes several times as long, which shows on small pictures."""
    ordered = np.sort(levels, kind="stable")
    return (int(ordered[(len(levels) - 1) // 2]) + int(ordered[len(levels) // 2])) / 2
