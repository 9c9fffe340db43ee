"""The generators against the textbook's in compiled code, and against mazelib."""

import pytest

import mazefast
from benchmarks import baselines
from mazefast._generators.recipe import NAMES
from tests.generators.measures import corners_connected, dead_end_share, is_perfect
from tests.generators.reference import PERFECT

OTHERS = [name for name in NAMES if name not in ("backtracker", "kruskal")]
UNBOUND = "aldous-broder"  # its walk must cover the whole grid, so it has no target


def is_sound(maze, algorithm):
    return corners_connected(maze) and (algorithm not in PERFECT or is_perfect(maze))


def maker(side, algorithm):
    return lambda: mazefast.generate((side, side), algorithm, seed=1)


@pytest.mark.parametrize("algorithm", ["backtracker", "kruskal"])
def test_against_the_same_algorithm(versus, size, algorithm):
    side, textbook = size(1001), getattr(baselines, algorithm)
    versus(
        maker(side, algorithm),
        lambda: textbook(side, side, 1),
        check=lambda ours, theirs: is_perfect(ours) and is_perfect(theirs),
        against=f"textbook {algorithm}",
        target=1,
    )


@pytest.mark.parametrize("algorithm", OTHERS)
def test_against_the_backtracker(versus, size, algorithm):
    side = size(1001)
    versus(
        maker(side, algorithm),
        lambda: baselines.backtracker(side, side, 1),
        check=lambda ours, _: is_sound(ours, algorithm),
        against="textbook backtracker",
        target=None if algorithm == UNBOUND else 1 / 10,
    )


@pytest.mark.parametrize("algorithm", NAMES)
def test_growth(versus, size, algorithm):
    """A ratio of 1 is linear growth, and the target is 25 times the time for 10 times the cells."""
    versus(
        maker(size(3165), algorithm),
        maker(size(1001, quick=21), algorithm),
        check=lambda large, small: is_sound(large, algorithm) and is_sound(small, algorithm),
        against="ten mazes of a tenth of the cells",
        scale=10,
        target=None if algorithm == UNBOUND else 10 / 25,
        rounds=3,
    )


def test_many_small_mazes(versus, size):
    backtracking = pytest.importorskip("mazelib.generate.BacktrackingGenerator", reason="needs: pip install mazelib")
    count = size(1000, quick=10)
    versus(
        lambda: mazefast.generate_many(count, (19, 19), seed=1),
        lambda: [backtracking.BacktrackingGenerator(10, 10).generate() for _ in range(count)],
        check=lambda ours, theirs: all(map(is_perfect, ours)) and ours[0].shape == theirs[0][1:-1, 1:-1].shape,
        against="mazelib",
        target=100,
        rounds=2,
    )


@pytest.mark.parametrize("algorithm", ["backtracker", "kruskal"])
def test_the_baseline_makes_the_same_kind_of_maze(algorithm):
    walls, ours = getattr(baselines, algorithm)(401, 601, 1), mazefast.generate((401, 601), algorithm, seed=1)
    assert is_perfect(walls)
    assert dead_end_share(walls) == pytest.approx(dead_end_share(ours), abs=0.007)
