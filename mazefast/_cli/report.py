"""`--format report`: the output of the classic exercise.

Its table is that of the textbook search, which queues neighbours up, left, down, right, and stops when it takes the
goal from the queue. By then some cells one step beyond the goal are numbered and others are not, and only the order
of the queue says which. So the tuned kernels, which visit cells in other orders, cannot make it.

    maze       full field    this table
    . . .      2 1 2         2 1 2         The cell above S was taken before G, and queued the two top corners.
    G S .      1 0 1         1 0 1         The bottom corners are as near, but the search stopped first.
    . . .      2 1 2         0 1 0
"""

from collections.abc import Iterator

import numpy as np

from .._base.types import AnyCell, WallBytes
from .._bench import textbook
from .._values.route import Route
from .._values.spelling import cells_text, table_text


def report(walls: WallBytes, start: AnyCell, goal: AnyCell, route: Route | None) -> Iterator[str]:
    """The three parts: the maze, the table of the queue search, and the route."""
    rule, steps = "-" * 40 + "\n", textbook.field(walls, start, goal)
    np.maximum(steps, 0, out=steps)
    yield from table_text(walls, row_end=b" \n")
    yield rule
    yield from table_text(steps, width=3, row_end=b" \n")
    yield rule
    yield from ["no route"] if route is None else cells_text(route.cells, b"(", b",", b") ")
    yield "\n"
