"""`distance_tables`: a field for each of many sources."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.labels import labelled, labels_of
from .._base.threads import TASK_CELLS, map_ranges
from .._values.costs import CostsLike
from .._values.maze import MazeLike, refuse_volume
from .._values.moves import Moves
from .problem import checked_limit
from .results import check_out, check_unreached, result_type
from .search import search_of


def distance_tables(
    maze: MazeLike | None,
    sources: ArrayLike,
    *,
    out: NDArray[Any] | None = None,
    threads: int | None = None,
    diagonal: bool = False,
    costs: CostsLike | None = None,
    moves: Moves | None = None,
    limit: float | None = None,
    unreached: float = -1,
) -> NDArray[Any]:
    """One field of `distances` for each source.

    Parameters
    ----------
    maze : Maze or 2-D array_like
        Non-zero or True is a wall.
    sources : array_like
        One cell, a list or (n, 2) array of cells, or a bool mask.
    out : ndarray, optional
        An array to fill and return. It may also be int16, or float32 for a float result, and memory-mapped.
    threads : int, optional
        By default every core.
    diagonal, costs, moves : optional
        As in `solve`.
    limit, unreached : optional
        As in `distances`.

    Returns
    -------
    ndarray
        Of shape (len(sources), rows, cols), and of the dtype that `distances` gives.

    Raises
    ------
    EndpointError
        If a source is outside the grid or on a wall.
    MazeError
        If another argument is wrong, or a distance does not fit. `out` may then be partly filled.

    Examples
    --------
    >>> distance_tables([[0, 0, 0]], [(0, 0), (0, 2)]).tolist()
    [[[0, 1, 2]], [[2, 1, 0]]]
    """
    refuse_volume(maze)
    labels, search = labels_of(maze, costs, sources), search_of(maze, diagonal, costs, moves)
    cells, walls = search.problem.open_cells(sources, "source"), search.problem.bare_walls
    shape, dtype, most = (
        (len(cells), *walls.shape),
        result_type(search.problem.dtype(), unreached),
        checked_limit(limit),
    )
    tables: NDArray[Any] = np.empty(shape, dtype) if out is None else out
    check_out(tables, shape, dtype, maze, sources, costs)
    check_unreached(unreached, tables.dtype)

    def work(begin: int, end: int) -> None:
        search.fill_tables(cells[begin:end], tables[begin:end], begin, most, unreached)

    map_ranges(work, len(cells), threads, least=TASK_CELLS // walls.size)
    return labelled(tables, labels, "source")
