"""Hands many mazes to the kernels at once."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .._base.types import WallBytes
from .._native import tuned
from .._search.problem import Problem

if TYPE_CHECKING:
    from .._native.datasets import Terrains

Grounds = WallBytes | Sequence[Problem]  # a stack under straight steps that cost 1, or the problems


def terrains_of(grounds: Grounds, *, with_steps: bool = False) -> "Terrains":
    terrains: Terrains = tuned.datasets.Terrains(
        grounds
        if isinstance(grounds, np.ndarray)
        else [(each.walls, None if each.is_unit or not with_steps else each.steps(), each.is_whole) for each in grounds]
    )
    return terrains
