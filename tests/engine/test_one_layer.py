"""A maze and the volume of that one layer give identical answers."""

import numpy as np
import pytest

import mazefast
from mazefast import Maze, Moves, Volume
from tests.engine.cases import SQUARES, draw_case


def in_a_layer(case):
    """Its costs and moves for the volume."""
    rules, costs = case.moves._arguments(), case.costs
    if isinstance(rules.get("wrap"), tuple):
        rules["wrap"] = (False, *rules["wrap"])
    rules["links"] = [((0, *tail), (0, *head), cost) for tail, head, cost in case.moves.links]
    moves = Moves(**rules)
    if isinstance(costs, dict):
        flat = {(0, *offset): each[None] if np.ndim(each) else each for offset, each in costs.items()}
        return {"costs": dict.fromkeys(moves._lengths(3), False) | flat, "moves": moves}
    return {"costs": None if costs is None else costs[None], "moves": moves}


def answers(maze, cells, rules):
    def cells_of(route):
        return route and (route.cells[:, -2:].tolist(), route.cost)

    way = mazefast.flow(maze, cells[:2], initial=[0, 3], **rules)
    arrays = [
        mazefast.distances(maze, cells[:2], **rules),
        mazefast.nearest_source(maze, cells[:4], **rules),
        mazefast.components(maze, **rules)[0],
        way.distances,
        way.next(cells)[:, -2:],
    ]
    routes = [mazefast.solve(maze, cells[0], goal, **rules) for goal in cells]
    routes += [way.route(cells[-1]), mazefast.solve(maze, cells[0], (0,) * len(cells[0]), closest=True, **rules)]
    far = [cell[-2:] for cell in mazefast.farthest(maze, **rules)]
    return [(array.dtype, array.ravel().tolist()) for array in arrays], list(map(cells_of, routes)), far


@pytest.mark.parametrize("seed", range(5))
def test_every_call(seed):
    for number in range(40):
        case = draw_case(np.random.default_rng([seed, number]), turns=False, bases=SQUARES)
        expected = answers(Maze(case.walls), case.cells, case.rules)
        assert answers(Volume(case.walls[None]), [(0, *cell) for cell in case.cells], in_a_layer(case)) == expected


def test_owners_whose_totals_differ_only_by_rounding():
    walls = np.random.default_rng(67).random((10, 10)) < 0.15
    flat = mazefast.nearest_source(walls, [(7, 9), (1, 7)], diagonal=True)
    assert np.array_equal(mazefast.nearest_source(Volume(walls[None]), [(0, 7, 9), (0, 1, 7)], diagonal=True)[0], flat)
    assert flat[7, 0] == 0


@pytest.mark.parametrize("shape", [(1, 4), (1, 1, 4), (4, 1, 1)])
def test_a_step_that_rounding_swallows_adds_nothing(shape):
    grid = (Maze if len(shape) == 2 else Volume)(costs=np.reshape([1, 1e17, 1, 1], shape))
    assert mazefast.distances(grid).ravel().tolist() == [0, 1e17, 1e17, 1e17]
    assert mazefast.solve(grid).cost == 1e17
