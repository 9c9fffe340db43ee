"""`movingai`: the maps of the Moving AI pathfinding benchmarks."""

import re
from collections.abc import Iterator

from ..._native import tuned
from ..._values.maze import Maze
from ..request import WALL, Request
from ..table import Table, Unknown
from ..text import counted, error_at, lines_back, quoted
from ..writing import rows_as_text
from .glyphs import lay_out, select

OPEN, WALLS = b".GSE", b"@OTW"

_PRINTABLE = bytes(range(33, 127))
_TYPE = re.compile(rb"(?im)^[ \t]*(?:type[ \t]+(\S+)|(?=(?:height|width)[ \t]+\d))")
_SIZE = re.compile(rb"(?i)\s*(height|width)[ \t]+(\d{1,30})(?!\S)")
_MAP = re.compile(rb"(?i)(?:\s*map)?[ \t\r]*(?:\n|\Z)(?:[ \t\r]*\n)*+")
_CAPTION = re.compile(rb"(?m)\s*(?:#(?![#.]|\S+\r*$)|//|```|[-=]{3}|[A-Za-z]*[a-z]{2}|\Z)")


def parse(text: bytes, request: Request) -> Table:
    rows, cols, start = _header(text, request)
    end = next((line[1] for line in lines_back(text, start, len(text)) if not _CAPTION.match(text, *line)), start)
    body = memoryview(text)[start:end]
    listed = "".join(request.wall or ()).replace(",", "").encode(errors="replace")
    # In a batch of mixed files, a list that names no terrain is meant for the others.
    terrains = [byte for byte in listed if byte in WALLS or (byte not in OPEN and text.find(byte, start, end) >= 0)]
    is_listed = bool(terrains) or (bool(listed) and not listed.translate(None, OPEN))
    walls, known = (listed, _PRINTABLE) if is_listed else (WALLS, OPEN + WALLS)
    lines, shortest, longest, _ = tuned.formats.measure(body)
    if (lines, shortest, longest) != (rows, cols, cols):
        _refuse_strays(text, start, end, known, blanks=True)
        body = memoryview(_tidied(text, start, end, rows, cols))
    grid = lay_out(body, request)
    found = bytes(tuned.formats.census(grid)[0])
    if found.translate(None, known):
        _refuse_strays(text, start, end, known, blanks=False)
    unmarked = Unknown("a Moving AI map marks none")
    return Table(
        "movingai", "walls", select(grid, bytes(byte for byte in found if byte in walls)), ends=(unmarked, unmarked)
    )


def _header(text: bytes, request: Request) -> tuple[int, int, int]:
    """The height, the width, and where the rows start."""
    kind = _TYPE.search(text, 0, 1 << 16)
    if kind is None:
        raise error_at(text, 0, "a Moving AI map starts with 'type octile', or with its height and width")
    if kind[1] and kind[1].lower() != b"octile":
        raise error_at(text, kind.start(1), f"the map's type is {quoted(kind[1])}, and only 'octile' can be read")
    sizes: dict[bytes, int] = {}
    at = kind.end()
    while len(sizes) < 2 and (size := _SIZE.match(text, at)):
        sizes[size[1].lower()], at = int(size[2]), size.end()
    opening = _MAP.match(text, at)
    if len(sizes) < 2 or opening is None:
        at += len(text[at : at + 99]) - len(text[at : at + 99].lstrip())
        raise error_at(text, at, "expected the lines 'height H', 'width W' and 'map'")
    rows, cols = sizes[b"height"], sizes[b"width"]
    if not 0 < rows * cols <= request.max_cells:
        request.check_size(rows, cols, line=error_at(text, at, "").line)
    return rows, cols, opening.end()


def _refuse_strays(text: bytes, start: int, end: int, known: bytes, *, blanks: bool) -> None:
    """Raise at the first character that is no terrain. With `blanks`, those are let pass."""
    pattern = rb"[^%s\s]" if blanks else rb"[^%s\r\n]|\r(?=[^\r\n])"
    if stray := re.compile(pattern % re.escape(known)).search(text, start, end):
        shown = quoted(text[stray.start() : stray.start() + 4].decode(errors="replace")[0])
        advice = f"; to allow other letters, list the walls with {WALL}" if stray[0] in _PRINTABLE else ""
        raise error_at(text, stray.start(), f"{shown} is not a Moving AI terrain: {(OPEN + WALLS).decode()}{advice}")


def _tidied(text: bytes, start: int, end: int, rows: int, cols: int) -> bytes:
    """The rows without blanks round them or empty lines between them, if that is all that kept them from fitting."""
    kept: list[bytes] = []
    for line in re.compile(rb"[^\s](?:[^\r\n]*[^\s])?").finditer(text, start, end):
        if len(kept) == rows:
            raise error_at(text, line.start(), f"the header says {counted(rows, 'row')}, and there are more")
        if len(line[0]) != cols:
            message = f"this row has {counted(len(line[0]), 'cell')}, and the header says {cols:,}"
            raise error_at(text, line.start() + min(len(line[0]), cols), message)
        kept.append(line[0])
    if len(kept) < rows:
        raise error_at(text, end, f"the file ends after {counted(len(kept), 'row')}, and the header says {rows:,}")
    return b"\n".join(kept)


def write(maze: Maze) -> Iterator[bytes]:
    yield "type octile\nheight {}\nwidth {}\nmap\n".format(*maze.shape).encode()
    yield from rows_as_text(maze._bytes, b".@")
