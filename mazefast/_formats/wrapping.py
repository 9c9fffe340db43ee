"""The `wrapping` pass: takes off what stands round every row alike, and would else be read as cells.

"#S#",        | # | S | # |        [#, S, #]        1: #S#        #S#  // row 1
"""

import re
from collections.abc import Callable
from itertools import groupby, islice, pairwise
from typing import TypeAlias

from .ascii.quotes import unquoted
from .request import Request
from .text import lines_back, lines_from, quoted

Lines: TypeAlias = list[str]

LEAST_ROWS = 3
OPENING = 256  # bytes
_BARE = b"01 \t,;\r\n#.@%*SGE" + "█".encode()  # of which plain rows are made
_CODE = r"[\w\s.=+(\[{!&-]{0,40}?"
_STRING = re.compile(rf"""{_CODE}(["'])(?P<row>[^"'\\]{{2,}}+)(?:\\n)?\1[\s)\]}},;+\\]*+""")
_LIST = re.compile(rf"(?P<code>{_CODE})\[++(?P<row>(?:[^\[\],]++,)++[^\[\],]*+|(?:[^\[\],] )++[^\[\],])\][\s)\],;]*+")
_FIELD = r"(?: *+(?:\d++|[^\s|│,]) *+| ++)"
_TABLE = re.compile(rf"[|│]?(?P<row>(?:{_FIELD}[|│]){{2,}}+{_FIELD}?)\s*+|[|+┌├└](?: ?:?[-=─]++:? ?[|+┬┼┴┐┤┘])++\s*+")
_LABELLED = (
    re.compile(
        r' *+(?P<sign>"?[A-Za-z]{1,8}[ _]?|\[)??"?(?P<label>\d{1,9}|[A-Za-z])"?(?P<stop>,\]|[:)])?[ \t,;](?P<row>.*)'
    ),
    re.compile(r"(?i)(?P<row>.*?\S)[ \t]++(?P<sign># ?row |// ?(?:row )?)?(?P<label>\d{1,9})(?P<stop>)\s*+"),
)
_COLUMN_LABEL = re.compile(r"\d{1,9}|\b[A-Za-z]\b")
_LEAD = re.compile(rb"(?m)^[A-Za-z][\w ]{1,40}+(?:: ?|= ?`)")
_TAG = re.compile(rb"(?i)</?(?:pre|code)\b[^<>\n]{0,200}>|<br ?/?>(?=\r*\n)|\[/?code\]")


def unwrapped(text: bytes, request: Request) -> bytes:
    """A few lines in the middle tell whether there is anything to take off."""
    if text[:OPENING].translate(None, _BARE + b"+-|"):
        text = _without_opening(text, request)
    middle = text.rfind(b"\n", 0, len(text) // 2) + 1
    glimpse = text[max(0, middle - OPENING) : middle + OPENING]
    # The last is the gap in a line drawing.
    if not glimpse.translate(None, _BARE) or not glimpse.translate(None, b"01[], \r\n") or b"+  " in glimpse:
        return text
    spans = sorted([*islice(lines_back(text, 0, middle - 1), 3), *islice(lines_from(text, middle, len(text)), 4)])
    sample = _lines(text[spans[0][0] : spans[-1][1]])
    if not any(step(sample) for step in _STEPS.values()) or unquoted(text):
        return text
    lines = _lines(text)
    for what, step in _STEPS.items():
        if plain := step(lines):
            request.note("wrapping", f"{what} are no cells")
            lines = plain
    return "\n".join(lines).encode(errors="surrogateescape")


def _without_opening(text: bytes, request: Request) -> bytes:
    """`<pre>#S#` or `Maze: #S#`, which would push the first row out of line."""
    if _TAG.search(text, 0, OPENING):
        text = _TAG.sub(b"", text)
        request.note("wrapping", "the tags round the rows are no cells")
    if lead := _LEAD.search(text, 0, OPENING):
        first, second = [*islice(lines_from(text, lead.end(), len(text)), 2), (0, 0), (0, 0)][:2]
        row, below = text[slice(*first)], text[second[0] : second[0] + 4096]
        is_like_the_rows = len(row.translate(None, below)) < 2 and b"2" not in row  # as the labels of columns are not
        if is_like_the_rows and len(row) == second[1] - second[0] > LEAST_ROWS:
            text = text[: lead.start()] + text[lead.end() :].rstrip(b"`;\r\n")
            request.note("wrapping", f"{quoted(lead[0])} is no part of the first row")
    return text


def _lines(text: bytes) -> Lines:
    return [line.rstrip("\r") for line in text.decode(errors="surrogateescape").split("\n")]


def _run(lines: Lines, pattern: re.Pattern[str]) -> tuple[slice, list[re.Match[str]]]:
    """The lines together that match, if they are enough for a grid and most of all that do; else none."""
    matches = list(map(pattern.fullmatch, lines))
    least, at = max(LEAST_ROWS, (len(matches) - matches.count(None)) // 2 + 1), 0
    for _, group in groupby(matches, bool):
        run = list(group)
        if run[0] and len(run) >= least:
            return slice(at, at + len(run)), list(filter(None, run))
        at += len(run)
    return slice(0, 0), []


def _replaced(lines: Lines, span: slice, rows: Lines) -> Lines:
    """Empty lines make up the number, so that an error still names the right line."""
    return [*lines[: span.start], *[""] * (span.stop - span.start - len(rows)), *rows, *lines[span.stop :]]


def _without_quotes(lines: Lines) -> Lines | None:
    span, run = _run(lines, _STRING)
    return _replaced(lines, span, [found["row"] for found in run]) if run else None


def _without_brackets(lines: Lines) -> Lines | None:
    """Plain lists of numbers are left to their own reader."""
    span, run = _run(lines, _LIST)
    if not run or not (run[1]["code"].strip() or re.search(r"[^\w\s,.+'\"-]|[Xx]", run[1]["row"])):
        return None
    return _replaced(lines, span, [found["row"].replace("'", '"') for found in run])


def _without_rules(lines: Lines) -> Lines | None:
    """A table has a bar between any two cells, and a line drawing has gaps."""
    span, run = _run(lines, _TABLE)
    rows = [re.split("[|│]", found["row"].removesuffix("|").removesuffix("│")) for found in run if found["row"]]
    values = {field.strip() for row in rows for field in row}
    if len(rows) < LEAST_ROWS or len(set(map(len, rows))) > 1 or not values - set("_SGE") - {""}:
        return None
    return _replaced(lines, span, ["".join(f"{field.strip()}," for field in row) for row in rows])


def _without_labels(lines: Lines) -> Lines | None:
    """A bare number before a row of numbers could be a cell, and is left to the `labels` pass."""
    for pattern in _LABELLED:
        span, run = _run(lines, pattern)
        if len(run) > LEAST_ROWS:  # which may take in the labels of the columns
            head, foot = bool(_column_ends(run[0][0])), bool(_column_ends(run[-1][0]))
            span, run = slice(span.start + head, span.stop - foot), run[head : len(run) - foot]
        if not _counts([found["label"] for found in run]):
            continue
        is_bare = not (run[0]["sign"] or run[0]["stop"] or run[0]["label"].isalpha())
        if is_bare and any(re.search(r"\d", found["row"]) for found in run):
            continue
        cut = max(found.start("row") for found in run)
        is_aligned = not any(found[0][found.start("row") : cut].strip() for found in run)
        rows = [found[0][cut : found.end("row")] if is_aligned else found["row"] for found in run]
        above, below = (_column_ends(lines[at]) if 0 <= at < len(lines) else [] for at in (span.start - 1, span.stop))
        under = ["".join(found[0][end - 1 : end] or " " for end in above) for found in run]
        if is_aligned and "".join(under).replace(" ", "") == "".join(rows).replace(" ", ""):  # as pandas prints a frame
            rows = under
        return _replaced(lines, slice(span.start - bool(above), span.stop + bool(below)), rows + [""] * bool(below))
    return None


def _column_ends(line: str) -> list[int]:
    """Where each label ends, if the line counts the columns."""
    labels = list(_COLUMN_LABEL.finditer(line))
    return [label.end() for label in labels] if _counts([label[0] for label in labels]) else []


def _counts(labels: list[str]) -> bool:
    """Whether these are numbers or letters that count up or down."""
    numbers = [int(label) if label.isdigit() else ord(label) for label in labels]
    return len(labels) >= LEAST_ROWS and {after - before for before, after in pairwise(numbers)} in ({1}, {-1})


_STEPS: dict[str, Callable[[Lines], Lines | None]] = {
    "the quotes round each row": _without_quotes,
    "the brackets round each row": _without_brackets,
    "the rules of the table": _without_rules,
    "the labels that count the rows": _without_labels,
}
