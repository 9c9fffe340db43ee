import numpy as np
from numpy.typing import NDArray

def distance_transform(walls: NDArray[np.uint8], sizes: tuple[float, ...]) -> NDArray[np.float32]: ...
def dilate(walls: NDArray[np.uint8], limit: int) -> tuple[NDArray[np.uint8], NDArray[np.uint64]]: ...
def nearest_open(walls: NDArray[np.uint8], row: int, col: int) -> tuple[int, int] | None: ...
def sees_one(
    walls: NDArray[np.uint8],
    real_floor: NDArray[np.uint64] | None,
    radius: float,
    a_row: int,
    a_col: int,
    b_row: int,
    b_col: int,
) -> bool: ...
def sees_each(
    walls: NDArray[np.uint8],
    real_floor: NDArray[np.uint64] | None,
    radius: float,
    a: NDArray[np.int32],
    b: NDArray[np.int32],
    seen: NDArray[np.uint8],
) -> None: ...
def smooth(
    walls: NDArray[np.uint8],
    real_floor: NDArray[np.uint64] | None,
    radius: float,
    cost_bytes: NDArray[np.uint8] | None,
    sizes: tuple[float, float],
    route: NDArray[np.int32],
) -> tuple[NDArray[np.int32], float] | int: ...
