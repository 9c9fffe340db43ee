"""Searches of Dask arrays, against the same searches in memory."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mazefast
from mazefast import EndpointError, Maze, MazeError, Moves

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")

from mazefast._search.chunked import settling  # noqa: E402

RULES = [
    {},
    {"diagonal": True},
    {"diagonal": True, "corners": "touch", "average": True},
    {"diagonal": True, "corners": "cut", "diagonal_length": 1},
    {"diagonal": True, "spacing": (0.3, 7)},
    *({"hexagonal": layout} for layout in ("odd-r", "even-q", "axial")),
]


@pytest.fixture(autouse=True)
def _one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def problem(seed):
    """Walls, costs and moves of any kind, and chunks of any sizes."""
    rng = np.random.default_rng(seed)
    shape = tuple(2 * rng.integers(1, 9, 2))
    rules = RULES[rng.integers(len(RULES))] | {"wrap": tuple(rng.random(2) < 0.2), "allow_zero": rng.random() < 0.3}
    moves = Moves(**rules)
    if not rules.keys() & {"hexagonal", "spacing", "diagonal_length"} and rng.random() < 0.3:
        across, down = rng.uniform(1, 3, (2, shape[0]))
        lengths = np.stack([np.roll(down, 1), across, down], axis=1)
        moves = moves._with_row_lengths(lengths[:, :, np.newaxis] * (1.3, 1, 1.3))

    def grid():
        values = rng.integers(1, 10, shape) if is_whole else rng.uniform(0.1, 9, shape) ** 3
        return values * (rng.random(shape) < 0.3) if moves.allow_zero else values

    is_whole, kind, costs = rng.random() < 0.5, rng.integers(4), None
    if kind == 1:
        costs = grid()
    elif kind == 2:
        costs = np.ma.array(grid(), mask=rng.random(shape) < 0.1)
    elif kind == 3 and not moves.average:
        costs = {offset: [grid(), rng.random(shape) < 0.8, 2][rng.integers(3)] for offset in moves._lengths()}
    walls = rng.random(shape) < rng.choice([0, 0.15, 0.35])
    cuts = [np.flatnonzero(rng.random(length - 1) < rng.choice([0.1, 0.25])) + 1 for length in shape]
    chunks = tuple(tuple(np.diff([0, *each, length]).tolist()) for each, length in zip(cuts, shape, strict=True))
    free = np.argwhere(~walls & ~np.ma.getmask(costs))
    return walls, costs, moves, chunks, rng.permutation(free)[:3], rng


def any_depth_and_width(patch, rng):
    patch.setattr(settling, "_SIDE_PER_DEPTH", int(rng.choice([2, 3, 100])))
    width = int(rng.choice([1, 4]))
    patch.setattr(settling, "workers", lambda: width)


def check_field(seed):
    walls, costs, moves, chunks, sources, rng = problem(seed)
    options = {
        "initial": [None, rng.integers(0, 9, len(sources)), rng.random(len(sources))][rng.integers(3)],
        "limit": [None, None, 14.5][rng.integers(3)],
        "unreached": [-1, -1, math.inf][rng.integers(3)],
    }
    whole = mazefast.distances(walls, sources, costs=costs, moves=moves, **options)
    with pytest.MonkeyPatch.context() as patch:
        any_depth_and_width(patch, rng)
        field = mazefast.distances(da.from_array(walls, chunks), sources, costs=costs, moves=moves, **options)
    assert (field.chunks, field.dtype) == (chunks, whole.dtype)
    assert field.compute().tobytes() == whole.tobytes()


def check_route(seed):
    walls, costs, moves, chunks, cells, rng = problem(seed)
    if not len(cells):
        return
    start, goal, limit = cells[0], cells[-1], [None, 30][rng.integers(2)]
    total = mazefast.distances(walls, start, costs=costs, moves=moves, limit=limit)[tuple(goal)]
    with pytest.MonkeyPatch.context() as patch:
        any_depth_and_width(patch, rng)
        route = mazefast.solve(da.from_array(walls, chunks), start, goal, costs=costs, moves=moves, limit=limit)
    assert (-1 if route is None else route.cost) == total
    if route:
        assert (route[0], route[-1], len(set(route))) == (tuple(start), tuple(goal), len(route))
        assert walked_cost(walls, costs, moves, route) == pytest.approx(total, rel=1e-11)
        assert route._rules == mazefast.solve(walls, start, goal, costs=costs, moves=moves)._rules


def walked_cost(walls, costs, moves, route):
    """Each step must cost no more than the cheapest way between its cells, as any step of a cheapest route does."""
    return sum(mazefast.solve(walls, a, b, costs=costs, moves=moves).cost for a, b in itertools.pairwise(route))


@settings(max_examples=80)
@given(st.integers(0, 2**32))
def test_a_chunked_field_is_the_whole_one_to_the_last_bit(seed):
    check_field(seed)


@given(st.integers(0, 2**32))
def test_a_chunked_route_is_a_cheapest_one(seed):
    check_route(seed)


@pytest.mark.parametrize("chunks", [1, (21, 7), (21, 11), 8])
@pytest.mark.parametrize("side_per_depth", [3, 100])
def test_routes_may_wind_in_and_out_of_a_chunk(chunks, side_per_depth, monkeypatch):
    monkeypatch.setattr(settling, "_SIDE_PER_DEPTH", side_per_depth)
    side = 7 if chunks == 1 else 21
    walls, costs = np.zeros((side, side), bool), np.random.default_rng(0).uniform(1, 2, (side, side))
    walls[1::4, :-1] = walls[3::4, 1:] = True
    lazy = da.from_array(costs, chunks)
    assert np.array_equal(mazefast.distances(walls, costs=lazy).compute(), mazefast.distances(walls, costs=costs))
    assert mazefast.solve(walls, costs=lazy) == mazefast.solve(walls, costs=costs)


def test_a_step_between_chunks_that_meet_at_a_corner_heeds_the_other_two():
    only_down_right = {offset: offset == (1, 1) for offset in Moves(diagonal=True)._lengths()}
    for walls in [[0, 0], [0, 0]], [[0, 1], [0, 0]]:
        options = {"costs": only_down_right, "diagonal": True}
        lazy = da.from_array(np.array(walls), 1)
        assert np.array_equal(mazefast.distances(lazy, **options).compute(), mazefast.distances(walls, **options))


def test_the_current_scheduler_runs_every_task():
    batches = []

    def scheduler(graph, keys, **options):
        batches.append(len(keys))
        return dask.get(graph, keys, **options)

    with dask.config.set(scheduler=scheduler, num_workers=2):
        mazefast.distances(da.zeros((9, 9), chunks=3), [(0, 0), (8, 8)])
    assert sum(batches) >= 9
    assert max(batches) == 2


class Store:
    """A vast array of one value, which notes the chunks that are read."""

    shape, ndim = (100_000, 100_000), 2

    def __init__(self, value):
        self.value, self.dtype, self.read = value, np.asarray(value).dtype, set()
        self.array = da.from_array(self, 500, name=False, meta=np.empty((0, 0), self.dtype))

    def __getitem__(self, cuts):
        self.read.add(tuple(cut.start // 500 for cut in cuts))
        return np.full([cut.stop - cut.start for cut in cuts], self.value)


def test_a_route_reads_only_the_chunks_that_it_could_cross():
    store = Store(1.5)
    route = mazefast.solve(None, (70_200, 90_495), (70_200, 90_505), costs=store.array)
    assert (route.moves, route.cost, store.read) == ("R" * 10, 15, {(140, 180), (140, 181)})
    store = Store(False)
    assert mazefast.solve(store.array, (50_250, 50_250), (50_250, 53_250)).steps == 3000
    assert store.read == {(100, col) for col in range(100, 107)}


def test_a_limit_leaves_far_chunks_unread():
    store = Store(np.uint8(2))
    field = mazefast.distances(None, (250, 250), costs=store.array[:9000, :9000], limit=4)
    assert (field[250, 249:254].compute().tolist(), field[-1, -1].compute()) == ([2, 0, 2, 4, -1], -1)
    assert store.read == {(0, 0)}


def test_only_the_edges_stay_in_memory():
    costs = da.ones((2400, 2400), chunks=200, dtype=np.float32)
    mazefast.distances(None, (0, 0), costs=costs[:9, :9])
    tracemalloc.start()
    field = mazefast.distances(None, (0, 0), costs=costs)
    assert field.max().compute() == 4798
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < field.nbytes / 4


def test_sources_may_be_a_dask_mask_or_those_of_a_maze():
    rng = np.random.default_rng(1)
    costs, mask = rng.uniform(1, 9, (9, 12)), rng.random((9, 12)) < 0.1
    options = {"initial": rng.random(mask.sum()) * 20}
    field = mazefast.distances(None, da.from_array(mask, 5), costs=da.from_array(costs, 4), **options)
    assert np.array_equal(field.compute(), mazefast.distances(None, mask, costs=costs, **options))
    maze = Maze(mask, (2, 1), (7, 7))
    assert mazefast.solve(maze, costs=da.from_array(costs, 4)) == mazefast.solve(maze, costs=costs)
    assert (mazefast.distances(da.zeros((3, 3), chunks=2), []).compute() == -1).all()


def test_whole_totals_may_pass_int32_only_in_a_route():
    costs = da.full((1, 6), 10**9, chunks=2)
    assert mazefast.solve(None, costs=costs).cost == 5e9
    with pytest.raises(MazeError, match=r"at \(0, [345]\) does not fit in int32"):
        mazefast.distances(None, costs=costs).compute()


def with_cell(value, dtype=float):
    grid = np.ones((9, 9), dtype)
    grid[7, 5] = value
    return da.from_array(grid, 4)


OPEN = da.zeros((9, 9), chunks=4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mazefast.distances(None, costs=with_cell(-2)), r"open cell \(7, 5\) is -2"),
        (lambda: mazefast.distances(with_cell(np.nan) - 1), r"cell \(7, 5\) is NaN"),
        (lambda: mazefast.distances(1 - with_cell(0), (7, 5)), r"source \(7, 5\) is on a wall"),
        (lambda: mazefast.solve(None, (0, 0), (7, 5), costs=with_cell(np.inf), limit=1), r"goal \(7, 5\) is on a wall"),
        (lambda: mazefast.solve(OPEN, (0, 9)), "outside the 9 x 9 grid"),
        (lambda: mazefast.solve(OPEN, costs=np.ones((9, 8))), r"costs has shape \(9, 8\)"),
        (lambda: mazefast.solve(OPEN, costs={(0, 1): 1}), "no entry for the offset"),
        (lambda: mazefast.solve(OPEN[None]), "2-D"),
        (lambda: mazefast.solve(OPEN[OPEN[:, 0] == 0]), "compute_chunk_sizes"),
        (lambda: mazefast.solve(OPEN, closest=True), "closest cannot be searched a chunk at a time"),
        (lambda: mazefast.solve(OPEN, moves=Moves(turn_cost=1)), "turn_cost cannot"),
        (lambda: mazefast.distances(OPEN, moves=Moves(links=[((0, 0), (8, 8), 1)])), "links cannot"),
        (lambda: mazefast.distances(OPEN, moves=Moves(hexagonal="odd-r", wrap=True)), "odd number"),
        (lambda: mazefast.distances(OPEN, out=np.empty((9, 9), np.int32)), "out"),
        (lambda: mazefast.distances(OPEN, OPEN), "mask of bool"),
    ],
)
def test_bad_input_is_named_with_its_place_in_the_whole_grid(call, cause):
    with pytest.raises(EndpointError if "on a wall" in cause else MazeError, match=cause):
        call()


@pytest.mark.parametrize(
    "call",
    [
        *(Maze, mazefast.flow, mazefast.components, mazefast.farthest, mazefast.Index, mazefast.clearance),
        mazefast.render,
        lambda grid: Maze(costs=grid),
        lambda grid: mazefast.Volume(grid[None]),
        lambda grid: mazefast.inflate(grid, 1),
        lambda grid: mazefast.backtrack(grid, (0, 0)),
        lambda grid: mazefast.nearest_source(None, (0, 0), costs=grid),
        lambda grid: mazefast.solve_many(grid, [(0, 0)], [(1, 1)]),
        lambda grid: mazefast.distance_tables(grid, [(0, 0)]),
        lambda grid: mazefast.distance_matrix(grid, [(0, 0)]),
        lambda grid: mazefast.step_costs(grid, lambda *_: 1),
        lambda grid: mazefast.distances([[0]], grid),
        lambda grid: mazefast.distances([[0]], initial=grid),
        lambda grid: mazefast.render([[0]], field=grid),
    ],
)
def test_other_calls_refuse_a_dask_array_unread(call):
    store = Store(np.uint8(1))
    with pytest.raises(MazeError, match="is a Dask array"):
        call(store.array[:900, :900])
    assert not store.read
