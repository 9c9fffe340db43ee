"""`geotiff`: one band of a raster through rasterio, with its no-data, mask, scale, offset, transform and CRS.

GDAL opens whatever a file names, on any host. So it is given only local paths and only its TIFF driver, and a raster
is refused before its first read if it, or a file beside it, could name another source.
"""

import math
import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._base.errors import FormatError, MazeError
from ..._values.crs import CACHE_BYTES, using_rasterio
from ..._values.frame import Frame
from ..request import Request
from ..selection import Choice, choose
from ..sniff import TIFF_MAGIC
from ..source import most_inflated
from ..table import Table
from .esri import no_data_in

# ModelPixelScale, ModelTiepoint, ModelTransformation, GeoKeyDirectory and GDAL_METADATA.
_GEO_TAGS = {33550, 33922, 34264, 34735, 42112}
_PHOTOMETRIC, _MASK = 262, 4  # a tag, and its value in a mask's directory
_AUX = b"EHFA_HEADER_TAG"  # GDAL gives an .aux file that starts so to all its drivers
_NO_OTHERS = "only a raster that holds its own cells is read"


class Band(NamedTuple):
    """What is known of a raster's band before any cell is read."""

    number: int
    shape: tuple[int, int]
    dtype: np.dtype[Any]  # of its values, once they are scaled
    frame: Frame | None


def is_georeferenced(data: bytes, path: str | None) -> bool:
    """Whether a TIFF says, or has a file beside it that says, something that only GDAL reads."""
    if path and (stem := os.path.splitext(path)[0]):
        beside = f"{path}.aux.xml", f"{path}.msk", *(stem + suffix for suffix in (".tfw", ".TFW", ".tifw", ".wld"))
        if any(map(os.path.isfile, beside)):
            return True
    order, is_big = "<" if data.startswith(b"II") else ">", b"+" in data[:4]
    offset, count, entry = (order + part for part in (("Q", "Q", "H10xH6x") if is_big else ("I", "H", "H6xH2x")))
    at = 8 if is_big else 4
    with suppress(struct.error, OverflowError):  # the reader says what is damaged
        for _ in range(2):  # a mask follows its image
            if not (at := struct.unpack_from(offset, data, at)[0]):
                break
            start = at + struct.calcsize(count)
            at = start + min(struct.unpack_from(count, data, at)[0], 1 << 12) * struct.calcsize(entry)
            tags = dict(struct.iter_unpack(entry, data[start:at]))
            if tags.keys() & _GEO_TAGS or tags.get(_PHOTOMETRIC) == _MASK:
                return True
    return False


def parse(data: bytes, request: Request) -> Table:
    with opened(request.path if _holds(request.path, data) else data) as raster:
        band = band_of(raster, request)
        request.check_size(*band.shape)
        block = math.prod(raster.block_shapes[0]) * (raster.count if raster.profile.get("interleave") == "pixel" else 1)
        if max(math.prod(band.shape), block) * np.dtype(raster.dtypes[0]).itemsize > (most := most_inflated(len(data))):
            raise FormatError(f"the raster inflates past {most:,} bytes; `mazefast solve --chunks` reads it in parts")
        values, no_data = read_cells(raster, band)
    return Table("tiff", "numbers", values, no_data=no_data, frame=band.frame)


def _holds(path: str | None, data: bytes) -> bool:
    """Whether this is the content of that file, which may be gzipped, or only the name of a stream."""
    if not path or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return os.fstat(file.fileno()).st_size == len(data) and data.startswith(file.read(1 << 16))


@contextmanager
def opened(source: Any) -> Iterator[Any]:
    """rasterio's dataset, from the path of a local TIFF or from its bytes."""
    with ExitStack() as stack:
        try:
            rasterio = stack.enter_context(using_rasterio("reading a GeoTIFF", GDAL_CACHEMAX=CACHE_BYTES))
        except MazeError as error:
            raise FormatError(str(error)) from None
        try:
            with warnings.catch_warnings(action="ignore", category=rasterio.errors.NotGeoreferencedWarning):
                if isinstance(source, bytes):
                    raster = stack.enter_context(rasterio.MemoryFile(source)).open(driver="GTiff")
                else:
                    raster = rasterio.open(_local(source), driver="GTiff")
            stack.enter_context(raster)
            if any(key.upper() == "OVERVIEW_FILE" for key in raster.tags(ns="OVERVIEWS")):
                raise FormatError(f"the raster names another source for its overviews, and {_NO_OTHERS}")
            yield raster
        except MazeError:
            raise
        except (rasterio.errors.RasterioError, rasterio.errors.CRSError, UnicodeError) as error:
            raise FormatError(f"the GeoTIFF is damaged or cut short ({error.__cause__ or error})") from None


def _local(path: str) -> Path:
    """The path in a form that GDAL cannot take for an address, if the files beside it are what they seem."""
    whole = Path(path).absolute()
    if whole.parts[1].startswith("vsi") or not whole.is_file():
        raise FormatError("only local files are opened as rasters")
    name, stem = whole.name.lower(), whole.stem.lower()  # GDAL heeds no case
    for other in os.listdir(whole.parent):
        if other.lower() in (f"{name}.msk", f"{name}.ovr"):
            is_sound = is_tiff(whole.with_name(other))
        elif other.lower() in (f"{name}.aux", f"{stem}.aux"):
            start = _start_of(whole.with_name(other))
            is_sound = start == _AUX + b"\0" or not start.upper().startswith(_AUX)
        else:
            continue
        if not is_sound:
            raise FormatError(f"{other!r} beside it could name other sources, and {_NO_OTHERS}")
    return whole


def is_tiff(path: str | Path) -> bool:
    return _start_of(path).startswith(TIFF_MAGIC)


def _start_of(path: str | Path) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(len(_AUX) + 1)


def band_of(raster: Any, request: Request) -> Band:
    """The one that `select` names, or the only one. An alpha band is a mask."""
    if raster.subdatasets:
        raise FormatError(
            f"the GeoTIFF is a stack of {len(raster.subdatasets):,} pages; use load_volume, or make them bands"
        )
    numbers = [number for number, kind in enumerate(raster.colorinterp, 1) if kind.name != "alpha"] or [1]
    choices = [Choice(raster.descriptions[number - 1] or "", f"band {number}") for number in numbers]
    number = numbers[choose(choices, request)]
    if raster.dtypes[number - 1].startswith("complex"):
        raise FormatError("expected a raster of real numbers, not of complex ones")
    is_scaled = (raster.scales[number - 1], raster.offsets[number - 1]) != (1, 0)
    frame = None
    if not raster.transform.is_identity:  # which rasterio gives where there is none
        try:
            frame = Frame.from_transform(raster.transform, raster.height, raster.crs)
        except MazeError as error:
            request.note("frame", "the raster has none", str(error))
    return Band(number, raster.shape, np.dtype(np.float64 if is_scaled else raster.dtypes[number - 1]), frame)


def read_cells(raster: Any, band: Band, window: Any = None) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The values, and where there is no data, in a window of ((top, bottom), (left, right)) or everywhere."""
    at = band.number - 1
    values, missing = raster.read(band.number, window=window), raster.nodatavals[at]
    no_data = np.zeros(values.shape, np.bool_) if missing is None else no_data_in(values, missing)
    if any(flag.name == "per_dataset" for flag in raster.mask_flag_enums[at]):
        no_data |= raster.read_masks(band.number, window=window) == 0
    if (scale_and_offset := (raster.scales[at], raster.offsets[at])) != (1, 0):
        with np.errstate(all="ignore"):
            values = values.astype(np.float64) * scale_and_offset[0] + scale_and_offset[1]
    return values, no_data
