"""Tells ink from paper in a picture that has greys: the passes `shadow`, `threshold` and `lines`."""

import numpy as np
from numpy.typing import NDArray

from ..._base.advice import option
from ..._base.types import WallBytes
from ..._native import tuned
from ..._native.formats import Patches, within
from ..request import THRESHOLD, Request
from .pixels import Tones

HALF = 128  # the threshold of a picture that asks for no other
LINES_SAMPLED = 96  # rows, and as many columns
NOISE = 16  # levels; two pixels must differ by more to be an edge
FULL_STEP = 48  # levels beyond that, from which on all edges weigh the same
LEAST_CONTRAST = 24
TILES, TILE = 48, 8  # the light is measured in so many tiles along the longer side, of so many samples each way
FAINT, FAINTEST = 48, 20  # levels below the paper, for a thin line; the second where all ink is pale
FIXED = f"{THRESHOLD} fixes one brightness for the whole picture"


def without_shadows(brightness: WallBytes, request: Request) -> WallBytes:
    """The picture as it would be if its paper were lit evenly: a flat-field correction."""
    from PIL import Image

    light = _light(brightness)
    if light is None:
        return brightness
    request.note("shadow", f"evened out paper whose brightness goes from {light.min()} to {light.max()}", FIXED)
    gains = Image.fromarray(np.rint(np.minimum(64.0 * light.max() / light, 255)).astype(np.uint8))  # in 64ths
    even = np.asarray(gains.resize(brightness.shape[::-1], Image.Resampling.BILINEAR)).astype(np.uint16)
    even *= brightness
    even >>= 6
    return np.minimum(even, 255, out=even).astype(np.uint8)


def _light(brightness: WallBytes) -> WallBytes | None:
    """The paper's brightness in each tile, or None if it is much the same everywhere, or comes in a few flat tones."""
    step = max(brightness.shape) // (TILES * TILE) + 1
    sample = brightness[::step, ::step]
    if min(sample.shape) < TILE * TILE:
        return None
    starts = [np.linspace(0, side, side // TILE, endpoint=False, dtype=int) for side in sample.shape]
    lightest = np.maximum.reduceat(np.maximum.reduceat(sample, starts[0]), starts[1], axis=1)
    if len(np.unique(lightest[lightest < 0.8 * lightest.max()])) < TILE:
        return None
    light: WallBytes = ~_spread(~_spread(lightest))  # a closing, which lifts the tiles that lie under a thick wall
    ink, paper = _level(sample, 0.01), int(light.max())
    light[light <= min(ink + (paper - ink) / 5, 0.3 * paper)] = paper
    shaded = np.unique(light[light < 0.8 * paper])
    return light if len(shaded) >= TILE else None


def _level(sample: WallBytes, share: float) -> int:
    """The brightness that this share of a sample does not exceed."""
    return int(np.bincount(sample.ravel()).cumsum().searchsorted(share * sample.size))


def _spread(values: WallBytes) -> WallBytes:
    """The largest of each 3 x 3 block."""
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(values, 1, "edge"), (3, 3))
    largest: WallBytes = windows.max(axis=(2, 3))
    return largest


def dark_pixels(brightness: WallBytes, request: Request) -> tuple[WallBytes, int]:
    """The walls, and the threshold that they are below.

    That is half, unless far more of the picture's edges cross some other brightness. Then it is the middle of the
    range that most of them cross, which lies between the ink and the paper however little there is of either.
    """
    walls, crossings = (brightness < HALF).view(np.uint8), _crossings(brightness)
    most, at_half = crossings.max(), crossings[HALF - NOISE : HALF + NOISE].min()
    crossed = np.flatnonzero(2 * crossings > most)
    if len(crossed) < LEAST_CONTRAST or at_half >= 0.6 * most:
        return walls, HALF
    threshold, clean = int(np.median(crossed)), np.flatnonzero(crossings == most)
    if len(clean) >= LEAST_CONTRAST and crossings[threshold] < most:  # a drawing whose walls have many shades
        threshold = int(np.median(clean))
    better = (brightness < threshold).view(np.uint8)
    if np.array_equal(better, walls):
        return walls, threshold
    if threshold > HALF and at_half >= 0.05 * most and not _extends(walls, better):
        request.note("threshold", "took the light grey for floor", f"{option('threshold', threshold)} makes it wall")
        return walls, HALF
    tone = "lighter" if request.wall_tone == "light" else "darker"
    shown = 256 - threshold if request.wall_tone == "light" else threshold
    request.note("threshold", f"walls are {tone} than {shown}", f"{THRESHOLD} sets another")
    return better, threshold


def _crossings(brightness: WallBytes) -> NDArray[np.float64]:
    """For each threshold, how much edge it would find, from pairs of pixels along some of the rows and columns."""
    lag = min(brightness.shape) // 500 + 2  # a large photo's edges are spread over several pixels
    changes = np.zeros(257)
    for grid in (brightness, brightness.T):
        lines = grid[:: len(grid) // LINES_SAMPLED + 1, :: lag // 2]
        dark, light = np.minimum(lines[:, :-2], lines[:, 2:]), np.maximum(lines[:, :-2], lines[:, 2:])
        is_edge = light - dark > NOISE
        dark, light = dark[is_edge].astype(np.intp), light[is_edge].astype(np.intp)
        weights = np.minimum(light - dark - NOISE, FULL_STEP)
        changes += np.bincount(dark + 1, weights, 257) - np.bincount(light + 1, weights, 257)
    return np.cumsum(changes)[:256]


def add_faint_lines(tones: Tones, threshold: int, walls: WallBytes, request: Request) -> None:
    """Makes walls of thin lines that shrinking or JPEG has left above the threshold, if they join other walls."""
    brightness = tones.brightness
    paper = _level(brightness[:: len(walls) // LINES_SAMPLED + 1, ::3], 0.75)
    depth = int(np.clip(0.6 * (paper - threshold), FAINTEST, FAINT))
    valleys = tuned.formats.faint_lines(brightness, threshold, depth)
    if not valleys.view(bool).any():
        return
    # Where two lines meet there is no valley, so the grey round a valley belongs to its line.
    grey = brightness < paper - 3 * depth // 4
    strokes = Patches(within(valleys, 2.3) & grey & ~walls, True, diagonal=True)
    chosen = strokes.meeting(within(walls, 1.5))
    if tones.hues is not None and 2 * np.count_nonzero(walls & (tones.hues > 0)) < np.count_nonzero(walls):
        chosen &= ~strokes.meeting((tones.hues > 0).view(np.uint8))  # a route or a mark, among walls of no colour
    lines = strokes.paint(chosen)
    if not lines.view(bool).any():
        return
    if shatters(walls, walls | lines):
        request.note("lines", "took the faint lines for a grid on the floor", f"{THRESHOLD} can make them walls")
        return
    walls |= lines
    request.note("lines", f"made walls of {np.count_nonzero(lines):,} pixels of thin grey lines", FIXED)


def _extends(walls: WallBytes, more: WallBytes) -> bool:
    """Whether what is added to the walls is more of the same maze, and not a pattern on its floor."""
    before, after = (Patches(mask, True, diagonal=True).edge.max(initial=0) for mask in (walls, more))
    return bool(after > 1.25 * before) and not shatters(walls, more)


def shatters(walls: WallBytes, more: WallBytes) -> bool:
    """Whether more walls would cut the floor to pieces, as a grid or a drawn route does, and a maze's walls do not."""
    before, after = (np.sort(Patches(mask, False, diagonal=False).area) for mask in (walls, more))
    return bool(after[:-2].sum() - before[:-2].sum() > 0.05 * after.sum())
