"""Another library's array of weights, passed as the maze, is all walls. Every search says so, and what to do."""

import numpy as np
import pytest

import mazefast

WEIGHTS = np.array([[1, 5, np.inf], [1, 1, 2]], np.float32)
CALLS = {
    "solve": mazefast.solve,
    "solve between cells": lambda grid: mazefast.solve(grid, (0, 0), (1, 1), diagonal=True),
    "distances": lambda grid: mazefast.distances(grid, [(0, 0), (1, 1)]),
    "flow": mazefast.flow,
    "farthest": mazefast.farthest,
    "nearest_open": lambda grid: mazefast.nearest_open(grid, (0, 0)),
    "solve_many": lambda grid: mazefast.solve_many([grid]),
    "solve_many of a stack": lambda grid: mazefast.solve_many(np.array([grid] * 2)),
    "distance_matrix": lambda grid: mazefast.distance_matrix(grid, [(0, 0), (1, 1)]),
    "Index": lambda grid: mazefast.Index(grid).route((0, 0), (1, 1)),
    "Volume": lambda grid: mazefast.solve(mazefast.Volume([np.asarray(grid)] * 2)),
}


@pytest.mark.parametrize("form", [np.asarray, mazefast.Maze])
@pytest.mark.parametrize("name", CALLS)
def test_the_error_says_what_a_wall_is_and_points_to_costs(name, form):
    with pytest.raises(mazefast.EndpointError, match="no open cell, since non-zero is a wall.* costs="):
        CALLS[name](form(WEIGHTS))


def test_a_maze_with_an_open_cell_gets_no_such_advice():
    with pytest.raises(mazefast.EndpointError, match=r"^start \(0, 0\) is on a wall$"):
        mazefast.solve([[1, 0]])
