"""The calls that measure in the plane honour each rule of a step, or refuse it by name."""

import numpy as np
import pytest

import mazefast
from mazefast import Maze, MazeError, Moves, inflate, smooth, solve

OPEN = np.zeros((6, 8))
LANES = {(0, 1): 1, (0, -1): False, (1, 0): 2, (-1, 0): 2}


@pytest.mark.parametrize(
    ("name", "search"),
    [
        ("hexagonal", {"moves": Moves(hexagonal="odd-r")}),
        ("wrap", {"moves": Moves(wrap=True)}),
        ("links", {"moves": Moves(links=[((0, 1), (5, 6), 0)])}),
        ("turn_cost", {"moves": Moves(turn_cost=2)}),
        ("costs by direction", {"costs": LANES}),
    ],
)
def test_smooth_refuses_a_route_that_straight_legs_would_falsify(name, search):
    with pytest.raises(MazeError, match=f"found with {name}, which"):
        smooth(OPEN, solve(OPEN, **search))


def test_smooth_refuses_costs_by_direction_whatever_the_route():
    for maze, costs in (Maze(OPEN, costs=LANES), None), (OPEN, LANES):
        with pytest.raises(MazeError, match="cannot honour costs by direction"):
            smooth(maze, solve(OPEN).cells, costs=costs)


def test_smooth_keeps_to_a_free_road():
    costs = np.ones(OPEN.shape)
    costs[0] = costs[:, -1] = 0
    held, moves = Maze(costs=costs, allow_zero=True), Moves(allow_zero=True)
    given = solve(None, costs=costs, moves=moves)
    for waypoints in smooth(held, solve(held, moves=moves)), smooth(None, given, costs=costs):
        assert (list(waypoints), waypoints.cost) == ([(0, 0), (0, 7), (5, 7)], 0)
    with pytest.raises(MazeError, match=r"cell \(0, 0\) is 0"):
        smooth(OPEN, solve(OPEN), costs=costs)


@pytest.mark.parametrize(("costs", "moves"), [(LANES, None), (np.eye(6, 8), Moves(allow_zero=True))])
def test_inflate_keeps_costs_of_every_kind(costs, moves):
    free = inflate(Maze(np.eye(6, 8, 6), costs=costs, allow_zero=True), 1)
    assert solve(free, moves=moves) == solve(free.walls, costs=costs, moves=moves) != solve(free.walls)
    assert mazefast.nearest_open(free, (0, 5)) == (0, 4)


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        ("clearance", ()),
        ("inflate", (1,)),
        ("nearest_open", ((0, 0),)),
        ("smooth", ([(0, 0), (0, 1)],)),
        ("visible", ((0, 0), (0, 1))),
    ],
)
def test_a_map_of_hexagons_is_never_measured_as_squares(call, arguments):
    tiled = Maze(OPEN)
    tiled._hexagonal = "odd-q"
    with pytest.raises(MazeError, match=f"{call} measures among squares, and the map has hexagonal='odd-q'"):
        getattr(mazefast, call)(tiled, *arguments)
