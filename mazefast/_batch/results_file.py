"""The results file of a batch. A run only appends to it, so after any crash all rows but the last are whole.

Resuming drops what there is of a torn last row, and appends a row for each file that is new, changed or invalid. Only
when all are written are the rows that they succeed dropped, by replacing the file. It takes a file that an editor has
saved with CRLF, a byte order mark or empty lines.
"""

import os
from codecs import BOM_UTF8
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from io import FileIO
from itertools import chain, repeat

from .._base.advice import option
from .._base.atomic import replacing
from .._base.errors import FormatError, MazeError
from .._formats.guard import Guard
from . import flags_file, stamps
from .dispatch import Results
from .earlier_rows import KEPT, UNMET, EarlierRows
from .flags_file import OR_ANEW, RunFlags
from .job import OUTCOMES, Job, Outcome
from .rows import DIALECTS, Stored
from .stamps import StampsFile, stamp_of
from .walk import FLAGS_SUFFIX, STAMPS_SUFFIX, YAML, Input, Walk

_LONGEST_HEAD = 1 << 16  # bytes, which hold the header or the first row


class ResultsFile:
    """Making one checks that it may be written, and touches nothing."""

    def __init__(self, path: str, job: Job, walk: Walk, *, resume: bool, force: bool):
        if (dialect := DIALECTS.get(os.path.splitext(path)[1].lower())) is None:
            raise MazeError(f"{path}: the name of a results file ends in .csv or .jsonl")
        self.kept: Counter[Outcome] = Counter()  # the rows of earlier runs, once this one has ended
        self._dialect, self._job, self._walk = dialect, job, walk
        self._name, self._path = path, os.path.join(job.folder, path)
        self._flags = RunFlags(path, job, walk)
        self._lead, self._newline = b"", b"\n"  # as an editor has left them
        self._first_row = self._read_to = self._size = 0  # offsets; the last is the end of the whole rows
        self._is_version_1 = False
        guard = Guard(force)
        if not resume:
            guard.writes(path, named=False, why=f"and {option('resume', True)} completes it")
        self._has_rows = resume and self._read_head()
        for suffix, magic in (FLAGS_SUFFIX, flags_file.MAGIC), (STAMPS_SUFFIX, stamps.MAGIC):
            is_own = magic.startswith(_head(path + suffix, len(magic))) or (self._has_rows and suffix == FLAGS_SUFFIX)
            guard.writes(path + suffix, named=is_own, why=f"and {path} needs that name")

    def complete(
        self, files: Iterable[Input], solve: Callable[[Iterable[Input]], Results], skip: Callable[[int], None]
    ) -> Results:
        """Solve the files that have no row that holds, and store each result. `skip` counts the others."""
        job, pending = self._job, deque[int]()

        def unsettled() -> Iterator[Input]:
            has_outputs = job.has_outputs if job.mirror else None
            for file in files:
                stamp = stamp_of(file, job.folder)
                if due := earlier.to_solve(file, stamp, has_outputs) if earlier else file:
                    pending.append(stamp)
                    yield due
                else:
                    skip(1)

        with closing(StampsFile(self._path)) as stamps_file:
            earlier = self._resume(stamps_file) if self._has_rows else None
            # Unbuffered, so that a row is in the file once it is written.
            with FileIO(self._path, "a") as file, closing(solve(unsettled())) as results:
                file.truncate(self._size)
                if not earlier:  # only now, so that old rows never stand beside new flags
                    self._flags.store()
                    stamps_file.begin()
                    self._append(file, self._dialect.header)
                for result in results:
                    row, stamp = self._dialect.row(result), pending.popleft()
                    self._append(file, row + self._newline)
                    if result.format != "ros" or result.path.lower().endswith(YAML):  # else its image has no stamp
                        stamps_file.add(row, stamp, result)
                    yield result
            if earlier:
                self._drop_stale_rows(earlier)

    def _read_head(self) -> bool:
        """Whether there are any rows. It refuses those that were made in another way."""
        head = _head(self._path, _LONGEST_HEAD)
        skipped = len(head) - len(head.removeprefix(BOM_UTF8).lstrip(b"\r\n"))
        line, _, rest = head[skipped:].partition(b"\n")
        header, heading = self._dialect.header, line.rstrip(b"\r")
        if header.startswith(heading) and not rest.strip():
            return False
        self._is_version_1 = self._flags.check_stored() == 1
        if header and header != heading + b"\n" and not (self._is_version_1 and header == heading + b",notes\n"):
            raise FormatError(f"not the header of a batch's results; mend it, {OR_ANEW}", self._name, 1)
        self._lead, self._newline = head[:skipped], line[len(heading) :][:1] + b"\n"
        self._first_row = skipped + (len(line) + 1 if header else 0)
        return True

    def _resume(self, stamps_file: StampsFile) -> EarlierRows:
        earlier = EarlierRows(self._records(), self._rows, stamps_file, self._job.folder)
        if self._is_version_1:  # the flags last, so that after a kill this is done again
            self._rewrite(self._dialect.upgraded(row.record) + self._newline for row in self._rows())
            self._flags.store()
        return earlier

    def _drop_stale_rows(self, earlier: EarlierRows) -> None:
        """A row that was not met stays if its file has gone, or lies outside this run."""
        fates = earlier.fates()
        stays = fates == KEPT

        def records() -> Iterator[bytes]:
            for at, (row, fate) in enumerate(zip(self._rows(), chain(fates.data, repeat(KEPT)), strict=False)):
                if fate == UNMET and not self._walk.covers(os.path.join(self._job.folder, row.path)):
                    stays[at], fate = True, KEPT
                if fate == KEPT:
                    yield row.record

        if not stays.all():
            self._rewrite(records())
        self.kept.update({outcome: int((earlier.codes[stays] == code).sum()) for code, outcome in enumerate(OUTCOMES)})

    def _rewrite(self, records: Iterable[bytes]) -> None:
        head = self._lead + self._dialect.header.replace(b"\n", self._newline)
        with replacing(self._path) as file:
            file.write(head)
            file.writelines(records)
            file.flush()
            os.fsync(file.fileno())
            size = file.tell()
        self._first_row, self._size = len(head), size

    def _append(self, file: FileIO, data: bytes) -> None:
        try:
            written = 0
            while written < len(data):
                written += file.write(data[written:])
            self._size += written
        except BaseException as error:  # a full disk, or Ctrl-C
            with suppress(OSError):
                file.truncate(self._size)
            if isinstance(error, OSError):
                error.filename = self._name
            raise

    def _records(self) -> Iterator[bytes]:
        """The whole rows. At their end it has set `_size`."""
        with open(self._path, "rb") as file:
            end = size = file.seek(self._first_row)
            for record in self._dialect.records(file):
                end += len(record)
                if not record.isspace():
                    size = self._read_to = end
                    yield record
        self._size = size

    def _rows(self) -> Iterator[Stored]:
        for record in self._records():
            try:
                yield self._dialect.parsed(record)
            except (ValueError, LookupError, TypeError, RecursionError):
                line = 1 + _head(self._path, self._read_to - len(record)).count(b"\n")
                raise FormatError(f"a damaged row; delete it, {OR_ANEW}", self._name, line) from None


def _head(path: str, size: int) -> bytes:
    with suppress(FileNotFoundError), open(path, "rb") as file:
        return file.read(size)
    return b""
