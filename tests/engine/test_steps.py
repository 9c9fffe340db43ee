"""Each kind of step in a small case that can be worked by hand, and the errors for bad ones."""

import inspect
import pickle
import re
import tracemalloc

import numpy as np
import pytest

import mazefast
from mazefast import Maze, MazeError, Moves, Volume, distances, solve, step_costs
from tests.engine import reference

OPEN = np.zeros((3, 4), bool)
PILLAR = np.pad([[True]], ((1, 1), (1, 2)))
EACH_WAY = {(0, 1): 1, (0, -1): 1, (1, 0): 1, (-1, 0): 1}


def with_value(value, cell=(2, 1)):
    costs = np.ones(OPEN.shape)
    costs[cell] = value
    return costs


def test_a_climb_of_at_most_one():
    letters = np.array([list(map(ord, row)) for row in ["Sbcdef", "lkjihg", "mnopqr", "xwvuts", "yEaaaa"]])
    start, goal = (np.argwhere(letters == ord(mark))[0] for mark in "SE")
    letters[*start], letters[*goal] = ord("a"), ord("z")
    climbs = step_costs(letters, lambda here, there, offset, length: there <= here + 1)
    assert solve(None, start, goal, costs=climbs).moves == "RRRRRDLLLLLDRRRRRDLLLLLDR"
    assert solve(None, goal, start, costs=climbs).steps == 5


def test_a_turn_that_costs_a_thousand_steps():
    grid = np.array([list(row) for row in ["#######", "#....E#", "#.#.#.#", "#...#.#", "#S#...#", "#######"]])
    start, goal = (np.argwhere(grid == mark)[0] for mark in "SE")
    route = solve(grid == "#", start, goal, moves=Moves(turn_cost=1000, heading=(0, 1)))
    assert (route.cost, route.moves) == (2007, "UUURRRR")


@pytest.mark.parametrize(
    ("costs", "rules", "message"),
    [
        ({(0, 1): 1}, {}, "costs has no entry for the offset (-1, 0)"),
        (EACH_WAY | {(1, 1): 1}, {}, "costs has the offset (1, 1), which these moves do not have"),
        (EACH_WAY | {(0, 2): 1}, {}, "costs has the key (0, 2), which is no offset"),
        (EACH_WAY | {"up": 1}, {}, "costs has the key 'up'"),
        (EACH_WAY | {(0, 1): -1}, {}, "costs[(0, 1)] is -1"),
        (EACH_WAY | {(0, 1): with_value(np.nan)}, {}, "costs[(0, 1)] at open cell (2, 1) is nan"),
        (EACH_WAY | {(0, 1): with_value(0)}, {}, "allow_zero=True"),
        (EACH_WAY | {(0, 1): np.ones((2, 2))}, {}, "costs[(0, 1)] has shape (2, 2)"),
        (EACH_WAY, {"average": True}, "average clashes with costs by direction"),
        (with_value(0), {}, "or inf for a wall; or if 0 means free"),
        (with_value(-2), {"allow_zero": True}, "open cell (2, 1) is -2"),
        (None, {"links": [((0, 0), (1, 1), 1)]}, "links[0] has an end at (1, 1), which is on a wall"),
        (with_value(np.inf), {"links": [((2, 1), (0, 0), 1)]}, "links[0] has an end at (2, 1), which is on a wall"),
        (
            None,
            {"links": [((0, 0), (0, 1), 1), ((0, 0), (3, 0), 1)]},
            "links[1] has an end at (3, 0), which is out",
        ),
        (None, {"links": [((0, 0), (0, -1), 1)]}, "links[0] has an end at (0, -1), which is outside"),
        (None, {"links": [((0, 0), (0, 1), np.nan)]}, "links[0], from (0, 0) to (0, 1), costs nan"),
        (None, {"links": [((0, 0), (0, 1))]}, "links[0] must be (from, to, cost)"),
        (None, {"hexagonal": "odd-r", "wrap": True}, "wrap cannot join an odd number of staggered rows"),
        (None, {"hexagonal": "odd"}, "hexagonal must be"),
        (None, {"hexagonal": "axial", "diagonal": True}, "clashes with hexagonal"),
        (None, {"hexagonal": "axial", "turn_cost": 1}, "clashes with hexagonal"),
        (None, {"turn_cost": 1, "links": [((0, 0), (0, 1), 1)]}, "turn_cost clashes with links"),
        (None, {"turn_cost": -1}, "turn_cost must be"),
        (None, {"turn_cost": 1, "heading": (1, 1)}, "heading (1, 1) is a diagonal step"),
        (None, {"wrap": (True, True, True)}, "wrap has 3 bools, and the grid has 2 axes"),
    ],
)
def test_bad_rules_name_the_argument_and_the_cell(costs, rules, message):
    with pytest.raises(MazeError, match=re.escape(message)):
        distances(PILLAR, (0, 0), costs=costs, moves=Moves(**rules))


def test_a_cost_that_no_step_pays_may_be_anything():
    east = with_value(np.nan, np.s_[:, -1])
    east[1, :2] = -1  # into the pillar, and out of it
    assert np.array_equal(distances(PILLAR, (0, 0), costs=EACH_WAY | {(0, 1): east}), distances(PILLAR, (0, 0)))


@pytest.mark.parametrize(
    ("call", "rules", "message"),
    [
        (mazefast.flow, {"turn_cost": 1}, "flow cannot honour turn_cost"),
        (lambda maze, moves: mazefast.nearest_source(maze, (0, 0), moves=moves), {"turn_cost": 1}, "distance_tables"),
        (mazefast.Index, {"wrap": True}, "an Index cannot honour wrap"),
        (mazefast.Index, {"hexagonal": "axial"}, "an Index cannot honour hexagonal"),
        (lambda maze, moves: solve(Volume([maze]), moves=moves), {"hexagonal": "axial"}, "hexagonal is for mazes"),
    ],
)
def test_a_call_refuses_by_name_what_it_cannot_honour(call, rules, message):
    with pytest.raises(MazeError, match=message):
        call(OPEN, moves=Moves(**rules))


@pytest.mark.parametrize(
    "rules",
    [
        {"moves": Moves(hexagonal="odd-r")},
        {"moves": Moves(wrap=True)},
        {"moves": Moves(turn_cost=2)},
        {"moves": Moves(links=[((0, 0), (3, 3), 1)])},
        {"costs": EACH_WAY | {(0, 1): 2}},
    ],
)
def test_backtrack_refuses_a_field_that_is_not_plain(rules):
    with pytest.raises(MazeError, match="use flow"):
        mazefast.backtrack(distances(np.zeros((5, 5)), (0, 0), **rules), (4, 4))


def test_letters_across_a_joined_edge_and_none_for_a_link():
    route = solve(OPEN, (0, 0), (2, 3), moves=Moves(wrap=True))
    assert sorted(route.moves) == ["L", "U"]
    assert pickle.loads(pickle.dumps(route)).moves == route.moves
    assert mazefast.check_routes(OPEN, [route.moves], (0, 0), (2, 3), moves=Moves(wrap=True)).tolist() == ["shortest"]
    with pytest.raises(MazeError, match="one of the links"):
        _ = solve(OPEN, (0, 0), (2, 3), moves=Moves(links=[((0, 0), (2, 3), 1)])).moves


@pytest.mark.parametrize(
    ("costs", "rules"),
    [
        ({(0, 1): 1, (0, -1): 1, (1, 0): False, (-1, 0): 1}, {}),
        (None, {"hexagonal": "odd-r"}),
        (None, {"turn_cost": 1, "heading": (-1, 0)}),
    ],
)
def test_no_letter_is_guessed_on_a_joined_axis_of_two_cells(costs, rules):
    walls, moves = np.zeros((2, 4)), Moves(wrap=True, **rules)
    with pytest.raises(MazeError, match="axis of two cells"):
        _ = solve(walls, (0, 0), (1, 0), costs=costs, moves=moves).moves
    assert solve(walls, (0, 0), (0, 3), costs=costs, moves=moves).moves == "L"
    assert solve(walls, (0, 0), (1, 0), moves=Moves(wrap=True)).moves == "D"


@pytest.mark.parametrize(
    "call", [mazefast.solve_many, lambda volume, moves: mazefast.check_routes(volume, [None], moves=moves)]
)
def test_a_call_for_mazes_refuses_a_volume_before_its_moves(call):
    with pytest.raises(MazeError, match="not a Volume; .*solve"):
        call(mazefast.Volume(np.zeros((2, 2, 2))), moves=Moves(spacing=(1, 2, 3)))


def test_turns_keep_both_ends_of_a_jump():
    portal = Moves(links=[((0, 1), (0, 3), 0), ((0, 3), (0, 5), 0)])
    assert solve([[0, 0, 1, 0, 1, 0, 0, 0]], moves=portal).turns[:, 1].tolist() == [0, 1, 3, 5, 7]
    assert solve(np.zeros((1, 12)), (0, 2), (0, 9), moves=Moves(wrap=True)).turns[:, 1].tolist() == [2, 0, 11, 9]
    assert solve(OPEN, (1, 1), (1, 1), moves=Moves(wrap=True)).turns.tolist() == [[1, 1]]


@pytest.mark.parametrize(
    ("layout", "goal"),
    [("odd-r", (6, 3)), ("even-r", (5, 3)), ("odd-q", (2, 5)), ("even-q", (3, 5)), ("axial", (6, 0))],
)
def test_a_straight_line_of_hexagons_has_no_turn(layout, goal):
    walls, moves = np.zeros((7, 7)), Moves(hexagonal=layout)
    assert solve(walls, (0, 0), goal, moves=moves).turns.tolist() == [[0, 0], list(goal)]
    assert len(solve(walls, (0, 0), (6, 6), moves=moves).turns) > 2


@pytest.mark.parametrize("wrap", [False, True, (True, False), (False, True)])
@pytest.mark.parametrize("layout", [None, "odd-r", "even-r", "odd-q", "even-q", "axial"])
def test_closest_measures_on_the_map_that_the_moves_make(layout, wrap):
    rng, moves = np.random.default_rng(3), Moves(hexagonal=layout, wrap=wrap)
    for shape in [(2, 30), (24, 4), (20, 22)] * 2:
        walls = rng.random(shape) < 0.55
        start, goal = tuple(rng.choice(np.argwhere(~walls)).tolist()), tuple(rng.integers(shape).tolist())
        expected = reference.closest(distances(walls, start, moves=moves), goal, moves)
        assert solve(walls, start, goal, closest=True, moves=moves)[-1] == expected


def test_random_endpoints_refuses_steps_that_may_be_one_way():
    with pytest.raises(MazeError, match="cannot honour costs by direction"):
        mazefast.random_endpoints(Maze(OPEN, costs=EACH_WAY | {(0, 1): False}))


def test_a_maze_says_how_it_holds_a_cost_of_zero():
    with pytest.raises(MazeError, match="pass `allow_zero=True`, and search with"):
        Maze(costs=with_value(0))


def test_check_routes_takes_letters():
    verdicts = mazefast.check_routes(PILLAR, ["RRD", "DDRRU", "DRR", "RR"], (0, 0), (1, 2))
    assert verdicts.tolist() == ["shortest", "longer", "broken", "wrong-ends"]


@pytest.mark.parametrize("kind", [Maze, Volume])
def test_a_grid_keeps_its_costs_by_direction(kind, tmp_path):
    shape = (3, 4) if kind is Maze else (2, 3, 4)
    grids = [np.arange(np.prod(shape)).reshape(shape) + 1, 2.5, False, np.indices(shape)[0] < 2, 3, True]
    costs = dict(zip(Moves()._lengths(len(shape)), grids, strict=False))
    grid, load = kind(costs=costs), mazefast.load if kind is Maze else mazefast.load_volume
    mazefast.save(grid, tmp_path / "a.npz")
    for copy in pickle.loads(pickle.dumps(grid)), load(tmp_path / "a.npz"):
        assert copy == grid != kind(grid.walls)
        assert np.array_equal(distances(copy), distances(grid))
        assert all(np.asarray(copy.costs[offset]).dtype == np.asarray(costs[offset]).dtype for offset in costs)


@pytest.mark.parametrize("rules", [{}, {"turn_cost": 2}, {"wrap": True}])
def test_numbers_and_bools_are_not_blown_up(rules):
    walls = np.zeros((500, 500), bool)
    costs, moves = EACH_WAY | {(0, 1): ~walls, (1, 0): 2.5}, Moves(**rules)
    tracemalloc.start()
    field = distances(walls, (0, 0), costs=costs, moves=moves)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak - field.nbytes <= 12 * walls.size * (4 if moves.turn_cost else 1)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint64])
def test_step_costs_gives_the_rule_each_offset_once(dtype):
    heights, seen = np.arange(12, dtype=dtype).reshape(3, 4), {}

    def rise(here, there, offset, length):
        seen[offset] = length
        return there - here

    rises = step_costs(heights, rise, moves=Moves(diagonal=True, spacing=(3, 4), wrap=(False, True)))
    assert (len(seen), seen[1, 0], seen[0, -1], seen[-1, 1]) == (8, 3, 4, 5)
    assert rises[0, -1][1].tolist() == [3, -1, -1, -1]
    assert rises[1, 1][0].tolist() == [5, 5, 5, 1]


def test_step_costs_takes_layers_of_data_and_volumes():
    data = np.dstack([np.ones((3, 4)), np.full((3, 4), 2)])
    assert distances(None, (0, 0), costs=step_costs(data, lambda here, there, *_: there.sum(axis=-1)))[2, 3] == 15
    assert distances(Volume(costs=step_costs(data, lambda here, there, *_: there)))[2, 3, 1] == 7
    with pytest.raises(MazeError, match=r"a grid of shape \(3, 4\)"):
        step_costs(OPEN, lambda here, *_: here[0])


def test_diagonal_adds_to_moves_that_say_nothing_of_it():
    assert distances(OPEN, (0, 0), diagonal=True, moves=Moves(spacing=(3, 4)))[1, 1] == 5


@pytest.mark.parametrize("unreached", [np.inf, np.nan, 99])
def test_unreached(unreached):
    expected, cells = np.array([[0, 1, unreached, unreached]]), [(0, 0), (0, 1), (0, 3)]
    walls = [[0, 0, 1, 0]]
    found = (
        distances(walls, (0, 0), unreached=unreached),
        mazefast.distance_tables(walls, cells, unreached=unreached)[0],
        mazefast.distance_matrix(walls, (0, 0), [*cells, (0, 3)], unreached=unreached),
    )
    for each in found:
        assert each.dtype == (np.int32 if unreached == 99 else np.float64)
        assert np.array_equal(each, expected, equal_nan=True)


def test_a_limit_keeps_a_route_that_costs_just_that():
    assert solve(OPEN, limit=5).steps == 5
    assert solve(OPEN, limit=4.9) is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "unreached", [np.float32("inf"), np.float16(9), np.int8(-128), np.int32(-(2**31)), np.uint64(7)]
)
def test_unreached_may_be_a_numpy_number(unreached):
    assert distances([[0, 1]], unreached=unreached).tolist() == [[0, unreached.item()]]


@pytest.mark.parametrize("shape", [(25, 30), (6, 9, 8)])
def test_a_route_is_found_to_every_cell_that_a_field_keeps_within_the_limit(shape):
    rng = np.random.default_rng(4)
    walls = rng.random(shape) < 0.15
    walls.flat[0] = False
    grid = Maze(walls) if len(shape) == 2 else Volume(walls)
    field = distances(grid, diagonal=True)
    for goal in np.argwhere(field >= 0):
        for limit in field[*goal], solve(grid, None, goal, diagonal=True).cost:
            assert solve(grid, None, goal, diagonal=True, limit=limit).cost <= limit
        assert not field[*goal] or solve(grid, None, goal, diagonal=True, limit=field[*goal] * (1 - 1e-12)) is None


def test_routes_compare_by_value():
    one, same, other = (mazefast.solve_many(OPEN, [(0, 0), start], (2, 3)) for start in [(1, 1), (1, 1), (1, 2)])
    assert one == same != other


@pytest.mark.parametrize("name", [name for name in mazefast.__all__ if "Error" not in name])
def test_help_shows_a_signature_that_a_person_can_read(name):
    assert "numpy._typing" not in str(inspect.signature(getattr(mazefast, name)))
