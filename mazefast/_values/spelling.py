"""Routes and tables of numbers as text. It comes in pieces of bounded size, however large the maze."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import tuned
from .route import Route

_PIECE = 1 << 16  # numbers or cells


def table_text(table: NDArray[Any], width: int = 0, row_end: bytes = b"\n") -> Iterator[str]:
    """A uint8, int32 or float64 grid, with a blank between the numbers of a row."""
    values, cols = table.reshape(-1), table.shape[1]
    for begin in range(0, len(values), _PIECE):
        yield tuned.formats.table(values[begin : begin + _PIECE], begin % cols, cols, width, row_end)


def cells_text(cells: NDArray[np.int32], before: bytes, between: bytes, after: bytes) -> Iterator[str]:
    """Each cell as `before`, its two or three numbers with `between` them, and `after`."""
    for begin in range(0, len(cells), _PIECE):
        yield tuned.formats.cells(cells[begin : begin + _PIECE], before, between, after)


def moves_text(route: Route) -> Iterator[str]:
    """One line of letters."""
    for begin in range(0, route.steps, _PIECE):
        yield Route._adopt(route.cells[begin : begin + _PIECE + 1], 0, route._rules).moves
    yield "\n"


def json_text(
    shape: Sequence[int], start: Sequence[int], goal: Sequence[int], route: Route | None, **more: Any
) -> Iterator[str]:
    """One line with the JSON object of a search. `more` gives further keys, which come last."""
    import json

    sides = dict(zip(("layers", "rows", "cols")[-len(shape) :], shape, strict=True))
    facts = {**sides, "start": start, "goal": goal, "solved": route is not None}
    if route is None:
        yield json.dumps(facts | {"steps": None, "cost": None, "route": None} | more) + "\n"
        return
    yield json.dumps(facts | {"steps": route.steps, "cost": route.cost}).removesuffix("}") + ', "route": ['
    yield from cells_text(route.cells[:-1], b"[", b", ", b"], ")
    yield json.dumps(route[-1]) + "]" + (", " + json.dumps(more)[1:] if more else "}") + "\n"
