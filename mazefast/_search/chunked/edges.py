"""The edge of a chunk: the cells within some depth of its border, which its neighbours see.

e e e e e X x
e e e e e X x     An edge of depth 2. The neighbour on the right sees the strip of X and x, and starts from the
e e . . . X x     cells x, which are its near side. The cells X are its far side: that neighbour's search does not
e e e e e X x     know what lies beyond them.
e e e e e X x
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._base.types import Cell, Cells

Side: TypeAlias = tuple[int, int]  # the offset of a neighbouring chunk
Places: TypeAlias = NDArray[np.intp]  # in `Edge.cells`

SIDES: list[Side] = [(row, col) for row, col in product((-1, 0, 1), repeat=2) if row or col]


class Strip(NamedTuple):
    """What one neighbour sees of an edge."""

    places: Places  # in the strip's own shape
    near: Places
    is_far: NDArray[np.bool_]


class Edge(NamedTuple):
    cells: Cells
    in_window: NDArray[np.intp]  # where each is in a flat grid of the chunk with its halo
    border: Places  # the chunk's outermost cells
    strips: dict[Side, Strip]


@lru_cache(maxsize=16)
def edge_of(shape: Cell, depth: int) -> Edge:
    """That of any chunk of this shape. Its cells are in reading order."""
    height, width = shape
    rows, cols = np.arange(height), np.arange(width)
    near_rows, near_cols = (np.minimum(along, along[::-1]) < depth for along in (rows, cols))
    parts = np.add.outer(rows[near_rows] * width, cols), np.add.outer(rows[~near_rows] * width, cols[near_cols])
    flat, strips = np.sort(np.concatenate(parts, axis=None)), {}
    within, outermost = ({-1: slice(count), 0: slice(None), 1: slice(-count, None)} for count in (depth, 1))
    for down, across in SIDES:
        places = flat.searchsorted(np.add.outer(rows[within[down]] * width, cols[within[across]]))
        is_far = np.zeros(places.shape, np.bool_)
        is_far[outermost[-down]] |= bool(down)
        is_far[:, outermost[-across]] |= bool(across)
        strips[down, across] = Strip(places, places[outermost[down], outermost[across]].ravel(), is_far)
    row, col = np.divmod(flat, width)
    border = np.unique(np.concatenate([strip.near for strip in strips.values()]))
    cells = np.column_stack((row, col)).astype(np.int32)
    return Edge(cells, (row + depth) * (width + 2 * depth) + col + depth, border, strips)
