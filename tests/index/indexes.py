"""Maps of every kind, an Index that answers in a chosen way, and the checks of its answers."""

import heapq
import math
from itertools import product

import numpy as np
import pytest

import mazefast
from mazefast import Index
from mazefast._index import tables as index_tables

UNLIMITED = {"bytes_per_cell": 10**6, "work_per_open_cell": 10**6, "loops_per_open_cell": 10**3}
LABELS = UNLIMITED | {"most_label_size": 10**4}
CLIMBS = UNLIMITED | {"most_label_size": 0}

# Budgets that force each way of answering.
METHODS = {
    "block-labels": LABELS,
    "climbs-only": CLIMBS | {"most_top_nodes": 0},
    "small-table": CLIMBS | {"most_top_nodes": 6},
    "table-only": CLIMBS | {"top_bytes_per_cell": 10**6},
    "searched-top": CLIMBS | {"work_per_open_cell": 0, "work_per_subgoal": 100},
    "some-searches": CLIMBS | {"subgoals_always_tried": 1},
    "search": {"bytes_per_cell": 0},
    "usual": {},
}

both_moves = pytest.mark.parametrize("diagonal", [False, True], ids=["straight", "diagonal"])


def index_with(walls, budget, diagonal=False):
    with pytest.MonkeyPatch.context() as patch:
        changed = index_tables.budget_for(diagonal)._replace(**budget)
        patch.setattr(index_tables, "budget_for", lambda _: changed)
        return Index(walls, diagonal=diagonal)


def searches(index):
    return "regions" in index._tables


def some_cells(walls, count, seed=0):
    return np.random.default_rng(seed).choice(np.argwhere(~walls), count)


def scattered(shape, density, seed=0):
    return np.random.default_rng(seed).random(shape) < density


def blocks(shape, count):
    """Open ground with rectangles of wall on it, far enough apart to look across words and bands."""
    walls, rng = np.zeros(shape, bool), np.random.default_rng(count)
    for row, col, height, width in rng.integers(1, (*shape, 25, 25), (count, 4)):
        walls[row : row + height, col : col + width] = True
    return walls


def round_room(side):
    """A ring, whose stepped walls show every cell very many subgoals."""
    radius = np.hypot(*(np.indices((side, side)) - side // 2))
    return (radius > side // 2) | (radius < side // 6)


def generated(shape, algorithm, **options):
    return mazefast.generate(shape, algorithm, seed=3, **options).walls


MAPS = {
    "backtracker": lambda: generated((101, 131), "backtracker"),
    "kruskal": lambda: generated((131, 101), "kruskal"),
    "few-loops": lambda: generated((101, 101), "backtracker", loops=0.005),
    "braided": lambda: generated((101, 101), "kruskal", loops=0.1),
    "rooms": lambda: generated((90, 140), "rooms", room_size=19),
    "random10": lambda: scattered((50, 70), 0.1),
    "random30": lambda: scattered((70, 70), 0.3),
    "pieces": lambda: scattered((90, 90), 0.42),
    "specks": lambda: scattered((80, 200), 0.001),
    "plain": lambda: scattered((300, 420), 0.0001),
    "blocks": lambda: blocks((96, 192), 14),
    "round-room": lambda: round_room(121),
    "long-hall": lambda: scattered((30, 700), 0.01),
    "empty": lambda: scattered((40, 130), 0),
    "one-row": lambda: scattered((1, 5000), 0.0005),
    "one-column": lambda: scattered((5000, 1), 0.0005),
    "three-columns": lambda: scattered((1000, 3), 0.04),
}


def dijkstra(walls, source, *, diagonal):
    """A plain field of lengths, in which a diagonal step needs both cells beside it open."""
    open_cells, lengths = set(map(tuple, np.argwhere(~walls).tolist())), np.full(walls.shape, -1.0)
    heap, done = [(0.0, *source.tolist())], set()
    while heap:
        length, row, col = heapq.heappop(heap)
        if (row, col) not in done:
            done.add((row, col))
            lengths[row, col] = length
            for to_row, to_col in product((row - 1, row, row + 1), (col - 1, col, col + 1)):
                step = math.hypot(to_row - row, to_col - col)
                if (diagonal or step == 1) and {(to_row, to_col), (row, to_col), (to_row, col)} <= open_cells:
                    heapq.heappush(heap, (length + step, to_row, to_col))
    return lengths


def matrix_by(field, walls, sources, goals, **options):
    return np.array([field(walls, source, **options)[goals[:, 0], goals[:, 1]] for source in sources])


def assert_route(route, walls, start, goal, diagonal):
    cells = route.cells
    assert (route[0], route[-1]) == (tuple(start), tuple(goal))
    assert cells.min() >= 0
    assert not cells.flags.writeable
    for rows, cols in product((cells[:-1, 0], cells[1:, 0]), (cells[:-1, 1], cells[1:, 1])):
        assert not walls[rows, cols].any()
    squares = (np.diff(cells, axis=0) ** 2).sum(axis=1)
    assert set(squares.tolist()) <= ({1, 2} if diagonal else {1})
    assert route.cost == np.count_nonzero(squares == 1) + np.count_nonzero(squares == 2) * math.sqrt(2)


def assert_exact(index, walls, starts, goals, *, routes=20, expected=None):
    """Checks the costs from every start to every goal, and a sample of steps, single answers and routes."""
    if expected is None:
        expected = matrix_by(dijkstra, walls, starts, goals, diagonal=index._diagonal)
    starts, goals = np.repeat(starts, len(goals), axis=0), np.tile(goals, (len(starts), 1))
    costs = index.costs(starts, goals)
    assert costs.dtype == np.float64
    np.testing.assert_allclose(costs, expected.ravel(), rtol=1e-12)
    sample = np.random.default_rng(0).permutation(len(starts))[:routes]
    steps = index.steps(starts[sample], goals[sample])
    assert steps.dtype == np.int32
    for start, goal, cost, count in zip(
        starts[sample].tolist(), goals[sample].tolist(), costs[sample], steps, strict=True
    ):
        route = index.route(start, goal)
        assert (index.costs(start, goal), index.steps(start, goal)) == (cost, count)
        assert (cost, count) == ((-1, -1) if route is None else (route.cost, route.steps))
        if route is not None:
            assert_route(route, walls, start, goal, index._diagonal)
