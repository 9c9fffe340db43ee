"""Tells the rows of a character maze from the titles, size lines and rules round them, and the labels beside them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from .._errors import FormatError
from .alphabet import FLOOR, MARK_LETTERS, SOLID, STROKES, VERTICAL
from .text import glance, lines_back, lines_from

_LETTERS = re.compile(r"[^\W\d_]{2,}")
_NUMBERS = re.compile(r"""[\s"(]*\d+(?:[\s,;x:()"./-]+\d+)*[\s,;)"]*""")
_RULE = re.compile(r"\s*([-=_~*#/─━═])\1*\s*")
_LABEL = re.compile(r"(?:<[-=]*\s?)?([^\W\d_]{2,}):?(?:\s?[-=]*>)?")
_SETTLED = 3  # rows in a row, after which no more captions are expected


class Body(NamedTuple):
    start: int
    end: int
    sizes: list[int]  # the numbers of a size line
    sizes_at: int


class Lexicon:
    """Knows words from rows that are drawn with letters, such as `XXSXX` or `WWccW`."""

    def __init__(self, text: bytes, wall: str):
        self._text, self._wall = text, wall

    @cached_property
    def material(self) -> set[str]:
        """The characters that the maze is largely made of."""
        middle = max(0, len(self._text) // 2 - 1024)
        sample = self._text[middle : middle + 2048].decode(errors="ignore")
        least = max(6, len(sample) // 8)
        return {c for c in set(sample) if sample.count(c) >= least} | {*self._wall, "X", "x"}

    def is_word(self, letters: str) -> bool:
        if len(set(letters)) < 2 and letters.isascii():
            return False
        distinct = set(letters) - self.material
        return (
            len(distinct) > 2
            or len(distinct - MARK_LETTERS) > 1
            or (len(distinct) == 2 and letters.istitle() and len(letters) > 2)
        )

    def has_word(self, line: str) -> bool:
        return any(map(self.is_word, _LETTERS.findall(line)))

    def without_labels(self, row: str) -> str:
        """A row with blanks in place of labels such as `START-->`, whose letters are no marks."""
        return _LABEL.sub(lambda label: " " * len(label[0]) if self.is_word(label[1]) else label[0], row)


def find_body(text: bytes, lexicon: Lexicon) -> Body:
    """The span of the grid's lines."""
    end = len(text.rstrip(b"\r\n")) if text[-3:].isspace() else len(text) - text.endswith(b"\n")
    start = len(text) - len(text.lstrip(b"\r\n")) if text.startswith((b"\r", b"\n")) else 0
    width = _usual_width(text, start, end)
    above = _captions(text, lines_from(text, start, end), width, lexicon)
    start = above[-1][1] + 1 if above else start
    below = _captions(text, lines_back(text, start, end), width, lexicon)
    end = below[-1][0] - 1 if below else end
    if start >= end:
        raise FormatError("there is no maze in the file" if text.strip() else "the file is empty")
    numbers = [line for line in above if _NUMBERS.fullmatch(glance(text, line).decode(errors="replace"))]
    sizes = [int(word[:30]) for line in numbers[:2] for word in re.findall(rb"\d+", glance(text, line))]
    on_first = len(re.findall(rb"\d+", glance(text, numbers[0]))) if numbers else 0
    is_size = on_first == 2 or (on_first == 1 and len(sizes) == 2)
    return Body(start, end, sizes[:2] if is_size else [], numbers[0][0] if numbers else 0)


def _width(text: bytes, line: tuple[int, int]) -> int:
    return len(text[line[0] : line[1]].decode(errors="replace").rstrip("\r"))


def _usual_width(text: bytes, start: int, end: int) -> int:
    middle = text.rfind(b"\n", start, (start + end) // 2) + 1 or start
    lines = [*islice(lines_back(text, start, middle), 4), *islice(lines_from(text, middle, end), 3)]
    widths = Counter(filter(None, (_width(text, line) for line in lines)))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _captions(text: bytes, lines: Iterator[tuple[int, int]], width: int, lexicon: Lexicon) -> list[tuple[int, int]]:
    """The lines at one end of the text, from the outside in, that are not rows."""
    seen: list[tuple[int, int]] = []
    verdicts: list[bool | None] = []  # None: a rule, which its neighbours decide
    for line in lines:
        seen.append(line)
        verdicts.append(_is_caption(text, line, width, lexicon))
        if len(verdicts) >= _SETTLED and not any(verdicts[-_SETTLED:]):
            break
    count = 0
    for at, verdict in enumerate(verdicts):
        if verdict is None:
            inward = seen[at + 1] if at + 1 < len(seen) else None
            beside_caption = inward is not None and verdicts[at + 1] is True
            verdict = beside_caption or _is_mere_rule(text, seen[at], inward, width, after_caption=count > 0)
        if not verdict:
            break
        count += 1
    return seen[:count]


def _is_caption(text: bytes, line: tuple[int, int], width: int, lexicon: Lexicon) -> bool | None:
    words = glance(text, line).decode(errors="ignore").rstrip("\r")
    if not words.strip(" \t,;"):
        return bool(words.strip(" ")) or _width(text, line) < width
    if _RULE.fullmatch(words):
        return None
    if _NUMBERS.fullmatch(words):
        return _width(text, line) != width or not set(filter(str.isdigit, words)) <= lexicon.material
    if not lexicon.has_word(words):
        return False
    drawn = sum(c in SOLID or c in STROKES or c in lexicon.material for c in lexicon.without_labels(words) if c != " ")
    return 2 * drawn < min(width, len(words)) or _width(text, line) < width or words.startswith(("# ", "//"))


def _is_mere_rule(
    text: bytes, line: tuple[int, int], inward: tuple[int, int] | None, width: int, *, after_caption: bool
) -> bool:
    """Whether a line of one character is decoration, and not the maze's wall or a row of its floor."""
    if inward is None:
        return False
    rule = glance(text, line).decode(errors="ignore").strip()
    neighbour = glance(text, inward).decode(errors="ignore")
    off = abs(_width(text, line) - width)
    if rule[0] in "#*":
        return (after_caption and off > 2) or (rule[0] == "*" and "*" not in neighbour and "#" in neighbour)
    if any(c in VERTICAL for c in neighbour):
        return off > 2 or ("_" in neighbour and rule[0] != "_")
    is_floor = rule[0] in FLOOR and off == 0 and "+" not in neighbour and rule[0].encode() in _others(text, line)
    return not is_floor


def _others(text: bytes, line: tuple[int, int]) -> bytes:
    return text[max(0, line[0] - 4096) : line[0]] + text[line[1] : line[1] + 4096]
