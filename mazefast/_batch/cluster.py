"""The connection to a Dask cluster."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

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
def dask_client(address: str, say: Callable[[str], None]) -> Iterator[Any]:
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
    with _without_logs(), client:
        if not client.nthreads():
            say(f"waiting for a worker to join {address}")
            client.wait_for_workers(1)
        yield client


@contextmanager
def naming_faults(client: Any, address: str) -> Iterator[None]:
    """Says what a cluster's failure means to the user."""
    from distributed.comm import CommClosedError

    try:
        yield
    except (CancelledError, CommClosedError):
        raise _lost(address) from None
    except ImportError as error:
        raise MazeError(f"the workers at {address} need mazefast installed: {error}") from None
    except Exception:
        _check_connection(client, address)
        raise


@contextmanager
def dask_cluster(address: str, say: Callable[[str], None]) -> Iterator[Dispatch]:
    """The dispatch of a batch to the workers of the scheduler at `address`."""

    def on_cluster(job: Job, files: Iterable[Input], threads: int | None) -> Results:
        with naming_faults(client, address):
            executor = client.get_executor(pure=False)  # or Dask could answer from an earlier reading of the files
            threads = threads or sum(client.nthreads().values())
            yield from on_executor(
                job, files, threads, executor=executor, watch=lambda: _check_connection(client, address)
            )

    with dask_client(address, say) as client:
        yield on_cluster


def _check_connection(client: Any, address: str) -> None:
    """A task whose result was on its way when the scheduler went would never end."""
    if client.status != "running":
        raise _lost(address)


def _lost(address: str) -> MazeError:
    return MazeError(f"lost the Dask scheduler at {address}")
