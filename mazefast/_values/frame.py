"""`Frame`: where a grid lies in the world."""

import math
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.checks import is_finite, positive_number, whole_number
from .._base.errors import EndpointError, MazeError
from .._base.layouts import Versioned
from .._base.types import Cell

Transform: TypeAlias = tuple[float, float, float, float, float, float]

LONGEST_CRS = 1 << 16  # bytes


@dataclass(frozen=True)
class Frame(Versioned):
    """The size of a cell and the place of a map in the world: as in a ROS map, or by `from_transform` as in a raster.

    With no yaw, x grows with the column and y falls with the row. It compares by value, hashes and pickles.

    Parameters
    ----------
    resolution : float
        The side of a cell, in metres. That of a raster is the width of a cell, in the units of its CRS.
    origin : (x, y, yaw), optional
        The bottom left corner of the map, and the angle in radians by which the map is turned anticlockwise about it.

    Attributes
    ----------
    transform : tuple of six floats, or None
        What `from_transform` was given. A ROS frame has none, as it does not say where the top row is.
    crs : str or None
        The coordinate reference system, as a code such as "EPSG:32633" or as WKT.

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
    # A ROS frame leaves these to the class, so they are not in its pickle.
    transform: Transform | None = field(default=None, init=False)
    crs: str | None = field(default=None, init=False)
    _rows: int | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        origin: Any = self.origin.tolist() if isinstance(self.origin, np.ndarray) else self.origin
        if not (isinstance(origin, tuple | list) and len(origin) == 3 and all(map(is_finite, origin))):
            raise MazeError(f"origin must be three finite numbers, (x, y, yaw), not {origin!r}")
        object.__setattr__(self, "resolution", float(positive_number(self.resolution, "resolution")))
        object.__setattr__(self, "origin", tuple(map(float, origin)))

    @classmethod
    def from_transform(cls, transform: Iterable[float], rows: int, crs: object = None) -> "Frame":
        """The frame of a raster, whose cells may be oblong, turned or sheared.

        Parameters
        ----------
        transform : Affine, or (a, b, c, d, e, f)
            GDAL's affine transform in rasterio's order. The top left corner of a cell is at
            ``x = a * col + b * row + c`` and ``y = d * col + e * row + f``.
        rows : int
            The height of the raster.
        crs : str, int or CRS, optional
            A code such as "EPSG:32633", its number, WKT, a PROJ string, or the CRS of rasterio or pyproj.

        Returns
        -------
        Frame
            With square cells, north up and no CRS, it equals the ROS frame of the same place.

        Raises
        ------
        MazeError
            If `transform` is not six finite numbers, or its cells have no area.

        Examples
        --------
        >>> frame = Frame.from_transform((30, 0, 500_000, 0, -20, 4_000_000), 2, "EPSG:32633")
        >>> Maze([[0, 0], [0, 0]], frame=frame).to_world((0, 1))
        (500045.0, 3999990.0)
        """
        a, b, c, d, e, f = checked = _checked_transform(transform)
        rows = whole_number(rows, "rows", 1)
        frame = cls(math.hypot(a, d), (b * rows + c, e * rows + f, math.atan2(d, a) + 0.0))
        vars(frame).update(transform=checked, crs=_crs_text(crs), _rows=rows)
        return frame

    def _identity(self) -> tuple[Any, ...]:
        a, b, _, d, e, _ = self.transform or (1, 0, 0, 0, -1, 0)
        is_like_ros = self.crs is None and b == d == 0 < a == -e
        return (self.resolution, self.origin) if is_like_ros else (self.transform, self._rows, self.crs)

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, Frame) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        if self.transform is None:
            return f"Frame(resolution={self.resolution!r}, origin={self.origin!r})"
        return f"Frame.from_transform({self.transform}, {self._rows}{f', crs={self.crs!r}' * bool(self.crs)})"


Frame.__module__ = "mazefast"


def _checked_transform(transform: Any) -> Transform:
    numbers = tuple(transform) if isinstance(transform, Iterable) else ()
    if not all(map(is_finite, numbers)) or len(numbers) < 6 or numbers[6:] not in ((), (0, 0, 1)):
        raise MazeError(f"transform must be an Affine or six finite numbers, (a, b, c, d, e, f), not {transform!r}")
    a, b, c, d, e, f = (float(number) + 0.0 for number in numbers[:6])
    if not 0 < abs(a * e - b * d) < math.inf:
        raise MazeError(
            f"the cells of the transform {a, b, c, d, e, f} have no area; "
            "its order is (width, 0, left, 0, -height, top), as in rasterio"
        )
    return a, b, c, d, e, f


def _crs_text(crs: Any) -> str | None:
    if isinstance(crs, Integral) and not isinstance(crs, bool):
        return f"EPSG:{crs}"
    if hasattr(crs, "to_wkt"):
        code = crs and crs.to_authority()  # which may only be the nearest that there is
        crs = ":".join(code) if code and crs == ":".join(code) else crs.to_wkt()
    if crs is not None and not (isinstance(crs, str) and len(crs.encode(errors="replace")) <= LONGEST_CRS):
        raise MazeError(f'crs must be a code such as "EPSG:32633", WKT or a CRS, not {crs!r:.80}')
    return crs or None


def checked_frame(frame: Any, rows: int) -> Frame | None:
    """The `frame` argument for a grid of so many rows."""
    if frame is not None and not isinstance(frame, Frame):
        raise MazeError(f"frame must be a Frame or None, not {type(frame).__name__}")
    if frame is not None and frame._rows not in (None, rows):
        raise MazeError(f"the frame is that of a raster of {frame._rows} rows, and the maze has {rows}")
    return frame


def transform_of(frame: Frame, rows: int) -> Transform:
    """That of any frame, on a grid of so many rows."""
    x, y, yaw = frame.origin
    cos, sin = frame.resolution * math.cos(yaw), frame.resolution * math.sin(yaw)
    return frame.transform or (cos, sin, x - sin * rows, sin, -cos, y + cos * rows)


def frame_arrays(frame: Frame | None) -> dict[str, NDArray[Any]]:
    """What a `.npz` holds of a frame, by name."""
    if frame is None:
        return {}
    if frame.transform is None:
        return {"frame": np.array([frame.resolution, *frame.origin])}
    crs = {"crs": np.frombuffer(frame.crs.encode(errors="replace"), np.uint8)} if frame.crs else {}
    return {"transform": np.array(frame.transform), **crs}


def stored_frame(names: Container[str], load: Callable[[str], NDArray[Any]], rows: int) -> Frame | None:
    """The reverse of `frame_arrays`. No array that it loads needs more than `LONGEST_CRS` items."""
    if "transform" in names:
        crs = load("crs").tobytes().decode(errors="replace") if "crs" in names else None
        return Frame.from_transform(load("transform").reshape(-1).tolist(), rows, crs)
    if "frame" in names:
        resolution, *origin = load("frame").reshape(-1).tolist() or [0]
        return Frame(resolution, tuple(origin))
    return None


def points_at(frame: Frame, shape: Cell, cells: NDArray[Any]) -> NDArray[np.float64]:
    """The (n, 2) centres of some cells."""
    if frame.transform is not None:
        a, b, c, d, e, f = frame.transform
        rows, cols = cells.T + 0.5
        return np.column_stack((a * cols + b * rows + c, d * cols + e * rows + f))
    x, y, yaw = frame.origin
    right, up = (cells[:, 1] + 0.5) * frame.resolution, (shape[0] - 0.5 - cells[:, 0]) * frame.resolution
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.column_stack((x + (cos * right - sin * up), y + (sin * right + cos * up)))


def cells_at(frame: Frame, shape: Cell, points: ArrayLike) -> NDArray[np.int32]:
    """The (n, 2) cells that hold one point or several.

    A cell has its left edge, and its lower one in a ROS map, but its upper one in a raster, as GDAL's do.
    """
    array = _point_array(points)
    with np.errstate(all="ignore"):
        if frame.transform is not None:
            a, b, c, d, e, f = frame.transform
            east, north = array[:, 0] - c, array[:, 1] - f
            if b == d == 0:  # one division, which is exact on an edge
                rows, cols = np.floor(north / e), np.floor(east / a)
            else:
                rows, cols = np.floor(np.array([a * north - d * east, e * east - b * north]) / (a * e - b * d))
        else:
            x, y, yaw = frame.origin
            cos, sin = math.cos(yaw), math.sin(yaw)
            east, north = array[:, 0] - x, array[:, 1] - y
            cols = np.floor((cos * east + sin * north) / frame.resolution)
            rows = shape[0] - 1 - np.floor((cos * north - sin * east) / frame.resolution)
    for item in np.flatnonzero(~((rows >= 0) & (rows < shape[0]) & (cols >= 0) & (cols < shape[1])))[:1]:
        raise EndpointError(
            f"{f'item {item}: ' * (len(array) > 1)}the point ({array[item, 0]:.10g}, {array[item, 1]:.10g}) "
            f"is off the {'map' if frame.transform is None else 'raster'}, which {extent(frame, shape)}"
        )
    return np.column_stack((rows, cols)).astype(np.int32)


def corners(frame: Frame, shape: Cell) -> NDArray[np.float64]:
    """The four of a grid, in reading order."""
    return points_at(frame, shape, np.array([(0, 0), (0, shape[1]), (shape[0], 0), shape]) - 0.5)


def extent(frame: Frame, shape: Cell) -> str:
    """What a grid covers, as the end of a sentence about it."""
    if frame.transform is None:
        (x, y, yaw), (height, width) = frame.origin, (f"{side * frame.resolution:g}" for side in shape)
        return f"is {width} wide and {height} high from ({x:g}, {y:g})" + f", turned by {yaw:g} radians" * bool(yaw)
    (west, south), *_, (east, north) = np.sort(corners(frame, shape), axis=0)
    crs = f" in {crs_name(frame.crs)}" if frame.crs else ""
    return f"spans x from {west:.10g} to {east:.10g} and y from {south:.10g} to {north:.10g}{crs}"


def crs_name(crs: str) -> str:
    """A code as it is, and of WKT the name that it begins with."""
    return crs.split('"')[1] if '"' in crs else crs


def _point_array(points: ArrayLike) -> NDArray[np.float64]:
    try:
        array = np.asarray(points)
    except ValueError:
        raise EndpointError("each point must be an (x, y) pair") from None
    if array.shape != (0,) and (array.dtype.kind not in "iuf" or array.ndim not in (1, 2) or array.shape[-1] != 2):
        raise EndpointError(f"expected one point (x, y) or n of them, not {array.dtype} of shape {array.shape}")
    return array.astype(np.float64).reshape(-1, 2)
