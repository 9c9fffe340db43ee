from collections.abc import Sequence
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

_Cell = Sequence[int]
_Walls = NDArray[np.uint8]
_Cells = NDArray[np.int32]

@final
class Graph:
    def __new__(
        cls,
        walls: _Walls,
        costs: NDArray[Any] | None,
        least_cost: float,
        lengths: Sequence[float],
        *,
        diagonal: bool,
        avoids_corners: bool,
        average: bool,
    ) -> Self: ...

@final
class TwoWaySearch:
    def __new__(cls, graph: Graph) -> Self: ...
    def aim(self, start: _Cell, goal: _Cell, patience: float, budget: float) -> bool: ...
    def route(self) -> tuple[_Cells, float] | None: ...

@final
class Descent:
    def __new__(cls, graph: Graph, field: NDArray[Any], ends: NDArray[np.int64]) -> Self: ...
    def advance(self, cells: _Cells) -> None: ...
    def route(self, start: _Cell) -> tuple[_Cells, float]: ...
    def fill_directions(self, directions: NDArray[np.int8]) -> None: ...

def dijkstra_field(
    graph: Graph,
    sources: _Cells,
    initial: NDArray[np.float64] | None,
    limit: float,
    reverse: bool,
    width: float,
    field: NDArray[np.float64],
    owners: NDArray[np.int32] | None = None,
) -> None: ...
def level_field(
    walls: _Walls,
    sources: _Cells,
    result: NDArray[np.int32],
    *,
    limit: int = ...,
    goal: _Cell | None = None,
    by_source: bool = False,
) -> None: ...
def backtrack(counts: NDArray[np.int32], goal: _Cell, cells: _Cells) -> tuple[int, int, int] | None: ...
def beeline(walls: _Walls, start: _Cell, goal: _Cell) -> _Cells | None: ...
def label_regions(walls: _Walls, diagonal: bool, labels: NDArray[np.int32]) -> int: ...
