"""Builds an Index that answers in a chosen way, and checks its answers."""

import numpy as np
import pytest

from mazefast import Index
from mazefast._index import tables as index_tables
from tests import oracle

UNLIMITED = {"BYTES_PER_CELL": 10**6, "WORK_PER_OPEN_CELL": 10**6, "LOOPS_PER_OPEN_CELL": 10**3}

# Budgets that force each way of answering.
METHODS = {
    "climbs-only": UNLIMITED | {"MOST_TOP_NODES": 0},
    "small-table": UNLIMITED | {"MOST_TOP_NODES": 6},
    "table-only": UNLIMITED | {"TOP_BYTES_PER_CELL": 10**6},
    "some-searches": UNLIMITED | {"CORNERS_ALWAYS_TRIED": 1},
    "search": {"BYTES_PER_CELL": 0},
    "usual": {},
}


def index_with(walls, budgets):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in budgets.items():
            patch.setattr(index_tables, name, value)
        return Index(walls)


def searches(index):
    return "labels" in index._tables


def assert_route(route, walls, start, goal, steps):
    if steps < 0:
        assert route is None
        return
    cells = route.cells
    assert (route.steps, route.cost, route[0], route[-1]) == (steps, steps, tuple(start), tuple(goal))
    assert cells.min() >= 0
    assert not walls[cells[:, 0], cells[:, 1]].any()
    assert (np.abs(np.diff(cells, axis=0)).sum(axis=1) == 1).all()


def assert_exact(index, walls, starts, goals, *, routes=20, field=oracle.field):
    """Checks the steps from every start to every goal, and a sample of single answers and routes."""
    expected = np.array([field(walls, [start])[goals[:, 0], goals[:, 1]] for start in starts]).ravel()
    starts, goals = np.repeat(starts, len(goals), axis=0), np.tile(goals, (len(starts), 1))
    steps = index.steps(starts, goals)
    assert steps.dtype == np.int32
    assert np.array_equal(steps, expected)
    for item in np.random.default_rng(0).permutation(len(starts))[:routes]:
        start, goal = starts[item].tolist(), goals[item].tolist()
        assert index.steps(start, goal) == expected[item]
        assert_route(index.route(start, goal), walls, start, goal, expected[item])
