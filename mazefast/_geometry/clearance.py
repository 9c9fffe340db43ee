"""`clearance`: how far cells are from walls."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from .._base.labels import labelled, labels_of
from .._base.types import WallBytes
from .._native import tuned
from .._values.maze import MazeLike, Volume, squares_of
from .._values.moves import Moves, checked_moves

_SIZES = 1e-25, 1e25  # between which any distance on any grid fits a float32


def clearance(maze: MazeLike | Volume, *, spacing: float | Sequence[float] | None = None) -> NDArray[np.float32]:
    """Each cell's exact Euclidean distance to the nearest wall, from centre to centre.

    The edge of the grid is no wall.

    Parameters
    ----------
    maze : Maze, Volume or 2-D array_like
        Non-zero or True is a wall, and so is an infinite cost.
    spacing : sequence of float, or float, optional
        The size of a cell along each axis, or along all. By default distances are in cells.

    Returns
    -------
    ndarray of float32
        Of the maze's shape: 0 on walls, and ``inf`` everywhere if there is no wall.

    Raises
    ------
    MazeError
        If `maze` is no grid or a map of hexagons, or `spacing` does not give each axis a size above 0.

    Examples
    --------
    >>> clearance([[1, 0, 0],
    ...            [0, 0, 0]]).round(2)
    array([[0.  , 1.  , 2.  ],
           [1.  , 1.41, 2.24]], dtype=float32)
    >>> clearance([[1, 0], [0, 0]], spacing=(3, 4))
    array([[0., 4.],
           [3., 5.]], dtype=float32)
    """
    walls = maze._bytes if isinstance(maze, Volume) else squares_of(maze, "clearance")
    return labelled(_clearance(walls, spacing), labels_of(maze))


def _clearance(walls: WallBytes, spacing: float | Sequence[float] | None) -> NDArray[np.float32]:
    if spacing is None:
        return distance_transform(walls)
    sizes = np.broadcast_to(np.array(checked_moves(False, Moves(spacing=spacing), walls.ndim).spacing), walls.ndim)
    if sizes.min() < _SIZES[0] or sizes.max() > _SIZES[1]:
        raise MazeError(f"spacing must lie between {_SIZES[0]:g} and {_SIZES[1]:g}, not {spacing!r}")
    if sizes.min() < sizes.max():
        return distance_transform(walls, sizes.tolist())
    distances = distance_transform(walls)  # whole numbers are quicker
    distances *= sizes[0]
    return distances


def distance_transform(walls: WallBytes, sizes: Sequence[float] = (1, 1)) -> NDArray[np.float32]:
    """`clearance` of a checked grid of two or three dimensions."""
    layers = walls.reshape(len(walls), -1, walls.shape[-1])
    distances: NDArray[np.float32] = tuned.geometry.distance_transform(layers, (sizes[0], sizes[1], sizes[-1]))
    return distances.reshape(walls.shape)
