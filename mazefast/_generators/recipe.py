"""`Recipe`: the checked arguments of `generate`, from which any maze of a seed's series can be made."""

import sys
from array import array
from collections.abc import Callable, Mapping
from hashlib import blake2b
from itertools import pairwise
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

_CELLS_AT_ONCE = 1 << 22
_TRIES = 50  # for each distinct layout; n that are equally likely have all come after some n ln n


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
        self._items: NDArray[np.int64] | None = None  # after `drop_repeats`, the number that each maze had before
        self.key = seed_key(seed)  # last, so that a refused call takes no draw from the caller's Generator

    def _fill(self, stack: NDArray[np.bool_], first: int) -> None:
        """Write mazes first, first + 1, ... into a C-contiguous stack."""
        runs = [(stack, first)]
        if self._items is not None and len(items := self._items[first : first + len(stack)]):
            cuts = 0, *np.flatnonzero(np.diff(items) != 1) + 1, len(items)
            runs = [(stack[begin:end], items.item(begin)) for begin, end in pairwise(cuts)]
        for run, item in runs:
            self._algorithm.fill(run.view(np.uint8), self.key, item, self._loops, **self._options)

    def drop_repeats(self, count: int, threads: int | None) -> None:
        """Make the series that of its first `count` distinct layouts, each where it first comes."""
        cells, seen, items, drawn = self.shape[0] * self.shape[1], set[bytes](), array("q"), 0
        at_once = _CELLS_AT_ONCE // cells + 1
        while len(items) < count:
            stack = self.stack(min(at_once, max(count - len(items), drawn // 4)), drawn, threads)
            for bits in np.packbits(stack.reshape(-1, cells), axis=1):
                if (layout := blake2b(bits.data, digest_size=16).digest()) not in seen:
                    seen.add(layout)
                    items.append(drawn)
                drawn += 1
                if drawn > at_once + _TRIES * len(items) and len(items) < count:
                    raise MazeError(
                        f"new layouts ran out: {drawn:,} mazes of {self.shape[0]} x {self.shape[1]} had only "
                        f"{len(items):,} of the {count:,} that are needed; ask for fewer, or for larger ones"
                    )
        self._items = np.array(items)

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
