"""`check_routes`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.cells import cell_array
from .._base.errors import MazeError
from .._base.threads import map_ranges
from .._base.types import Cells
from .._native.cancel import checkpoint
from .._search.many import problems_of, solve_many, sorted_out
from .._search.problem import problem_of
from .._search.routes import Routes
from .._values.costs import CostsLike
from .._values.grid import endpoint
from .._values.maze import MazeLike
from .._values.moves import Moves, checked_moves
from .._values.route import Route
from .answers import Answers, checked_answers, parts_of, steps_of
from .terrains import Grounds, terrains_of

VERDICTS = np.array(["shortest", "longer", "broken", "wrong-ends", "missing"])

_WORTH_A_TASK = 4096  # routes


def check_routes(
    mazes: MazeLike | Iterable[MazeLike] | None,
    routes: Routes | Iterable[Route | ArrayLike | str | None] | ArrayLike,
    starts: ArrayLike | None = None,
    goals: ArrayLike | None = None,
    *,
    diagonal: bool = False,
    costs: CostsLike | Sequence[CostsLike] | None = None,
    moves: Moves | None = None,
    threads: int | None = None,
) -> NDArray[np.str_]:
    """Judge the routes that another solver gave. Any of several shortest routes is right.

    Parameters
    ----------
    mazes : array_like, Maze or sequence
        An (n, rows, cols) stack, a sequence of mazes of any sizes, or one maze for all the routes.
    routes : Routes, sequence or array_like
        For each maze a Route, a list or array of cells, a string as `Route.moves` gives, or None. Or an
        (n, longest, 2) array padded with -1.
    starts, goals : array_like, optional
        An (n, 2) array, or one cell for all. By default each maze's own.
    diagonal, costs, moves, threads : optional
        As in `solve_many`.

    Returns
    -------
    ndarray of str
        For each route, the first of these that holds: "missing" for no answer where there is a route, "broken" for a
        step that is not allowed, "wrong-ends", "longer", or "shortest", as is no answer where there is no route.

    Raises
    ------
    EndpointError
        If a start or goal is missing, outside its grid or on a wall.
    MazeError
        If the routes do not match the mazes in number, or one is not made of cells. It names the item.

    Examples
    --------
    >>> answers = [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1)], [(0, 0), (0, 1)], None]
    >>> check_routes([[0, 0],
    ...               [0, 0]], answers).tolist()
    ['shortest', 'shortest', 'broken', 'wrong-ends', 'missing']
    """
    given, moves, answers = sorted_out(mazes, costs), checked_moves(diagonal, moves), checked_answers(routes)
    is_one_maze = not isinstance(given, list) and len(given.shape) == 2
    if not is_one_maze:
        _check_count(answers, len(given), "maze")
    best = solve_many(given, starts, goals, threads=threads, costs=costs, moves=moves)
    grounds: Grounds
    if is_one_maze:
        _check_count(answers, len(answers) if len(best) == 1 else len(best), "pair of endpoints")
        grounds = [problem_of(given, False, cast("CostsLike | None", costs), moves)]
        goals = grounds[0].cells_or_own(given, goals, "goal", "goal")
    elif isinstance(given, np.ndarray) and moves._is_unit and costs is None:
        grounds, goals = given, np.subtract(given.shape[1:], 1) if goals is None else goals
    else:
        grounds = problems_of(given, costs, moves)
        if goals is None:
            goals = [endpoint(maze, each.walls, None, "goal") for maze, each in zip(given, grounds, strict=True)]
    return judged(grounds, moves, answers, best._starts, cell_array(goals, "goal"), best.costs, threads)


def _check_count(answers: Answers, count: int, thing: str) -> None:
    if len(answers) != count:
        raise MazeError(f"expected {count} route{'s' * (count != 1)}, one for each {thing}, not {len(answers)}")


def judged(
    grounds: Grounds, moves: Moves, answers: Answers, starts: Any, goals: Any, least: Any, threads: int | None = 1
) -> NDArray[np.str_]:
    """The verdicts, given the checked endpoints and the least totals (-1 for no route): one for each answer, or all."""
    count, terrains = len(answers), terrains_of(grounds, with_steps=True)
    first: Cells = np.require(np.broadcast_to(starts, (count, 2)), np.int32, ["C", "A"])
    last: Cells = np.require(np.broadcast_to(goals, (count, 2)), np.int32, ["C", "A"])
    totals, verdicts = np.require(np.broadcast_to(least, count), np.float64, ["C", "A"]), np.empty(count, np.uint8)

    def spelled(letters: str, item: int) -> NDArray[np.int64]:
        walls = grounds[item] if isinstance(grounds, np.ndarray) else grounds[item % len(grounds)].bare_walls
        cells = np.cumsum([first[item], *steps_of(letters, item)], axis=0, dtype=np.int64)
        return np.where(moves._wraps(2), cells % walls.shape, cells)

    def work(begin: int, end: int) -> None:
        for part in parts_of(answers, begin, end, spelled):
            terrains.judge(begin, *part, first, last, totals, verdicts)
            begin += len(part.counts)
            checkpoint()

    map_ranges(work, count, 1 if isinstance(answers, list) else threads, least=_WORTH_A_TASK)  # a list needs the GIL
    return VERDICTS.take(verdicts)
