"""A short route on plain arrays reads only the ground near it, and is as cheap as the whole search's."""

import numpy as np
import pytest

import mazefast
from mazefast import EndpointError, Maze, MazeError, Moves, Volume
from mazefast._search import local, single
from mazefast._search.kernels.base import GAVE_UP
from tests.engine.cases import draw_case

SIDE = 600


@pytest.fixture
def outcomes(monkeypatch):
    """For each call, whether a window answered it."""
    found = []

    def recorded(*arguments):
        route = local.route_nearby(*arguments)
        found.append(route is not GAVE_UP)
        return route

    monkeypatch.setattr(single, "route_nearby", recorded)
    return found


@pytest.mark.parametrize("seed", range(6))
def test_it_agrees_with_a_kept_maze_under_any_rules(seed, outcomes):
    for number in range(6):
        rng = np.random.default_rng([seed, number])
        case = draw_case(rng, shape=(420, 430))
        kept = case.kept()
        for centre in case.cells[:2], [(0, 0), (419, 200)]:
            for row, col in centre:
                near = np.argwhere(~kept.walls[max(row - 5, 0) : row + 5, max(col - 5, 0) : col + 5])
                if not len(near):
                    continue
                start, goal = map(tuple, (rng.choice(near, 2) + np.maximum((row - 5, col - 5), 0)).tolist())
                limit = rng.choice([30, 1e300])
                ours = mazefast.solve(case.walls, start, goal, limit=limit, **case.rules)
                whole = mazefast.solve(kept, start, goal, moves=case.moves, limit=limit)
                assert (ours is None) == (whole is None), case.moves
                if ours is not None:
                    assert (ours[0], ours[-1], ours.cost) == (start, goal, pytest.approx(whole.cost, rel=1e-12))
                    assert mazefast.check_routes(kept, [ours], start, goal, moves=case.moves).tolist() == ["shortest"]
    assert any(outcomes)


@pytest.mark.parametrize("dtype", [bool, np.int64])
@pytest.mark.parametrize("ground", ["noise", "maze"])
def test_a_count_of_steps_keeps_the_tie_rule(dtype, ground):
    rng = np.random.default_rng(1)
    loops = mazefast.generate((SIDE + 1, SIDE + 1), seed=1, loops=0.1).walls
    walls = rng.random((SIDE, SIDE)) < 0.3 if ground == "noise" else loops
    given = walls.astype(dtype)
    maze = Maze(walls)
    for start in rng.choice(np.argwhere(~walls), 200):
        goal = np.clip(start + rng.integers(-6, 7, 2), 0, SIDE - 1)
        if not walls[*goal]:
            assert mazefast.solve(given, start, goal) == mazefast.solve(maze, start, goal)


@pytest.mark.parametrize("reach", [5, 12, 30, 45, 90, 280])
def test_a_far_road_is_found(reach):
    costs = np.full((SIDE, SIDE), 1000.0)
    costs[300, 300 : 300 + reach] = costs[304, 300 : 300 + reach] = costs[300:305, 300 + reach] = 1e-3
    assert mazefast.solve(None, (300, 300), (304, 300), costs=costs).steps == 2 * reach + 4


@pytest.mark.parametrize("reach", [5, 12, 30, 45, 90, 280])
@pytest.mark.parametrize("diagonal", [False, True])
def test_a_long_wall_is_gone_round(reach, diagonal):
    walls = np.zeros((SIDE, SIDE), bool)
    walls[301, : 300 + reach] = True
    assert mazefast.solve(walls, (300, 300), (302, 300), diagonal=diagonal).cost == 2 * reach + 2


def test_a_joined_edge_or_a_link_is_not_missed():
    walls = np.zeros((SIDE, SIDE), bool)
    walls[301, :8] = True
    assert mazefast.solve(walls, (300, 0), (302, 0), moves=Moves(wrap=True)).moves == "LDDR"
    tunnel = Moves(links=[((300, 0), (5, 500), 0), ((5, 500), (302, 0), 1)])
    assert mazefast.solve(walls, (300, 0), (302, 0), moves=tunnel).cost == 1


def test_only_a_short_route_lets_a_far_bad_cell_pass():
    walls, costs = np.zeros((SIDE, SIDE)), np.ones((SIDE, SIDE))
    costs[590, 590] = -1
    assert mazefast.solve(walls, (9, 9), (9, 19), costs=costs).cost == 10
    for call in lambda: mazefast.solve(walls, (9, 9), (400, 400), costs=costs), lambda: Maze(costs=costs):
        with pytest.raises(MazeError, match=r"\(590, 590\)"):
            call()
    walls[590, 590] = np.nan
    assert mazefast.solve(walls, (9, 9), (9, 19)).steps == 10
    with pytest.raises(MazeError, match=r"\(590, 590\)"):
        mazefast.solve(walls, (9, 9), (400, 400))


def test_a_near_fault_is_named_by_its_place_in_the_whole_grid():
    walls, costs = np.zeros((SIDE, SIDE), bool), np.ones((SIDE, SIDE))
    walls[300, 300], costs[205, 207] = True, 0
    with pytest.raises(EndpointError, match=r"\(300, 300\)"):
        mazefast.solve(walls, (300, 303), (300, 300))
    with pytest.raises(MazeError, match=r"\(205, 207\)"):
        mazefast.solve(walls, (200, 200), (200, 210), costs=costs)


def test_a_grid_that_could_not_be_copied(outcomes):
    shape = 44_000, 44_000
    walls, costs = np.broadcast_to(np.False_, shape), np.broadcast_to(np.float32(2), shape)
    assert mazefast.solve(walls, (30_000, 30_000), (30_000, 30_010), costs=costs).cost == 20
    assert mazefast.solve(None, (30_000, 30_000), (30_000, 30_010), costs=costs).cost == 20
    assert outcomes == [True, True]


def test_a_free_route_is_proved_at_once(outcomes):
    route = mazefast.solve(None, (300, 300), (303, 305), costs=np.zeros((SIDE, SIDE)), moves=Moves(allow_zero=True))
    assert (route.cost, outcomes) == (0, [True])


def test_a_volume_with_the_costs_of_the_call(outcomes):
    costs = np.random.default_rng(2).integers(1, 3, (20, 400, 400), np.uint8)
    ends, walls = ((10, 200, 200), (12, 203, 198)), np.zeros(costs.shape, bool)
    assert mazefast.solve(Volume(walls), *ends, costs=costs).cost == mazefast.solve(Volume(costs=costs), *ends).cost
    assert outcomes == [True]
