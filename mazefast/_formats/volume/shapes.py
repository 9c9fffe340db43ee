"""The size that a volume's file claims."""

import math
from collections.abc import Sequence

from ..._base.errors import FormatError
from ..request import Request


def check_shape(shape: Sequence[int], request: Request) -> None:
    """Refuse a volume that is empty or over the limit, before anything of its size is allocated."""
    size = " x ".join(map(str, shape))
    if min(shape) < 1:
        raise FormatError(f"a volume needs at least one cell, and this one is {size}")
    if math.prod(shape) > request.max_cells:
        raise FormatError(f"a {size} volume is {request.over_limit}")
