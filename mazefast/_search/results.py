"""What all fields share: the caller's `out` array, and the cell that `closest` settles for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._checks import blocks, first_in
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


def can_fill(out: NDArray[Any], dtype: type) -> bool:
    """Whether a kernel that writes `dtype` can write straight into `out`."""
    return out.dtype == dtype and out.flags.c_contiguous and out.flags.aligned


def field_for(out: NDArray[Any] | None, shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
    """The array for a kernel to write `dtype` to, and for `deliver` to hand over."""
    return out if out is not None and can_fill(out, dtype) else np.empty(shape, dtype)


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
                top, *rest = first_in(part, field[part] == highest)
                place = (first + top, *rest)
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
        top, left, reached = part[0].start, part[1].start, window[part] >= 0
        middle = min(max(col - left, 0), reached.shape[1] - 1)
        for side, sign in ((reached[:, middle::-1], -1), (reached[:, middle:], 1)):
            lines = np.flatnonzero(side.any(axis=1))
            if len(lines):
                cols = left + middle + sign * side.argmax(axis=1)[lines]
                gaps = abs(top + lines - row) + abs(cols - col)
                values = window[top + lines, cols]
                best = np.lexsort((values, gaps))[0]
                found.append((int(gaps[best]), values[best].item(), top + int(lines[best]), int(cols[best])))
    return min(found, default=None)
