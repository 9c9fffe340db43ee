"""The `captions` pass of numbers: tells the rows from the titles and the size line round them."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from ..text import error_at, glance, lines_back, lines_from
from .values import NUMBER

SEPARATORS = b" \t,;\"'\r\n"
DIGITS = b"0123456789"
TITLE_OR_ROW = "this line could be a title or a row; remove it, or its words"
MOST_ASIDE = 8  # lines of numbers at either end of a grid, and numbers in each

TOKEN = re.compile(r"""[^\s,;"'()\[\]{}]+""")
_CELL = re.compile(rf"{NUMBER}|[0-9]+|true|false|nan?|inf|none|null", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{3}|[^\W\d_a-zA-Z]|\ufffd|\d{4}-\d\d-\d\d|\d[/.]\d\d?[/.]\d\d")
_DRAWN = re.compile(r"([#%*@X█]).*\1")
# A word that may head some numbers, as in "Size: 20 30". To pass over a line that gives an endpoint would mislead.
_TITLE = re.compile(r"(?!start|begin|entr|goal|end|exit|finish)[^\W\d_]{3,}:?", re.IGNORECASE)
_COLUMN_NAME = re.compile(r"[A-Za-z_]+\d+")
_COMMENT = re.compile(r"\s*(?://|```|%\s|#+\s*$|#+\s+[^\W\d]{2}|#\s(?![01\s]{3,}$)[^#]*$)")
_RULE = re.compile(r"[\s,;]*([-=_*~#─━═])(?: ?\1){2,}[\s,;]*")
_SIZE = re.compile(
    rb"""[\s"]*+(-?\d{1,30}(?:(?:(?!,,|;;)[ \t,;"]+|\ ?[xX]\ ?)-?\d{1,30}){0,7})"""
    rb"""[ \t,;"]*(?:\#[^\r\n]*)?(?:[\r\n]|\Z)"""
)
_COMMENTS = re.compile(rb"(?:\s*+(?:#|//)[^\r\n]*[a-z]{2}[^\r\n]*+)*+")
_INTEGER = re.compile(rb"-?\d+")


def is_cell(token: str) -> bool:
    """Whether a token is a value, or a row without separators that is at least half 0s and 1s."""
    return bool(_CELL.fullmatch(token)) or (
        2 * (token.count("0") + token.count("1")) >= len(token) > 2
        and not _WORD.search(token)
        and not _DRAWN.search(token)
    )


def share_of_cells(line: bytes) -> float:
    tokens = TOKEN.findall(line.decode(errors="replace"))
    return sum(map(is_cell, tokens)) / max(len(tokens), 1)


def is_caption(line: bytes) -> bool:
    """Whether a line is empty, a title, a comment, a rule or column names. A row with a stray word in it is not."""
    unusual = line.translate(None, SEPARATORS)
    if unusual.translate(None, b"[].").isdigit() and unusual.count(b".") != 2:  # which a date may have
        return False
    words = line.decode(errors="replace")
    tokens = TOKEN.findall(words)
    if unusual.endswith((b"={", b"=[")):
        return False
    if not unusual or _COMMENT.match(words) or _RULE.fullmatch(words):
        return True
    if len(tokens) > 1 and (all(map(_COLUMN_NAME.fullmatch, tokens)) or _is_alphabet(tokens)):
        return True
    cells = [is_cell(token) for token in tokens]
    if tokens and _TITLE.fullmatch(tokens[0]) and not cells[0] and not {"0", "1"} & {*tokens}:
        return True
    mostly_cells = 2 * sum(cells) > len(cells) or (2 * sum(cells) == len(cells) and any(cells[:1]))
    return not mostly_cells and any(_WORD.search(token) for token, cell in zip(tokens, cells, strict=True) if not cell)


def _is_alphabet(tokens: list[str]) -> bool:
    return [token.upper() for token in tokens[:3]] == ["A", "B", "C"]


def without_captions(text: bytes) -> tuple[int, int]:
    """The span from the first line that is no caption to the end of the last."""
    start, end = 0, len(text)
    for line in lines_from(text, 0, len(text)):
        start = line[0]
        if not is_caption(glance(text, line)):
            break
    for line in lines_back(text, start, len(text)):
        if not is_caption(glance(text, line)):
            break
        end = line[0] - 1
    return start, max(start, end)


def refuse_stray_words(text: bytes, start: int, end: int, width: int) -> None:
    """A line next to text[start:end] is no caption if, but for one field, it is a row."""
    for lines in lines_back(text, 0, start - 1), lines_from(text, end + text.startswith(b"\n", end), len(text)):
        line = next(lines, (0, 0))
        words = text[slice(*line)].decode(errors="replace")
        fields = re.split(r"[,;\t]" if re.search(r"[,;\t]", words) else " +", words.strip(" \t,;\r"))
        numbers = sum(is_cell(field.strip(' "')) for field in fields)
        is_row = 1 < numbers == len(fields) - 1 and width - numbers in (0, 1)
        if is_row and not _COMMENT.match(words) and ":" not in words:
            raise error_at(text, line[0], TITLE_OR_ROW)


def even_rows(text: bytes, start: int, end: int) -> tuple[int, int]:
    """The span that is left without the short lines at either end that are not as long as the middle one."""

    def length(line: tuple[int, int]) -> tuple[int, int]:
        tokens = TOKEN.findall(glance(text, line).decode(errors="replace"))
        return len(tokens), len(tokens[0]) if len(tokens) == 1 else 0

    def aside(lines: Iterator[tuple[int, int]]) -> list[tuple[int, int]]:
        return list(takewhile(lambda line: usual != length(line) < (MOST_ASIDE, 0), islice(lines, MOST_ASIDE)))

    middle = text.rfind(b"\n", start, (start + end) // 2) + 1 or start
    usual = length(next(lines_from(text, middle, end), (end, end)))
    above, below = aside(lines_from(text, start, middle)), aside(lines_back(text, middle, end))
    return above[-1][1] + 1 if above else start, max(below[-1][0] - 1, middle) if below else end


class SizeLine(NamedTuple):
    numbers: list[int]
    end: int


def size_line(text: bytes, start: int, end: int) -> SizeLine | None:
    """The first line, if it is a few whole numbers that could be a header. Two lines of one number each count too."""
    match = _SIZE.match(text, start, end)
    if match is None:
        return None
    words = _INTEGER.findall(match[1])
    numbers = [int(word) for word in words]
    if len(numbers) == 1:
        if words[0].startswith(b"0") or numbers[0] < 2:
            return None
        below = _SIZE.match(text, _COMMENTS.match(text, match.end(), end).end(), end)  # type: ignore[union-attr]
        if below and below[1].isdigit() and int(below[1]) > 1:
            # Or else they are rows without separators.
            rest = text[below.end() : below.end() + 64].split(None, 1)
            if (rest and len(rest[0].lstrip(b"-")) != len(below[1])) or len(below[1]) == 1:
                return SizeLine([*numbers, int(below[1])], below.end())
    elif max(numbers) < 2:
        if len(numbers) not in (2, 6) or min(numbers[:2]) < 1:
            return None
    elif len(numbers) > 2 and counts_up(numbers):
        return None
    return SizeLine(numbers, match.end())


def counts_up(numbers: list[int]) -> bool:
    return bool(numbers) and numbers[0] in (0, 1) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
