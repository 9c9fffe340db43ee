"""`ascii`: a maze drawn with characters."""

from collections.abc import Iterator

from ..._base.errors import FormatError
from ..._values.maze import Maze
from ..request import Request
from ..table import Table
from ..text import error_at, quoted, with_plain_line_ends
from ..writing import rows_as_text
from . import captions
from .glyphs import ASCII, Glyphs, lay_out, narrowed
from .page import Lines
from .quotes import LIST_START, row_offset, unquoted, without_delimiters


def parse(text: bytes, request: Request) -> Table:
    if rows := unquoted(text):
        request.places += (
            lambda error: error_at(text, row_offset(text, error.line - 1), error.args[0]) if error.line else error,
        )
    lines = _lines(rows or text, request)
    return Table("ascii", "characters", lines.glyphs.grid, source=lines)


def _lines(text: bytes, request: Request) -> Lines:
    """One place for each character, or for each field if the lines are a spreadsheet's."""
    wall = "".join(request.wall or ())
    body = captions.whole_body(text) if request.literal else captions.find_body(text, wall)
    rows = memoryview(text)[body.start : body.end]
    lines, alphabet = (rows, ASCII) if text.isascii() else narrowed(rows)
    glyphs = Glyphs(lay_out(lines, request), alphabet)
    counts = glyphs.counts
    if "\r" in counts:
        return _lines(with_plain_line_ends(text), request)
    for character in counts:
        if character == "\ufffd":
            raise _undecodable(text, body)
        if not character.isprintable() and character not in "\t\N{IDEOGRAPHIC SPACE}":
            place = max(text.find(character.encode(), body.start), body.start)
            raise error_at(text, place, f"{quoted(character)} cannot be part of a maze")
    if any(c in counts for c in "[{\"'") and (listed := LIST_START.search(text, body.start, body.end)):
        raise error_at(text, listed.start(), "this is source code, and no whole list of rows can be found in it")
    if fields := any(c in counts for c in ",;\t") and without_delimiters(bytes(lines)):
        lines, glyphs = fields, Glyphs(lay_out(fields, request), alphabet)
    captions.refuse_second_size_line(text, body, glyphs.counts, wall)
    return Lines(text, body.start, body.end, lines, glyphs, body.size_lines, bool(fields))


def _undecodable(text: bytes, body: captions.Body) -> FormatError:
    try:
        text[body.start : body.end].decode()
    except UnicodeDecodeError as error:
        return error_at(text, body.start + error.start, "the text is not UTF-8; save it as that")
    return error_at(text, text.find("\ufffd".encode(), body.start), "a character was lost when the file was converted")


def write(maze: Maze) -> Iterator[bytes]:
    marks = {cell: letter for cell, letter in ((maze.goal, ord("G")), (maze.start, ord("S"))) if cell}
    return rows_as_text(maze._bytes, b".#", marks=marks)
