"""One field on several threads. The other tests hold the field of one thread to the oracle."""

import numpy as np
import pytest

from mazefast import MazeError, distances, generate
from mazefast._base.types import MAX_CELLS
from mazefast._search import plan
from mazefast._search.problem import Sources
from mazefast._search.search import search_of
from tests.grids import serpentine

GROUNDS = {
    "empty": lambda: np.zeros((400, 530), bool),
    "random": lambda: generate((515, 390), "random", density=0.3, seed=1).walls,
    "rooms": lambda: generate((400, 400), "rooms", seed=1).walls,
    "maze": lambda: generate((301, 301), "kruskal", loops=0.1, seed=1).walls,
    "two rounds": lambda: serpentine(600, 500, 5),
}


@pytest.fixture(params=["tiles", "tiles then corridors"])
def shared_field(request, cpu_path):
    """A forced tile kernel shares out even a small grid, and `Search` takes more threads than there are cores."""

    def field(walls, sources, limit, threads):
        with plan.forced(f"unit: {request.param}"):
            return search_of(walls).field(Sources(sources.astype(np.int32, "C")), limit, None, threads)

    return field


@pytest.mark.parametrize("ground", GROUNDS)
def test_any_number_of_threads_gives_the_same_field(shared_field, ground):
    walls = GROUNDS[ground]()
    cells = np.argwhere(distances(walls) >= 0)
    for sources, limit in ((cells[:1], MAX_CELLS), (cells[:: len(cells) // 5], MAX_CELLS), (cells[-1:], 333)):
        expected = distances(walls, sources, limit=limit)
        for threads in (2, 5):
            assert np.array_equal(shared_field(walls, sources, limit, threads), expected)


@pytest.mark.parametrize("threads", [2, 64, None])
def test_a_grid_that_is_large_enough_to_share(threads):
    rows, cols = np.indices((2100, 1500), sparse=True)
    field = distances(np.zeros((2100, 1500), bool), (1000, 700), threads=threads)
    assert np.array_equal(field, abs(rows - 1000) + abs(cols - 700))


@pytest.mark.parametrize("threads", [0, -1, 1.0, True, "2"])
def test_bad_threads(threads):
    with pytest.raises(MazeError, match="threads"):
        distances(np.zeros((2, 2), bool), threads=threads)
