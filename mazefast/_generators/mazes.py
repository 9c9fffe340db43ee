"""`generate` and `generate_many`."""

import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._checks import whole_number
from .._maze import Maze
from .._threads import map_ranges, thread_count
from .._types import Seed
from .recipe import Recipe

_CELLS_PER_TASK = 300_000  # less work than this does not repay handing it to a thread


def generate(
    shape: Sequence[int], algorithm: str = "backtracker", *, seed: Seed = None, loops: float = 0.0, **options: float
) -> Maze:
    """A random maze of `shape` (rows, cols), whose start and goal are two connected corners.

    These algorithms make a perfect maze, with one route between any two cells: "backtracker", "kruskal", "prim",
    "wilson", "aldous-broder", "eller", "hunt-and-kill", "growing-tree", "sidewinder", "binary-tree", "division".
    These make terrain: "random" (option `density=0.3`), "rooms" (option `room_size=31`), "caves".

    `loops` is the share of the closed doors to open afterwards. An int `seed` gives the same maze for ever.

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
    **options: float,
) -> NDArray[np.bool_]:
    """A (count, rows, cols) array of mazes, True on a wall, made on all cores. The arguments are those of `generate`.

    Maze i depends on the seed and i, never on `count` or `threads`. Maze 0 is the one that `generate` makes.

    >>> stack = generate_many(100, (19, 19), seed=1)
    >>> stack.shape, np.array_equal(stack[0], generate((19, 19), seed=1))
    ((100, 19, 19), True)
    """
    count, threads = whole_number(count, "count"), thread_count(threads)
    recipe = Recipe(shape, algorithm, seed, loops, options)
    rows, cols = recipe.shape
    if count * rows * cols > sys.maxsize:
        raise MemoryError(f"{count:,} mazes of {rows} x {cols} cells do not fit in memory")
    stack = np.empty((count, rows, cols), np.bool_)
    least = _CELLS_PER_TASK // (rows * cols) + 1
    map_ranges(lambda begin, end: recipe.fill(stack[begin:end], begin), count, threads, least=least)
    return stack
