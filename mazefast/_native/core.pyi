import numpy as np
from numpy.typing import NDArray

def euclidean_length(cells: NDArray[np.int32]) -> float: ...
def turns(cells: NDArray[np.int32]) -> NDArray[np.int32]: ...
def moves_of(cells: NDArray[np.int32]) -> bytearray: ...
def fill_cells(
    starts: NDArray[np.int32],
    steps: NDArray[np.int32],
    first_moves: NDArray[np.int64],
    moves: NDArray[np.uint8],
    cells: NDArray[np.int32],
) -> None: ...
def fill_masks(
    starts: NDArray[np.int32],
    steps: NDArray[np.int32],
    first_moves: NDArray[np.int64],
    moves: NDArray[np.uint8],
    masks: NDArray[np.uint8],
) -> None: ...
def are_open_pairs(walls: NDArray[np.uint8], start: object, goal: object, /) -> bool: ...
