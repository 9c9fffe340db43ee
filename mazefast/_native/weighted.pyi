from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from .._values.costs import Costs

_Bytes = NDArray[np.uint8]
_Cells = NDArray[np.int32]
_Cell = tuple[int, ...]
_Floats = NDArray[np.float64]
_Found = tuple[_Cells, float] | None

KERNELS: tuple[str, ...]

def force(kernel: str) -> None: ...

@final
class Ground:
    def __new__(
        cls, walls: _Bytes, costs: Costs | None, lengths: tuple[float, ...], corners: str, average: bool, reverse: bool
    ) -> Ground: ...
    @property
    def step_range(self) -> tuple[float, float]: ...

@final
class Searcher:
    def __new__(cls, ground: Ground) -> Searcher: ...
    @property
    def ground(self) -> Ground: ...
    def route(self, start: _Cell, goal: _Cell) -> _Found: ...
    def settled_tiles(self, sources: _Cells, initial: _Floats | None, limit: float, threads: int) -> Tiles | None: ...
    def nearest_source(self, sources: _Cells) -> NDArray[np.int32] | None: ...

@final
class Tiles:
    def fits_int32(self) -> bool: ...
    def write(self, field: NDArray[Any]) -> None: ...
