"""Lends out a Maze's searchers."""

from typing import Any

from .._maze import MazeLike
from .._types import WallBytes
from .choice import search_of


def borrow(maze: MazeLike, walls: WallBytes) -> Any:
    return search_of(maze).searchers.borrow()  # type: ignore[attr-defined]


def give_back(maze: MazeLike, searcher: Any) -> None:
    search_of(maze).searchers.give_back(searcher)  # type: ignore[attr-defined]
