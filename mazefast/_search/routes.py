"""`Routes`: what `solve_many` returns."""

import operator
from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from .._native import core
from .._values.route import Route
from .interface import Batch

# Layout 1 has straight moves and no costs. Layout 2 adds the costs at the end, and its moves may be diagonal.
_PICKLE_VERSIONS = 1, 2


def _end_to_end(steps: NDArray[np.int32]) -> NDArray[np.int64]:
    """Where the moves of each route begin, if they lie in order."""
    lengths = np.maximum(steps, 0, dtype=np.int64)
    starts: NDArray[np.int64] = np.cumsum(lengths) - lengths
    return starts


class Routes(Sequence[Route | None]):
    """A sequence with a Route, or None, for each search. It holds a byte a step, and makes a Route only on access.

    A slice, a bool mask or a list of indices gives another Routes.

    Examples
    --------
    >>> import mazefast
    >>> routes = mazefast.solve_many([[0, 0, 1, 0]], (0, 0), [(0, 1), (0, 3)])
    >>> routes, routes[routes.steps > 0], routes[1]
    (<Routes: 1 of 2 solved>, <Routes: 1 of 1 solved>, None)
    """

    __module__ = "mazefast"
    __slots__ = ("_costs", "_first_moves", "_moves", "_shape", "_starts", "_steps")

    _shape: tuple[int, ...]
    _starts: NDArray[np.int32]
    _steps: NDArray[np.int32]
    _first_moves: NDArray[np.int64]  # where in _moves each route begins
    _moves: NDArray[np.uint8]  # the directions of src/core/grid.pxd
    _costs: NDArray[np.float64] | None  # None if they equal the steps

    def __init__(self) -> None:
        raise TypeError("Routes are made by mazefast.solve_many")

    @classmethod
    def _adopt(cls, *state: Any) -> "Routes":
        """From the shape, starts, steps, first moves, moves and costs."""
        routes = cls.__new__(cls)
        routes.__setstate__((2, *state))
        return routes

    @classmethod
    def _gather(cls, shape: tuple[int, ...], starts: NDArray[np.int32], batch: Batch) -> "Routes":
        moves = np.frombuffer(batch.moves, np.uint8)
        return cls._adopt(shape, starts, batch.steps, _end_to_end(batch.steps), moves, batch.costs)

    @property
    def steps(self) -> NDArray[np.int32]:
        """The number of steps of each route, and -1 where there is none."""
        return self._steps

    @property
    def costs(self) -> NDArray[np.float64]:
        """The cost of each route, and -1 where there is none."""
        return self._steps.astype(np.float64) if self._costs is None else self._costs

    def masks(self) -> NDArray[np.bool_]:
        """Each route as a picture.

        Returns
        -------
        ndarray of bool
            Of shape (n, rows, cols), True on each route's cells. Mazes of several sizes are padded to the largest.

        Examples
        --------
        >>> import mazefast
        >>> mazefast.solve_many([[0, 0, 0]], (0, 0), (0, 1)).masks()
        array([[[ True,  True, False]]])
        """
        masks = np.zeros((len(self), *self._shape), np.bool_)
        core.fill_masks(self._starts, self._steps, self._first_moves, self._moves, masks.view(np.uint8))
        return masks

    def cells(self) -> NDArray[np.int32]:
        """The cells of every route in one array.

        Returns
        -------
        ndarray of int32
            Of shape (n, cells of the longest, 2), padded with -1.

        Examples
        --------
        >>> import mazefast
        >>> mazefast.solve_many([[0, 0]], (0, 0), [(0, 1), (0, 0)]).cells().tolist()
        [[[0, 0], [0, 1]], [[0, 0], [-1, -1]]]
        """
        return self._cells(slice(None), int(self._steps.max(initial=-1)) + 1)

    def _cells(self, part: slice, longest: int) -> NDArray[np.int32]:
        steps = self._steps[part]
        cells = np.empty((len(steps), longest, 2), np.int32)
        core.fill_cells(self._starts[part], steps, self._first_moves[part], self._moves, cells)
        return cells

    def __len__(self) -> int:
        return len(self._steps)

    @overload
    def __getitem__(self, item: int) -> Route | None: ...
    @overload
    def __getitem__(self, item: slice | Sequence[int] | NDArray[Any]) -> "Routes": ...
    def __getitem__(self, item: Any) -> "Route | Routes | None":
        if isinstance(item, slice):
            return self._chosen(item)
        if isinstance(item, tuple):
            raise IndexError("Routes have one axis; pick several with a list, or a cell with routes[i][k]")
        if not isinstance(item, int) and np.ndim(item):
            chosen = np.asarray(item)
            if chosen.ndim != 1:
                raise IndexError(f"a mask or a list of indices must be 1-D, not of shape {chosen.shape}")
            return self._chosen(chosen if len(chosen) else chosen.astype(np.intp))
        item = range(len(self))[operator.index(item)]
        steps = self._steps.item(item)
        if steps < 0:
            return None
        cost = steps if self._costs is None else self._costs.item(item)
        return Route._adopt(self._cells(slice(item, item + 1), steps + 1)[0], cost)

    def _chosen(self, items: slice | NDArray[Any]) -> "Routes":
        each = self._starts[items], self._steps[items], self._first_moves[items]
        return self._adopt(self._shape, *each, self._moves, None if self._costs is None else self._costs[items])

    def __repr__(self) -> str:
        return f"<Routes: {np.count_nonzero(self._steps >= 0)} of {len(self)} solved>"

    def __getstate__(self) -> tuple[Any, ...]:
        first_moves, moves, lengths = self._first_moves, self._moves, np.maximum(self._steps, 0)
        if lengths.sum() < len(moves):  # these were picked from more, whose moves they share
            spans = zip(first_moves.tolist(), (first_moves + lengths).tolist(), strict=True)
            first_moves, moves = _end_to_end(lengths), np.concatenate([moves[:0], *(moves[a:b] for a, b in spans)])
        state = self._shape, self._starts, self._steps, first_moves, moves
        return (1, *state) if self._costs is None else (2, *state, self._costs)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] not in _PICKLE_VERSIONS:
            raise MazeError(f"these Routes were pickled in layout {state[0]}, which needs a newer mazefast")
        self._shape, self._starts, self._steps, self._first_moves, self._moves = state[1:6]
        self._costs = state[6] if state[0] > 1 else None
        self._steps.setflags(write=False)
        if self._costs is not None:
            self._costs.setflags(write=False)
