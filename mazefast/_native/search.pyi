from typing import Self, final

import numpy as np
from numpy.typing import NDArray

KERNELS: tuple[str, ...]

def force(kernel: str) -> None: ...

@final
class Searcher:
    def __new__(cls, walls: NDArray[np.uint8]) -> Self: ...
    def field(self, sources: NDArray[np.int32], limit: int, field: NDArray[np.int32]) -> None: ...
    def tables(self, sources: NDArray[np.int32], fields: NDArray[np.int32]) -> None: ...
    def route(self, start: tuple[int, int], goal: tuple[int, int]) -> NDArray[np.int32] | None: ...
    def routes(
        self,
        starts: NDArray[np.int32],
        goals: NDArray[np.int32],
        steps: NDArray[np.int32],
        with_moves: bool,
        grids: NDArray[np.uint8] | list[NDArray[np.uint8]] | None = None,
    ) -> bytes: ...
