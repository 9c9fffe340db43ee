"""A result as a row of CSV or JSON Lines, and back. Both are UTF-8, and a row is whole only with its last newline."""

import csv
import json
import os
import re
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any, BinaryIO, NamedTuple

from .job import COLUMNS, FileResult

_FORMULA = "=", "+", "-", "@", "\t", "\r", "\n"  # what a spreadsheet may run, at the start of a cell
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')  # some spreadsheets split at a semicolon or a tab

_facts = attrgetter(*COLUMNS[1:-1])  # all but the path and the message, which hold users' text


def in_utf8(text: str) -> str:
    r"""`text` with each byte of a file name that is not UTF-8 spelled like \xff."""
    if text.isascii():
        return text
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:  # half of a UTF-16 pair, which a name on Windows can hold
        return text.encode("utf-8", "backslashreplace").decode()


def _csv_text(text: str, guard: str) -> str:
    text = in_utf8(text)
    if text.lstrip(" ").startswith(_FORMULA):
        text = guard + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def csv_path(path: str) -> str:
    """Behind ./ a path is text to a spreadsheet, and still names its file."""
    return _csv_text(path, os.curdir + os.sep)


def _csv_row(result: FileResult) -> bytes:
    path, message = csv_path(result.path), result.message and _csv_text(result.message, "'")
    *facts, seconds = _facts(result)
    middle = ",".join(["" if fact is None else str(fact) for fact in facts])
    return f"{path},{middle},{seconds:.6f},{message}\n".encode()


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
