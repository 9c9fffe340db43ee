"""The last pass: cells that could be walls or open stay open only where that cannot change the answer."""

from functools import partial

from ..._base.errors import EndpointError
from ..._base.types import WallBytes
from ..._search.endpoints import wanted_endpoints
from ..._search.single import solve
from ..._values.maze import Maze
from ..infer.outline import FEW_GAPS
from ..request import Query
from ..text import quoted
from .alphabet import unknown_character
from .page import Doubt, Page


def judge_doubts(page: Page, maze: Maze) -> None:
    doubts = page.doubts
    if characters := _doubtful_characters(page):
        doubts = [Doubt(page.glyphs.mask(characters), partial(unknown_character, page, characters[0]), True), *doubts]
        which = " and ".join(map(quoted, characters))
        page.request.note("alphabet", f"{which} could be a wall, and is open", "--wall gives the walls")
    for doubt in doubts:
        if (doubt.cells > maze._bytes).any():
            is_harmless = _is_harmless(doubt.cells | maze._bytes, maze, page.request.query)
            if is_harmless is False or (is_harmless is None and doubt.needs_route):
                raise doubt.error()


def _doubtful_characters(page: Page) -> list[str]:
    counts, marks = page.glyphs.counts, page.marks
    doubtful = [c for c in page.doubtful if c in counts]
    if marks and (marks.starts or page.request.query.start or len(marks.goals) <= FEW_GAPS):
        doubtful = [c for c in doubtful if c not in marks.letters]
    if not (marks and marks.starts and marks.goals):
        doubtful = [c for c in doubtful if counts[c] > 1]  # likely a mark that we do not know
    return doubtful


def _is_harmless(blocked: WallBytes, maze: Maze, query: Query) -> bool | None:
    """Whether the route between the endpoints in use is as long with these walls, or None if there are none."""
    try:
        start, goal = wanted_endpoints(maze, query.start, query.goal, query.farthest)
        if not start or not goal:
            return None
        route = solve(maze._bytes, start, goal, diagonal=query.diagonal)
    except EndpointError:
        return True  # the search will refuse them, whatever these cells are
    if not query.is_plain or blocked[start] or blocked[goal]:
        return False
    other = solve(blocked, start, goal, diagonal=query.diagonal)
    return (route and round(route.cost, 6)) == (other and round(other.cost, 6))
