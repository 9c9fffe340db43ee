"""SVG: the walls as merged rectangles, the route as one polyline, and the heat as one embedded image."""

import base64
from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from .._types import WallBytes
from . import palette, raster
from .markup import title_of
from .palette import css
from .scene import Scene, joined, strips
from .sizes import mark_width, route_widths, scale_of


def svg(scene: Scene) -> str:
    """The picture in units of one cell."""
    return joined(svg_lines(scene))


def svg_lines(scene: Scene) -> Iterator[str]:
    return (element + "\n" for element in _elements(scene))


def _elements(scene: Scene) -> Iterator[str]:
    (rows, cols), scale = scene.shape, scale_of(scene)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{cols * scale}" height="{rows * scale}" '
        f'viewBox="0 0 {cols} {rows}" role="img">'
    )
    yield f"<title>{title_of(scene)}</title>"
    yield f"<desc>{scene.summary()}</desc>"
    yield f'<rect width="{cols}" height="{rows}" fill="{css(palette.FLOOR)}"/>'
    if scene.field is not None:
        heat = base64.b64encode(raster.png_bytes(raster.indexed(_heat(scene), heat=True))).decode()
        yield (
            f'<image width="{cols}" height="{rows}" image-rendering="optimizeSpeed" style="image-rendering:pixelated" '
            f'href="data:image/png;base64,{heat}"/>'
        )
    layers = _walls(scene)
    if scene.route is not None:
        widths = route_widths(scene, scene.route)
        line = [_polyline(scene.turns(), widths.plain_line)]
        # In wide corridors the line goes under the walls that it hugs, to show which side it is on.
        layers = chain(line, layers) if widths.wash else chain(layers, line)
    yield from chain(layers, _marks(scene), ["</svg>"])


def _walls(scene: Scene) -> Iterator[str]:
    """One path a strip, as XML readers refuse an attribute of more than 10 MB."""
    for strip in strips(scene.shape):
        left, top, width, height = _rectangles(scene.walls[strip])
        if len(left):
            outline = _repeated("M%d %dh%dv%dh-%dz", left, top + strip.start, width, height, width)
            yield f'<path fill="{css(palette.WALL)}" d="{outline}"/>'


def _heat(scene: Scene) -> NDArray[np.uint8]:
    """The inks of the floor, run in under the walls so that no dark fringe shows when the image is scaled."""
    ground = raster.ground(scene)
    for lines in ground, ground.T:
        for strip in strips(lines.shape):
            cells = lines[strip]
            cells[:, 1:] += (cells[:, 1:] == palette.WALL) * cells[:, :-1]
            cells[:, :-1] += (cells[:, :-1] == palette.WALL) * cells[:, 1:]
    return ground


def _polyline(turns: NDArray[np.int32], width: float) -> str:
    points = _repeated("%d.5,%d.5 ", turns[:, 1], turns[:, 0])[:-1]
    return (
        f'<polyline fill="none" stroke="{css(palette.ROUTE)}" stroke-width="{width:.2f}" '
        f'stroke-linecap="round" stroke-linejoin="round" points="{points}"/>'
    )


def _marks(scene: Scene) -> Iterator[str]:
    if scene.start is not None:
        (row, col), width = scene.start, mark_width(scene, scene.start)
        yield (
            f'<circle cx="{col}.5" cy="{row}.5" r="{0.45 * width:.2f}" '
            f'fill="{css(palette.START)}" stroke="{css(palette.RIM)}" stroke-width="{width / 12:.2f}"/>'
        )
    if scene.goal is not None:
        (row, col), width = scene.goal, mark_width(scene, scene.goal)
        r = f"{0.44 * width:.2f}"
        yield (
            f'<path d="M{col}.5 {row}.5m0-{r}l{r} {r}-{r} {r}-{r}-{r}z" '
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


def _repeated(pattern: str, *columns: NDArray[np.intp] | NDArray[np.int32]) -> str:
    """`pattern` filled in from each row of the columns."""
    table = np.column_stack(columns)
    return "".join(pattern * len(table[rows]) % tuple(table[rows].ravel().tolist()) for rows in strips(table.shape))
