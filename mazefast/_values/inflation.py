"""`Inflation`: what a maze with thickened walls remembers."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._base.arrays import read_only, same_values
from .._base.checks import copy_walls, wall_bytes
from .._base.errors import MazeError
from .._base.types import WallBytes
from .moves import Moves

# Thick walls keep a disc clear along a step only if it stays among the centres of open, adjoining squares.
_CLIPPING_RULES = "corners", "hexagonal", "wrap", "links"


@dataclass(frozen=True, eq=False)
class Inflation:
    """The walls that are really there, and the radius of the disc that must not overlap them."""

    floor: NDArray[np.uint64]  # read-only rows of bits, as in src/core/bit_rows.pxd, set where no real wall is
    cols: int
    radius: float  # in cells, above 0

    @classmethod
    def stored(cls, walls: Any, radius: Any, thick: WallBytes) -> Self:
        """From a file or a pickle, for the maze whose walls are `thick`."""
        if not isinstance(radius, int | float) or not radius > 0:
            raise MazeError(f"the radius of an inflated maze must be a number above 0, not {radius!r}")
        real = copy_walls(wall_bytes(walls))
        if real.shape != thick.shape or (real > thick).any():
            raise MazeError("the real walls of an inflated maze must lie within its thick ones")
        bits = np.packbits(~real, axis=1, bitorder="little")
        floor = np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64)
        return cls(read_only(floor), real.shape[1], float(radius))

    def walls(self, rows: slice = slice(None), cols: slice = slice(None)) -> WallBytes:
        """The real walls, or a window of them, as a new array of 0s and 1s."""
        first, end, _ = cols.indices(self.cols)
        bits = ~self.floor.view(np.uint8)[rows, first // 8 : end // 8 + 1]
        cells = np.unpackbits(bits, axis=1, count=end - first + first % 8, bitorder="little")
        return np.ascontiguousarray(cells[:, first % 8 :])

    def check_moves(self, moves: Moves) -> None:
        """Raise if a step could take the disc into a wall."""
        given = moves._arguments()
        for name in _CLIPPING_RULES:
            if name in given:
                rule = f"corners={moves.corners!r}" if name == "corners" else name
                raise MazeError(
                    f"with {rule}, a robot of radius {self.radius:g} cells could clip a wall, so an inflated maze "
                    "refuses it; leave it out, or search the maze's bare `walls` at your own risk"
                )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Inflation) and self.radius == other.radius and same_values(self.floor, other.floor)

    def __hash__(self) -> int:
        return hash(self.radius)
