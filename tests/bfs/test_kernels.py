"""Every kernel of the plain search, on every build, against the oracle."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast import Maze, distances, generate, load, solve
from tests import oracle
from tests.awkward import AWKWARD
from tests.grids import drawn, grids, lattices, open_cells, serpentine, widened

pytestmark = pytest.mark.usefixtures("kernel")

ANY_GRID = grids(8, 8) | grids(50, 50) | lattices(12, 12) | lattices(20, 90)


def cells_of(route):
    return route and list(route)


@given(ANY_GRID, st.data())
def test_fields(walls, data):
    sources = data.draw(st.lists(open_cells(walls), min_size=1, max_size=4))
    limit = data.draw(st.none() | st.integers(0, 40))
    np.testing.assert_array_equal(distances(walls, sources, limit=limit), oracle.field(walls, sources, limit))


@given(ANY_GRID, st.data())
def test_routes_and_fields_on_one_maze(walls, data):
    maze, start = Maze(walls), data.draw(open_cells(walls))
    field = oracle.field(walls, [start])
    for goal in data.draw(st.lists(open_cells(walls), min_size=4, max_size=4)):
        assert cells_of(solve(maze, start, goal)) == oracle.descend(field, goal)
        np.testing.assert_array_equal(distances(maze, start), field)


@cache
def small_lattice(top, left, corner):
    """`corner` draws the last two cells of the last two rows."""
    walls = np.random.default_rng(2 * top + left).random((6, 7)) < 0.15
    walls[top::2, left::2] = True
    if corner:
        walls[-2:, -2:] = drawn(corner)
    return walls, {tuple(cell): oracle.field(walls, [cell]) for cell in np.argwhere(~walls).tolist()}


@pytest.mark.parametrize(
    ("top", "left", "corner"),
    [
        (0, 0, ""),
        (0, 1, ""),
        (1, 0, ""),
        (1, 1, ""),
        *((1, 0, c) for c in ("../#.", ".#/..", "../..", ".#/#.", "##/..")),
    ],
)
def test_every_pair_of_rooms_and_doors(top, left, corner):
    walls, fields = small_lattice(top, left, corner)
    maze, last = Maze(walls), max(fields)
    for start, field in fields.items():
        np.testing.assert_array_equal(distances(maze, start), field)
        assert [cells_of(solve(maze, start, goal)) for goal in fields] == [oracle.descend(field, g) for g in fields]
        for sources, limit in product([[start], [start, last]], range(3)):
            assert distances(maze, sources, limit=limit).tolist() == oracle.field(walls, sources, limit).tolist()


@cache
def large_case(name):
    """Walls, start, goal and the oracle's field."""
    if name in AWKWARD:
        walls, start, goal = AWKWARD[name](101)
    elif name.startswith("serpentine"):  # three rounds of the tile kernel
        walls, start = serpentine(601, 400, int(name[-1])), (0, 0)
        goal = tuple(np.argwhere(~walls)[-1].tolist())
    elif name == "two wide":
        walls, start, goal = widened(generate((81, 81), seed=1).walls, 2, 1), (0, 0), (121, 121)
    elif name == "pocket":  # the flood touches few of the tiles
        walls, start, goal = np.zeros((200, 200), bool), (199, 199), (190, 195)
        walls[180] = walls[:, 185] = True
    else:
        maze = generate((161, 161), name, seed=1, **({"loops": 0.2} if name == "kruskal" else {}))
        walls, start, goal = maze.walls, maze.start, maze.goal
    return walls, start, goal, oracle.field(walls, [start])


@cache
def routes_of_large_case(name):
    _, _, goal, field = large_case(name)
    reached = np.argwhere(field >= 0)
    ends = goal, *map(tuple, reached[:: len(reached) // 3].tolist())
    return {end: np.array(oracle.descend(field, end)) for end in ends}


@pytest.mark.parametrize(
    "name",
    [
        *AWKWARD,
        "backtracker",
        "kruskal",
        "random",
        "rooms",
        "caves",
        "two wide",
        "pocket",
        "serpentine 1",
        "serpentine 2",
    ],
)
def test_large_and_awkward_grids(name):
    walls, start, _, field = large_case(name)
    maze = Maze(walls)
    for end, cells in routes_of_large_case(name).items():
        route = solve(maze, start, end)
        np.testing.assert_array_equal(None if route is None else route.cells, cells, strict=route is None)
    np.testing.assert_array_equal(distances(maze, start), field)


@pytest.mark.parametrize("limit", [32764, 32765, 32766, 40000, 65530, 65531])
def test_limits_round_the_end_of_a_round(limit):
    walls, start, _, field = large_case("serpentine 2")
    np.testing.assert_array_equal(distances(walls, start, limit=limit), np.where(field > limit, -1, field))


@pytest.mark.parametrize("steps", [32764, 32765, 32766, 65530, 65531])
def test_goals_round_the_end_of_a_round(steps):
    walls, start, _, field = large_case("serpentine 2")
    goal = tuple(np.argwhere(field == steps)[-1].tolist())
    route = solve(walls, start, goal)
    assert (route[0], route[-1]) == (start, goal)
    np.testing.assert_array_equal(field[tuple(route.cells.T)], np.arange(steps + 1))


@pytest.mark.parametrize("cols", [15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 4097])
def test_routes_along_each_border(cols):
    walls = np.zeros((17, cols), bool)
    walls[1:-1, 1:-1] = True
    last = cols - 1
    assert solve(walls, (0, 0), (16, last)).moves == "R" * last + "D" * 16
    assert solve(walls, (16, last), (0, 0)).moves == "L" * last + "U" * 16
    assert solve(walls, (16, 0), (0, last)).moves == "U" * 16 + "R" * last
    assert solve(walls, (0, last), (16, 0)).moves == "L" * last + "D" * 16


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 1), (1, 70_000), (70_000, 1), (2, 35_000), (35_000, 2)])
def test_thin_grids(shape):
    walls = np.zeros(shape, bool)
    assert solve(walls).moves == "R" * (shape[1] - 1) + "D" * (shape[0] - 1)
    np.testing.assert_array_equal(distances(walls), np.indices(shape).sum(axis=0))


def test_every_cell_a_source():
    walls = np.random.default_rng(1).random((90, 90)) < 0.2
    walls[1::2, 1::2] = True
    np.testing.assert_array_equal(distances(walls, ~walls), -walls.astype(int))


def test_any_byte_but_zero_is_a_wall():
    walls, start, _, field = large_case("random")
    values = np.random.default_rng(1).integers(1, 256, walls.shape, np.uint8)
    np.testing.assert_array_equal(distances(walls * values, start), field)


@cache
def real_case(path):
    walls = load(path).walls
    cells = np.argwhere(~walls)
    ends = [tuple(cell) for cell in np.random.default_rng(1).permutation(cells)[:9].tolist()]
    return walls, ends, oracle.field(walls, ends[:1])


@pytest.mark.parametrize("name", ["den520d.map", "Berlin_0_256.map", "warehouse-10-20-10-2-1.map"])
def test_real_maps(public_data, name):
    walls, ends, field = real_case(public_data / "movingai" / name)
    np.testing.assert_array_equal(distances(walls, ends[0]), field)
    assert [cells_of(solve(walls, ends[0], goal)) for goal in ends] == [oracle.descend(field, goal) for goal in ends]


@given(grids(1, 60) | grids(60, 1), st.data())
def test_lines(walls, data):
    start, goal, *others = data.draw(st.lists(open_cells(walls), min_size=2, max_size=5))
    limit = data.draw(st.none() | st.integers(0, 9))
    assert cells_of(solve(walls, start, goal)) == oracle.route(walls, start, goal)
    assert (
        distances(walls, [start, *others], limit=limit).tolist()
        == oracle.field(walls, [start, *others], limit).tolist()
    )
