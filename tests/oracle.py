"""The plain references that the kernels are tested against."""

from collections import deque

import numpy as np

NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1))  # up, left, down, right


def neighbours(shape, cell):
    for down, right in NEIGHBOURS:
        row, col = cell[0] + down, cell[1] + right
        if 0 <= row < shape[0] and 0 <= col < shape[1]:
            yield row, col


def field(walls, sources, limit=None):
    """Steps from the nearest of the `sources` (a list of cells), and -1 where unreached."""
    shape, blocked = np.shape(walls), np.asarray(walls).tolist()
    steps = {tuple(map(int, source)): 0 for source in sources}
    queue = deque(steps)
    while queue:
        here = queue.popleft()
        for row, col in neighbours(shape, here):
            if not blocked[row][col] and (row, col) not in steps and (limit is None or steps[here] < limit):
                steps[row, col] = steps[here] + 1
                queue.append((row, col))
    result = np.full(shape, -1, np.int32)
    for cell, count in steps.items():
        result[cell] = count
    return result


def descend(steps, goal):
    """The cells from a source to `goal` in a field, by the tie rule, or None."""
    cells = [tuple(map(int, goal))]
    if steps[cells[0]] < 0:
        return None
    while steps[cells[-1]]:
        cells.append(next(cell for cell in neighbours(steps.shape, cells[-1]) if steps[cell] == steps[cells[-1]] - 1))
    return cells[::-1]


def route(walls, start, goal):
    return descend(field(walls, [start]), goal)
