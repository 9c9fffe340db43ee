import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from mazefast import generate, generate_many
from tests.generators import reference
from tests.generators.measures import corners_connected

shapes = st.tuples(st.integers(1, 24), st.integers(1, 24))
seeds = st.integers(0, 2**64 - 1)


def assert_least_carving(walls, before):
    assert corners_connected(walls)
    assert not (walls & ~before).any()
    assert np.count_nonzero(before & ~walls) == reference.fewest_walls(before)


@settings(max_examples=150)
@given(shapes, seeds, st.sampled_from([0, 0.1, 0.3, 0.4, 0.5, 0.7, 0.9, 1]))
def test_random_carves_the_fewest_walls(shape, seed, density):
    maze = generate(shape, "random", seed=seed, density=density)
    assert_least_carving(maze.walls, reference.scattered(shape, reference.Stream.of(seed), density))


@pytest.mark.parametrize("density", [0.35, 0.55])
def test_random_carves_the_fewest_walls_at_every_small_shape(density):
    for shape in itertools.product(range(1, 8), repeat=2):
        for item, walls in enumerate(generate_many(20, shape, "random", seed=3, density=density)):
            assert_least_carving(walls, reference.scattered(shape, reference.Stream.of(3, item), density))


@given(st.tuples(st.integers(1, 40), st.integers(1, 40)), seeds)
def test_caves_are_the_automaton_with_the_fewest_walls_carved(shape, seed):
    assert_least_carving(generate(shape, "caves", seed=seed).walls, reference.caves(shape, reference.Stream.of(seed)))


@pytest.mark.parametrize(("options", "share"), [({}, 0.3), ({"density": 0.1}, 0.1), ({"density": 0}, 0)])
def test_density(options, share):
    assert generate((500, 500), "random", seed=1, **options).walls.mean() == pytest.approx(share, abs=0.004)


@pytest.mark.parametrize("algorithm", ["random", "rooms", "caves"])
@pytest.mark.parametrize("shape", [(1, 70_000), (70_000, 1), (2, 70_001), (700, 701)])
def test_large_and_thin_terrain_is_connected(algorithm, shape):
    assert corners_connected(generate(shape, algorithm, seed=1))


def spans(length, size):
    """The rooms along one side, as slices."""
    starts = [0, *range(size + 1, length, size + 1)]
    return [slice(start, end - 1) for start, end in itertools.pairwise([*starts, length + 1])]


@given(shapes, seeds, st.integers(1, 9))
def test_rooms_are_open_with_one_door_in_each_wall(shape, seed, size):
    free = ~generate(shape, "rooms", seed=seed, room_size=size).walls
    expected = 0
    for rows, cols in itertools.product(spans(shape[0], size), spans(shape[1], size)):
        sides = [free[rows.start - 1, cols]] * (rows.start > 0) + [free[rows, cols.start - 1]] * (cols.start > 0)
        assert free[rows, cols].all()
        assert all(side.sum() == 1 for side in sides)
        expected += free[rows, cols].size + len(sides)
    assert free.sum() == expected
    assert ndimage.label(free)[1] == 1


def test_rooms_have_a_wall_every_32_cells_by_default():
    walls = generate((100, 128), "rooms", seed=1).walls
    assert np.flatnonzero(walls.mean(axis=1) > 0.5).tolist() == [31, 63, 95]
    assert np.flatnonzero(walls.mean(axis=0) > 0.5).tolist() == [31, 63, 95]


def test_a_room_larger_than_the_grid_is_open_ground():
    assert not generate((9, 9), "rooms", room_size=10**30).walls.any()
