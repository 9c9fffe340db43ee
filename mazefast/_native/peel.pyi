import numpy as np
from numpy.typing import NDArray

def plant(
    walls: NDArray[np.uint8],
) -> tuple[NDArray[np.uint8], NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]: ...
def core_bits(ways: NDArray[np.uint8]) -> NDArray[np.uint64]: ...
