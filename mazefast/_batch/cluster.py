"""The connection to a Dask cluster."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from .._errors import MazeError

_CONNECT_SECONDS = 10


@contextmanager
def dask_executor(address: str, say: Callable[[str], None]) -> Iterator[tuple[Executor, int]]:
    """An executor on the scheduler at `address`, and the number of threads that its workers have just now."""
    try:
        import distributed
    except ImportError:
        raise MazeError("--scheduler needs Dask: pip install 'mazefast[dask]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # what goes wrong is said once, below
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MazeError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            if not client.nthreads():
                say(f"waiting for a worker to join {address}")
                client.wait_for_workers(1)
            # Not pure, or Dask could answer from an earlier reading of the same files.
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (CancelledError, distributed.comm.CommClosedError, distributed.client.ClosedClientError):
            raise MazeError(f"lost the Dask scheduler at {address}") from None
