"""`Route`: the cells from a start to a goal."""

import operator
from collections.abc import Iterator
from functools import reduce
from itertools import chain, product
from numbers import Real
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._base.arrays import array_for, blocks, first_in, hash_values, same_values
from .._base.errors import MazeError
from .._base.layouts import checked_state
from .._base.types import MAX_CELLS, AnyCell
from .._native import core
from .moves import Moves, half_cells


def _letters(*axes: str) -> NDArray[np.bytes_]:
    """The letters of each step, by its change plus 1 along each axis. They are padded with NULs."""
    steps = ["".join(letters).replace(" ", "") for letters in product(*axes)]
    return np.array([step if len(step) == 1 else step.lower() for step in steps], "S").reshape((3,) * len(axes))


_LETTERS = {2: _letters("U D", "L R"), 3: _letters("B F", "U D", "L R")}
_DIRECTED = "costs by direction", "hexagonal", "turn_cost"  # the rules that tell two steps to one cell apart
_CELLS_AT_ONCE = 1 << 12  # that an iterator turns into tuples


class Route:
    """The cells of a route, start first. `len()`, iteration and indexing give cells.

    It compares by value, hashes and pickles.

    Parameters
    ----------
    cells : array_like or Route
        One or more cells, each of two numbers, or of three in a volume.
    cost : float, optional
        By default the Euclidean length, or the cost of a Route that is passed as `cells`.

    Raises
    ------
    MazeError
        If a cell is not made of whole numbers from 0, or `cost` is negative.

    Examples
    --------
    >>> route = Route([(0, 0), (1, 0), (1, 1)])
    >>> route.steps, route.cost, route.moves
    (2, 2.0, 'DR')
    """

    __module__ = "mazefast"
    __slots__ = ("_cells", "_cost", "_shaped_by")

    _cells: NDArray[np.int32]
    _cost: float
    _shaped_by: tuple[str, ...]  # see `_rules`; a plain search, for which every call counts, may leave it unset

    def __init__(self, cells: "ArrayLike | Route", cost: float | None = None):
        try:
            array = np.asarray(cells)
        except ValueError:
            raise MazeError("each cell of a route must be a (row, col) pair") from None
        if array.ndim != 2 or array.shape[1] not in (2, 3) or not len(array) or array.dtype.kind not in "iu":
            raise MazeError(
                "a route is one or more (row, col) pairs of whole numbers, or triples in a volume, "
                f"not {array.dtype} of shape {array.shape}"
            )
        self._cells = np.empty(array.shape, np.int32)
        for part in blocks(array):
            if (outside := (array[part] < 0) | (array[part] >= MAX_CELLS)).any():
                item, _ = first_in(part, outside)
                raise MazeError(f"cell {item} of the route, {tuple(array[item].tolist())}, is outside any grid")
            self._cells[part] = array[part]
        self._cells.setflags(write=False)
        if cost is None and isinstance(cells, Route):
            cost = cells.cost
        elif cost is None:
            cost = core.euclidean_length(self._cells)
        elif not isinstance(cost, Real) or not cost >= 0:
            raise MazeError(f"the cost of a route must be a number of at least 0, not {cost!r}")
        self._cost = float(cost)
        self._shaped_by = cells._rules if isinstance(cells, Route) else ()

    @classmethod
    def _adopt(cls, cells: NDArray[np.int32], cost: float, rules: tuple[str, ...] = ()) -> "Route":
        """A route that takes over a kernel's (n, 2) array, unchecked."""
        return core.new_route(cls, cells, cost, rules)

    @property
    def _rules(self) -> tuple[str, ...]:
        """What shaped the route beside walls, diagonals and corners. It is no part of equality.

        "costs" are a Maze's own, "costs=" were given to the call, and "costs by direction" are either. The others are
        arguments of `Moves` by name, of which three carry a value: "hexagonal=odd-r", "spacing=0.5,2", and for the
        length of each joined axis "wrap=0,30".
        """
        return getattr(self, "_shaped_by", ())

    @property
    def cells(self) -> NDArray[np.int32]:
        """A read-only (n, 2) int32 array of (row, col), or (n, 3) in a volume."""
        return self._cells

    @property
    def steps(self) -> int:
        """One less than the cells."""
        return len(self._cells) - 1

    @property
    def cost(self) -> float:
        """The total cost of the steps; equal to `steps` without `diagonal`, `costs` or `moves`."""
        return float(self._cost)

    @property
    def turns(self) -> NDArray[np.int32]:
        """A (k, 2) array of the route's ends and each cell where its direction changes, or (k, 3) in a volume.

        Among hexagons that is the direction on the map. A jump by a link or a joined edge has both its ends here.
        """
        rules, cells = rules_of(self), self._cells
        if not rules.keys() & {"hexagonal", "links", "wrap"}:
            return core.turns(cells)
        changes = np.diff(half_cells(cells, rules["hexagonal"]) if "hexagonal" in rules else cells, axis=0)
        jumps, kept = np.abs(np.diff(cells, axis=0)).max(axis=1) > 1, np.ones(len(cells), np.bool_)
        kept[1:-1] = (changes[1:] != changes[:-1]).any(axis=1) | jumps[1:] | jumps[:-1]
        return cells[kept]

    @property
    def moves(self) -> str:
        """A letter of U, L, D, R for each straight step, and small letters for a diagonal one: "DdrR".

        In a volume, F leads to the next layer and B to the previous one. A step across a joined edge has the letter of
        its direction, and one among hexagons that of its offset in the array. A link to a cell that is no neighbour has
        no letter, and is an error. So is a step along a joined axis of two cells, if the way round matters.
        """
        before, after, parts = self._cells[:-1], self._cells[1:], []
        rules = rules_of(self)
        joined = (rules.get("wrap") or "0").split(",")
        for part in blocks(before):
            changes = (after[part] - before[part]).T
            for along, length in zip(changes, map(int, joined), strict=False):
                if length > 2:
                    along[np.abs(along) == length - 1] //= 1 - length
                for rule in filter(rules.__contains__, _DIRECTED) if length == 2 and along.any() else ():
                    raise MazeError(
                        f"wrap joins an axis of two cells both ways round, which differ under {rule}, "
                        "so the route's cells do not tell its letters; use cells"
                    )
            for step in part[0].start + np.flatnonzero(reduce(np.maximum, np.abs(changes)) != 1)[:1]:
                cause = ": it takes one of the links, which have no letters; use cells" * ("links" in self._rules)
                raise MazeError(
                    f"step {step + 1} of the route, {self[step]} to {self[step + 1]}, is not to a neighbour{cause}"
                )
            parts.append(_LETTERS[len(changes)][tuple(changes + 1)].tobytes().translate(None, b"\0").decode())
        return "".join(parts)

    def __len__(self) -> int:
        return len(self._cells)

    def __iter__(self) -> Iterator[AnyCell]:
        parts = (self._cells[first : first + _CELLS_AT_ONCE] for first in range(0, len(self), _CELLS_AT_ONCE))
        return chain.from_iterable(zip(*part.T.tolist(), strict=True) for part in parts)

    @overload
    def __getitem__(self, item: int) -> AnyCell: ...
    @overload
    def __getitem__(self, item: slice) -> list[AnyCell]: ...
    def __getitem__(self, item: int | slice) -> AnyCell | list[AnyCell]:
        if isinstance(item, slice):
            return list(map(tuple, self._cells[item].tolist()))
        return tuple(self._cells[operator.index(item)].tolist())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return array_for(self._cells, dtype, copy)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        return self._cost == other._cost and same_values(self._cells, other._cells)

    def __hash__(self) -> int:
        return hash((self._cost, hash_values(self._cells)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._cells, self.cost), {"rules": self._rules} if self._rules else None

    def __setstate__(self, extras: dict[str, Any]) -> None:
        self._shaped_by = checked_state(self, extras)["rules"]

    def __repr__(self) -> str:
        cost = "" if self._cost == self.steps else f", cost {self._cost:g}"
        return f"<Route {self[0]} to {self[-1]}, {self.steps} step{'s' * (self.steps != 1)}{cost}>"


def rules_of(shaped: Route | Moves | None) -> dict[str, str]:
    """`_rules` by name, each with its value or else "". The name of a call's own costs stays "costs="."""
    rules = () if shaped is None else shaped._rules
    return dict((rule, "") if rule == "costs=" else rule.partition("=")[::2] for rule in rules)
