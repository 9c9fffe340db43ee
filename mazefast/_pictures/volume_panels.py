"""The picture of a volume: a few layers side by side, or else three views through it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._values.maze import Maze, Volume
from .._values.route import Route
from . import palette, raster
from .scene import Scene, jumps_of
from .sizes import check_pixels

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageDraw import ImageDraw

AXES = "layer", "row", "column"
MOST_LAYERS = 12  # that are shown side by side
WIDTH, LARGEST_SCALE = 1200, 48  # pixels: the default scale makes a picture about this wide, from cells up to this big
GAP, CAPTION, NARROWEST = 12, 22, 72  # pixels: round a panel, above it, and of its place, which must hold a caption
TEXT_WIDTH = 100

Cells = NDArray[np.int32]
Point = tuple[float, float]


class Panel(NamedTuple):
    caption: str
    ground: "Image"  # RGB, a pixel a cell
    axis: int  # that it looks along
    depth: int | None  # of a layer along that axis; None for a view through them all


def volume_image(volume: Volume, route: Route | None, field: NDArray[Any] | None, scale: int | None) -> "Image":
    """From a checked route and a checked field, int32 or float64."""
    from PIL import Image, ImageDraw, ImageFont

    axis = _thin_axis(volume)
    panels = list(_views(volume, field) if axis is None else _layers(volume, field, axis))
    cols, rows = np.max([panel.ground.size for panel in panels], axis=0).tolist()
    across = 3 if axis is None else _panels_across(len(panels), cols, rows)
    down = math.ceil(len(panels) / across)
    scale = scale or min(max(round(WIDTH / max(across * cols, down * rows)), 1), LARGEST_SCALE)
    pitch = max(cols * scale, NARROWEST * (2 if axis is None else 1)) + GAP, rows * scale + CAPTION + GAP
    size = across * pitch[0] + GAP, down * pitch[1] + GAP
    check_pixels(size[1], size[0], scale, volume._bytes.size)
    sheet, font = Image.new("RGB", size, palette.css(palette.RIM)), ImageFont.load_default(14)
    pen = ImageDraw.Draw(sheet)
    for number, panel in enumerate(panels):
        left, top = GAP + number % across * pitch[0], GAP + CAPTION + number // across * pitch[1]
        width, height = panel.ground.width * scale, panel.ground.height * scale
        pen.text((left, top - CAPTION + 2), panel.caption, palette.css(palette.WALL), font)
        pen.rectangle((left - 1, top - 1, left + width, top + height), palette.css(palette.WALL_GLOW))
        sheet.paste(panel.ground.resize((width, height), Image.Resampling.NEAREST), (left, top))
        _Marks(pen, panel, (left, top), scale, max(size)).draw(volume, route)
    return sheet


def _thin_axis(volume: Volume) -> int | None:
    """The first axis, or else the shortest, if its layers are few enough to show."""
    return next((axis for axis in (0, int(np.argmin(volume.shape))) if volume.shape[axis] <= MOST_LAYERS), None)


def _panels_across(count: int, cols: int, rows: int) -> int:
    """As many as leave the cells largest on a wide screen."""
    return min(range(count, 0, -1), key=lambda across: max(across * cols, 2 * rows * math.ceil(count / across)))


def _layers(volume: Volume, field: NDArray[Any] | None, axis: int) -> Iterator[Panel]:
    """They are coloured as one tall maze, so that a colour means the same in each."""

    def tall(array: NDArray[Any] | None) -> Any:
        return None if array is None else np.concatenate(list(np.moveaxis(array, axis, 0)))

    scene = Scene.of(Maze(tall(volume._bytes), None, None), field=tall(field), scale=1)
    ground = np.asarray(
        raster.image(replace(scene, costs=tall(volume.costs) if isinstance(volume.costs, np.ndarray) else None))
    )
    for depth, pixels in enumerate(np.split(ground, volume.shape[axis])):
        yield Panel(f"{AXES[axis]} {depth}", _image_of(pixels), axis, depth)


def _views(volume: Volume, field: NDArray[Any] | None) -> Iterator[Panel]:
    """Like an X-ray, darker behind more walls. Heat is that of the nearest cell on the line of sight."""
    farthest = 0.0 if field is None else float(field.max())
    for axis in range(3):
        walls = volume._bytes.sum(axis, np.int32)
        nearest = None if field is None else np.fmin.reduce(field, axis, float, where=field >= 0, initial=np.inf)
        scene = Scene.of(Maze(np.zeros(walls.shape, bool), None, None), field=nearest, scale=1)
        floor = np.asarray(raster.image(replace(scene, farthest=max(farthest, 0))), np.float32)
        shade = (0.2 * (walls > 0) + 0.65 * (walls - walls.min()) / max(np.ptp(walls), 1))[..., None]
        pixels = (floor + shade * (palette.PALETTE[palette.WALL] - floor)).round().astype(np.uint8)
        down, across = AXES[:axis] + AXES[axis + 1 :]
        yield Panel(f"{down}s by {across}s", _image_of(pixels), axis, None)


def _image_of(pixels: NDArray[np.uint8]) -> "Image":
    from PIL import Image

    return Image.fromarray(pixels)


class _Marks:
    """Draws a route on one panel. An arrow points to the panel that it leaves for, and a ring is where it
    arrives, or jumps.
    """

    def __init__(self, pen: "ImageDraw", panel: Panel, corner: tuple[int, int], scale: int, sheet_side: int):
        self._pen, self._panel, self._corner, self._scale = pen, panel, corner, scale
        self._radius = max(0.42 * scale, sheet_side / 220, 3)

    def draw(self, volume: Volume, route: Route | None) -> None:
        if route is not None:
            self._draw_route(route.cells, jumps_of(route))
        ends = (volume.start, volume.goal) if route is None else (route[0], route[-1])
        for cell, colour in zip(ends, (palette.START, palette.GOAL), strict=True):
            if cell is not None and self._panel.depth in (None, cell[self._panel.axis]):
                self._disc(self._points(np.array([cell]))[0], colour, palette.WALL)

    def _draw_route(self, cells: Cells, jumps: NDArray[np.intp]) -> None:
        depths = cells[:, self._panel.axis] if self._panel.depth is not None else np.zeros(len(cells), np.int32)
        bounds = np.union1d(np.flatnonzero(np.diff(depths, prepend=-1, append=-1)), jumps + 1)
        shown = depths[bounds[:-1]] == (self._panel.depth or 0)
        legs = list(zip(bounds[:-1][shown].tolist(), bounds[1:][shown].tolist(), strict=True))
        for first, end in legs:
            width = max(round(0.8 * self._radius), 2)
            self._pen.line(self._points(cells[first:end]), palette.css(palette.ROUTE), width, "curve")
        for first, end in legs:
            arrival, departure = self._points(cells[[first, end - 1]])
            if first > 0:
                self._disc(arrival, palette.RIM, palette.ROUTE)
            if end < len(cells) and depths[end] == depths[first]:
                self._disc(departure, palette.RIM, palette.ROUTE)
            elif end < len(cells):
                self._arrow(departure, 1 if depths[end] > depths[first] else -1)

    def _points(self, cells: Cells) -> list[Point]:
        places = (np.delete(cells, self._panel.axis, axis=1)[:, ::-1] + 0.5) * self._scale + self._corner - 0.5
        return list(map(tuple, places.tolist()))

    def _disc(self, point: Point, fill: int, rim: int) -> None:
        (x, y), radius = point, self._radius
        box = x - radius, y - radius, x + radius, y + radius
        self._pen.ellipse(box, palette.css(fill), palette.css(rim), max(round(radius / 5), 1))

    def _arrow(self, point: Point, way: int) -> None:
        (x, y), radius = point, 1.1 * self._radius
        corners = [(x + way * radius, y), (x - 0.8 * way * radius, y - radius), (x - 0.8 * way * radius, y + radius)]
        self._pen.polygon(corners, palette.css(palette.ROUTE), palette.css(palette.WALL), max(round(radius / 8), 1))


def volume_text(volume: Volume, route: Route | None) -> str:
    """The layers side by side, two characters a cell. `>` and `<` are where the route leaves for another."""
    axis = _thin_axis(volume) or 0
    marks: dict[int, list[tuple[int, int, str]]] = {}
    for cell, glyph in _glyphs(volume, route, axis):
        row, col = cell[:axis] + cell[axis + 1 :]
        marks.setdefault(cell[axis], []).append((row, col, glyph))
    layers = np.moveaxis(volume._bytes, axis, 0)
    width = max(2 * layers.shape[2] + 2, len(f"{AXES[axis]} {len(layers) - 1}"))
    panels = [[f"{AXES[axis]} {depth}", *_framed(walls, marks.get(depth, []))] for depth, walls in enumerate(layers)]
    across = max(TEXT_WIDTH // (width + 1), 1)
    bands = (zip(*panels[first : first + across], strict=True) for first in range(0, len(panels), across))
    return "\n".join(" ".join(piece.ljust(width) for piece in line).rstrip() for band in bands for line in band)


def _glyphs(volume: Volume, route: Route | None, axis: int) -> Iterator[tuple[tuple[int, ...], str]]:
    cells: list[tuple[int, ...]] = [] if route is None else list(route)
    glyphs = dict.fromkeys(cells, "• ")
    glyphs |= {one: "•" + "<>"[one[axis] < then[axis]] for one, then in pairwise(cells) if one[axis] != then[axis]}
    for cell, letter in zip((cells[0], cells[-1]) if cells else (volume.start, volume.goal), "SG", strict=True):
        if cell is not None:
            glyphs[cell] = letter + glyphs.get(cell, "  ")[1]
    return iter(glyphs.items())


def _framed(walls: NDArray[np.uint8], marks: list[tuple[int, int, str]]) -> list[str]:
    glyphs = np.array(["  ", "██"])[np.ascontiguousarray(walls)]
    for row, col, glyph in marks:
        glyphs[row, col] = glyph
    rule = "─" * 2 * walls.shape[1]
    return [f"╭{rule}╮", *(f"│{row}│" for row in glyphs.view(f"U{len(rule)}").ravel().tolist()), f"╰{rule}╯"]
