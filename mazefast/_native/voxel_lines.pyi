import numpy as np
from numpy.typing import NDArray

def mark_walls(text: bytes, at: int, walls: NDArray[np.uint8]) -> int: ...
