"""A route as a GeoJSON Feature, by RFC 7946."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._values.crs import longitudes_and_latitudes
from .._values.maze import Maze
from .._values.route import Route

_DECIMALS = 9  # of a degree: a tenth of a millimetre


def feature_text(maze: Maze, route: Route | None, **properties: Any) -> str:
    """One line, for a maze with a CRS. Without a route, the geometry is null."""
    geometry = None
    if route is not None:
        points = maze.to_world(route).repeat(1 if route.steps else 2, axis=0)  # a line has two at least
        places = longitudes_and_latitudes(str(maze.frame and maze.frame.crs), points)
        lines = [(line.round(_DECIMALS) + 0.0).tolist() for line in _cut_at_antimeridian(places)]
        kind, coordinates = ("LineString", lines[0]) if len(lines) == 1 else ("MultiLineString", lines)
        geometry = {"type": kind, "coordinates": coordinates}
    return json.dumps({"type": "Feature", "properties": properties, "geometry": geometry}) + "\n"


def _cut_at_antimeridian(places: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """As section 3.1.9 asks, or a step across it would be drawn the long way round the Earth."""
    lines = np.split(places, np.flatnonzero(np.abs(np.diff(places[:, 0])) > 180) + 1)
    for at in range(1, len(lines)):
        (x, y), (next_x, next_y) = lines[at - 1][-1], lines[at][0]
        before, after = 180 - abs(x), 180 - abs(next_x)
        edge, latitude = np.copysign(180, x), y + (next_y - y) * before / (before + after or 1)
        lines[at - 1] = np.vstack((lines[at - 1], (edge, latitude)))
        lines[at] = np.vstack(((-edge, latitude), lines[at]))
    return lines
