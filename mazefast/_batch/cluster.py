"""The connection to a Dask cluster."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress

from .._base.errors import MazeError
from .dispatch import Dispatch, Results, on_executor
from .job import Job
from .walk import Input

_CONNECT_SECONDS = 10


@contextmanager
def _without_logs() -> Iterator[None]:
    """Dask logs a traceback for each task that a fault touches; the command says what went wrong in one line."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


@contextmanager
def dask_cluster(address: str, say: Callable[[str], None]) -> Iterator[Dispatch]:
    """Connects to the scheduler at `address`, and waits until it has a worker."""
    try:
        import distributed
    except ImportError:
        raise MazeError("--scheduler needs Dask: pip install 'mazefast[dask]'") from None
    client = distributed.Client.__new__(distributed.Client)
    try:
        client.__init__(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except BaseException as error:
        # Left half made, it would try to close as Python exits, and stall there. Hence the two steps above.
        with _without_logs(), suppress(Exception):
            client.close()
        if isinstance(error, OSError | ValueError):
            raise MazeError(f"no Dask scheduler answers at {address}: {error}") from None
        raise
    lost = MazeError(f"lost the Dask scheduler at {address}")

    def check_connection() -> None:
        # A task whose result was on its way when the scheduler went would never end.
        if client.status != "running":
            raise lost

    def on_cluster(job: Job, files: Iterable[Input], threads: int | None) -> Results:
        try:
            executor = client.get_executor(pure=False)  # or Dask could answer from an earlier reading of the files
            threads = threads or sum(client.nthreads().values())
            yield from on_executor(job, files, threads, executor=executor, watch=check_connection)
        except (CancelledError, distributed.comm.CommClosedError):
            raise lost from None
        except ImportError as error:
            raise MazeError(f"the workers at {address} need mazefast installed: {error}") from None
        except Exception:
            check_connection()
            raise

    with _without_logs(), client:
        if not client.nthreads():
            say(f"waiting for a worker to join {address}")
            client.wait_for_workers(1)
        yield on_cluster
