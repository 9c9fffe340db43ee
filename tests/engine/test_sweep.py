"""The shortcuts of the sweep and of the flood of a tree, on grids that are large enough to take them."""

from functools import partial

import numpy as np
import pytest

from mazefast import Maze, Moves, Volume, distances, flow, generate, solve
from mazefast._search import plan
from mazefast._search.kernels.base import GAVE_UP
from mazefast._search.problem import Sources, problem_of
from tests.engine import reference
from tests.engine.cases import COSTS, MOVES
from tests.engine.forcing import forcing, on_every_kernel


def kernel_for(name, walls, **rules):
    return plan.CHOICES[name][0](problem_of(walls, **rules), None)


def assert_every_kernel_agrees(walls, start, goal, **rules):
    graph = reference.Graph(walls, **rules)
    there, back = (graph.field([start], reverse=reverse) for reverse in (False, True))

    def check():
        assert np.array_equal(distances(walls, start, **rules), there)
        assert np.array_equal(flow(walls, start, **rules).distances, back)
        route = solve(walls, start, goal, **rules)
        assert (-1 if route is None else route.cost) == pytest.approx(there[goal], rel=1e-13)
        assert route is None or (route[0], route[-1], graph.cost(route)) == (start, goal, pytest.approx(there[goal]))

    on_every_kernel(check, walls, **rules)


@pytest.mark.parametrize("costs", ["none", "digits", "fractions", "hills"])
@pytest.mark.parametrize("moves", [*MOVES, "whole diagonals"])
def test_tiles_without_walls_beside_tiles_with_some(moves, costs):
    rng = np.random.default_rng(len(moves))
    walls = np.zeros((66, 52), bool)
    walls[40:, 30:] = rng.random((26, 22)) < 0.2
    walls[15, 31:33] = walls[32, 15] = True
    walls[-1, -1] = False
    hills = 3 + 2 * np.sin(np.arange(66) / 5)[:, None] * np.cos(np.arange(52) / 7)
    rules = {
        "costs": hills if costs == "hills" else COSTS[costs](rng, walls.shape),
        "moves": MOVES.get(moves, Moves(diagonal=True, diagonal_length=1)),
    }
    assert_every_kernel_agrees(walls, (5, 22), (65, 51), **rules)


@pytest.mark.parametrize("shape", [(20, 20, 20), (70, 70)])
@pytest.mark.parametrize("moves", ["straight", "avoid", "averaged"])
@pytest.mark.parametrize("seed", [45, 46])
def test_no_tile_that_holds_a_cheapest_route_is_dropped(seed, moves, shape):
    rng = np.random.default_rng(seed)
    costs = 10 ** rng.uniform(0, 4, shape)
    grid, start = (Volume if len(shape) == 3 else Maze)(costs=costs), (0,) * len(shape)
    with forcing("general"):
        totals = distances(grid, start, costs=costs, moves=MOVES[moves])
    sweep = plan.CHOICES["f64 sweep"][0](problem_of(grid, moves=MOVES[moves]), "")
    for goal in [(7, 14, 10)[: len(shape)], *map(tuple, rng.integers(shape, size=(60, len(shape))).tolist())]:
        assert sweep.route(start, goal, np.inf)[1] == totals[goal]
        field = sweep.field(Sources(np.array([start], np.int32)), totals[goal], None, 1, False)
        assert np.array_equal(field, np.where(totals <= totals[goal], totals, -1))


@pytest.mark.parametrize("lowest", [40_000, 2**30])
@pytest.mark.parametrize("shape", [(40, 50), (3, 20, 20)])
def test_high_starting_values_stay_in_the_u16_sweep(shape, lowest):
    rng = np.random.default_rng(1)
    costs = rng.integers(1, 200, shape, np.uint8)
    maze = Maze(costs=costs) if len(shape) == 2 else Volume(costs=costs)
    cells, initial = rng.integers(shape, size=(30, len(shape)), dtype=np.int32), rng.integers(0, 900, 30)
    for backwards in False, True:
        low = reference.Graph(maze.walls, costs).field(list(map(tuple, cells.tolist())), initial, reverse=backwards)
        for limit in np.inf, lowest + 700, lowest - 5:
            sources = Sources(cells, initial + float(lowest))
            field = kernel_for("u16 sweep", maze).field(sources, limit, None, 1, backwards)
            assert np.array_equal(field, np.where(low + lowest <= limit, low + lowest, -1))


@pytest.mark.parametrize("odd_one", [2, 2.5])
def test_float_costs_that_are_whole_numbers_are_swept_as_bytes(odd_one):
    rng = np.random.default_rng(2)
    walls, costs = rng.random((30, 40)) < 0.1, rng.choice([1, 7, 255, np.inf], (30, 40))
    walls[0, 0], walls[-1, -1], costs[0, 0], costs[-1, -1] = False, False, 1, odd_one
    costs[walls] = np.nan
    sources = Sources(np.zeros((1, 2), np.int32))
    field = kernel_for("u16 sweep", walls, costs=costs).field(sources, np.inf, None, 1, False)
    assert (field is GAVE_UP) == (odd_one == 2.5)
    assert_every_kernel_agrees(walls, (0, 0), (29, 39), costs=costs)


@pytest.mark.parametrize("costs", ["digits", "thousands", "fractions", "swallowed", "by direction"])
@pytest.mark.parametrize("change", ["none", "a loop", "two trees", "a loop and an island"])
def test_costs_in_a_perfect_maze_and_in_one_that_only_seems_so(change, costs):
    rng = np.random.default_rng(3)
    walls = generate((21, 31), seed=4).walls.copy()
    if "loop" in change:
        walls[10, np.flatnonzero(walls[10])[0]] = False
    if change == "two trees":
        walls[10, np.flatnonzero(~walls[10, 1::2])[0] * 2 + 1] = True
    if "island" in change:
        walls = np.pad(walls, ((0, 2), (0, 0)), constant_values=True)
        walls[-1, 0] = False
    if costs == "by direction":
        given = {(0, 1): rng.random(walls.shape) < 0.98, (0, -1): 2, (1, 0): 1 + rng.random(walls.shape), (-1, 0): 3}
        assert_every_kernel_agrees(walls, (0, 0), (20, 30), costs=given)
        return
    given = COSTS[costs](rng, walls.shape)
    for moves in "straight", "spaced", "averaged avoid":
        assert_every_kernel_agrees(walls, (0, 0), (20, 30), costs=given, moves=MOVES[moves])
    tree = plan.CHOICES["tree"][0](problem_of(walls, costs=given), "")  # forced, as the maze is small
    assert (tree.route((0, 0), (20, 30), np.inf) is GAVE_UP) == (change != "none")
    assert (tree.field(Sources(np.zeros((1, 2), np.int32)), np.inf, None, 1, False) is GAVE_UP) == (change != "none")


def test_a_tree_that_outlasts_the_queue_of_its_flood():
    walls = generate((301, 301), seed=5).walls
    costs = np.random.default_rng(5).integers(1, 10, walls.shape)
    fields = on_every_kernel(partial(distances, walls, (150, 150), costs=costs, initial=7), walls, costs=costs)
    assert ("tree", "portable") in fields
    assert all(np.array_equal(field, fields["general", "portable"]) for field in fields.values())
