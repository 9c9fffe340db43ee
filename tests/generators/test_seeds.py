"""A seed gives the same maze for ever. If a digest here changes, the change that did it must be undone."""

import hashlib

import numpy as np
import pytest

from mazefast import MazeError, generate, generate_many, maze_from_route, random_route
from mazefast._generators.recipe import NAMES
from tests.generators import reference

DIGESTS = {
    "backtracker": "10274591b768053f",
    "kruskal": "33c4c79192d907af",
    "prim": "1937688f62ba10df",
    "wilson": "b42ba6ba01e070bc",
    "aldous-broder": "7edd680e3e9bc961",
    "eller": "f560ac076c6bbb56",
    "hunt-and-kill": "195be703687b3431",
    "growing-tree": "3288fc732a3148da",
    "sidewinder": "52d89be4f47629cf",
    "binary-tree": "46e2086535980a3e",
    "division": "5cdf29993874c568",
    "random": "6326d32fd54f36ef",
    "rooms": "9affb254a70babd9",
    "caves": "eaa5bd1f65591b90",
}
SEED_DIGESTS = {
    0: "1760fb4db60e799a",
    1: "1da33a9e17ce52cf",
    2**63: "7dba89d602b02102",
    2**64 - 1: "5b381ef17c09d90d",
    2**64: "95f3d1c0bb7f9d6e",
    2**64 + 1: "25525e3f7f492512",
    -1: "55e38982c68b7f40",
    -(2**64): "fc2a37ac4d1ff5e6",
}


def digest(*arrays):
    return hashlib.sha256(b"".join(np.asarray(array).astype("<i4").tobytes() for array in arrays)).hexdigest()[:16]


def samples(algorithm):
    for shape in (1, 6), (2, 2), (9, 14), (40, 34), (129, 201):
        for loops in 0, 0.15:
            yield generate_many(3, shape, algorithm, seed=2026, loops=loops)


@pytest.mark.parametrize("algorithm", NAMES)
def test_each_algorithm_is_pinned(algorithm):
    assert digest(*samples(algorithm)) == DIGESTS[algorithm]


@pytest.mark.parametrize("seed", SEED_DIGESTS)
def test_any_int_is_a_seed_of_its_own(seed):
    assert digest(generate((21, 21), seed=seed)) == SEED_DIGESTS[seed]
    assert list(SEED_DIGESTS.values()).count(SEED_DIGESTS[seed]) == 1


def test_options_are_pinned():
    dense = (generate((60, 70), "random", seed=1, density=density) for density in (0.45, 0.7, 1))
    assert digest(*dense, generate((60, 70), "rooms", seed=1, room_size=4)) == "98cea26cfaea773f"


def test_a_maze_large_enough_that_some_draws_are_made_again_is_pinned():
    assert digest(generate((1001, 1001), "kruskal", seed=1)) == "582b525bc68b2dde"


def test_routes_are_pinned():
    route = random_route(seed=1)
    assert digest(route, maze_from_route(route, (31, 31), seed=1)) == "0071114faa028576"


def test_the_stream_is_splitmix64():
    stream = reference.Stream(0)
    assert [stream.draw(), stream.draw()] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_a_numpy_int_is_that_int():
    assert generate((21, 21), seed=np.uint8(7)) == generate((21, 21), seed=7)


def test_a_seed_of_very_many_digits():
    assert generate((21, 21), seed=10**5000) != generate((21, 21), seed=10**5000 + 1)


def test_a_generator_supplies_one_draw():
    rng, twin = np.random.default_rng(1), np.random.default_rng(1)
    with pytest.raises(MazeError):
        generate((21, 21), seed=rng, loops=2)
    for _ in range(2):
        seed = int(twin.bit_generator.random_raw())
        assert np.array_equal(generate_many(3, (21, 21), seed=rng), generate_many(3, (21, 21), seed=seed))


def test_no_seed_gives_a_new_maze():
    assert generate((41, 41)) != generate((41, 41))


@pytest.mark.parametrize("algorithm", NAMES)
def test_maze_i_depends_only_on_the_seed_and_i(algorithm):
    def stack(count, threads):
        return generate_many(count, (70, 71), algorithm, seed=9, loops=0.1, threads=threads)

    alone = stack(200, 1)
    assert (alone.dtype, alone.flags.c_contiguous, alone.flags.writeable) == (bool, True, True)
    assert np.array_equal(stack(200, 3), alone)
    assert np.array_equal(stack(70, None), alone[:70])
    assert np.array_equal(generate((70, 71), algorithm, seed=9, loops=0.1), alone[0])


def test_the_stacks_of_near_seeds_share_no_maze():
    mazes = {walls.tobytes() for seed in range(20) for walls in generate_many(50, (19, 19), seed=seed)}
    assert len(mazes) == 1000


@pytest.mark.parametrize("algorithm", NAMES)
def test_shards_make_up_the_whole(algorithm):
    whole = generate_many(30, (9, 12), algorithm, seed=3, loops=0.1)
    shards = [generate_many(10, (9, 12), algorithm, seed=3, loops=0.1, first=first) for first in (0, 10, 20)]
    assert np.array_equal(np.concatenate(shards), whole)


def test_a_late_shard_is_the_same_on_any_threads():
    alone, shared = (generate_many(4000, (15, 15), seed=1, first=2**63 - 1, threads=threads) for threads in (1, 3))
    assert np.array_equal(alone, shared)


@pytest.mark.parametrize("first", [-1, 0.5, 2**63, None])
def test_a_bad_first(first):
    with pytest.raises(MazeError, match="first must be"):
        generate_many(1, (3, 3), first=first)
