"""Diagonal routes without costs, by `solve` and by an `Index`, against textbook A*."""

import pickle

import numpy as np
import pytest

import mazefast
from benchmarks import baselines
from benchmarks.test_index import as_tuples, real_map
from mazefast._bench import workloads
from mazefast._scenarios.reader import read_problems

# The public maps of 256 x 256 cells and more that have a scenario file.
MAPS = ["16room_000", "Berlin_0_256", "den520d", "maze512-1-0", "random512-10-0"]
GOAL_BOUNDING = {"den520d": 330, "Berlin_0_256": 330}  # the level of the quickest published method there


def race(versus, walls, starts, goals, ours, target):
    """`ours` takes the pairs as tuples, and gives their lengths."""
    pairs = as_tuples(starts, goals)
    versus(
        lambda: ours(pairs),
        lambda: baselines.octile_lengths(walls, starts, goals),
        check=lambda ours, theirs: np.allclose(ours, theirs, rtol=1e-10, atol=0),
        against="textbook A*",
        target=target,
        rounds=3,
        calls=len(pairs),
    )


def solved(maze, pairs):
    return [mazefast.solve(maze, *pair, diagonal=True).cost for pair in pairs]


@pytest.fixture(params=MAPS)
def scenario(request, size, public_data):
    """A map's name, its walls, and the starts and goals of 60 problems from short to long."""
    problems = read_problems(public_data / f"movingai/{request.param}.map.scen")
    some = np.linspace(0, len(problems.starts) - 1, size(60, quick=4)).astype(int)
    return request.param, real_map(public_data, request.param), problems.starts[some], problems.goals[some]


def test_scenarios(versus, scenario):
    """One Maze, made inside the timing, serves all the problems."""
    _, walls, starts, goals = scenario
    race(versus, walls, starts, goals, lambda pairs: solved(mazefast.Maze(walls), pairs), target=5)


def test_index_route(versus, scenario):
    name, walls, starts, goals = scenario
    route, target = mazefast.Index(walls, diagonal=True).route, 25 if name.startswith("random") else 100
    race(versus, walls, starts, goals, lambda pairs: [route(*pair).cost for pair in pairs], target)


def test_index_costs(versus, scenario):
    name, walls, starts, goals = scenario
    index = mazefast.Index(walls, diagonal=True)
    race(versus, walls, starts, goals, lambda _: index.costs(starts, goals), GOAL_BOUNDING.get(name))


def test_index_build(versus, note, scenario):
    _, walls, starts, goals = scenario
    field = baselines.weighted_searcher(walls, None, True)
    start, goal = as_tuples(starts, goals)[-1]
    versus(
        lambda: mazefast.Index(walls, diagonal=True),
        lambda: field(start),
        check=lambda index, totals: np.isclose(index.costs(start, goal), totals[goal]),
        against="one textbook Dijkstra field",
        target=1 / 200,
        rounds=2,
    )
    index = mazefast.Index(walls, diagonal=True)
    note(f"{index}, {len(pickle.dumps(index)) / walls.size:.0f} bytes a cell")


@pytest.mark.parametrize("name", ["random30", "random10", "rooms", "empty"])
def test_plain_arrays(versus, size, name):
    """Each route packs the walls anew."""
    walls = workloads.family(name, size(1001))
    cells = np.array(workloads.connected_cells(walls, 8), np.int32)
    race(versus, walls, cells[:4], cells[4:], lambda pairs: solved(walls, pairs), target=4)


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
