"""`Routes`: what `solve_many` returns."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from .._base.arrays import hash_values, same_values
from .._base.layouts import check_layout
from .._native import core
from .._values.route import Route
from .kernels.base import Batch

# Of a pickle. Layout 1 has straight moves and no costs. Layout 2 adds the costs, and its moves may be diagonal.
# Layout 3 adds the sizes and the rules, and its moves may be jumps.
_LAYOUT = 3

Rules = tuple[str, ...]


def _end_to_end(sizes: NDArray[Any]) -> NDArray[np.int64]:
    """Where the moves of each route begin, if they lie in order."""
    starts: NDArray[np.int64] = np.cumsum(sizes, dtype=np.int64) - sizes
    return starts


class Routes(Sequence[Route | None]):
    """A sequence with a Route, or None, for each search. It holds a byte a step, and makes a Route only on access.

    A slice, a bool mask or a list of indices gives another Routes. It compares by value, hashes and pickles.

    Examples
    --------
    >>> import mazefast
    >>> routes = mazefast.solve_many([[0, 0, 1, 0]], (0, 0), [(0, 1), (0, 3)])
    >>> routes, routes[routes.steps > 0], routes[1]
    (<Routes: 1 of 2 solved>, <Routes: 1 of 1 solved>, None)
    """

    __module__ = "mazefast"
    __slots__ = ("_costs", "_first_moves", "_moves", "_rules", "_shape", "_sizes", "_starts", "_steps")

    _shape: tuple[int, ...]
    _starts: NDArray[np.int32]
    _steps: NDArray[np.int32]
    _first_moves: NDArray[np.int64]  # where in _moves each route begins
    _moves: NDArray[np.uint8]  # the directions of src/core/grid.pxd
    _costs: NDArray[np.float64] | None  # None if they equal the steps
    _sizes: NDArray[np.int64] | None  # the bytes of each route's moves, or None if that is one a step
    _rules: Rules | NDArray[np.object_]  # as `Route._rules`, for all or for each

    def __init__(self) -> None:
        raise TypeError("Routes are made by mazefast.solve_many")

    @classmethod
    def _adopt(cls, *state: Any) -> Routes:
        """From the shape, starts, steps, first moves, moves, costs, sizes and rules."""
        routes = cls.__new__(cls)
        routes.__setstate__((_LAYOUT, *state))
        return routes

    @classmethod
    def _gather(
        cls, shape: tuple[int, ...], starts: NDArray[np.int32], batch: Batch, rules: Rules | list[Rules]
    ) -> Routes:
        moves = np.frombuffer(batch.moves, np.uint8)
        firsts = _end_to_end(np.maximum(batch.steps, 0) if batch.sizes is None else batch.sizes)
        each = np.fromiter(rules, object, len(rules)) if isinstance(rules, list) else rules
        return cls._adopt(shape, starts, batch.steps, firsts, moves, batch.costs, batch.sizes, each)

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
    def __getitem__(self, item: slice | Sequence[int] | NDArray[Any]) -> Routes: ...
    def __getitem__(self, item: Any) -> Route | Routes | None:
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
        rules = self._rules if isinstance(self._rules, tuple) else self._rules[item]
        return Route._adopt(self._cells(slice(item, item + 1), steps + 1)[0], cost, rules)

    def _chosen(self, items: slice | NDArray[Any]) -> Routes:
        each = self._starts[items], self._steps[items], self._first_moves[items]
        more = (one[items] if isinstance(one, np.ndarray) else one for one in (self._costs, self._sizes, self._rules))
        return self._adopt(self._shape, *each, self._moves, *more)

    def _own_moves(self) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
        """The first moves and the moves, end to end. Routes that were picked from more share the moves of all."""
        sizes = np.maximum(self._steps, 0) if self._sizes is None else self._sizes
        firsts = _end_to_end(sizes)
        if np.array_equal(firsts, self._first_moves):
            return firsts, self._moves[: sizes.sum(dtype=np.int64)]
        spans = zip(self._first_moves.tolist(), (self._first_moves + sizes).tolist(), strict=True)
        return firsts, np.concatenate([self._moves[:0], *(self._moves[begin:end] for begin, end in spans)])

    def _value(self) -> tuple[NDArray[Any], ...]:
        return self._steps, self.costs, self._starts[self._steps >= 0], self._own_moves()[1]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Routes):
            return NotImplemented
        return all(map(same_values, self._value(), other._value()))

    def __hash__(self) -> int:
        return hash_values(self._steps)

    def __repr__(self) -> str:
        return f"<Routes: {np.count_nonzero(self._steps >= 0)} of {len(self)} solved>"

    def __getstate__(self) -> tuple[Any, ...]:
        return (
            _LAYOUT,
            self._shape,
            self._starts,
            self._steps,
            *self._own_moves(),
            self._costs,
            self._sizes,
            self._rules,
        )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_layout(self, state[0], _LAYOUT)
        self._shape, self._starts, self._steps, self._first_moves, self._moves = state[1:6]
        self._costs, self._sizes, self._rules = state[6:] + (None, None, ())[len(state) - 6 :]
        self._steps.setflags(write=False)
        if self._costs is not None:
            self._costs.setflags(write=False)
