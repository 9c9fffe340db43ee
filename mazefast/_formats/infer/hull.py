"""Finds an outer wall that is round, six-sided, askew or jagged, from the convex hull of the walls.

The hull is a string pulled tight round the maze. Where it leaves the wall it spans the mouth of a pocket. A small
pocket is a dent in the wall, and a narrow mouth with much of the maze behind it is a gap. A wide mouth with that much
behind it means that there is no outer wall.
"""

import numpy as np
from numpy.typing import NDArray

from ..._native.flood_fill import flood
from ..._types import Cell, WallBytes
from .outline import FEW_GAPS, TOO_WIDE, Box, Outline, ends_of_gaps, middle, open_runs

Spans = tuple[NDArray[np.intp], NDArray[np.intp]]  # the first and last column in each row

SMALLEST_SIDE = 9
LEAST_CUT = 0.1  # of a small box, by its hull; random walls lose less at the corners
LARGE_SIDE = 64
MAIN_REGION = 0.08  # of the hull's area
MOST_GAP = 0.2  # of the hull's edge
OPEN, WALL, DENT, INSIDE = range(4)


def hull_outline(walls: WallBytes, box: Box) -> Outline | None:
    """The outline of the walls in `box`, each of whose sides they touch, if they have one."""
    rows, cols = box.shape
    if min(rows, cols) < SMALLEST_SIDE:
        return None
    large = min(rows, cols) >= LARGE_SIDE
    firsts, lasts = _hull(walls[box.slices])
    area = int((lasts - firsts + 1).sum())
    if not large and area > (1 - LEAST_CUT) * rows * cols:
        return None
    outside = (np.arange(cols) < firsts[:, None]) | (np.arange(cols) > lasts[:, None])
    scratch = walls[box.slices] | outside
    edge = _edge((firsts, lasts))
    mouths = _gap_mouths(scratch, edge, area, depth=3 if large else 1)
    if mouths is None:
        return None

    def cell_at(place: int) -> Cell:
        row, col = edge[place % len(edge)].tolist()
        return box.top + row, box.left + col

    def holds(cell: Cell) -> bool:
        return box.holds(cell) and not outside[cell[0] - box.top, cell[1] - box.left]

    def close_outside(grid: WallBytes) -> None:
        box.close_outside(grid)
        grid[box.slices] |= outside

    ends = ends_of_gaps([middle(mouth, cell_at) for mouth in mouths])
    wide = any(len(mouth) > max(max(rows, cols) / 4, 3) for mouth in mouths)
    return Outline(box, (TOO_WIDE, TOO_WIDE) if wide else ends, holds, close_outside)


def _hull(walls: WallBytes) -> Spans:
    cells = walls.view(bool)
    rows = np.flatnonzero(cells.any(axis=1))
    from_left, from_right = cells.argmax(axis=1)[rows], cells[:, ::-1].argmax(axis=1)[rows]
    return _taut(rows, from_left), walls.shape[1] - 1 - _taut(rows, from_right)


def _taut(rows: NDArray[np.intp], depths: NDArray[np.intp]) -> NDArray[np.intp]:
    """One side of the hull: for every row, its depth on the lowest convex line through these points, rounded up."""
    chain: list[tuple[int, int]] = []
    for row, depth in zip(rows.tolist(), depths.tolist(), strict=True):
        while len(chain) > 1:
            (row0, depth0), (row1, depth1) = chain[-2:]
            if (depth1 - depth0) * (row - row0) < (depth - depth0) * (row1 - row0):
                break
            chain.pop()
        chain.append((row, depth))
    line = np.interp(np.arange(rows[-1] + 1), *np.transpose(chain))
    depth_by_row: NDArray[np.intp] = np.ceil(line - 1e-9).astype(np.intp)
    return depth_by_row


def _edge(spans: Spans) -> NDArray[np.intp]:
    """The cells of the hull that lie next to its outside, in order round it."""
    firsts, lasts = spans
    row = np.arange(len(firsts))
    above, below = np.maximum(row - 1, 0), np.minimum(row + 1, row[-1])
    left_ends = np.minimum(np.maximum.reduce([firsts, firsts[above] - 1, firsts[below] - 1]), lasts)
    right_ends = np.maximum(np.minimum.reduce([lasts, lasts[above] + 1, lasts[below] + 1]), left_ends + 1)
    left_ends[[0, -1]], right_ends[[0, -1]] = lasts[[0, -1]], lasts[[0, -1]] + 1
    starts, stops = np.concatenate([firsts, right_ends]), np.concatenate([left_ends, lasts]) + 1
    lengths = np.maximum(stops - starts, 0)
    cols = np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    cells = np.column_stack([np.repeat(np.tile(row, 2), lengths), cols])
    return cells[np.argsort(np.arctan2(*(cells - cells.mean(axis=0)).T), kind="stable")]


def _gap_mouths(scratch: WallBytes, edge: NDArray[np.intp], area: int, depth: int) -> list[range] | None:
    """The runs of `edge` that are gaps, or None if the edge is no outer wall."""
    inward = edge.mean(axis=0) - edge
    inward /= np.maximum(np.abs(inward).max(axis=1, keepdims=True), 1)
    behind = [np.rint(edge + step * inward).astype(np.intp).T for step in range(depth + 1)]
    deep = np.logical_and.reduce(
        [scratch.take(row * scratch.shape[1] + col, mode="clip") == OPEN for row, col in behind]
    )
    mouths, dents = [], 0
    for run in open_runs(scratch[tuple(edge.T)].tobytes()):
        row, col = edge[run[0] % len(edge)].tolist()
        if scratch[row, col] == OPEN:
            size = flood(scratch, row, col, DENT, False)[0]
            if size >= max(MAIN_REGION * area, len(run) ** 2):
                flood(scratch, row, col, INSIDE, False)
            else:
                dents += size
        # Slivers between the hull and a curved wall lengthen a mouth, so it is cut back to where it has depth.
        if scratch[row, col] == INSIDE and (places := np.flatnonzero(deep.take(run, mode="wrap"))).size:
            mouths.append(run[places[0] : places[-1] + 1])
    enclosed = scratch.size - np.count_nonzero(scratch) if not mouths else area
    narrow = len(mouths) <= FEW_GAPS and sum(map(len, mouths)) <= MOST_GAP * len(edge)
    return mouths if narrow and dents <= area / 4 and enclosed >= area / 4 else None
