"""What contenders are asked, and how their answers are judged. No check relies on mazefast's own searches."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._types import Cell, WallBytes
from . import textbook
from .workloads import connected_cells, connected_pairs

_TOP_COST = 9
_LARGE = 2**22  # cells; a larger grid gets fewer questions


class WrongAnswer(Exception):
    """Says what is wrong with a contender's answer."""


class Question(NamedTuple):
    arguments: tuple[Any, ...]  # of the contender's function; the walls come first
    known: Any  # what the check needs to know of the right answer


class Job(NamedTuple):
    title: str
    parameters: tuple[str, ...]
    ask: Callable[[WallBytes], list[Question]]
    judge: Callable[..., None]  # takes the answer, what is known, and the arguments

    def check(self, question: Question, answer: Any) -> None:
        """Raise `WrongAnswer` unless the answer is right."""
        self.judge(answer, question.known, *question.arguments)


def _numbers(answer: Any, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    try:
        array = np.asarray(answer)
    except (TypeError, ValueError):
        array = np.asarray(None)
    if array.dtype.kind not in "iuf" or not array.ndim:
        raise WrongAnswer(f"it gave {'None' if answer is None else type(answer).__name__}, not an array of numbers")
    if shape is not None and array.shape != shape:
        raise WrongAnswer(f"it gave an array of shape {array.shape}, not {shape}")
    return array


def _refuse(mistakes: NDArray[np.bool_], complaint: Callable[[Cell], str]) -> None:
    if mistakes.any():
        row, col = divmod(int(mistakes.argmax()), mistakes.shape[1])
        raise WrongAnswer(f"cell {row, col} {complaint((row, col))}")


def _sources(walls: WallBytes) -> list[Cell]:
    return connected_cells(walls, 1 if walls.size > _LARGE else 2)


def _judge_unreached(field: NDArray[Any], reached: NDArray[np.bool_]) -> None:
    """Any mark will do that is no distance: a negative number, NaN, or more than the farthest cell's."""
    plausible = (field >= 0) & (field <= field.max(where=reached, initial=0))
    _refuse(plausible & ~reached, lambda cell: f"is {field[cell]}, but cannot be reached")


def _ask_fields(walls: WallBytes) -> list[Question]:
    return [Question((walls, start), textbook.field(walls, start)) for start in _sources(walls)]


def _judge_field(answer: Any, right: NDArray[np.int32], walls: WallBytes, start: Cell) -> None:
    field, reached = _numbers(answer, walls.shape), right >= 0
    _refuse(reached & (field != right), lambda cell: f"is {field[cell]}, not {right[cell]}")
    _judge_unreached(field, reached)


def _ask_routes(walls: WallBytes) -> list[Question]:
    pairs = connected_pairs(walls, 4 if walls.size > _LARGE else 16)
    return [Question((walls, start, goal), textbook.field(walls, start, goal).item(*goal)) for start, goal in pairs]


def _judge_route(answer: Any, steps: int, walls: WallBytes, start: Cell, goal: Cell) -> None:
    """Any shortest route will do."""
    cells = _numbers(answer)
    if cells.shape[1:] != (2,) or not len(cells) or cells.dtype.kind == "f":
        raise WrongAnswer(f"it gave {cells.dtype} of shape {cells.shape}, not a list of (row, col) cells")
    cells = cells.astype(np.int64)
    first, last = map(tuple, cells[[0, -1]].tolist())
    if (first, last) != (start, goal):
        raise WrongAnswer(f"the route runs from {first} to {last}, not from {start} to {goal}")
    if (cells < 0).any() or (cells >= walls.shape).any() or walls[cells[:, 0], cells[:, 1]].any():
        raise WrongAnswer(f"the route from {start} to {goal} leaves the open ground")
    if (np.abs(np.diff(cells, axis=0)).sum(axis=1) != 1).any():
        raise WrongAnswer(f"the route from {start} to {goal} has a step that is not up, left, down or right")
    if len(cells) - 1 != steps:
        raise WrongAnswer(f"the route from {start} to {goal} has {len(cells) - 1} steps, not {steps}")


def _ask_components(walls: WallBytes) -> list[Question]:
    return [Question((walls,), textbook.components(walls))]


def _judge_components(answer: Any, right: NDArray[np.int32], walls: WallBytes) -> None:
    """The regions may be numbered in any order."""
    labels = _numbers(answer, walls.shape)
    _refuse((labels == 0) != (right == 0), lambda cell: f"is {labels[cell]}, but walls, and only walls, are 0")
    renumbered = np.zeros(right.max() + 1, labels.dtype)
    renumbered[right] = labels
    _refuse(renumbered[right] != labels, lambda cell: "does not have the same label as all of its region")
    if len(np.unique(renumbered)) != len(renumbered):
        raise WrongAnswer("two regions have the same label")


def _ask_weighted(walls: WallBytes) -> list[Question]:
    costs = np.random.default_rng(1).integers(1, _TOP_COST + 1, walls.shape, np.uint8)
    return [Question((walls, start, costs), textbook.field(walls, start) >= 0) for start in _sources(walls)]


def _judge_weighted(answer: Any, reached: NDArray[np.bool_], walls: WallBytes, start: Cell, costs: Any) -> None:
    """With positive costs, only the right field has each cell at its own cost above its lowest neighbour."""
    field = _numbers(answer, walls.shape)
    _refuse(reached & ~np.isfinite(field), lambda cell: f"is {field[cell]}, but can be reached")
    around = np.pad(np.where(reached, field.astype(np.float64), np.inf), 1, constant_values=np.inf)
    implied = np.minimum(
        np.minimum(around[:-2, 1:-1], around[2:, 1:-1]), np.minimum(around[1:-1, :-2], around[1:-1, 2:])
    )
    implied += costs
    implied[start] = 0
    _refuse(reached & (field != implied), lambda cell: f"is {field[cell]}, which its neighbours do not bear out")
    _judge_unreached(field, reached)


JOBS = {
    "field": Job("Distance field", ("walls", "start"), _ask_fields, _judge_field),
    "route": Job("Shortest route", ("walls", "start", "goal"), _ask_routes, _judge_route),
    "components": Job("Connected components", ("walls",), _ask_components, _judge_components),
    "weighted": Job(f"Field with costs 1 to {_TOP_COST}", ("walls", "start", "costs"), _ask_weighted, _judge_weighted),
}
