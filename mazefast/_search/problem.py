"""`Problem`: the arguments of a search, checked once."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.cells import open_cells
from .._base.checks import wall_bytes
from .._base.errors import MazeError
from .._base.types import WallBytes
from .._values.costs import Costs, checked_costs, cost_array
from .._values.grid import Grid, endpoint
from .._values.maze import GridLike
from .._values.moves import Moves, checked_moves


class Problem:
    """The ground and the moves, in two or three dimensions. Its arrays may be the caller's own.

    The total of a route is the sum, in float64 and in order from the source, of each step's length times its cost.
    """

    __slots__ = ("_walls", "bare_walls", "costs", "initial", "moves")

    def __init__(self, walls: WallBytes, costs: Costs | None, moves: Moves, initial: NDArray[Any] | None = None):
        self.bare_walls = walls  # which need not include the cells of infinite cost
        self.costs = costs
        self.moves = moves
        self.initial = initial  # the starting value of each source, as int64 or float64
        self._walls = walls if costs is None or not costs.has_infinite else None

    @property
    def walls(self) -> WallBytes:
        """Every cell that cannot be entered. With infinite costs, the first call makes a pass over the grid."""
        if self._walls is None:
            assert self.costs is not None
            self._walls = self.costs.blocked(self.bare_walls)
        return self._walls

    @property
    def is_unit(self) -> bool:
        """Whether a distance is a count of straight steps."""
        return self.moves._is_unit and self.costs is None and self.initial is None

    @property
    def is_whole(self) -> bool:
        """Whether every total is a whole number by its types."""
        costs_are = self.costs is None or (self.costs.is_whole and not self.moves.average)
        return costs_are and self.moves._is_whole and (self.initial is None or self.initial.dtype.kind != "f")

    @property
    def dtype(self) -> type[np.int32] | type[np.float64]:
        """That of a field."""
        return np.int32 if self.is_whole else np.float64

    def open_cells(self, cells: Any, name: str) -> NDArray[np.int32]:
        """One cell, several or a mask, as a new array of cells that can be stood on."""
        checked = open_cells(cells, self.bare_walls, name)
        if self.costs is not None and self.costs.has_infinite:
            self.costs.refuse_infinite(checked, name)
        return checked

    def sources(self, maze: GridLike, given: Any, name: str, default: str) -> NDArray[np.int32]:
        """The checked cells that were `given`, or else the maze's `default` endpoint, "start" or "goal"."""
        return self.open_cells(endpoint(maze, self.bare_walls, None, default) if given is None else given, name)


def problem_of(maze: GridLike, diagonal: Any = False, costs: ArrayLike | None = None, moves: Any = None) -> Problem:
    """From the four arguments that every search takes."""
    if not isinstance(maze, Grid):
        walls = wall_bytes(maze)
    elif costs is None:
        problem = Problem(maze._bytes, maze._costs, checked_moves(diagonal, moves, maze._DIMENSIONS))
        problem._walls = maze._bytes
        return problem
    else:
        walls = maze._bare
    moves = checked_moves(diagonal, moves, walls.ndim)
    if costs is None:
        return Problem(walls, None, moves)
    array, walls = cost_array(costs, walls)
    return Problem(walls, checked_costs(array, walls), moves)


def with_initial(problem: Problem, initial: ArrayLike, count: int, name: str) -> Problem:
    """The same problem with a starting value for each of `count` sources."""
    try:
        values = np.asarray(initial)
    except ValueError:
        raise MazeError(f"initial must be one number for each {name}") from None
    if values.dtype.kind not in "iuf" or values.shape not in ((), (count,)):
        advice = f"; with a mask of {name}s, pass initial[mask]" * (values.shape == problem.bare_walls.shape)
        raise MazeError(
            f"initial must be one number, or one for each {name} ({count} in all), "
            f"not {values.dtype} of shape {values.shape}{advice}"
        )
    with np.errstate(over="ignore"):
        floats = np.broadcast_to(values, count).astype(np.float64) + 0.0  # which has no -0.0
    for item in np.flatnonzero(~((floats >= 0) & (floats < np.inf)))[:1]:
        raise MazeError(f"the initial value of {name} {item} is {floats[item]:g}; it must be finite and at least 0")
    # An integer that is clipped here is still far too large for a field, and is refused as that.
    checked = floats if values.dtype.kind == "f" and values.size else floats.clip(0, 2**62).astype(np.int64)
    return Problem(problem.bare_walls, problem.costs, problem.moves, checked)


def checked_limit(limit: float | None) -> float:
    if limit is None:
        return math.inf
    if isinstance(limit, bool) or not isinstance(limit, Real) or not limit >= 0:
        raise MazeError(f"limit must be a number of at least 0, not {limit!r}")
    try:
        return float(limit)
    except OverflowError:
        return math.inf
