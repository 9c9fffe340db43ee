"""The short path of a small, clean file, such as `save` writes. It gives what the parsers and the passes would.

With so few cells, looking for all that a file might hold would be most of the work, and so would importing that code.
"""

import re

import numpy as np

from .._base.types import WallBytes
from .._native import tuned
from .table import Ends, Symbol, Table

SMALL = 1 << 15  # bytes
LEAST_SIDE = 7  # of a grid whose 0s can be told for an outer wall
BITS = Symbol(0.0), Symbol(1.0)

_OPENING = re.compile(rb"(?:(\d{1,5}) (\d{1,5})((?: \d{1,5}){4})?\r?\n)??([01])([ ,])[01]\5[01]\5")
_WALL_BYTES = bytes(byte == ord("#") for byte in range(256))


def parse(data: bytes) -> Table | None:
    if len(data) >= SMALL:
        return None
    return _numbers(data, opening) if (opening := _OPENING.match(data)) else _characters(data)


def _numbers(data: bytes, opening: re.Match[bytes]) -> Table | None:
    """Only 0s and 1s, under no header or one that fits."""
    kernel = tuned.formats
    codes = np.empty(len(data) // 2 + 1 + kernel.SLACK, np.uint8)
    found = kernel.scan(data, opening.start(4), len(data), codes, False, -1, 0)
    rows, cols = found.rows, found.width
    fits = int(opening[1]) == rows and int(opening[2]) == cols if opening[1] else cols > 6 and not found.breaks
    if not fits or found.fault or found.uneven_row >= 0 or found.tokens:
        return None
    walls, format = codes[: rows * cols].reshape(rows, cols), "csv" if opening[5] == b"," else "matrix"
    ends: Ends | None = None
    if opening[3]:
        a, b, c, d = map(int, opening[3].split())
        ends, is_settled = ((a, b), (c, d)), a < rows and b < cols and not walls.item(a, b)
    elif is_settled := not (walls.item(0) or walls.item(-1)) and not _may_be_framed_by_zeros(walls):
        ends = (0, 0), (rows - 1, cols - 1)
    return Table(format, "walls", walls, ends=ends) if is_settled else Table(format, "numbers", walls, BITS, ends=ends)


def _may_be_framed_by_zeros(walls: WallBytes) -> bool:
    """An outer wall has at most two gaps."""
    if min(walls.shape) < LEAST_SIDE or (count := walls[:: len(walls) - 1].tobytes().count(1)) > 2:
        return False
    return count + walls[1:-1, :: walls.shape[1] - 1].tobytes().count(1) <= 2


def _characters(data: bytes) -> Table | None:
    """Even rows of `#` and `.`, with an S and a G."""
    if data[:1] not in b"#.SG" or data.translate(None, b"#.\n") not in (b"SG", b"GS"):
        return None
    cols, rows = data.find(b"\n"), data.count(b"\n")
    if data[cols :: cols + 1 or 1] != b"\n" * rows or len(data) != rows * (cols + 1):
        return None
    walls = np.frombuffer(data.translate(_WALL_BYTES, b"\n"), np.uint8).reshape(rows, cols)
    return Table("ascii", "walls", walls, ends=(divmod(data.find(b"S"), cols + 1), divmod(data.find(b"G"), cols + 1)))
