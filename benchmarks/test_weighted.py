"""Diagonal routes against textbook A*, and fields with diagonals or costs against dijkstra3d."""

import numpy as np
import pytest

import mazefast
from benchmarks import baselines
from mazefast._bench import peers, workloads
from mazefast._scenarios.reader import read_problems

# The public maps of 256 x 256 cells and more that have a scenario file.
MAPS = ["16room_000", "Berlin_0_256", "den520d", "maze512-1-0", "random512-10-0"]
COSTS = {
    "1 to 9": lambda rng, shape: rng.integers(1, 10, shape),
    "floats": lambda rng, shape: 1 - rng.random(shape),
    "1 or 1000": lambda rng, shape: rng.choice([1, 1000], shape),
}


def same_lengths(ours, theirs):
    return np.allclose(ours, theirs, rtol=1e-10, atol=0)


@pytest.mark.parametrize("name", MAPS)
def test_scenarios(versus, size, public_data, name):
    """One Maze, made inside the timing, serves 60 problems from short to long."""
    walls = mazefast.load(public_data / f"movingai/{name}.map").walls.astype(np.uint8)
    problems = read_problems(public_data / f"movingai/{name}.map.scen")
    some = np.linspace(0, len(problems.starts) - 1, size(60, quick=4)).astype(int)
    starts, goals = problems.starts[some], problems.goals[some]
    pairs = list(zip(starts.tolist(), goals.tolist(), strict=True))

    def ours():
        maze = mazefast.Maze(walls)
        return [mazefast.solve(maze, *pair, diagonal=True).cost for pair in pairs]

    versus(
        ours,
        lambda: baselines.octile_lengths(walls, starts, goals),
        check=same_lengths,
        against="textbook A*",
        target=2,
        rounds=3,
    )


@pytest.mark.parametrize("name", ["backtracker", "empty"])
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


@pytest.mark.parametrize("kind", COSTS)
def test_field_with_costs(versus, size, kind):
    pytest.importorskip("dijkstra3d")
    walls = workloads.family("random30", size(1001))
    costs = COSTS[kind](np.random.default_rng(1), walls.shape)
    (start,) = workloads.connected_cells(walls, 1)
    reached = mazefast.distances(walls, start) >= 0
    versus(
        lambda: mazefast.distances(walls, start, costs=costs),
        lambda: peers.dijkstra3d_field(walls, start, costs),
        check=lambda ours, theirs: np.allclose(ours[reached], theirs[reached], rtol=1e-4),
        against="dijkstra3d",
        target=4 if kind == "1 to 9" else None,
    )


@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_diagonal_field(versus, size, name):
    """dijkstra3d cuts corners, so its distances are only a bound on ours, and a sample is checked by A*."""
    dijkstra3d = pytest.importorskip("dijkstra3d")
    walls = workloads.family(name, size(1001))
    start, *goals = workloads.connected_cells(walls, 4)
    exact = baselines.octile_lengths(walls, np.array([start] * len(goals), np.int32), np.array(goals, np.int32))
    ground = walls == 0

    def check(ours, theirs):
        bounded = (ours < 0) | (theirs <= ours * 1.001)
        return bounded.all() and same_lengths([ours[goal] for goal in goals], exact)

    versus(
        lambda: mazefast.distances(walls, start, diagonal=True),
        lambda: dijkstra3d.euclidean_distance_field(ground.T, start[::-1]).T,
        check=check,
        against="dijkstra3d",
        target=3,
        rounds=3,
    )
