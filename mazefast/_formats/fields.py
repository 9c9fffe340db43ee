"""Writes a field of distances a block at a time, as a raster that lies on its map, with -1 declared as no-data."""

import errno
import io
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby, takewhile
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from .._base.atomic import replacing
from .._base.errors import MazeError
from .._values.crs import CACHE_BYTES, parsed, using_rasterio
from .._values.frame import Frame, transform_of
from .._values.spelling import table_text
from .gdal_turns import taking_turns, turn

SUFFIXES = ".tif", ".tiff", ".asc", ".npy"
NO_DATA = -1


class Block(NamedTuple):
    top: int
    left: int
    values: NDArray[Any]


class Field(NamedTuple):
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    blocks: Iterable[Block]  # in reading order


def whole_field(values: NDArray[Any]) -> Field:
    return Field(values.shape, values.dtype, [Block(0, 0, values)])


def suffix_of(path: str) -> str:
    if (suffix := os.path.splitext(path)[1].lower()) not in SUFFIXES:
        raise MazeError(f"{path}: a field is written as .tif, .asc or .npy")
    return suffix


def check_field(path: str, shape: tuple[int, ...], frame: Frame | None) -> list[str]:
    """Raise what can be told before the search. Gives the files that will be written."""
    suffix, folder = suffix_of(path), os.path.dirname(os.path.realpath(path))
    if not os.access(folder, os.W_OK):
        code = errno.EACCES if os.path.isdir(folder) else errno.ENOENT
        raise OSError(code, os.strerror(code), path)
    if suffix == ".npy":
        return [path]
    if len(shape) != 2:
        raise MazeError(f"{path}: a raster has two dimensions, so write the field of a volume as .npy")
    if suffix != ".asc":
        with using_rasterio("writing a GeoTIFF"):
            return [path]
    a, b, _, d, e, _ = transform_of(frame or Frame(1), shape[0])
    if b or d or a < 0 or e > 0:
        raise MazeError(f"{path}: an ESRI grid has north at the top, and this map is turned or flipped; write a .tif")
    return [path, os.path.splitext(path)[0] + ".prj"] if frame and frame.crs else [path]


def write_field(path: str, field: Field, frame: Frame | None) -> None:
    """The old files stay whole until the new ones are. What GDAL has derived from an old raster goes with it."""
    _, *sidecars = check_field(path, field.shape, frame)
    derived = [path + suffix for suffix in (".aux.xml", ".ovr", ".msk") if os.path.isfile(path)]
    with ExitStack() as stack:
        for sidecar in sidecars:
            file = stack.enter_context(replacing(sidecar))
            file.write(parsed(str(frame and frame.crs)).to_wkt(version="WKT1_ESRI").encode())
            file.flush()
        file = stack.enter_context(replacing(path))
        match suffix_of(path):
            case ".npy":
                _write_npy(file, field)
            case ".asc":
                _write_asc(file, field, frame or Frame(1))
            case _:
                _write_geotiff(file.name, field, frame)
    for stale in filter(os.path.isfile, derived):
        os.remove(stale)


def _write_npy(file: BinaryIO, field: Field) -> None:
    header = {"descr": field.dtype.str, "fortran_order": False, "shape": field.shape}
    npy_format.write_array_header_1_0(file, header)
    start, cols = file.tell(), field.shape[-1]
    for top, left, values in field.blocks:
        for row, line in enumerate(values.reshape(-1, values.shape[-1]), top):
            file.seek(start + (row * cols + left) * field.dtype.itemsize)
            file.write(line.data)


def _write_asc(file: BinaryIO, field: Field, frame: Frame) -> None:
    rows, cols = field.shape
    width, _, _, _, south, _ = transform_of(frame, rows)
    sizes = {"cellsize": width} if width == -south else {"dx": width, "dy": -south}
    header = {"ncols": cols, "nrows": rows, "xllcorner": frame.origin[0], "yllcorner": frame.origin[1], **sizes}
    file.writelines(f"{name} {value!r}\n".encode() for name, value in (header | {"NODATA_value": NO_DATA}).items())
    for _, band in groupby(field.blocks, lambda block: block.top):
        for parts in zip(*(block.values for block in band), strict=True):
            file.writelines(piece.encode() for piece in table_text(np.concatenate(parts)[np.newaxis]))


class _WatchedFile(io.FileIO):
    """A file for GDAL to write to. Told of a failure, it would only print it, and at the end call the file whole."""

    failures: list[OSError]

    def write(self, data: Any) -> int:
        rest = memoryview(data)
        with self._watching():
            while rest:
                rest = rest[super().write(rest) :]
        return len(data)

    def truncate(self, size: int | None = None) -> int:
        with self._watching():
            super().truncate(size)
        return size or 0

    @contextmanager
    def _watching(self) -> Iterator[None]:
        try:
            yield
        except OSError as failure:
            self.failures.append(failure)


def _write_geotiff(path: str, field: Field, frame: Frame | None) -> None:
    (rows, cols), failures = field.shape, list[OSError]()

    def opener(name: str, mode: str = "r") -> _WatchedFile:
        file = _WatchedFile(name, mode)
        file.failures = failures
        return file

    settings = {"GDAL_CACHEMAX": CACHE_BYTES, "GDAL_PAM_ENABLED": False}  # which would write a second file
    with using_rasterio("writing a GeoTIFF", **settings) as rasterio, warnings.catch_warnings():
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        crs = parsed(frame.crs) if frame and frame.crs else None
        place = {"transform": frame and rasterio.Affine(*transform_of(frame, rows)), "crs": crs}
        if crs and not crs.to_authority():  # the standard keys cannot describe every projection
            place["geotiff_keys_flavor"] = "ESRI_PE"
        layout = {"height": rows, "width": cols, "count": 1, "dtype": field.dtype, "tiled": min(rows, cols) > 256}
        try:
            with rasterio.open(path, "w", "GTiff", nodata=NO_DATA, opener=opener, **layout, **place) as raster:
                _fill(raster, takewhile(lambda _: not failures, field.blocks))
        finally:
            if failures:
                raise failures[0]


def _fill(raster: Any, blocks: Iterable[Block]) -> None:
    """Writes the blocks, and closes the raster. Other threads may be reading rasters to make them."""
    with taking_turns():
        try:
            for top, left, values in blocks:
                with turn():
                    raster.write(values, 1, window=((top, top + len(values)), (left, left + values.shape[1])))
        finally:
            with turn():
                raster.close()
