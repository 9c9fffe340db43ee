"""JSON objects: the grids among their values, and the endpoints that stand beside them."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .._errors import FormatError
from .._maze import Maze
from .parts import find_parts
from .request import Request
from .selection import Choice, choose
from .statements import stated_in
from .text import quoted
from .text_formats import read_embedded

LONGEST = 1 << 25  # bytes
DEEPEST = 16
MOST_VALUES = 100_000  # lists and objects that are looked into

_OPENING = re.compile(rb'\s*+(?:(?:\[\s*+)*+\{\s*+(?:\}|"[^"]*+"\s*:)|(?:\[\s*+){3})')
_SIZES = ("height", "width"), ("rows", "cols"), ("rows", "columns")


class Found(NamedTuple):
    name: str
    rows: list[Any]  # each a list of values, or a string
    owner: Mapping[str, Any]  # the object that holds it

    @property
    def is_narrow(self) -> bool:
        """Whether it could be a list of cells."""
        return len(self.rows[0]) == 2 and not isinstance(self.rows[0], str)


def is_object(text: bytes) -> bool:
    """Whether this is JSON with more to it than one list of rows."""
    return _OPENING.match(text) is not None


def read(text: bytes, format: str | None, request: Request) -> Maze:
    document = _parsed(text)
    grids = list(_grids(document))
    grids = [grid for grid in grids if not grid.is_narrow] or [
        grid for grid in grids if all(cell in (0, 1) for row in grid.rows for cell in row)
    ]
    if not grids:
        raise FormatError("no value in the JSON is a grid: a list of rows, each a string or a list of numbers")
    grid = grids[choose([Choice(grid.name, f"{len(grid.rows)} x {len(grid.rows[0])}") for grid in grids], request)]
    for owner in document if isinstance(document, dict) else {}, grid.owner:
        request.statements += stated_in(owner, "either")
    lines = [row if isinstance(row, str) else ",".join(map(_field, row)) for row in grid.rows]
    return read_embedded(lines, quoted(grid.name) if grid.name else "the grid", format, request)


def _parsed(text: bytes) -> Any:
    if len(text) > LONGEST:
        raise FormatError(f"a JSON object has at most {LONGEST:,} bytes; keep only its list of rows")
    try:
        return json.loads(text.decode(errors="replace"))
    except json.JSONDecodeError as error:
        raise FormatError(f"the JSON cannot be read: {error.msg}", None, error.lineno, error.colno) from None
    except RecursionError:
        raise FormatError("the JSON is nested too deeply") from None
    except ValueError:
        raise FormatError("a number in the JSON is too long") from None


def _field(value: Any) -> str:
    return str(value) if value != "," else "?"


def _grids(document: Any) -> Iterator[Found]:
    """In the order of the file. A grid is named by its key, or else by the nearest key above it."""
    waiting: list[tuple[Any, str, Mapping[str, Any], int]] = [(document, "", {}, 0)]
    for _ in range(MOST_VALUES):
        if not waiting:
            return
        value, name, owner, depth = waiting.pop()
        if rows := _as_rows(value, owner):
            label = owner.get("name")
            yield Found(label if isinstance(label, str) and owner is not document else name, rows, owner)
        elif depth < DEEPEST and isinstance(value, dict | list):
            items = value.items() if isinstance(value, dict) else ((name, item) for item in value)
            holder = value if isinstance(value, dict) else owner
            inner = [(item, key, holder, depth + 1) for key, item in items if isinstance(item, dict | list | str)]
            waiting += reversed(inner)
    raise FormatError(f"the JSON has over {MOST_VALUES:,} values that are no grid; cells that are objects are not read")


def _as_rows(value: Any, owner: Mapping[str, Any]) -> list[Any] | None:
    if isinstance(value, str):
        value = value.splitlines()
    if not isinstance(value, list) or not value:
        return None
    kinds = set(map(type, value))
    if kinds == {str}:
        text = "\n".join(value).encode(errors="replace")
        return value if any(2 * (part.end - part.start) > len(text) for part in find_parts(text)) else None
    if kinds == {list}:
        is_flat = not {dict, list} & {type(cell) for row in value for cell in row}
        return value if is_flat and len(value[0]) > 1 else None
    for rows, cols in ((owner.get(down), owner.get(across)) for down, across in _SIZES):
        if (
            kinds <= {int, float, bool}
            and type(rows) is type(cols) is int
            and min(rows, cols) > 1
            and rows * cols == len(value)
        ):
            return [value[at : at + cols] for at in range(0, len(value), cols)]
    return None
