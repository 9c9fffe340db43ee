from collections.abc import Sequence
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

@final
class NarrowBricks:
    def __new__(
        cls, walls: NDArray[np.uint8], costs: NDArray[np.uint8] | None, depth: int, least_cost: int
    ) -> Self: ...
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

@final
class WideBricks:
    def __new__(
        cls,
        walls: NDArray[np.uint8],
        costs: NDArray[Any] | None,
        least_cost: float,
        most_cost: float,
        axes: Sequence[int],
        lengths: NDArray[np.float64],
        *,
        diagonal: bool,
        avoids_corners: bool,
        own_share: float,
    ) -> Self: ...
    def field(
        self,
        sources: NDArray[np.int32],
        initial: NDArray[np.float64] | None,
        limit: float,
        goal: int,
        credit: int,
        field: NDArray[np.float64],
    ) -> bool: ...
