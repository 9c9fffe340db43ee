"""A*'s estimate of what is left of a route, for ground that has not been read."""

from typing import Any, NamedTuple

import numpy as np

from ..._base.types import Cell


class Estimate(NamedTuple):
    """It never exceeds the cost of a route to the goal."""

    goal: Cell = (0, 0)
    rates: tuple[float, float] = (0, 0)  # the least that it costs to come one row nearer, and one column
    is_diagonal: bool = False  # whether one step may do both

    def rest(self, rows: Any, cols: Any) -> Any:
        """From cells of the whole grid. Their rows and columns are broadcast."""
        down, across = np.abs(rows - self.goal[0]) * self.rates[0], np.abs(cols - self.goal[1]) * self.rates[1]
        return np.maximum(down, across) if self.is_diagonal else down + across
