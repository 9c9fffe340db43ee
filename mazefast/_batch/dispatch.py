"""Spreads the files of a batch over threads or an executor, and gives their results back in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from itertools import islice
from typing import TypeVar

from .._threads import Pool, thread_count
from .job import INVALID, FileResult, Job
from .walk import Input

Result = TypeVar("Result")
Results = Generator[FileResult, None, None]
Watch = Callable[[], None]  # called now and then during a wait, to raise if that is in vain

_TASKS_PER_WORKER = 4  # in flight, so that one slow file does not idle the others at once

_WORTH_A_THREAD = 150_000  # cells, from which two threads beat one
_MEMORY = 16  # files, roughly, in the running mean of their sizes

_CHUNK_SECONDS = 0.1
_FIRST_CHUNK, _LARGEST_CHUNK = 4, 256


def on_threads(job: Job, files: Iterable[Input], threads: int | None) -> Results:
    """Large mazes go to a pool of threads, and a spell of small ones is solved right here.

    A small maze is nearly all Python, so threads would only queue for the GIL, and pay for each handover. The size of
    a maze is not known until it is read, as a few kilobytes of PNG can hold millions of cells, so the choice follows
    a running mean of the sizes so far.
    """
    threads = thread_count(threads)
    if threads == 1:
        yield from map(job.solve_file, files)
        return
    draws = bool(job.mirror and job.mirror.pictures)  # which is slow at any size, and mostly outside the GIL
    usual_cells = float(_WORTH_A_THREAD)

    def noted(result: FileResult) -> FileResult:
        nonlocal usual_cells
        if result.rows and result.cols:
            usual_cells += (result.rows * result.cols - usual_cells) / _MEMORY
        return result

    waiting: deque[Future[FileResult]] = deque()
    with Pool(threads) as pool:
        for file in files:
            here = not file.portable or (usual_cells < _WORTH_A_THREAD and not draws)
            while waiting and (here or len(waiting) >= threads * _TASKS_PER_WORKER or waiting[0].done()):
                yield noted(_outcome(waiting.popleft()))
            if here:
                yield noted(job.solve_file(file))
            else:
                waiting.append(pool.submit(job.solve_file, file))
        while waiting:
            yield _outcome(waiting.popleft())


def on_executor(
    job: Job, files: Iterable[Input], executor: Executor, workers: int | None, watch: Watch = lambda: None
) -> Results:
    """Chunks of about `_CHUNK_SECONDS` of work go to the executor, a few for each of its `workers` at a time."""
    workers = workers or getattr(executor, "_max_workers", None) or thread_count(None)
    files, size = iter(files), _FIRST_CHUNK
    waiting: deque[tuple[list[Input], Future[list[FileResult]]]] = deque()
    try:
        while True:
            while len(waiting) < workers * _TASKS_PER_WORKER and (chunk := list(islice(files, size))):
                waiting.append((chunk, executor.submit(job.solve_chunk, [file for file in chunk if file.portable])))
            if not waiting:
                return
            chunk, task = waiting[0]
            results = _chunk_outcome(job, executor, [file for file in chunk if file.portable], task, watch)
            seconds = 0.0
            for file in chunk:
                result = next(results) if file.portable else job.solve_file(file)
                seconds += result.seconds
                yield result
            waiting.popleft()
            fitting = int(len(chunk) * _CHUNK_SECONDS / max(seconds, 1e-6))
            size = max(1, min(fitting, 2 * size, _LARGEST_CHUNK))
    finally:
        for _, task in waiting:
            task.cancel()


def _chunk_outcome(
    job: Job, executor: Executor, files: list[Input], task: Future[list[FileResult]], watch: Watch
) -> Iterator[FileResult]:
    """Dask reruns the tasks of a worker that dies, and gives up on one that keeps killing them: find which file."""
    try:
        yield from _outcome(task, watch)
    except Exception as error:
        if type(error).__name__ != "KilledWorker":
            raise
        if len(files) == 1:
            yield FileResult(path=files[0].path, status=INVALID, message="each worker that tried it died")
            return
        for file in files:
            yield from _chunk_outcome(job, executor, [file], executor.submit(job.solve_chunk, [file]), watch)


def _outcome(task: Future[Result], watch: Watch = lambda: None) -> Result:
    while True:
        try:
            return task.result(0.1)  # a wait without a timeout cannot be interrupted on Windows
        except TimeoutError:
            if task.done():
                return task.result()
        watch()
