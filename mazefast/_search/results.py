"""What all fields share: the caller's `out` array, and the cell that `closest` settles for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._checks import blocks
from .._errors import MazeError
from .._types import Cell

STEP_TYPES = ("int32", "int16")
LENGTH_TYPES = ("float64", "float32")


def check_out(out: Any, shape: tuple[int, ...], dtypes: tuple[str, ...], *inputs: object) -> None:
    """Refuse an `out` that cannot take the result, or that would overwrite one of the `inputs`."""
    if not isinstance(out, np.ndarray):
        raise MazeError(f"out must be a NumPy array, not a {type(out).__name__}")
    if out.shape != shape:
        raise MazeError(f"out must have shape {shape}, not {out.shape}")
    if out.dtype.name not in dtypes:
        raise MazeError(f"out must be {' or '.join(dtypes)} for these distances, not {out.dtype}")
    if not out.flags.writeable:
        raise MazeError("out is read-only")
    if any(isinstance(array, np.ndarray) and np.shares_memory(out, array) for array in inputs):
        raise MazeError("out shares memory with an input, which would be overwritten")


def can_fill(out: NDArray[Any] | None, dtype: type) -> bool:
    """Whether a kernel that writes `dtype` can write straight into `out`."""
    return out is not None and out.dtype == dtype and out.flags.c_contiguous and out.flags.aligned


def deliver(field: NDArray[Any], out: NDArray[Any] | None, first: int = 0) -> NDArray[Any]:
    """`field` itself, or `out` with `field` copied in. If a distance does not fit, `out` is left as it was.

    `first` is where the two begin along the first axis of the caller's whole result.
    """
    if out is None or out is field:
        return field
    if out.itemsize < field.itemsize:
        most = np.iinfo(out.dtype).max if out.dtype.kind == "i" else float(np.finfo(out.dtype).max)
        for part in blocks(field):
            if (highest := field[part].max()) > most:
                top, *rest = np.argwhere(field[part] == highest)[0].tolist()
                place = (first + part.start + top, *rest)
                raise MazeError(f"the distance {highest} at {place} does not fit in out, which is {out.dtype.name}")
    for part in blocks(field):
        out[part] = field[part]
    return out


def closest_reached(field: NDArray[Any], goal: Cell) -> Cell:
    """The reached cell nearest to `goal` by Manhattan distance; on a tie the lowest in `field`, then the first.

    Any cell within `radius` of the goal lies in the window, so a window doubles until its best cell is that near.
    """
    radius = 4
    while True:
        top, left = max(goal[0] - radius, 0), max(goal[1] - radius, 0)
        window = field[top : goal[0] + radius + 1, left : goal[1] + radius + 1]
        best = _closest_in(window, goal[0] - top, goal[1] - left)
        if best is not None and (best[0] <= radius or window.size == field.size):
            return top + best[2], left + best[3]
        if window.size == field.size:
            raise MazeError("the field has no reached cell")
        radius = 4 * radius if best is None else best[0]


def _closest_in(window: NDArray[Any], row: int, col: int) -> tuple[int, float, int, int] | None:
    """(Manhattan distance, value, row, col) of the window's best cell. In each row, only two cells can be it."""
    found = []
    for part in blocks(window):
        top, reached = part.start, window[part] >= 0
        for side, sign in ((reached[:, col::-1], -1), (reached[:, col:], 1)):
            lines = np.flatnonzero(side.any(axis=1))
            if len(lines):
                across = side.argmax(axis=1)[lines]
                gaps, cols = abs(top + lines - row) + across, col + sign * across
                values = window[top + lines, cols]
                best = np.lexsort((values, gaps))[0]
                found.append((int(gaps[best]), values[best].item(), top + int(lines[best]), int(cols[best])))
    return min(found, default=None)
