"""Remakes the made-up rasters of docs/terrain.md: `python docs/make_hills.py`.

examples/hills.tif has heights in metres, and a lake of no-data. examples/land.tif has seconds for each metre walked.
"""

from pathlib import Path

import numpy as np
import rasterio

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
PLACE = {"transform": rasterio.Affine(30, 0, 400_000, 0, -30, 5_200_000), "crs": "EPSG:32632"}
HILLS = (18, 70, 17, 420), (75, 85, 15, 520), (40, 135, 14, 380), (100, 150, 16, 300), (25, 25, 13, 200)


def write(name, values, lake, scale=1):
    profile = {"dtype": values.dtype, "nodata": -9999, "compress": "deflate", "predictor": 2, **PLACE}
    with rasterio.open(EXAMPLES / name, "w", "GTiff", *values.shape[::-1], 1, **profile) as raster:
        raster.write(np.where(lake, -9999, values), 1)
        raster.scales = (scale,)


if __name__ == "__main__":
    row, col = np.mgrid[:120, :200]
    heights = 600 + 12 * np.sin(col / 7 + 2 * np.sin(row / 11)) * np.cos(row / 9)
    for top, left, radius, height in HILLS:
        heights += height * np.exp(-((row - top) ** 2 + (col - left) ** 2) / (2 * radius**2))
    lake = np.hypot((row - 66) / 8, (col - 158) / 15) < 1 + 0.15 * np.sin(col / 3)
    pace = 0.7 * np.exp(3.5 * np.hypot(*np.gradient(heights, 30)))
    write("hills.tif", heights.round().astype(np.int16), lake)
    write("land.tif", (pace * 100).round().astype(np.int16), lake, 0.01)
