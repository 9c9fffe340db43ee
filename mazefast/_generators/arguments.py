"""Turns shapes, seeds and shares into the integers that the generators work with."""

import operator
import os
from numbers import Real
from typing import Any

import numpy as np

from .._base.checks import check_size, whole_number
from .._base.errors import MazeError
from .._base.types import Seed


def checked_shape(shape: Any) -> tuple[int, int]:
    try:
        if isinstance(shape, str | bytes | set | frozenset | dict):
            raise TypeError
        rows, cols = shape
    except (TypeError, ValueError):
        raise MazeError(f"shape must be a (rows, cols) pair, not {shape!r}") from None
    rows, cols = whole_number(rows, "rows", 1), whole_number(cols, "cols", 1)
    check_size(rows, cols)
    return rows, cols


def seed_key(seed: Seed) -> int:
    """The 64 bits that a seed stands for. An int that does not fit is hashed, so that all its bits count."""
    if seed is None:
        return int.from_bytes(os.urandom(8))
    if isinstance(seed, int | np.integer) and not isinstance(seed, bool):
        number = operator.index(seed)
        if 0 <= number < 2**64:
            return number
        from hashlib import sha256

        return int.from_bytes(sha256(hex(number).encode()).digest()[:8])
    if isinstance(seed, np.random.Generator):
        return int(seed.integers(2**64, dtype=np.uint64))
    raise MazeError(f"seed must be an int, a numpy.random.Generator or None, not {seed!r}")


def share(value: Any, name: str) -> int:
    """A number from 0 to 1 in 2**-32ths. Scaling by a power of two is exact, so all platforms agree."""
    if isinstance(value, bool) or not isinstance(value, Real) or value < 0 or not value <= 1:
        raise MazeError(f"{name} must be a number from 0 to 1, not {value!r}")
    return round(float(value) * 2**32)
