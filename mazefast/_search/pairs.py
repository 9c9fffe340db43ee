"""Route lengths between many pairs of cells of one maze."""

import numpy as np
from numpy.typing import NDArray

from .._maze import Maze
from .searchers import borrow, give_back


def pair_steps(maze: Maze, starts: NDArray[np.int32], goals: NDArray[np.int32], steps: NDArray[np.int32]) -> None:
    """Fill `steps` for checked (n, 2) open cells, on this thread."""
    searcher = borrow(maze, maze._bytes)
    searcher.routes(starts, goals, steps, False)
    give_back(maze, searcher)
