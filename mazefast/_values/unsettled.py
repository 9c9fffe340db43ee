"""What a file leaves open until it is known which cells a search joins. `_search/doubts.py` settles it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .._base.errors import FormatError
from .._base.types import Cell, WallBytes

SPARE_GOALS = "DXdx"  # which are also doors and walls, and so count only where nothing else could be the goal


class Doubt(NamedTuple):
    """Cells that are read as open, and could be walls."""

    cells: WallBytes
    error: FormatError


class Spares(NamedTuple):
    """What may stand in for a missing endpoint."""

    gaps: Sequence[Cell] = ()  # in the outer wall
    symbols: Mapping[str, Cell] = {}  # that occur once, and are no known marks
    reach: int = 2  # steps, within which a cell is at a gap

    def other(self, name: str, taken: Sequence[Cell]) -> tuple[Cell, str] | None:
        """The one gap that is not taken, or else a spare goal, and what it is; but never one of two."""
        gaps = [gap for gap in self.gaps if not self._is_near(gap, taken)]
        symbols = {symbol: cell for symbol, cell in self.symbols.items() if cell not in taken}
        if len(gaps) == 1 and len(self.gaps) <= 2 and (not symbols or self._is_near(gaps[0], symbols.values())):
            return gaps[0], f"the {'only' if len(self.gaps) == 1 else 'other'} gap in the outer wall"
        if name == "goal" and not gaps and len(symbols) == 1 and min(symbols) in SPARE_GOALS:
            return min(symbols.values()), f"at the only {min(symbols)!r}"
        return None

    def _is_near(self, cell: Cell, others: Iterable[Cell]) -> bool:
        return any(abs(cell[0] - row) + abs(cell[1] - col) <= self.reach for row, col in others)


class Outside(NamedTuple):
    """The ground beyond the outer wall, which is closed unless an endpoint is put there."""

    bits: WallBytes  # the walls before it was closed, packed along the rows
    gaps: Sequence[Cell]
    reach: int  # steps from a gap, within which an endpoint plainly goes in by it

    def open_walls(self, cols: int) -> WallBytes:
        return np.unpackbits(self.bits, axis=1, count=cols)


class Unsettled(NamedTuple):
    doubts: tuple[Doubt, ...] = ()
    polarity: str = ""  # the advice, if wall and floor may be the other way round
    refusal: FormatError | None = None  # raised in place of a missing endpoint
    goals: Sequence[Cell] = ()  # of which the nearest counts
    spares: Spares = Spares()
    outside: Outside | None = None
