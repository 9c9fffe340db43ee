"""Diagonal routes without costs: the jump point search, and the scratch space that a `Maze` keeps for it."""

import numpy as np
from numpy.typing import NDArray

from .._maze import Maze, MazeLike
from .._native.jump_points import Planes, Search
from .._route import Route
from .._types import Cell, WallBytes


class Jumps:
    """One maze, packed for jump point searches. Each call borrows scratch space, so threads can share it."""

    __slots__ = ("_idle", "_planes")

    def __init__(self, walls: WallBytes):
        self._planes = Planes(walls)
        self._idle: list[Search] = []

    @classmethod
    def of(cls, maze: MazeLike, walls: WallBytes) -> "Jumps":
        return maze._form("jumps", cls) if isinstance(maze, Maze) else cls(walls)

    def route(self, start: Cell, goal: Cell) -> Route | None:
        search = self._borrow()
        found = search.route(*start, *goal)
        self._idle.append(search)
        return None if found is None else Route._adopt(*found)

    def lengths(self, starts: NDArray[np.int32], goals: NDArray[np.int32]) -> NDArray[np.float64]:
        """The length between each pair of cells on the grid, or -1 if there is no route or one is a wall."""
        lengths = np.empty(len(starts))
        search = self._borrow()
        search.measure(starts, goals, lengths)
        self._idle.append(search)
        return lengths

    def _borrow(self) -> Search:
        """An idle search, or a new one. One whose call fails is never put back."""
        try:
            return self._idle.pop()
        except IndexError:
            return Search(self._planes)
