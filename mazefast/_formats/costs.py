"""Reads a grid of costs: the values as they are stored, with no meaning given to any."""

import io
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.errors import FormatError
from . import sniff
from .image import pixels
from .numeric.arrays import stored_arrays
from .numeric.labels import find_labels
from .numeric.lines import without_captions
from .request import Request
from .text import as_utf8, error_at, quoted, with_plain_line_ends

_PUNCTUATION = bytes.maketrans(b",;\t\"'[]{}", b" " * 9)
_EMPTY_FIELD = re.compile(rb"[,;][ \t]*+[,;][ \t\"]*+[^\s,;]")


def parse(data: bytes, request: Request) -> NDArray[Any]:
    match sniff.binary_format(data):
        case "npy" | "npz":
            return _of_arrays(data, request)
        case "image":
            return _of_image(data, request)
        case None:
            return _of_text(with_plain_line_ends(as_utf8(data)), request)
    raise FormatError("costs are read from a .npy, a .npz, rows of numbers or a grey image")


def _of_arrays(data: bytes, request: Request) -> NDArray[Any]:
    arrays = {name: array for name, array in stored_arrays(data).items() if len(array.shape) in (2, 3)}
    if "costs" not in arrays and len(arrays) != 1:
        raise FormatError("expected one 2-D or 3-D array of costs, or one that is named 'costs'")
    return arrays.get("costs", next(iter(arrays.values()))).load(request)


def _of_image(data: bytes, request: Request) -> NDArray[Any]:
    image = pixels.decode(data, request)
    if image.mode.startswith(("I", "F")) or image.mode == "L":
        return np.asarray(image)
    channels = np.asarray(image.convert("RGB"))
    if (coloured := (channels != channels[..., :1]).any(axis=2)).any():
        row, col = divmod(int(coloured.argmax()), image.width)
        raise FormatError(f"pixel ({row}, {col}) is coloured, and an image of costs must be grey")
    return channels[..., 0]


def _of_text(text: bytes, request: Request) -> NDArray[Any]:
    """Whole numbers stay whole, so that distances are too."""
    start, end = without_captions(text)
    labels = find_labels(text, start, end)
    has_labels = labels is not None and labels.corner and labels.first_row >= 0  # as pandas and R write them
    start = labels.start if labels and has_labels else start
    body = text[start:end]
    if empty := _EMPTY_FIELD.search(text, start, end):
        raise error_at(text, empty.start() + 1, "a cell is empty")
    if b";" in body:  # a comma is then the decimal mark
        body = body.replace(b",", b".")
    if body.lstrip().startswith(b"["):
        body = body.replace(b"\n", b" ").replace(b"]", b"\n")
    rows = [row for row in body.translate(_PUNCTUATION).split(b"\n") if row.strip()]
    rows = [b" ".join(row.split(None, 1)[1:]) for row in rows] if has_labels else rows
    if not rows:
        raise FormatError("there are no numbers in the file")
    width = len(rows[-1].split())
    if sorted(rows[0].split()) == sorted([b"%d" % (len(rows) - 1), b"%d" % width]) and width != 2:
        del rows[0]  # ROWS COLS
    request.check_size(len(rows), width)
    try:
        values = np.loadtxt(io.BytesIO(b"\n".join(rows)), comments=None, ndmin=2)
    except ValueError:
        raise _fault(rows, width) from None
    is_whole = not body.translate(_PUNCTUATION).translate(None, b"0123456789+- \n") and np.abs(values).max() < 2**53
    return values.astype(np.int64) if is_whole else values


def _fault(rows: list[bytes], width: int) -> FormatError:
    for number, row in enumerate(rows, 1):
        if len(words := row.split()) != width:
            return FormatError(f"row {number} of the costs has {len(words):,} cells, and the last has {width:,}")
        for word in words:
            try:
                float(word.replace(b"_", b"?"))
            except ValueError:
                return FormatError(f"{quoted(word)}, in row {number} of the costs, is not a number")
    return FormatError("the costs are not rows of numbers")
