from typing import final

import numpy as np
from numpy.typing import NDArray

FAULTS: tuple[str | None, ...]
SLACK: int

@final
class Rows:
    cells: int
    rows: int
    width: int
    uneven_row: int
    uneven_cells: int
    uneven_end: int
    breaks: int
    first_break_row: int
    first_break: int
    stop: int
    @property
    def fault(self) -> str | None: ...
    @property
    def tokens(self) -> list[tuple[int, int, int]]: ...

def scan(
    text: bytes, start: int, end: int, codes: NDArray[np.uint8], packed: bool, first_label: int, width: int
) -> Rows: ...
