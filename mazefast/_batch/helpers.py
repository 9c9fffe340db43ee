"""The other cores of a batch: threads at first, and processes once the run has proved long.

A small maze is nearly all Python, so threads would only queue for the GIL, and even large ones lose a third of their
time to it. But a process takes a tenth of a second to start. Each is this module, run afresh: `multiprocessing` would
either fork a program that has threads, or run the user's script again.
"""

import gc
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from functools import partial

from .._base.thread_pool import Pool
from .job import Job, Solved
from .walk import Input

Submit = Callable[[list[Input]], Future[Solved]]

_IN_HAND, _SLOW_IN_HAND = 4, 2  # chunks for each helper, so that the next is there when one is done
_SLOW = 0.02  # seconds for a file
_WORTH_A_THREAD = 0.0005  # seconds for a file
_WORTH_A_PROCESS = 0.1  # seconds of work so far; for n processes, √n times that


class Lost(Exception):
    """The process that had a chunk has died."""


class Helpers(AbstractContextManager["Helpers"]):
    def __init__(self, job: Job, count: int):
        self._job, self._count = job, count
        self._pool, self._in_pool = Pool(count), list[Future[Solved]]()
        self._processes: list[_Process] = []
        self._has_gil = getattr(sys, "_is_gil_enabled", lambda: True)()
        self._may_spawn = self._has_gil and bool(sys.executable) and not hasattr(sys, "frozen")

    def free(self, each: float, spent: float) -> Submit | None:
        """A helper with room for a chunk, if files take `each` seconds and the run has had `spent` so far."""
        if self._may_spawn and len(self._processes) + 1 <= min(self._count, (spent / _WORTH_A_PROCESS) ** 2):
            try:
                self._processes.append(_Process(self._job))
            except (OSError, RuntimeError):  # the system will start no more
                self._may_spawn = False
        ready = [process for process in self._processes if process.is_ready]
        self._in_pool = [task for task in self._in_pool if not task.done()]
        busy = len(self._in_pool) + sum(len(process.tasks) for process in ready)
        in_hand = _IN_HAND if each < _SLOW else _SLOW_IN_HAND  # as a process cannot give any back at the end
        if busy >= in_hand * self._count:
            return None
        if process := next((process for process in ready if len(process.tasks) < in_hand), None):
            return process.submit
        return self._to_thread if each >= _WORTH_A_THREAD or not self._has_gil else None

    def _to_thread(self, files: list[Input]) -> Future[Solved]:
        self._in_pool.append(self._pool.submit(self._job.solve_chunk, files))
        return self._in_pool[-1]

    def __exit__(self, *exception: object) -> None:
        with self._pool:
            for process in self._processes:
                process.stop()


class _Process:
    """Chunks go down its stdin, and a thread takes their results from its stdout, in the same order."""

    def __init__(self, job: Job):
        import subprocess

        self.is_ready, self.tasks = False, deque[Future[Solved]]()
        self._lock = threading.Lock()  # so that no task is added after the last has been failed
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import gc; gc.disable(); from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
                "OPENBLAS_NUM_THREADS": "1",
            },
            start_new_session=True,  # out of reach of Ctrl-C
        )
        self._listener = threading.Thread(target=self._listen, args=(job,), daemon=True)
        try:
            self._listener.start()
        except RuntimeError:
            self.stop()
            raise

    def submit(self, files: list[Input]) -> Future[Solved]:
        task: Future[Solved] = Future()
        task.set_running_or_notify_cancel()
        with self._lock:
            if not self.is_ready:
                task.set_exception(Lost())
                return task
            self.tasks.append(task)
        with suppress(OSError):  # the listener learns of it too
            self._send(list(map(tuple, files)))
        return task

    def stop(self) -> None:
        self._process.terminate()
        if self._listener.ident:
            self._listener.join()
        with suppress(OSError), self._process:  # closes the pipes
            pass
        self._process.wait()

    def _send(self, message: object) -> None:
        assert self._process.stdin
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()

    def _listen(self, job: Job) -> None:
        assert self._process.stdout
        with suppress(Exception):  # whatever goes wrong there, the caller does the work itself
            self._send(job)
            self.is_ready = pickle.load(self._process.stdout)
            while True:
                solved = pickle.load(self._process.stdout)
                self.tasks.popleft().set_result(solved)
        self._process.kill()
        with self._lock:
            self.is_ready = False
            while self.tasks:
                self.tasks.popleft().set_exception(Lost())


def serve() -> None:
    """The work of a process. An error ends it, and is then met again by the caller."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a route that is half written is removed
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    job: Job = pickle.load(requests)
    gc.freeze()  # the imports left no garbage, so the collector need not go through them, now or at exit
    gc.enable()
    reply: object = True
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        reply = job.solve_chunk(list(map(partial(tuple.__new__, Input), pickle.load(requests))))
