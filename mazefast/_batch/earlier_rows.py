"""The rows of earlier runs, in a few bytes each: which of them still hold, and which have a successor.

A row holds if it has the stamp that a file has now. So while nothing has changed, no row is even parsed.
"""

import os
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .job import INVALID, OUTCOMES, SOLVED, UNSOLVABLE
from .rows import Stored, in_utf8
from .stamps import GONE, UNKNOWN, StampsFile, bound
from .walk import Input

# The fate of a row. A file that is named twice is due two rows, so each naming keeps one.
UNMET, STALE, KEPT = range(3)

_RETRIED = [code for code, (status, is_lacking) in enumerate(OUTCOMES) if status == INVALID or is_lacking]
_WITH_OUTPUTS = OUTCOMES.index((SOLVED, False)), OUTCOMES.index((UNSOLVABLE, False))


class _Lookup:
    """Finds the rows that have some number."""

    def __init__(self, numbers: NDArray[np.int64]):
        self.order = np.argsort(numbers, kind="stable")
        self.sorted = numbers[self.order]
        self._order, self._sorted = self.order.data, self.sorted.data

    def __getitem__(self, number: int) -> Iterable[int]:
        return self._order[bisect_left(self._sorted, number) : bisect_right(self._sorted, number)]


class EarlierRows:
    """`records` are the rows as they stand in the file, and `parse` goes through them again."""

    def __init__(
        self, records: Iterable[bytes], parse: Callable[[], Iterable[Stored]], stamps_file: StampsFile, folder: str
    ):
        folder = os.path.normcase(folder)
        self._absolute = lru_cache(1024)(lambda parent: os.path.normpath(os.path.join(folder, parent)))
        stamps, self.codes = stamps_file.of_rows(records)  # the codes are of `OUTCOMES`
        is_suspect = (stamps == UNKNOWN).any()
        stamps[np.isin(self.codes, _RETRIED)] = UNKNOWN
        self._by_stamp, self._bound = _Lookup(stamps), np.append(stamps, UNKNOWN).data
        self._fates, self._next, self._parse = bytearray(len(stamps)), 0, parse
        self._paths: _Lookup | None = None
        self._unbound = array("q")
        if is_suspect:  # of damage, which must be found before anything is written
            self._by_path()

    def to_solve(self, file: Input, stamp: int, has_outputs: Callable[[Input], bool] | None) -> Input | None:
        """None if the file has a row that holds, or has gone and left one."""
        if (wanted := bound(stamp, file.path)) != UNKNOWN:
            if self._bound[self._next] == wanted and self._keep(self._next, file, has_outputs):  # as most files come
                return None
            if any(self._keep(at, file, has_outputs) for at in self._by_stamp[wanted]):
                return None
        had_outputs = False
        for at in self._by_path()[self._key(file.path)]:  # which may spell the path in another way
            if stamp == GONE or (stamp == self._unbound[at] != UNKNOWN and self._keep(at, file, has_outputs)):
                return None
            self._fates[at], had_outputs = max(self._fates[at], STALE), had_outputs or self.codes[at] in _WITH_OUTPUTS
        return file._replace(has_outputs=True) if had_outputs else file

    def _keep(self, at: int, file: Input, has_outputs: Callable[[Input], bool] | None) -> bool:
        if self._fates[at] == KEPT or (has_outputs and self.codes[at] in _WITH_OUTPUTS and not has_outputs(file)):
            return False
        self._fates[at], self._next = KEPT, at + 1
        return True

    def fates(self) -> NDArray[np.uint8]:
        """Of the rows of one file, one that was not met is stale, unless it is the last and none is kept."""
        fates = np.array(self._fates, np.uint8)
        if (fates == UNMET).any():
            keys, order = self._by_path().sorted, self._by_path().order
            has_successor = np.append(keys[:-1] == keys[1:], False) | np.isin(keys, keys[fates[order] == KEPT])
            fates[order[has_successor & (fates[order] == UNMET)]] = STALE
        return fates

    def _by_path(self) -> _Lookup:
        if self._paths is None:
            keys, codes = array("q"), bytearray()
            for stamp, (_, path, outcome) in zip(self._bound[:-1], self._parse(), strict=False):  # no row of this run
                self._unbound.append(bound(stamp, path))
                keys.append(self._key(path))
                codes.append(OUTCOMES.index(outcome))
            self._paths, self.codes = _Lookup(np.frombuffer(keys, np.int64)), np.frombuffer(codes, np.uint8)
        return self._paths

    def _key(self, path: str) -> int:
        """The same for a file as it is found and as a row spells it."""
        parent, separator, name = os.path.normcase(in_utf8(path)).rpartition(os.sep)
        return hash((self._absolute(parent + separator), name))
