"""The `captions` pass of characters: tells the rows from the titles, size lines and rules round them."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ..._base.errors import FormatError
from ..marks import MARK_LETTERS
from ..statements import statements_round
from ..text import MOST_CAPTIONS, error_at, glance, lines_back, lines_from, note_captions
from .alphabet import FLOOR, SOLID, STROKES, VERTICAL
from .page import Page

_NUMBERS = re.compile(r"""[\s"(]*(?:-|[SGE][ :=]+(?=\d+[ ,]+\d+\s*$))?\d+(?:[\s,;x:()"./-]+\d+)*[\s,;)"]*""")
_PAIR = re.compile(r"[1-9]\d{0,4}\W[1-9]\d{0,4}\s*")
_SIZE = re.compile(rb"\s*+((\d{1,9}) ?[ ,xX] ?(\d{1,9}))[^\n]*+\n")
_SIZE_LINE = re.compile(rb"(?m)^[1-9]\d*+[ ,x][1-9]\d*+\r*+$")
# A fence, a comment's end, brackets that only open or only close, or a statement.
_CODE = re.compile(
    r"""\s*(?:```\w*|/\*+|\*+/|["']{3}.*|[{(\[]+|[})\]`]+[;,]?"""
    r"""|[a-z_]\w* ?[-+]?= ?[\w"'`(\[{].*|(?=.*[a-vyz]).*[\w)];)\s*"""
)
_RULE = re.compile(r"\s*([-=_~*#/─━═])\1*\s*")
_LABEL = re.compile(r"(?:<[-=]*\s?|(?<=\s\s)\S\s?[=:-]\s?)?([^\W\d_]{2,}):?(?:\s?[-=]*>)?")
_DRAWN = "#█+-| .SEG\r".encode()
_RULER = "1234567890" * 40
_NOT_LETTERS = dict.fromkeys(map(ord, "#%.█ "))


class Kind(Enum):
    ROW = auto()
    EMPTY = auto()
    WORDS = auto()
    NUMBERS = auto()
    RULE = auto()  # one character over and over, which may be a row


class Line(NamedTuple):
    span: tuple[int, int]
    words: str  # its start, if it is long
    width: int
    kind: Kind


class Body(NamedTuple):
    start: int
    end: int
    size_lines: tuple[tuple[int, str], ...] = ()  # as in `Lines`


class Lexicon:
    """Knows words from rows that are drawn with letters, such as `XXSXX` or `WWccW`."""

    def __init__(self, text: bytes, wall: str):
        self._text, self.wall = text, wall

    @cached_property
    def material(self) -> set[str]:
        """The characters that the maze is largely made of."""
        middle = max(0, len(self._text) // 2 - 1024)
        sample = self._text[middle : middle + 2048].decode(errors="ignore")
        least = max(6, len(sample) // 8)
        return {c for c in set(sample) - {",", ";"} if sample.count(c) >= least} | {*self.wall, "X", "x"}

    def is_word(self, letters: str) -> bool:
        if len(set(letters)) < 2 and letters.isascii():
            return False
        distinct = set(letters) - self.material
        return (
            len(distinct) > 2
            or len(distinct - MARK_LETTERS) > 1
            or (len(distinct) == 2 and letters.istitle() and len(letters) > 2)
        )

    def without_labels(self, row: str) -> str:
        """A row with blanks in place of labels such as `START-->` or `S = start`, whose letters are no marks."""
        return _LABEL.sub(lambda label: " " * len(label[0]) if self.is_word(label[1]) else label[0], row)


def whole_body(text: bytes) -> Body:
    """All the lines but the empty ones at either end."""
    head, tail = text[:MOST_CAPTIONS], text[-MOST_CAPTIONS:]
    return Body(len(head) - len(head.lstrip(b"\r\n")), len(text) - len(tail) + len(tail.rstrip(b"\r\n")))


def find_body(text: bytes, wall: str) -> Body:
    """The span of the grid's lines."""
    start, end = 0, whole_body(text).end
    if _starts_as_a_maze(text, lines_from(text, 0, end)) and _starts_as_a_maze(text, lines_back(text, 0, end)):
        return Body(start, end)
    judge = Judge(text, _usual_width(text, start, end), Lexicon(text, wall))
    if size := _SIZE.match(text, 0, end):  # if it fits the rest, it is a header whatever else is in its line
        rows, below_it = text.count(b"\n", size.end(), end) + 1, next(lines_from(text, size.end(), end), (end, end))
        fits = sorted(map(int, size.group(2, 3))) == sorted((rows, judge.width))
        start = size.end() if fits and judge.line(below_it).kind in (Kind.ROW, Kind.RULE) else start
    above = judge.captions(lines_from(text, start, end))
    start = above[-1].span[1] + 1 if above else start
    below = judge.captions(lines_back(text, start, end))
    end = below[-1].span[0] - 1 if below else end
    prose = sum(line.kind is Kind.WORDS for line in above + below)
    if start >= end or (prose > 3 and text.find(b"\n", start, end) < 0):
        raise FormatError("there is no maze in the file")
    return Body(start, end, tuple((line.span[0], line.words) for line in above if line.kind is Kind.NUMBERS))


def _starts_as_a_maze(text: bytes, lines: Iterator[tuple[int, int]]) -> bool:
    """A short cut past the judging of lines: a wall and then a row, with nothing in them that a caption would have."""
    outer, inner = glance(text, next(lines, (0, 0))), glance(text, next(lines, (0, 0)))
    return not (outer + inner).translate(None, _DRAWN) and bool(outer.translate(None, b" -|SEG\r"))


def refuse_second_size_line(text: bytes, body: Body, counts: dict[str, int], wall: str) -> None:
    has_digits = body.size_lines and any(c.isdigit() and c not in Lexicon(text, wall).material for c in counts)
    if has_digits and (sizes := _SIZE_LINE.search(text, body.start, body.end)):
        raise error_at(text, sizes.start(), "a second size line parts the rows")


def read_captions(page: Page) -> None:
    """The first two numbers above the grid are its size, either way round, unless they could be a cell of it."""
    text, shapes, table = page.text, page.shapes, page.table
    if page.start or page.end < len(text) - 2:
        note_captions(text, page.start, page.end, page.request)
        table.statements = [*table.statements, *statements_round(text, page.start, page.end)]
    if page.walls.shape != shapes[0]:  # coordinates beside the maze may count characters, rooms or cells
        table.statements = [statement._replace(order="") for statement in table.statements if statement.subject]
    numbers = [[int(word[:30]) for word in re.findall(r"\d+", words)] for _, words in page.size_lines]
    sizes = next((row for row in (*numbers[:1], [n for row in numbers[:2] for n in row]) if len(row) == 2), None)
    if not sizes or any(sorted(sizes) == sorted(shape) for shape in shapes):
        return
    if not (min(sizes) < min(shapes[-1]) and max(sizes) < max(shapes[-1])):
        message = "the size line says {} x {}, and the maze is {} x {}".format(*sizes, *shapes[0])
        raise error_at(text, page.size_lines[0][0], message)


def _usual_width(text: bytes, start: int, end: int) -> int:
    middle = text.rfind(b"\n", start, (start + end) // 2) + 1 or start
    lines = [*islice(lines_back(text, start, middle), 4), *islice(lines_from(text, middle, end), 3)]
    widths = [width for line in lines if (width := _width(text, line))]
    return max(widths, key=lambda width: (widths.count(width), width), default=0)


def _width(text: bytes, line: tuple[int, int]) -> int:
    return len(text[line[0] : line[1]].decode(errors="replace").replace("\ufe0f", "").rstrip("\r"))


class Judge(NamedTuple):
    text: bytes
    width: int  # of most rows
    lexicon: Lexicon

    def captions(self, spans: Iterator[tuple[int, int]]) -> list[Line]:
        """The lines at one end of the text, from the outside in, that are not rows."""
        lines = map(self.line, spans)
        captions: list[Line] = []
        line = next(lines, None)
        while line and line.kind is not Kind.ROW:
            inward = next(lines, None)
            if line.kind is Kind.RULE and not (inward and self.is_mere_rule(line, captions[-1:], inward)):
                break
            captions.append(line)
            line = inward
        return captions

    def line(self, span: tuple[int, int]) -> Line:
        words, width = glance(self.text, span).decode(errors="ignore").rstrip("\r"), _width(self.text, span)
        return Line(span, words, width, self.kind(words, width))

    def kind(self, words: str, width: int) -> Kind:
        if words.strip(" \t,;") in ("", '""'):
            return Kind.EMPTY if words.strip(" ") or width < self.width else Kind.ROW
        if _CODE.fullmatch(words) or (len(digits := words.replace(" ", "")) > 3 and digits in _RULER):
            return Kind.WORDS
        if rule := _RULE.fullmatch(words):
            return Kind.ROW if rule[1] in self.lexicon.wall and width == self.width else Kind.RULE
        if _NUMBERS.fullmatch(words):
            if width == self.width and words.isdigit() and width > 2:
                return Kind.ROW
            is_pair = width != self.width and _PAIR.fullmatch(words)
            return Kind.NUMBERS if is_pair or not set(filter(str.isdigit, words)) <= self.lexicon.material else Kind.ROW
        if words.translate(_NOT_LETTERS) and (rest := self.lexicon.without_labels(words)) != words:
            return Kind.ROW if self.is_labelled_row(words, rest, width) else Kind.WORDS
        return Kind.ROW

    def is_labelled_row(self, words: str, rest: str, width: int) -> bool:
        """Whether a line with words in it is a row: `START--> # #` is, and `# my maze` is not."""
        drawn = [at for at, c in enumerate(rest) if c != " " and (c in SOLID + STROKES or c in self.lexicon.material)]
        if len(drawn) < 2 or any(c.isdigit() and c not in self.lexicon.material for c in rest):
            return False
        first, last = drawn[0], drawn[-1] + 1
        if rest[first:last] != words[first:last]:  # the words are within
            return width == self.width and (first, last) == (0, len(words)) and rest[0] not in "-=_~/"
        return last - first >= min(5, self.width / 2) and bool(rest.strip(" -=_~/"))

    def is_mere_rule(self, line: Line, outward: list[Line], inward: Line) -> bool:
        """Whether a line of one character is decoration, and not the maze's wall or a row of its floor."""
        rule, off = line.words.strip()[0], abs(line.width - self.width)
        if rule in "#*":
            comments = [other for other in (*outward, inward) if other.kind is Kind.WORDS and other.words[0] == rule]
            closes_banner = any(comment.words.endswith(rule) for comment in comments) or line.width < 3
            foreign = rule == "*" and "*" not in inward.words and "#" in inward.words
            return inward in comments or foreign or (bool(comments) and closes_banner and off > 0)
        if inward.kind in (Kind.WORDS, Kind.NUMBERS):
            return True
        if any(c in VERTICAL for c in inward.words):
            return off > 2 or ("_" in inward.words and rule != "_")
        start, end = line.span
        elsewhere = self.text[max(0, start - 4096) : start] + self.text[end : end + 4096]
        return rule not in FLOOR or off > 0 or "+" in inward.words or rule.encode() not in elsewhere
