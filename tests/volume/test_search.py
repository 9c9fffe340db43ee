"""Every search of a volume against a plain Dijkstra's search."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import permutations, product

import numpy as np
import pytest

import mazefast
from mazefast import EndpointError, MazeError, Moves, Volume
from mazefast._native import cancel
from mazefast._search import plan
from mazefast._search.kernels import volume as kernels
from tests.engine.forcing import choices_for
from tests.engine.reference import Graph

_SOME = Volume(np.zeros((16, 16, 16)))
COSTS = {
    "none": lambda rng, shape: None,
    "bytes": lambda rng, shape: rng.integers(1, 10, shape, np.uint8),
    "wide integers": lambda rng, shape: rng.integers(1, 70_000, shape),
    "float32 with inf": lambda rng, shape: rng.choice(np.float32([1, 1, 2, 5, np.inf]), shape),
    "six powers of ten": lambda rng, shape: 10 ** rng.uniform(-3, 3, shape),
}


@pytest.fixture(params=sorted({*choices_for(_SOME), *choices_for(_SOME, diagonal=True)}, key=str))
def volume_kernel(request, monkeypatch):
    """Runs the test with each kernel for volumes forced."""
    monkeypatch.setattr(kernels, "FIRST_MARGIN", 1)
    with plan.forced(request.param):
        yield


def some_cells(graph, rng, count):
    return [graph.cells[at] for at in rng.integers(len(graph.cells), size=count)]


def check_route(graph, volume, start, goal, field, **arguments):
    route = mazefast.solve(volume, start, goal, **arguments)
    if field[goal] < 0:
        assert route is None
    else:
        assert (route[0], route[-1], route.cost) == (start, goal, graph.cost(route))
        assert route.cost == pytest.approx(field[goal], rel=1e-12)


@cache
def large_case(shape, density, highest_cost):
    """One that spans several bricks, with the answers, which are slow to find."""
    rng = np.random.default_rng(shape)
    walls = rng.random(shape) < density
    costs = rng.integers(2, highest_cost + 1, shape, np.uint8) if highest_cost else None
    graph = Graph(walls, costs)
    cells, initial = some_cells(graph, rng, 12), [7, 0, 30]
    fields = graph.field(cells[:1]), graph.field(cells[:3], initial), graph.field(cells[:3], initial, reverse=True)
    return walls, costs, graph, cells, initial, fields


LARGE = [(shape, 0.3) for shape in set(permutations((3, 17, 33)))]
LARGE += [((18, 16, 20), 0.55), ((7, 32, 16), 0.05), ((1, 40, 40), 0.3), ((2, 300, 2), 0.1), ((1, 1, 500), 0)]


@pytest.mark.parametrize(("shape", "density"), sorted(LARGE), ids=str)
@pytest.mark.parametrize("highest_cost", [0, 9, 255])
def test_each_kernel_for_six_neighbours(shape, density, highest_cost, volume_kernel, cpu_path):
    walls, costs, graph, cells, initial, (field, from_three, to_three) = large_case(shape, density, highest_cost)
    volume = Volume(walls, costs=costs)
    for limit in None, 0, 20, from_three.max() // 2:
        within = math.inf if limit is None else limit
        assert np.array_equal(mazefast.distances(volume, cells[0], limit=limit), np.where(field <= within, field, -1))
        found = mazefast.distances(volume, cells[:3], initial=initial, limit=limit)
        assert found.dtype == np.int32
        assert np.array_equal(found, np.where(from_three <= within, from_three, -1))
        found = mazefast.flow(volume, cells[:3], initial=initial, limit=limit).distances
        assert np.array_equal(found, np.where(to_three <= within, to_three, -1))
    for goal in cells:
        check_route(graph, volume, cells[0], goal, field)
        if costs is None:
            for route in mazefast.solve(volume, cells[0], goal), mazefast.backtrack(field.astype(int), goal):
                assert (route and list(route)) == graph.descend(field, goal)


WIDE = {
    "6 neighbours, floats": ((10, 9, 30), "six powers of ten", {"spacing": (2, 1, 1.5)}),
    "26, no costs": ((9, 10, 29), "none", {"diagonal": True}),
    "26, thin rows": ((17, 30, 2), "bytes", {"diagonal": True, "average": True}),
    "26, cut": ((3, 18, 31), "float32 with inf", {"diagonal": True, "corners": "cut", "spacing": (1, 3, 2)}),
}


@cache
def wide_case(name):
    (shape, kind, options), rng = WIDE[name], np.random.default_rng(0)
    walls, costs = rng.random(shape) < 0.15, COSTS[kind](rng, shape)
    graph, initial = Graph(walls, costs, Moves(**options)), [2.5, 0, 9]
    cells = some_cells(graph, rng, 3)
    fields = graph.field(cells, initial), graph.field(cells, initial, reverse=True), graph.field(cells[:1])
    return walls, costs, graph, Moves(**options), cells, initial, fields


@pytest.mark.parametrize("name", WIDE)
def test_each_kernel_for_other_moves(name, volume_kernel, cpu_path):
    walls, costs, graph, moves, cells, initial, (outward, inward, field) = wide_case(name)
    volume = Volume(walls, costs=costs)
    for goal in graph.cells[::151]:
        check_route(graph, volume, cells[0], goal, field, moves=moves)
    for limit in math.inf, np.median(outward[outward > 0]):
        found = mazefast.distances(volume, cells, initial=initial, limit=limit, moves=moves)
        assert np.array_equal(found, np.where(outward <= limit, outward, -1))
        found = mazefast.flow(volume, cells, initial=initial, limit=limit, moves=moves).distances
        assert np.array_equal(found, np.where(inward <= limit, inward, -1))


@pytest.mark.parametrize("shape", [(30, 40, 50), (2, 5000, 3), (4097, 1, 2), (1, 3, 4100)], ids=str)
def test_levels_that_are_long_or_wide(shape):
    """With no walls, the nearest source is that by Manhattan distance."""
    sources = np.random.default_rng(0).integers(0, shape, (9, 3))
    gaps = np.abs(np.moveaxis(np.indices(shape), 0, -1)[..., None, :] - sources).sum(axis=-1)
    assert np.array_equal(mazefast.nearest_source(Volume(np.zeros(shape)), sources), gaps.argmin(axis=-1))


@pytest.mark.parametrize("corners", ["avoid", "cut"])
@pytest.mark.parametrize("spacing", [(1, 1, 1), (2.5, 1, 0.6), (1, 60, 1)], ids=str)
@pytest.mark.parametrize("patience", [0, 0.5, math.inf])
@pytest.mark.parametrize(("layers", "density"), [(22, 0.003), (13, 0.08), (9, 0.3), (3, 0.003), (2, 0.1)])
def test_canonical_routes_round_boxes(corners, spacing, patience, layers, density, monkeypatch):
    """Steps are pruned, and walls force detours. The keys are balanced at once, midway or never."""
    monkeypatch.setattr(kernels, "PATIENCE", patience)
    rng = np.random.default_rng(layers)
    walls = rng.random((layers, 24, 26)) < density
    for corner, size in zip(rng.integers(0, walls.shape, (14, 3)), rng.choice([1, 4, 14], (14, 3)), strict=True):
        walls[tuple(map(slice, corner, corner + size))] = True
    moves = Moves(diagonal=True, corners=corners, spacing=spacing)
    cells = rng.choice(np.argwhere(~walls), 60)
    for start in cells[:2]:
        with plan.forced("two-way"):
            volume = Volume(walls)
            routes = [mazefast.solve(volume, start, goal, moves=moves) for goal in cells]
        expected = mazefast.distances(Volume(walls), start, moves=moves)[tuple(cells.T)]
        assert [route.cost if route else -1 for route in routes] == pytest.approx(expected, rel=1e-12)


def test_the_tie_rule_takes_the_layers_last():
    empty = Volume(np.zeros((3, 3, 3)))
    assert mazefast.solve(empty).moves == "FFRRDD"
    assert mazefast.solve(empty, (2, 2, 2), (0, 0, 0)).moves == "BBLLUU"
    assert mazefast.flow(empty).route((0, 0, 0)).moves == "DDRRFF"


def test_distances_past_fifteen_bits(volume_kernel):
    line = Volume(np.zeros((1, 2, 33_000)))
    expected = np.add.outer([0, 1], np.arange(33_000))[None]
    assert np.array_equal(mazefast.distances(line), expected)
    assert np.array_equal(mazefast.distances(line, limit=32_766), np.where(expected <= 32_766, expected, -1))
    assert mazefast.solve(line, costs=np.full(line.shape, 200, np.uint8)).cost == 200 * 33_000
    assert mazefast.distances(line, initial=40_000, limit=40_001)[0, :, :2].tolist() == [[40_000, 40_001], [40_001, -1]]


def test_whole_costs_in_floats_give_the_same_field_as_floats(volume_kernel):
    walls, costs, _, cells, _, (field, *_) = large_case((7, 32, 16), 0.05, 9)
    found = mazefast.distances(Volume(walls), cells[0], costs=np.where(walls, np.nan, costs))
    assert found.dtype == np.float64
    assert np.array_equal(found, field)


@pytest.mark.parametrize(("dtype", "order"), list(product([bool, np.int8, ">u2", np.float32], "CF")))
def test_any_dtype_and_order(dtype, order):
    walls, costs, _, cells, _, (field, *_) = large_case((7, 32, 16), 0.05, 9)
    volume = Volume(np.array(walls, dtype, order=order)[::-1], costs=np.array(costs, ">i4", order=order)[::-1])
    assert np.array_equal(mazefast.distances(volume, (6 - cells[0][0], *cells[0][1:]))[::-1], field)


@pytest.mark.parametrize(("diagonal", "dtype"), [(False, "i4"), (False, "i2"), (True, "f8"), (True, "f4")])
@pytest.mark.parametrize("order", "CF")
def test_out(diagonal, dtype, order, volume_kernel):
    walls, _, _, cells, _, _ = large_case((3, 17, 33), 0.3, 0)
    out = np.full(walls.shape, 77, dtype, order)
    assert mazefast.distances(Volume(walls), cells[0], diagonal=diagonal, out=out) is out
    assert np.array_equal(out, mazefast.distances(Volume(walls), cells[0], diagonal=diagonal).astype(dtype))


def test_no_sources_and_no_open_cell(volume_kernel):
    solid = Volume(np.ones((2, 3, 4)), costs=np.ones((2, 3, 4), np.uint8))
    for volume, diagonal in product([Volume(np.zeros((2, 3, 4))), solid], [False, True]):
        assert (mazefast.distances(volume, np.zeros((2, 3, 4), bool), diagonal=diagonal) == -1).all()


def test_totals_that_do_not_fit():
    line, out = Volume(np.zeros((1, 1, 4))), np.full((1, 1, 4), 7.0)
    with pytest.raises(MazeError, match=r"at \(0, 0, 3\) does not fit in int32"):
        mazefast.distances(line, costs=np.full(line.shape, 2**30))
    with pytest.raises(MazeError, match=r"at \(0, 0, 2\) does not fit in float64"):
        mazefast.distances(line, costs=np.full(line.shape, 1e308), out=out)
    assert (out == 7).all()
    with pytest.raises(MazeError, match=r"route to \(0, 0, 3\) does not fit in a float"):
        mazefast.solve(line, costs=np.full(line.shape, 1e308))


def test_steps_too_cheap_to_change_a_total_still_lead_somewhere():
    costs = np.full((2, 3, 9), 1e-30)
    costs[..., 0] = 1e30
    volume = Volume(np.zeros(costs.shape), costs=costs)
    assert mazefast.flow(volume, (0, 0, 0)).route((1, 2, 8))[-1] == (0, 0, 0)
    assert mazefast.solve(volume, (1, 2, 8), (0, 0, 0)).cost == 1e30


def test_closest():
    walls = np.zeros((4, 4, 4))
    walls[2] = 1
    assert mazefast.solve(Volume(walls), closest=True)[-1] == (1, 3, 3)


@pytest.mark.parametrize(("fault", "value"), [((0, 1, 1), 7), ((0, 0, 1), 0), ((1, 1, 0), -5)])
def test_backtrack_refuses_what_is_no_step_count(fault, value):
    field = mazefast.distances(Volume(np.zeros((2, 2, 2))))
    field[fault] = value
    with pytest.raises(MazeError, match=r"not a plain step count at \(1, [01], 1\)"):
        mazefast.backtrack(field, (1, 1, 1))


def test_bad_cells_and_moves():
    volume = Volume(np.zeros((2, 3, 4)))
    with pytest.raises(EndpointError, match=r"\(1, 2\)"):
        mazefast.solve(volume, (0, 0, 0), (1, 2))
    with pytest.raises(EndpointError, match=r"\(0, 3, 0\) is outside"):
        mazefast.distances(volume, [(0, 0, 0), (0, 3, 0)])
    with pytest.raises(MazeError, match="touch"):
        mazefast.solve(volume, moves=Moves(diagonal=True, corners="touch"))
    with pytest.raises(MazeError, match=r"Volume.*solve_many|solve_many.*Volume"):
        mazefast.solve(volume.walls)


@pytest.mark.parametrize("diagonal", [False, True])
def test_threads_share_a_volume_and_no_search_depends_on_the_last(diagonal):
    walls = np.random.default_rng(0).random((32, 32, 32)) < 0.25
    pairs, volume = np.random.default_rng(1).choice(np.argwhere(~walls), (40, 2)), Volume(walls)
    with ThreadPoolExecutor(4) as pool:
        routes = list(pool.map(lambda pair: mazefast.solve(volume, *pair, diagonal=diagonal), pairs))
    assert routes == [mazefast.solve(Volume(walls), *pair, diagonal=diagonal) for pair in pairs]


LONG_SEARCHES = {
    "narrow bricks": lambda volume, costs: mazefast.distances(volume),
    "wide bricks": lambda volume, costs: mazefast.distances(volume, diagonal=True),
    "levels": lambda volume, costs: mazefast.nearest_source(volume, (0, 0, 0)),
    "Dijkstra": lambda volume, costs: mazefast.nearest_source(volume, (0, 0, 0), costs=costs),
    "both ends": lambda volume, costs: mazefast.solve(volume, diagonal=True),
    "regions": lambda volume, costs: mazefast.components(volume, moves=Moves(diagonal=True, corners="cut")),
}


@pytest.mark.parametrize("name", LONG_SEARCHES)
def test_a_long_search_can_be_interrupted(name, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    walls = np.zeros((170, 170, 170), bool)
    walls[85] = True
    walls[85, 0, 0] = False
    walls[87, :-1] = True
    volume, costs = Volume(walls), np.ones(walls.shape, np.uint8)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(cancel, "checkpoint", interrupt)
        LONG_SEARCHES[name](volume, costs)
    for diagonal in False, True:
        assert mazefast.solve(volume, (84, 5, 0), (86, 5, 0), diagonal=diagonal).cost == 12
