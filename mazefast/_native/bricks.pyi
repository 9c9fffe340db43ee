from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

class Bricks:
    def __init__(
        self, walls: NDArray[np.uint8], costs: NDArray[np.uint8] | None, depth: int, least_cost: int
    ) -> None: ...
    def field(
        self,
        sources: NDArray[np.int32],
        initial: NDArray[np.int64] | None,
        limit: int,
        reverse: bool,
        credit: int,
        field: NDArray[np.int32],
    ) -> bool: ...
    def aim(self, start: Sequence[int], goal: Sequence[int], credit: int) -> int | None: ...
    def route(self, changes: NDArray[np.int32]) -> NDArray[np.int32]: ...
