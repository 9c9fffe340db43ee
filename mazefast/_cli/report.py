"""`--format report`: the output of the classic exercise."""

from collections.abc import Iterator

import numpy as np

from .._native import classic
from .._route import Route
from .._spelling import cells_text, table_text
from .._types import AnyCell, WallBytes


def report(walls: WallBytes, start: AnyCell, goal: AnyCell, route: Route | None) -> Iterator[str]:
    """The three parts: the maze, the table of the queue search, and the route."""
    rule, cols = "-" * 40 + "\n", walls.shape[1]
    steps = np.zeros(walls.shape, np.int32)
    classic.fill_steps(walls, start[0] * cols + start[1], goal[0] * cols + goal[1], steps)
    yield from table_text(walls, row_end=b" \n")
    yield rule
    yield from table_text(steps, width=3, row_end=b" \n")
    yield rule
    yield from ["no route"] if route is None else cells_text(route.cells, b"(", b",", b") ")
    yield "\n"
