"""Spreads the files of a batch over the cores or an executor, in chunks, and gives their results back in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from itertools import islice
from time import perf_counter
from typing import NamedTuple, Protocol

from .._base.threads import thread_count
from .helpers import Helpers, Lost, Submit
from .job import INVALID, FileResult, Job, Solved
from .walk import Input

Results = Generator[FileResult, None, None]
Watch = Callable[[], None]  # called now and then during a wait, to raise if that is in vain

_LARGEST_CHUNK = 256  # files
_LOCAL_SECONDS, _REMOTE_SECONDS = 0.02, 0.1  # of work in a chunk
_LOCAL_BACKLOG, _REMOTE_BACKLOG = 16, 4  # chunks for each worker, so that one slow file does not idle the others


class Dispatch(Protocol):
    def __call__(self, job: Job, files: Iterable[Input], threads: int | None) -> Results: ...


class _Chunk(NamedTuple):
    files: list[Input]
    task: Future[Solved]  # of those that are portable


class _Pace:
    """The size of the next chunk: `seconds` of work, to go by the last one."""

    def __init__(self, seconds: float):
        self._seconds, self.size = seconds, 1
        self.each = seconds  # for a file; slow ones are assumed at first, as only they are worth waiting for
        self.spent = 0.0

    def record(self, count: int, seconds: float) -> None:
        self.spent += seconds
        if count:
            self.each = max(seconds / count, 1e-6)
            self.size = max(1, min(int(self._seconds / self.each), 4 * self.size, _LARGEST_CHUNK))


def on_cores(job: Job, files: Iterable[Input], threads: int | None) -> Results:
    if (threads := thread_count(threads)) == 1:
        yield from map(job.solve_file, files)
        return
    with Helpers(job, threads - 1) as helpers:
        pace = _Pace(_LOCAL_SECONDS)
        yield from _spread(
            job, iter(files), pace, threads * _LOCAL_BACKLOG, lambda: helpers.free(pace.each, pace.spent)
        )


def on_executor(
    job: Job, files: Iterable[Input], threads: int | None, *, executor: Executor, watch: Watch = lambda: None
) -> Results:
    """`threads` is the number of the executor's workers."""
    backlog = _REMOTE_BACKLOG * (threads or getattr(executor, "_max_workers", None) or thread_count(None))

    def submit(chunk: list[Input]) -> Future[Solved]:
        return executor.submit(job.solve_chunk, chunk)

    return _spread(job, iter(files), _Pace(_REMOTE_SECONDS), backlog, lambda: submit, submit, watch)


def _spread(
    job: Job,
    files: Iterator[Input],
    pace: _Pace,
    backlog: int,
    free: Callable[[], Submit | None],
    remote: Submit | None = None,
    watch: Watch = lambda: None,
) -> Results:
    """Keeps each worker that is `free` supplied, gives out the results that are due, and else solves files itself."""
    waiting = deque[_Chunk]()
    try:
        while True:
            if len(waiting) < backlog and (submit := free()) and (chunk := list(islice(files, pace.size))):
                waiting.append(_Chunk(chunk, submit(_portable(chunk))))
            elif waiting and (waiting[0].task.done() or len(waiting) >= backlog):
                yield from _results(job, waiting[0], pace, remote, watch)
                waiting.popleft()
            elif not (yield from _take_a_turn(job, files, waiting, pace)):
                break
        for at in () if remote else reversed(range(len(waiting))):
            if waiting[at].task.cancel():  # no helper has begun it
                waiting[at] = _solved_here(waiting[at].files, job.solve_chunk(_portable(waiting[at].files)))
        while waiting:
            yield from _results(job, waiting[0], pace, remote, watch)
            waiting.popleft()
    finally:
        for _, task in waiting:
            task.cancel()


def _take_a_turn(
    job: Job, files: Iterator[Input], waiting: deque[_Chunk], pace: _Pace
) -> Generator[FileResult, None, bool]:
    """Solves a chunk's worth of files on this thread. Returns whether there was any."""
    taken, results, seconds = [], [], 0.0
    for file in islice(files, pace.size):
        taken.append(file)
        if waiting and not file.portable:  # it may block, so it waits until the rows before it are out
            break
        began = perf_counter()
        results.append(result := job.solve_file(file))
        seconds += perf_counter() - began
        if not waiting:
            yield result
        if seconds > _LOCAL_SECONDS:
            break
    if waiting and taken:
        waiting.append(_solved_here(taken, Solved(results, 0.0)))
    pace.record(len(results), seconds)
    return bool(taken)


def _solved_here(files: list[Input], solved: Solved) -> _Chunk:
    task: Future[Solved] = Future()
    task.set_result(solved)
    return _Chunk(files, task)


def _portable(files: list[Input]) -> list[Input]:
    return [file for file in files if file.portable]


def _results(
    job: Job, chunk: _Chunk, pace: _Pace, submit: Submit | None, watch: Watch, is_retry: bool = False
) -> Iterator[FileResult]:
    try:
        results, seconds = _outcome(chunk.task, watch)
    except Lost:
        results, seconds = job.solve_chunk(_portable(chunk.files))
    except Exception as error:
        if submit is None or not chunk.task.done() or chunk.task.cancelled():
            raise
        if type(error).__name__ != "KilledWorker":
            # A task gets a second try, as Dask's executor fails one whose worker dies while its result is on the way.
            if is_retry:
                raise
            yield from _results(job, _Chunk(chunk.files, submit(_portable(chunk.files))), pace, submit, watch, True)
            return
        # Dask reruns the tasks of a worker that dies, and gives up on one that keeps killing them: find which file.
        if len(chunk.files) == 1:
            yield FileResult(path=chunk.files[0].path, status=INVALID, message="each worker that tried it died")
            return
        for file in chunk.files:
            yield from _results(job, _Chunk([file], submit(_portable([file]))), pace, submit, watch)
        return
    if seconds:
        pace.record(len(results), seconds)
    solved = iter(results)
    for file in chunk.files:
        yield next(solved) if file.portable else job.solve_file(file)


def _outcome(task: Future[Solved], watch: Watch) -> Solved:
    while True:
        try:
            return task.result(0.1)  # a wait without a timeout cannot be interrupted on Windows
        except TimeoutError:
            if task.done():
                return task.result()
        watch()
