from typing import Any

import numpy as np
from numpy.typing import NDArray

def find(ways: NDArray[np.uint8]) -> tuple[tuple[NDArray[Any], ...], int]: ...
def link(
    tables: tuple[NDArray[Any], ...], cols: int, count: int, most_edges: int, most_work: int
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]] | None: ...
