"""`asc`: an ESRI ASCII grid. Lines such as `ncols 4` stand above the values, which run row by row from the top."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.errors import FormatError, MazeError
from ..._values.frame import LONGEST_CRS, Frame
from ..request import Request
from ..table import Table
from ..text import as_utf8, error_at, quoted
from .lines import without_captions
from .numbers import Sheet

NO_DATA = -9999.0  # unless the header gives another
LONGEST_VALUE = 64  # bytes
_KEYS = rb"ncols|nrows|[xy]llcorner|[xy]llcenter|cellsize|dx|dy|nodata_value"
_FIRST = re.compile(rb'(?im)^[ \t"]*+(?:%s)\b' % _KEYS)
_ENTRY = re.compile(rb'(?i)[\s,;"]*+(%s)\b[ \t,;"]*+([^\s;"]{0,64}?),*+[ \t,;"]*+(?:[\r\n]|\Z)' % _KEYS)


def parse(text: bytes, request: Request) -> Table:
    header, at = {}, first.start() if (first := _FIRST.search(text, 0, 1 << 12)) else 0
    while entry := _ENTRY.match(text, at):
        key, at = entry[1].decode().lower(), entry.end()
        if key in header:
            raise error_at(text, entry.start(1), f"the header gives {key} twice")
        try:
            header[key] = float(entry[2].replace(b",", b"."))
        except ValueError:
            raise error_at(text, entry.start(2), f"{key} must be a number, not {quoted(entry[2])}") from None
    if not all(header.get(key, 0.5).is_integer() for key in ("nrows", "ncols")):
        raise error_at(text, at, "an ESRI grid starts with the whole numbers ncols and nrows")
    rows, cols = int(header["nrows"]), int(header["ncols"])
    request.check_size(rows, cols, line=1)
    # Where blanks part the values, a comma is the decimal mark, as ArcGIS writes it in much of Europe.
    is_spaced = re.compile(rb"\d[ \t;]++[-\d]").search(text, at, at + 4096)
    cells = text.replace(b",", b".") if is_spaced else text
    end = max(without_captions(text)[1], at)
    if not rows * cols <= (end - at + 1) // 2 <= LONGEST_VALUE * rows * cols + 4096:
        raise error_at(text, end, f"the header says {rows} x {cols}, and the values take {end - at:,} bytes")
    found, values = Sheet(cells, at, end, text, request).scan(at, as_numbers=True)
    if found.cells != rows * cols:
        raise error_at(text, end, f"the header says {rows} x {cols}, and there are {found.cells:,} values")
    if found.uneven_row >= 0 and found.rows == rows:
        raise error_at(text, found.uneven_end, f"the rows differ in length, and the header says {cols:,}")
    values, missing = values.reshape(rows, cols), header.get("nodata_value", NO_DATA)
    no_data = no_data_in(values, missing)
    return Table("asc", "numbers", values, no_data=no_data, frame=_frame(header, rows, request))


def no_data_in(values: NDArray[Any], missing: float) -> NDArray[np.bool_]:
    """Floats are compared as float32, since writers round the declared value and the cells differently."""
    if values.dtype.kind != "f":
        return np.asarray(values == missing)
    with np.errstate(over="ignore"):
        return np.isnan(values) if np.isnan(missing) else np.asarray(values.astype(np.float32) == np.float32(missing))


def _frame(header: dict[str, float], rows: int, request: Request) -> Frame | None:
    crs = None
    if request.path:
        with suppress(OSError, FormatError):
            path = Path(os.path.splitext(request.path.removesuffix(".gz"))[0] + ".prj")
            if path.is_file() and path.stat().st_size <= LONGEST_CRS:
                crs = as_utf8(path.read_bytes()).decode(errors="replace").strip() or None
    try:
        across, down = (header[key] if key in header else header["cellsize"] for key in ("dx", "dy"))
        left = header["xllcorner"] if "xllcorner" in header else header["xllcenter"] - across / 2
        bottom = header["yllcorner"] if "yllcorner" in header else header["yllcenter"] - down / 2
        return Frame.from_transform((across, 0, left, 0, -down, bottom + rows * down), rows, crs)
    except (KeyError, MazeError):
        request.note("frame", "the grid has none", "it needs a cellsize above 0, and its lower left corner")
        return None
