"""A field that is larger than memory, from one GeoTIFF to another: `python -m benchmarks.large_field`.

It times `mazefast solve --chunks` with one worker and with two, and gives its peak memory, whose target is 3 GB.
The files take 12 bytes a cell, which is 10.8 GB by default, and are removed at the end.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np

import mazefast

BAND = 256  # rows, as in a tile
CORNER = 3000  # the side of the part that is checked against a search in memory


def write_costs(path, side):
    """Winding valleys, with noise. They lie between 1 and 10."""
    import rasterio

    rng, x = np.random.default_rng(0), np.arange(side, dtype="f4")
    place = {"transform": rasterio.Affine(10, 0, 400_000, 0, -10, 5_300_000), "crs": "EPSG:32632"}
    with rasterio.open(path, "w", "GTiff", side, side, 1, dtype="float32", tiled=True, **place) as raster:
        for top in range(0, side, BAND):
            y = x[top : top + BAND, np.newaxis]
            costs = 5 + 2 * np.sin(x / 70 + 3 * np.sin(y / 130)) + 2 * np.cos(y / 90 + 4 * np.sin(x / 210))
            raster.write(costs + rng.random(costs.shape, "f4"), 1, window=((top, top + len(y)), (0, side)))


def checksum(costs_path, field_path):
    """Of the whole field, once it is known to be right near its source and to reach every cell."""
    import rasterio

    with rasterio.open(costs_path) as costs, rasterio.open(field_path) as field:
        corner, side, total = ((0, min(CORNER, field.height)),) * 2, field.height, 0
        right = mazefast.distances(None, (0, 0), costs=costs.read(1, window=corner), diagonal=True)
        near = right <= min(right[-1].min(), right[:, -1].min())  # no route from outside is as cheap
        assert np.array_equal(field.read(1, window=corner)[near], right[near])
        for top in range(0, side, BAND):
            band = field.read(1, window=((top, min(top + BAND, side)), (0, side)))
            assert band.min() >= 0
            total = zlib.crc32(band, total)
    return total


def run(words, workers):
    """The seconds and the peak bytes of a command. Its parent is a fresh Python, as a child inherits the peak."""
    code = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", code, sys.executable, "-m", "mazefast", *map(str, words)]
    began = time.perf_counter()
    peak = int(subprocess.check_output(command, env=os.environ | {"DASK_NUM_WORKERS": str(workers)}))
    return time.perf_counter() - began, peak * (1 if sys.platform == "darwin" else 1024)


def measure(folder, side, chunks):
    """Lines of results."""
    costs, field = folder / "costs.tif", folder / "field.tif"
    words = "solve", "--costs", costs, "--start", "0,0", "--diagonal", "--field", field, "--chunks", chunks
    write_costs(costs, side)
    times, sums = [], set()
    for workers in 1, 2:
        seconds, peak = run(words, workers)
        times.append(seconds)
        sums.add(checksum(costs, field))
        field.unlink()
        yield f"{side}² in chunks of {chunks}, workers={workers}: {seconds:.1f} s, {peak / 1e9:.2f} GB"
    assert len(sums) == 1, "the two fields differ"
    yield f"the second worker makes it {times[0] / times[1]:.2f} times as fast"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=30_000)
    parser.add_argument("--chunks", type=int, default=2000)
    parser.add_argument("--folder", help="where to put the files (default: the temporary folder)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.folder) as name:
        for line in measure(Path(name), args.side, args.chunks):
            print(line, flush=True)
