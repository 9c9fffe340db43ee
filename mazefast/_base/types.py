"""The type aliases and the limit on size, which are shared by the whole package."""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

MAX_CELLS = 2**31 - 1

Cell: TypeAlias = tuple[int, int]
AnyCell: TypeAlias = tuple[Any, ...]  # of a maze or of a volume
Cells: TypeAlias = NDArray[np.int32]  # C-contiguous, of shape (n, 2) or (n, 3)
CellLike: TypeAlias = Sequence[int] | NDArray[np.integer[Any]]
PathLike: TypeAlias = str | os.PathLike[str]
Seed: TypeAlias = "int | np.random.Generator | None"

# A C-contiguous grid of one byte a cell, non-zero on a wall: what every kernel takes. It may be the caller's own
# array, so a kernel never writes to it, and stays in bounds even if it changes mid-search.
WallBytes: TypeAlias = NDArray[np.uint8]
