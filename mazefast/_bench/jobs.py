"""What contenders are asked."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.types import AnyCell, Cell, WallBytes
from .._values.moves import STRAIGHT, Moves
from . import judging, textbook
from .workloads import connected_cells, connected_pairs, stacked

# The other libraries all cut corners, and some know no length for a diagonal step but 1.
DIAGONAL = Moves(diagonal=True, corners="cut")
KING = Moves(diagonal=True, corners="cut", diagonal_length=1)

_TOP_COST, _SHORT_STEPS = 9, 10
_LARGE = 2**22  # cells; a larger grid gets fewer questions


class Question(NamedTuple):
    arguments: tuple[Any, ...]  # of the contender's function; the walls come first
    known: Any  # what the check needs to know of the right answer


class Job(NamedTuple):
    title: str
    parameters: tuple[str, ...]
    ask: Callable[[WallBytes], list[Question]]
    judge: Callable[..., None]  # takes the answer, what is known, the moves, and the arguments
    moves: Moves = STRAIGHT
    times_input: bool = True  # whether a library makes its own form of the grid on the clock

    def check(self, question: Question, answer: Any) -> None:
        """Raise `WrongAnswer` unless the answer is right."""
        self.judge(answer, question.known, self.moves, *question.arguments)


def _costs(walls: WallBytes) -> NDArray[np.uint8]:
    return np.random.default_rng(1).integers(1, _TOP_COST + 1, walls.shape, np.uint8)


def _sources(walls: WallBytes) -> list[AnyCell]:
    return connected_cells(walls, 1 if walls.size > _LARGE else 2)


def _pairs(walls: WallBytes, most: int) -> list[tuple[Cell, Cell]]:
    return connected_pairs(walls, 4 if walls.size > _LARGE else most)


def _fields(walls: WallBytes) -> list[Question]:
    return [Question((walls, start), textbook.field(walls, start)) for start in _sources(walls)]


def _fields_by(moves: Moves, walls: WallBytes) -> list[Question]:
    return [Question((walls, start), textbook.totals(walls, start, moves)) for start in _sources(walls)]


def _weighted_fields(walls: WallBytes) -> list[Question]:
    costs = _costs(walls)
    return [Question((walls, at, costs), textbook.totals(walls, at, STRAIGHT, costs)) for at in _sources(walls)]


def _routes(walls: WallBytes) -> list[Question]:
    return [Question((walls, *ends), textbook.field(walls, *ends).item(ends[1])) for ends in _pairs(walls, 16)]


def _route_question(moves: Moves, walls: WallBytes, start: Cell, goal: Cell, costs: Any = None) -> Question:
    least = textbook.totals(walls, start, moves, costs, goal).item(goal)
    return Question((walls, start, goal) if costs is None else (walls, start, goal, costs), least)


def _routes_by(moves: Moves, walls: WallBytes) -> list[Question]:
    return [_route_question(moves, walls, *ends) for ends in _pairs(walls, 8)]


def _weighted_routes(walls: WallBytes) -> list[Question]:
    costs = _costs(walls)
    return [_route_question(STRAIGHT, walls, *ends, costs) for ends in _pairs(walls, 8)]


def _short_routes(walls: WallBytes) -> list[Question]:
    costs, questions = _costs(walls).astype(np.float32), []
    for start, other in _pairs(walls, 8):
        way = textbook.route(walls, start, other)
        assert way is not None
        questions.append(_route_question(STRAIGHT, walls, start, tuple(way[: _SHORT_STEPS + 1][-1].tolist()), costs))
    return questions


def _components(walls: WallBytes) -> list[Question]:
    return [Question((walls,), textbook.components(walls))]


def _clearance(walls: WallBytes) -> list[Question]:
    """The edge is made a wall, since the libraries do not agree on a grid that has none."""
    walls = walls.copy()
    walls[[0, -1]] = walls[:, [0, -1]] = 1
    return [Question((walls,), textbook.clearance(walls))]


_FIELD, _ROUTE = ("walls", "start"), ("walls", "start", "goal")
_WITH_COSTS = f"with costs 1 to {_TOP_COST}"

JOBS = {
    "field": Job("Distance field", _FIELD, _fields, judging.field),
    "route": Job("Shortest route", _ROUTE, _routes, judging.route),
    "components": Job("Connected components", ("walls",), _components, judging.components),
    "weighted": Job(f"Field {_WITH_COSTS}", (*_FIELD, "costs"), _weighted_fields, judging.field),
    "weighted-route": Job(f"Route {_WITH_COSTS}", (*_ROUTE, "costs"), _weighted_routes, judging.route),
    "short-route": Job(
        f"{_SHORT_STEPS}-step route with float costs",
        (*_ROUTE, "costs"),
        _short_routes,
        judging.route,
        times_input=False,
    ),
    "diagonal-field": Job("Diagonal field", _FIELD, partial(_fields_by, DIAGONAL), judging.field, DIAGONAL),
    "diagonal-route": Job("Diagonal route", _ROUTE, partial(_routes_by, DIAGONAL), judging.route, DIAGONAL),
    "king-route": Job("Route by king's moves", _ROUTE, partial(_routes_by, KING), judging.route, KING),
    "volume": Job("Volume field", _FIELD, lambda walls: _fields_by(STRAIGHT, stacked(walls)), judging.field),
    "weighted-volume": Job(
        f"Volume field {_WITH_COSTS}", (*_FIELD, "costs"), lambda walls: _weighted_fields(stacked(walls)), judging.field
    ),
    "clearance": Job("Clearance", ("walls",), _clearance, judging.clearance),
}
