"""A user of another library gets the very numbers that they had."""

import numpy as np
import pytest

from mazefast import Moves, distances, solve

pytestmark = pytest.mark.parametrize("seed", range(3))


def terrain(seed):
    rng = np.random.default_rng(seed)
    walls = rng.random((40, 50)) < 0.25
    walls[:2, :2] = False
    return walls, rng.integers(1, 10, walls.shape)


@pytest.mark.parametrize(
    ("steps", "moves"),
    [
        ((1, None), Moves()),
        ((1, 1), Moves(diagonal=True, corners="cut", diagonal_length=1)),
        ((2, 3), Moves(diagonal=True, corners="cut", diagonal_length=1.5)),
    ],
)
def test_tcod(seed, steps, moves):
    path = pytest.importorskip("tcod.path")
    walls, costs = terrain(seed)
    theirs = path.maxarray(walls.shape)
    theirs[0, 0], theirs[1, 1] = 0, steps[0]
    path.dijkstra2d(theirs, np.where(walls, 0, costs), *steps, out=theirs)
    ours = distances(walls, [(0, 0), (1, 1)], initial=[0, 1], costs=costs, moves=moves)
    assert np.array_equal(ours, np.where(theirs == np.iinfo(theirs.dtype).max, -1, theirs / steps[0]))


@pytest.mark.parametrize("moves", [Moves(), Moves(diagonal=True, corners="cut", diagonal_length=1)])
def test_pyastar2d(seed, moves):
    pyastar2d = pytest.importorskip("pyastar2d")
    walls, costs = terrain(seed)
    weights = np.where(walls, np.inf, costs).astype(np.float32)
    for goal in map(tuple, np.argwhere(~walls)[20::100].tolist()):
        theirs = pyastar2d.astar_path(weights, (0, 0), goal, allow_diagonal=moves.diagonal)
        ours = solve(np.zeros(walls.shape), (0, 0), goal, costs=weights, moves=moves)
        assert (ours and ours.cost) == (None if theirs is None else weights[tuple(theirs[1:].T)].sum())


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("spacing", [(1, 1), (0.5, 3)])
def test_scikit_image(seed, diagonal, spacing):
    graph = pytest.importorskip("skimage.graph")
    walls, costs = terrain(seed)
    mcp = graph.MCP_Geometric(np.where(walls, -1, costs / 7), fully_connected=diagonal, sampling=spacing)
    theirs, _ = mcp.find_costs([(0, 0)])
    moves = Moves(diagonal=diagonal, corners="cut" if diagonal else "avoid", average=True, spacing=spacing)
    ours = distances(walls, (0, 0), costs=costs / 7, moves=moves)
    assert np.allclose(ours, np.where(theirs == np.inf, -1, theirs), rtol=1e-14, atol=0)
