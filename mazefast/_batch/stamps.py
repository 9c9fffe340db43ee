"""Tells whether a file has changed since its row was written.

A stamp is a hash of a file's size and times. The stamps file, beside the results, pairs the digest of each row with
the stamp that its file had before it was read. It is only a record of work done: a row without a stamp is solved
again, so the file may lag, be torn or be lost.
"""

import errno
import os
import sys
import time
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from .walk import STAMPS_SUFFIX, YAML, Input, image_of

UNKNOWN, GONE = 0, 1  # in place of a stamp
MAGIC = b"mazefast stamps\n"

_PAIR = np.dtype([("row", "<i8"), ("stamp", "<i8")])
_SECOND = 10**9
_TICK, _COARSE_TICK = _SECOND // 50, 2 * _SECOND  # of a file system's clock, at most; the second is FAT's
_LAG = 0.05  # seconds of work that a kill may cost


def stamp_of(file: Input, folder: str) -> int:
    """`folder`, which ends in a separator, holds relative paths. A ROS map's stamp covers its image."""
    if not file.portable:
        return UNKNOWN
    place = file.place(folder)
    try:
        stamp = _stamp(place)
    except (OSError, ValueError) as error:
        return GONE if isinstance(error, FileNotFoundError | NotADirectoryError) else UNKNOWN
    try:
        return hash((stamp, _stamp(image))) if place.lower().endswith(YAML) and (image := image_of(place)) else stamp
    except (OSError, ValueError):
        return UNKNOWN


def _stamp(path: str | os.PathLike[str]) -> int:
    facts = os.stat(path)
    changed = facts.st_ctime_ns  # which, unlike the time of modification, no copy can set back
    tick = _TICK if changed % _SECOND else _COARSE_TICK
    if 0 <= (age := time.time_ns() - changed) < tick:  # another change in this tick would leave the same times
        time.sleep((tick - age) / _SECOND)
    return hash((facts.st_size, facts.st_mtime_ns, changed))


def digest(row: bytes) -> bytes:
    return blake2b(row.rstrip(b"\r\n"), digest_size=8).digest()


class StampsFile:
    """It also holds the lock of the results, which are replaced when stale rows are dropped."""

    def __init__(self, results: str):
        try:
            self._file = open(results + STAMPS_SUFFIX, "a+b")  # noqa: SIM115
        except OSError as error:
            error.filename = results
            raise
        if not _lock(self._file.fileno()):
            self._file.close()
            raise MazeError(f"{results} is being written by another batch")
        self._due = 0.0

    def close(self) -> None:
        self._file.close()

    def of_rows(self, digests: NDArray[np.int64]) -> NDArray[np.int64]:
        """The stamp of each row. The file then holds those alone."""
        self._file.seek(0)
        data = self._file.read()
        pairs = np.frombuffer(data, _PAIR, len(data) // _PAIR.itemsize)[1:]
        stamps = np.full(len(digests), UNKNOWN, np.int64)
        if len(pairs):
            order = pairs["row"].argsort(kind="stable")
            found = pairs[order[pairs["row"][order].searchsorted(digests, "right") - 1]]  # of equal rows, the last
            stamps = np.where(found["row"] == digests, found["stamp"], UNKNOWN)
        kept: Any = np.column_stack((digests, stamps))[stamps != UNKNOWN].astype("<i8")
        if (content := MAGIC + kept.tobytes()) != data:
            self.begin(content)
        return stamps

    def begin(self, content: bytes = MAGIC) -> None:
        self._file.truncate(0)
        self._file.write(content)
        self._file.flush()

    def add(self, row: bytes, stamp: int) -> None:
        self._file.write(digest(row) + stamp.to_bytes(8, "little", signed=True))
        if (now := time.monotonic()) > self._due:
            self._due = now + _LAG
            self._file.flush()


def _lock(descriptor: int) -> bool:
    """Keep a second run from doubling the rows. The lock ends with the process, however that ends."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return error.errno != errno.EWOULDBLOCK  # any other error is from a file system that has no locks
    return True
