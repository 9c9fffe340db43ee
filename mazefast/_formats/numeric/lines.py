"""Tells the rows of a grid of numbers from what stands round them: titles, a size line, and labels that count."""

import re
from itertools import islice
from typing import NamedTuple

from ..text import glance, lines_back, lines_from
from .values import NUMBER

SEPARATORS = b" \t,;\"'\r\n"
DIGITS = b"0123456789"

_TOKEN = re.compile(r"""[^\s,;"'()\[\]{}]+""")
_CELL = re.compile(rf"{NUMBER}|[0-9]+|true|false|nan?|inf|none|null", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{3}|[^\W\d_a-zA-Z]|\ufffd|\d{4}-\d\d-\d\d|\d[/.]\d\d?[/.]\d\d")
_DRAWN = re.compile(r"([#%*@X█]).*\1")
# A word that may head some numbers, as in "Size: 20 30". To pass over a line that gives an endpoint would mislead.
_TITLE = re.compile(r"(?!start|begin|entr|goal|end|exit|finish)[^\W\d_]{3,}:?", re.IGNORECASE)
_COLUMN_NAME = re.compile(r"[A-Za-z_]+\d+")
_COMMENT = re.compile(r"\s*(?://|```|%\s|#+\s*$|#+\s+[^\W\d]{2}|#\s(?![01\s]{3,}$)[^#]*$)")
_RULE = re.compile(r"[\s,;]*([-=_*~#─━═])(?: ?\1){2,}[\s,;]*")
_SIZE = re.compile(
    rb"""[\s"]*+(-?\d{1,30}(?:(?:[ \t,;"]+|\ ?[xX]\ ?)-?\d{1,30}){0,7})[ \t,;"]*(?:\#[^\r\n]*)?(?:[\r\n]|\Z)"""
)
_INTEGER = re.compile(rb"-?\d+")
_FIRST_FIELD = re.compile(rb"""[ \t"]*(\d{1,9})[ \t,;"]""")


def is_cell(token: str) -> bool:
    """Whether a token is a value, or a row without separators that is at least half 0s and 1s."""
    return bool(_CELL.fullmatch(token)) or (
        2 * (token.count("0") + token.count("1")) >= len(token) > 2
        and not _WORD.search(token)
        and not _DRAWN.search(token)
    )


def share_of_cells(line: bytes) -> float:
    tokens = _TOKEN.findall(line.decode(errors="replace"))
    return sum(map(is_cell, tokens)) / max(len(tokens), 1)


def is_caption(line: bytes) -> bool:
    """Whether a line is empty, a title, a comment, a rule or column names. A row with a stray word in it is not."""
    unusual = line.translate(None, SEPARATORS)
    if unusual.isdigit():
        return False
    words = line.decode(errors="replace")
    tokens = _TOKEN.findall(words)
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
        below = _SIZE.match(text, match.end(), end)
        if below and below[1].isdigit() and int(below[1]) > 1:
            rest = text[below.end() : below.end() + 64].split(None, 1)
            if (rest and len(rest[0]) != len(below[1])) or len(below[1]) == 1:  # or they are rows without separators
                return SizeLine([*numbers, int(below[1])], below.end())
    elif max(numbers) < 2:
        if len(numbers) not in (2, 6) or min(numbers[:2]) < 1:
            return None
    elif len(numbers) > 2 and _counts(numbers):
        return None
    return SizeLine(numbers, match.end())


def _counts(numbers: list[int]) -> bool:
    return bool(numbers) and numbers[0] in (0, 1) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


class Labels(NamedTuple):
    """The row and the column of labels that pandas, R and spreadsheets write."""

    start: int  # of the first row of cells
    columns: int  # how many the header row counts, or 0
    first_row: int  # the label of the first row, or -1 if rows have none


def labels(text: bytes, start: int, end: int) -> Labels | None:
    """The labels of a grid, if it seems to have any. 0, 1 could be cells, so it takes 0, 1, 2 or an empty corner."""
    lines = list(islice((line for line in lines_from(text, start, end) if not _is_skipped(text, line)), 5))
    if not lines:
        return None
    columns, corner = _column_labels(text, lines[0]) if len(lines) > 1 else (0, False)
    if columns:
        del lines[0]
    elif start:
        names = text[text.rfind(b"\n", 0, start - 1) + 1 : start]
        corner = names.startswith((b",", b";", b"\t", b'"",', b'"";')) and bool(names.strip(SEPARATORS))
    matches = [_FIRST_FIELD.match(text, *line) for line in lines[:4]]
    firsts = [int(match[1]) for match in matches if match]
    counting = len(firsts) == len(matches) and _counts(firsts)
    if columns and corner and not counting and not text.startswith((b",", b";", b"\t"), lines[0][0]):
        return Labels(lines[0][0], columns, 0)  # the scan will say where the count fails
    if columns and counting and len(lines) < 4:
        corner |= len(_TOKEN.findall(glance(text, lines[0]).decode(errors="replace"))) == columns + 1
    indexed = counting and (corner or firsts[-1] >= 2 + 2 * firsts[0])
    if not indexed and columns < 3:
        return None
    return Labels(lines[0][0], columns, firsts[0] if indexed else -1)


def _is_skipped(text: bytes, line: tuple[int, int]) -> bool:
    return text.startswith((b"# ", b"//"), line[0]) or not glance(text, line).strip(SEPARATORS)


def _column_labels(text: bytes, line: tuple[int, int]) -> tuple[int, bool]:
    """How many labels a header row has, and whether a field stands before them."""
    if not re.match(rb"""[^\n,;]{0,40}?[ \t,;"]*(?:0[ \t,;"]+1|1[ \t,;"]+2|0[ \t\r"]*$)""", glance(text, line)):
        return 0, False
    row = text[line[0] : line[1]].rstrip(SEPARATORS)
    if row.count(b"1") + row.count(b"0") == len(row.translate(None, SEPARATORS)) > 2:
        return 0, False
    fields = [field.strip(SEPARATORS) for field in re.split(rb"[,;\t]", row)]
    fields = fields if len(fields) > 1 else row.split()
    corner = not fields[0].isdigit()
    fields = fields[corner:]
    if all(field.isdigit() and len(field) < 10 for field in fields) and _counts([int(field) for field in fields]):
        return len(fields), corner
    return 0, False
