"""`check_routes`."""

import math
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast import EndpointError, Maze, MazeError, Moves, Route, check_routes, generate_many, solve, solve_many
from tests.grids import drawn, grids, open_cells

YARD = drawn(".../.#./...")
OVER = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2)]
UNDER = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2)]
MOVES = [
    Moves(),
    Moves(spacing=(2, 3), average=True),
    Moves(diagonal=True),
    Moves(diagonal=True, corners="touch", spacing=(1, 0.3)),
    Moves(diagonal=True, corners="cut", diagonal_length=1),
    Moves(diagonal=True, corners="cut", average=True),
]


def plain_steps(walls, costs, moves):
    """The cost of each allowed step, by its two cells."""
    free = set(map(tuple, np.argwhere(~walls & np.isfinite(costs)).tolist()))
    height, width = moves.spacing or (1, 1)
    steps = {}
    for here, there in product(free, repeat=2):
        down, right = there[0] - here[0], there[1] - here[1]
        beside = ((here[0], there[1]) in free) + ((there[0], here[1]) in free)
        fits = moves.diagonal and beside >= {"avoid": 2, "touch": 1, "cut": 0}[moves.corners]
        if max(abs(down), abs(right)) == 1 and (fits or not (down and right)):
            length = (down and right and moves.diagonal_length) or math.hypot(down * height, right * width)
            steps[here, there] = length * float((costs[here] + costs[there]) / 2 if moves.average else costs[there])
    return steps


def plain_least(steps, start, goal):
    totals = {start: 0.0}
    while lower := {
        b: totals[a] + c for (a, b), c in steps.items() if totals.get(a, math.inf) + c < totals.get(b, 1e99)
    }:
        totals |= lower
    return totals.get(goal)


def plain_verdict(steps, route, start, goal, least):
    if not route:
        return "shortest" if least is None else "missing"
    if any(step not in steps for step in pairwise(route)):
        return "broken"
    if (route[0], route[-1]) != (start, goal):
        return "wrong-ends"
    return "shortest" if math.isclose(sum(map(steps.get, pairwise(route))), least, rel_tol=1e-11) else "longer"


def wander(start, goal, steps, rng):
    """A walk that mostly takes allowed steps, and stops at the goal."""
    route = [start]
    while route[-1] != goal and len(route) < 12:
        allowed = [there for here, there in steps if here == route[-1]]
        anywhere = tuple((route[-1] + rng.integers(-1, 2, 2)).tolist())
        route.append(allowed[rng.integers(len(allowed))] if allowed and rng.random() < 0.9 else anywhere)
    return route[:-1] if route[-1] == (-1, -1) else route


@pytest.mark.parametrize("moves", MOVES, ids=repr)
@given(walls=grids(4, 4), dtype=st.sampled_from([None, np.uint8, np.int64, np.float32, np.float64]), data=st.data())
def test_verdicts_agree_with_a_plain_judge(cpu_path, moves, walls, dtype, data):
    rng = np.random.default_rng(data.draw(st.integers(0, 99)))
    start, goal = data.draw(open_cells(walls)), data.draw(open_cells(walls))
    costs = None if dtype is None else rng.choice([1, 1, 2.5, 3], walls.shape).astype(dtype)
    if dtype in (np.float32, np.float64):
        costs[rng.random(walls.shape) < 0.15] = np.inf
        costs[start] = costs[goal] = 1
    steps = plain_steps(walls, np.ones(walls.shape) if costs is None else costs, moves)
    own = list(solve(walls, start, goal, costs=costs, moves=moves) or [])
    routes = [own, own[::-1], own[1:], None, *(wander(start, goal, steps, rng) for _ in range(30))]
    routes = [route for route in routes if not route or route[-1] != (-1, -1)]
    least = plain_least(steps, start, goal)
    expected = [plain_verdict(steps, route, start, goal, least) for route in routes]
    assert expected[0] == "shortest"
    assert check_routes(walls, routes, start, goal, costs=costs, moves=moves).tolist() == expected


def padded(routes, dtype):
    array = np.full((len(routes), 9, 2), -1, dtype)
    for row, route in zip(array, routes, strict=True):
        row[: len(route or [])] = np.reshape(route or [], (-1, 2))
    return array


FORMS = {
    "tuples": lambda routes: routes,
    "lists": lambda routes: [route and list(map(list, route)) for route in routes],
    "an iterator": lambda routes: (route and iter(route) for route in routes),
    "Route objects": lambda routes: [route and Route(route) for route in routes],
    "arrays": lambda routes: [np.array(route or []) for route in routes],
    "turned arrays": lambda routes: [route and np.array(route, np.uint8, order="F") for route in routes],
    "lists of arrays": lambda routes: [list(np.array(route or [])) for route in routes],
    "objects": lambda routes: np.array(routes, object),
    "padded": lambda routes: padded(routes, np.int32),
    "padded int64": lambda routes: padded(routes, np.int64),
    "padded, swapped and turned": lambda routes: np.asfortranarray(padded(routes, ">i2")),
    "padded lists": lambda routes: padded(routes, int).tolist(),
    "masked": lambda routes: np.ma.masked_less(padded(routes, int), 0).astype(np.uint8),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("mazes", [YARD, Maze(YARD), [YARD] * 6, np.array([YARD] * 6)], ids=range(4))
def test_every_form_of_routes_and_mazes(cpu_path, form, mazes):
    routes = [OVER, UNDER, OVER[:2] + UNDER, OVER[::2], OVER[:-1], None]
    verdicts = check_routes(mazes, FORMS[form](routes))
    assert verdicts.tolist() == ["shortest", "shortest", "longer", "broken", "wrong-ends", "missing"]


@pytest.mark.parametrize("threads", [1, 3])
def test_many_routes_are_judged_on_their_own_mazes(threads):
    stack = generate_many(9000, (7, 9), "kruskal", seed=1, loops=0.3)
    stack[::7, 3] = True
    stack[:, 0, -1] = stack[:, -1, 0] = False
    routes = solve_many(stack)
    for form in routes, routes.cells(), list(routes):
        assert set(check_routes(stack, form, threads=threads)) == {"shortest"}
    ends = np.where(routes.steps < 0, "shortest", "wrong-ends")[::7]
    assert np.array_equal(check_routes(stack, routes, goals=(6, 0), threads=threads)[::7], ends)
    on_a_wall = (routes.masks()[1:] & stack[:-1]).any(axis=(1, 2))
    assert np.array_equal(check_routes(stack[:-1], routes[1:], threads=threads) == "broken", on_a_wall)


def test_a_route_of_very_many_cells():
    walls = np.zeros((2, 150_000), bool)
    cells = solve(walls, diagonal=True).cells
    late_jump = np.delete(cells, 140_000, axis=0)
    assert check_routes(walls, [None, cells, late_jump], diagonal=True).tolist() == ["missing", "shortest", "broken"]


def test_each_maze_has_its_own_endpoints_and_costs():
    top, left = np.ones((2, 3, 3), int)
    top[0, 1] = left[1, 0] = 2
    mazes = [Maze(YARD, costs=top), Maze(YARD, costs=left), Maze(YARD, (0, 0), (0, 2))]
    assert check_routes(mazes, [OVER] * 3).tolist() == ["longer", "shortest", "wrong-ends"]
    assert check_routes(np.array([YARD] * 2), [OVER] * 2, costs=np.array([left, top])).tolist() == [
        "shortest",
        "longer",
    ]


def test_totals_tie_only_within_rounding():
    costs = np.array([[1, 0.1, 0.2], [0.3, 1, 0.3], [0.2, 0.1, 1e-3]])
    assert check_routes(YARD, [OVER, UNDER], costs=costs).tolist() == ["shortest", "shortest"]
    costs[0, 1] += 1e-9
    assert check_routes(YARD, [OVER, UNDER], costs=costs).tolist() == ["longer", "shortest"]
    whole = np.full((3, 3), 2**48)
    whole[0, 1] += 1
    assert check_routes(YARD, [OVER, UNDER], costs=whole).tolist() == ["longer", "shortest"]


@pytest.mark.parametrize("stray", [(-1, -1), (0, 2**32 + 1), (2**32 - 1, 2**32 - 1), (-(2**63), 0), (0, 2**31 - 1)])
def test_a_cell_off_the_grid_is_broken_and_never_wraps(stray):
    route = [OVER[0], stray, *OVER[2:]]
    for form in [route], [np.array(route)], np.array([route]):
        assert check_routes(YARD, form).tolist() == ["broken"]
    assert check_routes(YARD, [[*OVER, (2**70, 2**70)], [stray, *OVER]]).tolist() == ["broken"] * 2


def test_no_routes():
    assert check_routes([], []).shape == check_routes(YARD, []).shape == (0,)
    assert check_routes(np.zeros((0, 2, 2)), np.zeros((0, 5, 2), int)).shape == (0,)
    assert check_routes(YARD, np.zeros((2, 0, 2), int)).tolist() == ["missing"] * 2


@pytest.mark.parametrize(
    ("mazes", "routes", "options", "message"),
    [
        ([YARD] * 2, [OVER], {}, "expected 2 routes, one for each maze, not 1"),
        (YARD[None], [OVER] * 2, {}, "expected 1 route, one for each maze, not 2"),
        (YARD, [OVER], {"goals": [(2, 2), (0, 1)]}, "expected 2 routes, one for each pair of endpoints, not 1"),
        (YARD, Route(OVER), {}, r"pass \[route\]"),
        (YARD, OVER, {}, r"item 0: .*pass \[route\]"),
        (YARD, np.array(OVER), {}, r"not int\d+ of shape \(5, 2\)"),
        (YARD, np.array([OVER], float), {}, "of integers, not float64"),
        (YARD, [OVER, "RRXD"], {}, "item 1: 'X' is no move"),
        (YARD, [OVER, [(0, 0), (1,)]], {}, "item 1: each cell"),
        (YARD, [OVER, None, [(0, 0.5)]], {}, "item 2: .* whole numbers"),
        (YARD, [[(0, 0, 0)]], {}, r"item 0: .*shape \(1, 3\)"),
        (YARD, [OVER], {"diagonal": True, "moves": Moves(hexagonal="axial")}, "diagonal .* clashes with hexagonal"),
        (YARD, [OVER], {"threads": 0}, "threads"),
    ],
)
def test_bad_arguments(mazes, routes, options, message):
    with pytest.raises(MazeError, match=message):
        check_routes(mazes, routes, **options)


def test_a_bad_endpoint_names_its_item():
    with pytest.raises(EndpointError, match=r"item 1: start \(1, 1\) is on a wall"):
        check_routes([YARD] * 2, [OVER] * 2, [(0, 0), (1, 1)])
