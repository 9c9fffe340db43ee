"""A GeoTIFF's walls or costs as a Dask array, of which each chunk opens the file and reads its own window."""

import os
import uuid
from dataclasses import replace
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from ..._base.errors import FormatError
from ..._values.frame import Frame
from ..gdal_turns import turn
from ..request import Request
from .geotiff import Band, band_of, is_tiff, opened, read_cells
from .values import check_raster_walls, matching


class LazyRaster(NamedTuple):
    cells: Any  # masked where there is no data, or a value that `wall` lists
    frame: Frame | None
    notes: tuple[str, ...]


def lazy_raster(request: Request, side: int) -> LazyRaster:
    """That of `request.path`, in square chunks."""
    assert request.path is not None
    try:
        if request.path != "-":
            os.stat(request.path)
        if not is_tiff(request.path):
            raise FormatError("only a GeoTIFF can be read in chunks; convert it with gdal_translate, or read it whole")
        with opened(request.path) as raster:
            band = band_of(raster, request)
    except FormatError as error:
        raise request.placed(error) from None
    windows = _Windows(os.path.abspath(request.path), band, request)
    meta, name = np.empty((0, 0), windows.dtype), f"raster-{uuid.uuid4().hex}"
    cells = da.from_array(windows, side, name, asarray=False, fancy=False, meta=meta)
    return LazyRaster(cells, band.frame, tuple(request.notes))


class _Windows:
    """As much of an array as Dask needs. It holds no open file, so any worker can take it."""

    ndim = 2

    def __init__(self, path: str, band: Band, request: Request):
        self.path, self.band, self.request = path, band, request
        self.shape, self.dtype = band.shape, band.dtype if request.costs or not request.wall else np.dtype(np.uint8)

    def __getitem__(self, cuts: tuple[slice, slice]) -> NDArray[Any]:
        request, window = self.request, tuple(cut.indices(n)[:2] for cut, n in zip(cuts, self.shape, strict=True))
        try:
            with turn(), opened(self.path) as raster:
                values, no_data = read_cells(raster, self.band, window)
            if not (request.costs or request.wall or request.literal):
                check_raster_walls(values[(values != 0) & ~no_data])
        except FormatError as error:
            raise request.placed(error) from None
        if request.wall:
            listed = matching(values, replace(request, notes=[]))
            values, no_data = (values, no_data | listed.view(bool)) if request.costs else (listed, no_data)
        return np.ma.masked_array(values, no_data) if no_data.any() else values
