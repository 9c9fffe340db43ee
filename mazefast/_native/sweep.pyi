from types import NotImplementedType
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from .core import BoundSteps

_Cell = tuple[int, ...]
_Cells = NDArray[np.int32]

def has_loop(bound: BoundSteps, u16: bool) -> bool: ...
def fills_tiles(bound: BoundSteps, u16: bool) -> bool: ...

@final
class Sweeper:
    def __new__(cls, bound: BoundSteps, u16: bool, forced: bool) -> Sweeper: ...
    def field(
        self, cells: _Cells, initial: NDArray[np.float64] | None, limit: float, field: NDArray[Any], threads: int
    ) -> NDArray[Any] | NotImplementedType: ...
    def owners(self, cells: _Cells, owners: NDArray[np.int32]) -> NDArray[np.int32] | NotImplementedType: ...
    def route(self, start: _Cell, goal: _Cell, limit: float) -> tuple[_Cells, float] | NotImplementedType | None: ...
