"""Tells whether a file has changed since its row was written.

A stamp is a hash of a file's size and times. The stamps file, beside the results, holds the digest of each row,
the stamp that its file had before it was read, bound to its path, and its outcome. It is only a record of work
done: a row without a stamp is solved again, so the file may lag, be torn or be lost.
"""

import errno
import os
import struct
import sys
import time
from collections.abc import Iterable
from hashlib import blake2b
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from .job import OUTCOMES, FileResult, outcome_of
from .walk import STAMPS_SUFFIX, YAML, Input, image_of

UNKNOWN, GONE = 0, 1  # in place of a stamp
MAGIC = b"mazefast stamps\n"

_ENTRY = np.dtype([("row", "<i8"), ("stamp", "<i8"), ("outcome", "u1")])
_packed = struct.Struct("<8sqB").pack
_HASH = blake2b(digest_size=8)  # a copy is quicker than a new one
_SECOND = 10**9
_TICK, _COARSE_TICK = _SECOND // 50, 2 * _SECOND  # of a file system's clock, at most; the second is FAT's
_LAG = 0.05  # seconds of work that a kill may cost


def stamp_of(file: Input, folder: str) -> int:
    """`folder`, which ends in a separator, holds relative paths. A ROS map's stamp covers its image."""
    if not file.portable:
        return UNKNOWN
    place = file.place(folder)
    try:
        stamp = _stamp(place, 0)
    except (OSError, ValueError) as error:
        return GONE if isinstance(error, FileNotFoundError | NotADirectoryError) else UNKNOWN
    try:
        return _stamp(image, stamp) if place[-8:].lower().endswith(YAML) and (image := image_of(place)) else stamp
    except (OSError, ValueError):
        return UNKNOWN


def _stamp(path: str | os.PathLike[str], seed: int) -> int:
    facts = os.stat(path)
    # No copy can set the time of change back, as it can that of modification. On Windows, ctime is that of creation.
    changed = facts.st_mtime_ns if sys.platform == "win32" else facts.st_ctime_ns
    if 0 <= (age := time.time_ns() - changed) < _COARSE_TICK:
        tick = _TICK if changed % _SECOND else _COARSE_TICK
        if age < tick:  # another change in this tick would leave the same times
            time.sleep((tick - age) / _SECOND)
    return hash((seed, facts.st_size, facts.st_mtime_ns, changed))


def bound(stamp: int, path: str) -> int:
    """A stamp that only the file of this path can have. A second call undoes the first."""
    return stamp ^ crc32(path.encode("utf-8", "surrogatepass")) if UNKNOWN != stamp != GONE else UNKNOWN


def _digest(row: bytes) -> bytes:
    digest = _HASH.copy()
    digest.update(row.rstrip(b"\r\n"))
    return digest.digest()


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

    def of_rows(self, rows: Iterable[bytes]) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
        """The stamp of each row, and where that is known its outcome. The file then holds those alone."""
        digests = np.fromiter(map(_digest, rows), "S8").view("<i8")
        self._file.seek(0)
        data = self._file.read()
        stored = np.frombuffer(data[len(MAGIC) :], _ENTRY, max(len(data) - len(MAGIC), 0) // _ENTRY.itemsize)
        if not np.array_equal(stored["row"], digests):
            stored = np.concatenate((np.zeros(1, _ENTRY), stored))
            order = stored["row"].argsort(kind="stable")
            stored = stored[order[stored["row"][order].searchsorted(digests, "right") - 1]]  # of equal rows, the last
        stamps = np.where((stored["row"] == digests) & (stored["outcome"] < len(OUTCOMES)), stored["stamp"], UNKNOWN)
        if (content := MAGIC + stored[stamps != UNKNOWN].tobytes()) != data:
            self.begin(content)
        return stamps, stored["outcome"].copy()

    def begin(self, content: bytes = MAGIC) -> None:
        self._file.truncate(0)
        self._file.write(content)
        self._file.flush()

    def add(self, row: bytes, stamp: int, result: FileResult) -> None:
        code = OUTCOMES.index(outcome_of(result.status, result.message))
        self._file.write(_packed(_digest(row), bound(stamp, result.path), code))
        if (now := time.monotonic()) > self._due:
            self._due = now + _LAG
            self._file.flush()


def _lock(descriptor: int) -> bool:
    """Keep a second run from doubling the rows. The lock ends with the process, however that ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            place = os.lseek(descriptor, 0, os.SEEK_CUR)
            os.lseek(descriptor, 2**31 - 2, os.SEEK_SET)  # past the content, as others cannot read a locked byte
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            finally:
                os.lseek(descriptor, place, os.SEEK_SET)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno not in (errno.EWOULDBLOCK, errno.EACCES)  # any other is from a file system without locks
    return True
