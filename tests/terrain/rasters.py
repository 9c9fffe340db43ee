"""Makes GeoTIFFs."""

import warnings

import numpy as np
import pytest

rasterio = pytest.importorskip("rasterio")

UTM = (30, 0, 500_000, 0, -30, 4_000_000)


def write(path, values, transform=UTM, crs="EPSG:32633", *, mask=None, tags=None, members=(), **profile):
    """`members` are those of rasterio's dataset, such as its scales."""
    bands = np.asarray(values).reshape(-1, *np.shape(values)[-2:])
    profile |= dict(zip(("count", "height", "width"), bands.shape, strict=True))
    place = {"transform": transform and rasterio.Affine(*transform), "crs": crs}
    with (
        warnings.catch_warnings(action="ignore"),
        rasterio.open(path, "w", "GTiff", dtype=bands.dtype, **place, **profile) as raster,
    ):
        for name, value in dict(members).items():
            setattr(raster, name, value)
        raster.write(bands)
        if mask is not None:
            raster.write_mask(np.asarray(mask, bool))
        if tags:
            raster.update_tags(**tags)
    return path
