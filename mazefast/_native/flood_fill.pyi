import numpy as np
from numpy.typing import NDArray

def flood(grid: NDArray[np.uint8], row: int, col: int, new: int, diagonal: bool) -> tuple[int, int, int, int, int]: ...
