"""Many searches: a reused Maze, `solve_many` and `distance_tables`."""

import numpy as np
import pytest

import mazefast
from benchmarks import baselines
from mazefast._base.threads import thread_count
from mazefast._bench import textbook, workloads

two_cores = pytest.mark.skipif(thread_count(None) < 2, reason="this process may use only one core")


def short_queries(name, side, count=32, steps=10):
    """(maze, start, goal) with routes of just `steps` steps, all on one Maze."""
    walls = workloads.family(name, side)
    maze, queries = mazefast.Maze(walls), []
    for row, col in workloads.connected_cells(walls, count):
        top, left = max(row - steps, 0), max(col - steps, 0)
        window = walls[top : row + steps + 1, left : col + steps + 1].copy()
        ring = np.argwhere(textbook.field(window, (row - top, col - left)) == steps) + np.array([top, left])
        queries.append((maze, (row, col), tuple(ring[len(queries) % len(ring)].tolist())))
    return queries


@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_short_route_on_a_large_maze(versus, size, name):
    """Ten steps on a 4001 x 4001 Maze may take three times as long as on a 101 x 101 one."""
    large, small = short_queries(name, size(4001, quick=201)), short_queries(name, 101)
    versus(
        lambda: [mazefast.solve(*query) for query in large],
        lambda: [mazefast.solve(*query) for query in small],
        check=lambda *both: all(route.steps == 10 for routes in both for route in routes),
        against="a 101 x 101 Maze",
        target=1 / 3,
        calls=len(large),
    )


@pytest.mark.parametrize("name", [name for name in workloads.FAMILIES if name != "empty"])
def test_closest_to_a_nearby_wall(versus, size, name):
    """On a Maze, against the routes to the cells that turn out to be closest. That is two searches against one."""
    walls = workloads.family(name, size(1001))
    maze, cells = mazefast.Maze(walls), np.argwhere(walls)
    starts = workloads.connected_cells(walls, 16)
    goals = [tuple(cells[abs(abs(cells - start).sum(1) - 10).argmin()].tolist()) for start in starts]
    ends = [mazefast.solve(maze, *pair, closest=True)[-1] for pair in zip(starts, goals, strict=True)]
    versus(
        lambda: [mazefast.solve(maze, *pair, closest=True) for pair in zip(starts, goals, strict=True)],
        lambda: [mazefast.solve(maze, *pair) for pair in zip(starts, ends, strict=True)],
        against="the route alone",
        target=1 / 3,
        calls=len(starts),
    )


@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_reused_maze(versus_each, size, name):
    walls = workloads.family(name, size(1001))
    maze = mazefast.Maze(walls)
    versus_each(
        lambda start, goal: mazefast.solve(maze, start, goal),
        lambda start, goal: textbook.route(walls, start, goal),
        workloads.connected_pairs(walls, 16),
    )


def small_mazes(size, algorithm="backtracker"):
    return mazefast.generate_many(size(100_000, quick=200), (21, 21), algorithm, seed=1)


def same_routes(ours, theirs):
    """All of the lengths, and the cells of a sample."""
    sample = range(0, len(theirs), 97)
    return ours.steps.tolist() == [route.steps for route in theirs] and all(ours[i] == theirs[i] for i in sample)


@pytest.mark.parametrize("algorithm", ["backtracker", "kruskal", "random"])
def test_stack_of_small_mazes(versus, size, algorithm):
    stack = small_mazes(size, algorithm)
    versus(
        lambda: mazefast.solve_many(stack, threads=1),
        lambda: baselines.stack_steps(stack),
        check=lambda ours, steps: np.array_equal(ours.steps, steps),
        against="the textbook search alone",
        target=None if algorithm == "random" else 6,
        rounds=3,
        calls=len(stack),
    )


@two_cores
def test_stack_on_two_threads(versus, size):
    stack = small_mazes(size)
    versus(
        lambda: mazefast.solve_many(stack, threads=2),
        lambda: mazefast.solve_many(stack, threads=1),
        check=same_routes,
        against="one thread",
        calls=len(stack),
    )


@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_many_pairs_on_one_maze(versus, size, name):
    walls = workloads.family(name, size(257))
    maze, pairs = mazefast.Maze(walls), workloads.connected_pairs(walls, size(256, quick=8))
    starts, goals = np.array(pairs).swapaxes(0, 1)
    versus(
        lambda: mazefast.solve_many(maze, starts, goals, threads=1),
        lambda: [textbook.route(walls, *pair) for pair in pairs],
        check=lambda ours, theirs: len(ours) == len(theirs) and all(map(np.array_equal, ours, theirs)),
        calls=len(pairs),
    )


@two_cores
@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_tables_on_two_threads(versus, size, name):
    walls = workloads.family(name, size(1001))
    maze, sources = mazefast.Maze(walls), workloads.connected_cells(walls, size(64, quick=4))
    ours, theirs = np.empty((2, len(sources), *walls.shape), np.int32)

    def all_right(*tables):
        fields = (textbook.field(walls, source) for source in sources)
        return all(np.array_equal(table[item], field) for item, field in enumerate(fields) for table in tables)

    versus(
        lambda: mazefast.distance_tables(maze, sources, out=ours, threads=2),
        lambda: mazefast.distance_tables(maze, sources, out=theirs, threads=1),
        check=all_right,
        against="one thread",
        target=1.6,
        calls=len(sources),
    )
