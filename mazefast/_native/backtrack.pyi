import numpy as np
from numpy.typing import NDArray

def down_field(field: NDArray[np.int32], row: int, col: int, cells: NDArray[np.int32]) -> tuple[int, int] | None: ...
def along_moves(row: int, col: int, moves: NDArray[np.uint8], cells: NDArray[np.int32]) -> None: ...
def mark_routes(
    starts: NDArray[np.int32],
    steps: NDArray[np.int32],
    first_moves: NDArray[np.int64],
    moves: NDArray[np.uint8],
    masks: NDArray[np.uint8],
) -> None: ...
