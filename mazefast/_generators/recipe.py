"""`Recipe`: the checked arguments of `generate`, from which any maze of a seed's series can be made."""

import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.checks import whole_number
from .._base.errors import MazeError
from .._base.threads import TASK_CELLS, map_ranges
from .._base.types import MAX_CELLS, Seed
from .._native.generators import ALGORITHMS
from .._values.maze import Maze
from .arguments import checked_shape, seed_key, share

NAMES = tuple(ALGORITHMS)


class Option(NamedTuple):
    algorithm: str
    default: float
    check: Callable[[Any, str], int]


OPTIONS = {
    "density": Option("random", 0.3, share),
    "room_size": Option("rooms", 31, lambda value, name: min(whole_number(value, name, 1), MAX_CELLS)),
}


class Recipe:
    def __init__(self, shape: Any, algorithm: str, seed: Seed, loops: float, options: Mapping[str, Any]):
        self.shape = checked_shape(shape)
        if not isinstance(algorithm, str) or algorithm not in ALGORITHMS:
            raise MazeError(f"unknown algorithm {algorithm!r}; choose from {', '.join(NAMES)}")
        self._algorithm = ALGORITHMS[algorithm]
        self._options = _checked_options(algorithm, options)
        self._loops = share(loops, "loops")
        self.key = seed_key(seed)  # last, so that a refused call takes no draw from the caller's Generator

    def _fill(self, stack: NDArray[np.bool_], first: int) -> None:
        """Write mazes first, first + 1, ... into a C-contiguous stack."""
        self._algorithm.fill(stack.view(np.uint8), self.key, first, self._loops, **self._options)

    def stack(self, count: int, first: int, threads: int | None) -> NDArray[np.bool_]:
        rows, cols = self.shape
        if count * rows * cols > sys.maxsize:
            raise MemoryError(f"{count:,} mazes of {rows} x {cols} cells do not fit in memory")
        stack, least = np.empty((count, rows, cols), np.bool_), TASK_CELLS // (rows * cols) + 1
        map_ranges(lambda begin, end: self._fill(stack[begin:end], first + begin), count, threads, least=least)
        return stack

    def maze(self, item: int) -> Maze:
        stack = np.empty((1, *self.shape), np.bool_)
        self._fill(stack, item)
        return Maze._adopt(stack[0])


def _checked_options(algorithm: str, given: Mapping[str, Any]) -> dict[str, int]:
    own = {name: option for name, option in OPTIONS.items() if option.algorithm == algorithm}
    for name in given:
        if name not in own:
            valid = ", ".join(f"{known} (for {option.algorithm})" for known, option in OPTIONS.items())
            raise MazeError(f"{algorithm} has no option {name!r}; the options are seed, loops, {valid}")
    return {name: option.check(given.get(name, option.default), name) for name, option in own.items()}
