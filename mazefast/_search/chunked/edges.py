"""The edge of a chunk: the cells within some depth of its border, which its neighbours see.

e e e e e X x
e e e e e X x     An edge of depth 2. The neighbour on the right sees the strip of X and x. The cells X are
e e . . . X x     the strip's far side: that neighbour's search does not know what lies beyond them.
e e e e e X x
e e e e e X x
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._base.types import Cell, Cells

Side: TypeAlias = tuple[int, int]  # the offset of a neighbouring chunk

SIDES: list[Side] = [(row, col) for row, col in product((-1, 0, 1), repeat=2) if row or col]


class Edge(NamedTuple):
    cells: Cells
    is_border: NDArray[np.bool_]  # whether each is one of the chunk's outermost
    strips: dict[Side, NDArray[np.intp]]  # which of them the neighbour on each side sees
    is_far: dict[Side, NDArray[np.bool_]]  # for each cell of that strip


@lru_cache(maxsize=16)
def edge_of(shape: Cell, depth: int) -> Edge:
    """That of any chunk of this shape."""
    rows, cols = (np.arange(length, dtype=np.int32) for length in shape)
    near_rows, near_cols = (np.minimum(along, along[::-1]) < depth for along in (rows, cols))
    parts = (rows[near_rows], cols), (rows[~near_rows], cols[near_cols])
    cells = np.concatenate([np.stack(np.meshgrid(*part, indexing="ij"), axis=-1).reshape(-1, 2) for part in parts])
    inward = [{-1: along, 1: length - 1 - along} for along, length in zip(cells.T, shape, strict=True)]
    strips, is_far = {}, {}
    for side in SIDES:
        gaps = [min(depth, shape[axis]) - 1 - inward[axis][way] for axis, way in enumerate(side) if way]
        to_far_side = np.min(gaps, axis=0)
        strips[side] = np.flatnonzero(to_far_side >= 0)
        is_far[side] = to_far_side[strips[side]] == 0
    return Edge(cells, np.any([gap == 0 for gaps in inward for gap in gaps.values()], axis=0), strips, is_far)
