"""Reads a text that may hold several grids, or prose round one."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from .._base.errors import FormatError
from .._search.doubts import confirm
from .._values.maze import Maze
from . import text_formats
from .numeric.lines import TITLE_OR_ROW
from .request import Request
from .rooms.tables import pyamaze_header
from .selection import Choice, choose
from .statements import statements_round
from .table import Table

if TYPE_CHECKING:
    from .parts import Part

T = TypeVar("T")


def read_text(text: bytes, request: Request, finish: Callable[[Table, Request], T]) -> tuple[T, str]:
    """What `finish` makes of the text's table, and its format.

    Every reader refuses a text in which anything parts the rows, so a clean file never pays for the `parts` pass.
    """
    parts, advice = [] if request.select is None else _parts(text, request), ""
    if len(parts) < 2:
        choose([Choice("", "the whole file")], request)
        try:
            table = text_formats.parse(text, request)
            found = finish(table, request)
            if isinstance(found, Maze) and found._unsettled and found._unsettled.doubts and _parts(text, request):
                confirm(found)  # what is in doubt may be prose
            return found, table.format
        except FormatError as error:
            is_final = request.select is None and (request.literal or error.args[0] == TITLE_OR_ROW)
            if is_final or not (parts := _parts(text, request)):
                raise
            if "parts the rows" in error.args[0] and request.select is None:
                advice = ", or remove what parts them if they are one"
    request.notes, request.places = [], ()
    try:
        at = choose([part.choice(text) for part in parts], request)
    except FormatError as error:
        raise FormatError(error.args[0] + advice, None, parts[:2][-1].first_line, 1) from None
    table = _parse_part(text, parts, at, request)
    return finish(table, request), table.format


def _parts(text: bytes, request: Request) -> "list[Part]":
    """The grids of a text, unless it is all one."""
    from .parts import find_parts

    parts = [] if pyamaze_header(text) else find_parts(text, "".join(request.wall or ()))
    return parts if parts and (text[: parts[0].start].strip() or text[parts[0].end :].strip()) else []


def _parse_part(text: bytes, parts: "list[Part]", at: int, request: Request) -> Table:
    part = parts[at]
    if len(parts) == 1:
        request.note("parts", f"the grid is in {part.choice(text).facts}, and the rest is passed over", "")

    def place(error: FormatError) -> FormatError:
        indent = part.start - text.rfind(b"\n", 0, part.start) - 1 if error.line == 1 else 0
        line, column = error.line and error.line + part.first_line - 1, error.column and error.column + indent
        return FormatError(error.args[0], None, line, column)

    request.places = (place,)
    table = text_formats.parse(text[part.start : part.end], request)
    # A caption between two grids is taken to speak of the second.
    before, after = parts[at - 1].end if at else 0, len(text) if part is parts[-1] else part.end
    table.statements = [*statements_round(text, part.start, part.end, before, after), *table.statements]
    return table
