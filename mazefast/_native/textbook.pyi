import numpy as np
from numpy.typing import NDArray

def fill(
    walls: NDArray[np.uint8], start: int, goal: int, field: NDArray[np.int32], queue: NDArray[np.int32]
) -> None: ...
def descend(field: NDArray[np.int32], row: int, col: int, cells: NDArray[np.int32]) -> None: ...
