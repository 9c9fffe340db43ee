"""`Flow` as users hold it, and starting values. test_kernels.py checks its answers."""

import pickle
import runpy

import numpy as np
import pytest

from mazefast import EndpointError, Flow, Maze, MazeError, Moves, backtrack, distances, flow
from tests.conftest import ROOT
from tests.grids import drawn

WALLS = drawn(".#.#./...#.")  # the last column is cut off
COSTS = np.arange(1, 11).reshape(2, 5)


@pytest.mark.parametrize("rules", [{}, {"costs": COSTS}, {"diagonal": True}], ids=list)
def test_a_cell_with_nowhere_to_go_stays_put(rules):
    way, still = flow(WALLS, (0, 0), **rules), [(0, 0), (0, 1), (0, 4)]
    assert [way.next(cell) for cell in still] == still
    assert way.next([*still, (1, 0)]).tolist() == [*map(list, still), [0, 0]]
    assert way.next(np.empty((0, 2), int)).shape == (0, 2)
    assert [way.route(cell) and way.route(cell).steps for cell in still] == [0, None, None]
    with pytest.raises(EndpointError, match=r"\(2, 0\) is outside"):
        way.next([(0, 0), (2, 0)])


def test_the_target_is_the_mazes_goal_by_default():
    assert flow(Maze(WALLS, goal=(0, 2))) == flow(WALLS, (0, 2)) != flow(WALLS, (0, 0))


def test_a_flow_does_not_change_with_the_arrays_that_made_it():
    walls, costs, agents = WALLS.copy(), COSTS.astype(float), np.array([[0, 2]], np.int32)
    way = flow(walls, (0, 0), costs=costs)
    walls[:], costs[:] = True, np.nan
    assert (way.route((0, 2)).cost, way.next(agents).tolist(), agents.tolist()) == (22, [[1, 2]], [[0, 2]])
    assert not way.distances.flags.writeable


@pytest.mark.parametrize(
    "rules",
    [{}, {"costs": COSTS * 1000, "limit": 14_000}, {"initial": [0, 2.5], "moves": Moves(diagonal=True, corners="cut")}],
    ids=list,
)
def test_a_flow_pickles(rules):
    way = flow(WALLS, [(0, 0), (1, 4)], **rules)
    copy = pickle.loads(pickle.dumps(way))
    assert len({way, copy}) == 1
    assert copy.distances.dtype == way.distances.dtype


def test_an_agent_walks_past_a_target_that_costs_too_much():
    way = flow(np.zeros((1, 5)), [(0, 1), (0, 4)], initial=[10, 2])
    assert way.distances.tolist() == [[6, 5, 4, 3, 2]]
    assert (way.route((0, 0))[-1], way.route((0, 0)).cost) == ((0, 4), 4)


@pytest.mark.parametrize(
    ("initial", "message"),
    [
        ([0, -1], "initial value of source 1 is -1"),
        ([np.nan, 1], "initial value of source 0 is nan"),
        (np.inf, "is inf"),
        ([1, 2, 3], r"one for each source \(2 in all\)"),
        (COSTS, r"pass initial\[mask\]"),
        ("1", "one number"),
        (2**40, "does not fit in int32"),
    ],
    ids=str,
)
def test_bad_starting_values(initial, message):
    with pytest.raises(MazeError, match=message):
        distances(WALLS, [(0, 0), (0, 2)], initial=initial)


@pytest.mark.parametrize("rules", [{"costs": COSTS}, {"diagonal": True}], ids=list)
def test_backtrack_sends_a_weighted_field_to_flow(rules):
    with pytest.raises(MazeError, match="use flow"):
        backtrack(distances(WALLS, **rules), (0, 2))


def test_only_flow_makes_one():
    with pytest.raises(TypeError, match=r"mazefast\.flow"):
        Flow()


def test_the_chase_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(ROOT / "examples" / "chase.py"))
    assert names["catches"] > 0
    assert names["walls"].sum() > names["building"].sum()
    assert not names["walls"][tuple(names["agents"].T)].any()
    assert (tmp_path / "chase.png").stat().st_size
