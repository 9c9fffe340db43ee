"""The edges of the kernels for a maze with costs: the range of their numbers, giving up, and threads."""

import re
from functools import partial
from itertools import product

import numpy as np
import pytest

from mazefast import (
    MazeError,
    Moves,
    distance_tables,
    distances,
    flow,
    generate,
    nearest_source,
    solve,
)
from mazefast._native import tuned
from mazefast._search.kernels.general import General
from tests.engine import reference
from tests.engine.cases import COSTS, MOVES
from tests.engine.forcing import choices_for, forcing, on_every_kernel
from tests.grids import serpentine


def within(totals, limit):
    return totals if limit is None else np.where(totals <= limit, totals, -1)


@pytest.mark.parametrize("cost", [30, 255])
@pytest.mark.parametrize("width", [1, 3])
def test_totals_past_the_range_of_the_narrow_lanes(cost, width):
    walls = serpentine(130, 110, width)
    costs = np.random.default_rng(cost).integers(cost - 20, cost + 1, walls.shape, np.uint8)
    graph = reference.Graph(walls, costs)
    there, back = (graph.field([(0, 0)], reverse=reverse) for reverse in (False, True))
    goal = np.unravel_index(there.argmax(), walls.shape)
    assert there.max() > 2**16

    def check():
        assert np.array_equal(distances(walls, (0, 0), costs=costs), there)
        assert np.array_equal(flow(walls, (0, 0), costs=costs).distances, back)
        for limit in (65_534, 65_535, 65_536):
            assert np.array_equal(distances(walls, (0, 0), costs=costs, limit=limit), within(there, limit))
        assert solve(walls, (0, 0), goal, costs=costs).cost == there.max()

    on_every_kernel(check, walls, costs=costs)


@pytest.mark.parametrize("last", range(65_533, 65_538))
def test_a_total_at_the_very_edge_of_the_narrow_lanes(last):
    walls, costs = np.zeros((8, 259), bool), np.full((8, 259), 255, np.uint8)
    walls[1:], costs[0, 1], costs[0, -1] = True, 155, last - 256 * 255 - 155
    for field in on_every_kernel(partial(distances, walls, (0, 0), costs=costs), walls, costs=costs).values():
        assert field[0, -1] == last
    for route in on_every_kernel(partial(solve, walls, (0, 0), (0, 258), costs=costs), walls, costs=costs).values():
        assert route.cost == last


@pytest.mark.parametrize("moves", [Moves(), Moves(diagonal=True, corners="touch")])
def test_twisting_ground_that_the_tiles_give_up(moves):
    rng = np.random.default_rng(6)
    walls = np.kron(rng.random((60, 60)) < 0.02, np.ones((3, 3), bool)) | np.tile(serpentine(16, 4), (12, 45))[:180]
    walls[0] = False
    rules = {"costs": rng.integers(1, 200, walls.shape, np.uint8), "moves": moves}
    expected = reference.field(walls, [(0, 0)], **rules)
    goal = np.unravel_index(expected.argmax(), walls.shape)
    assert np.array_equal(distances(walls, (0, 0), **rules), expected)
    assert solve(walls, (0, 0), goal, **rules).cost == expected.max()


@pytest.mark.parametrize("costs", ["digits", "powers", "swallowed"])
@pytest.mark.parametrize("moves", ["straight", "averaged avoid"])
def test_long_corridors_that_are_walked_from_both_ends(moves, costs):
    rng = np.random.default_rng(7)
    ring = np.pad(np.ones((3, 200), bool), 1)
    for walls in (ring, generate((41, 41), seed=2, loops=0.05).walls):
        rules = {"costs": COSTS[costs](rng, walls.shape), "moves": MOVES[moves]}
        start, *others = map(tuple, rng.choice(np.argwhere(~walls), 6).tolist())
        graph = reference.Graph(walls, **rules)
        totals = graph.field([start])
        limit = totals[others[0]]
        with forcing("general"):
            assert np.array_equal(distances(walls, start, **rules), totals)
            assert np.array_equal(distances(walls, start, limit=limit, **rules), within(totals, limit))
            assert np.array_equal(distances(walls, others, **rules), graph.field(others))
            for goal in others:
                route = solve(walls, start, goal, **rules)
                assert (route[0], route.cost, graph.cost(route)) == (start, *[totals[goal]] * 2)


@pytest.mark.parametrize("share", [0.05, 0.55, 1])
@pytest.mark.parametrize("scale", [1, 0.37])
@pytest.mark.parametrize("rules", [{}, {"diagonal": True}, {"wrap": True, "links": [((0, 3), (40, 30), 0)]}])
def test_routes_over_free_ground_are_the_same_on_every_kernel(rules, scale, share):
    rng = np.random.default_rng(8)
    walls = serpentine(50, 60, 6)
    walls[0, 3] = walls[40, 30] = False
    costs = scale * rng.integers(1, 4, walls.shape) * (rng.random(walls.shape) >= share)
    rules = {"costs": costs, "moves": Moves(allow_zero=True, **rules)}
    graph, goals = reference.Graph(walls, **rules), rng.choice(np.argwhere(~walls), 4)
    totals = graph.field([(0, 0)])
    for goal in goals:
        (route,) = set(on_every_kernel(partial(solve, walls, (0, 0), goal, **rules), walls, **rules).values())
        assert (route[0], route[-1], len(set(route))) == ((0, 0), tuple(goal), len(route))
        assert route.cost == graph.cost(route) == totals[*goal]


def test_a_free_step_keeps_a_route_in_the_sweep_and_does_not_make_it_wander(monkeypatch):
    monkeypatch.setattr(General, "route", None)
    assert solve(None, (5, 90), (70, 10), costs=np.zeros((99, 99)), moves=Moves(allow_zero=True)).steps == 145
    assert solve(np.zeros((99, 99)), moves=Moves(links=[((1, 1), (90, 90), 0)])).cost == 18


@pytest.mark.parametrize("costs", ["digits", "bytes", "fractions"])
@pytest.mark.parametrize("moves", ["straight", "geometric"])
def test_threads_give_the_same_field(moves, costs):
    rng = np.random.default_rng(7)
    walls = rng.random((400, 530)) < 0.2
    rules = {"costs": COSTS[costs](rng, walls.shape), "moves": MOVES[moves]}
    sources = rng.choice(np.argwhere(~walls), 3)
    expected = distances(walls, sources, **rules)
    for path, kernel, limit in product(tuned.PATHS, choices_for(walls, **rules), [None, np.median(expected)]):
        with forcing(kernel, path):
            assert np.array_equal(distances(walls, sources, limit=limit, threads=5, **rules), within(expected, limit))


@pytest.mark.parametrize("count", [2, 40, 70_000])
def test_owners_on_ground_that_is_full_of_ties(count):
    rng = np.random.default_rng(count)
    walls, costs = rng.random((50, 70)) < 0.1, rng.integers(1, 3, (10, 7)).repeat(5, 0).repeat(10, 1)
    sources = rng.choice(rng.choice(np.argwhere(~walls), 40), count)
    _, firsts = np.unique(sources, axis=0, return_index=True)
    tables = distance_tables(walls, sources[np.sort(firsts)], costs=costs).astype(np.uint32)
    expected = np.where(tables.min(axis=0) < 2**31, np.sort(firsts)[tables.argmin(axis=0)], -1)
    for owners in on_every_kernel(partial(nearest_source, walls, sources, costs=costs), walls, costs=costs).values():
        assert np.array_equal(owners, expected)


@pytest.mark.parametrize("value", [0, -0.0, -1, -np.inf, np.nan])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_wrong_cost_is_found_anywhere_in_a_large_grid(cpu_path, dtype, value):
    walls = np.zeros((100, 130), bool)
    for cell in (0, 0), (33, 37), (99, 129):
        costs = np.ones(walls.shape, dtype)
        costs[cell] = value
        with pytest.raises(MazeError, match=re.escape(f"open cell {cell}")):
            solve(walls, (5, 5), (6, 6), costs=costs)
