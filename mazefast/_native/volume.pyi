from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from .core import BoundSteps

_Cell = Sequence[int]
_Walls = NDArray[np.uint8]
_Cells = NDArray[np.int32]

@final
class TwoWaySearch:
    def __new__(cls, walls: _Walls, bound: BoundSteps) -> Self: ...
    def route(self, start: _Cell, goal: _Cell, patience: float, budget: float) -> tuple[_Cells, float] | None: ...

def level_field(
    walls: _Walls,
    sources: _Cells,
    result: NDArray[np.int32],
    *,
    limit: int = ...,
    goal: _Cell | None = None,
    by_source: bool = False,
) -> None: ...
def beeline(walls: _Walls, start: _Cell, goal: _Cell) -> _Cells | None: ...
