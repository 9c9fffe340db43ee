"""What a file says of its endpoints beside its grid: in captions, or under keys."""

import re
from collections.abc import Mapping
from itertools import chain, islice
from typing import Any

from .request import Request, Statement
from .text import quoted

MOST_STATEMENTS = 8

_START, _GOAL = "start|entry|entrance|begin|source", "goal|end|exit|finish|target"
_STATED = re.compile(
    rf"(?i)\b(?:(?P<start>{_START})|{_GOAL})(?:[ _]?(?:position|point|pos|cell|at))?".encode()
    + rb"""["']?[ \t:=(\[{]{1,9}(\d{1,9})[ \t,;]{1,9}(\d{1,9})\)?"""
)
_END_KEY = re.compile(
    rf"(?i)(?:(?P<start>{_START})|{_GOAL})(?:[-_ ]?(?:position|point|pos|cell|node|coords?))?"
    r"[-_ ]?(?P<axis>x|y|r|c|row|col|column)?"
)
_AXES = ("row", "col"), ("row", "column"), ("r", "c"), ("y", "x")


def collect_statements(text: bytes, start: int, end: int, request: Request) -> None:
    """Keep what the captions round text[start:end] say of the endpoints, such as `start = (0, 2)`."""
    for found in islice(chain(_STATED.finditer(text, 0, start), _STATED.finditer(text, end)), MOST_STATEMENTS):
        line = request.lines_above + text.count(b"\n", 0, found.start()) + 1
        numbers = int(found[2]), int(found[3])
        source = f"line {line} says {quoted(found[0])}"
        request.statements.append(Statement("start" if found["start"] else "goal", numbers, source))


def stated_in(values: Mapping[str, Any], order: str) -> list[Statement]:
    """The endpoints under keys such as `start`, `goal_pos` or `end_x`. `order` is that of a bare pair."""
    statements: list[Statement] = []
    axes: dict[str, dict[str, Any]] = {"start": {}, "goal": {}}
    for key, value in values.items():
        if named := _END_KEY.fullmatch(key):
            end = "start" if named["start"] else "goal"
            if named["axis"] or isinstance(value, dict):
                axes[end] |= {named["axis"].lower(): value} if named["axis"] else value
            elif isinstance(value, list) and list(map(type, value)) == [int, int]:
                statements.append(
                    Statement(end, (value[0], value[1]), f"{quoted(key)} is {quoted(str(value))[1:-1]}", order)
                )
    for end, given in axes.items():
        for down, across in _AXES:
            if type(given.get(down)) is type(given.get(across)) is int:
                source = f"the {end} has {down} {given[down]} and {across} {given[across]}"
                statements.append(Statement(end, (given[down], given[across]), source, "row, col"))
    return statements
