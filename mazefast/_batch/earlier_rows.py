"""The rows of earlier runs, in a few bytes each: which of them still hold, and which have a successor."""

import os
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .job import INVALID, OUTCOMES, SOLVED, UNSOLVABLE
from .rows import Stored, in_utf8
from .stamps import GONE, UNKNOWN, StampsFile, digest
from .walk import Input

# The fate of a row. A file that is named twice is due two rows, so each naming keeps one.
UNMET, STALE, KEPT = range(3)

_CODES = {outcome: code for code, outcome in enumerate(OUTCOMES)}
_RETRIED = [code for (status, is_lacking), code in _CODES.items() if status == INVALID or is_lacking]
_WITH_OUTPUTS = _CODES[SOLVED, False], _CODES[UNSOLVABLE, False]


class EarlierRows:
    """Rows are sorted by a hash of their path, which is the same for a file as it is found and as a row spells it."""

    def __init__(self, rows: Iterable[Stored], stamps_file: StampsFile, folder: str):
        self._absolute = lru_cache(1024)(lambda parent: os.path.normpath(os.path.join(folder, parent)))
        keys, digests, codes = array("q"), bytearray(), bytearray()
        for record, path, outcome in rows:
            keys.append(self._key(path))
            digests += digest(record)
            codes.append(_CODES[outcome])
        self.codes = np.frombuffer(codes, np.uint8)  # of `OUTCOMES`, in the order of the file
        stamps = stamps_file.of_rows(np.frombuffer(digests, "<i8"))
        stamps[np.isin(self.codes, _RETRIED)] = UNKNOWN
        self._order = np.argsort(keys, kind="stable")
        self._keys, self._stamps, self._codes = (
            np.asarray(each)[self._order].data for each in (keys, stamps, self.codes)
        )
        self._fates = bytearray(len(keys))

    def to_solve(self, file: Input, stamp: int, has_outputs: Callable[[Input], bool] | None) -> Input | None:
        """None if the file has a row that holds, or has gone and left one."""
        keys, fates, key = self._keys, self._fates, self._key(file.path)
        at, is_kept, had_outputs = bisect_left(keys, key), False, False
        while at < len(keys) and keys[at] == key:
            if stamp == GONE:
                return None
            has_made = self._codes[at] in _WITH_OUTPUTS
            if fates[at] != KEPT:
                holds = not is_kept and stamp == self._stamps[at] != UNKNOWN
                if holds and has_outputs and has_made:
                    holds = has_outputs(file)
                fates[at], is_kept = KEPT if holds else STALE, is_kept or holds
            had_outputs, at = had_outputs or has_made, at + 1
        return None if is_kept else file._replace(has_outputs=True) if had_outputs else file

    def fates(self) -> NDArray[np.uint8]:
        """In the order of the file. Of the rows of a file that was not met, all but the last are stale."""
        keys, by_key = np.asarray(self._keys), np.array(self._fates, np.uint8)
        by_key[:-1][(keys[:-1] == keys[1:]) & (by_key[:-1] == UNMET)] = STALE
        fates = np.empty_like(by_key)
        fates[self._order] = by_key
        return fates

    def _key(self, path: str) -> int:
        parent, separator, name = in_utf8(path).rpartition(os.sep)
        return hash((self._absolute(parent + separator), name))
