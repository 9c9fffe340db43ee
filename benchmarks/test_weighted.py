"""Searches with costs and diagonals, against textbook Dijkstra and A*, and against our own field."""

import tracemalloc
from functools import cache, partial

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import mazefast
from benchmarks import baselines
from mazefast._bench import workloads

GRIDS = ["braided", "random30", "random10", "rooms", "empty"]
JOBS = ["smooth integer", "noisy integer", "diagonal", "float diagonal"]
family = cache(workloads.family)


@cache
def rules_of(job, side):
    rng = np.random.default_rng(1)
    if job == "diagonal":
        return {"costs": None, "diagonal": True}
    if job == "noisy integer":
        return {"costs": rng.integers(1, 10, (side, side), np.uint8), "diagonal": False}
    if job.startswith("six powers"):
        return {"costs": 10 ** rng.uniform(-3, 3, (side, side)), "diagonal": job.endswith("diagonal")}
    hills = gaussian_filter(rng.random((side, side)), 12)
    hills = 1 + 9 * (hills - hills.min()) / np.ptp(hills)
    if job == "smooth integer":
        return {"costs": hills.round().astype(np.uint8), "diagonal": False}
    return {"costs": hills, "diagonal": True}


def same_totals(ours, theirs):
    return np.allclose(ours, np.where(np.isinf(theirs), -1, theirs), rtol=1e-12, atol=0)


def race_fields(versus, walls, rules, **options):
    (start,), textbook = workloads.connected_cells(walls, 1), baselines.weighted_searcher(walls, **rules)
    versus(
        lambda: mazefast.distances(walls, start, **rules),
        lambda: textbook(start),
        check=same_totals,
        rounds=2,
        **options,
    )


def race_routes(versus, walls, rules, pairs, **options):
    textbook = baselines.weighted_searcher(walls, **rules)
    versus(
        lambda: [getattr(mazefast.solve(walls, *pair, **rules), "cost", -1) for pair in pairs],
        lambda: [textbook(start, goal)[goal] for start, goal in pairs],
        check=same_totals,
        rounds=2,
        calls=len(pairs),
        **options,
    )


@pytest.mark.parametrize("name", GRIDS)
@pytest.mark.parametrize("job", JOBS)
def test_field(versus, size, job, name):
    race_fields(versus, family(name, size(1001)), rules_of(job, size(1001)), group=job, target=4)


@pytest.mark.parametrize("name", GRIDS)
@pytest.mark.parametrize("job", JOBS)
def test_route(versus, size, job, name):
    walls = family(name, size(1001))
    race_routes(versus, walls, rules_of(job, size(1001)), workloads.connected_pairs(walls, 4), group=job, target=4)


@pytest.mark.parametrize("ask", ["field", "route", "no route"])
@pytest.mark.parametrize(
    ("name", "job"),
    [
        ("empty", "six powers"),
        ("random30", "six powers diagonal"),
        ("backtracker", "noisy integer"),
        ("kruskal", "float diagonal"),
    ],
)
def test_hard_ground(versus, size, name, job, ask):
    """Costs from 0.001 to 1,000, perfect mazes, and a goal that is walled in."""
    walls, rules = family(name, size(1001)).copy(), rules_of(job, size(1001))
    if ask == "field":
        return race_fields(versus, walls, rules, target=1)
    pairs = workloads.connected_pairs(walls, 2)
    if ask == "no route":
        walls[-2:, -2:], pairs = [[1, 1], [1, 0]], [(pairs[0][0], (len(walls) - 1,) * 2)]
    race_routes(versus, walls, rules, pairs, target=1)


def short_route(side):
    """Walls, float32 costs and two cells about ten steps apart. They are the same round those cells at any size."""
    costs = np.ones((side, side), np.float32)
    costs[:60, :60] += 8 * np.random.default_rng(1).random((60, 60), np.float32)
    return np.zeros((side, side), np.uint8), costs, (28, 28), (33, 33)


def test_short_route_on_plain_arrays(versus, size):
    """It reads only the costs near it."""
    walls, costs, start, goal = short_route(size(1001))
    versus(
        lambda: mazefast.solve(walls, start, goal, costs=costs),
        costs.min,
        check=lambda route, _: route.cost == mazefast.distances(walls, start, costs=costs)[goal],
        against="costs.min()",
        target=1 / 3,
    )


@pytest.mark.parametrize("against", ["a 101 x 101 Maze", "tcod"])
def test_short_route_on_a_large_maze(versus, size, against):
    walls, costs, start, goal = short_route(size(4001, quick=201))
    large, small = mazefast.Maze(walls, costs=costs), mazefast.Maze(walls[:101, :101], costs=costs[:101, :101])
    if against == "tcod":
        finder = pytest.importorskip("tcod.path").AStar(costs, diagonal=0)
        options = {"target": 1, "check": lambda route, path: np.isclose(route.cost, sum(costs[cell] for cell in path))}
        versus(
            lambda: mazefast.solve(large, start, goal),
            lambda: finder.get_path(*start, *goal),
            against="tcod",
            **options,
        )
    else:
        versus(
            lambda: mazefast.solve(large, start, goal),
            lambda: mazefast.solve(small, start, goal),
            against=against,
            target=1 / 3,
        )


def short_race(versus, side, steps, ours, before_theirs=lambda grid: None):
    """`ours(walls, costs)` gives the function that is timed. w9-pathfinding keeps its own form of the grid."""
    envs = pytest.importorskip("w9_pathfinding.envs", reason="pip install w9-pathfinding")
    walls, costs, start, _ = short_route(side)
    goal, grid = (start[0] + steps // 2, start[1] + (steps + 1) // 2), envs.Grid(costs.tolist())
    search, finder = ours(walls, costs), pytest.importorskip("w9_pathfinding.pf").AStar(grid)
    ends = start[::-1], goal[::-1]
    versus(
        lambda: search(start, goal),
        lambda: before_theirs(grid) or finder.find_path(*ends),
        check=lambda route, path: np.isclose(route.cost, sum(costs[y, x] for x, y in path[1:])),
        against="w9-pathfinding",
        target=1,
    )


each_short_length = pytest.mark.parametrize("steps", [3, 10], ids="{} steps".format)


@each_short_length
def test_short_route_on_a_kept_maze(versus, size, steps):
    short_race(
        versus, size(1001), steps, lambda walls, costs: partial(mazefast.solve, mazefast.Maze(walls, costs=costs))
    )


@each_short_length
def test_short_route_after_moving_a_wall(versus, size, steps):
    """A Maze never changes, so mazefast gets plain arrays."""

    def ours(walls, costs):
        def search(start, goal):
            walls[0, 0] ^= 1
            return mazefast.solve(walls, start, goal, costs=costs)

        return search

    def move_wall(grid):
        (grid.remove_obstacle if grid.has_obstacle((0, 0)) else grid.add_obstacle)((0, 0))

    short_race(versus, size(1001), steps, ours, move_wall)


@pytest.mark.parametrize("name", ["random30", "empty"])
@pytest.mark.parametrize("job", JOBS)
def test_flow_for_500_agents(versus, size, job, name):
    walls, rules = family(name, size(1001)), rules_of(job, size(1001))
    target, *agents = workloads.connected_cells(walls, 501)
    agents = np.array(agents)
    versus(
        lambda: mazefast.flow(walls, target, **rules).next(agents),
        lambda: mazefast.distances(walls, target, **rules),
        check=lambda moved, _: ((moved != agents).any(axis=1) | (agents == target).all(axis=1)).all(),
        against="one field",
        target=1 / 1.3,
    )


@pytest.mark.parametrize("count", [4, 10_000])
@pytest.mark.parametrize("name", ["random30", "empty"])
@pytest.mark.parametrize("job", JOBS)
def test_nearest_source(versus, size, job, name, count):
    walls, rules = family(name, size(1001)), rules_of(job, size(1001))
    sources = np.random.default_rng(1).choice(np.argwhere(walls == 0), size(count), replace=False)
    versus(
        lambda: mazefast.nearest_source(walls, sources, **rules),
        lambda: mazefast.distances(walls, sources, **rules),
        check=lambda owners, field: np.array_equal(owners < 0, field < 0),
        against="one field",
        target=1 / 4,
        rounds=3,
    )


@pytest.mark.parametrize("name", ["random10", "rooms", "empty"])
@pytest.mark.parametrize("job", ["smooth integer", "noisy integer", "float diagonal"])
def test_two_threads(versus, size, job, name):
    walls, rules = family(name, size(4001)), rules_of(job, size(4001))
    (start,) = workloads.connected_cells(walls, 1)
    versus(
        lambda: mazefast.distances(walls, start, threads=2, **rules),
        lambda: mazefast.distances(walls, start, **rules),
        against="one thread",
        target=1.5,
        rounds=3,
    )


@pytest.mark.parametrize("name", ["braided", "empty"])
@pytest.mark.parametrize("job", JOBS)
def test_memory(footprint, size, job, name):
    walls, rules = family(name, size(1001)), rules_of(job, size(1001))
    (start,) = workloads.connected_cells(walls, 1)
    tracemalloc.start()
    field = mazefast.distances(walls, start, **rules)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert field[start] == 0
    footprint((peak - field.nbytes) / walls.size)
