"""`Index` on one thread: its answers against textbook C and `solve`, its build in textbook fields, and its memory."""

import functools
import pickle
import time
import tracemalloc

import numpy as np
import pytest

import mazefast
from mazefast._bench import textbook, workloads

PAIR_TARGETS = {"backtracker": 10_000, "kruskal": 10_000, "braided": 100}
BUILD_FIELDS = {"backtracker": 10, "kruskal": 10}
OPEN_FAMILIES = [name for name in workloads.FAMILIES if name not in PAIR_TARGETS]
REAL_MAPS = ["den520d", "Berlin_0_256", "battleground", "16room_000", "maze512-1-0", "random512-10-0"]
SAMPLE = 16  # the pairs that textbook C answers


@functools.cache
def prepared(name, side):
    walls = workloads.family(name, side)
    return walls, mazefast.Index(walls)


def real_map(public_data, name):
    return mazefast.load(public_data / "movingai" / f"{name}.map").walls.astype(np.uint8)


def random_pairs(walls, count):
    """Starts and goals in the largest region."""
    (cell,) = workloads.connected_cells(walls, 1)
    return np.random.default_rng(1).choice(np.argwhere(textbook.field(walls, cell) >= 0), (2, count))


def as_tuples(starts, goals):
    return list(zip(map(tuple, starts.tolist()), map(tuple, goals.tolist()), strict=True))


def textbook_steps(walls, pairs):
    return [textbook.field(walls, start, goal).item(goal) for start, goal in pairs]


def starts_with(ours, sample):
    return np.array_equal(ours[: len(sample)], sample)


def against_solve(versus, walls, index, count):
    starts, goals = random_pairs(walls, count)
    maze, pairs = mazefast.Maze(walls), as_tuples(starts, goals)
    versus(
        lambda: index.steps(starts, goals, threads=1),
        lambda: [mazefast.solve(maze, *pair).steps for pair in pairs],
        against="solve on a Maze",
        target=1,
        rounds=3,
    )


@pytest.mark.parametrize("name", PAIR_TARGETS)
@pytest.mark.parametrize("calls", ["one-call", "a-call-each"])
def test_pairs(versus, size, name, calls):
    walls, index = prepared(name, size(1001))
    starts, goals = random_pairs(walls, size(10_000))
    pairs = as_tuples(starts, goals)
    versus(
        lambda: index.steps(starts, goals, threads=1) if calls == "one-call" else [index.steps(*p) for p in pairs],
        lambda: textbook_steps(walls, pairs[:SAMPLE]),
        check=starts_with,
        against="textbook C",
        scale=len(pairs) / SAMPLE,
        target=PAIR_TARGETS[name],
        rounds=3,
        group=calls,
    )


@pytest.mark.parametrize("name", OPEN_FAMILIES)
def test_pairs_on_open_ground(versus, size, name):
    against_solve(versus, *prepared(name, size(1001)), size(200, quick=20))


@pytest.mark.parametrize("name", REAL_MAPS)
def test_pairs_on_real_maps(versus, size, public_data, name):
    walls = real_map(public_data, name)
    against_solve(versus, walls, mazefast.Index(walls), size(200, quick=20))


@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_routes(versus, size, name):
    walls, index = prepared(name, size(1001))
    maze, pairs = mazefast.Maze(walls), as_tuples(*random_pairs(walls, 32))
    versus(
        lambda: [index.route(*pair).steps for pair in pairs],
        lambda: [mazefast.solve(maze, *pair).steps for pair in pairs],
        against="solve on a Maze, 32 routes",
        rounds=3,
    )


@pytest.mark.parametrize("steps", [10, 1000])
def test_a_route_costs_the_same_in_a_large_maze(versus, size, steps):
    def along(side):
        walls, index = prepared("backtracker", side)
        longest = index.route(*mazefast.farthest(walls))
        start, goal = longest[0], longest[size(steps, quick=10)]
        return lambda: index.route(start, goal).steps

    versus(along(size(2001)), along(size(101, quick=31)), against="a route as long in a 101 x 101 maze", target=1 / 3)


@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_build(versus, size, name):
    walls = workloads.family(name, size(1001))
    start, goal = workloads.connected_cells(walls, 2)
    versus(
        lambda: mazefast.Index(walls),
        lambda: textbook.field(walls, start),
        check=lambda index, field: index.steps(start, goal) == field[goal],
        against="one textbook field",
        target=1 / BUILD_FIELDS.get(name, 500),
        rounds=2,
    )


@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_memory(footprint, note, size, name):
    walls, _ = prepared(name, size(1001))
    starts, goals = random_pairs(walls, 8)
    tracemalloc.start()
    try:
        index = mazefast.Index(walls)
        steps = index.steps(starts, goals, threads=1)
        held, peak = (amount / walls.size for amount in tracemalloc.get_traced_memory())
    finally:
        tracemalloc.stop()
    assert steps.tolist() == textbook_steps(walls, as_tuples(starts, goals))
    assert held <= 40
    footprint(held)
    note(f"{peak:.1f} at the peak; pickled, {len(pickle.dumps(index)) / walls.size:.1f}")


@pytest.mark.parametrize("moves", ["straight", "diagonal"])
def test_a_large_noisy_map_repays_its_build(versus, note, size, moves):
    walls, diagonal = workloads.family("random30", size(3163)), moves == "diagonal"
    starts, goals = random_pairs(walls, SAMPLE)
    began = time.perf_counter()
    index = mazefast.Index(walls, diagonal=diagonal)
    note(f"{index} took {time.perf_counter() - began:.1f} s")
    versus(
        lambda: index.steps(starts, goals, threads=1),
        lambda: mazefast.solve_many(walls, starts, goals, diagonal=diagonal, threads=1).steps,
        against="solve_many",
        target=1,
        rounds=2,
        calls=SAMPLE,
    )
