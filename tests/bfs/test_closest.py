"""`solve(closest=True)`, with every kernel."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast import Maze, solve
from tests import oracle
from tests.grids import grids, lattices, open_cells, serpentine

pytestmark = pytest.mark.usefixtures("kernel")


def expected_route(field, goal):
    cells = np.argwhere(field >= 0)
    best = np.lexsort((field[field >= 0], np.abs(cells - goal).sum(axis=1)))[0]  # stable, so ties are in reading order
    return oracle.descend(field, cells[best])


@given(grids(25, 25) | lattices(), st.data())
def test_any_goal(walls, data):
    maze, start = Maze(walls), data.draw(open_cells(walls))
    field = oracle.field(walls, [start])
    for goal in data.draw(st.lists(st.tuples(*(st.integers(0, side - 1) for side in walls.shape)), min_size=1)):
        assert list(solve(maze, start, goal, closest=True)) == expected_route(field, goal)


@pytest.mark.parametrize("goal", [(40, 40), (31, 45), (30, 30), (79, 0)])
@pytest.mark.parametrize("solid", [False, True])
def test_a_goal_in_a_closed_room_or_a_block(goal, solid):
    walls = np.zeros((80, 80), bool)
    walls[30:51, 30:51] = walls[60:, :25] = True
    walls[31:50, 31:50] = solid
    assert list(solve(walls, (3, 70), goal, closest=True)) == expected_route(oracle.field(walls, [(3, 70)]), goal)


@pytest.mark.parametrize("width", [1, 2])
def test_a_wall_far_along_a_corridor(width):
    """The tile kernel takes several rounds."""
    walls = serpentine(151, 200, width)
    goal = (149, 100)
    assert list(solve(walls, (0, 0), goal, closest=True)) == expected_route(oracle.field(walls, [(0, 0)]), goal)
