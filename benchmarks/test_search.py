"""`distances` and `solve` against textbook C, from a plain array, on one thread."""

import tracemalloc

import numpy as np
import pytest

import mazefast
from mazefast._bench import textbook, workloads
from mazefast._bench.awkward import AWKWARD

NO_SLOWER = 1 / 1.5  # on no grid may a search take over 1.5 times as long as textbook C

REAL_MAPS = []


def fields(versus, walls, sources, **options):
    def through(search):
        return lambda: [search(walls, source) for source in sources]

    versus(through(mazefast.distances), through(textbook.field), **options)


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_field(versus, size, name):
    walls, start, _ = AWKWARD[name](size(1001))
    fields(versus, walls, [start], target=2 if name == "half-maze" else NO_SLOWER)
