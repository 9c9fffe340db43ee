"""Checks a `costs` argument, and hands it to the search."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import blocks
from .._errors import EndpointError, MazeError
from .._native.dijkstra import Flood


def cost_array(costs: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """`costs` as an array of numbers in the maze's shape, not copied. Its values are checked by `load_costs`."""
    try:
        array = np.asarray(costs)
    except ValueError:
        raise MazeError("the rows of costs must all have the same length") from None
    if array.dtype.kind not in "buif" or not array.ndim:
        found = f"an array of {array.dtype}" if array.ndim else type(costs).__name__
        raise MazeError(f"costs must be a grid of integers or floats, one for each cell, not {found}")
    if array.shape != shape:
        raise MazeError(f"costs has shape {array.shape}, and the maze has {shape}")
    return array


def refuse_infinite(costs: NDArray[Any], cells: NDArray[np.int32], name: str) -> None:
    """Raise if one of these endpoints is on a cell that its cost makes a wall."""
    if costs.dtype.kind == "f":
        for some in (cells[block] for block in blocks(cells)):
            for row, col in some[costs[some[:, 0], some[:, 1]] == np.inf][:1]:
                raise EndpointError(f"{name} ({row}, {col}) is on a wall: its cost is inf")


def load_costs(flood: Flood, costs: NDArray[Any]) -> None:
    """Copy the costs into the search, a byte each if they fit, and refuse any that is not positive."""
    small = costs.dtype.kind != "f" and all(
        costs[block].min() >= 0 and costs[block].max() <= 255 for block in blocks(costs)
    )
    prices = flood.price_grid(small)
    for block in blocks(costs):
        prices[block] = costs[block]
    if cell := flood.accept_prices():
        raise MazeError(f"the cost of open cell {cell} is {costs[cell]}; it must be above 0, or inf for a wall")
