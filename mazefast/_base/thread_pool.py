"""A pool of threads that an error or Ctrl-C stops. It is apart from `threads`, as its imports are slow."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from .._native import cancel

Result = TypeVar("Result")


class Pool(ThreadPoolExecutor):
    """A thread pool whose `with` block drops the waiting tasks, and stops the running kernels, when it ends."""

    def __init__(self, threads: int):
        self._abandoned = threading.Event()
        super().__init__(threads, "mazefast", cancel.stop_when, (self._abandoned,))

    def submit(self, work: Callable[..., Result], /, *arguments: Any, **options: Any) -> Future[Result]:
        """If the system will start no more threads, the task is done on the calling one."""
        task: Future[Result] = Future()
        unclaimed = threading.Lock()  # a task stays in the pool's queue even if its thread fails to start

        def run() -> None:
            if unclaimed.acquire(blocking=False) and task.set_running_or_notify_cancel():
                try:
                    task.set_result(work(*arguments, **options))
                except BaseException as error:
                    task.set_exception(error)
                    if not isinstance(error, Exception):
                        raise

        try:
            super().submit(run)
        except RuntimeError:
            run()
        return task

    def __exit__(self, *exception: object) -> None:
        self._abandoned.set()
        self.shutdown(cancel_futures=True)
