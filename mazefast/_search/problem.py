"""`Problem`: the arguments of a search, checked once."""

import math
from copy import copy
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.cells import open_cells
from .._base.checks import wall_bytes
from .._base.errors import MazeError
from .._base.labels import labels_of, refuse_lazy
from .._base.types import Cells, WallBytes
from .._native import core
from .._values.costs import Costs, CostsLike, checked_costs, given_costs, no_walls
from .._values.grid import Grid, endpoint
from .._values.maze import GridLike
from .._values.moves import Moves, checked_moves

_LINK = np.dtype([("tail", np.int64), ("head", np.int64), ("cost", np.float64)])  # as in src/core/steps.pxd


class Sources(NamedTuple):
    """The open cells that a field spreads from."""

    cells: Cells
    initial: NDArray[np.float64] | None = None  # the starting value of each, or None for zeros
    is_whole: bool = True  # whether those were given as integers

    @property
    def highest(self) -> float:
        return 0 if self.initial is None else float(self.initial.max(initial=0))


class Problem:
    """The map and the moves, in two or three dimensions. Its arrays may be the caller's own.

    The total of a route is the sum, in float64 and in order from the source, of the costs of its steps.
    """

    __slots__ = ("_links", "_steps", "_walls", "bare_walls", "costs", "is_unit", "is_whole", "moves", "rules")

    def __init__(self, walls: WallBytes, costs: Costs | None, moves: Moves, *, owns_costs: bool = False):
        self.bare_walls = walls  # which need not include the cells of infinite cost
        self.costs = costs
        self.moves = moves
        self.is_unit = costs is None and moves._is_unit  # whether a distance is a count of straight steps
        self.is_whole = moves._is_whole and (costs is None or (costs.is_whole and not moves.average))  # by its types
        self.rules = moves._rules  # for `Route._rules`
        self._walls = walls if costs is None or owns_costs or not costs.has_infinite else None
        self._steps: list[core.BoundSteps | None] = [None, None]
        self._links: tuple[NDArray[Any], ...] | None = None
        if costs is not None:
            self.rules += ("costs by direction" if costs.by_direction else "costs" if owns_costs else "costs=",)
        if moves._rules:
            self._fit_moves()

    def _fit_moves(self) -> None:
        moves, shape = self.moves, self.bare_walls.shape
        if moves._row_lengths is not None and moves._row_lengths.shape != (*shape[:-1], 3, 3):
            raise MazeError(
                f"the moves have lengths for {len(moves._row_lengths)} rows, and the grid's shape is {shape}"
            )
        if moves.wrap:
            check_wrap(moves, shape)
            self.rules = with_wrap(self.rules, moves, shape)
        if moves._link_arrays:
            self._links = self._link_tables(*moves._link_arrays)

    def _link_tables(self, ends: NDArray[np.int64], costs: NDArray[np.float64]) -> tuple[NDArray[Any], ...]:
        shape, links = self.bare_walls.shape, self.moves.links
        for item, end in np.argwhere((ends >= shape).any(axis=2))[:1]:
            size = " x ".join(map(str, shape))
            raise MazeError(f"links[{item}] has an end at {links[item][end]}, which is outside the {size} grid")
        flat = np.ravel_multi_index(tuple(ends.T), shape).T
        on_wall = self.bare_walls.take(flat) != 0
        if self.costs is not None and self.costs.has_infinite:
            on_wall |= self.costs.values.take(flat) == np.inf
        for item, end in np.argwhere(on_wall)[:1]:
            raise MazeError(f"links[{item}] has an end at {links[item][end]}, which is on a wall")
        tables = np.empty((2, len(links)), _LINK)
        tables["tail"], tables["head"], tables["cost"] = flat.T, flat.T[::-1], costs
        useful = (flat[:, 0] != flat[:, 1]) & (tables["cost"][0] < np.inf)
        return tuple(table[np.argsort(table["tail"], kind="stable")] for table in tables[:, useful])

    @property
    def walls(self) -> WallBytes:
        """Every cell that cannot be entered. With infinite costs, the first call makes a pass over the grid."""
        if self._walls is None:
            assert self.costs is not None
            self._walls = self.costs.blocked(self.bare_walls)
        return self._walls

    def steps(self, backwards: bool = False) -> core.BoundSteps:
        """As kernels take them: in the direction of travel, or against it."""
        if (steps := self._steps[backwards]) is None:
            steps = core.BoundSteps(self.bare_walls, self.costs, self.moves, self._links, backwards)
            self._steps[backwards] = steps
        return steps

    def fresh(self) -> "Problem":
        """A copy with tables of its own, so that those of many problems are not all held at once."""
        twin = copy(self)
        twin._steps = [None, None]
        return twin

    @property
    def is_symmetric(self) -> bool:
        """Whether every route costs the same backwards."""
        return self.costs is None and not self.moves.links and not self.moves.turn_cost

    def may_add_nothing(self, highest_start: float = 0, limit: float = math.inf) -> bool:
        """Whether some step may be free, or so cheap that rounding swallows it."""
        steps = self.steps()
        return steps.cheapest * 2**51 <= min(highest_start + steps.highest, limit)

    def dtype(self, sources: Sources | None = None) -> type[np.int32] | type[np.float64]:
        """That of a field."""
        return np.int32 if self.is_whole and (sources is None or sources.is_whole) else np.float64

    def open_cells(self, cells: Any, name: str) -> Cells:
        """One cell, several or a mask, as a new array of cells that can be stood on."""
        if (checked := core.open_source(self.bare_walls, cells)) is None:
            checked = open_cells(cells, self.bare_walls, name)
        if self.costs is not None and self.costs.has_infinite:
            self.costs.refuse_infinite(checked, name)
        return checked

    def cells_or_own(self, maze: GridLike | None, given: Any, name: str, default: str) -> Cells:
        """The checked cells that were `given`, or else the maze's `default` endpoint, "start" or "goal"."""
        return self.open_cells(endpoint(maze, self.bare_walls, None, default) if given is None else given, name)

    def refuse_turns(self, call: str, instead: str) -> None:
        if self.moves.turn_cost:
            raise MazeError(
                f"{call} cannot honour turn_cost, under which a cell's way depends on its heading; {instead}"
            )


def check_wrap(moves: Moves, shape: tuple[int, ...]) -> None:
    if moves.hexagonal and moves.hexagonal != "axial":
        axis = "rq".index(moves.hexagonal[-1])
        if moves._wraps(2)[axis] and shape[axis] % 2:
            raise MazeError(
                f"wrap cannot join an odd number of staggered {('rows', 'columns')[axis]}: "
                f"hexagonal={moves.hexagonal!r} has {shape[axis]} of them"
            )


def with_wrap(rules: tuple[str, ...], moves: Moves, shape: tuple[int, ...]) -> tuple[str, ...]:
    """Rules in which "wrap" says how long each joined axis is, for `Route.moves`."""
    lengths = ",".join(str(length * joined) for length, joined in zip(shape, moves._wraps(len(shape)), strict=True))
    return (*(rule for rule in rules if rule != "wrap"), f"wrap={lengths}")


def problem_of(
    maze: GridLike | None, diagonal: Any = False, costs: CostsLike | None = None, moves: Any = None
) -> Problem:
    """From the four arguments that every search takes."""
    if not isinstance(maze, Grid):
        return problem_of_walls(maze, costs, checked_moves(diagonal, moves), 2)
    moves = checked_moves(diagonal, moves, maze._DIMENSIONS)
    maze._check_moves(moves)
    if costs is None:
        return Problem(maze._bytes, maze._costs_under(moves), moves, owns_costs=True)
    return problem_of_walls(maze._bare, costs, moves, maze._DIMENSIONS)


def problem_of_walls(maze: Any, costs: CostsLike | None, moves: Moves, dimensions: int) -> Problem:
    """From an unchecked grid or None, and checked moves."""
    walls = wall_bytes(no_walls(costs, dimensions) if maze is None else maze, dimensions)
    if costs is None:
        return Problem(walls, None, moves)
    if type(costs) is not np.ndarray:
        labels_of(maze, costs)
    given, walls = given_costs(costs, walls)
    return Problem(walls, checked_costs(given, walls, moves), moves)


def sources_of(cells: Cells, initial: ArrayLike | None, shape: tuple[int, ...], name: str) -> Sources:
    """Checked cells of a grid of this shape, with the starting values of a call's `initial=`."""
    if initial is None:
        return Sources(cells)
    refuse_lazy(initial, "initial")
    try:
        values = np.asarray(initial)
    except ValueError:
        raise MazeError(f"initial must be one number for each {name}") from None
    if values.dtype.kind not in "iuf" or values.shape not in ((), (len(cells),)):
        advice = f"; with a mask of {name}s, pass initial[mask]" * (values.shape == shape)
        raise MazeError(
            f"initial must be one number, or one for each {name} ({len(cells)} in all), "
            f"not {values.dtype} of shape {values.shape}{advice}"
        )
    with np.errstate(over="ignore"):
        floats = np.broadcast_to(values, len(cells)).astype(np.float64) + 0.0  # which has no -0.0
    for item in np.flatnonzero(~((floats >= 0) & (floats < np.inf)))[:1]:
        raise MazeError(f"the initial value of {name} {item} is {floats[item]:g}; it must be finite and at least 0")
    return Sources(cells, floats, values.dtype.kind != "f" or not values.size)


def checked_limit(limit: float | None) -> float:
    if limit is None:
        return math.inf
    if isinstance(limit, bool) or not isinstance(limit, Real) or not limit >= 0:
        raise MazeError(f"limit must be a number of at least 0, not {limit!r}")
    try:
        return float(limit)
    except OverflowError:
        return math.inf
