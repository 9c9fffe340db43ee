import numpy as np
from numpy.typing import NDArray

def sees_one(walls: NDArray[np.uint8], a_row: int, a_col: int, b_row: int, b_col: int) -> bool: ...
def sees_each(
    walls: NDArray[np.uint8], a: NDArray[np.int32], b: NDArray[np.int32], seen: NDArray[np.uint8]
) -> None: ...
def smooth(
    walls: NDArray[np.uint8], cost_bytes: NDArray[np.uint8] | None, route: NDArray[np.int32]
) -> NDArray[np.int32] | int: ...
