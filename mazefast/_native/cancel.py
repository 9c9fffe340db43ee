"""The Python side of src/interrupt.pxd: where a running kernel learns that it should stop."""

import threading


class Abandoned(BaseException):
    """Ends a worker thread's kernel once nobody waits for its result."""


class _Job(threading.local):
    abandoned: threading.Event | None = None


_job = _Job()


def stop_when(abandoned: threading.Event) -> None:
    """Make the kernels that run on this thread raise `Abandoned` once the event is set."""
    _job.abandoned = abandoned


def checkpoint() -> None:
    """Raise if this thread should stop. On the main thread, merely running Python code delivers Ctrl-C."""
    if _job.abandoned is not None and _job.abandoned.is_set():
        raise Abandoned
