"""What a file says beside its grid of its endpoints, and of 0 as its wall: in captions, or under keys."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from .._base.types import Cell
from .table import Statement
from .text import quoted

MOST_STATEMENTS = 8
MOST_KEYS = 100  # of an object, that are searched for a legend
NOWHERE = -1, -1  # the numbers of a statement that cannot be made out, and so contradicts any guess

_START = "start|entry|entrance|begin|source|src|player|agent|robot"
_GOAL = "goal|end|exit|finish|target|dest|destination|dst"
_NUMBER = r"(0|[1-9]\d{0,8})"
_AXIS = r"(?:(?:x|y|row|col|column)[ =:]{0,3})?"
_NAMED = (
    rf"(?i)\b(?:(?P<start>{_START})|{_GOAL})(?:[ _]?(?:position|point|pos|cell|is|at)){{0,2}}".encode()
    + rf"""["']?[ \t:=(\[{{]{{1,9}}{_AXIS}(\d{{1,9}})[ \t,;]{{1,9}}{_AXIS}(\d{{1,9}})\)?""".encode()
)
# `3,4` or `(3, 4)` anywhere, and `3 4` on a line with little else.
_UNNAMED = (
    rf"(?m)(?<![\d,.])(?<!\d, )\(?{_NUMBER}, ?{_NUMBER}(?!, ?\d|[\d.]\d|\d)\)?".encode()
    + rb"|^[ \t]*+(?:[A-Z][ :=]++)?\d{1,9}(?:[ \t]++\d{1,9}){1,5}[ \t\r]*+$"
)
_END_KEY = (
    rf"(?i)(?:(?P<start>{_START}|from)|{_GOAL}|to)s?(?:[-_ ]?(?:start|position|point|pos|cell|node|coords?|index))?"
    r"[-_ ]?(?P<axis>x|y|r|c|row|col|column)?"
)
# `0 = wall`, `0s are obstacles` or `wall: 0`, and not `path = 0 - wall = 1`. A count such as `walls: 0` is none.
_ZERO_IS_WALL = (
    rb"""(?i)(?<![\w.=:])(?<![=:] )0s?["']? ?(?:[=:-]>?|is|are|means|for|represents?|denotes?) ?(?:an? )?["']?"""
    rb"""(?:wall|obstacle|blocked)s?\b(?! ?[=:])|\bwall(?:_?value)?["']? ?[=:] ?0(?![.,]\d|\w)"""
)
_OPEN_CELLS = r"(?i)(?:is_?)?(?:free|open|passable|walkable|traversable|navigable)(?:_?(?:space|mask|cells))?"
_AXES = ("row", "col"), ("row", "column"), ("r", "c"), ("i", "j"), ("y", "x")
_PAIR = re.compile(r"[(\[]?(\d{1,9}), ?(\d{1,9})[)\]]?")


def statements_round(text: bytes, start: int, end: int, first: int = 0, last: int | None = None) -> list[Statement]:
    """What the captions in text[first:start] and text[end:last] say, such as `start = (0, 2)` or a line `0 2`."""

    def find(pattern: bytes) -> Iterator[re.Match[bytes]]:
        search = re.compile(pattern).finditer
        return islice(chain(search(text, first, start), search(text, end, last or len(text))), MOST_STATEMENTS)

    statements = [Statement("wall", NOWHERE, line_says(text, found.start(), found[0])) for found in find(_ZERO_IS_WALL)]
    for pattern in _NAMED, _UNNAMED:
        for found in find(pattern):
            name = "" if pattern is _UNNAMED else "start" if found["start"] else "goal"
            numbers = list(map(int, re.findall(rb"\d+", found[0])))
            pairs = zip(numbers[::2], numbers[1::2], strict=True) if len(numbers) % 2 == 0 else ()
            statements += [Statement(name, pair, line_says(text, found.start(), found[0])) for pair in pairs]
    return statements


def legends_in(name: str, beside: Mapping[str, Any]) -> Iterator[Statement]:
    """The same for a grid under a key: `"passable"`, or one that has `"wall": 0` or a legend beside it."""
    if re.fullmatch(_OPEN_CELLS, name):
        yield Statement("wall", NOWHERE, f"the grid is named {quoted(name)}")
    scopes = beside, *(value for value in beside.values() if isinstance(value, dict))
    for key, value in (item for scope in scopes for item in islice(scope.items(), MOST_KEYS)):
        if type(value) in (int, str) and re.fullmatch(_ZERO_IS_WALL, f"{key}: {value}".encode(errors="replace")):
            yield Statement("wall", NOWHERE, f"{quoted(key)} is {value!r}")


def line_says(text: bytes, offset: int, words: bytes) -> str:
    line = text.count(b"\n", 0, offset) + 1
    return f"line {line} says {quoted(words.strip())}"


def stated_in(values: Mapping[str, Any], order: str) -> Iterator[Statement]:
    """The cells under keys such as `start`, `goal_pos` or `end_x`, and under others. `order` is that of a bare pair."""
    axes: dict[str, dict[str, Any]] = {"start": {}, "goal": {}}
    for key, value in values.items():
        named = re.fullmatch(_END_KEY, key)
        end = "" if not named else "start" if named["start"] else "goal"
        if named and named["axis"]:
            axes[end][named["axis"].lower()] = value
        elif cell := cell_in(value):
            source = f"{quoted(key)} is {cell}"
            yield Statement(end, cell, source, end and ("row, col" if isinstance(value, dict) else order))
        elif end and (type(value) is int or (value and isinstance(value, list))):
            yield Statement(end, NOWHERE, f"{quoted(key)} is no one pair of numbers")
    for end, given in axes.items():
        if cell := cell_in(given):
            yield Statement(end, cell, f"the {end} is {cell}", "row, col")


def cell_in(value: Any) -> Cell | None:
    """The two whole numbers of `[1, 2]`, `[[1, 2]]` or `"1,2"` as they stand, and of an object as row and column."""
    if isinstance(value, dict):
        value = next(([value[down], value[across]] for down, across in _AXES if down in value and across in value), 0)
    elif isinstance(value, str) and (pair := _PAIR.fullmatch(value)):
        return int(pair[1]), int(pair[2])
    elif isinstance(value, list) and len(value) == 1:
        value = value[0]
    is_pair = isinstance(value, list) and len(value) == 2 and all(map(_is_whole, value))
    return (int(value[0]), int(value[1])) if is_pair else None


def _is_whole(number: Any) -> bool:
    if isinstance(number, str):
        return number.isdecimal() and len(number) < 10
    return type(number) in (int, float) and number % 1 == 0
