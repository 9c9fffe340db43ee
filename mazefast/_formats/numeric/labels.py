"""The `labels` pass of numbers: the header row and the index column that pandas, R and spreadsheets write."""

import re
from itertools import islice
from typing import NamedTuple

from ..marks import MARK_LETTERS
from ..table import Value
from ..text import glance, lines_from
from .lines import SEPARATORS, TOKEN, counts_up

_FIRST_FIELD = re.compile(rb"""[ \t"]*(\d{1,9})[ \t,;"]""")
_HEADER_START = re.compile(rb"""[^\n,;]{0,40}?[ \t,;"]*(?:0[ \t,;"]+1|1[ \t,;"]+2|0[ \t\r"]*$)""")
_EMPTY_FIELD = b",", b";", b"\t"
LEAST_UNNAMED = 3  # labels beyond 0 and 1 that `wall` does not name; fewer could be a pair of marks


class Labels(NamedTuple):
    start: int  # of the first row of cells
    columns: int  # how many the header row counts, or 0
    first_row: int  # the label of the first row, or -1 if rows have none
    corner: bool  # whether a field stands above the index, which leaves no doubt

    def could_be(self, walls: set[Value], rows: int) -> bool:
        """Whether these are cells after all, since the caller has named some of their values as walls."""
        values = {*range(self.columns), *(range(self.first_row, self.first_row + rows) if self.first_row >= 0 else ())}
        return not self.corner and bool(values & walls) and len(values - walls - {0, 1}) < LEAST_UNNAMED

    def __str__(self) -> str:
        parts = ["the first row"] * bool(self.columns) + ["the first column"] * (self.first_row >= 0)
        return " and ".join(parts) + (" count up, and are" if parts[1:] else " counts up, and is") + " no cells"


def find_labels(text: bytes, start: int, end: int) -> Labels | None:
    """The labels of a grid, if it seems to have any. 0, 1 could be cells, so it takes 0, 1, 2 or an empty corner."""
    lines = list(islice((line for line in lines_from(text, start, end) if not _is_skipped(text, line)), 5))
    if not lines:
        return None
    columns, corner = _column_labels(text, lines[0]) if len(lines) > 1 else (0, False)
    if columns:
        del lines[0]
    elif start:
        names = text[text.rfind(b"\n", 0, start - 1) + 1 : start]
        corner = names.removeprefix(b'""').startswith(_EMPTY_FIELD) and bool(names.strip(SEPARATORS))
    matches = [_FIRST_FIELD.match(text, *line) for line in lines[:4]]
    firsts = [int(match[1]) for match in matches if match]
    counting = len(firsts) == len(matches) and counts_up(firsts)
    if columns and corner and not counting and not text.startswith(_EMPTY_FIELD, lines[0][0]):
        return Labels(lines[0][0], columns, 0, corner)  # the scan will say where the count fails
    if columns and counting:
        corner |= (
            len([*islice(TOKEN.finditer(text[slice(*lines[0])].decode(errors="replace")), columns + 2)]) == columns + 1
        )
    counts_too_far_for_cells = counting and firsts[-1] >= 2 + 2 * firsts[0]  # 0, 1, 2 or 1, 2, 3, 4
    indexed = counts_too_far_for_cells or (counting and corner)
    if not indexed and columns < 3:
        return None
    return Labels(lines[0][0], columns, firsts[0] if indexed else -1, corner)


def _is_skipped(text: bytes, line: tuple[int, int]) -> bool:
    return text.startswith((b"# ", b"//"), line[0]) or not glance(text, line).strip(SEPARATORS)


def _column_labels(text: bytes, line: tuple[int, int]) -> tuple[int, bool]:
    """How many labels a header row has, and whether a field stands before them."""
    if not _HEADER_START.match(glance(text, line)):
        return 0, False
    row = text[line[0] : line[1]].rstrip(SEPARATORS)
    if row.count(b"1") + row.count(b"0") == len(row.translate(None, SEPARATORS)) > 2:
        return 0, False
    fields = [field.strip(SEPARATORS) for field in re.split(rb"[,;\t]", row)]
    fields = fields if len(fields) > 1 else row.split()
    corner = not fields[0].isdigit()
    if len(fields) < 4 and fields[0].decode(errors="replace") in MARK_LETTERS:
        return 0, False
    fields = fields[corner:]
    if all(field.isdigit() and len(field) < 10 for field in fields) and counts_up([int(field) for field in fields]):
        return len(fields), corner
    return 0, False
