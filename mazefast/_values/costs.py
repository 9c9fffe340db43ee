"""Checks a `costs` argument, and turns it into what kernels take."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.arrays import blocks, converted, is_masked, numeric_array
from .._base.errors import EndpointError, MazeError
from .._base.types import WallBytes
from .._native import tuned

_KERNEL_TYPES = np.dtype(np.uint8), np.dtype(np.float32), np.dtype(np.float64)


class Costs(NamedTuple):
    """Checked costs. On a wall a value may be anything. Elsewhere it is inf, or lies from `least` to `most`.

    `values` may be the caller's own array, so a kernel must end, and stay in bounds, even if it changes mid-search.
    """

    values: NDArray[Any]  # C-contiguous uint8, float32 or float64
    is_whole: bool  # whether they were given as integers
    least: float
    most: float
    has_infinite: bool

    def blocked(self, walls: WallBytes) -> WallBytes:
        """`walls`, with the cells of infinite cost added."""
        if not self.has_infinite:
            return walls
        both = np.empty(walls.shape, np.bool_)
        for part in blocks(walls):
            np.logical_or(walls[part], self.values[part] == np.inf, out=both[part])
        return both.view(np.uint8)

    def refuse_infinite(self, cells: NDArray[np.int32], name: str) -> None:
        """Raise if one of these endpoints is on a cell that its cost makes a wall."""
        for some in (cells[part] for part in blocks(cells)):
            for cell in some[self.values[tuple(some.T)] == np.inf][:1]:
                raise EndpointError(f"{name} {tuple(cell.tolist())} is on a wall: its cost is inf")


def cost_array(costs: ArrayLike, walls: WallBytes, *, copy: bool = False) -> tuple[NDArray[Any], WallBytes]:
    """`costs` as numbers in the shape of `walls`, and `walls` with its masked cells added. No value is checked."""
    array = numeric_array(costs, "costs")
    if array.dtype.kind not in "buif" or not array.ndim:
        found = f"an array of {array.dtype}" if array.ndim else type(costs).__name__
        raise MazeError(f"costs must be a grid of integers or floats, one for each cell, not {found}")
    if array.shape != walls.shape:
        raise MazeError(f"costs has shape {array.shape}, and the maze has {walls.shape}")
    if is_masked(costs):
        walls = np.logical_or(walls, costs.mask, order="C").view(np.uint8)
    return converted(array, array.dtype.newbyteorder("=")) if copy else array, walls


def checked_costs(array: NDArray[Any], walls: WallBytes) -> Costs:
    """From what `cost_array` gave. An open cell whose cost is not above 0 is an error."""
    values = _kernel_values(array)
    bad, least, most, has_infinite = tuned.weighted.survey_costs(values, walls)
    if bad >= 0:
        cell = tuple(map(int, np.unravel_index(bad, walls.shape)))
        raise MazeError(f"the cost of open cell {cell} is {array[cell]}; it must be above 0, or inf for a wall")
    return Costs(values, array.dtype.kind != "f", least, most, has_infinite)


def _kernel_values(array: NDArray[Any]) -> NDArray[Any]:
    """The same numbers in the narrowest type that kernels read. They are copied only if they have to be."""
    if array.dtype in _KERNEL_TYPES and array.flags.c_contiguous and array.flags.aligned:
        return array
    if array.dtype.kind == "f":
        return converted(array, np.float32 if array.itemsize <= 4 else np.float64)
    bits = 0  # a negative number sets them all
    for part in blocks(array):
        bits |= int(np.bitwise_or.reduce(array[part], axis=None))
    return converted(array, np.uint8 if 0 <= bits < 1 << 8 else np.float32 if 0 <= bits < 1 << 24 else np.float64)
