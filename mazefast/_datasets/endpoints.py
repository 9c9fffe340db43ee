"""`random_endpoints`."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from .._base.checks import whole_number
from .._base.errors import MazeError
from .._base.threads import TASK_CELLS, map_ranges, thread_count
from .._base.types import MAX_CELLS, Cells, Seed
from .._generators.arguments import seed_key
from .._search.many import problems_of, sorted_out
from .._search.problem import problem_of
from .._values.maze import MazeLike
from .._values.moves import STRAIGHT
from .terrains import Grounds, terrains_of

_SALT = 0x656E64706F696E74  # so that one seed gives a maze and its endpoints unrelated draws


def random_endpoints(
    mazes: MazeLike | Iterable[MazeLike], *, min_steps: int = 1, seed: Seed = None, threads: int | None = None
) -> tuple[Cells, Cells]:
    """A random start and goal for each maze, with a route between them.

    The start is drawn among the open cells, and the goal among the cells at least `min_steps` from it. After eight
    starts that have no such cell, the pair is that of `farthest`. If that is too near as well, both are (-1, -1).

    Parameters
    ----------
    mazes : array_like, Maze or sequence
        An (n, rows, cols) stack, a sequence of mazes of any sizes, or one maze.
    min_steps : int, optional
        The fewest straight steps that a route between the two may have, whatever they cost.
    seed : int or numpy.random.Generator, optional
        An int gives the same endpoints for ever. Item i depends only on the seed, i and its maze.
    threads : int, optional
        By default every core.

    Returns
    -------
    starts, goals : ndarray of int32
        Each of shape (n, 2).

    Raises
    ------
    MazeError
        If an argument is wrong. For a maze, it names the item.

    Examples
    --------
    >>> starts, goals = random_endpoints([[[0, 0, 0, 0]], [[0, 0, 1, 0]]], min_steps=3, seed=1)
    >>> abs(starts - goals)[0], starts[1]
    (array([0, 3], dtype=int32), array([-1, -1], dtype=int32))
    """
    min_steps, threads, grounds = whole_number(min_steps, "min_steps"), thread_count(threads), sorted_out(mazes)
    if isinstance(grounds, list):
        grounds = problems_of(grounds, None, STRAIGHT)
    elif len(grounds.shape) == 2:
        grounds = [problem_of(grounds)]
    for item, problem in enumerate(grounds if isinstance(grounds, list) else ()):
        if problem.costs is not None and problem.costs.by_direction:
            raise MazeError(
                f"item {item}: random_endpoints cannot honour costs by direction, under which steps may be one-way; "
                "draw both cells from one region of components, or pass the maze's walls"
            )
    return drawn_endpoints(grounds, min_steps, seed_key(seed), 0, threads)


def drawn_endpoints(grounds: Grounds, min_steps: int, key: int, first: int, threads: int | None) -> tuple[Cells, Cells]:
    """For items first, first + 1, ... of a series."""
    terrains, ends = terrains_of(grounds), np.empty((len(grounds), 2, 2), np.int32)
    cells = grounds.size if isinstance(grounds, np.ndarray) else sum(each.walls.size for each in grounds)

    def work(begin: int, end: int) -> None:
        terrains.draw(begin, key ^ _SALT, first + begin, min(min_steps, MAX_CELLS), ends[begin:end])

    map_ranges(work, len(ends), threads, least=TASK_CELLS * len(ends) // max(cells, 1))
    return ends[:, 0].copy(), ends[:, 1].copy()
