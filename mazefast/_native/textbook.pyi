import numpy as np
from numpy.typing import NDArray

def fill(
    walls: NDArray[np.uint8], start: int, goal: int, field: NDArray[np.int32], queue: NDArray[np.int32]
) -> None: ...
def descend(field: NDArray[np.int32], row: int, col: int, cells: NDArray[np.int32]) -> None: ...
def label(walls: NDArray[np.uint8], labels: NDArray[np.int32], queue: NDArray[np.int32]) -> None: ...
def dijkstra(
    walls: NDArray[np.uint8],
    costs: NDArray[np.float64],
    offsets: NDArray[np.int64],
    lengths: NDArray[np.float64],
    start: int,
    goal: int,
    totals: NDArray[np.float64],
) -> None: ...
def lower_envelopes(heights: NDArray[np.float64], lowest: NDArray[np.float64], stack: NDArray[np.int64]) -> None: ...
