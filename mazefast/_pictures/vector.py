"""SVG: the walls as merged rectangles, the route as one polyline, and the heat as one embedded image."""

import base64

import numpy as np
from numpy.typing import NDArray

from .._types import WallBytes
from . import inks, raster
from .inks import css
from .markup import title_of
from .scene import Scene, strips
from .sizes import scale_of, sizes_of


def svg(scene: Scene) -> str:
    """The picture in units of one cell."""
    (rows, cols), scale, sizes = scene.shape, scale_of(scene), sizes_of(scene)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{cols * scale}" height="{rows * scale}" '
        f'viewBox="0 0 {cols} {rows}" role="img">',
        f"<title>{title_of(scene)}</title>",
        f"<desc>{scene.summary()}</desc>",
        f'<rect width="{cols}" height="{rows}" fill="{css(inks.FLOOR)}"/>',
    ]
    if scene.field is not None:
        heat = base64.b64encode(raster.png_bytes(raster.indexed(raster.ground(scene), heat=True))).decode()
        parts.append(
            f'<image width="{cols}" height="{rows}" image-rendering="optimizeSpeed" style="image-rendering:pixelated" '
            f'href="data:image/png;base64,{heat}"/>'
        )
    # One path a strip, as XML readers refuse an attribute of more than 10 MB.
    for strip in strips(scene.shape):
        left, top, width, height = _rectangles(scene.walls[strip])
        if len(left):
            outline = _repeated("M%d %dh%dv%dh-%dz", left, top + strip.start, width, height, width)
            parts.append(f'<path fill="{css(inks.WALL)}" d="{outline}"/>')
    if scene.route is not None:
        down, across = scene.turns().T
        parts.append(
            f'<polyline fill="none" stroke="{css(inks.ROUTE)}" stroke-width="{max(sizes.line, sizes.halo * 0.6):.3g}" '
            f'stroke-linecap="round" stroke-linejoin="round" points="{_repeated("%d.5,%d.5 ", across, down)[:-1]}"/>'
        )
    radius, rim = 0.44 * sizes.mark, f'stroke-width="{sizes.mark / 12:.3g}"'
    if scene.start is not None:
        parts.append(
            f'<circle cx="{scene.start[1]}.5" cy="{scene.start[0]}.5" r="{radius:.3g}" '
            f'fill="{css(inks.START)}" stroke="{css(inks.RIM)}" {rim}/>'
        )
    if scene.goal is not None:
        r = f"{radius:.3g}"
        parts.append(
            f'<path d="M{scene.goal[1]}.5 {scene.goal[0]}.5m0-{r}l{r} {r}-{r} {r}-{r}-{r}z" '
            f'fill="{css(inks.GOAL)}" stroke="{css(inks.WALL)}" {rim}/>'
        )
    return "\n".join([*parts, "</svg>\n"])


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
