"""A result as a row of CSV or JSON Lines, and back. Both are UTF-8, and a row is whole only with its last newline."""

import csv
import json
import os
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any, BinaryIO, NamedTuple

from .._base.advice import as_flags
from .job import COLUMNS, STATUSES, FileResult, Outcome, outcome_of

_FORMULA = "=", "+", "-", "@", "\t", "\r", "\n"  # what a spreadsheet may run, at the start of a cell
# csv.writer quotes a field that holds any character of the line's end. Some spreadsheets split at the first two.
_QUOTED = ";\t\r\n"
_QUOTE = ord('"')

_facts = attrgetter(*COLUMNS[1:-2])  # all but the path, the message and the notes, which hold users' text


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


def csv_row(fields: Sequence[Any]) -> bytes:
    """Without its newline, and with None as an empty field. Users' text must be guarded first."""
    line: str = csv.writer(_Echo, lineterminator=_QUOTED).writerow(fields)
    return line.removesuffix(_QUOTED).encode()


def _guarded(text: str, guard: str) -> str:
    text = in_utf8(text)
    return guard + text if text.lstrip(" ").startswith(_FORMULA) else text


def guarded_path(path: str) -> str:
    """Behind ./ a path is text to a spreadsheet, and still names its file."""
    return _guarded(path, os.curdir + os.sep)


def _csv_row(result: FileResult) -> bytes:
    *facts, seconds = _facts(result)
    texts = (text and _guarded(as_flags(text), "'") for text in (result.message, " | ".join(result.notes)))
    return csv_row((guarded_path(result.path), *facts, f"{seconds:.6f}", *texts))


def _jsonl_row(result: FileResult) -> bytes:
    message, *notes = (in_utf8(as_flags(text)) for text in (result.message, *result.notes))
    return json.dumps(dict(zip(COLUMNS, (in_utf8(result.path), *_facts(result), message, notes), strict=True))).encode()


def _csv_records(file: BinaryIO) -> Iterator[bytes]:
    """A newline inside quotes does not end a row."""
    for line in file:
        record = line
        if _QUOTE in line:
            lines, quotes = [line], line.count(_QUOTE)
            while quotes % 2 and line:
                lines.append(line := file.readline())
                quotes += line.count(_QUOTE)
            record = b"".join(lines)
        if line.endswith(b"\n"):
            yield record


def _lines(file: BinaryIO) -> Iterator[bytes]:
    return (line for line in file if line.endswith(b"\n"))


class Stored(NamedTuple):
    """What resuming needs of a row."""

    record: bytes
    path: str
    outcome: Outcome


def _stored(record: bytes, path: Any, status: Any, message: Any) -> Stored:
    if status not in STATUSES or type(path) is not str:
        raise ValueError
    return Stored(record, path, outcome_of(status, message))


def _csv_fields(record: bytes) -> list[str]:
    """All of them, or in a row of version 1 all but the notes."""
    text = record.decode()
    try:
        fields = next(csv.reader([text], strict=True)) if '"' in text else text.rstrip("\r\n").split(",")
    except csv.Error as error:
        raise ValueError(error) from None
    if not 0 <= len(COLUMNS) - len(fields) <= 1:
        raise ValueError
    return fields


def _csv_parsed(record: bytes) -> Stored:
    fields = _csv_fields(record)
    return _stored(record, fields[0], fields[1], fields[len(COLUMNS) - 2])


def _csv_upgraded(record: bytes) -> bytes:
    return record.rstrip(b"\r\n") + b"," * (len(COLUMNS) - len(_csv_fields(record)))


def _jsonl_parsed(record: bytes) -> Stored:
    row = json.loads(record)
    return _stored(record, row["path"], row["status"], row["message"])


def _jsonl_upgraded(record: bytes) -> bytes:
    row = json.loads(record)
    return json.dumps(row | {"notes": row.get("notes", [])}).encode()


class Dialect(NamedTuple):
    header: bytes
    row: Callable[[FileResult], bytes]  # without its newline
    records: Callable[[BinaryIO], Iterator[bytes]]  # the whole rows from here on, without a torn last one
    parsed: Callable[[bytes], Stored]  # raises if the row is damaged
    upgraded: Callable[[bytes], bytes]  # a row of version 1 with empty notes, and without its newline


CSV = Dialect(",".join(COLUMNS).encode() + b"\n", _csv_row, _csv_records, _csv_parsed, _csv_upgraded)
JSON_LINES = Dialect(b"", _jsonl_row, _lines, _jsonl_parsed, _jsonl_upgraded)
DIALECTS = {".csv": CSV, ".jsonl": JSON_LINES, ".ndjson": JSON_LINES}
