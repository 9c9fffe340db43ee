"""Lends out a Maze's searchers, so that a search reuses what earlier ones prepared and no two threads share one."""

from typing import TYPE_CHECKING

from .._maze import Maze, MazeLike
from .._native import tuned
from .._types import WallBytes

if TYPE_CHECKING:
    from .._native.search import Searcher


def borrow(maze: MazeLike, walls: WallBytes) -> "Searcher":
    searcher: Searcher
    if isinstance(maze, Maze):
        try:
            searcher = maze._forms["searchers"].pop()
            return searcher
        except LookupError:
            pass
    searcher = tuned.search.Searcher(walls)
    return searcher


def give_back(maze: MazeLike, searcher: "Searcher") -> None:
    """Only for a searcher whose search has ended normally."""
    if isinstance(maze, Maze):
        maze._forms.setdefault("searchers", []).append(searcher)
