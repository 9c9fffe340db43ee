"""Every kind of move with every kind of cost, on each kernel and build, against a plain Dijkstra."""

import re
from functools import partial
from itertools import product

import numpy as np
import pytest

from mazefast import (
    Maze,
    MazeError,
    Moves,
    distance_tables,
    distances,
    flow,
    generate,
    nearest_source,
    solve,
    solve_many,
)
from mazefast._native import tuned
from tests.grids import serpentine
from tests.weighted import dijkstra
from tests.weighted.grounds import COSTS, MOVES, forcing, ground, grounds, on_every_kernel

_, NARROW, WIDE, CELLS = tuned.weighted.KERNELS
every_move = pytest.mark.parametrize("moves", MOVES)


def draw_initial(rng, count):
    return [None, rng.integers(0, 30, count), rng.random(count) * 20, rng.integers(0, 70_000, count)][rng.integers(4)]


def draw_limit(rng, totals):
    return None if rng.random() < 0.6 else rng.choice(totals[totals >= 0])


def within(totals, limit):
    return totals if limit is None else np.where(totals <= limit, totals, -1)


@every_move
@pytest.mark.parametrize("seed", range(2))
def test_fields_equal_dijkstra_to_the_last_bit(moves, seed):
    for rng, (walls, rules, cells) in grounds(moves, seed):
        sources = cells[: rng.integers(1, 5)]
        initial = draw_initial(rng, len(sources))
        expected = dijkstra.field(walls, sources, initial=initial, **rules)
        limit = draw_limit(rng, expected)
        for field in on_every_kernel(partial(distances, walls, sources, initial=initial, limit=limit, **rules)):
            assert np.array_equal(field, within(expected, limit))


@every_move
def test_routes_are_legal_cheapest_and_the_same_on_every_build(moves):
    for _, (walls, rules, (start, *goals)) in grounds(moves, 2):
        totals = dijkstra.field(walls, [start], **rules)

        def routes(walls=walls, rules=rules, start=start, goals=goals):
            maze = Maze(walls, costs=rules["costs"])
            return [solve(maze, start, goal, moves=rules["moves"]) for goal in goals]

        answers = on_every_kernel(routes)
        assert answers[:4] == answers[-4:]
        for found in answers[:4]:
            assert [route is None for route in found] == [totals[goal] < 0 for goal in goals]
            for goal, route in zip(goals, found, strict=True):
                if route is not None:
                    assert (route[0], route[-1]) == (start, goal)
                    assert route.cost == pytest.approx(totals[goal], rel=1e-13, abs=0)
                    assert route.cost == pytest.approx(dijkstra.cost_of(route, walls, **rules), rel=1e-13, abs=0)


@every_move
def test_a_flow_leads_down_its_distances_to_a_target(moves):
    for rng, (walls, rules, cells) in grounds(moves, 3):
        targets = cells[: rng.integers(1, 4)]
        initial = draw_initial(rng, len(targets))
        expected = dijkstra.field(walls, targets, initial=initial, reverse=True, **rules)
        limit = draw_limit(rng, expected)
        expected, everywhere = within(expected, limit), np.argwhere(np.ones_like(walls))
        ends = list(zip(targets, np.broadcast_to(0 if initial is None else initial, len(targets)), strict=True))
        ways = on_every_kernel(partial(flow, walls, targets, initial=initial, limit=limit, **rules))
        assert all(way == ways[0] and np.array_equal(way.distances, expected) for way in ways)

        way, steps_from = ways[0], dijkstra.graph(walls, **rules)
        moved = way.next(everywhere)
        assert np.array_equal(moved - everywhere, way.directions().reshape(-1, 2))
        for here, there in zip(map(tuple, everywhere.tolist()), map(tuple, moved.tolist()), strict=True):
            if here == there:
                assert expected[here] < 0 or (here, expected[here]) in ends
            else:
                assert expected[here] == expected[there] + dict(steps_from(here))[there]
        for start in cells:
            route = way.route(start)
            assert (route is None) == (expected[start] < 0)
            if route is not None:
                assert np.array_equal(way.next(route.cells), [*route.cells[1:], route[-1]])
                assert route.cost == pytest.approx(dijkstra.cost_of(route, walls, **rules), rel=1e-13, abs=0)


@every_move
def test_the_nearest_source_is_the_first_of_the_cheapest(moves):
    for _, (walls, rules, cells) in grounds(moves, 4):
        tables = np.array([dijkstra.field(walls, [source], **rules) for source in cells[:3]])
        assert np.array_equal(distance_tables(walls, cells[:3], **rules), tables)
        tables[tables < 0] = np.inf
        least = tables.min(axis=0)
        for owners in on_every_kernel(partial(nearest_source, walls, cells[:3], **rules)):
            assert np.array_equal(owners < 0, least == np.inf)
            owned = np.take_along_axis(tables, owners[None], 0)[0]
            assert np.allclose(owned, least, rtol=1e-11, atol=0)
            assert (owners <= tables.argmin(axis=0)).all() or rules["costs"].max() > 1e20


@every_move
def test_solve_many_gives_what_solve_does(moves):
    for _, (walls, rules, cells) in grounds(moves, 5):
        expected = [solve(walls, *pair, **rules) for pair in zip(cells[:3], cells[3:], strict=True)]
        for mazes in (walls, np.array([walls] * 3), [walls] * 3):
            routes = solve_many(mazes, cells[:3], cells[3:], **rules)
            assert list(routes) == expected
            assert routes.costs.tolist() == [-1 if route is None else route.cost for route in expected]


@pytest.mark.parametrize("cost", [30, 255])
@pytest.mark.parametrize("width", [1, 3])
def test_totals_past_the_range_of_the_narrow_lanes(cost, width):
    walls = serpentine(130, 110, width)
    costs = np.random.default_rng(cost).integers(cost - 20, cost + 1, walls.shape, np.uint8)
    there, back = (dijkstra.field(walls, [(0, 0)], costs=costs, reverse=reverse) for reverse in (False, True))
    goal = np.unravel_index(there.argmax(), walls.shape)
    assert there.max() > 2**16

    def check():
        assert np.array_equal(distances(walls, (0, 0), costs=costs), there)
        assert np.array_equal(flow(walls, (0, 0), costs=costs).distances, back)
        for limit in (65_534, 65_535, 65_536):
            assert np.array_equal(distances(walls, (0, 0), costs=costs, limit=limit), within(there, limit))
        assert solve(walls, (0, 0), goal, costs=costs).cost == there.max()

    on_every_kernel(check)


@pytest.mark.parametrize("last", range(65_533, 65_538))
def test_a_total_at_the_very_edge_of_the_narrow_lanes(last):
    walls, costs = np.zeros((8, 259), bool), np.full((8, 259), 255, np.uint8)
    walls[1:], costs[0, 1], costs[0, -1] = True, 155, last - 256 * 255 - 155
    for field in on_every_kernel(partial(distances, walls, (0, 0), costs=costs)):
        assert field[0, -1] == last
    for route in on_every_kernel(partial(solve, walls, (0, 0), (0, 258), costs=costs)):
        assert route.cost == last


@pytest.mark.parametrize("moves", [Moves(), Moves(diagonal=True, corners="touch")])
def test_twisting_ground_that_the_tiles_give_up(moves):
    rng = np.random.default_rng(6)
    walls = np.kron(rng.random((60, 60)) < 0.02, np.ones((3, 3), bool)) | np.tile(serpentine(16, 4), (12, 45))[:180]
    walls[0] = False
    rules = {"costs": rng.integers(1, 200, walls.shape, np.uint8), "moves": moves}
    expected = dijkstra.field(walls, [(0, 0)], **rules)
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
        totals = dijkstra.field(walls, [start], **rules)
        limit = totals[others[0]]
        with forcing(CELLS, tuned.path):
            assert np.array_equal(distances(walls, start, **rules), totals)
            assert np.array_equal(distances(walls, start, limit=limit, **rules), within(totals, limit))
            assert np.array_equal(distances(walls, others, **rules), dijkstra.field(walls, others, **rules))
            for goal in others:
                route = solve(walls, start, goal, **rules)
                assert (route[0], route.cost, dijkstra.cost_of(route, walls, **rules)) == (start, *[totals[goal]] * 2)


@pytest.mark.parametrize("costs", ["digits", "bytes", "fractions"])
@pytest.mark.parametrize("moves", ["straight", "geometric"])
def test_threads_give_the_same_field(moves, costs):
    rng = np.random.default_rng(7)
    walls = rng.random((400, 530)) < 0.2
    rules = {"costs": COSTS[costs](rng, walls.shape), "moves": MOVES[moves]}
    sources = rng.choice(np.argwhere(~walls), 3)
    expected = distances(walls, sources, **rules)
    for path, kernel, limit in product(tuned.PATHS, [NARROW, WIDE], [None, np.median(expected)]):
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
    for owners in on_every_kernel(partial(nearest_source, walls, sources, costs=costs)):
        assert np.array_equal(owners, expected)


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
def test_plain_arrays_give_what_a_maze_does(dtype, diagonal):
    """The usual arguments take a path of their own, with no checks in Python."""
    for seed in range(12):
        rng = np.random.default_rng(seed)
        walls, _, (start, goal, *_) = ground(rng, "straight", "none")
        costs = (COSTS["bytes" if dtype is np.uint8 else "holes"](rng, walls.shape)).astype(dtype)
        costs[start] = costs[goal] = 2

        def ask(maze, start=start, goal=goal, **rules):
            field = distances(maze, start, diagonal=diagonal, **rules)
            return field.dtype, field.tolist(), solve(maze, start, goal, diagonal=diagonal, **rules)

        assert tuned.weighted.quick_field(walls, start, costs, diagonal) is not NotImplemented
        plain = on_every_kernel(partial(ask, walls, costs=costs))
        assert plain == on_every_kernel(lambda walls=walls, costs=costs: ask(Maze(walls, costs=costs)))
        assert plain[0][1] == dijkstra.field(walls, [start], costs=costs, diagonal=diagonal).tolist()


@pytest.mark.parametrize("value", [0, -0.0, -1, -np.inf, np.nan])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_wrong_cost_is_found_anywhere_in_a_large_grid(cpu_path, dtype, value):
    walls = np.zeros((100, 130), bool)
    for cell in (0, 0), (33, 37), (99, 129):
        costs = np.ones(walls.shape, dtype)
        costs[cell] = value
        with pytest.raises(MazeError, match=re.escape(f"open cell {cell}")):
            solve(walls, (5, 5), (6, 6), costs=costs)
