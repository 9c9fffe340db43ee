"""What a frame's coordinate reference system means. rasterio is imported only for a frame that has one."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from .._base.types import Cell
from .frame import Frame, corners, crs_name, extent, transform_of

CACHE_BYTES = 1 << 27  # for GDAL, whose own limit is a twentieth of all memory
_WGS84 = 6378137.0, 1 / 298.257223563
_ALIGNED = 0.01  # of a cell: how far apart the corners of two grids may be, as files round them differently


class Surface(NamedTuple):
    """What the coordinates of a CRS lie on."""

    unit: float  # in metres on a plane, and in radians on an ellipsoid
    ellipsoid: tuple[float, float] | None = None  # its radius at the equator in metres, and its flattening
    is_mercator: bool = False  # whether y is stretched as in Web Mercator, and so is not yet a latitude


@contextmanager
def using_rasterio(job: str, **settings: Any) -> Iterator[Any]:
    """The module, with GDAL's messages kept off stderr."""
    try:
        import rasterio
    except ImportError:
        raise MazeError(f"{job} needs rasterio: pip install 'mazefast[geo]'") from None
    with rasterio.Env(**settings):
        yield rasterio


def parsed(crs: str) -> Any:
    """As rasterio's. Its `from_user_input` would also take the text for a file or an address, and fetch that."""
    with using_rasterio("a map with a CRS") as rasterio:
        try:
            if code := re.fullmatch(r"\s*([A-Za-z]\w*):(\w+)\s*", crs):
                if code[1].upper() in ("EPSG", "ESRI", "OGC", "IGNF", "IAU_2015"):
                    return rasterio.CRS.from_authority(code[1].upper(), code[2])
            elif crs.lstrip().startswith("+"):
                return rasterio.CRS.from_proj4(crs)
            return rasterio.CRS.from_wkt(crs)
        except ValueError:
            raise MazeError(f"the CRS {crs!r:.80} is no known code, WKT or PROJ string") from None


def surface_of(frame: Frame) -> Surface:
    """Without a CRS, it is a plane in metres."""
    if frame.crs is None:
        return Surface(1.0)
    crs = parsed(frame.crs)
    with using_rasterio("a map with a CRS"):
        wkt, unit, terms = crs.to_wkt(), crs.units_factor[1], crs.to_dict()
    if crs.is_geographic and (found := re.search(r'(?:SPHEROID|ELLIPSOID)\["[^"]*",([^,]+),([^,\]]+)', wkt)):
        radius, inverse = map(float, found.groups())
        return Surface(unit, (radius, inverse and 1 / inverse))
    if terms.get("proj") in ("merc", "webmerc") and re.search("(?i)pseudo.mercator|auxiliary.sphere|web.mercator", wkt):
        return Surface(unit / _WGS84[0], _WGS84, is_mercator=True)
    return Surface(unit)


def longitudes_and_latitudes(crs: str, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The same (n, 2) points in WGS 84, with longitudes from -180 to 180."""
    with using_rasterio("GeoJSON") as rasterio:
        from rasterio.warp import transform

        source = parsed(crs)
        try:
            places = np.column_stack(transform(source, rasterio.CRS.from_epsg(4326), *points.T))
        except Exception as error:  # GDAL's errors have no public class
            raise MazeError(f"the CRS {crs_name(crs)} gives the route no longitude and latitude: {error}") from None
    if not np.isfinite(places).all() or np.abs(places[:, 1]).max() > 90:
        raise MazeError(f"the route lies where its CRS, {crs_name(crs)}, gives no longitude and latitude")
    beyond = np.abs(places[:, 0]) > 180
    places[beyond, 0] = (places[beyond, 0] + 180) % 360 - 180
    return places


def shared_frame(walls: Frame | None, costs: Frame | None, shape: Cell) -> Frame | None:
    """The frame of a maze whose walls and costs come from two files, which must line up."""
    if walls is None or costs is None:
        return walls or costs
    if walls.crs and costs.crs and walls.crs != costs.crs and not _is_same(walls.crs, costs.crs):
        raise MazeError(
            f"the costs do not line up with the walls: their CRS is {crs_name(costs.crs)}, "
            f"and that of the walls {crs_name(walls.crs)}"
        )
    a, b, _, d, e, _ = transform_of(walls, shape[0])
    if np.abs(corners(walls, shape) - corners(costs, shape)).max() > _ALIGNED * min(math.hypot(a, d), math.hypot(b, e)):
        places = extent(costs, shape), extent(walls, shape)
        cause = "their grid {}, and that of the walls {}".format(*places)
        raise MazeError(
            f"the costs do not line up with the walls: {'one is flipped' if places[0] == places[1] else cause}"
        )
    return walls if walls.crs or not costs.crs else costs


def _is_same(one: str, other: str) -> bool:
    """A .prj gives no order of axes, so it differs from its code, but not in PROJ's terms."""
    first, second = parsed(one), parsed(other)
    return bool(first == second or (first.to_dict() and first.to_dict() == second.to_dict()))
