"""What `Maze` and `Volume` share, and the reading of a search's endpoints."""

from collections.abc import Mapping
from importlib import import_module
from types import EllipsisType
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._base.arrays import array_for, hash_values, read_only, same_values
from .._base.cells import NO_OPEN_CELL, cell_inside, is_solid, open_cell
from .._base.checks import copy_walls, flag, wall_bytes
from .._base.errors import EndpointError
from .._base.labels import labels_of
from .._base.layouts import checked_state
from .._base.types import AnyCell, CellLike, WallBytes
from .costs import Costs, CostsLike, GivenCosts, checked_costs, frozen, given_costs, held_costs, no_walls, same_costs
from .moves import Moves

CellT = TypeVar("CellT", bound=tuple[int, ...])
Endpoint: TypeAlias = CellLike | EllipsisType | None


class Grid(Generic[CellT]):
    """Walls, costs and endpoints that never change, in any number of dimensions."""

    __slots__ = (
        "__weakref__",
        "_bare",
        "_bytes",
        "_cost_array",
        "_costs",
        "_goal",
        "_hash",
        "_missing",
        "_searches",
        "_start",
    )

    _DIMENSIONS: ClassVar[int]

    _bytes: WallBytes  # read-only, 1 on a wall or an infinite cost and 0 elsewhere
    _bare: WallBytes  # the same without the infinite costs, which a call's own costs replace
    _cost_array: GivenCosts | None
    _costs: Costs | None  # as kernels take them, unless they are by direction
    _start: CellT | None
    _goal: CellT | None
    _missing: Mapping[str, str]  # why the file gave no "start" or no "goal"
    _searches: dict[Any, Any]  # kept by `_search.search`, with all that they have prepared
    _hash: int | None

    def __init__(self, walls: Any, start: Endpoint, goal: Endpoint, costs: CostsLike | None, allow_zero: bool):
        allow_zero = flag(allow_zero, "allow_zero")
        if costs is not None:
            labels_of(walls, costs)
        if isinstance(walls, Grid):
            start, goal = walls.start if start is ... else start, walls.goal if goal is ... else goal
            costs, allow_zero = (walls.costs, True) if costs is None else (costs, allow_zero)
        elif walls is None:
            walls = no_walls(costs, self._DIMENSIONS)
        self._fill(copy_walls(wall_bytes(walls, self._DIMENSIONS)), start, goal, costs, allow_zero)

    @classmethod
    def _adopt(
        cls, walls: NDArray[Any], start: Endpoint = ..., goal: Endpoint = ..., *, costs: CostsLike | None = None
    ) -> Self:
        """One that takes over, without a copy, a C-contiguous grid of 0s and 1s that nobody else will write to.

        It may hold costs of 0, which a search refuses unless its moves allow them.
        """
        grid = cls.__new__(cls)
        grid._fill(walls, start, goal, costs)
        return grid

    def _fill(
        self, walls: NDArray[Any], start: Endpoint, goal: Endpoint, costs: CostsLike | None, allow_zero: bool = True
    ) -> None:
        self._bytes = self._bare = read_only(walls.view(np.uint8))
        self._cost_array = self._costs = self._hash = None
        self._missing, self._searches = {}, {}
        if costs is not None:
            given, bare = given_costs(costs, self._bare)
            self._cost_array, self._bytes = frozen(given), read_only(bare)
            self._bare = self._bytes
            self._costs = held_costs(self._cost_array, self._bare, allow_zero)
            if self._costs is not None:
                self._bytes = read_only(self._costs.blocked(self._bare))
        self._start, self._goal = self._own_endpoint(start, "start"), self._own_endpoint(goal, "goal")

    def _own_endpoint(self, given: Endpoint, name: str) -> Any:
        if given is ...:
            cell = corner(self._bytes, name)
            return None if self._bytes.item(cell) else cell
        return None if given is None else open_cell(given, self._bytes, name)

    def _with_endpoints(self, start: Endpoint, goal: Endpoint) -> Self:
        """The same in all else, and sharing its arrays and what its searches have prepared."""
        twin = type(self).__new__(type(self))
        for name in (*Grid.__slots__[1:], *type(self).__slots__):
            setattr(twin, name, getattr(self, name))
        twin._start, twin._goal = self._own_endpoint(start, "start"), self._own_endpoint(goal, "goal")
        return twin

    def _check_moves(self, moves: Moves) -> None:
        """Raise if this grid may not be searched with these moves. Every search asks."""

    def _costs_under(self, moves: Moves) -> Costs | None:
        """Its own costs, checked for these moves."""
        if isinstance(self._cost_array, dict):
            return checked_costs(self._cost_array, self._bare, moves)
        if self._costs is not None and not moves.allow_zero:
            self._costs.refuse_zero(self._bare)
        return self._costs

    @property
    def walls(self) -> NDArray[np.bool_]:
        """The grid as a read-only array, True on a wall."""
        return self._bare.view(np.bool_)

    @property
    def costs(self) -> Any:
        """The cost of entering each cell as a read-only array, a dict of costs by direction, or None if all are 1."""
        if isinstance(self._cost_array, dict):
            return {offset: each if each.ndim else each.item() for offset, each in self._cost_array.items()}
        return self._cost_array

    @property
    def shape(self) -> CellT:
        """The number of cells along each axis."""
        shape: Any = self._bytes.shape
        return shape  # type: ignore[no-any-return]

    @property
    def start(self) -> CellT | None:
        """The cell that a search starts from by default, or None."""
        return self._start

    @property
    def goal(self) -> CellT | None:
        """The cell that a search aims for by default, or None."""
        return self._goal

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return array_for(self.walls, dtype, copy)

    def _identity(self) -> tuple[Any, ...]:
        """All that equality looks at, but for the arrays."""
        return self.shape, self._start, self._goal, self._cost_array is None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grid):
            return NotImplemented
        if self._identity() != other._identity() or not same_values(self._bare, other._bare):
            return False
        return self._cost_array is None or other._cost_array is None or same_costs(self._cost_array, other._cost_array)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash_values(self._bytes)
        return hash((self._identity(), self._hash))

    def _extras(self) -> dict[str, Any]:
        """What a pickle holds beyond the walls and the endpoints."""
        return {} if self._cost_array is None else {"costs": self._cost_array}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.walls, self._start, self._goal), self._extras() or None

    def __setstate__(self, extras: dict[str, Any]) -> None:
        self._fill(self._bare, self._start, self._goal, checked_state(self, extras).get("costs"))

    def __repr__(self) -> str:
        size, costs = " x ".join(map(str, self.shape)), "" if self._cost_array is None else ", with costs"
        return f"<{type(self).__name__} {size}, start={self._start}, goal={self._goal}{costs}>"

    def _repr_png_(self) -> bytes:
        """For notebooks. It asks for `render` as a user would, so that the values depend on no picture."""
        png: bytes = import_module("mazefast").render(self)._repr_png_()
        return png


def endpoint(maze: object, walls: WallBytes, given: CellLike | None, name: str, *, on_wall: bool = False) -> AnyCell:
    """The checked "start" or "goal" of a search: the one given, else the maze's own. `on_wall` allows a wall."""
    if given is None:
        if not isinstance(maze, Grid):
            given = corner(walls, name)
        elif (given := maze._start if name == "start" else maze._goal) is None:
            raise EndpointError(lacking(maze, name))
    return cell_inside(given, walls.shape, name) if on_wall else open_cell(given, walls, name)


def lacking(maze: Grid[Any], *names: str) -> str:
    """Says that the maze has no "start", no "goal" or neither, and why, as far as its file or its corners tell."""
    causes = [NO_OPEN_CELL] if is_solid(maze._bare) else []
    causes += [maze._missing[name] for name in names if name in maze._missing]
    corners = [corner(maze._bytes, name) for name in names]
    causes += [f"the corner {cell} is a wall" for cell in corners if maze._bytes.item(cell)]
    kind = "maze" if maze._DIMENSIONS == 2 else "volume"
    return f"the {kind} has no {' and no '.join(names)}" + (f" ({causes[0]})" if causes else "")


def corner(walls: WallBytes, name: str) -> AnyCell:
    """The first cell for the "start", and the last for the "goal"."""
    return (0,) * walls.ndim if name == "start" else tuple([length - 1 for length in walls.shape])
