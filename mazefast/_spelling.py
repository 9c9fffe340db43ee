"""Routes and tables of numbers as text. It comes in pieces of bounded size, however large the maze."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import numerals
from ._route import Route
from ._types import Cell

_PIECE = 1 << 16  # numbers or cells


def table_text(table: NDArray[Any], width: int = 0, row_end: bytes = b"\n") -> Iterator[str]:
    """A uint8, int32 or float64 grid, with a blank between the numbers of a row."""
    values, cols = table.reshape(-1), table.shape[1]
    for begin in range(0, len(values), _PIECE):
        yield numerals.table(values[begin : begin + _PIECE], begin % cols, cols, width, row_end)


def cells_text(cells: NDArray[np.int32], before: bytes, between: bytes, after: bytes) -> Iterator[str]:
    """Each cell as `before` row `between` col `after`."""
    for begin in range(0, len(cells), _PIECE):
        yield numerals.pairs(cells[begin : begin + _PIECE], before, between, after)


def moves_text(route: Route) -> Iterator[str]:
    """One line of letters."""
    for begin in range(0, route.steps, _PIECE):
        yield Route._adopt(route.cells[begin : begin + _PIECE + 1], 0).moves
    yield "\n"


def json_text(shape: tuple[int, int], start: Cell, goal: Cell, route: Route | None) -> Iterator[str]:
    """One line with the JSON object of a search."""
    facts = {"rows": shape[0], "cols": shape[1], "start": start, "goal": goal, "solved": route is not None}
    if route is None:
        yield json.dumps(facts | {"steps": None, "cost": None, "route": None}) + "\n"
        return
    yield json.dumps(facts | {"steps": route.steps, "cost": route.cost}).removesuffix("}") + ', "route": ['
    yield from cells_text(route.cells[:-1], b"[", b", ", b"], ")
    yield json.dumps(route[-1]) + "]}\n"
