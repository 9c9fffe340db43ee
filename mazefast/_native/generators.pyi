from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Algorithm:
    def fill(
        self, stack: NDArray[np.uint8], key: int, first: int, loops: int, density: int = 0, room_size: int = 1
    ) -> None: ...

ALGORITHMS: dict[str, Algorithm]

def walk(rows: int, cols: int, row: int, col: int, key: int) -> NDArray[np.int32]: ...
def build_around(route: NDArray[np.int32], walls: NDArray[np.uint8], key: int) -> int | None: ...
