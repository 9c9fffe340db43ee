"""The HTML viewer: one file that holds viewer.js, its styles, and the maze in deflated arrays."""

import base64
import json
import zlib
from string import Template
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from . import palette, raster
from .image_files import data_url
from .markup import CSS_COLOURS, asset, escaped, page
from .scene import Scene
from .sizes import route_widths

MAX_VIEWER_CELLS = 1 << 26
LINE_GRAIN = 16  # the points of the line are whole numbers, in these parts of a cell


def viewer_page(scene: Scene) -> str:
    rows, cols = scene.shape
    if rows * cols > MAX_VIEWER_CELLS:
        raise MazeError(
            f"a {rows} x {cols} maze is too big for a browser (over {MAX_VIEWER_CELLS:,} cells); save a .png"
        )
    heat_shown, backdrop = scene.field is not None, raster.backdrop(scene)
    scene = scene.with_field()
    field = np.full(scene.shape, -1, np.int32) if scene.field is None else scene.field
    reached = (field >= 0) & (scene.walls == 0)
    distances = _in_four_bytes(field[reached])
    route, lines = scene.cells(), scene.lines()
    line = (np.concatenate([scene.points([]), *lines]) * LINE_GRAIN).round().astype(np.int32)
    maze = {
        "rows": rows,
        "cols": cols,
        "hexagonal": scene.hexagonal,
        "size": scene.size,
        "start": scene.start,
        "goal": scene.goal,
        "broadLine": _broad_line(scene),
        "heatShown": heat_shown,
        "whole": field.dtype == np.int32,
        "ramp": [palette.css(colour) for colour in range(palette.NEAREST, 256)],
        "cells": _deflated((scene.walls ^ 1) + reached),  # 0 a wall, 1 unreached, 2 reached
        "distances": _packed(distances),  # of the reached cells, in reading order
        "route": _packed(route[:, 0] * cols + route[:, 1]),
        "line": _packed(line.T.ravel()),  # the rows, and then the columns
        "breaks": np.cumsum([len(points) for points in lines[:-1]], dtype=int).tolist(),  # the points after jumps
        "lineGrain": LINE_GRAIN,
        "backdrop": None if backdrop is None else data_url(backdrop),
        "heatOpacity": 255 if scene.background is None else int(palette.OPACITY[palette.NEAREST]),
    }
    body = Template(asset("viewer.html")).substitute(
        style=asset("viewer.css"),
        colours=CSS_COLOURS,
        title=escaped(scene.title),
        summary=scene.summary(),
        maze=json.dumps(maze, separators=(",", ":")),
        script=asset("viewer.js"),
    )
    return page(scene.title, body)


def _broad_line(scene: Scene) -> float:
    """The width in cells of a route through wide corridors, and 0 for any other."""
    widths = None if scene.route is None else route_widths(scene)
    return widths.plain_line if widths and (widths.wash or scene.centred is not None) else 0


def _in_four_bytes(distances: NDArray[Any]) -> NDArray[np.int32]:
    """Whole numbers as they are, and others as the bits of a float32."""
    if distances.dtype == np.int32:
        return distances
    return distances.clip(max=np.finfo(np.float32).max).astype(np.float32).view(np.int32)


def _packed(numbers: NDArray[np.int32]) -> str:
    """Differences between neighbours, all the lowest bytes first, which deflate far better than the numbers do."""
    differences = np.diff(numbers, prepend=np.int32(0)).astype("<i4", copy=False)
    return _deflated(differences.view(np.uint8).reshape(-1, 4).T)


def _deflated(array: NDArray[np.uint8]) -> str:
    return base64.b64encode(zlib.compress(array.tobytes(), 4)).decode()
