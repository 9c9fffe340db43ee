"""Diagonal routes without costs, against textbook A*."""

import numpy as np
import pytest

import mazefast
from benchmarks import baselines
from mazefast._bench import workloads
from mazefast._scenarios.reader import read_problems

# The public maps of 256 x 256 cells and more that have a scenario file.
MAPS = ["16room_000", "Berlin_0_256", "den520d", "maze512-1-0", "random512-10-0"]


def race(versus, walls, starts, goals, prepare, target):
    pairs = list(zip(map(tuple, starts.tolist()), map(tuple, goals.tolist()), strict=True))

    def ours():
        maze = prepare(walls)
        return [mazefast.solve(maze, *pair, diagonal=True).cost for pair in pairs]

    versus(
        ours,
        lambda: baselines.octile_lengths(walls, starts, goals),
        check=lambda ours, theirs: np.allclose(ours, theirs, rtol=1e-10, atol=0),
        against="textbook A*",
        target=target,
        rounds=3,
        calls=len(pairs),
    )


@pytest.mark.parametrize("name", MAPS)
def test_scenarios(versus, size, public_data, name):
    """One Maze, made inside the timing, serves 60 problems from short to long."""
    walls = mazefast.load(public_data / f"movingai/{name}.map").walls.astype(np.uint8)
    problems = read_problems(public_data / f"movingai/{name}.map.scen")
    some = np.linspace(0, len(problems.starts) - 1, size(60, quick=4)).astype(int)
    race(versus, walls, problems.starts[some], problems.goals[some], mazefast.Maze, target=5)


@pytest.mark.parametrize("name", ["random30", "random10", "rooms", "empty"])
def test_plain_arrays(versus, size, name):
    """Each route packs the walls anew."""
    walls = workloads.family(name, size(1001))
    cells = np.array(workloads.connected_cells(walls, 8), np.int32)
    race(versus, walls, cells[:4], cells[4:], np.asarray, target=4)


@pytest.mark.parametrize("name", ["random10", "empty"])
def test_short_route_on_a_large_maze(versus, size, name):
    """A reused Maze pays for what it scans: the same ten steps take as long in 4001 x 4001 as in a corner of it."""
    walls = workloads.family(name, size(4001, quick=201))
    large, small = mazefast.Maze(walls), mazefast.Maze(walls[:101, :101])
    start = workloads.connected_cells(walls[:51, :51].copy(), 1)[0]
    goal = tuple(np.argwhere(mazefast.distances(small, start) == 10)[0].tolist())
    versus(
        lambda: mazefast.solve(large, start, goal, diagonal=True),
        lambda: mazefast.solve(small, start, goal, diagonal=True),
        against="a 101 x 101 Maze",
        target=1 / 3,
    )
