"""Reads the routes that are to be judged, in any of their forms, a part at a time."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from .._base.types import MAX_CELLS
from .._native import tuned
from .._search.routes import Routes
from .._values.route import Route

Answers = Routes | NDArray[np.integer[Any]] | list[Any]  # the array is padded, and the list's items are unchecked

_CELLS_AT_ONCE = 1 << 16  # which stay in the cache until they are judged
_OFFSETS = {"U": (-1, 0), "L": (0, -1), "D": (1, 0), "R": (0, 1)}
_OFFSETS |= {"ul": (-1, -1), "dl": (1, -1), "dr": (1, 1), "ur": (-1, 1)}
_FORMS = "routes must be a Routes, a list with a route or None for each maze, or a padded (n, longest, 2) array"


def checked_answers(routes: Any) -> Answers:
    if isinstance(routes, Routes):
        return routes
    if hasattr(routes, "__array__") and not isinstance(routes, Route):
        if np.ma.isMaskedArray(routes):
            routes = np.ma.filled(routes.astype(np.int64) if routes.dtype.kind == "u" else routes, -1)
        array = np.asarray(routes)
        if array.dtype.kind in "OUT" and array.ndim:
            return list(array)
        if array.ndim != 3 or array.shape[2] != 2 or array.dtype.kind not in "iu":
            raise MazeError(f"{_FORMS} of integers, not {array.dtype} of shape {array.shape}")
        return array
    if not isinstance(routes, Iterable) or isinstance(routes, Route | str | bytes | Mapping | Set):
        advice = "; for one route, pass [route]" * (routes is None or isinstance(routes, Route | str))
        raise MazeError(f"{_FORMS}, not {type(routes).__name__}{advice}")
    return list(routes)


class Part(NamedTuple):
    """Some routes, as `Terrains.judge` takes them."""

    cells: NDArray[np.int32 | np.int64]
    moves: NDArray[np.uint8] | None
    firsts: NDArray[np.int64]
    counts: NDArray[np.int64]


def steps_of(letters: str, item: int) -> list[tuple[int, int]]:
    """The offsets that a string of `Route.moves` stands for."""
    try:
        return [_OFFSETS[move] for move in re.findall(r"[ud]\S|\S", letters)]
    except KeyError as error:
        raise MazeError(
            f"item {item}: {error} is no move; write U, L, D or R, and for a diagonal step ul, ur, dl or dr"
        ) from None


def parts_of(answers: Answers, begin: int, end: int, spelled: Callable[[str, int], Any]) -> Iterator[Part]:
    """`spelled` gives the cells of an item that is a string."""

    def as_cells(route: Any, item: int) -> NDArray[np.int32 | np.int64]:
        return _as_cells(spelled(route, item) if isinstance(route, str) else route, item)

    if isinstance(answers, Routes):
        starts, steps = np.require(answers._starts[begin:end], np.int32, ["C", "A"]), answers.steps[begin:end]
        yield Part(starts, answers._moves, answers._first_moves[begin:end], np.add(steps, 1, dtype=np.int64))
    elif isinstance(answers, list):
        while begin < end:
            cells, bounds = tuned.datasets.gather(answers, begin, end, _CELLS_AT_ONCE, Route, as_cells)
            yield Part(cells, None, bounds[:-1], np.diff(bounds))
            begin += len(bounds) - 1
    else:
        longest = answers.shape[1]
        counts = np.full(_CELLS_AT_ONCE // (longest + 1) + 1, longest, np.int64)
        firsts = np.cumsum(counts) - longest
        for first in range(begin, end, len(counts)):
            some = _signed(answers[first : min(first + len(counts), end)])
            yield Part(some, None, firsts, counts[: len(some)])


def _signed(cells: NDArray[Any]) -> NDArray[np.int32 | np.int64]:
    """As C-contiguous int32 or int64. A number that does not fit becomes another that lies off every grid."""
    if not np.can_cast(cells.dtype, np.int64):
        cells = cells.clip(0, MAX_CELLS)
    return np.require(cells, np.int32 if np.can_cast(cells.dtype, np.int32) else np.int64, ["C", "A"])


def _as_cells(route: Any, item: int) -> NDArray[np.int32 | np.int64]:
    try:
        cells = np.asarray(list(route) if isinstance(route, Iterator) else route)
    except (ValueError, TypeError):
        raise MazeError(f"item {item}: each cell of a route must be a (row, col) pair") from None
    if cells.shape == (0,):
        return np.empty((0, 2), np.int32)
    if cells.ndim != 2 or cells.shape[1] != 2 or cells.dtype.kind not in "iu":
        found = f"{cells.dtype} of shape {cells.shape}" if cells.ndim else type(route).__name__
        advice = "; for one route, pass [route]" * (cells.shape == (2,))
        raise MazeError(f"item {item}: a route is None or (row, col) pairs of whole numbers, not {found}{advice}")
    return _signed(cells)
