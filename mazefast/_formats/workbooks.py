"""`xlsx`: the values in a workbook's sheets, through openpyxl. Colours and borders are not read."""

import io
import re
import warnings
from typing import Any, NamedTuple

from .._base.errors import FormatError
from . import archive
from .parts import find_parts
from .request import Request
from .selection import Choice, choose
from .table import Table
from .text import quoted
from .text_formats import parse_embedded

MOST_INFLATED = 1 << 26  # bytes, which hold some two million cells
MOST_CELLS = 1 << 22  # from A1 to the last value of each row, in all sheets
_NO_VALUE = "=?"
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="(\w+:\w+)"')
# A formula that gives an empty string has the type "str".
_UNCOMPUTED = re.compile(
    rb'<c\s(?![^<>]*\bt="str")[^<>]*?\br="(\w+)"[^<>]*+>\s*+<f\b[^<]*+(?:</f>)?\s*+(?:<v\s*/>|<v></v>)?\s*+</c>'
)
_NO_SEPARATORS = str.maketrans(",\r\n", "   ")


class Range(NamedTuple):
    sheet: str
    first_row: int  # from 1
    rows: list[list[str]]


def parse(data: bytes, request: Request) -> Table:
    sheets = [Range(name, 1, rows) for name, rows in _sheets(data) if rows]
    tables = [table for sheet in sheets for table in _tables(sheet)] or sheets
    if not tables:
        raise FormatError("the workbook holds no values, and colours are not read; export the maze as a picture")
    choices = [Choice(sheet, f"rows {first}-{first + len(rows) - 1}") for sheet, first, rows in tables]
    sheet, first_row, rows = tables[choose(choices, request)]
    if not any(field.strip("SGE") for row in rows for field in row):
        raise FormatError(f"no value in sheet {quoted(sheet)} is a wall, and colours are not read; export a picture")
    for at, row in enumerate(rows, first_row):
        if _NO_VALUE in row:
            advice = "open the workbook in a spreadsheet program, and save it"
            raise FormatError(f"sheet {quoted(sheet)}, row {at}: a formula has no stored value; {advice}")
    table = parse_embedded(_lines(rows, request), f"sheet {quoted(sheet)}", request, first_row)
    table.format = "xlsx"
    return table


def _sheets(data: bytes) -> list[tuple[str, list[list[str]]]]:
    if sum(member.file_size for member in archive.opened(data).infolist()) > MOST_INFLATED:
        raise FormatError(f"the workbook inflates past {MOST_INFLATED:,} bytes; save the sheet as CSV")
    try:
        import openpyxl
    except ImportError:
        raise FormatError("reading a workbook needs openpyxl: pip install 'mazefast[excel]'") from None

    sheets, cells = [], 0
    with archive.refusing_damage("workbook"), warnings.catch_warnings(action="ignore"):  # of styles that it drops
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # which programs often state wrongly
            rows = []
            for values in sheet.iter_rows(values_only=True):
                if (cells := cells + 1 + len(values)) > MOST_CELLS:
                    raise FormatError(f"the workbook spans over {MOST_CELLS:,} cells; save the sheet as CSV")
                rows.append(",".join(map(_field, values)).rstrip(","))
            fields = [row.split(",") for row in rows]
            with sheet._get_source() as file:  # type: ignore[attr-defined]
                cells += _fill_in(fields, file.read(), MOST_CELLS - cells)
            while fields and not any(fields[-1]):
                fields.pop()
            sheets.append((sheet.title, fields))
    return sheets


def _fill_in(rows: list[list[str]], xml: bytes, most: int) -> int:
    """Gives each cell of a merged range its value, and marks formulas that have none. Returns the cells that took.

    openpyxl tells of neither, unless it first builds an object for every cell that the ranges claim.
    """
    from openpyxl.utils import range_boundaries

    cells, formulas = 0, [(name, _NO_VALUE) for name in _UNCOMPUTED.findall(xml)]
    for name, value in formulas + [(name, "") for name in _MERGED.findall(xml)]:
        left, top, right, bottom = (at or 1 for at in range_boundaries(name.decode()))
        if value := value or "".join(field for row in rows[top - 1 : top] for field in row[left - 1 : left]):
            if (cells := cells + max(bottom - len(rows), 0) + (bottom - top + 1) * right) > most:
                raise FormatError(f"the workbook spans over {MOST_CELLS:,} cells; save the sheet as CSV")
            rows += ([] for _ in range(bottom - len(rows)))
            for row in rows[top - 1 : bottom]:
                row[left - 1 : right] = [""] * (left - 1 - len(row)) + [value] * (right - left + 1)
    return cells


def _field(value: Any) -> str:
    return "" if value is None else str(value).translate(_NO_SEPARATORS).strip()


def _tables(sheet: Range) -> list[Range]:
    """The whole sheet if it has one grid, so that titles and labels are judged with it, and else each grid."""
    text = "\n".join(map(",".join, sheet.rows)).encode(errors="replace")
    parts = find_parts(text)
    if len(parts) == 1:
        return [sheet]
    spans = ((part.first_line, part.first_line + text.count(b"\n", part.start, part.end)) for part in parts)
    return [Range(sheet.sheet, first, sheet.rows[first - 1 : last]) for first, last in spans]


def _lines(rows: list[list[str]], request: Request) -> list[str]:
    """As CSV, without the empty columns at the left. Where only the walls are numbers, an empty cell is open."""
    filled = [row for row in rows if any(row)]
    indent = min(next(at for at, field in enumerate(row) if field) for row in filled)
    width = max(map(len, filled))
    if len(filled) * (width - indent) > MOST_CELLS:
        raise FormatError(f"the sheet spans over {MOST_CELLS:,} cells; save it as CSV")
    fields = {field for row in filled for field in row[indent:]}
    empty = ""
    has_only_walls = fields & {"", "0", "1"} == {"", "1"} and all(len(field) < 2 for field in fields)
    if has_only_walls and not request.costs and not request.literal:
        request.note("alphabet", "the sheet has no 0, and its empty cells are open", "")
        empty = "0"
    padded = (row[indent:] + [""] * (width - len(row)) if any(row) else [] for row in rows)
    return [",".join([field or empty for field in row]) + "," * (len(row) > 1) for row in padded]
