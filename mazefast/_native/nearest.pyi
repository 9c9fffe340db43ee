import numpy as np
from numpy.typing import NDArray

def fill(walls: NDArray[np.uint8], sources: NDArray[np.int32], result: NDArray[np.int32]) -> None: ...
