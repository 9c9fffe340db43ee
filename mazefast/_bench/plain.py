"""The breadth-first search in plain Python, as a careful programmer would write it: flat lists in a wall border."""

import numpy as np
from numpy.typing import NDArray

from .._base.types import Cell, WallBytes

_UNREACHED, _WALL = -1, -2


def _search(walls: WallBytes, start: Cell, goal: Cell | None) -> list[int]:
    width = walls.shape[1] + 2
    steps: list[int] = np.where(np.pad(walls, 1, constant_values=1), _WALL, _UNREACHED).ravel().tolist()
    last = None if goal is None else _padded(goal, width)
    queue = [_padded(start, width)]
    steps[queue[0]] = 0
    for here in queue:
        if here == last:
            break
        further = steps[here] + 1
        for cell in (here - width, here - 1, here + width, here + 1):
            if steps[cell] == _UNREACHED:
                steps[cell] = further
                queue.append(cell)
    return steps


def _padded(cell: Cell, width: int) -> int:
    return (cell[0] + 1) * width + cell[1] + 1


def field(walls: WallBytes, start: Cell) -> NDArray[np.int32]:
    return np.array(_search(walls, start, None), np.int32).reshape(-1, walls.shape[1] + 2)[1:-1, 1:-1]


def route(walls: WallBytes, start: Cell, goal: Cell) -> list[Cell]:
    steps, width = _search(walls, start, goal), walls.shape[1] + 2
    trail = [here := _padded(goal, width)]
    for nearer in reversed(range(steps[here])):
        for cell in (here - width, here - 1, here + width, here + 1):
            if steps[cell] == nearer:
                trail.append(here := cell)
                break
    return [(cell // width - 1, cell % width - 1) for cell in reversed(trail)]
