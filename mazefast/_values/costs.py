"""Checks a `costs` argument, and turns it into what kernels take."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.arrays import blocks, converted, first_in, is_masked, numeric_array, read_only, same_values
from .._base.cells import whole_numbers
from .._base.errors import EndpointError, MazeError
from .._base.labels import unlabelled
from .._base.types import AnyCell, Cells, WallBytes
from .._native import core, tuned
from .moves import OCTILE, STRAIGHT, Moves

CostsLike: TypeAlias = ArrayLike | Mapping[Any, ArrayLike]
ByDirection: TypeAlias = dict[AnyCell, NDArray[Any]]  # each is a grid, or a 0-D array for one number
GivenCosts: TypeAlias = NDArray[Any] | ByDirection  # of the right shape and kind, with no value checked

_KERNEL_TYPES = np.dtype(np.uint8), np.dtype(np.float32), np.dtype(np.float64)
_ALLOW_ZERO = "`moves=Moves(allow_zero=True)`"


class Costs(NamedTuple):
    """Checked costs. One that no step pays may be anything. The others are inf, or lie from `least` to `most`.

    `values` may be the caller's own array, so a kernel must end, and stay in bounds, even if it changes mid-search.
    """

    values: Any  # a C-contiguous uint8, float32 or float64 grid; or for each offset such a grid, a bool one or a float
    is_whole: bool  # whether they were given as integers or bools
    least: float
    most: float
    has_infinite: bool  # whether a cost makes a wall of its cell

    @property
    def by_direction(self) -> bool:
        return type(self.values) is dict

    def blocked(self, walls: WallBytes) -> WallBytes:
        """`walls`, with the cells of infinite cost added."""
        if not self.has_infinite:
            return walls
        both = np.empty(walls.shape, np.bool_)
        for part in blocks(walls):
            np.logical_or(walls[part], self.values[part] == np.inf, out=both[part])
        return both.view(np.uint8)

    def refuse_infinite(self, cells: Cells, name: str) -> None:
        """Raise if one of these endpoints is on a cell that its cost makes a wall."""
        for cell in cells[self.values[tuple(cells.T)] == np.inf][:1]:
            raise EndpointError(f"{name} {tuple(cell.tolist())} is on a wall: its cost is inf")

    def refuse_zero(self, walls: WallBytes, offset: AnyCell | None = None) -> None:
        """Raise if an open cell costs nothing."""
        for part in blocks(walls) if self.least == 0 else ():
            if (zero := (self.values[part] == 0) & (walls[part] == 0)).any():
                cell = first_in(part, zero)
                raise _wrong_cost(cell, 0 if self.is_whole else 0.0, offset)


def shape_of_costs(costs: CostsLike) -> tuple[int, ...]:
    """That of the grid, or among costs by direction of the one with most axes."""
    grids = costs.values() if isinstance(costs, Mapping) else [costs]
    return max((numeric_array(grid, "costs").shape for grid in grids), key=len, default=())


def no_walls(costs: CostsLike | None, dimensions: int = 2) -> WallBytes:
    """What a maze of None stands for: open ground in the shape of the costs."""
    if costs is None:
        raise MazeError("the maze is None, so its shape must come from costs=")
    shape = shape_of_costs(costs)
    if len(shape) != dimensions:
        advice = "; for three dimensions use Volume(costs=...)" * (len(shape) == 3)
        if len(shape) == dimensions + 1 and shape[0] == 1:
            advice = "; for a raster's one band, pass costs[0]"
        raise MazeError(f"the maze is None, so costs must hold a {dimensions}-D grid, not shape {shape}{advice}")
    return np.zeros(shape, np.uint8)


def given_costs(costs: CostsLike, walls: WallBytes) -> tuple[GivenCosts, WallBytes]:
    """`costs` as numbers in the shape of `walls`, and `walls` with the masked cells of a grid of costs added."""
    shape = walls.shape
    if type(costs) is np.ndarray and costs.shape == shape and costs.dtype.kind in "buif":
        return costs, walls
    if isinstance(costs, Mapping):
        return {_offset(key, len(shape)): _of_direction(each, shape, key) for key, each in costs.items()}, walls
    array = _of_cells(costs := unlabelled(costs), shape, "costs")
    return array, np.logical_or(walls, costs.mask, order="C").view(np.uint8) if is_masked(costs) else walls


def _of_cells(costs: Any, shape: tuple[int, ...], name: str) -> NDArray[Any]:
    array = numeric_array(costs, name)
    if array.dtype.kind not in "buif" or not array.ndim:
        found = f"an array of {array.dtype}" if array.ndim else type(costs).__name__
        raise MazeError(f"{name} must be a grid of integers or floats, one for each cell, not {found}")
    if array.shape != shape:
        raise MazeError(f"{name} has shape {array.shape}, and the maze has {shape}")
    return array


def _offset(key: Any, dimensions: int) -> AnyCell:
    offset = whole_numbers(key, dimensions)
    if offset is None or max(map(abs, offset)) != 1:
        example = (0,) * (dimensions - 1) + (1,)
        raise MazeError(f"costs has the key {key!r}, which is no offset of a step, such as {example} for right")
    return offset


def _of_direction(costs: Any, shape: tuple[int, ...], offset: AnyCell) -> NDArray[Any]:
    """A masked cost forbids its step."""
    array = numeric_array(costs := unlabelled(costs), f"costs[{offset}]")
    if array.ndim or array.dtype.kind not in "buif":
        array = _of_cells(costs, shape, f"costs[{offset}]")
    return np.where(costs.mask, False if array.dtype == bool else np.inf, array) if is_masked(costs) else array


def frozen(costs: GivenCosts) -> GivenCosts:
    """A read-only copy. A grid that serves several directions is copied once."""
    if not isinstance(costs, dict):
        return read_only(converted(costs, costs.dtype.newbyteorder("="))) if costs.ndim else costs.copy()
    copies: dict[int, Any] = {id(each): frozen(each) for each in {id(each): each for each in costs.values()}.values()}
    return {offset: copies[id(each)] for offset, each in costs.items()}


def same_costs(one: GivenCosts, other: GivenCosts) -> bool:
    if not isinstance(one, dict) or not isinstance(other, dict):
        return not isinstance(one, dict) and not isinstance(other, dict) and same_values(one, other)
    return one.keys() == other.keys() and all(
        same_values(np.atleast_1d(one[offset]), np.atleast_1d(other[offset])) for offset in one
    )


def checked_costs(costs: GivenCosts, walls: WallBytes, moves: Moves) -> Costs:
    """A cost that some step would pay must be above 0, or at least 0 if the moves allow that."""
    if not isinstance(costs, dict):
        return _surveyed(costs, walls, moves.allow_zero)
    if moves.average:
        raise MazeError("average clashes with costs by direction, which belong to steps; give only one")
    offsets = moves._lengths(walls.ndim)
    for offset in [offset for offset in costs if offset not in offsets][:1]:
        advice = "; for diagonal steps pass diagonal=True" * (not moves.hexagonal)
        raise MazeError(f"costs has the offset {offset}, which these moves do not have{advice}")
    for offset in [offset for offset in offsets if offset not in costs][:1]:
        raise MazeError(f"costs has no entry for the offset {offset}; give False or inf to forbid that step")
    each = {offset: _checked_direction(costs[offset], walls, moves, offset) for offset in offsets}
    ranges = [(one.least, one.most) for one in each.values() if one.least < math.inf] or [(1, 1)]
    return Costs(
        {offset: one.values for offset, one in each.items()},
        all(one.is_whole for one in each.values()),
        min(least for least, _ in ranges),
        max(most for _, most in ranges),
        False,
    )


def held_costs(costs: GivenCosts, walls: WallBytes, allow_zero: bool) -> Costs | None:
    """Check what can be without the moves. Costs by direction give None, as which of them are paid depends on those."""
    try:
        return _held_costs(costs, walls, allow_zero)
    except MazeError as error:
        raise MazeError(str(error).replace(_ALLOW_ZERO, f"`allow_zero=True`, and search with {_ALLOW_ZERO}")) from None


def _held_costs(costs: GivenCosts, walls: WallBytes, allow_zero: bool) -> Costs | None:
    if not isinstance(costs, dict):
        return _surveyed(costs, walls, allow_zero)
    for offset in [offset for offset in STRAIGHT._lengths(walls.ndim) if offset not in costs][:1]:
        raise MazeError(f"costs has no entry for the offset {offset}; give False or inf to forbid that step")
    for offset in STRAIGHT._lengths(walls.ndim):
        _checked_direction(costs[offset], walls, OCTILE._but("allow_zero", allow_zero), offset)
    return None


def _checked_direction(costs: NDArray[Any], walls: WallBytes, moves: Moves, offset: AnyCell) -> Costs:
    if costs.dtype == bool:
        return Costs(np.ascontiguousarray(costs) if costs.ndim else 1.0 if costs else math.inf, True, 1, 1, False)
    if not costs.ndim:
        cost = float(costs) + 0.0
        if not (cost > 0 or (cost == 0 and moves.allow_zero)):
            raise _wrong_cost(None, costs.item(), offset)
        return Costs(cost, costs.dtype.kind != "f", cost, cost, False)
    try:
        return _surveyed(costs, walls, moves.allow_zero, offset)
    except MazeError:  # which may be about a step into a wall, or off the grid
        without = tuned.general.cells_without(core.BoundSteps(walls, None, moves, None, False), offset)
        return _surveyed(costs, without.reshape(walls.shape), moves.allow_zero, offset)


def _surveyed(array: NDArray[Any], walls: WallBytes, allow_zero: bool, offset: AnyCell | None = None) -> Costs:
    values = _kernel_values(array)
    bad, least, most, has_infinite = tuned.general.survey_costs(values, walls)
    if bad >= 0:
        if allow_zero and values.item(bad) == 0:
            return _surveyed(values + 0.0, walls, allow_zero, offset)  # which has no -0.0
        cell = tuple(map(int, np.unravel_index(bad, walls.shape)))
        raise _wrong_cost(cell, array[cell], offset)
    costs = Costs(values, array.dtype.kind != "f", least, most, has_infinite)
    if not (least or allow_zero):
        costs.refuse_zero(walls, offset)
    return costs


def _wrong_cost(cell: AnyCell | None, value: Any, offset: AnyCell | None) -> MazeError:
    what, barred = f"the cost of open cell {cell}", "for a wall"
    if offset is not None:
        what, barred = f"costs[{offset}]" + f" at open cell {cell}" * (cell is not None), "to forbid the step"
    advice = f"; or if 0 means free, pass {_ALLOW_ZERO}" * bool(value == 0)
    return MazeError(f"{what} is {value}; it must be above 0, or inf {barred}{advice}")


def _kernel_values(array: NDArray[Any]) -> NDArray[Any]:
    """The same numbers in the narrowest type that kernels read. They are copied only if they have to be."""
    if array.dtype in _KERNEL_TYPES:
        return array if array.flags.c_contiguous and array.flags.aligned else converted(array, array.dtype)
    if array.dtype.kind == "f":
        return converted(array, np.float32 if array.itemsize <= 4 else np.float64)
    bits = 0  # a negative number sets them all
    for part in blocks(array):
        bits |= int(np.bitwise_or.reduce(array[part], axis=None))
    return converted(array, np.uint8 if 0 <= bits < 1 << 8 else np.float32 if 0 <= bits < 1 << 24 else np.float64)
