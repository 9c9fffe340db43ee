"""Hands many mazes to the kernels at once."""

from collections.abc import Sequence

import numpy as np

from .._native.datasets import Terrains
from .._search.problem import Problem
from .._types import WallBytes

Grounds = WallBytes | Sequence[Problem]  # a stack under straight steps that cost 1, or the problems


def terrains_of(grounds: Grounds) -> Terrains:
    if isinstance(grounds, np.ndarray):
        return Terrains(grounds)
    return Terrains(
        [(each.walls, None if each.costs is None else each.costs.values, each.is_whole) for each in grounds]
    )
