"""Every call under every combination of rules, on each kernel and build, against a textbook search."""

import pickle
from functools import partial

import numpy as np
import pytest

import mazefast
from mazefast._native import tuned
from mazefast._search import plan
from tests.engine import reference
from tests.engine.cases import cases, pick
from tests.engine.forcing import choices_for, on_every_kernel

seeds = pytest.mark.parametrize("seed", range(6))


def draw_initial(rng, count):
    return pick(rng, [None, None, rng.integers(0, 30, count), rng.random(count) * 20, rng.integers(0, 70_000, count)])


def draw_limit(rng, totals, case):
    limit = None if rng.random() < 0.6 else rng.choice(totals[totals >= 0])
    return limit and limit * (1 + slack(case))


def slack(case):
    """Totals agree to the last bit, but for turns, which may be added in one part or in two."""
    return 1e-12 if case.moves.turn_cost else 0


def within(totals, limit):
    return totals if limit is None else np.where(totals <= limit, totals, -1)


def test_the_cases_reach_every_kernel():
    reached = {
        choice for seed in range(6) for _, case in cases(seed, 40) for choice in choices_for(case.maze, **case.rules)
    }
    assert reached == {None, *plan.CHOICES}


@seeds
def test_fields_equal_dijkstra_to_the_last_bit(seed):
    for rng, case in cases(seed, 40):
        sources = case.cells[: rng.integers(1, 5)]
        initial = draw_initial(rng, len(sources))
        expected = case.graph().field(sources, initial)
        options = {"initial": initial, "limit": draw_limit(rng, expected, case), **case.rules}
        found = on_every_kernel(
            lambda case=case, sources=sources, options=options: mazefast.distances(case.maze, sources, **options),
            case.maze,
            **case.rules,
        )
        for kernel, field in found.items():
            assert np.allclose(field, within(expected, options["limit"]), slack(case), 0), (kernel, case.moves)


def routes_from_the_first(case, limit=None):
    maze = case.kept()
    return [mazefast.solve(maze, case.cells[0], goal, moves=case.moves, limit=limit) for goal in case.cells]


@seeds
def test_routes_are_legal_cheapest_and_the_same_on_every_build(seed):
    for rng, case in cases(seed, 40):
        graph = case.graph()
        totals = graph.field(case.cells[:1])
        limit = None if rng.random() < 0.7 else rng.choice(totals[totals >= 0]) * (1 + 1e-9)
        answers = on_every_kernel(partial(routes_from_the_first, case, limit), case.maze, **case.rules)
        for (choice, _), routes in answers.items():
            assert routes == answers[choice, tuned.PATHS[0]]
            for goal, route in zip(case.cells, routes, strict=True):
                assert (route is None) == (within(totals, limit)[goal] < 0), (choice, case.moves)
                if route is not None:
                    assert (route[0], route[-1], len(set(route))) == (case.cells[0], goal, len(route))
                    assert [route.cost, graph.cost(route)] == pytest.approx([totals[goal]] * 2, rel=1e-11, abs=0)


@seeds
def test_a_flow_leads_down_its_distances_to_a_target(seed):
    for rng, case in cases(seed, 20, turns=False):
        graph, targets = case.graph(), case.cells[: rng.integers(1, 4)]
        initial = draw_initial(rng, len(targets))
        expected = graph.field(targets, initial, reverse=True)
        options = {"initial": initial, "limit": draw_limit(rng, expected, case), **case.rules}
        expected, everywhere = within(expected, options["limit"]), np.argwhere(np.ones_like(case.walls))
        ends = list(zip(targets, np.broadcast_to(0 if initial is None else initial, len(targets)), strict=True))
        way, *others = on_every_kernel(
            lambda case=case, targets=targets, options=options: mazefast.flow(case.maze, targets, **options),
            case.maze,
            **case.rules,
        ).values()
        assert np.array_equal(way.distances, expected)
        assert all(other == way for other in [*others, pickle.loads(pickle.dumps(way))])

        moved = way.next(everywhere)
        if not case.moves.links:
            ahead = everywhere + way.directions().reshape(everywhere.shape)
            assert np.array_equal(ahead % case.walls.shape, moved)
        for here, there in zip(map(tuple, everywhere.tolist()), map(tuple, moved.tolist()), strict=True):
            if here == there:
                assert expected[here] < 0 or (here, expected[here]) in ends
            else:
                assert expected[here] == expected[there] + graph.step_cost(here, there)
        for start in graph.cells[::7]:
            route = way.route(start)
            assert (route is None) == (expected[start] < 0)
            if route is not None:
                assert np.array_equal(way.next(route.cells), [*route.cells[1:], route[-1]])
                assert route.cost == pytest.approx(graph.cost(route), rel=1e-13, abs=0)


@seeds
def test_the_nearest_source_is_the_first_of_the_cheapest(seed):
    for rng, case in cases(seed, 20, turns=False):
        graph = case.graph()
        tables = np.array([graph.field([source]) for source in case.cells[:3]])
        tables[tables < 0] = np.inf
        least = tables.min(axis=0)
        limit = draw_limit(rng, np.where(least < np.inf, least, -1), case)
        reached = least <= (1e308 if limit is None else limit)
        found = on_every_kernel(
            lambda case=case, limit=limit: mazefast.nearest_source(
                case.maze, case.cells[:3], limit=limit, **case.rules
            ),
            case.maze,
            **case.rules,
        )
        for owners in found.values():
            assert np.array_equal(owners >= 0, reached)
            assert np.allclose(np.take_along_axis(tables, owners[None], 0)[0][reached], least[reached], 1e-9, 0)
            if least[least < np.inf].max() < 1e20:  # above that, rounding ties routes that were not tied on the way
                assert (owners <= tables.argmin(axis=0)).all()


@seeds
def test_components_and_far_apart_cells(seed, cpu_path):
    for _, case in cases(seed, 20):
        graph = case.graph()
        expected = graph.labels()
        labels, count = mazefast.components(case.maze, **case.rules)
        assert np.array_equal(labels, expected)
        assert count == expected.max()
        region = expected == 1 + np.bincount(expected.ravel())[1:].argmax()
        ends = [np.unravel_index(region.argmax(), region.shape)]
        for _ in range(2):
            ends.append(np.unravel_index(np.where(region, graph.field(ends[-1:]), -1).argmax(), region.shape))
        assert list(mazefast.farthest(case.maze, **case.rules)) == sorted(ends[1:])


@seeds
def test_tables_matrices_and_many_routes(seed):
    for rng, case in cases(seed, 20):
        if case.walls.ndim == 3:
            continue
        walls, rules, cells, graph = case.walls, case.rules, case.cells, case.graph()
        tables = np.array([graph.field([source]) for source in cells])
        limit = draw_limit(rng, tables, case)
        found = mazefast.distance_tables(walls, cells, limit=limit, unreached=np.inf, **rules)
        assert np.allclose(found, np.where(within(tables, limit) < 0, np.inf, tables), slack(case), 0)
        matrix = tables[:, *np.transpose(cells)]
        assert np.allclose(mazefast.distance_matrix(walls, cells, **rules), matrix, 1e-12, 0)
        assert np.allclose(mazefast.distance_matrix(walls, cells, cells[:2], **rules), matrix[:, :2], 1e-12, 0)

        expected = [mazefast.solve(walls, *pair, **rules) for pair in zip(cells[:4], cells[4:], strict=True)]
        for mazes in walls, np.array([walls] * 4), [walls] * 4:
            routes = mazefast.solve_many(mazes, cells[:4], cells[4:], **rules)
            assert list(routes) == list(pickle.loads(pickle.dumps(routes))) == expected
            assert [route and route._rules for route in routes] == [route and route._rules for route in expected]
            assert list(pickle.loads(pickle.dumps(routes[::-2]))) == expected[::-2]
            assert routes.masks().sum(axis=(1, 2)).tolist() == [len(route or ()) for route in expected]
            for answers in routes, expected, routes.cells():
                assert set(mazefast.check_routes(mazes, answers, cells[:4], cells[4:], **rules)) == {"shortest"}


@seeds
def test_check_routes_judges_random_walks(seed, cpu_path):
    for rng, case in cases(seed, 20):
        if case.walls.ndim == 3:
            continue
        graph, start, walks = case.graph(), case.cells[0], []
        for _ in range(12):
            walk = [start]
            for _ in range(rng.integers(1, 6)):
                edges = graph.edges(walk[-1])
                step = rng.integers(-1, 2, 2).tolist()
                walk.append(pick(rng, edges)[0] if edges and rng.random() < 0.85 else graph.moved(walk[-1], step))
            walks += [walk] * graph.can_stand(walk[-1])
        totals, expected = graph.field([start]), []
        for walk in walks:
            cost = graph.cost(walk)
            expected.append(
                "broken" if cost == np.inf else "shortest" if cost <= totals[walk[-1]] * (1 + 1e-12) else "longer"
            )
        goals = [walk[-1] for walk in walks]
        assert mazefast.check_routes(case.walls, walks, start, goals, **case.rules).tolist() == expected


@seeds
def test_closest(seed):
    for rng, case in cases(seed, 12):
        start, goal = case.cells[0], tuple(rng.integers(case.walls.shape).tolist())
        totals = case.graph().field([start])
        limit = None if rng.random() < 0.6 else rng.choice(totals[totals >= 0]) * (1 + 1e-9)
        route = mazefast.solve(case.maze, start, goal, closest=True, limit=limit, **case.rules)
        assert route[-1] == reference.closest(within(totals, limit), goal, case.moves)
