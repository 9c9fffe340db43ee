"""The `parts` pass: finds the grids in a text that does not read as one, among prose, code and empty lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from .._base.errors import FormatError
from .ascii.captions import Judge, Kind, Lexicon
from .ascii.quotes import LIST_OF_ROWS
from .numeric.lines import is_caption, share_of_cells
from .selection import Choice
from .text import GLANCE, glance

MOST_LINES, MOST_PROSE = 200_000, 5_000
ALIKE = 0.6  # of a lone line's characters are a grid's, if it is a row that has strayed from it

_LIST_OF_LISTS = rb"[\[{]\s*+(?:[\[{][^\[\]{}:=()]++[\]}][\s,]*+){2,}+[\]}]"
_LISTS = re.compile(b"%s|%s" % (_LIST_OF_LISTS, LIST_OF_ROWS))
_INNER_LIST = re.compile(rb"[\[{]([^\[\]{}]*)[\]}]")
_STRING = re.compile(rb"""["'](.*?)["']""")
_VARIABLE = re.compile(rb"""(\w+)["']?(?:\s*\[\w*\])*\s*[=:][ \t]*(?:[\w.]+\(|new [\w\[\] ]+|[rf])?\s*\Z""")
_FEW_NUMBERS = re.compile(rb"\s*(?:-?\d{1,2}|\d+[ \t,;x]+\d+)[\s,;]*")
_RULE = re.compile(rb"\s*([-=~_])\1{2,}\s*")
_LETTERS = re.compile(rb"[A-Za-z\x80-\xff]{2}|[=;{}()\[\]/`]")


class Role(Enum):
    ROW = auto()
    NUMBERS = auto()  # a size or a cell, which belongs to the grid beside it
    EMPTY = auto()
    PROSE = auto()


class Part(NamedTuple):
    start: int
    end: int
    first_line: int  # from 1
    name: str = ""  # of its variable

    def choice(self, text: bytes) -> Choice:
        last = self.first_line + text.count(b"\n", self.start, self.end)
        return Choice(self.name, f"lines {self.first_line}-{last}" if last > self.first_line else f"line {last}")


def find_parts(text: bytes, wall: str = "") -> list[Part]:
    """The grids of a text, in order. There are none if a lone row has strayed from the only one."""
    if text.count(b"\n") > MOST_LINES:
        return []
    lists = list(_lists(text))
    runs, strays = _runs(text, lists, wall)
    # The values of a flat array in source code are laid out in lines too, which need not be its rows.
    spans = [span for span in runs if not text[max(0, span[0] - 80) : span[0]].rstrip().endswith((b"{", b"["))]
    spans = sorted(lists + spans) or runs
    if len(spans) == 1 and not lists:
        characters = bytes(set(text[slice(*spans[0])][:4096]))
        if any(len(line.translate(None, characters)) < (1 - ALIKE) * len(line) for line in strays):
            return []
    parts, line, at = [], 1, 0
    for start, end in spans:
        line, at = line + text.count(b"\n", at, start), start
        variable = _VARIABLE.search(text[max(0, start - 80) : start].rstrip(b"\"'\\\r\n"))
        parts.append(Part(start, end, line, variable[1].decode() if variable else ""))
    return parts


def _lists(text: bytes) -> Iterator[tuple[int, int]]:
    """Lists of rows in source code, without those of cells, such as the four directions, and those of words."""
    for found in _LISTS.finditer(text):
        rows = _INNER_LIST.findall(found[0], 1, 4096) or _STRING.findall(found[0], 1, 4096)
        first = rows[0] if rows else found[0][:GLANCE]
        if len(first.split(b",")) != 2 and len(first) > 2 and len(rows) != 1 and _role(first, None) is Role.ROW:
            yield found.span()


def _runs(text: bytes, lists: list[tuple[int, int]], wall: str) -> tuple[list[tuple[int, int]], list[bytes]]:
    """The spans of two or more rows together, each with the lines of numbers beside it; and the other rows."""
    lines = list(_lines(text, lists, wall))
    runs, strays, at, free = [], [], 0, 0  # lines from `free` on belong to no run yet
    while at < len(lines):
        first = at
        while at < len(lines) and lines[at][0] is Role.ROW:
            at += 1
        rows = [glance(text, span).strip() for _, span in lines[first : min(at, first + 8)]]
        content = b"".join(rows).replace(b" ", b"")
        if len(rows) < 2 or 2 * len(set(content.decode(errors="replace"))) > len(content) + 2:
            strays += [row for row in rows if len(row) > 2]
            at += not rows
            continue
        above = first
        while above > free and lines[above - 1][0] is Role.EMPTY:
            above -= 1
        while above > free and lines[above - 1][0] is Role.NUMBERS:
            first = above = above - 1
        below = at
        while below < len(lines) and lines[below][0] is Role.NUMBERS:
            below += 1
        free = at = at if below < len(lines) and lines[below][0] is Role.ROW else below
        runs.append((lines[first][1][0], lines[at - 1][1][1]))
    return runs, strays


def _lines(text: bytes, lists: list[tuple[int, int]], wall: str) -> Iterator[tuple[Role, tuple[int, int]]]:
    """A string between triple quotes starts and ends its lines there."""
    text = text.replace(b'"""', b"\n\n\n").replace(b"'''", b"\n\n\n")
    lexicon, width, start, prose = Lexicon(text, wall), 0, 0, 0
    while start <= len(text):
        end = text.find(b"\n", start) % (len(text) + 1)
        line, before = glance(text, (start, end)), bisect_right(lists, (end, 0))
        if before and lists[before - 1][1] > start:
            role = Role.PROSE
        elif rule := _RULE.fullmatch(line):
            nearby = text[max(0, start - width - 1) : start] + text[end : end + len(line) + 2]
            role = Role.ROW if b"|" in nearby or rule[1] in nearby else Role.PROSE
        else:
            role = _role(line, Judge(text, width, lexicon))
        width = len(line.decode(errors="replace").rstrip("\r")) if role is Role.ROW else width
        prose = 0 if role is Role.ROW else prose + (role is Role.PROSE)
        if prose > MOST_PROSE:
            raise FormatError(f"over {MOST_PROSE:,} lines of text hold no grid")
        yield role, (start, end)
        start = end + 1


def _role(line: bytes, judge: Judge | None) -> Role:
    if not line.strip(b" \t\r,;\\"):
        return Role.EMPTY
    if _FEW_NUMBERS.fullmatch(line):
        return Role.NUMBERS
    if not _LETTERS.search(line) or (share_of_cells(line) > 0.5 and not is_caption(line)):
        return Role.ROW
    words = line.decode(errors="ignore").rstrip("\r")
    judge = judge or Judge(line, len(words), Lexicon(line, ""))
    return Role.PROSE if judge.kind(words, len(words)) is Kind.WORDS else Role.ROW
