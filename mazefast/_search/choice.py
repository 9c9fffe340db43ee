"""The one place that picks the search for a problem.

| Problem                                      | Search                                                 |
|----------------------------------------------|--------------------------------------------------------|
| Three dimensions                             | `volume.search`                                        |
| Straight steps that cost 1                   | `bfs`                                                  |
| Steps of 1, and diagonal ones of √2 or 1     | `jumps`, or `bfs` if no diagonal step fits anywhere    |
| Any other moves, costs, or starting values   | `weighted`                                             |
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.types import WallBytes
from .._native import tuned
from .._values.grid import Grid
from .._values.maze import GridLike
from .._values.moves import OCTILE, STRAIGHT
from . import bfs, jumps
from .interface import Batch, Cells, Search
from .problem import Problem, problem_of, with_initial
from .weighted import WeightedSearch


def search_for(problem: Problem) -> Search:
    if problem.bare_walls.ndim == 3:
        from .volume import search as volume

        return volume.search_for(problem)
    if problem.is_unit:
        return bfs.BreadthFirstSearch(problem)
    if problem.moves._planar_lengths in jumps.LENGTHS and problem.costs is None and problem.initial is None:
        has_diagonals = problem.moves.corners != "avoid" or tuned.weighted.has_open_square(problem.walls)
        return jumps.JumpSearch(problem) if has_diagonals else bfs.BreadthFirstSearch(problem)
    return WeightedSearch(problem)


def search_of(maze: GridLike, diagonal: Any = False, costs: ArrayLike | None = None, moves: Any = None) -> Search:
    """The search for a call's arguments. A Maze keeps those for `diagonal=`, and the latest for `moves=`."""
    if costs is not None or not isinstance(maze, Grid):
        return search_for(problem_of(maze, diagonal, costs, moves))
    kept: dict[Any, Search] = maze._searches
    if moves is None and (diagonal is False or diagonal is True):
        return kept.get(diagonal) or kept.setdefault(diagonal, search_for(problem_of(maze, diagonal)))
    problem, search = problem_of(maze, diagonal, None, moves), kept.get("moves")
    if problem.moves is STRAIGHT or problem.moves is OCTILE:
        return search_of(maze, problem.moves.diagonal)
    if search is None or (search.problem.moves, search.problem.is_whole) != (problem.moves, problem.is_whole):
        search = kept["moves"] = search_for(problem)
    return search


def starting_at(search: Search, initial: ArrayLike | None, count: int, name: str) -> Search:
    """The search for the same ground, with starting values for its `count` sources if there are any."""
    return search if initial is None else search_for(with_initial(search.problem, initial, count, name))


def routes_through_each(grounds: WallBytes | Sequence[Problem], starts: Cells, goals: Cells) -> Batch:
    """One route through each problem, or through each grid of a stack by straight steps that cost 1."""
    if isinstance(grounds, np.ndarray):
        return bfs.routes_through_each(grounds, starts, goals)
    if all(problem.is_unit for problem in grounds):
        return bfs.routes_through_each([problem.walls for problem in grounds], starts, goals)
    return joined([search_for(each).routes(starts[at : at + 1], goals[at : at + 1]) for at, each in enumerate(grounds)])


def joined(batches: Sequence[Batch]) -> Batch:
    if len(batches) == 1:
        return batches[0]
    costs: NDArray[np.float64] | None = None
    if any(batch.costs is not None for batch in batches):
        costs = np.concatenate([batch.steps if batch.costs is None else batch.costs for batch in batches])
    return Batch(np.concatenate([batch.steps for batch in batches]), costs, b"".join(batch.moves for batch in batches))


def components_of(problem: Problem) -> tuple[NDArray[np.int32], int]:
    """The regions' labels and their number. Only steps that cut corners join cells that straight steps do not."""
    if problem.bare_walls.ndim == 3:
        from .volume import search as volume

        return volume.components(problem.walls, problem.moves.corners == "cut")
    return bfs.components(problem.walls, problem.moves.corners == "cut")


def backtrack_in(counts: NDArray[np.int32], goal: tuple[int, ...], cells: Cells) -> tuple[int, ...] | None:
    """Fill `cells` with the route to `goal`. Returns None, or a cell at which the field is no count of steps."""
    if counts.ndim == 3:
        from .volume import search as volume

        return volume.backtrack(counts, goal, cells)
    return bfs.backtrack(counts, goal, cells)
