import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import mazefast
from mazefast._bench import textbook, workloads
from tests import oracle
from tests.awkward import AWKWARD
from tests.grids import drawn, grids, open_cells


@given(grids(), st.data())
def test_textbook_agrees_with_the_oracle(walls, data):
    start, goal = data.draw(open_cells(walls)), data.draw(open_cells(walls))
    walls = walls.view(np.uint8)
    assert np.array_equal(textbook.field(walls, start), oracle.field(walls, [start]))
    assert np.array_equal(textbook.route(walls, start, goal), oracle.route(walls, start, goal))
    assert np.array_equal(textbook.components(walls), ndimage.label(walls == 0)[0])


@given(grids(), st.data())
def test_textbook_clearance_agrees_with_scipy(walls, data):
    walls[data.draw(open_cells(walls))] = True
    assert np.allclose(textbook.clearance(walls.view(np.uint8)), ndimage.distance_transform_edt(~walls))


@pytest.mark.parametrize(
    ("shape", "volume"), [((1001, 1001), (100, 101, 101)), ((1, 500), (1, 1, 500)), ((10, 75), (9, 4, 25))]
)
def test_a_volume_is_made_of_every_cell_of_the_grid(shape, volume):
    numbered = np.arange(np.prod(shape)).reshape(shape)
    assert workloads.stacked(numbered).shape == volume
    assert np.bincount(workloads.stacked(numbered).ravel(), minlength=numbered.size).all()


def test_textbook_stops_when_the_goal_leaves_the_queue():
    assert textbook.field(np.zeros((1, 6), np.uint8), (0, 1), (0, 2)).tolist() == [[1, 0, 1, -1, -1, -1]]


def test_textbook_goes_on_after_pausing_for_signals():
    walls = np.zeros((2100, 2100), np.uint8)
    assert np.array_equal(textbook.field(walls, (0, 0)), np.add.outer(np.arange(2100), np.arange(2100)))
    assert (textbook.components(walls) == 1).all()


@pytest.mark.parametrize(
    ("name", "share"),
    {
        "backtracker": 0.5,
        "kruskal": 0.5,
        "braided": 0.475,
        "random30": 0.3,
        "random10": 0.1,
        "rooms": 0.06,
        "empty": 0,
    }.items(),
)
def test_a_family_is_a_plain_array_with_its_share_of_walls(name, share):
    walls = workloads.family(name, 321)
    assert (type(walls), walls.dtype, walls.shape) == (np.ndarray, np.uint8, (321, 321))
    assert walls.mean() == pytest.approx(share, abs=0.01)
    assert np.array_equal(walls, workloads.family(name, 321))


def test_cells_come_from_the_largest_region():
    walls = drawn("..#...#./..#...#.").view(np.uint8)
    for seed in range(10):
        assert {col for _, col in workloads.connected_cells(walls, 50, seed)} == {3, 4, 5}


def test_a_grid_of_walls_has_no_cells_to_ask_about():
    with pytest.raises(mazefast.MazeError, match="no open cell"):
        workloads.connected_cells(np.ones((2, 2), np.uint8), 1)


@pytest.mark.parametrize("side", [5, 40, 41])
@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_grid_has_open_endpoints_and_a_route_unless_walled_in(name, side):
    walls, start, goal = AWKWARD[name](side)
    assert (walls.size, walls.dtype, walls.flags.c_contiguous) == (side * side, np.uint8, True)
    assert walls[start] == walls[goal] == 0
    assert (oracle.route(walls, start, goal) is None) == (name == "walled-in")


@pytest.mark.parametrize("name", ["serpentine", "upright-serpentine", "spiral"])
def test_a_single_corridor_passes_through_every_open_cell(name):
    walls, start, goal = AWKWARD[name](41)
    assert len(oracle.route(walls, start, goal)) == np.count_nonzero(walls == 0) > walls.size / 2
