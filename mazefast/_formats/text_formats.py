"""Parses a text that is rows of cells, wherever it came from: a file, a sheet, or a value in a JSON object."""

import re
from itertools import islice

from .._base.errors import FormatError
from .ascii import characters
from .ascii.quotes import unquoted
from .numeric import brackets, numbers
from .numeric.lines import DIGITS, SEPARATORS, is_caption, share_of_cells, without_captions
from .request import Request
from .rooms import reader as rooms
from .table import Table
from .text import glance, lines_from, quoted
from .wrapping import unwrapped

SAMPLE = 256
_PARSERS = {
    "matrix": numbers.parse,
    "csv": numbers.parse,
    "json": brackets.parse,
    "ascii": characters.parse,
    "rooms": rooms.parse,
}
_ROW_ENDS = b"\\n", b";", b"/"
_ONE_VALUE = re.compile(rb"""(?i)[\s"']*(?:\d[.,]\d+(?:e[-+]\d+)?|true|false|\d)[\s"']*""")
_DIGITS_AND_SEPARATORS = DIGITS + SEPARATORS
_IN_NUMBER_LISTS = _DIGITS_AND_SEPARATORS + b"[]{}"
_SO_LONG = b"01CEP\r\n"
_NUMERIC = re.compile(rb"(?i)[0-9]|true|false")
_NESTED = re.compile(rb'\s*(?:\[\s*[\["\d]|\[\s*\]\s*\Z|\{\s*["{}]|[\[(]\s*\(\s*\d)')
# Walls drawn with one digit, on a floor of blanks or dots.
_DIGIT_WALL = re.compile(rb"(?m)^ *([0-9])\1\1")
_LETTER_WALL = re.compile(rb"XXX|xxx|WWW(?!\.)|www(?!\.)")  # which is no word
_DRAWN_FLOOR = re.compile(rb"[0-9A-Za-z][ .]+[0-9A-Za-z]")


def parse(text: bytes, request: Request) -> Table:
    """The passes `rows` and `wrapping` come first, as they say which of the text is cells."""
    format = request.format
    if request.costs:
        is_list = brackets.OPENING.match(text, without_captions(text)[0])
        format = format or ("json" if is_list else _separated_format(text))
    elif not request.literal:
        text = unwrapped(text, request) if text.find(b"\n", 0, -2) >= 0 else _with_rows_split(text, request)
    if format is None and (table := rooms.parse_if_rooms(text, request)):
        return table
    format = format or _grid_format(text)
    table = _PARSERS[format](text, request)
    table.format = format
    return table


def parse_embedded(lines: list[str], where: str, request: Request, first_row: int = 1) -> Table:
    """The table of a sheet or a JSON value. `where` names it in errors, whose lines would be those of no file."""

    def place(error: FormatError) -> FormatError:
        return FormatError(f"{where}{f', row {first_row + error.line - 1}' if error.line else ''}: {error.args[0]}")

    request.places += (place,)
    request.format = request.format if request.format in ("matrix", "csv", "ascii", "rooms") else None
    return parse("\n".join(lines).encode(errors="replace"), request)


def _with_rows_split(line: bytes, request: Request) -> bytes:
    """`#S#/#.#/#G#`: a maze on one line, in which something parts three or more rows of the same length."""
    for row_end in _ROW_ENDS:
        width = line.find(row_end)
        if width > 2 and not _ONE_VALUE.fullmatch(line, 0, width) and not line.startswith((b"[", b"{")):
            rows = line.rstrip(b"\r\n").removesuffix(row_end).split(row_end)
            if len(rows) > 2 and set(map(len, rows)) == {width}:
                request.note("rows", f"the file is one line, in which {quoted(row_end)} ends each row")
                return b"\n".join(rows)
    return line


def _grid_format(text: bytes) -> str:
    """The format of a text that is rows of cells."""
    half = len(text) // 2
    inner = text if half < 2 * SAMPLE else text[half : half + SAMPLE] + b"\n" + text[-SAMPLE:]
    if inner.translate(None, _DIGITS_AND_SEPARATORS):
        if inner.translate(None, _IN_NUMBER_LISTS) and (rows := unquoted(text)) and _grid_format(rows) == "ascii":
            return "ascii"
        if _NESTED.match(text, 0, 16 * SAMPLE):
            return "json"
        if not inner.translate(None, _SO_LONG) and b"1" in inner:
            return "matrix"
        if not _NUMERIC.search(inner) or not _mostly_numbers(text):
            return "ascii"
        if brackets.OPENING.match(text, without_captions(text)[0]):
            return "json"
    if _is_drawn_with_a_digit(text, inner):
        return "ascii"
    return _separated_format(text)


def _separated_format(text: bytes) -> str:
    rows = text[-SAMPLE:]
    return "csv" if b"," in rows or b";" in rows else "matrix"


def _mostly_numbers(text: bytes) -> bool:
    """Whether, captions aside, the lines from the middle on and the first few hold more numbers than anything else."""
    middle = text.rfind(b"\n", 0, len(text) // 2) + 1
    spans = {*islice(lines_from(text, 0, len(text)), 12), *islice(lines_from(text, middle, len(text)), 12)}
    if len(spans) < 24:
        spans.update(islice(lines_from(text, *without_captions(text)), 12))
    weight = 0.0
    for line in (glance(text, span) for span in spans):
        if line.strip(b"#*\r") and (not is_caption(line) or _LETTER_WALL.search(line)):
            weight += len(line.strip(b" []{},\r")) * (share_of_cells(line) - 0.45)
        elif line.startswith((b"#", b"*")) and not re.search(rb"[a-z]{2}|[0-9]", line):
            weight -= min(len(line), 3)
    return weight > 0


def _is_drawn_with_a_digit(text: bytes, inner: bytes) -> bool:
    if b"0" in inner and b"1" in inner and len(text) > 4 * SAMPLE:
        return False
    wall = _DIGIT_WALL.search(text, 0, 16 * SAMPLE)
    if wall is None:
        return False
    body = text[wall.start() : wall.start() + 4 * SAMPLE] + inner[len(inner) // 2 :]
    others = body.translate(None, wall[1] + b" .\r\n")
    return not re.search(rb"[01]" if wall[1] in b"01" else rb"[0-9]", others) and bool(_DRAWN_FLOOR.search(body))
