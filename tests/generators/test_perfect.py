import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from mazefast import generate, generate_many
from mazefast._generators.recipe import NAMES
from tests.generators import reference
from tests.generators.measures import corners_connected, dead_end_share, is_perfect

each_algorithm = pytest.mark.parametrize("algorithm", reference.PERFECT)


def test_every_algorithm_has_a_reference():
    assert (*reference.PERFECT, "random", "rooms", "caves") == NAMES


@each_algorithm
def test_every_small_shape_is_a_spanning_tree(algorithm):
    for shape in itertools.product(range(1, 13), repeat=2):
        stack = generate_many(4, shape, algorithm, seed=100 * shape[0] + shape[1])
        assert stack.shape == (4, *shape)
        assert all(is_perfect(walls) and corners_connected(walls) for walls in stack), shape


@each_algorithm
@pytest.mark.parametrize("shape", [(1, 70_000), (70_000, 1), (2, 70_000), (70_000, 2), (3, 70_001), (70_000, 4)])
def test_long_strips(algorithm, shape):
    maze = generate(shape, algorithm, seed=1)
    assert is_perfect(maze)
    assert (maze.start, maze.goal) == ((0, 0), (shape[0] - 1, shape[1] - 1))


@each_algorithm
@settings(max_examples=25)
@given(height=st.integers(1, 12), width=st.integers(1, 12), seed=st.integers(0, 2**64 - 1))
def test_it_is_its_plain_namesake(algorithm, height, width, seed):
    doors = reference.PERFECT[algorithm]((height, width), reference.Stream.of(seed))
    maze = generate((2 * height - 1, 2 * width - 1), algorithm, seed=seed)
    assert np.array_equal(maze, reference.walls_of((height, width), doors))


@each_algorithm
@pytest.mark.parametrize(("shape", "spare"), [((10, 9), 1), ((9, 10), 1), ((10, 10), 2)])
def test_an_even_side_only_adds_a_way_to_the_corner(algorithm, shape, spare):
    even, odd = (generate(size, algorithm, seed=5).walls for size in (shape, (9, 9)))
    assert np.array_equal(even[:9, :9], odd)
    assert np.count_nonzero(~even) == np.count_nonzero(~odd) + spare


@pytest.mark.parametrize("algorithm", ["wilson", "aldous-broder"])
@pytest.mark.parametrize(("shape", "trees"), [((5, 5), 192), ((3, 7), 56), ((7, 5), 2415)])
def test_uniform_generators_make_every_tree_equally_often(algorithm, shape, trees):
    counts = tree_counts(algorithm, shape, 100 * trees)
    assert len(counts) == trees
    assert stats.chisquare(counts).pvalue > 0.001


def test_the_same_check_finds_the_bias_of_kruskal():
    assert stats.chisquare(tree_counts("kruskal", (5, 5), 100 * 192)).pvalue < 0.001


def tree_counts(algorithm, shape, count):
    cells = generate_many(count, shape, algorithm, seed=1).reshape(count, -1)
    return np.unique(cells @ (1 << np.arange(cells.shape[1], dtype=np.int64)), return_counts=True)[1]


@pytest.mark.parametrize(
    ("algorithm", "share"),
    [
        ("backtracker", 0.10),
        ("kruskal", 0.305),
        ("prim", 0.355),
        ("wilson", 0.295),
        ("aldous-broder", 0.295),
        ("eller", 0.295),
        ("hunt-and-kill", 0.095),
        ("growing-tree", 0.185),
        ("sidewinder", 0.275),
        ("binary-tree", 0.25),
        ("division", 0.27),
    ],
)
def test_share_of_dead_ends(algorithm, share):
    maze = generate((601, 601), algorithm, seed=2)
    assert is_perfect(maze)
    assert dead_end_share(maze) == pytest.approx(share, abs=0.007)
