"""Fields in lattices of up to 16 x 16 rooms, and in those just too large for that."""

import numpy as np
import pytest

from mazefast import distances, generate
from mazefast._search import plan
from tests import oracle


@pytest.fixture(autouse=True)
def few_rooms(cpu_path):
    with plan.forced("unit: few rooms"):
        yield


def assert_exact(walls, sources):
    for source in map(tuple, sources):
        np.testing.assert_array_equal(distances(walls, source), oracle.field(walls, [source]))


@pytest.mark.parametrize("seed", range(40))
def test_any_lattice_from_rooms_and_doors_on_every_side(seed):
    rng = np.random.default_rng(seed)
    shape = rng.choice([5, 6, 17, 30, 31, 32, 33, 34], 2)
    walls = rng.random(shape) < rng.choice([0, 0.1, 0.3])
    walls[seed % 2 :: 2, seed // 2 % 2 :: 2] = True
    cells = np.argwhere(~walls)
    on_rim = ((cells == 0) | (cells == shape - 1)).any(axis=1)
    assert_exact(walls, [*rng.choice(cells, 3), *rng.choice(cells[on_rim], 6), cells[0], cells[-1]])


def test_a_route_through_all_256_rooms():
    walls = np.zeros((31, 31), bool)
    walls[1::2] = True
    walls[1::4, -1] = walls[3::4, 0] = False
    assert distances(walls, (0, 0)).max() == 510
    assert_exact(walls, [(0, 0), (0, 1), (30, 0), (15, 0)])


@pytest.mark.parametrize("side", [6, 20, 32])
def test_the_corner_of_an_even_sided_maze(side):
    walls = generate((side, side), seed=1).walls
    assert_exact(walls, [(0, 0), *np.argwhere(~walls[-2:, -2:]) + side - 2])
