"""`random_endpoints`."""

import hashlib
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast import Maze, MazeError, Volume, farthest, generate_many, random_endpoints, solve_many
from tests import oracle
from tests.generators.reference import Stream
from tests.grids import drawn, grids, serpentine


def pairs(starts, goals):
    return [(tuple(start), tuple(goal)) for start, goal in zip(starts.tolist(), goals.tolist(), strict=True)]


@given(grids(), st.integers(0, 20), st.integers(0, 99))
def test_a_pair_is_far_enough_or_else_the_farthest_is_too_near(walls, min_steps, seed):
    one, other = farthest(walls)
    for start, goal in pairs(*random_endpoints([walls] * 5, min_steps=min_steps, seed=seed)):
        if start == (-1, -1):
            assert goal == (-1, -1)
            assert oracle.field(walls, [one])[other] < min_steps
        else:
            assert not walls[start]
            assert oracle.field(walls, [start])[goal] >= min_steps


def plain_pair(walls, min_steps, seed, item):
    stream, free = Stream.of(seed ^ int.from_bytes(b"endpoint", "big"), item), np.argwhere(~walls).tolist()
    if not free:
        return (-1, -1), (-1, -1)
    for _ in range(8):
        start = tuple(free[stream.below(len(free))])
        if far := np.argwhere(oracle.field(walls, [start]) >= min_steps).tolist():
            return start, tuple(far[stream.below(len(far))])
    one, other = farthest(walls)
    return (one, other) if oracle.field(walls, [one])[other] >= min_steps else ((-1, -1), (-1, -1))


@pytest.mark.parametrize("min_steps", [0, 1, 2, 7, 30])
@pytest.mark.parametrize("longest_side", [5, 32, 34])
def test_a_seed_draws_as_a_plain_sampler_does(cpu_path, min_steps, longest_side):
    """Eight mazes of up to 32 x 32 are searched together, and others one by one."""
    rng = np.random.default_rng([min_steps, longest_side])
    shapes = rng.choice([1, 2, 5, longest_side // 2, longest_side], (27, 2))
    mazes = [rng.random(shape) < rng.choice([0, 0.2, 0.3, 0.4, 0.6, 1]) for shape in shapes]
    mazes[3], mazes[12] = serpentine(longest_side, 5), serpentine(5, longest_side)
    expected = [plain_pair(walls, min_steps, 7, item) for item, walls in enumerate(mazes)]
    assert pairs(*random_endpoints(mazes, min_steps=min_steps, seed=7)) == expected


def test_the_start_is_uniform_and_then_the_goal():
    walls = drawn("...#./.#.##")
    counts = Counter(pairs(*random_endpoints(np.broadcast_to(walls, (30_000, 2, 5)), min_steps=2, seed=1)))
    far = {start: np.argwhere(oracle.field(walls, [start]) >= 2) for start in map(tuple, np.argwhere(~walls).tolist())}
    share = {(start, tuple(goal)): 1 / 5 / len(goals) for start, goals in far.items() for goal in goals.tolist()}
    assert counts.keys() == share.keys()
    assert all(counts[pair] / 30_000 == pytest.approx(share[pair], rel=0.1) for pair in share)


def test_a_length_that_few_starts_allow_falls_back_on_the_farthest_pair():
    stack = generate_many(40, (41, 41), "kruskal", seed=2)
    stack[:, 20] = True
    same = 0
    for walls in stack:
        one, other = farthest(walls)
        steps = oracle.field(walls, [one])[other]
        ((start, goal),) = pairs(*random_endpoints(walls, min_steps=steps, seed=1))
        assert oracle.field(walls, [start])[goal] >= steps
        same += (start, goal) == (one, other)
    assert same >= 35


def test_an_item_depends_only_on_the_seed_its_number_and_its_maze():
    stack = generate_many(3000, (15, 17), "random", seed=3)
    whole = np.array(random_endpoints(stack, min_steps=9, seed=5, threads=1))
    others = [np.ones((3, 40)), np.zeros((50, 2)), *map(Maze, stack[2:9])]
    assert np.array_equal(random_endpoints(stack, min_steps=9, seed=5, threads=3), whole)
    assert np.array_equal(random_endpoints(np.asfortranarray(stack[:99] * 7.0), min_steps=9, seed=5), whole[:, :99])
    assert np.array_equal(np.array(random_endpoints(others, min_steps=9, seed=5))[:, 2:], whole[:, 2:9])
    assert np.array_equal(random_endpoints(stack[0], min_steps=9, seed=5), whole[:, :1])
    assert not np.array_equal(random_endpoints(stack, min_steps=9, seed=6), whole)
    assert not np.array_equal(random_endpoints(stack, min_steps=9), whole)
    assert whole.dtype == np.int32
    assert solve_many(stack, *whole).steps.min() == 9


def test_a_seed_keeps_its_endpoints():
    ends = random_endpoints(generate_many(200, (13, 14), "random", seed=1), min_steps=24, seed=1)
    assert hashlib.sha256(np.array(ends, "<i4").tobytes()).hexdigest()[:16] == "6dcf03d5ab7c0be5"


def test_a_large_maze():
    walls = serpentine(201, 200)
    assert pairs(*random_endpoints(walls, min_steps=np.count_nonzero(~walls) - 1, seed=1)) == [farthest(walls)]


def test_an_infinite_cost_is_a_wall():
    maze = Maze([[0, 0, 0, 0]], costs=[[9, 9, np.inf, 1]])
    assert set(pairs(*random_endpoints([maze] * 50, seed=1))) == {((0, 0), (0, 1)), ((0, 1), (0, 0))}


@pytest.mark.parametrize(("picture", "min_steps"), [("##/##", 0), (".#/#.", 1), ("../..", 3), ("..", 10**30)])
def test_no_pair(picture, min_steps):
    assert pairs(*random_endpoints(drawn(picture), min_steps=min_steps)) == [((-1, -1), (-1, -1))]


@pytest.mark.parametrize("mazes", [[], np.zeros((0, 3, 3))], ids=["list", "stack"])
def test_no_mazes(mazes):
    assert [cells.shape for cells in random_endpoints(mazes)] == [(0, 2), (0, 2)]


@pytest.mark.parametrize(
    ("mazes", "options", "message"),
    [
        ([[0, 0]], {"min_steps": -1}, "min_steps"),
        ([[0, 0]], {"min_steps": 1.5}, "min_steps"),
        ([[0, 0]], {"seed": "one"}, "seed"),
        ([[0, 0]], {"threads": 0}, "threads"),
        ([np.zeros((2, 2)), np.zeros((0, 2))], {}, "item 1"),
        (Volume(np.zeros((2, 2, 2))), {}, "not a Volume"),
    ],
)
def test_bad_arguments(mazes, options, message):
    with pytest.raises(MazeError, match=message):
        random_endpoints(mazes, **options)
