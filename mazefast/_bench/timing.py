"""What it takes to make short timings repeat, and how they are written."""

import math
from functools import cache

import numpy as np

LEAST_TURN = 0.01  # seconds; a quicker call is repeated until it fills this


@cache  # a second time could make glibc give memory back
def warm_allocator() -> None:
    """Free one large block, after which glibc keeps and reuses smaller ones: nobody pays for page faults by luck."""
    np.empty(30_000_000, np.uint8)


def repeats_for(seconds: float) -> int:
    """How many calls of this length make one turn."""
    return math.ceil(LEAST_TURN / max(seconds, 1e-7))


def spell_seconds(seconds: float) -> str:
    """
    >>> spell_seconds(0.00123456), spell_seconds(0.0009999), spell_seconds(75)
    ('1.23 ms', '1.00 ms', '75.0 s')
    """
    unit, scale = next(
        (pair for pair in (("s", 1), ("ms", 1e3), ("µs", 1e6)) if seconds * pair[1] >= 0.9995), ("ns", 1e9)
    )
    value = seconds * scale
    return f"{value:.{(value < 99.95) + (value < 9.995)}f} {unit}"


def spell_ratio(ratio: float) -> str:
    """
    >>> spell_ratio(0.974), spell_ratio(8.26), spell_ratio(12345.6)
    ('0.97x', '8.3x', '12,346x')
    """
    return f"{ratio:,.{(ratio < 9.95) + (ratio < 1.995)}f}x"
