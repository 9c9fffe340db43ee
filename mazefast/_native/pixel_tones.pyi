import numpy as np
from numpy.typing import NDArray

def split(
    pixels: NDArray[np.uint32],
    brightness: NDArray[np.uint8],
    hues: NDArray[np.uint8],
    histogram: NDArray[np.int64],
    negative: bool,
) -> None: ...
def faint_lines(brightness: NDArray[np.uint8], threshold: int, depth: int) -> NDArray[np.uint8]: ...
