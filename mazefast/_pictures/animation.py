"""GIF: the search spreads from the start, and then the route runs to the goal.

The film is cut from layers of one size. Each pixel of a layer has the number of the frame in which it appears, and a
frame holds only the pixels that change. So a file is about the size of two stills, however many frames it has.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from .._native import paint
from . import palette, raster
from .image_files import is_photograph
from .scene import Scene
from .sizes import pixel_shape, route_widths, scale_of
from .strokes import brush, draw_marks, in_pixels

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 1280
SEARCH_FRAMES, ROUTE_FRAMES = 40, 20
FRAME_MS, FIRST_MS, LAST_MS = 60, 400, 2000
CLEAR = NEVER = 255  # the index of no colour, and the number of no frame

Layer = tuple[NDArray[np.uint8] | np.uint8, NDArray[np.uint8]]  # its colours, and the frame in which each appears


def write_gif(scene: Scene, file: BinaryIO) -> None:
    side = max(pixel_shape(scene, 1))
    scale, shrink = min(scale_of(scene), max(1, LONGEST_SIDE // side)), raster.shrink_to(LONGEST_SIDE, side)
    searched = _searched(scene)
    (before, after), colours = _in_one_palette(
        _still(replace(scene, field=None), scale, shrink), _still(searched, scale, shrink)
    )
    layers: list[Layer] = []
    last = 0
    if searched.field is not None:
        farthest = _by_pixel(scene, searched.field, scale, shrink)
        arrival = np.ceil(farthest / (searched.farthest or 1) * SEARCH_FRAMES).clip(1, SEARCH_FRAMES)
        layers.append((after, np.where(farthest < 0, NEVER, arrival).astype(np.uint8)))
        last = SEARCH_FRAMES
    if scene.route is not None:
        layers += _route_layers(scene, before.shape, scale, shrink, last + 1)
        last += ROUTE_FRAMES
    marks = np.full_like(before, CLEAR)
    draw_marks(marks, scene, scale, shrink)
    layers.append((marks, np.where(marks == CLEAR, NEVER, 0).astype(np.uint8)))

    first, *others = (raster.indexed(frame, colours) for frame in _changes(before, layers, last))
    durations = [FIRST_MS, *[FRAME_MS] * (last - 1), LAST_MS] if last else LAST_MS
    options = {"loop": 0, "disposal": 1, "transparency": CLEAR, "optimize": False}
    first.save(file, "GIF", save_all=True, append_images=others, duration=durations, **options)


def _searched(scene: Scene) -> Scene:
    """The scene with its own field, or else with one that ends where it meets the goal."""
    searched = scene.with_field()
    if searched is scene or searched.field is None or scene.goal is None or searched.field[scene.goal] < 0:
        return searched
    field, reach = searched.field, searched.field.item(scene.goal)
    field[field > reach] = -1
    return replace(searched, farthest=float(reach))


def _still(scene: Scene, scale: int, shrink: int) -> "Image":
    """The ground alone. A background finer than the cells is drawn at its own scale first."""
    bare = replace(scene, route=None, start=None, goal=None)
    own_scale = 1 if scene.background is None else len(scene.background) // scene.shape[0]
    if own_scale == 1:
        return raster.image(replace(bare, scale=scale), shrink)
    rows, cols = (-(-length * scale // shrink) for length in scene.shape)
    return raster.image(bare).resize((cols, rows))


def _in_one_palette(*stills: "Image") -> tuple[list[NDArray[np.uint8]], NDArray[np.uint8]]:
    """The stills as indices into 256 colours, of which the first are the palette's flat ones and the last is unused."""
    from PIL import Image

    stacked = Image.fromarray(np.vstack([np.asarray(still) for still in stills]))
    # The octree would cut the heat into a dozen bands, and the median cut is slow on a photograph.
    method = Image.Quantize.FASTOCTREE if is_photograph(stacked) else Image.Quantize.MEDIANCUT
    stacked = stacked.quantize(CLEAR - palette.NEAREST, method)
    found = np.array(stacked.getpalette(), np.uint8).reshape(-1, 3)[: CLEAR - palette.NEAREST]
    colours = palette.PALETTE.copy()
    colours[palette.NEAREST :][: len(found)] = found
    return np.split(np.asarray(stacked) + np.uint8(palette.NEAREST), len(stills)), colours


def _by_pixel(scene: Scene, grid: NDArray[Any], scale: int, shrink: int) -> NDArray[Any]:
    """A value for each pixel: that of its cell, or the largest among its cells."""
    if scene.hexagons:
        grid, scale = scene.hexagons.spread(grid, scale, outside=-1), 1
    if shrink == 1:
        return grid.repeat(scale, 0).repeat(scale, 1)
    lines = [grid[top : top + shrink].max(axis=0) for top in range(0, len(grid), shrink)]
    return np.maximum.reduceat(lines, np.arange(0, grid.shape[1], shrink), axis=1)


def _route_layers(scene: Scene, shape: tuple[int, ...], scale: int, shrink: int, first: int) -> list[Layer]:
    """A pale edge and the line, which grow by an equal length in each frame from `first` on."""
    lines, widths = [(points + 0.5) * (scale / shrink) - 0.25 for points in scene.lines()], route_widths(scene)
    lengths = [np.append(0, np.abs(np.diff(points, axis=0)).sum(axis=1).cumsum()) for points in lines]
    begins = np.cumsum([0, *(along[-1] for along in lengths)])
    size = max(in_pixels(widths.plain_line / shrink, scale), 2)
    edge, line = np.full((2, *shape), NEVER, np.uint8)
    # Backwards, so that a pixel is left with its earliest frame.
    for points, along, begin in reversed(list(zip(lines, lengths, begins, strict=False))):
        stops = np.linspace(0, begins[-1], ROUTE_FRAMES + 1) - begin
        ends = np.column_stack([np.interp(stops, along, places) for places in points.T])
        after = np.searchsorted(along, stops)
        for part in np.flatnonzero((stops[1:] >= 0) & (stops[:-1] <= along[-1]))[::-1]:
            piece = np.vstack([ends[part], points[after[part] : after[part + 1]], ends[part + 1]]).astype(np.int32)
            paint.stroke(edge, piece, 1, brush(size + 2), first + part, first + part)
            paint.stroke(line, piece, 1, brush(size), first + part, first + part)
    if widths.wash:  # a broad line goes under the walls that it hugs
        walled = _by_pixel(scene, scene.walls, scale, shrink) != 0
        edge[walled] = line[walled] = NEVER
    return [(np.uint8(palette.RIM), edge), (np.uint8(palette.ROUTE), line)]


def _changes(before: NDArray[np.uint8], layers: list[Layer], last: int) -> Iterator[NDArray[np.uint8]]:
    """The frames up to `last`, each clear where it is the same as the one before."""
    covered = [np.full_like(before, NEVER)]  # for each layer from the top, the frame from which one above hides it
    for _, appears in reversed(layers):
        covered.append(np.minimum(covered[-1], appears))
    shown = [
        (colours, np.where(appears < hidden, appears, np.uint8(NEVER)))
        for (colours, appears), hidden in zip(layers, covered[-2::-1], strict=True)
    ]
    for number in range(last + 1):
        frame = np.full_like(before, CLEAR) if number else before.copy()
        for colours, appears in shown:
            np.copyto(frame, colours, where=appears == number)
        yield frame
