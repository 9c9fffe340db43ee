import numpy as np
from numpy.typing import NDArray

def shade(
    walls: NDArray[np.uint8],
    field: NDArray[np.int32] | NDArray[np.float64],
    farthest: float,
    floor: int,
    nearest_shade: int,
    pixels: NDArray[np.uint8],
) -> None: ...
def stroke(
    pixels: NDArray[np.uint8],
    cells: NDArray[np.int32],
    scale: int,
    insets: NDArray[np.int32],
    wall_colour: int,
    colour: int,
) -> None: ...
def trace(points: NDArray[np.int32]) -> NDArray[np.int32]: ...
