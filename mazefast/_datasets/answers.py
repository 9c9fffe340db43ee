"""Reads the routes that are to be judged, in any of their forms, a part at a time."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import MazeError
from .._native.datasets import gather
from .._route import Route
from .._search.interface import Cells
from .._search.routes import Routes
from .._types import MAX_CELLS

Answers = Routes | NDArray[np.integer[Any]] | list[Any]  # the array is padded, and the list's items are unchecked

_CELLS_AT_ONCE = 1 << 16  # which stay in the cache until they are judged
_FORMS = "routes must be a Routes, a list with a route or None for each maze, or a padded (n, longest, 2) array"


def checked_answers(routes: Any) -> Answers:
    if isinstance(routes, Routes):
        return routes
    if hasattr(routes, "__array__") and not isinstance(routes, Route):
        array = np.ma.filled(routes, -1) if np.ma.isMaskedArray(routes) else np.asarray(routes)
        if array.dtype == object and array.ndim:
            return list(array)
        if array.ndim != 3 or array.shape[2] != 2 or array.dtype.kind not in "iu":
            raise MazeError(f"{_FORMS} of integers, not {array.dtype} of shape {array.shape}")
        return array
    if not isinstance(routes, Iterable) or isinstance(routes, Route | str | bytes | Mapping | Set):
        advice = "; for one route, pass [route]" * (routes is None or isinstance(routes, Route))
        raise MazeError(f"{_FORMS}, not {type(routes).__name__}{advice}")
    return list(routes)


def parts_of(answers: Answers, begin: int, end: int) -> Iterator[tuple[int, Cells, NDArray[np.int64]]]:
    """For each part: its first item, the cells of its routes, and the bounds of each route among those."""
    if isinstance(answers, list):
        while begin < end:
            cells, bounds = gather(answers, begin, end, _CELLS_AT_ONCE, Route, _as_cells)
            yield begin, cells, bounds
            begin += len(bounds) - 1
        return
    longest = int(answers.steps[begin:end].max(initial=0)) + 1 if isinstance(answers, Routes) else answers.shape[1]
    at_once = _CELLS_AT_ONCE // (longest + 1) + 1
    for first in range(begin, end, at_once):
        part = slice(first, min(first + at_once, end))
        padded = answers._cells(part, longest) if isinstance(answers, Routes) else _narrowed(answers[part])
        yield first, padded.reshape(-1, 2), np.arange(len(padded) + 1, dtype=np.int64) * longest


def _narrowed(cells: NDArray[Any]) -> Cells:
    """As int32. A number that does not fit becomes another that lies off every grid."""
    if not np.can_cast(cells.dtype, np.int32) and cells.size and not -2 <= cells.min() <= cells.max() <= MAX_CELLS:
        cells = cells.clip(0 if cells.dtype.kind == "u" else -2, MAX_CELLS)
    return np.require(cells, np.int32, "CA")


def _as_cells(route: Any, item: int) -> Cells:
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
    return _narrowed(cells)
