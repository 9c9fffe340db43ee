from typing import final

import numpy as np
from numpy.typing import NDArray

from .._types import WallBytes

@final
class Planes:
    def __new__(cls, walls: WallBytes) -> Planes: ...

@final
class Search:
    def __new__(cls, maze: Planes) -> Search: ...
    def route(self, row: int, col: int, goal_row: int, goal_col: int) -> tuple[NDArray[np.int32], float] | None: ...
    def measure(self, starts: NDArray[np.int32], goals: NDArray[np.int32], lengths: NDArray[np.float64]) -> None: ...
