"""The lengths of steps in metres: on a frame's plane, or on the ellipsoid for degrees and Web Mercator."""

import math
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from .crs import surface_of
from .frame import Frame, transform_of
from .moves import Moves
from .route import Route, rules_of

_SAME = 1e-9  # lengths within this share of each other differ only by how a file rounded them
_RULES_IN_CELLS = "hexagonal", "turn_cost", "links", "diagonal_length", "spacing"


def metres_between(
    frame: Frame, rows: int, here: NDArray[np.integer], there: NDArray[np.integer]
) -> NDArray[np.float64]:
    """From the centres of (n, 2) cells to those of as many others. The way back is the same to the last bit."""
    a, b, _, d, e, top = transform_of(frame, rows)
    surface, (down, across) = surface_of(frame), (there - here).T
    if surface.ellipsoid is None:
        return np.hypot(a * across + b * down, d * across + e * down) * surface.unit  # type: ignore[no-any-return]
    if b or d:
        raise MazeError("the raster's rows do not run along its parallels, so its steps cannot be measured in metres")
    latitudes = (top + e * (np.stack((here[:, 0], there[:, 0])) + 0.5)) * surface.unit
    if surface.is_mercator:
        latitudes = np.arctan(np.sinh(latitudes))
    if (farthest := np.abs(latitudes).max(initial=0)) > math.pi / 2 * (1 + _SAME):
        raise MazeError(f"the raster's CRS is in degrees, and it reaches a latitude of {math.degrees(farthest):.10g}")
    radius, flattening = surface.ellipsoid
    squared = flattening * (2 - flattening)  # the eccentricity
    normals = radius / np.sqrt(1 - squared * np.sin(latitudes) ** 2)
    out, up = normals * np.abs(np.cos(latitudes)), normals * (1 - squared) * np.sin(latitudes)
    round_axis = 4 * (out[0] * out[1]) * np.sin(np.abs(a * across) * surface.unit / 2) ** 2
    chord = np.sqrt((out[1] - out[0]) ** 2 + (up[1] - up[0]) ** 2 + round_axis)
    # The arc is longer by the 24th of its angle squared, so the radius need only be about right.
    return 2 * radius * np.arcsin(np.minimum(chord / (2 * radius), 1))  # type: ignore[no-any-return]


def cell_sides(frame: Frame) -> tuple[float, float] | None:
    """The height and the width in metres, if all cells are the same rectangle."""
    if frame.transform is None:
        return frame.resolution, frame.resolution
    surface, (a, b, _, d, e, _) = surface_of(frame), frame.transform
    height, width = math.hypot(b, e), math.hypot(a, d)
    if surface.ellipsoid or abs(a * b + d * e) > _SAME * height * width:
        return None
    return (width if math.isclose(height, width, rel_tol=_SAME) else height) * surface.unit, width * surface.unit


def cell_side(frame: Frame) -> float | None:
    """In metres, if all cells are the same square."""
    sides = cell_sides(frame)
    return sides[0] if sides and sides[0] == sides[1] else None


class Measure(NamedTuple):
    """How a search is measured in metres. Square cells are searched as they are, and their totals scaled."""

    in_cells: Moves
    moves: Moves  # to search with
    scale: float  # what its totals are multiplied by

    def field(self, totals: Any) -> Any:
        """Of NumPy or Dask."""
        return totals if self.scale == 1 else np.where(totals < 0, -1.0, totals * self.scale)

    def route_in_cells(self, route: Route, costs: Any) -> Route:
        """The same route with the cost that it has where every cell is a square of side 1."""
        if self.moves is self.in_cells:
            return route
        here, steps = tuple(route.cells[:-1].T), _steps(route.cells)
        paid: Any = 1
        if isinstance(costs, Mapping):
            paid = np.ones(len(steps))
            for offset, grid in costs.items():
                paid = np.where((steps == offset).all(axis=1), grid[here] if np.ndim(grid) else grid, paid)
        elif costs is not None:
            along = np.asarray(getattr(costs, "vindex", costs)[tuple(route.cells.T)], np.float64)
            paid = (along[:-1] + along[1:]) / 2 if self.moves.average else along[1:]
        return Route._adopt(route.cells, np.cumsum([0, *np.hypot(*steps.T) * paid])[-1], route._rules)


def measure_of(moves: Moves, frame: Frame | None = None, rows: int = 0) -> Measure:
    """For a grid of so many rows. Without a frame, the unit is a cell."""
    if frame is None:
        return Measure(moves, moves, 1)
    if side := cell_side(frame):
        return Measure(moves, moves, side)
    for rule in _RULES_IN_CELLS:
        if rule in moves._arguments():
            raise not_square(rule)
    if sides := cell_sides(frame):
        return Measure(moves, moves._but("spacing", sides), 1)
    if moves._wraps(2)[0] and surface_of(frame).ellipsoid:
        raise MazeError("the top and the bottom of a map of the Earth do not meet; join only its columns")
    return Measure(moves, moves._with_row_lengths(_row_lengths(frame, rows)), 1)


def not_square(what: str) -> MazeError:
    return MazeError(f"{what} needs square cells, and in metres those of this raster are not; reproject it to such")


def length_of(route: Route, frame: Frame, rows: int) -> float:
    """In metres."""
    here, there, rules = route.cells[:-1], route.cells[1:], rules_of(route)
    if "hexagonal" in rules:  # every neighbour is one cell's width away
        there = np.add(here, (0, 1))
    elif "wrap" in rules:
        there = here + _steps(route.cells)
    return float(metres_between(frame, rows, here, there).sum())


def _steps(cells: NDArray[np.int32]) -> NDArray[np.int32]:
    """The offset of each, where one that spans the grid has crossed a joined edge."""
    changes = np.diff(cells, axis=0)
    return np.where(np.abs(changes) > 1, -np.sign(changes), changes)


def _row_lengths(frame: Frame, rows: int) -> NDArray[np.float64]:
    lengths, here = np.ones((rows, 3, 3)), np.column_stack((np.arange(rows), np.zeros(rows, int)))
    for down, across in product((-1, 0, 1), repeat=2):
        there = np.add(here, (down, across))
        inside = (there[:, 0] >= 0) & (there[:, 0] < rows)
        lengths[inside, 1 + down, 1 + across] = metres_between(frame, rows, here[inside], there[inside])
    if rows > 1:  # for a step over a joined edge
        lengths[0, 0], lengths[-1, 2] = lengths[1, 0], lengths[-2, 2]
    return lengths
