"""Lends out a Maze's searchers, so that a search reuses what earlier ones prepared and no two threads share one."""

from typing import TYPE_CHECKING

from .._maze import Maze, MazeLike
from .._native import tuned
from .._types import WallBytes

if TYPE_CHECKING:
    from .._native.search import Searcher


def borrow(maze: MazeLike, walls: WallBytes) -> "Searcher":
    if isinstance(maze, Maze):
        try:
            idle: Searcher = maze._forms["searchers"].pop()
            return idle
        except LookupError:
            pass
    fresh: Searcher = tuned.search.Searcher(walls)
    return fresh


def give_back(maze: MazeLike, searcher: "Searcher") -> None:
    """Only for a searcher whose search has ended normally."""
    if isinstance(maze, Maze):
        maze._forms.setdefault("searchers", []).append(searcher)
