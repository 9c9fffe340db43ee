"""`generate` and `generate_many`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._base.checks import flag, whole_number
from .._base.errors import MazeError
from .._base.threads import thread_count
from .._base.types import Seed
from .._values.maze import Maze
from .recipe import Recipe

_SERIES = 2**63  # the mazes that a seed has
_MOST_DISTINCT = 10**9  # each takes some 100 bytes to remember


def generate(
    shape: Sequence[int], algorithm: str = "backtracker", *, seed: Seed = None, loops: float = 0.0, **options: float
) -> Maze:
    """A random maze, whose start and goal are two connected corners.

    Parameters
    ----------
    shape : (rows, cols)
        The size in cells, walls included. There is no outer wall; ``np.pad(maze.walls, 1, constant_values=True)`` adds
        one. In a perfect maze, an even side adds a line of wall, through which open cells lead to the far corner.
    algorithm : str, optional
        These make a perfect maze, with one route between any two cells: "backtracker", "kruskal", "prim", "wilson",
        "aldous-broder", "eller", "hunt-and-kill", "growing-tree", "sidewinder", "binary-tree", "division".
        These make terrain: "random", "rooms", "caves". In "caves", 48% of the cells start as rock, and five times over
        a cell becomes rock just when five of the 3 x 3 around it are. "random" and "caves" open the fewest walls that
        connect the corners, and may leave other pockets cut off.
    seed : int or numpy.random.Generator, optional
        An int of any size gives the same maze for ever: the stream is SplitMix64, since NumPy does not promise its
        own, and shares count to the nearest 2**-32. Of a Generator, one 64-bit draw is the seed.
    loops : float, optional
        The share of the closed doors to open afterwards, from 0 to 1. In terrain, a door is any wall cell with open
        ground on two opposite sides. With the same seed, a larger share opens the same doors and more.
    **options
        For "random", ``density=0.3`` is the chance that a cell is a wall. For "rooms", ``room_size=31`` is the
        number of open cells along a room's side.

    Returns
    -------
    Maze

    Raises
    ------
    MazeError
        If an argument is wrong, or an option belongs to another algorithm.

    Examples
    --------
    >>> generate((3, 7), "kruskal", seed=1).walls.astype(int)
    array([[0, 1, 0, 0, 0, 1, 0],
           [0, 1, 0, 1, 1, 1, 0],
           [0, 0, 0, 0, 0, 0, 0]])
    """
    return Recipe(shape, algorithm, seed, loops, options).maze(0)


def generate_many(
    count: int,
    shape: Sequence[int],
    algorithm: str = "backtracker",
    *,
    seed: Seed = None,
    loops: float = 0.0,
    threads: int | None = None,
    first: int = 0,
    unique: bool = False,
    **options: float,
) -> NDArray[np.bool_]:
    """Many random mazes as one array, made on all cores.

    A seed stands for a series of mazes, of which maze 0 is the one that `generate` makes. Each depends on the seed
    and its number, never on `count` or `threads`.

    Parameters
    ----------
    count : int
        How many to make.
    shape, algorithm, seed, loops, **options
        As in `generate`.
    threads : int, optional
        By default every core.
    first : int, optional
        The number of the first maze, so that a large set can be made in shards.
    unique : bool, default False
        Pass over each layout that has come before in the series, so that no two shards share one. `first` then counts
        distinct layouts, and those before it are made too, to be told apart.

    Returns
    -------
    ndarray of bool
        Of shape (count, rows, cols), True on a wall.

    Raises
    ------
    MazeError
        If an argument is wrong, or with `unique` if new layouts run out: under one in 50 of the mazes was new.

    Examples
    --------
    >>> stack = generate_many(100, (19, 19), seed=1)
    >>> stack.shape, np.array_equal(stack[0], generate((19, 19), seed=1))
    ((100, 19, 19), True)
    >>> np.array_equal(stack[60:], generate_many(40, (19, 19), seed=1, first=60))
    True
    """
    count, threads, first = whole_number(count, "count"), thread_count(threads), whole_number(first, "first")
    if first >= _SERIES:
        raise MazeError(f"first must be below 2**63, not {first!r}")
    if (unique := flag(unique, "unique")) and first + count > _MOST_DISTINCT:
        raise MazeError(f"with unique=True, first + count must be at most {_MOST_DISTINCT:,}, not {first + count:,}")
    recipe = Recipe(shape, algorithm, seed, loops, options)
    if unique and count:
        recipe.drop_repeats(first + count, threads)
    return recipe.stack(count, first, threads)
