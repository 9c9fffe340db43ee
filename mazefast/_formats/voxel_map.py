"""The Moving AI `.3dmap`: the line `voxel X Y Z`, which is the shape, and a line `x y z` for the cell of each wall.

Under `rev_voxel X Y Z` the lines are the open cells.
"""

import re
from collections.abc import Iterator

import numpy as np

from .._base.arrays import blocks
from .._base.errors import FormatError
from .._native.formats import mark_walls
from .._values.maze import Volume
from .._values.spelling import cells_text
from .request import Request
from .table import Table
from .text import counted, error_at, quoted

HEADER = re.compile(rb"(?i)(?:\s|#.*\n)*+((rev_)?voxel)\b")
_WORD = re.compile(rb"[^ \t\r,]+")
_LONGEST_LINE = 1000  # bytes of a faulty line that are looked at
_MOST_DIGITS = 30


def parse(text: bytes, request: Request) -> Table:
    header = HEADER.match(text)
    if header is None:
        raise FormatError("a .3dmap starts `voxel X Y Z`")
    if request.dimensions == 2:
        raise FormatError("this is a Moving AI voxel map, which has three dimensions; use load_volume")
    shape = [int(word[0]) for word in _three_numbers(text, header.end(), "the header")]
    request.check_size(*shape, line=error_at(text, header.start(1), "").line)
    walls = np.zeros(shape, np.uint8)
    if (line := mark_walls(text, text.find(b"\n", header.end()) + 1 or len(text), walls)) >= 0:
        words = _three_numbers(text, line, "a voxel")
        cell = tuple(int(word[0]) for word in words)
        place = next((words[axis].start() for axis in range(3) if not 0 <= cell[axis] < shape[axis]), line)
        raise error_at(text, place, f"voxel {cell} is outside the {' x '.join(map(str, shape))} grid")
    if header[2]:
        walls ^= 1
    return Table("3dmap", "walls", walls)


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
