import numpy as np
from numpy.typing import NDArray

def fill_steps(walls: NDArray[np.uint8], start: int, goal: int, steps: NDArray[np.int32]) -> None: ...
