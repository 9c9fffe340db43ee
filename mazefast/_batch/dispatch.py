"""Spreads the files of a batch over threads or an executor, and gives their results back in order."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from itertools import chain, islice
from typing import TypeVar

from .._base.threads import Pool, thread_count
from .job import INVALID, FileResult, Job
from .walk import Input

Result = TypeVar("Result")
Results = Generator[FileResult, None, None]
Watch = Callable[[], None]  # called now and then during a wait, to raise if that is in vain

_FILES_PER_THREAD = 12  # in flight, so that one slow file does not idle the others at once
_ROW_DELAY = 0.05  # seconds that a finished row may wait for company
_WORTH_A_THREAD = 150_000  # cells, from which two threads beat one
_LONG_FILE = 1 << 15  # bytes, from which the first maze is guessed to be large
_MEMORY = 16  # files, roughly, in the running mean of their sizes

_CHUNKS_PER_WORKER = 4  # in flight
_CHUNK_SECONDS = 0.1
_FIRST_CHUNK, _LARGEST_CHUNK = 4, 256


def on_threads(job: Job, files: Iterable[Input], threads: int | None) -> Results:
    """Spells of large mazes go to a pool of threads, and spells of small ones are solved right here.

    A small maze is nearly all Python, so threads would only queue for the GIL, and pay for each handover. Without a
    GIL, small ones go to the pool too, in chunks. The size of a maze is not known until it is read, as a few kilobytes
    of PNG can hold millions of cells, so each spell lasts until its own results show that it should end.
    """
    threads = thread_count(threads)
    if threads == 1:
        yield from map(job.solve_file, files)
        return
    # A picture is slow at any size, and mostly made outside the GIL.
    least = 0 if job.mirror and job.mirror.pictures else _WORTH_A_THREAD
    files = iter(files)
    first = list(islice(files, 1))
    files = chain(first, files)
    with Pool(threads) as pool:
        if first and _length(job, first[0]) >= _LONG_FILE:
            yield from _in_pool(job, files, pool, threads, least, least)
        while (cells := (yield from _small_ones(job, files, pool, threads, least))) >= least:
            yield from _in_pool(job, files, pool, threads, least, cells)


def _small_ones(
    job: Job, files: Iterator[Input], pool: Pool, threads: int, least: int
) -> Generator[FileResult, None, int]:
    """Takes files until one has `least` cells. Returns the most that any had, or -1 if there was none."""
    most = -1

    def taken() -> Iterator[Input]:
        while most < least and (file := next(files, None)) is not None:
            yield file

    in_chunks = least and not getattr(sys, "_is_gil_enabled", lambda: True)()
    for result in on_executor(job, taken(), pool, threads) if in_chunks else map(job.solve_file, taken()):
        most = max(most, _cells(result))
        yield result
    return most


def _in_pool(job: Job, files: Iterator[Input], pool: Pool, threads: int, least: int, usual_cells: float) -> Results:
    """Takes files until `usual_cells`, a running mean of their sizes, falls below `least`."""
    waiting: deque[Future[FileResult]] = deque()
    for file in files:
        if not file.portable:  # it may block, where only this thread can be interrupted
            while waiting:
                yield _outcome(waiting.popleft())
            yield job.solve_file(file)
            continue
        waiting.append(pool.submit(job.solve_file, file))
        while waiting and (len(waiting) >= threads * _FILES_PER_THREAD or waiting[0].done()):
            if waiting[0].done():
                yield (result := waiting.popleft().result())
                usual_cells += (_cells(result) - usual_cells) / _MEMORY
            else:
                # Waking for each file would take the GIL and a core from the workers, a tenth of their time.
                wait(list(waiting)[: len(waiting) // 2], _ROW_DELAY)
        if usual_cells < least:
            break
    while waiting:
        yield _outcome(waiting.popleft())


def _cells(result: FileResult) -> int:
    return (result.rows or 0) * (result.cols or 0)


def _length(job: Job, file: Input) -> int:
    try:
        return os.path.getsize(os.path.join(job.folder, file.path))
    except (OSError, ValueError):
        return 0


def on_executor(
    job: Job, files: Iterable[Input], executor: Executor, workers: int | None, watch: Watch = lambda: None
) -> Results:
    """Chunks of about `_CHUNK_SECONDS` of work go to the executor, a few for each of its `workers` at a time."""
    workers = workers or getattr(executor, "_max_workers", None) or thread_count(None)
    files, size = iter(files), _FIRST_CHUNK
    waiting: deque[tuple[list[Input], Future[list[FileResult]]]] = deque()
    try:
        while True:
            while len(waiting) < workers * _CHUNKS_PER_WORKER and (chunk := list(islice(files, size))):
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
