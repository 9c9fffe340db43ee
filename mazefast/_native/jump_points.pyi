from typing import final

import numpy as np
from numpy.typing import NDArray

from .._base.types import AnyCell, WallBytes

@final
class PackedWalls:
    budget: int
    def __new__(cls, walls: WallBytes, corners: str, has_unit_diagonals: bool) -> PackedWalls: ...
    @property
    def wall_ends(self) -> int: ...
    def route(self, start: AnyCell, goal: AnyCell, limit: float) -> tuple[NDArray[np.int32], float] | None: ...
    def routes(
        self, starts: NDArray[np.int32], goals: NDArray[np.int32], steps: NDArray[np.int32], costs: NDArray[np.float64]
    ) -> tuple[int, bytes]: ...
