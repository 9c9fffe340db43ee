"""A disc on an inflated maze, against its distance to every wall's square."""

import heapq
import math
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import mazefast
from mazefast import EndpointError, Maze, MazeError, inflate, nearest_open, smooth, visible
from tests.geometry.test_clearance import strewn

RADII = st.sampled_from([0.3, 0.5, 0.51, 0.75, 1, 1.5, 2.5]) | st.floats(0.01, 4)
SEEDS = st.integers(0, 10**6)


def gaps(walls, points):
    """From each point to the nearest wall's square."""
    apart = (np.abs(np.reshape(points, (-1, 1, 2)) - np.argwhere(walls)) - 0.5).clip(0)
    return np.sqrt(np.square(apart).sum(axis=2).min(axis=1, initial=np.inf))


def plain_inflate(walls, radius):
    return gaps(walls, np.argwhere(np.ones(walls.shape))).reshape(walls.shape) < radius


def least_gap(walls, a, b):
    """Along a segment. The distance to one square is convex, so a ternary search finds its minimum."""
    squares, a, b = np.argwhere(walls), np.array(a), np.array(b)
    low, high = np.zeros((len(squares), 1)), np.ones((len(squares), 1))

    def gap(at):
        return np.hypot(*(np.abs(a + at * (b - a) - squares) - 0.5).clip(0).T)[:, None]

    for _ in range(45):
        left, right = low + 0.45 * (high - low), low + 0.55 * (high - low)
        nearer = gap(left) < gap(right)
        low, high = np.where(nearer, low, left), np.where(nearer, right, high)
    return gap(low).min()


def test_inflate_closes_just_the_cells_where_a_disc_overlaps_a_wall(cpu_path):
    rng = np.random.default_rng(3)
    for _ in range(200):
        shape = rng.integers(1, 30), rng.choice([1, 7, 63, 64, 65, 128, 139])
        walls = strewn(rng, shape, int(2 ** rng.uniform(-1, 4)))
        radius = rng.choice([rng.integers(1, 12) / 2, 2 ** rng.uniform(-2, 6)])
        free = inflate(walls, radius)
        np.testing.assert_array_equal(free.walls, plain_inflate(walls, radius))
        np.testing.assert_array_equal(free._inflation.walls(), walls != 0)


@pytest.mark.parametrize("shape", [(350, 600), (3, 900), (900, 3)])
@pytest.mark.parametrize("radius", [319.5, 319.6, 321, np.float32(400), 1e300, 10**400, np.inf])
def test_a_large_disc(cpu_path, shape, radius):
    walls = strewn(np.random.default_rng(3), shape, 2)
    np.testing.assert_array_equal(inflate(walls, radius).walls, plain_inflate(walls, min(radius, 9999)))


def test_a_door_passes_a_robot_as_wide_as_itself_and_no_wider():
    walls = np.zeros((21, 21))
    walls[10, :7] = walls[10, 14:] = 1
    assert mazefast.solve(inflate(walls, 3.5))
    assert mazefast.solve(inflate(walls, 3.9)) is mazefast.solve(inflate(walls, math.nextafter(3.5, 4))) is None


def test_with_no_wall_any_disc_fits():
    free = inflate(np.zeros((3, 4)), np.inf)
    assert list(smooth(free, mazefast.solve(free))) == [(0, 0), (2, 3)]


def test_inflate_drops_the_endpoints_that_it_covers():
    maze = Maze([[1, 0, 0, 0, 0]], (0, 1), (0, 3))
    assert (inflate(maze, 1).start, inflate(maze, 1).goal) == (None, (0, 3))
    assert inflate(maze, 0) == maze


@pytest.mark.parametrize("radius", [-1, np.nan, "2", None, True, [1]])
def test_a_bad_radius_is_refused(radius):
    with pytest.raises(MazeError, match="radius must be"):
        inflate([[0]], radius)


@given(SEEDS, RADII, RADII)
def test_inflating_again_adds_the_radii(seed, first, second):
    walls = strewn(np.random.default_rng(seed), (20, 20), 3)
    assert inflate(inflate(walls, first), second) == inflate(walls, first + second)
    assert inflate(inflate(walls, first), 0) == inflate(walls, first)


def test_an_infinite_cost_is_a_real_wall_whenever_it_was_given():
    walls, costs = np.eye(1, 12), np.where(np.eye(1, 12, 8), np.inf, 1)
    assert inflate(Maze(inflate(walls, 1), costs=costs), 1) == inflate(Maze(walls, costs=costs), 2)


@given(SEEDS, RADII, st.booleans(), st.booleans())
def test_a_disc_that_follows_a_route_overlaps_no_wall(seed, radius, diagonal, weighted):
    rng = np.random.default_rng(seed)
    walls = strewn(rng, (40, 45), int(150 / (1 + radius) ** 2))
    free = inflate(Maze(walls, costs=rng.uniform(1, 1.2, walls.shape) if weighted else None), radius)
    route = mazefast.solve(free, *mazefast.farthest(free), diagonal=diagonal)
    waypoints = smooth(free, route)
    assert visible(free, waypoints.cells[:-1], waypoints.cells[1:]).all()
    for leg in [*pairwise(waypoints), *pairwise(route.turns[:8])]:
        assert least_gap(walls, *leg) > radius - 1e-6


@given(SEEDS, RADII)
def test_the_disc_sees_whatever_it_can_drive_to(seed, radius):
    rng = np.random.default_rng(seed)
    walls = strewn(rng, (12, 14), 2)
    free = inflate(walls, radius)
    cells = np.argwhere(~free.walls)
    assume(len(cells))
    a, b = rng.choice(cells, (2, 300))
    seen, by_a_point = visible(free, a, b), visible(free.walls, a, b)
    assert not (seen & ~by_a_point).any()
    assert (seen == visible(free, b, a)).all()
    for pair in np.flatnonzero(by_a_point & ~seen)[:3]:
        assert least_gap(walls, a[pair], b[pair]) < radius + 1e-6
    assert gaps(walls, np.linspace(a[seen], b[seen], 100)).min(initial=np.inf) > radius - 1e-9


def test_a_step_that_clips_a_wall_is_not_smoothed():
    with pytest.raises(MazeError, match=r"\(0, 0\) to \(1, 1\), touches a wall"):
        smooth(inflate([[0, 1], [0, 0]], 0.25), [(0, 0), (1, 1)])


def plain_nearest(walls, thick, cell):
    queue, done = [(0, cell, 0)], set()
    while queue:
        _, (row, col), walk = heapq.heappop(queue)
        if not thick[row, col]:
            return row, col
        if (row, col) not in done:
            done.add((row, col))
            for r, c in product(range(max(row - 1, 0), row + 2), range(max(col - 1, 0), col + 2)):
                if r < len(walls) and c < len(walls[0]) and not (walls[r, c] or walls[row, c] or walls[r, col]):
                    farther = walk + math.hypot(r - row, c - col)
                    heapq.heappush(queue, (round(farther, 9), (r, c), farther))
    return None


@given(SEEDS, st.floats(0.6, 3))
def test_nearest_open_goes_by_the_shortest_walk(seed, radius):
    rng = np.random.default_rng(seed)
    walls = rng.random((25, 30)) < 0.35
    walls[:9, -9:] = False
    free = inflate(walls, radius)
    for cell in map(tuple, rng.choice(np.argwhere(~walls), 5).tolist()):
        if expected := plain_nearest(walls, free.walls, cell):
            assert nearest_open(free, cell) == expected
        else:
            with pytest.raises(EndpointError, match="off from every place that fits"):
                nearest_open(free, cell)
    assert not free.walls[nearest_open(free, rng.choice(np.argwhere(walls)))]


def test_a_robot_does_not_jump_a_wall():
    walls = np.zeros((30, 30))
    walls[:20, [6, 10]] = 1
    assert nearest_open(inflate(walls, 2), (3, 9)) == (21, 8)
    walls[:20, 14] = 1
    assert nearest_open(inflate(walls, 2), (3, 10)) == (21, 8)
