import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast import EndpointError, MazeError, maze_from_route, random_route, solve
from tests import oracle
from tests.generators import reference
from tests.generators.measures import is_perfect


@st.composite
def walks(draw):
    shape = draw(st.integers(1, 14)), draw(st.integers(1, 14))
    start = draw(st.integers(0, shape[0] - 1)), draw(st.integers(0, shape[1] - 1))
    return shape, start, draw(st.integers(0, 2**64 - 1))


@given(walks())
def test_a_route_is_the_plain_walk(walk):
    shape, start, seed = walk
    route = random_route(shape, start, seed=seed)
    assert list(route) == reference.walk(shape, start, reference.Stream.of(seed))
    assert route.cost == route.steps


@pytest.mark.parametrize("shape", [(1, 1), (70_000, 1), (1, 70_000), (2, 70_000), (70_000, 2), (1001, 1001)])
def test_a_route_avoids_itself_and_ends_at_its_first_cell_in_the_last_column(shape):
    cells = random_route(shape, seed=1).cells
    assert (cells.dtype, cells.flags.c_contiguous, cells[0].tolist()) == (np.int32, True, [0, 0])
    assert (np.abs(np.diff(cells, axis=0)).sum(axis=1) == 1).all()
    assert len(np.unique(np.ravel_multi_index(cells.T, shape))) == len(cells)
    assert np.flatnonzero(cells[:, 1] == shape[1] - 1).tolist() == [len(cells) - 1]


def test_the_default_board():
    assert random_route(seed=4) == random_route((31, 31), (0, 0), seed=4)


@pytest.mark.parametrize("start", [(5, 0), (0, -1), (0.5, 0), None])
def test_a_bad_start(start):
    with pytest.raises(EndpointError, match="start"):
        random_route((5, 5), start)


@given(walks(), st.booleans())
def test_the_only_solution_is_the_route_doubled(walk, backwards):
    shape, start, seed = walk
    cells = list(random_route(shape, start, seed=seed))[:: -1 if backwards else 1]
    maze = maze_from_route(cells, shape, seed=seed)
    assert np.array_equal(maze, reference.maze_around(cells, shape, reference.Stream.of(seed)))
    assert is_perfect(maze)
    assert oracle.route(maze.walls, maze.start, maze.goal)[::2] == [(2 * row, 2 * col) for row, col in cells]


def test_a_route_that_fills_the_board():
    snake = [(row, 4 - col if row % 2 else col) for row in range(4) for col in range(5)]
    assert np.array_equal(solve(maze_from_route(snake, (4, 5))).cells[::2], 2 * np.array(snake))


def test_any_array_of_cells():
    route = random_route((100, 100), seed=1)
    expected = maze_from_route(route, (100, 100), seed=1)
    for cells in np.asfortranarray(route.cells), route.cells.astype(np.int8), route.cells.astype(">u8"):
        assert maze_from_route(cells, (100, 100), seed=1) == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([(3, 0)], r"starts at \(3, 0\), outside the 3 x 4 board"),
        ([(0, 0), (0, 1), (1, 2)], r"step 2 of the route, \(0, 1\) to \(1, 2\), is not a move of one cell"),
        ([(0, 0), (0, 2), (-1, 2)], "step 1 .* is not a move"),
        ([(0, 0), (0, 0)], "step 1 .* is not a move"),
        ([(0, 3), (1, 0)], "step 1 .* is not a move"),
        ([(0, 0), (-1, 0)], "step 1 .* leaves the 3 x 4 board"),
        ([(0, 3), (0, 4)], "step 1 .* leaves"),
        ([(0, 0), (0, 2**32 + 1)], r"step 1 .*\(0, 4294967297\), leaves"),
        ([(0, 0), (0, 1), (0, 0), (9, 9)], "step 2 .* comes back"),
        ([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)], "step 4 .* comes back"),
        ([], "at least one cell"),
        ([(0, 0), (0, 0.5)], "item 1: route cell must be"),
        ([(0, 0), (1,)], "pair"),
        ("DDRR", "route cell"),
    ],
)
def test_the_first_bad_step_is_named(cells, message):
    with pytest.raises(MazeError, match=message):
        maze_from_route(cells, (3, 4))


def test_a_board_whose_maze_is_too_large():
    with pytest.raises(MazeError, match="79999 x 79999 maze is over the limit"):
        maze_from_route([(0, 0)], (40_000, 40_000))
