"""JSON objects: the grids among their values, and the endpoints that stand beside them."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .._base.errors import FormatError
from .parts import find_parts
from .request import Request
from .rooms import objects as room_objects
from .selection import Choice, choose
from .statements import cell_in, legends_in, stated_in
from .table import Table
from .text import quoted
from .text_formats import parse_embedded

LONGEST = 1 << 25  # bytes
DEEPEST = 16
MOST_VALUES = 100_000  # lists and objects that are looked into

_ABOVE = re.compile(rb"(?:\s*+(?:```|//)[^\n]*+\n)++")  # a fence or comments
_SIZES = ("height", "width"), ("rows", "cols"), ("rows", "columns")
_NOT_LETTERS = re.compile("^is_?|[-_ ]")
# What a cell is, by a word that is its value, or by a key that is true in it.
_WORDS = {
    **dict.fromkeys(("wall", "blocked", "obstacle", "solid"), "1"),
    **dict.fromkeys(("path", "floor", "open", "empty", "free", "passage", "walkable", "passable"), "0"),
    **dict.fromkeys(("start", "entry", "entrance"), "S"),
    **dict.fromkeys(("goal", "end", "exit", "finish"), "G"),
}
_KIND_KEYS = "type", "kind", "value", "state"


class Found(NamedTuple):
    name: str
    rows: list[Any]  # each a list of cells, or a string
    owner: Mapping[str, Any]  # the object that holds it

    @property
    def is_narrow(self) -> bool:
        """Whether it could be a list of cells."""
        return not isinstance(self.rows[0], str) and cell_in(self.rows[0]) is not None


def parse(text: bytes, request: Request) -> Table:
    document = parsed(text)
    grids = list(_grids(document))
    grids = [grid for grid in grids if not grid.is_narrow] or [
        grid for grid in grids if all(cell in (0, 1) for row in grid.rows for cell in row)
    ]
    if not grids:
        raise FormatError("no value in the JSON is a grid: a list of rows, each a string or a list of cells")
    grid = grids[choose([Choice(grid.name, f"{len(grid.rows)} x {len(grid.rows[0])}") for grid in grids], request)]
    top = document if isinstance(document, dict) else {}
    beside = [value for value in top.values() if isinstance(value, dict)] if len(grids) == 1 else []
    owners = {id(owner): owner for owner in (*beside, top, grid.owner)}.values()
    statements = [statement for owner in owners for statement in stated_in(owner, "either")]
    statements += legends_in(grid.name, {**top, **grid.owner})
    if request.costs or not (table := room_objects.parse_if_rooms(grid.rows, request)):
        lines = [row if isinstance(row, str) else ",".join(map(_field, row)) for row in grid.rows]
        table = parse_embedded(lines, quoted(grid.name) if grid.name else "the grid", request)
    table.format, table.statements = "json", [*statements, *table.statements]
    return table


def parsed(text: bytes) -> Any:
    """A file with an object on each line is a list of them."""
    if len(text) > LONGEST:
        raise FormatError(f"a JSON object has at most {LONGEST:,} bytes; keep only its list of rows")
    start = above.end() if (above := _ABOVE.match(text)) else 0
    words = "\n" * text.count(b"\n", 0, start) + text[start:].rstrip(b"`\r\n").decode(errors="replace")
    if re.match(r"\{.*\}\r?\n\{", words):
        words = "[" + re.sub(r"\}\r?\n(?=\{)", "},\n", words) + "]"
    try:
        return json.loads(words)
    except json.JSONDecodeError as error:
        raise FormatError(f"the JSON cannot be read: {error.msg}", None, error.lineno, error.colno) from None
    except RecursionError:
        raise FormatError("the JSON is nested too deeply") from None
    except ValueError:
        raise FormatError("a number in the JSON is too long") from None


def _field(cell: Any) -> str:
    """A cell as CSV would have it."""
    if isinstance(cell, dict):
        flags = [(_WORDS.get(_NOT_LETTERS.sub("", key.lower())), value) for key, value in cell.items()]
        mark = next((word for word, value in flags if word in ("S", "G") and value is True), None)
        ground = (str(int(word) ^ (not value)) for word, value in flags if word in ("0", "1") and value in (0, 1))
        if field := mark or next(ground, None):
            return field
        cell = next((cell[key] for key in _KIND_KEYS if key in cell), cell)
    if isinstance(cell, dict | list):
        raise FormatError(f"a cell is {quoted(json.dumps(cell))}, which says neither that it is a wall nor its sides")
    return _WORDS.get(cell.lower(), re.sub("[,\r\n]", "?", cell)) if isinstance(cell, str) else str(cell)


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
    raise FormatError(f"the JSON has over {MOST_VALUES:,} values that are no grid; keep only its list of rows")


def _as_rows(value: Any, owner: Mapping[str, Any]) -> list[Any] | None:
    if isinstance(value, str):
        value = value.splitlines() if "\n" in value else _cut_to_size(value, owner)
    elif isinstance(value, dict) and len(value) > 2 and list(value) == list(map(str, range(len(value)))):
        value = list(value.values())
    if not isinstance(value, list) or not value:
        return None
    if len(value) > 2 and all(isinstance(item, dict) and len(item) == 1 for item in value):  # a row in each
        value = [row for item in value for row in item.values()]
        if not all(map(_is_row, value)):
            return None
    kinds = set(map(type, value))
    if kinds == {str} and len(value[0]) > 1:
        text = "\n".join(value).encode(errors="replace")
        return value if any(2 * (part.end - part.start) > len(text) for part in find_parts(text)) else None
    if kinds == {list}:
        if len(value[0]) < 2:
            return None
        first = value[0][0]
        if isinstance(first, dict):  # a path may be a list of cells too, which are nothing but their places
            return value if cell_in(first) is None or len(first) > 2 else None
        return value if not isinstance(first, list) or room_objects.are_lists_of_sides(value) else None
    if kinds == {dict} and room_objects.named_sides(value[0]):
        return room_objects.in_rows(value)
    return _cut_to_size(value, owner) if kinds <= {int, float, bool, str} else None


def _is_row(value: Any) -> bool:
    return "\n" not in value if isinstance(value, str) else isinstance(value, list) and list not in map(type, value)


def _cut_to_size(cells: str | list[Any], owner: Mapping[str, Any]) -> list[Any] | None:
    """The rows of a flat list or string, by the size that stands beside it."""
    for rows, cols in ((owner.get(down), owner.get(across)) for down, across in _SIZES):
        if type(rows) is int and type(cols) is int and min(rows, cols) > 1 and rows * cols == len(cells):
            return [cells[at : at + cols] for at in range(0, len(cells), cols)]
    return None
