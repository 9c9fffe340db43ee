"""Type aliases shared by the whole package."""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Cell: TypeAlias = tuple[int, int]
CellLike: TypeAlias = Sequence[int] | NDArray[np.integer[Any]]
PathLike: TypeAlias = str | os.PathLike[str]
Seed: TypeAlias = "int | np.random.Generator | None"

# A C-contiguous grid of one byte a cell, non-zero on a wall: what every kernel takes. It may be the caller's own
# array, so a kernel never writes to it, and stays in bounds even if it changes mid-search.
WallBytes: TypeAlias = NDArray[np.uint8]
