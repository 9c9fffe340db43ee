"""The peak memory of a call, as the system counts it: tracemalloc is blind to what C and C++ libraries allocate."""

import ctypes
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

MEASURABLE = sys.platform != "win32"


def peak_bytes(call: Callable[[], object]) -> int:
    """How far the call raises this process's peak. Use a fresh process: an old one has freed memory to reuse."""
    with suppress(OSError, AttributeError):
        ctypes.CDLL(None).malloc_trim(0)  # glibc gives back what it holds free
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")  # Linux lowers the peak to the present size
    before = _peak_so_far()
    call()
    return max(_peak_so_far() - before, 0)


def _peak_so_far() -> int:
    # Linux's getrusage would start from the peak of the parent process.
    with suppress(OSError):
        if found := re.search(rb"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_bytes()):
            return int(found[1]) * 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
