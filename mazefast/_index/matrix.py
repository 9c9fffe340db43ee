"""`distance_matrix`: every source with every goal, by a field for each or by sweeps over a hierarchy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.errors import MazeError
from .._base.threads import TASK_CELLS, map_ranges, thread_count
from .._base.types import Cells
from .._native import cancel, tuned
from .._search.problem import Sources
from .._search.results import check_out, check_unreached, result_type
from .._search.search import Search, search_of
from .._values.costs import CostsLike
from .._values.maze import MazeLike, refuse_volume
from .._values.moves import Moves
from . import planning

_BLOCK_ENTRIES = 1 << 17  # of the matrix, that a thread computes before it stores them
_GOALS_AT_ONCE = 1 << 13  # in one restricted hierarchy
_BATCH = 16  # sources in one sweep


def distance_matrix(
    maze: MazeLike | None,
    sources: ArrayLike,
    goals: ArrayLike | None = None,
    *,
    diagonal: bool = False,
    costs: CostsLike | None = None,
    moves: Moves | None = None,
    out: NDArray[Any] | None = None,
    threads: int | None = None,
    unreached: float = -1,
) -> NDArray[Any]:
    """The distance from each source to each goal.

    It takes a field for each source, or for each goal if those are fewer. For many cells on a map without costs, it
    builds a contraction hierarchy instead where that is quicker. Beside the matrix, it needs one map's scratch space
    for each thread.

    Parameters
    ----------
    maze : Maze or array_like
        The map.
    sources : (row, col), or list or (n, 2) array of them, or bool mask
        The cells of the rows. Those of a mask count in reading order.
    goals : the same, optional
        The cells of the columns, by default `sources`.
    diagonal, costs, moves : optional
        As in `solve`.
    out : ndarray, optional
        Receives the result. It may also be int16 or float32, or memory-mapped.
    threads : int, optional
        By default all cores, if there is enough work to share.
    unreached : float, optional
        The value where there is no route.

    Returns
    -------
    ndarray
        Of shape ``(len(sources), len(goals))``, and of the dtype that `distances` gives.

    Raises
    ------
    EndpointError
        If a source or a goal is outside the grid or on a wall.
    MazeError
        If another argument is wrong, or a distance does not fit in the result.

    See Also
    --------
    Index : For pairs of cells, and for their routes.

    Examples
    --------
    >>> distance_matrix([[0, 1, 0, 1, 0],
    ...                  [0, 0, 0, 1, 0]], [(0, 0), (0, 2), (0, 4)])
    array([[ 0,  4, -1],
           [ 4,  0, -1],
           [-1, -1,  0]], dtype=int32)
    """
    refuse_volume(maze)
    search = search_of(maze, diagonal, costs, moves)
    problem = search.problem
    first = problem.open_cells(sources, "source")
    last = first if goals is None else problem.open_cells(goals, "goal")
    if threads is not None:
        thread_count(threads)
    shape, dtype = (len(first), len(last)), result_type(problem.dtype(), unreached)
    out = np.empty(shape, dtype) if out is None else out
    check_out(out, shape, dtype, maze, sources, goals, costs)
    check_unreached(unreached, out.dtype)
    if not out.size:
        return out
    # Where a route costs more one way, the totals to a goal take a little longer than a field. Turns have no reverse.
    backwards = len(first) > len(last) * (1 if problem.is_symmetric else 2) and not problem.moves.turn_cost
    if backwards:
        first, last = last, first
    matrix = _Matrix(out, backwards, unreached)
    job, rest = planning.Job(problem, len(first), len(last)), np.arange(len(first))
    fields = _Fields(search, first, last, matrix)
    if sample := planning.sources_to_sample(job):
        reached = sum(int(np.count_nonzero(field >= 0)) for field in fields.each(sample)) / len(sample)
        if (lookup := planning.lookup_if_it_pays(job._replace(reached=reached))) is not None:
            _fill_by_sweeps(lookup, _flat(first, search), _flat(last, search), matrix, threads)
            return out
        rest = np.delete(rest, sample)
    fields.fill(rest, threads)
    return out


class _Matrix:
    """The result, with a row for each cell that is searched from: the goals, if the searches run `backwards`."""

    def __init__(self, out: NDArray[Any], backwards: bool, unreached: float):
        self.rows, self.backwards, self.unreached = out.T if backwards else out, backwards, unreached

    def store(self, block: NDArray[Any], top: int, left: int = 0) -> None:
        cancel.checkpoint()
        dtype = self.rows.dtype
        if dtype.itemsize < block.itemsize:
            row, col = np.unravel_index(block.argmax(), block.shape)
            if block.item(row, col) > float(np.iinfo(dtype).max if dtype.kind == "i" else np.finfo(dtype).max):
                source, goal = (left + col, top + row) if self.backwards else (top + row, left + col)
                raise MazeError(
                    f"the distance {block[row, col]:.16g} from source {source} to goal {goal} "
                    f"does not fit in {dtype.name}" + ("; pass float costs" if dtype.name == "int32" else "")
                )
        target = self.rows[top : top + len(block), left : left + block.shape[1]]
        target[...] = block
        if self.unreached != -1:
            target[block < 0] = self.unreached


def _flat(cells: Cells, search: Search) -> NDArray[np.int32]:
    flat: NDArray[np.int32] = cells[:, 0] * search.problem.bare_walls.shape[1] + cells[:, 1]
    return flat


class _Fields:
    """Fills rows of a matrix, with a field for each."""

    def __init__(self, search: Search, sources: Cells, goals: Cells, matrix: _Matrix):
        self.search, self.sources, self.matrix = search, sources, matrix
        self.picks = _flat(goals, search)[None].astype(np.intp)

    def each(self, items: Iterable[int]) -> Iterator[NDArray[Any]]:
        """Store the row of each of these sources, and yield its field, which the next may overwrite."""
        search, field = self.search, None
        to_the_source = self.matrix.backwards and not search.problem.is_symmetric
        for item in items:
            field = search.field(Sources(self.sources[item : item + 1]), out=field, backwards=to_the_source)
            self.matrix.store(field.take(self.picks), item)
            yield field

    def fill(self, items: NDArray[np.intp], threads: int | None) -> None:
        def fill_some(begin: int, end: int) -> None:
            for _ in self.each(items[begin:end].tolist()):
                pass

        map_ranges(fill_some, len(items), threads, least=TASK_CELLS // self.search.problem.bare_walls.size)


def _fill_by_sweeps(
    lookup: Any, sources: NDArray[np.int32], goals: NDArray[np.int32], matrix: _Matrix, threads: int | None
) -> None:
    for left in range(0, len(goals), _GOALS_AT_ONCE):
        _fill_columns(lookup, sources, goals[left : left + _GOALS_AT_ONCE], matrix, left, threads)


def _fill_columns(
    lookup: Any, sources: NDArray[np.int32], goals: NDArray[np.int32], matrix: _Matrix, left: int, threads: int | None
) -> None:
    table = tuned.indexing.ManyToMany(lookup, sources, goals)
    height = _BLOCK_ENTRIES // len(goals) // _BATCH * _BATCH
    dtype = np.float64 if lookup.diagonal else np.int32

    def fill(begin: int, end: int) -> None:
        block = np.empty((min(height, len(sources)), len(goals)), dtype)
        for top in range(begin * height, end * height, height):
            rows = block[: len(sources) - top]
            table.fill(top, rows)
            matrix.store(rows, top, left)

    map_ranges(fill, -(-len(sources) // height), threads, least=4)
