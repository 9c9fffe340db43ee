"""`Route`: the cells from a start to a goal."""

import math
from collections.abc import Iterator
from itertools import chain
from numbers import Real
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._checks import MAX_CELLS, blocks, first_in, hash_values, same_values
from ._errors import MazeError
from ._types import Cell

# The letters of a step, by [row change + 1, col change + 1]. The NULs are dropped.
_LETTERS = np.array([[b"ul", b"U", b"ur"], [b"L", b"", b"R"], [b"dl", b"D", b"dr"]], "S2")
_CELLS_AT_ONCE = 1 << 12  # that an iterator turns into tuples


class Route:
    """The cells of a route, start first. `len()`, iteration and indexing give cells.

    Without a `cost`, a straight step costs 1 and a diagonal one √2; if `cells` is itself a Route, its cost is kept.

    >>> route = Route([(0, 0), (1, 0), (1, 1)])
    >>> route.steps, route.cost, route.moves
    (2, 2.0, 'DR')
    """

    __module__ = "mazefast"
    __slots__ = ("_cells", "_cost")

    _cells: NDArray[np.int32]
    _cost: float

    def __init__(self, cells: "ArrayLike | Route", cost: float | None = None):
        try:
            array = np.asarray(cells)
        except ValueError:
            raise MazeError("each cell of a route must be a (row, col) pair") from None
        if array.ndim != 2 or array.shape[1] != 2 or not len(array) or array.dtype.kind not in "iu":
            raise MazeError(
                f"a route is one or more (row, col) pairs of whole numbers, not {array.dtype} of shape {array.shape}"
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
            diagonals = sum(int(np.count_nonzero((down != 0) & (right != 0))) for _, down, right in self._changes())
            cost = self.steps - diagonals + diagonals * math.sqrt(2)
        elif not isinstance(cost, Real) or not cost >= 0:
            raise MazeError(f"the cost of a route must be a number of at least 0, not {cost!r}")
        self._cost = float(cost)

    @classmethod
    def _adopt(cls, cells: NDArray[np.int32], cost: float) -> "Route":
        """A route that takes over a kernel's (n, 2) array, unchecked."""
        route = cls.__new__(cls)
        cells.setflags(write=False)
        route._cells = cells
        route._cost = cost
        return route

    @property
    def cells(self) -> NDArray[np.int32]:
        """A read-only (n, 2) array of (row, col)."""
        return self._cells

    @property
    def steps(self) -> int:
        return len(self._cells) - 1

    @property
    def cost(self) -> float:
        """The total price of the steps; equal to `steps` without `diagonal` or `costs`."""
        return float(self._cost)

    @property
    def moves(self) -> str:
        """A letter of U, L, D, R for each straight step, and two small letters for a diagonal one: "DdrR"."""
        parts = []
        for first, down, right in self._changes():
            for step in first + np.flatnonzero(np.maximum(np.abs(down), np.abs(right)) != 1)[:1]:
                raise MazeError(
                    f"step {step + 1} of the route, {self[step]} to {self[step + 1]}, is not to a neighbour"
                )
            parts.append(_LETTERS[down + 1, right + 1].tobytes().translate(None, b"\0").decode())
        return "".join(parts)

    def _changes(self) -> Iterator[tuple[int, NDArray[np.int32], NDArray[np.int32]]]:
        """For each block of steps: the number of its first, and the changes of row and of column."""
        before, after = self._cells[:-1], self._cells[1:]
        for part in blocks(before):
            down, right = (after[part] - before[part]).T
            yield part[0].start, down, right

    def __len__(self) -> int:
        return len(self._cells)

    def __iter__(self) -> Iterator[Cell]:
        parts = (self._cells[first : first + _CELLS_AT_ONCE] for first in range(0, len(self), _CELLS_AT_ONCE))
        return chain.from_iterable(zip(*part.T.tolist(), strict=True) for part in parts)

    @overload
    def __getitem__(self, item: int) -> Cell: ...
    @overload
    def __getitem__(self, item: slice) -> list[Cell]: ...
    def __getitem__(self, item: int | slice) -> Cell | list[Cell]:
        if isinstance(item, slice):
            return [(row, col) for row, col in self._cells[item].tolist()]
        return self._cells.item(item, 0), self._cells.item(item, 1)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._cells, dtype) if copy else np.asarray(self._cells, dtype)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Route):
            return NotImplemented
        return self._cost == other._cost and same_values(self._cells, other._cells)

    def __hash__(self) -> int:
        return hash((self._cost, hash_values(self._cells)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._cells, self.cost)

    def __repr__(self) -> str:
        cost = "" if self._cost == self.steps else f", cost {self._cost:g}"
        return f"<Route {self[0]} to {self[-1]}, {self.steps} step{'s' * (self.steps != 1)}{cost}>"
