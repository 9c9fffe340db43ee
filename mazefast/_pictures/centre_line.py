"""Moves a route to the middle of its corridors, as a person would draw it. This is for pictures only.

    # # # # # # # # #       1. The lane is the cells that are no farther from the route (o) than from any wall. No wall
    . . . . . . . . #          lies between such a cell and the route, so a line in the lane keeps to its corridors.
    x x x x x x x . #       2. A weighted search of the lane, in which a cell is dear if its clearance is small, follows
    o o o o o o . x #          the medial axis (x).
    # # # # # o . x #       3. A moving average, over less than the clearance, rounds off the steps of the grid.

The medial axis swerves towards every side opening, and a person does not. So the search runs twice. The first finds the
corridors' usual half-width. In the second, any clearance beyond that saves too little to pay for a short swerve.

The middle of a corridor of even width lies between two cells. Where that half cell would show, the work is done on a
lattice twice as fine, whose points are the centres, the sides and the corners of the cells.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.types import WallBytes
from .._geometry.clearance import distance_transform
from .._native import paint
from .._search.single import solve
from .._values.maze import Maze

USUAL_PERCENTILE = 35  # of the clearance along the medial axis, which is larger at junctions and bends
FINE_CELLS = 1 << 20  # up to this many, the lattice is the fine one


def centre_line(maze: Maze, route: NDArray[np.int32]) -> NDArray[np.float64] | None:
    """The points of the line, for a route of neighbouring cells.

    None if the route is best drawn as it is: there is no room beside it, or it crosses a wall or cuts between two.
    """
    if maze._bytes[tuple(route.T)].any():
        return None
    zoom = 2 if maze._bytes.size <= FINE_CELLS else 1
    (walls, costs), points = _lattice(maze, zoom), paint.trace(zoom * route + 1)
    clearance = distance_transform(walls)
    off_lane = _off_lane(walls, clearance, points)
    axis = _cheapest(off_lane, clearance, costs, points, math.inf)
    if axis is None:
        return None
    half_width = float(np.percentile(clearance[tuple(axis.T)], USUAL_PERCENTILE))
    axis = _cheapest(off_lane, clearance, costs, points, half_width)
    if axis is None or (half_width == 1 and np.array_equal(axis, points)):
        return None
    reach = (0.75 * np.minimum(clearance[tuple(axis.T)] - 1, 1.5 * half_width)).round().astype(np.intp)
    return (_averaged(_averaged(axis, reach), reach // 2) - 1) / zoom


def _lattice(maze: Maze, zoom: int) -> tuple[WallBytes, NDArray[Any] | None]:
    """The walls and the costs, with cell (r, c) at `zoom` * (r, c) + 1. The edge of the picture is a wall."""
    walls, costs = np.pad(maze._bytes, 1, constant_values=1), None if maze.costs is None else np.pad(maze.costs, 1)
    if zoom == 1:
        return walls, costs
    walls = walls.repeat(2, 0).repeat(2, 1)
    touched = walls[1:-2, 1:-2] | walls[1:-2, 2:-1] | walls[2:-1, 1:-2] | walls[2:-1, 2:-1]
    return touched, None if costs is None else costs.repeat(2, 0).repeat(2, 1)[2:-1, 2:-1]


def _off_lane(walls: WallBytes, clearance: NDArray[np.float32], route: NDArray[np.int32]) -> WallBytes:
    grid = np.zeros_like(walls)
    grid[tuple(route.T)] = 1
    return walls | (distance_transform(grid) > clearance + 0.5)


def _cheapest(
    off_lane: WallBytes,
    clearance: NDArray[np.float32],
    own_costs: NDArray[Any] | None,
    route: NDArray[np.int32],
    half_width: float,
) -> NDArray[np.int32] | None:
    costs = np.zeros(off_lane.shape, np.float32 if own_costs is None else np.float64)
    lane = off_lane == 0
    clear = clearance[lane]
    needed = np.minimum(clear, half_width)
    # A cube, so that a wide curve round a corner beats a tight one, and then a fourth root. Unlike `pow`, products and
    # square roots round alike on every CPU.
    dearness = np.sqrt(np.sqrt(needed / clear)) / (needed * needed * needed)
    if own_costs is not None:  # free ground has a middle too
        paid = own_costs[lane].astype(float)
        dearness = dearness * np.maximum(paid, paid.min(where=paid > 0, initial=1) / 4)
    costs[lane] = dearness
    found = solve(off_lane, route[0], route[-1], diagonal=True, costs=costs)
    return None if found is None else found.cells


def _averaged(points: NDArray[Any], reach: NDArray[np.intp]) -> NDArray[np.float64]:
    """Each point as the mean of those up to its `reach` before and after it. The two ends stay."""
    places = np.arange(len(points))
    reach = np.minimum(reach, np.minimum(places, places[::-1]))
    sums = np.cumsum(np.vstack([[0, 0], points]), axis=0)
    means: NDArray[np.float64] = (sums[places + reach + 1] - sums[places - reach]) / (2 * reach + 1)[:, None]
    return means
