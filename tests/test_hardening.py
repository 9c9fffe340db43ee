"""What a native extension must survive: Ctrl-C, no memory, endless calls, and walls that change under it."""

import gc
import io
import os
import pickle
import signal
import subprocess
import sys
import threading
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest

import mazefast
from mazefast import Maze, MazeError
from mazefast._native import cancel
from tests import oracle
from tests.conftest import ROOT

KING = mazefast.Moves(diagonal=True, corners="cut", diagonal_length=1)

# Each takes a maze whose corners are open and joined, and gives something that np.array_equal can compare.
SEARCHES = {
    "solve": mazefast.solve,
    "distances": mazefast.distances,
    "diagonal solve": lambda maze: mazefast.solve(maze, diagonal=True),
    "diagonal distances": lambda maze: mazefast.distances(maze, diagonal=True),
    "weighted solve": lambda maze: mazefast.solve(maze, costs=np.full(maze.shape, 2, np.uint8)),
    "weighted distances": lambda maze: mazefast.distances(maze, costs=np.full(maze.shape, 1.5, np.float32)),
    "flow": lambda maze: mazefast.flow(maze, moves=KING).directions(),
    "weighted nearest_source": lambda maze: mazefast.nearest_source(maze, (0, 0), costs=np.full(maze.shape, 3)),
    "components": lambda maze: mazefast.components(maze)[0],
    "farthest": mazefast.farthest,
    "nearest_source": lambda maze: mazefast.nearest_source(maze, (0, 0)),
    "solve_many": lambda maze: mazefast.solve_many([maze] * 2, threads=1).masks(),
    "distance_tables": lambda maze: mazefast.distance_tables(maze, [(0, 0)], threads=1),
    "Index": lambda maze: mazefast.Index(maze).route(None, None),
}


@pytest.fixture(scope="module")
def long_maze():
    return mazefast.generate((3001, 3001), seed=1).walls


@pytest.mark.parametrize("name", SEARCHES)
def test_an_interrupted_search_leaves_the_maze_usable(name, long_maze, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    maze = Maze(long_maze)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(cancel, "checkpoint", interrupt)
        for _ in range(20):  # a searcher's budget of work runs on from call to call
            SEARCHES[name](maze)
    np.testing.assert_array_equal(SEARCHES[name](maze), SEARCHES[name](Maze(long_maze)))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("threads", [1, 2])
def test_a_real_ctrl_c_stops_hours_of_work(long_maze, threads):
    maze, before = Maze(long_maze), threading.active_count()
    goals = np.broadcast_to(maze.goal, (1_000_000, 2))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        mazefast.solve_many(maze, goals=goals, threads=threads)
    timer.join()
    signal.signal(signal.SIGINT, handler)
    assert threading.active_count() == before
    assert mazefast.solve(maze, goal=(0, 0)).steps == 0


SHORT_OF_MEMORY = """
import resource, numpy as np, mazefast
from tests.test_hardening import SEARCHES

def used():
    return int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()

for algorithm in ("kruskal", "rooms"):
    walls = mazefast.generate((701, 701), algorithm, seed=1).walls
    for name, search in SEARCHES.items():
        expected, maze, failures = search(mazefast.Maze(walls)), mazefast.Maze(walls), 0
        while True:
            resource.setrlimit(resource.RLIMIT_AS, (used() + int(100_000 * 1.4**failures), -1))
            try:
                found = search(maze)
                break
            except MemoryError:
                failures += 1
            finally:
                resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
        assert np.array_equal(found, expected), name
        print(failures)
"""


@pytest.mark.skipif(sys.platform != "linux" or "MAZEFAST_SANITIZE" in os.environ, reason="needs a plain Linux malloc")
def test_a_failed_allocation_is_a_memory_error():
    environment = {**os.environ, "MALLOC_MMAP_THRESHOLD_": "65536", "OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run([sys.executable, "-c", SHORT_OF_MEMORY], cwd=ROOT, env=environment, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    assert sum(failures != b"0" for failures in run.stdout.split()) > len(SEARCHES)


def test_nothing_leaks():
    walls = mazefast.generate((9, 9), "random", seed=1).walls.copy()
    maze = Maze(walls)
    calls = [
        *(lambda search=search: search(walls) for search in SEARCHES.values()),
        lambda: mazefast.solve(maze),
        lambda: mazefast.solve(maze, diagonal=True),
        lambda: mazefast.solve(walls, (9, 9)),
        lambda: mazefast.solve(walls, costs=np.zeros((9, 9))),
        lambda: mazefast.backtrack([[0, 5, 2]], (0, 2)),
        lambda: mazefast.generate((9, 9), "wilson", seed=1, loops=0.5),
        lambda: mazefast.maze_from_route(mazefast.random_route((5, 5), seed=1), (5, 5), seed=1),
        lambda: mazefast.maze_from_route([(0, 0), (2, 2)], (5, 5)),
        lambda: mazefast.load(io.BytesIO(b"2 3\n0 1 0\n0 0 0\n")),
        lambda: mazefast.load(io.BytesIO(b"2 3\n0 1 0\n0 x\n")),
        lambda: pickle.loads(pickle.dumps(maze)),
    ]

    def held_after(rounds):
        for _ in range(rounds):
            for call in calls:
                with suppress(MazeError):
                    call()
        gc.collect()
        # The cache of types holds on to a few thousand attribute names.
        (sys._clear_internal_caches if sys.version_info >= (3, 13) else sys._clear_type_cache)()
        return tracemalloc.get_traced_memory()[0], sys.getrefcount(walls)

    rounds = 80 if "MAZEFAST_SANITIZE" in os.environ else 1024
    held_after(100)
    tracemalloc.start()
    try:
        (before, references), (after, references_after) = held_after(300), held_after(rounds)
    finally:
        tracemalloc.stop()
    assert after - before < 16 * 1024  # 16 bytes, the least that Python allocates, for each call of any one kind
    assert references_after == references


@pytest.mark.parametrize("name", SEARCHES)
@pytest.mark.parametrize("algorithm", ["kruskal", "random"])
def test_walls_that_change_during_a_search_do_no_harm(name, algorithm):
    versions = [mazefast.generate((151, 151), algorithm, seed=seed).walls for seed in (1, 2)]
    versions += [np.zeros((151, 151), bool), ~np.eye(151, dtype=bool)]
    walls, done, answers = versions[0].copy(), threading.Event(), []
    undisturbed = SEARCHES[name](walls)

    def scribble():
        while not done.is_set():
            for version in versions:
                np.copyto(walls, version)

    writer = threading.Thread(target=scribble)
    writer.start()
    try:
        for _ in range(40):
            with suppress(MazeError):
                answers.append(SEARCHES[name](walls))
    finally:
        done.set()
        writer.join()
    assert answers
    np.copyto(walls, versions[0])
    np.testing.assert_array_equal(SEARCHES[name](walls), undisturbed)
    np.testing.assert_array_equal(mazefast.distances(walls), oracle.field(walls, [(0, 0)]))
