"""What the values in a grid of numbers mean: 0 and 1 in any spelling, the walls that the caller lists, two marks."""

import re
from collections import Counter
from collections.abc import Callable
from typing import TypeAlias

from ..._errors import FormatError
from ..._native import tuned
from ..._types import WallBytes
from ..infer.endpoints import MARK_PAIRS, Ends
from ..request import Request
from ..text import quoted

Value: TypeAlias = float | str
Spelling: TypeAlias = tuple[bytes, int, int]  # with its first offset and its count

# "01" is no number: a separator has gone missing.
NUMBER = r"[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMBER = re.compile(NUMBER)
_TRUTHS = {"false": 0.0, "true": 1.0}


def value_of(spelling: str) -> Value:
    return float(spelling) if _NUMBER.fullmatch(spelling) else _TRUTHS.get(spelling.lower(), spelling)


def is_stray(spelling: bytes) -> bool:
    """Whether a spelling is no number, and cannot be a mark."""
    value = value_of(spelling.decode(errors="replace"))
    return isinstance(value, str) and value.upper() not in {*MARK_PAIRS, *"".join(MARK_PAIRS.values())}


def decode(
    codes: WallBytes, spellings: list[Spelling], request: Request, error_at: Callable[[int, str], FormatError]
) -> Ends | None:
    """Turns the codes of `number_rows.scan` into walls, in place, and returns the marked endpoints if there are any."""
    values = [0.0, 1.0, *(value_of(spelling.decode(errors="replace")) for spelling, _, _ in spellings)]
    walls = {1.0} if request.wall is None else listed_walls(request.wall, values)
    others: Counter[Value] = Counter()
    for value, (_, _, count) in zip(values[2:], spellings, strict=True):
        if value not in (0, 1) and value not in walls:
            others[value] += count
    marks = _marks([value for value, count in others.items() if count == 1])

    strays = [value for value in others if value not in marks]
    if request.wall is not None:
        strays = [value for value in strays if isinstance(value, str) and all(isinstance(w, float) for w in walls)]
    if strays:
        stray = next((value for value in strays if isinstance(value, str)), strays[0])
        spelling, offset, _ = spellings[values.index(stray) - 2]
        raise error_at(offset, _objection(stray, quoted(spelling)))

    cells = [divmod(int((codes == values.index(mark)).argmax()), codes.shape[1]) for mark in marks]
    tuned.byte_grids.select(codes, bytes(code for code, value in enumerate(values) if value in walls), codes)
    return (cells[0], cells[1]) if cells else None


def listed_walls(wall: tuple[str, ...], values: list[Value]) -> set[Value]:
    listed = {value_of(word) for item in wall for word in re.split(r"[,;\s]+", item) if word}
    if not any(isinstance(value, float) or value in values for value in listed):
        raise FormatError(f"the cells are numbers, and --wall {quoted(','.join(wall))} lists none")
    return listed


def _marks(singles: list[Value]) -> list[Value]:
    """The start and the goal among the values that occur once, or nothing."""
    numbers = sorted(value for value in singles if isinstance(value, float))
    words = [value for value in singles if isinstance(value, str)]
    if len(words) == 2:
        for start, goal in (words, words[::-1]):
            if len(goal) == 1 and goal.upper() in MARK_PAIRS.get(start.upper(), ""):
                return [start, goal]
    return [*numbers] if len(numbers) == 2 else []


def _objection(value: Value, shown: str) -> str:
    if isinstance(value, float):
        return (
            f"{shown} is not 0, 1 or one of a pair of marks; list the values that are walls, as in --wall 1,{value:g}"
        )
    advice = "; if it is a wall, list it in --wall, and if each character is a cell, use --from ascii --wall 1"
    return f"{shown} is not a number or one of a pair of marks{'' if value[1:] else advice}"
