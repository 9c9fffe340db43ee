"""While a raster is being written, threads take turns in GDAL.

Its cache of blocks is shared, so a reader may have to flush one of the writer's, and may hold the GIL as it waits to.
The writer needs the GIL to finish a write, as its file is Python's, and so the two would wait for ever.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

_turn = threading.Lock()
_writers: list[None] = []


def turn() -> AbstractContextManager[Any]:
    return _turn if _writers else nullcontext()


@contextmanager
def taking_turns() -> Iterator[None]:
    """For as long as a raster is open to write. No read may have begun."""
    _writers.append(None)
    try:
        yield
    finally:
        _writers.pop()
