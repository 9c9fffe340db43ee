import threading
import tracemalloc
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

from mazefast import MazeError, generate, generate_many, maze_from_route, random_route
from mazefast._generators.recipe import NAMES
from mazefast._native import cancel


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"shape": 5}, "shape must be a .rows, cols. pair, not 5"),
        ({"shape": (5, 5, 5)}, "pair"),
        ({"shape": "55"}, "pair"),
        ({"shape": {5, 7}}, "pair"),
        ({"shape": (0, 5)}, "rows must be a whole number of at least 1, not 0"),
        ({"shape": (5, -1)}, "cols must be"),
        ({"shape": (5.0, 5)}, "rows must be"),
        ({"shape": (True, 5)}, "rows must be"),
        ({"shape": (10**9, 10**9)}, "over the limit"),
        ({"algorithm": "dfs"}, "unknown algorithm 'dfs'; choose from " + ", ".join(NAMES)),
        ({"algorithm": ["prim"]}, "unknown algorithm"),
        ({"colour": 1}, "backtracker has no option 'colour'.*density .for random.*room_size .for rooms"),
        ({"algorithm": "rooms", "density": 0.1}, "rooms has no option 'density'"),
        ({"algorithm": "random", "density": 30}, "density must be a number from 0 to 1, not 30"),
        ({"algorithm": "rooms", "room_size": 0}, "room_size must be a whole number of at least 1"),
        ({"algorithm": "rooms", "room_size": 2.5}, "room_size must be"),
        ({"loops": -0.1}, "loops must be a number from 0 to 1"),
        ({"loops": float("nan")}, "loops must be"),
        ({"loops": "0.1"}, "loops must be"),
        ({"loops": True}, "loops must be"),
        ({"seed": 1.5}, "seed must be an int, a numpy.random.Generator or None, not 1.5"),
        ({"seed": "1"}, "seed must be"),
        ({"seed": True}, "seed must be"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(MazeError, match=message):
        generate(**{"shape": (5, 5), **arguments})
    with pytest.raises(MazeError, match=message):
        generate_many(0, **{"shape": (5, 5), **arguments})


@pytest.mark.parametrize("arguments", [{"count": -1}, {"count": 1.0}, {"threads": 0}])
def test_bad_counts(arguments):
    with pytest.raises(MazeError, match=f"{next(iter(arguments))} must be a whole number"):
        generate_many(**{"count": 1, "shape": (5, 5), **arguments})


def test_numbers_of_any_type():
    assert generate(np.array([9, 11]), seed=1, loops=np.float32(0.25)) == generate(
        [9, 11], seed=1, loops=Fraction(1, 4)
    )


def test_an_empty_stack():
    assert generate_many(0, (3, 4)).shape == (0, 3, 4)


def test_a_stack_beyond_any_memory():
    with pytest.raises(MemoryError):
        generate_many(10**30, (19, 19))


def is_stopped(call):
    """Whether a call gives up on a thread whose job has been abandoned, by the check that also delivers Ctrl-C."""
    abandoned, stopped = threading.Event(), []

    def work():
        cancel.stop_when(abandoned)
        try:
            call()
        except cancel.Abandoned:
            stopped.append(True)

    abandoned.set()
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    return bool(stopped)


@pytest.mark.parametrize("algorithm", NAMES)
def test_long_work_can_be_stopped(algorithm):
    assert is_stopped(lambda: generate((2101, 2101), algorithm))
    assert is_stopped(lambda: generate_many(20_000, (19, 19), algorithm, threads=1))


def test_long_routes_can_be_stopped():
    assert is_stopped(lambda: random_route((1, 1_200_000)))
    assert is_stopped(lambda: maze_from_route([(0, 0)], (1000, 1000)))


def test_nothing_leaks_when_calls_end_or_fail():
    def calls():
        for algorithm in NAMES:
            generate((101, 101), algorithm, loops=0.1)
        maze_from_route(random_route((101, 101)), (101, 101))
        with suppress(MazeError):
            maze_from_route([(0, 0), (5, 5)], (101, 101))
        is_stopped(lambda: generate((2101, 2101), "kruskal"))

    calls()
    tracemalloc.start()
    try:
        for _ in range(5):
            calls()
        assert tracemalloc.get_traced_memory()[0] < 10_000
    finally:
        tracemalloc.stop()
