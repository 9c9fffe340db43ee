import numpy as np
from numpy.typing import NDArray

def table(
    values: NDArray[np.uint8 | np.int32 | np.float64], col: int, cols: int, width: int, row_end: bytes
) -> str: ...
def cells(cells: NDArray[np.int32], before: bytes, between: bytes, after: bytes) -> str: ...
