"""`Routes` as a dataset: its arrays, and picking some of them."""

import pickle

import numpy as np
import pytest

from mazefast import Moves, Routes, generate_many, solve, solve_many

STACK = generate_many(12, (7, 9), "random", seed=1)
STACK[::4, 3] = True
OPTIONS = {
    "straight": {},
    "diagonal": {"diagonal": True},
    "weighted": {"costs": np.arange(1, 64).reshape(7, 9) / 4, "moves": Moves(diagonal=True, corners="cut")},
}
PICKS = {
    "mask": np.arange(12) % 3 > 0,
    "list of bools": [True, False] * 6,
    "empty mask": np.zeros(12, bool),
    "indices": [5, 0, -1, 5],
    "unsigned": np.array([3, 1], np.uint8),
    "range": range(2, 5),
    "nothing": [],
    "backwards": slice(None, None, -2),
}


@pytest.fixture(params=OPTIONS, scope="module")
def solved(request):
    """The Routes, and the route that `solve` gives for each maze."""
    options = OPTIONS[request.param]
    return solve_many(STACK, **options), [solve(walls, **options) for walls in STACK]


def assert_holds(routes, expected):
    longest = max(map(len, filter(None, expected)), default=0)
    cells, masks = np.full((len(expected), longest, 2), -1), np.zeros((len(expected), 7, 9), bool)
    for item, route in enumerate(expected):
        for step, cell in enumerate(route or []):
            cells[item, step], masks[item][cell] = cell, True
    assert (type(routes), list(routes)) == (Routes, expected)
    assert (routes.cells().dtype, routes.costs.dtype) == (np.int32, np.float64)
    assert np.array_equal(routes.cells(), cells)
    assert np.array_equal(routes.masks(), masks)
    assert routes.steps.tolist() == [route.steps if route else -1 for route in expected]
    assert routes.costs.tolist() == [route.cost if route else -1 for route in expected]


def test_the_arrays_hold_what_solve_gives(solved):
    assert_holds(*solved)


@pytest.mark.parametrize("pick", PICKS.values(), ids=PICKS)
def test_picking_is_as_in_numpy_and_pickles(solved, pick):
    routes, each = solved
    expected = [each[item] for item in np.arange(12)[pick]]
    assert_holds(routes[pick], expected)
    assert_holds(pickle.loads(pickle.dumps(routes[pick]))[::-1], expected[::-1])


def test_a_numpy_integer_picks_one_route(solved):
    routes, each = solved
    assert (routes[np.int64(1)], routes[np.array(-1)], routes[np.uint8(0)]) == (each[1], each[-1], None)


@pytest.mark.parametrize("pick", [12, [12], [-13], [True] * 11, [0.5], [[0, 1]], (0, 1)], ids=str)
def test_a_bad_pick_is_an_index_error(pick):
    with pytest.raises(IndexError):
        solve_many(STACK)[pick]


def test_the_pickle_of_a_few_routes_holds_only_their_moves():
    routes = solve_many(np.zeros((1, 1000)), (0, 0), [(0, 999)] * 100)
    assert len(pickle.dumps(routes[[7]])) < len(pickle.dumps(routes)) / 20
