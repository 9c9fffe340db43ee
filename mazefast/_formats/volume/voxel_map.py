"""The Moving AI `.3dmap`: the line `voxel X Y Z`, which is the shape, and a line `x y z` for the cell of each wall."""

import re
from collections.abc import Iterator

import numpy as np

from ..._base.arrays import blocks
from ..._base.errors import FormatError
from ..._base.types import WallBytes
from ..._native.formats import mark_walls
from ..._values.maze import Volume
from ..._values.spelling import cells_text
from ..request import Request
from ..text import counted, error_at, quoted
from .shapes import check_shape

HEADER = re.compile(rb"(?i)(?:\s|#.*\n)*+(voxel)\b")
_WORD = re.compile(rb"[^ \t\r,]+")
_LONGEST_LINE = 1000  # bytes of a faulty line that are looked at
_MOST_DIGITS = 30


def read(text: bytes, request: Request) -> WallBytes:
    header = HEADER.match(text)
    if header is None:
        raise FormatError("this is no volume: expected a .npy, a .npz, a TIFF, or a .3dmap that starts `voxel X Y Z`")
    shape = [int(word[0]) for word in _three_numbers(text, header.end(), "the header")]
    try:
        check_shape(shape, request)
    except FormatError as error:
        raise error_at(text, header.start(1), error.args[0]) from None
    walls = np.zeros(shape, np.uint8)
    if (line := mark_walls(text, text.find(b"\n", header.end()) + 1 or len(text), walls)) >= 0:
        words = _three_numbers(text, line, "a voxel")
        cell = tuple(int(word[0]) for word in words)
        place = next((words[axis].start() for axis in range(3) if not 0 <= cell[axis] < shape[axis]), line)
        raise error_at(text, place, f"voxel {cell} is outside the {' x '.join(map(str, shape))} grid")
    return walls


def _three_numbers(text: bytes, start: int, what: str) -> list[re.Match[bytes]]:
    """The words from `start` to the end of its line or to a comment, if they are three whole numbers."""
    end = start + len(re.split(rb"[\n#]", text[start : start + _LONGEST_LINE])[0])
    words = list(_WORD.finditer(text, start, end))
    for word in words:
        if not re.fullmatch(rb"-0*[1-9]\d*|\d+", word[0]) or len(word[0]) > _MOST_DIGITS:
            raise error_at(text, word.start(), f"{what} must be three whole numbers, and has {quoted(word[0])}")
    if len(words) != 3:
        place = words[3].start() if len(words) > 3 else end
        raise error_at(text, place, f"{what} must be three whole numbers, and has {counted(len(words), 'number')}")
    return words


def write(volume: Volume) -> Iterator[bytes]:
    yield b"voxel %d %d %d\n" % volume.shape
    for part in blocks(volume.walls):
        cells = np.argwhere(volume.walls[part]) + [cut.start for cut in part]
        yield from map(str.encode, cells_text(np.ascontiguousarray(cells, np.int32), b"", b" ", b"\n"))
