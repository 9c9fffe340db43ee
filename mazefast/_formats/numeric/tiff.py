"""`tiff`: the samples of a TIFF as they are stored, with their axes, by tifffile. A plain picture goes to Pillow."""

import io
import logging
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.advice import option
from ..._base.errors import FormatError
from ..archive import refusing_damage
from ..image import pixels, reader
from ..request import Request
from ..selection import Choice, choose
from ..source import most_inflated
from ..table import Table
from . import geotiff
from .esri import no_data_in

COMPRESSION, DESCRIPTION, PLANAR, GDAL_NODATA = 259, 270, 284, 42113  # tags
LZW, BUILT_IN = 5, (1, 8, 32773, 32946, 34925)  # compressions; tifffile needs imagecodecs for all but the latter
COLOURED = 2, 6  # the photometric interpretations RGB and YCbCr
MOST_PAGES = 1 << 14
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
INSTALL = "pip install 'mazefast[tiff]'"


def parse(data: bytes, request: Request) -> Table:
    if request.dimensions != 3 and geotiff.is_georeferenced(data, request.path):
        return geotiff.parse(data, request)
    if not request.costs and request.dimensions != 3 and _is_picture(data):
        choose([Choice("", "the whole file")], request)
        return reader.parse(data, request)
    try:
        import tifffile
    except ImportError:
        raise FormatError(f"reading a TIFF of costs or layers needs tifffile: {INSTALL}") from None

    with refusing_damage("TIFF"), _refusing_complaints(), tifffile.TiffFile(io.BytesIO(data)) as file:
        with suppress(IndexError):
            file.pages[MOST_PAGES]
            raise FormatError(f"the TIFF has over {MOST_PAGES:,} pages; save the volume as .npy")
        values, axes = _samples(file, request, most_inflated(len(data)))
        missing = file.pages.first.tags.valueof(GDAL_NODATA)
        no_data = None if missing is None else no_data_in(values, float(missing.replace(",", ".")))
    return _table(values, no_data, axes, request)


def _is_picture(data: bytes) -> bool:
    """Whether it is one page that declares nothing. Pillow misreads deep samples, so tifffile gets those if it can."""
    try:
        image: Any = pixels.identify(data)
        size, tags = image.size, image.tag_v2
        description = str(tags.get(DESCRIPTION))
        has_layers = "images=" in description or ('"shape"' in description and tags.get(PLANAR) == 2)
        needed = ["tifffile", "imagecodecs"] if tags.get(COMPRESSION) == LZW else ["tifffile"]
        if GDAL_NODATA in tags or has_layers or (image.mode.startswith(("I", "F")) and all(map(find_spec, needed))):
            return False
        if image.is_animated:
            image.seek(1)
        return not image.is_animated or image.size != size  # a second page may be a thumbnail
    except Exception:  # tifffile says what is wrong
        return False


@contextmanager
def _refusing_complaints() -> Iterator[None]:
    """tifffile logs a damaged page, and reads on without it."""
    complaints, thread, logger = [], threading.get_ident(), logging.getLogger("tifffile")

    def keep(record: logging.LogRecord) -> bool:
        if record.thread == thread and record.levelno >= logging.WARNING and "GDAL_NODATA" not in record.getMessage():
            complaints.append(record.getMessage().rpartition("> ")[2])
        return record.thread != thread

    logger.addFilter(keep)
    try:
        yield
    finally:
        logger.removeFilter(keep)
    if complaints:
        raise ValueError(complaints[0])


def _samples(file: Any, request: Request, most: int) -> tuple[NDArray[Any], str]:
    """The array, and a letter for each axis. Pages that were written one by one are its layers."""
    series = [each for each in file.series if not each.keyframe.is_reduced and not each.keyframe.is_mask]
    if not series:
        raise ValueError("it has no whole page")
    is_stack = len(series) > 1 and len({(each.shape, each.dtype) for each in series}) == 1 == len(series[0].pages)
    if not is_stack and len(series) != 1:
        choices = [Choice(each.name or "", " x ".join(map(str, each.shape))) for each in series]
        series, request.select = [series[choose(choices, request)]], None
    first, page = series[0], series[0].keyframe
    shape, axes = (len(series),) * is_stack + first.shape, "Z" * is_stack + first.axes
    # tifffile stores an array with a side of 3 or 4 as colours, unless it is told otherwise.
    if len(shape) == 3 and file.is_shaped and (axes == "SYX" or request.dimensions == 3):
        axes = "ZYX"
    if axes == "CYX" and shape[0] > 2 and request.dimensions != 2 and not request.select:
        axes = "ZYX"  # and for ImageJ or OME, any first axis as channels
    request.check_size(*(side for side, axis in zip(shape, axes, strict=True) if axis not in "SC"))
    if first.dtype is None or first.dtype.kind not in "buif":
        raise FormatError(f"expected a TIFF of numbers, not of {first.dtype}")
    if max(math.prod(shape), math.prod(page.chunks)) * first.dtype.itemsize > most:
        raise FormatError(f"the TIFF inflates past {most:,} bytes; if it really is a maze, save it uncompressed")
    if page.compression not in BUILT_IN and not find_spec("imagecodecs"):
        raise FormatError(f"the TIFF's compression needs imagecodecs: {INSTALL}")
    arrays = [each.asarray(maxworkers=1) for each in series]
    values = (np.stack(arrays) if is_stack else arrays[0]).reshape(shape)
    return values, axes.replace("S", "S" if page.photometric in COLOURED else "C")


def _table(values: Any, no_data: Any, axes: str, request: Request) -> Table:
    """Of channels, and of whatever else is no axis of space, `select` picks one."""
    if "S" in axes:
        colours = np.moveaxis(values, axes.index("S"), -1)[..., :3]
        is_grey = bool((colours == colours[..., :1]).all())
        if request.costs and not is_grey:
            raise FormatError("the TIFF is coloured, and an image of costs must be grey")
        no_data = None if no_data is None else no_data.all(axes.index("S"))
        values, axes = colours[..., 0] if is_grey else colours @ LUMA, axes.replace("S", "")
    has_spare_axis = len(axes) == 4 or (len(axes) == 3 and request.select and request.dimensions != 3)
    picked = "C" if "C" in axes else axes[0] if has_spare_axis else ""
    if len(axes) == 3 and not picked and request.dimensions == 2:
        advice = f"use load_volume, or read one page with {option('select', 1)}"
        raise FormatError(f"the TIFF is a stack of {len(values):,} pages; {advice}")
    what = {"C": "channel", "T": "time"}.get(picked, "page")
    count = values.shape[axes.index(picked)] if picked else 1
    at = choose([Choice("", f"{what} {at + 1}") for at in range(count)], request)
    if picked:
        values, no_data = (None if array is None else array.take(at, axes.index(picked)) for array in (values, no_data))
    if values.ndim == 2 and request.dimensions == 3:
        values, no_data = values[None], None if no_data is None else no_data[None]
    if values.ndim > 3:
        raise FormatError(f"the TIFF has the axes {axes}, which are too many for a volume")
    if values.ndim == 2 and no_data is None and not request.costs:
        return reader.table_of(pixels.from_array(values))
    return Table("tiff", "shades" if values.ndim == 3 else "numbers", values, no_data=no_data)
