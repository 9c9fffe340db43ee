"""Questions about a whole map: `components`, `farthest` and `nearest_source`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import blocks, open_cells
from .._errors import EndpointError
from .._maze import MazeLike, walls_of
from .._native import nearest, tuned
from .._types import Cell, WallBytes
from .single import distances


def components(maze: MazeLike) -> tuple[NDArray[np.int32], int]:
    """The label of each cell's region, and the number of regions.

    Walls are 0, and regions count from 1 in reading order, as in `scipy.ndimage.label`. Two cells have a route
    between them exactly if they have the same label.

    >>> components([[0, 1, 0],
    ...             [0, 1, 1]])
    (array([[1, 0, 2],
           [1, 0, 0]], dtype=int32), 2)
    """
    walls = walls_of(maze)
    regions = tuned.regions.Regions(walls)
    labels = np.empty(walls.shape, np.int32)
    regions.paint(labels)
    return labels, regions.count


def farthest(maze: MazeLike) -> tuple[Cell, Cell]:
    """Two far-apart cells of the largest region, in reading order.

    If that region has no loop, no two of its cells are farther apart. Otherwise they are at least half as far
    apart as any two. Every tie goes to the first in reading order.

    >>> farthest([[0, 0, 0],
    ...           [0, 1, 0]])
    ((1, 0), (1, 2))
    """
    walls = walls_of(maze)
    sizes, firsts = tuned.regions.Regions(walls).measure()
    if not len(sizes):
        raise EndpointError("the maze has no open cell")
    one = farthest_from(walls, divmod(int(firsts[_first_largest(sizes)]), walls.shape[1]))
    other = farthest_from(walls, one)
    return min(one, other), max(one, other)


def farthest_from(walls: WallBytes, cell: Cell) -> Cell:
    """The first in reading order of the cells that are the most steps from `cell`."""
    row, col = divmod(_first_largest(distances(walls, cell).ravel()), walls.shape[1])
    return row, col


def _first_largest(values: NDArray[np.int32]) -> int:
    """`argmax`, in pieces between which Ctrl-C can arrive."""
    return max((int(part[0].start + values[part].argmax()) for part in blocks(values)), key=values.item)


def nearest_source(maze: MazeLike, sources: ArrayLike) -> NDArray[np.int32]:
    """For each cell, the index of the source that is the fewest steps away. The lowest index wins a tie.

    `sources` is one cell, a list or (n, 2) array of cells, or a bool mask, whose cells count in reading order.
    Walls, and cells that no source reaches, are -1.

    >>> nearest_source([[0, 0, 0, 0, 0, 1, 0]], [(0, 4), (0, 0)])
    array([[ 1,  1,  0,  0,  0, -1, -1]], dtype=int32)
    """
    walls = walls_of(maze)
    cells = open_cells(sources, walls, "source")
    owners = np.empty(walls.shape, np.int32)
    nearest.fill(walls, cells, owners)
    return owners
