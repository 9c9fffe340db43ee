"""`ascii`: a maze drawn with characters. It is parsed into a grid of them, which then goes through `PASSES`."""

from collections.abc import Iterator

import numpy as np

from ..._base.errors import FormatError
from ..._values.maze import Maze
from ..ends import Hints, marked_ends, unmarked_ends
from ..infer.endpoints import Ends, assemble
from ..request import Request
from ..text import SMALL, error_at, quoted, with_plain_line_ends
from ..writing import rows_as_text
from . import alphabet, captions, cell_widths, layout, outside
from .doubts import judge_doubts
from .glyphs import ASCII, narrowed
from .page import Page
from .quotes import LIST_START, row_offset, unquoted, without_delimiters

PASSES = (
    layout.expand_tabs,
    layout.restore_first_indent,
    layout.blank_labels,
    layout.refuse_rules,
    layout.judge_empty_lines,
    cell_widths.reduce_drawing,
    alphabet.tell_walls,
    cell_widths.join_pairs,
    alphabet.tell_marks,
    outside.close_outside,
)
LITERAL_PASSES = alphabet.literal_walls, alphabet.tell_marks

_WALL_BYTES = bytes(byte == ord("#") for byte in range(256))


def read(text: bytes, request: Request) -> Maze:
    quoted_rows = unquoted(text)
    try:
        return _read_rows(quoted_rows or text, request)
    except FormatError as error:
        if quoted_rows and error.line:
            raise error_at(text, row_offset(text, error.line - 1), error.args[0]) from None
        raise


def _read_rows(text: bytes, request: Request) -> Maze:
    body = captions.whole_body(text) if request.literal else captions.find_body(text, "".join(request.wall or ()))
    page = _parsed(Page(text, request, body.start, body.end))
    if "\r" in page.glyphs.counts:
        return _read_rows(with_plain_line_ends(text), request)
    captions.refuse_second_size_line(text, body, page.glyphs.counts, page.given_walls)
    for step in LITERAL_PASSES if request.literal else PASSES:
        step(page)
    request.check_size(*page.walls.shape)
    captions.read_captions(text, body, page.shapes, request)
    maze = assemble(page.walls, *_endpoints(page))
    judge_doubts(page, maze)
    return maze


def _parsed(page: Page) -> Page:
    """One place for each character, or for each field if the lines are a spreadsheet's."""
    rows = memoryview(page.text)[page.start : page.end]
    page.set_lines(*((rows, ASCII) if page.text.isascii() else narrowed(rows)))
    counts = page.glyphs.counts
    for character in counts:
        if character == "\ufffd":
            raise _undecodable(page)
        if not character.isprintable() and character not in "\t\r\N{IDEOGRAPHIC SPACE}":
            raise page.error(character, f"{quoted(character)} cannot be part of a maze")
    if any(c in counts for c in "[{\"'") and (listed := LIST_START.search(page.text, page.start, page.end)):
        raise error_at(page.text, listed.start(), "this is source code, and no whole list of rows can be found in it")
    if "\r" not in counts and any(c in counts for c in ",;\t") and (fields := without_delimiters(bytes(page.lines))):
        page.set_lines(fields)
        page.has_fields = True
    return page


def _undecodable(page: Page) -> FormatError:
    try:
        page.text[page.start : page.end].decode()
    except UnicodeDecodeError as error:
        return error_at(page.text, page.start + error.start, "the text is not UTF-8; save it as that")
    return page.error("\ufffd", "a character was lost when the file was converted")


def _endpoints(page: Page) -> Ends:
    marks, request = page.marks, page.request
    known = page.wall_characters + " ." + (marks.letters if marks else "")
    lone = {c: page.glyphs.cells(c)[0] for c, count in page.glyphs.counts.items() if count == 1 and c not in known}
    hints = Hints(page.gaps, {c: cell for c, cell in lone.items() if not page.walls.item(cell)})
    if marks:
        return marked_ends(page.walls, request, marks, hints)
    if page.walls.shape != page.shapes[0]:  # coordinates beside the maze may count characters, rooms or cells
        request.statements[:] = [statement._replace(order="") for statement in request.statements if statement.end]
    return unmarked_ends(page.walls, request, page.gap_ends, hints)


def read_plain(data: bytes, request: Request) -> tuple[Maze, str] | None:
    """A short cut for a small file as `write` makes it, or None for any other. It gives what `read` would."""
    if len(data) >= SMALL or request.wall is not None or data.translate(None, b"#.\n") not in (b"SG", b"GS"):
        return None
    cols, rows = data.find(b"\n"), data.count(b"\n")
    if data[cols :: cols + 1 or 1] != b"\n" * rows or len(data) != rows * (cols + 1) or rows * cols > request.max_cells:
        return None
    walls = np.frombuffer(data.translate(_WALL_BYTES, b"\n"), np.uint8).reshape(rows, cols)
    return assemble(walls, divmod(data.find(b"S"), cols + 1), divmod(data.find(b"G"), cols + 1)), "ascii"


def write(maze: Maze) -> Iterator[bytes]:
    marks = {cell: letter for cell, letter in ((maze.goal, ord("G")), (maze.start, ord("S"))) if cell}
    return rows_as_text(maze._bytes, b".#", marks=marks)


def kept_ends(maze: Maze) -> Ends:
    """One cell has room for one mark."""
    return maze.start, None if maze.goal == maze.start else maze.goal
