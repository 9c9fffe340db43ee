"""A result as a row of CSV or JSON Lines, and back. Both are UTF-8, and a row is whole only with its last newline."""

import csv
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, BinaryIO, NamedTuple

from .job import COLUMNS, FileResult

_FORMULA = "=", "+", "-", "@", "\t", "\r", "\n"  # what a spreadsheet may run, at the start of a cell
# csv.writer quotes a field that holds any character of the line's end. Some spreadsheets split at the first two.
_QUOTED = ";\t\r\n"

_facts = attrgetter(*COLUMNS[1:-1])  # all but the path and the message, which hold users' text


def in_utf8(text: str) -> str:
    r"""`text` with each byte of a file name that is not UTF-8 spelled like \xff."""
    if text.isascii():
        return text
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:  # half of a UTF-16 pair, which a name on Windows can hold
        return text.encode("utf-8", "backslashreplace").decode()


class _Echo:
    write = staticmethod(str)


def csv_rows(rows: Iterable[Sequence[Any]]) -> bytes:
    """Rows that end in LF, with None as an empty field. Users' text must be guarded first."""
    writer = csv.writer(_Echo, lineterminator=_QUOTED)
    return "".join([writer.writerow(row).removesuffix(_QUOTED) + "\n" for row in rows]).encode()


def _guarded(text: str, guard: str) -> str:
    text = in_utf8(text)
    return guard + text if text.lstrip(" ").startswith(_FORMULA) else text


def guarded_path(path: str) -> str:
    """Behind ./ a path is text to a spreadsheet, and still names its file."""
    return _guarded(path, os.curdir + os.sep)


def csv_path(path: str) -> str:
    return csv_rows([[guarded_path(path)]]).decode()[:-1]


def _csv_row(result: FileResult) -> bytes:
    *facts, seconds = _facts(result)
    return csv_rows([(guarded_path(result.path), *facts, f"{seconds:.6f}", _guarded(result.message, "'"))])


def _jsonl_row(result: FileResult) -> bytes:
    values = in_utf8(result.path), *_facts(result), in_utf8(result.message)
    return f"{json.dumps(dict(zip(COLUMNS, values, strict=True)))}\n".encode()


def _csv_records(file: BinaryIO) -> Iterator[bytes]:
    """A newline inside quotes does not end a row."""
    lines, quotes = [], 0
    for line in _lines(file):
        lines.append(line)
        quotes += line.count(b'"')
        if quotes % 2 == 0:
            yield b"".join(lines)
            lines.clear()


def _lines(file: BinaryIO) -> Iterator[bytes]:
    return (line for line in file if line.endswith(b"\n"))


def _csv_fields(record: bytes) -> dict[str, Any]:
    try:
        return dict(zip(COLUMNS, next(csv.reader([record.decode()], strict=True)), strict=True))
    except csv.Error as error:
        raise ValueError(error) from None


class Dialect(NamedTuple):
    header: bytes
    row: Callable[[FileResult], bytes]
    records: Callable[[BinaryIO], Iterator[bytes]]  # the whole rows from here on, without a torn last one
    fields: Callable[[bytes], Any]  # raises ValueError


CSV = Dialect(",".join(COLUMNS).encode() + b"\n", _csv_row, _csv_records, _csv_fields)
JSON_LINES = Dialect(b"", _jsonl_row, _lines, json.loads)
DIALECTS = {".csv": CSV, ".jsonl": JSON_LINES, ".ndjson": JSON_LINES}
