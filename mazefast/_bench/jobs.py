"""What contenders are asked."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.types import AnyCell, Cell, WallBytes
from .._values.moves import STRAIGHT, Moves
from . import judging, textbook
from .workloads import connected_cells, connected_pairs, hills, stacked

# The other libraries all cut corners, and some know no length for a diagonal step but 1.
DIAGONAL = Moves(diagonal=True, corners="cut")
KING = Moves(diagonal=True, corners="cut", diagonal_length=1)
RASTER = Moves(diagonal=True, corners="cut", average=True)  # as GIS programs have it
AXIAL, OFFSET = Moves(hexagonal="axial"), Moves(hexagonal="odd-r")  # tcod is quickest on one; w9 has only the other

_TOP_COST, _SHORT_STEPS = 9, 10
_RADII = 2, 6
_HILL_METRES, _CELL_METRES = 600, 30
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
    extra: str | None = None  # of mazefast, that it needs; which is also a module's name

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


def _cost_distances(walls: WallBytes) -> list[Question]:
    costs = 1 + (_TOP_COST - 1) * hills(walls.shape)
    return [Question((walls, at, costs), textbook.totals(walls, at, RASTER, costs)) for at in _sources(walls)]


def _slope_fields(walls: WallBytes) -> list[Question]:
    """The time of each step by Tobler's hiking function, in whole seconds, as tcod takes no others."""
    heights, seconds = _HILL_METRES * hills(walls.shape), {}
    for step in textbook.steps_of(KING, 2):
        metres = _CELL_METRES * math.hypot(*step)
        slopes = ((np.roll(heights, np.negative(step), (0, 1)) - heights) / metres).clip(-1, 1)
        seconds[step] = (0.6 * metres * np.exp(3.5 * np.abs(slopes + 0.05))).round().astype(np.int32)
    return [Question((walls, at, seconds), textbook.totals(walls, at, KING, seconds)) for at in _sources(walls)]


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


def _inflations(walls: WallBytes) -> list[Question]:
    return [Question((walls, radius), textbook.inflate(walls, radius)) for radius in _RADII]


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
    "hexagon-field": Job("Field on hexagons", _FIELD, partial(_fields_by, AXIAL), judging.field, AXIAL),
    "hexagon-route": Job("Route on hexagons", _ROUTE, partial(_routes_by, OFFSET), judging.route, OFFSET),
    "slope-field": Job("Walking time over slopes", (*_FIELD, "costs"), _slope_fields, judging.field, KING),
    "cost-distance": Job("Cost distance", (*_FIELD, "costs"), _cost_distances, judging.field, RASTER),
    "chunked": Job("Cost distance in chunks", (*_FIELD, "costs"), _cost_distances, judging.field, RASTER, extra="dask"),
    "volume": Job("Volume field", _FIELD, lambda walls: _fields_by(STRAIGHT, stacked(walls)), judging.field),
    "weighted-volume": Job(
        f"Volume field {_WITH_COSTS}", (*_FIELD, "costs"), lambda walls: _weighted_fields(stacked(walls)), judging.field
    ),
    "clearance": Job("Clearance", ("walls",), _clearance, judging.clearance),
    "inflate": Job("Walls thickened by a disc", ("walls", "radius"), _inflations, judging.inflate),
}
