"""`Frame`: where a grid lies in the world."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.checks import is_finite, positive_number
from .._base.errors import EndpointError, MazeError
from .._base.types import Cell


@dataclass(frozen=True)
class Frame:
    """The size of a cell and the place of a map in the world, as in a ROS map.

    With no yaw, x grows with the column and y falls with the row.

    Parameters
    ----------
    resolution : float
        The side of a cell, in metres.
    origin : (x, y, yaw), optional
        The bottom left corner of the map, and the angle in radians by which the map is turned anticlockwise about it.

    Raises
    ------
    MazeError
        If `resolution` is not above 0, or `origin` is not three finite numbers.

    Examples
    --------
    >>> Frame(0.05, (-10, -10, 0))
    Frame(resolution=0.05, origin=(-10.0, -10.0, 0.0))
    """

    resolution: float
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        origin: Any = self.origin.tolist() if isinstance(self.origin, np.ndarray) else self.origin
        if not (isinstance(origin, tuple | list) and len(origin) == 3 and all(map(is_finite, origin))):
            raise MazeError(f"origin must be three finite numbers, (x, y, yaw), not {origin!r}")
        object.__setattr__(self, "resolution", float(positive_number(self.resolution, "resolution")))
        object.__setattr__(self, "origin", tuple(map(float, origin)))


Frame.__module__ = "mazefast"


def points_at(frame: Frame, shape: Cell, cells: NDArray[np.int32]) -> NDArray[np.float64]:
    """The (n, 2) centres of some cells."""
    x, y, yaw = frame.origin
    right, up = (cells[:, 1] + 0.5) * frame.resolution, (shape[0] - 0.5 - cells[:, 0]) * frame.resolution
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.column_stack((x + (cos * right - sin * up), y + (sin * right + cos * up)))


def cells_at(frame: Frame, shape: Cell, points: ArrayLike) -> NDArray[np.int32]:
    """The (n, 2) cells that hold one point or several. A cell has its left and its lower edge."""
    array = _point_array(points)
    x, y, yaw = frame.origin
    cos, sin = math.cos(yaw), math.sin(yaw)
    with np.errstate(all="ignore"):
        east, north = array[:, 0] - x, array[:, 1] - y
        cols = np.floor((cos * east + sin * north) / frame.resolution)
        rows = shape[0] - 1 - np.floor((cos * north - sin * east) / frame.resolution)
    for item in np.flatnonzero(~((rows >= 0) & (rows < shape[0]) & (cols >= 0) & (cols < shape[1])))[:1]:
        height, width = (f"{side * frame.resolution:g}" for side in shape)
        turned = f", turned by {yaw:g} radians" if yaw else ""
        raise EndpointError(
            f"{f'item {item}: ' * (len(array) > 1)}the point ({array[item, 0]:g}, {array[item, 1]:g}) is off the map, "
            f"which is {width} wide and {height} high from ({x:g}, {y:g}){turned}"
        )
    return np.column_stack((rows, cols)).astype(np.int32)


def _point_array(points: ArrayLike) -> NDArray[np.float64]:
    try:
        array = np.asarray(points)
    except ValueError:
        raise EndpointError("each point must be an (x, y) pair") from None
    if array.shape != (0,) and (array.dtype.kind not in "iuf" or array.ndim not in (1, 2) or array.shape[-1] != 2):
        raise EndpointError(f"expected one point (x, y) or n of them, not {array.dtype} of shape {array.shape}")
    return array.astype(np.float64).reshape(-1, 2)
