from collections.abc import Callable
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from .._base.types import WallBytes
from .core import BoundSteps

@final
class Terrains:
    def __new__(cls, given: WallBytes | list[tuple[WallBytes, BoundSteps | None, bool]]) -> Terrains: ...
    def draw(self, begin: int, key: int, number: int, min_steps: int, ends: NDArray[np.int32]) -> None: ...
    def judge(
        self,
        begin: int,
        cells: NDArray[np.int32 | np.int64],
        moves: NDArray[np.uint8] | None,
        firsts: NDArray[np.int64],
        counts: NDArray[np.int64],
        starts: NDArray[np.int32],
        goals: NDArray[np.int32],
        least: NDArray[np.float64],
        verdicts: NDArray[np.uint8],
    ) -> None: ...

def gather(
    routes: list[Any],
    begin: int,
    end: int,
    enough: int,
    route_type: type,
    as_cells: Callable[[Any, int], NDArray[np.int32 | np.int64]],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]: ...
