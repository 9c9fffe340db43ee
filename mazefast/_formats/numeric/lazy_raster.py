"""A GeoTIFF's walls or costs as a Dask array, of which each chunk opens the file and reads its own window."""

import os
import uuid
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from ..._base.errors import FormatError
from ..._values.frame import Frame
from ..request import Request
from .geotiff import Band, band_of, is_tiff, opened, read_cells
from .values import matching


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
    cells = da.map_blocks(
        partial(_chunk, os.path.abspath(request.path), band, request),
        name=f"raster-{uuid.uuid4().hex}",
        chunks=da.core.normalize_chunks(side, band.shape),
        meta=np.empty((0, 0), band.dtype if request.costs or not request.wall else np.uint8),
    )
    return LazyRaster(cells, band.frame, tuple(request.notes))


def _chunk(path: str, band: Band, request: Request, block_info: Any = None) -> NDArray[Any]:
    try:
        with opened(path) as raster:
            values, no_data = read_cells(raster, band, tuple(block_info[None]["array-location"]))
    except FormatError as error:
        raise request.placed(error) from None
    if request.wall:
        listed = matching(values, replace(request, notes=[]))
        values, no_data = (values, no_data | listed.view(bool)) if request.costs else (listed, no_data)
    return np.ma.masked_array(values, no_data) if no_data.any() else values
