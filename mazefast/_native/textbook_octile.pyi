import numpy as np
from numpy.typing import NDArray

from .._types import WallBytes

def lengths(walls: WallBytes, starts: NDArray[np.int32], goals: NDArray[np.int32]) -> NDArray[np.float64]: ...
