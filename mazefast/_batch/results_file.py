"""The results file of a batch. Rows are only ever appended, so after any crash all but the last are whole.

Resuming drops what there is of a torn last row, and solves the files that have no row yet. It takes a file
that an editor has saved with CRLF, a byte order mark or empty lines.
"""

import errno
import os
import sys
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from hashlib import blake2b
from io import FileIO
from typing import Any

import numpy as np

from .._base.errors import FormatError, MazeError
from .flags_file import OR_ANEW, RunFlags
from .job import SOLVED, STATUSES, UNSOLVABLE, FileResult
from .rows import Dialect, in_utf8
from .walk import Input

_KEY_BYTES = 16
_LONGEST_HEAD = 1 << 16  # bytes, which hold the header or the first row


class Tally:
    """How many rows have each status."""

    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.lacking = 0  # rows whose route file or picture could not be made

    def add(self, status: str, message: str) -> None:
        self.statuses[status] += 1
        if message and status in (SOLVED, UNSOLVABLE):
            self.lacking += 1


class ResultsFile(AbstractContextManager["ResultsFile"]):
    """Open inside its `with` block. Call `begin` or `resume` first."""

    def __init__(self, path: str, dialect: Dialect, flags: RunFlags):
        self._path, self._dialect, self._flags = path, dialect, flags
        self._size = 0  # of the whole rows
        self._has_crlf = False
        self._done = bytearray()  # a key for each row of earlier runs
        self._file = FileIO(path, "a+")  # unbuffered, so that a row is in the file once it is written
        if not _lock(self._file):
            self._file.close()
            raise MazeError(f"{path} is being written by another batch")

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def begin(self) -> None:
        # In this order, old rows never stand beside new flags.
        self._file.truncate(0)
        self._flags.store()
        self._append(self._dialect.header)

    def resume(self, tally: Tally) -> None:
        """Keep the whole rows, and count them in `tally`."""
        header = self._dialect.header
        with open(self._path, "rb") as file:
            head = file.read(_LONGEST_HEAD)
        skipped = len(head) - len(head.removeprefix(BOM_UTF8).lstrip(b"\r\n"))
        first_line, newline, rest = head[skipped:].partition(b"\n")
        if header.startswith(first_line.rstrip(b"\r")) and not rest.strip():  # no row, so nothing to mix
            self.begin()
            return
        self._flags.check_stored()
        if header and first_line.rstrip(b"\r") + newline != header:
            raise FormatError(f"not the header of a batch's results; mend it, {OR_ANEW}", self._path, 1)
        self._has_crlf = first_line.endswith(b"\r")
        self._size = skipped + (len(first_line) + 1 if header else 0)
        for end, row in self._rows(self._size):
            self._size = end
            self._done += _key(row["path"])
            tally.add(row["status"], row["message"])
        self._file.truncate(self._size)

    def remaining(self, files: Iterable[Input]) -> Iterator[Input]:
        """The `files` that had no row when the run was resumed. One that is named twice is due two rows."""
        if not self._done:
            yield from files
            return
        done = np.frombuffer(self._done, f"S{_KEY_BYTES}")
        done.sort()
        met = np.zeros(len(done) + 1, np.int32)  # how often each key has come, at its first place in `done`
        for file in files:
            key = _key(file.path)
            first, end = done.searchsorted(key), done.searchsorted(key, "right")
            if met[first] < end - first:
                met[first] += 1
            else:
                yield file

    def write(self, result: FileResult) -> None:
        row = self._dialect.row(result)
        self._append(row[:-1] + b"\r\n" if self._has_crlf else row)

    def _append(self, data: bytes) -> None:
        try:
            written = 0
            while written < len(data):
                written += self._file.write(data[written:])
            self._size += written
        except BaseException as error:  # a full disk, or Ctrl-C
            with suppress(OSError):
                self._file.truncate(self._size)
            if isinstance(error, OSError):
                error.filename = self._path
            raise

    def _rows(self, start: int) -> Iterator[tuple[int, dict[str, Any]]]:
        """Where each whole row from the offset `start` ends, and its fields."""
        with open(self._path, "rb") as file:
            end, line = start, 1 + file.read(start).count(b"\n")
            for record in self._dialect.records(file):
                end += len(record)
                if record.strip():
                    yield end, self._fields(record, line)
                line += record.count(b"\n")

    def _fields(self, record: bytes, line: int) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            match row := self._dialect.fields(record):
                case {"path": str(), "status": str(status), "message": str()} if status in STATUSES:
                    return dict(row)
        raise FormatError(f"a damaged row; delete it, {OR_ANEW}", self._path, line)


def _key(path: str) -> bytes:
    """A digest that is the same for a file as it is found and as its row spells it, and smaller than either."""
    return blake2b(in_utf8(os.path.abspath(path)).encode(), digest_size=_KEY_BYTES).digest()


def _lock(file: FileIO) -> bool:
    """Keep a second run from doubling the rows. The lock ends with the process, however that ends."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return error.errno != errno.EWOULDBLOCK  # any other error is from a file system that has no locks
    return True
