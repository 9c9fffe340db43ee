"""Judges the contenders' answers. What is right comes from the textbook searches, and never from mazefast's own."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.types import AnyCell, Cell, WallBytes
from .._datasets.judge import judged
from .._search.problem import problem_of
from .._values.moves import Moves

_FLOAT32_ROUNDING = 2.0**-24
_SLACK = 1e-5  # of a total with √2 in it, which some libraries round, or sum in float32


class WrongAnswer(Exception):
    """Says what is wrong with a contender's answer."""


def _numbers(answer: Any, shape: tuple[int, ...] | None = None, kinds: str = "iuf") -> NDArray[Any]:
    try:
        array = np.asarray(answer)
    except (TypeError, ValueError):
        array = np.asarray(None)
    if array.dtype.kind not in kinds or not array.ndim:
        raise WrongAnswer(f"it gave {'None' if answer is None else type(answer).__name__}, not an array of numbers")
    if shape is not None and array.shape != shape:
        raise WrongAnswer(f"it gave an array of shape {array.shape}, not {shape}")
    return array


def _refuse(mistakes: NDArray[np.bool_], complaint: Callable[[AnyCell], str]) -> None:
    if mistakes.any():
        cell = tuple(map(int, np.unravel_index(mistakes.argmax(), mistakes.shape)))
        raise WrongAnswer(f"cell {cell} {complaint(cell)}")


def field(answer: Any, right: NDArray[Any], moves: Moves, *_: Any) -> None:
    """Any mark will do for an unreached cell that is no distance: a negative number, NaN, or more than the farthest."""
    found, reached = _numbers(answer, right.shape), right >= 0
    if moves._is_whole:
        differs = found != right
    else:  # a total of n has at most n steps, and in float32 each of them rounds the sum
        share = _SLACK + _FLOAT32_ROUNDING * right if found.dtype == np.float32 else _SLACK
        differs = ~(np.abs(found - right) <= share * right)
    _refuse(reached & differs, lambda cell: f"is {found[cell]}, not {right[cell]:.10g}")
    plausible = (found >= 0) & (found <= found.max(where=reached, initial=0))
    _refuse(plausible & ~reached, lambda cell: f"is {found[cell]}, but cannot be reached")


def route(
    answer: Any, least: float, moves: Moves, walls: WallBytes, start: Cell, goal: Cell, costs: Any = None
) -> None:
    """By the rules of `check_routes`, so any shortest route will do."""
    cells = _numbers(answer)
    if cells.shape[1:] != (2,) or not len(cells) or cells.dtype.kind == "f":
        raise WrongAnswer(f"it gave {cells.dtype} of shape {cells.shape}, not a list of (row, col) cells")
    allowed = least if moves._is_whole else least * (1 + _SLACK)
    (verdict,) = judged([problem_of(walls, costs=costs, moves=moves)], moves, [cells], start, goal, allowed)
    if verdict == "shortest":
        return
    if verdict == "wrong-ends":
        first, last = map(tuple, cells[[0, -1]].tolist())
        raise WrongAnswer(f"the route runs from {first} to {last}, not from {start} to {goal}")
    if verdict == "longer" and moves._is_unit and costs is None:
        fault = f"has {len(cells) - 1} steps, not {least}"
    elif verdict == "longer":
        fault = f"costs more than {least:.10g}"
    elif (cells < 0).any() or (cells >= walls.shape).any() or walls[cells[:, 0], cells[:, 1]].any():
        fault = "leaves the open ground"
    else:
        fault = f"has a step that is not {'up, left, down or right' if moves._is_unit else 'to a neighbour'}"
    raise WrongAnswer(f"the route from {start} to {goal} {fault}")


def components(answer: Any, right: NDArray[np.int32], *_: Any) -> None:
    """The regions may be numbered in any order."""
    labels = _numbers(answer, right.shape)
    _refuse((labels == 0) != (right == 0), lambda cell: f"is {labels[cell]}, but walls, and only walls, are 0")
    renumbered = np.zeros(right.max() + 1, labels.dtype)
    renumbered[right] = labels
    _refuse(renumbered[right] != labels, lambda cell: "does not have the same label as all of its region")
    if len(np.unique(renumbered)) != len(renumbered):
        raise WrongAnswer("two regions have the same label")


def clearance(answer: Any, right: NDArray[np.float64], *_: Any) -> None:
    found = _numbers(answer, right.shape)
    _refuse(~(np.abs(found - right) <= _SLACK * right), lambda cell: f"is {found[cell]}, not {right[cell]:.7g}")


def inflate(answer: Any, right: NDArray[np.bool_], *_: Any) -> None:
    found = _numbers(answer, right.shape, "biuf") != 0
    _refuse(found != right, lambda cell: "is open, but too near a wall" if right[cell] else "is a wall, but is clear")
