"""`Routes`: what `solve_many` returns."""

import operator
from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from .._errors import MazeError
from .._native.backtrack import along_moves, mark_routes
from .._route import Route

_PICKLE_VERSION = 1


class Routes(Sequence[Route | None]):
    """A sequence with a Route, or None, for each search. It holds a byte a step, and makes a Route only on access."""

    __module__ = "mazefast"
    __slots__ = ("_first_moves", "_moves", "_shape", "_starts", "_steps")

    _shape: tuple[int, ...]
    _starts: NDArray[np.int32]
    _steps: NDArray[np.int32]
    _first_moves: NDArray[np.int64]  # where in _moves each route begins
    _moves: NDArray[np.uint8]  # 0 to 3 for up, left, down, right

    def __init__(self) -> None:
        raise TypeError("Routes are made by mazefast.solve_many")

    @classmethod
    def _adopt(cls, *state: Any) -> "Routes":
        """From the shape, starts, steps, first moves and moves."""
        routes = cls.__new__(cls)
        routes.__setstate__((_PICKLE_VERSION, *state))
        return routes

    @property
    def steps(self) -> NDArray[np.int32]:
        """The length of each route, and -1 where there is none."""
        return self._steps

    def masks(self) -> NDArray[np.bool_]:
        """An (n, rows, cols) array, True on each route's cells. Mazes of several sizes are padded to the largest."""
        masks = np.zeros((len(self), *self._shape), np.bool_)
        mark_routes(self._starts, self._steps, self._first_moves, self._moves, masks.view(np.uint8))
        return masks

    def __len__(self) -> int:
        return len(self._steps)

    @overload
    def __getitem__(self, item: int) -> Route | None: ...
    @overload
    def __getitem__(self, item: slice) -> "Routes": ...
    def __getitem__(self, item: int | slice) -> "Route | Routes | None":
        if isinstance(item, slice):
            return self._adopt(self._shape, self._starts[item], self._steps[item], self._first_moves[item], self._moves)
        item = operator.index(item)
        steps, first = int(self._steps[item]), self._first_moves[item]
        if steps < 0:
            return None
        cells = np.empty((steps + 1, 2), np.int32)
        along_moves(self._starts.item(item, 0), self._starts.item(item, 1), self._moves[first : first + steps], cells)
        return Route._adopt(cells, steps)

    def __repr__(self) -> str:
        return f"<Routes: {np.count_nonzero(self._steps >= 0)} of {len(self)} solved>"

    def __getstate__(self) -> tuple[Any, ...]:
        return _PICKLE_VERSION, self._shape, self._starts, self._steps, self._first_moves, self._moves

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != _PICKLE_VERSION:
            raise MazeError(f"these Routes were pickled in layout {state[0]}, which needs a newer mazefast")
        _, self._shape, self._starts, self._steps, self._first_moves, self._moves = state
        self._steps.setflags(write=False)
