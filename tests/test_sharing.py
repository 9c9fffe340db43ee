"""Many threads on one object. `.ci/python 3.14t` runs these on a Python that has no GIL."""

import pickle
import pkgutil
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import numpy as np
import pytest

import mazefast
from mazefast import Index, Maze, Moves, Volume, _native

THREADS = 8
GROUNDS = {
    "maze": lambda: mazefast.generate((61, 61), "kruskal", loops=0.1, seed=1).walls,
    "open": lambda: mazefast.generate((70, 90), "random", density=0.2, seed=1).walls,
}


def costs_for(walls):
    return np.random.default_rng(1).integers(1, 9, walls.shape, np.uint8)


def some_pairs(walls):
    cells = np.argwhere(mazefast.distances(walls) >= 0)
    return [(tuple(one), tuple(other)) for one, other in np.random.default_rng(2).choice(cells, (THREADS, 2)).tolist()]


def assert_threads_agree(make, ask, questions, rounds=3):
    """Each round has a new object, so that the threads also race to prepare what it keeps."""
    expected = [ask(make(), *question) for question in questions]
    barrier = threading.Barrier(THREADS)

    def ask_all(shared, first):
        barrier.wait(60)
        for item in np.roll(range(len(questions)), first):
            for answer, wanted in zip(ask(shared, *questions[item]), expected[item], strict=True):
                assert np.array_equal(answer, wanted)

    with ThreadPoolExecutor(THREADS) as pool:
        for _ in range(rounds):
            list(pool.map(ask_all, [make()] * THREADS, range(THREADS)))


def search_answers(grid, start, goal):
    other_moves = Moves(diagonal=True, corners=("cut", "touch")[start[0] % 2])  # which take turns to be kept
    return [
        mazefast.solve(grid, start, goal),
        mazefast.solve(grid, start, goal, diagonal=True),
        mazefast.solve(grid, start, goal, moves=other_moves if len(start) == 2 else None),
        mazefast.distances(grid, start),
        mazefast.nearest_source(grid, [start, goal]),
        mazefast.components(grid)[0],
        hash(grid),
    ]


@pytest.mark.parametrize("priced", [False, True])
@pytest.mark.parametrize("ground", GROUNDS)
def test_one_maze(ground, priced):
    walls = GROUNDS[ground]()
    wall = tuple(np.argwhere(walls)[99].tolist())

    def ask(maze, start, goal):
        return [
            *search_answers(maze, start, goal),
            mazefast.solve(maze, start, wall, closest=True),
            mazefast.solve_many(maze, [start, goal], goal).steps,
        ]

    assert_threads_agree(lambda: Maze(walls, costs=costs_for(walls) if priced else None), ask, some_pairs(walls), 2)


@pytest.mark.parametrize("priced", [False, True])
def test_one_volume(priced):
    walls = np.random.default_rng(1).random((6, 9, 20)) < 0.2
    walls[0, 0, 0] = False
    costs = costs_for(walls) if priced else None
    assert_threads_agree(lambda: Volume(walls, costs=costs), search_answers, some_pairs(Volume(walls))[:4], 2)


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("ground", GROUNDS)
def test_one_index(ground, diagonal):
    walls = GROUNDS[ground]()
    pairs = some_pairs(walls)
    stored = pickle.dumps(Index(walls, diagonal=diagonal))

    def ask(index, start, goal):
        starts = [one for one, _ in pairs] * 20
        return [index.route(start, goal), index.costs(start, goal), index.steps(starts, [goal] * len(starts))]

    assert_threads_agree(lambda: pickle.loads(stored), ask, pairs * 4)


def test_one_flow():
    walls = GROUNDS["open"]()

    def ask(flow, start, goal):
        return [flow.route(start), flow.next([start, goal]), flow.directions()]

    assert_threads_agree(lambda: mazefast.flow(walls, (0, 0), diagonal=True), ask, some_pairs(walls))


def test_reading_drawing_and_generating(tmp_path):
    def ask(folder, seed, suffix):
        maze = mazefast.generate((21, 31), seed=seed)
        path = folder / f"{threading.get_ident()}{suffix}"
        mazefast.save(maze, path)
        return [mazefast.load(path).walls, mazefast.clearance(maze), mazefast.render(maze)._repr_png_()]

    assert_threads_agree(lambda: tmp_path, ask, list(enumerate([".map", ".txt", ".png", ".npy", ".json"])), 1)


def test_a_batch_keeps_its_order(tmp_path):
    """Small files, with spells of large ones between them."""
    mazes = [mazefast.generate((side, side), seed=side) for side in (11, 21, 31, 401)]
    chosen = [mazes[3 if 100 <= item < 104 or item == 299 else item % 3] for item in range(300)]
    for item, maze in enumerate(chosen):
        mazefast.save(maze, tmp_path / f"{item:03}.map")
    steps = [result.steps for result in mazefast.solve_files(tmp_path, threads=THREADS)]
    assert steps == [mazefast.solve(maze).steps for maze in chosen]


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python always has a GIL")
def test_no_module_turns_the_gil_back_on():
    for module in pkgutil.iter_modules(_native.__path__):
        if not module.name.endswith("_avx2") or "avx2" in _native.tuned.PATHS:
            import_module(f"{_native.__name__}.{module.name}")
    assert not sys._is_gil_enabled()
