"""SVG: the walls as merged rectangles or hexagons, the route as polylines, and the heat or a backdrop as one image."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.types import WallBytes
from . import palette, raster
from .hexagons import Hexagons
from .image_files import data_url
from .markup import escaped
from .palette import css
from .scene import Line, Scene
from .sizes import mark_width, pixel_shape, route_widths, scale_of
from .strips import strips

MOST_HEXAGONS = 1 << 17  # that are drawn as shapes, at 75 bytes each; more are an image


def svg(scene: Scene) -> str:
    """The picture in units of one cell."""
    return "".join(svg_lines(scene))


def svg_lines(scene: Scene) -> Iterator[str]:
    return (element + "\n" for element in _elements(scene))


def _elements(scene: Scene) -> Iterator[str]:
    scale = scale_of(scene)
    (height, width), (rows, cols) = pixel_shape(scene, scale), (round(length, 2) for length in scene.size)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {cols} {rows}" role="img">'
    )
    yield f"<title>{escaped(scene.title)}</title>"
    yield f"<desc>{scene.summary()}</desc>"
    layers: Iterator[str] = iter(())
    if scene.hexagons and scene.walls.size <= MOST_HEXAGONS:
        yield from _hexagons(scene, scene.hexagons)
    elif not scene.hexagons:
        yield f'<rect width="{cols}" height="{rows}" fill="{css(palette.FLOOR)}"/>'
        layers = _walls(scene) if scene.background is None else layers
    if ground := _ground(scene):
        yield (
            f'<image width="{cols}" height="{rows}" image-rendering="optimizeSpeed" style="image-rendering:pixelated" '
            f'href="{ground}"/>'
        )
    if scene.route is not None:
        widths = route_widths(scene)
        # In wide corridors the line goes under the walls that it hugs, to show which side it is on. It cannot go under
        # those of a background, so there it is thinner.
        thinning = 3 if widths.wash and scene.background is not None else 1
        line = [_polyline(points, widths.plain_line / thinning) for points in scene.lines()]
        layers = chain(line, layers) if widths.wash else chain(layers, line)
    yield from chain(layers, _marks(scene), ["</svg>"])


def _walls(scene: Scene) -> Iterator[str]:
    """One path a strip, as XML readers refuse an attribute of more than 10 MB."""
    for strip in strips(scene.shape):
        left, top, width, height = _rectangles(scene.walls[strip])
        if len(left):
            outline = _repeated("M%d %dh%dv%dh-%dz", left, top + strip.start, width, height, width)
            yield f'<path fill="{css(palette.WALL)}" d="{outline}"/>'


def _hexagons(scene: Scene, hexagons: Hexagons) -> Iterator[str]:
    """One path for each colour."""
    cells, colours = raster.cell_colours(scene)
    corners = hexagons.corners()
    sides = " ".join(f"{x:g} {y:g}" for y, x in np.diff(corners, axis=0).round(3) + 0.0)
    yield f'<g stroke="{css(palette.OUTLINE)}" stroke-width="0.04" stroke-linejoin="round">'
    for colour in np.unique(cells):
        y, x = (hexagons.centres(np.argwhere(cells == colour)) + corners[0]).T
        yield f'<path fill="{css(colour, colours)}" d="{_repeated(f"M%.2f %.2fl{sides}z", x, y)}"/>'
    yield "</g>"


def _ground(scene: Scene) -> str | None:
    """The address of an image of the background, the heat or the costs, if there is any."""
    bare = replace(scene, route=None, start=None, goal=None)
    if scene.hexagons:
        return data_url(raster.compact_image(replace(bare, scale=None))) if scene.walls.size > MOST_HEXAGONS else None
    if scene.background is not None:
        return data_url(raster.image(replace(bare, scale=len(scene.background) // scene.shape[0])))
    if scene.field is None and scene.costs is None:
        return None
    cells, colours = raster.cell_colours(scene)
    return data_url(raster.indexed(_under_walls(cells), colours))


def _under_walls(ground: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Runs the floor's colours in under the walls, so that no dark fringe shows when the image is scaled."""
    for cells in ground, ground.T:
        cells[:, 1:] += (cells[:, 1:] == palette.WALL) * cells[:, :-1]
        cells[:, :-1] += (cells[:, :-1] == palette.WALL) * cells[:, 1:]
    return ground


def _polyline(line: Line, width: float) -> str:
    pattern, shift = ("%d.5,%d.5 ", 0) if line.dtype == np.int32 else ("%.2f,%.2f ", 0.5)
    points = _repeated(pattern, line[:, 1] + shift, line[:, 0] + shift)[:-1]
    return (
        f'<polyline fill="none" stroke="{css(palette.ROUTE)}" stroke-width="{width:.2f}" '
        f'stroke-linecap="round" stroke-linejoin="round" points="{points}"/>'
    )


def _marks(scene: Scene) -> Iterator[str]:
    width = mark_width(scene)

    def centres(points: Line) -> list[list[float]]:
        """Each as (y, x), moved in from the edges as far as a whole mark needs."""
        inside = np.clip(points + 0.5, width / 2, np.subtract(scene.size, width / 2))
        return [[round(y, 2), round(x, 2)] for y, x in inside.tolist()]

    for y, x in centres(scene.rings()):
        yield (
            f'<circle cx="{x}" cy="{y}" r="{0.38 * width:.2f}" '
            f'fill="{css(palette.RIM)}" stroke="{css(palette.ROUTE)}" stroke-width="{width / 4.5:.2f}"/>'
        )
    for y, x in centres(scene.points(scene.start or ())):
        yield (
            f'<circle cx="{x}" cy="{y}" r="{0.45 * width:.2f}" '
            f'fill="{css(palette.START)}" stroke="{css(palette.RIM)}" stroke-width="{width / 12:.2f}"/>'
        )
    for y, x in centres(scene.points(scene.goal or ())):
        r = f"{0.44 * width:.2f}"
        yield (
            f'<path d="M{x} {y}m0-{r}l{r} {r}-{r} {r}-{r}-{r}z" '
            f'fill="{css(palette.GOAL)}" stroke="{css(palette.WALL)}" stroke-width="{width / 12:.2f}"/>'
        )


def _rectangles(walls: WallBytes) -> tuple[NDArray[np.intp], ...]:
    """Lefts, tops, widths and heights that cover the walls: runs along a row, joined with equal runs right below."""
    rows, edges = np.nonzero(np.diff(walls.view(np.bool_), prepend=False, append=False))
    top, left, width = rows[::2], edges[::2], edges[1::2] - edges[::2]
    by_column = np.argsort(left, kind="stable")
    top, left, width = top[by_column], left[by_column], width[by_column]
    begins = np.ones(len(top), bool)
    begins[1:] = (np.diff(left) != 0) | (np.diff(width) != 0) | (np.diff(top) != 1)
    first = np.flatnonzero(begins)
    return left[first], top[first], width[first], np.diff(first, append=len(top))


def _repeated(pattern: str, *columns: NDArray[Any]) -> str:
    """`pattern` filled in from each row of the columns."""
    table = np.column_stack(columns)
    return "".join(pattern * len(table[rows]) % tuple(table[rows].ravel().tolist()) for rows in strips(table.shape))
