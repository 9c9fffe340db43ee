"""Spreads kernel calls over threads, so that an error or Ctrl-C stops them all."""

import os
from collections.abc import Callable
from typing import TypeVar

from .checks import whole_number

Result = TypeVar("Result")

TASK_CELLS = 1 << 18  # the cells that make a task worth handing to a thread
_CHUNKS_PER_THREAD = 8  # enough that a slow chunk leaves no thread idle for long


def thread_count(threads: int | None) -> int:
    """The checked `threads` argument. None means the cores that this process may use."""
    if threads is not None:
        return whole_number(threads, "threads", 1)
    if count_cores := getattr(os, "process_cpu_count", None):  # from Python 3.13
        return count_cores() or 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_ranges(work: Callable[[int, int], Result], count: int, threads: int | None, *, least: int = 1) -> list[Result]:
    """The results of `work(begin, end)` over ranges that cover 0..count, in order.

    `least` is the fewest items worth a task of their own. Of several errors, the earliest range's is raised.
    """
    threads = thread_count(threads)
    chunks = min(threads * _CHUNKS_PER_THREAD, count // max(least, 1))
    if threads == 1 or chunks < 2:
        return [work(0, count)]
    from concurrent.futures import FIRST_EXCEPTION, wait

    from .thread_pool import Pool

    with Pool(min(threads, chunks)) as pool:
        tasks = [pool.submit(work, count * i // chunks, count * (i + 1) // chunks) for i in range(chunks)]
        # A wait without a timeout cannot be interrupted on Windows.
        while True:
            done, pending = wait(tasks, 0.1, FIRST_EXCEPTION)
            if not pending or any(task.exception() for task in done):
                return [task.result() for task in tasks]
