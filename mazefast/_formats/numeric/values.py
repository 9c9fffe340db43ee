"""The `alphabet` and `marks` passes of numbers: 0 and 1 in any notation, the walls that the caller lists, marks."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from ..._base.errors import FormatError
from ..._base.types import Cell, WallBytes
from ..._native import tuned
from ..marks import MARK_LETTERS, Marks, find_marks
from ..request import Request
from ..text import quoted, tallied

Value: TypeAlias = float | str

# "01" is no number: a separator has gone missing.
NUMBER = r"[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMBER = re.compile(NUMBER)
_TRUTHS = {"false": 0.0, "true": 1.0}
_COLLECTIBLE = "C"  # floor, between the P and the E of a so_long map


class Token(NamedTuple):
    """One way in which the file writes a cell, other than 0 and 1. The first has code 2, the next 3, and so on."""

    text: bytes
    offset: int  # of its first use
    uses: int


def value_of(token: str) -> Value:
    return float(token) if _NUMBER.fullmatch(token) else _TRUTHS.get(token.lower(), token)


def is_stray(token: bytes) -> bool:
    """Whether a token is no number, and cannot be a mark."""
    value = value_of(token.decode(errors="replace"))
    return isinstance(value, str) and value not in MARK_LETTERS and value != _COLLECTIBLE


def listed_walls(wall: tuple[str, ...], values: list[Value]) -> set[Value]:
    listed = named_values(wall)
    if not any(isinstance(value, float) or value in values for value in listed):
        raise FormatError(f"the cells are numbers, and --wall {quoted(','.join(wall))} lists none")
    return listed


def named_values(wall: tuple[str, ...] | None) -> set[Value]:
    return {value_of(word) for item in wall or () for word in re.split(r"[,;\s]+", item) if word}


def decode(
    codes: WallBytes, tokens: list[Token], request: Request, error_at: Callable[[int, str], FormatError]
) -> Marks | None:
    """Turns the codes of `number_rows.scan` into walls, in place, and returns the marks if there are any."""
    values = [0.0, 1.0, *(value_of(token.text.decode(errors="replace")) for token in tokens)]
    walls: set[Value] = {1.0} if request.wall is None else listed_walls(request.wall, values)
    others: Counter[Value] = Counter()
    for value, token in zip(values[2:], tokens, strict=True):
        if value not in (0, 1) and value not in walls:
            others[value] += token.uses

    def cells_of(value: Value) -> list[Cell]:
        return [divmod(place, codes.shape[1]) for place in np.flatnonzero(codes == values.index(value)).tolist()]

    marks = _letter_marks(others, cells_of) or _number_marks(codes, values, walls, others, cells_of, request)
    if request.wall is not None:  # any other number is open, and so is any word once the walls are words
        others = Counter({v: n for v, n in others.items() if isinstance(v, str) and walls <= _numbers(walls)})
    if others:
        stray = next((value for value in others if isinstance(value, str)), next(iter(others)))
        raise error_at(tokens[values.index(stray) - 2].offset, _objection(stray, _counts(codes, values), request))
    tuned.formats.select(codes, bytes(code for code, value in enumerate(values) if value in walls), codes)
    return marks


def _numbers(values: set[Value]) -> set[float]:
    return {value for value in values if isinstance(value, float)}


def _letter_marks(others: Counter[Value], cells_of: Callable[[Value], list[Cell]]) -> Marks | None:
    """A start and its goals, which leave `others`. Only S, E and G are marks on their own."""
    marks = find_marks({value: n for value, n in others.items() if isinstance(value, str) and value != "."}, cells_of)
    if marks is None or marks.start_doubt or marks.goal_doubt:
        return None
    if not (marks.starts and marks.goals) and (marks.letters not in "SEG" or len(marks.goals) > 1 or len(others) > 1):
        return None
    for letter in marks.letters + _COLLECTIBLE * (marks.letters == "PE"):
        del others[letter]
    return marks


def _number_marks(
    codes: WallBytes,
    values: list[Value],
    walls: set[Value],
    others: Counter[Value],
    cells_of: Callable[[Value], list[Cell]],
    request: Request,
) -> Marks | None:
    """Two numbers that occur once each, which leave `others`. Where 1 is no wall, it may be one of them."""
    singles = [value for value, count in others.items() if count == 1 and isinstance(value, float)]
    if len(singles) == 1 and 1.0 not in walls and values.count(1.0) == np.count_nonzero(codes == 1) == 1:
        singles.append(1.0)
    if len(singles) != 2 or request.literal:
        return None
    start, goal = sorted(singles)
    del others[start], others[goal]
    note_marks(start, goal, request)
    return Marks(cells_of(start), cells_of(goal))


def note_marks(start: float, goal: float, request: Request) -> None:
    what = f"{start:g} is the start and {goal:g} the goal, as each occurs once"
    request.note("marks", what, "--wall makes them walls")


def _counts(codes: WallBytes, values: list[Value]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for code, count in tuned.formats.census(codes)[0].items():
        counts[_shown(values[code])] += count
    return counts


def _shown(value: Value) -> str:
    return quoted(value) if isinstance(value, str) else f"{value:.15g}"


def _objection(value: Value, counts: Counter[str], request: Request) -> str:
    shown = _shown(value)
    if isinstance(value, float):
        what = "0 or 1" if request.literal else "0, 1 or one of a pair of marks"
        return f"{shown} is not {what}; the cells are {tallied(counts)}: list those that are walls with --wall"
    objection = f"{shown} is not a number or one of a pair of marks"
    if len(value) > 1:
        return objection
    advice = (
        "--from ascii leaves it open" if request.wall else "list the walls with --wall, and if it is none, --from ascii"
    )
    return f"{objection}; the cells are {tallied(counts)}: {advice}"
