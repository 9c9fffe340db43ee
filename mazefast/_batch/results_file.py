"""The results file of a batch. Rows are only ever appended, so after any crash all but the last are whole.

Resuming drops what there is of a torn last row, and solves the files that have no row yet.
"""

import errno
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from hashlib import blake2b
from io import FileIO
from typing import Any

import numpy as np

from .._errors import FormatError, MazeError
from .flags_file import OR_ANEW, RunFlags
from .job import SOLVED, STATUSES, UNSOLVABLE, FileResult
from .rows import Dialect, in_utf8
from .walk import Input

_KEY_BYTES = 16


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
        self._file.seek(0)
        head = self._file.read(len(self._dialect.header) + 1)
        if self._dialect.header.startswith(head):  # it has no row, so there is nothing to mix
            self.begin()
            return
        self._flags.check_stored()
        if not head.startswith(self._dialect.header):
            raise FormatError(f"not the header of a batch's results; mend it, {OR_ANEW}", self._path, 1)
        self._size = len(self._dialect.header)
        for size, row in self._rows():
            self._size += size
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
        self._append(self._dialect.row(result))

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

    def _rows(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """The size in bytes and the fields of each whole row."""
        with open(self._path, "rb") as file:
            line = 1 + file.read(len(self._dialect.header)).count(b"\n")
            for record in self._dialect.records(file):
                try:
                    row = self._dialect.fields(record)
                except (ValueError, RecursionError):
                    row = None
                match row:
                    case {"path": str(), "status": str(status), "message": str()} if status in STATUSES:
                        yield len(record), row
                    case _:
                        raise FormatError(f"a damaged row; delete it, {OR_ANEW}", self._path, line)
                line += record.count(b"\n")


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
