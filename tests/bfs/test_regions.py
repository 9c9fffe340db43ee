import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import mazefast
from mazefast import EndpointError, Maze, MazeError, Moves
from tests import oracle
from tests.grids import drawn, grids, lattices, open_cells, serpentine


def flooded(walls):
    """Labels and their count, by one search from each cell that has no label yet."""
    labels, count = np.zeros(walls.shape, np.int32), 0
    for cell in map(tuple, np.argwhere(~walls)):
        if not labels[cell]:
            count += 1
            labels[oracle.field(walls, [cell]) >= 0] = count
    return labels, count


def assert_labels(walls, expected):
    labels, count = mazefast.components(walls)
    assert labels.dtype == np.int32
    assert type(count) is int
    assert count == expected[1]
    assert np.array_equal(labels, expected[0])


def largest_region(walls):
    labels, _ = ndimage.label(~walls)
    return labels == 1 + np.bincount(labels.ravel())[1:].argmax()


def diameter(walls, region):
    return max(oracle.field(walls, [cell]).max() for cell in np.argwhere(region))


@given(walls=grids())
def test_components_match_flooding(cpu_path, walls):
    assert_labels(walls, flooded(walls))


@pytest.mark.parametrize("cols", [1, 2, 63, 64, 65, 127, 128, 129, 300])
@pytest.mark.parametrize("rows", [1, 2, 90])
def test_components_match_scipy_across_word_edges(cpu_path, rows, cols):
    rng = np.random.default_rng(rows * cols)
    for density in (0, 0.02, 0.3, 0.41, 0.5, 0.7, 0.98, 1):
        walls = rng.random((rows, cols)) < density
        assert_labels(walls, ndimage.label(~walls))


def test_components_of_patterns_with_the_most_runs(cpu_path):
    rows, cols = np.indices((70, 131))
    comb = (cols % 2 == 1) & (rows < 69)
    for walls in ((rows + cols) % 2 == 0, (rows + cols) % 2 == 1, comb, comb[::-1], (rows + cols) % 3 == 0):
        assert_labels(walls, ndimage.label(~walls))


@pytest.mark.parametrize("corners", ["avoid", "touch", "cut"])
@pytest.mark.parametrize("cols", [1, 2, 63, 64, 65, 129])
def test_only_cutting_corners_joins_more_cells(cpu_path, corners, cols):
    rng = np.random.default_rng(cols)
    for density in (0.3, 0.5, 0.6, 0.8):
        walls = rng.random((50, cols)) < density
        labels, count = mazefast.components(walls, moves=Moves(diagonal=True, corners=corners))
        expected = ndimage.label(~walls, np.ones((3, 3)) if corners == "cut" else None)
        assert (labels.tolist(), count) == (expected[0].tolist(), expected[1])


def test_components_take_any_grid():
    walls = np.random.default_rng(1).random((40, 70)) < 0.4
    for grid in (Maze(walls), walls.tolist(), np.asfortranarray(walls), walls * np.uint8(128), walls * -0.5):
        assert_labels(grid, ndimage.label(~walls))
    with pytest.raises(MazeError, match="2-D"):
        mazefast.components([0, 1])


@given(walls=grids(8, 8))
def test_farthest_spans_at_least_half_of_the_largest_region(cpu_path, walls):
    one, other = mazefast.farthest(walls)
    region = largest_region(walls)
    assert one <= other
    assert region[one]
    assert 2 * oracle.field(walls, [one])[other] >= diameter(walls, region)


@pytest.mark.parametrize("seed", range(8))
def test_farthest_is_exact_on_a_perfect_maze(seed):
    walls = mazefast.generate((11, 15), ("backtracker", "kruskal")[seed % 2], seed=seed).walls
    one, other = mazefast.farthest(walls)
    assert oracle.field(walls, [one])[other] == diameter(walls, ~walls)


@pytest.mark.parametrize("density", [0.3, 0.45, 0.6])
def test_farthest_finds_the_largest_of_many_regions(cpu_path, density):
    walls = np.random.default_rng(2).random((60, 200)) < density
    assert largest_region(walls)[mazefast.farthest(walls)[0]]


@pytest.mark.parametrize(
    ("picture", "ends"),
    [
        ("#.#", ((0, 1), (0, 1))),
        (".../.../...", ((0, 0), (2, 2))),
        ("..#..", ((0, 0), (0, 1))),
        ("..#...", ((0, 3), (0, 5))),
    ],
)
def test_farthest_breaks_ties_by_reading_order(picture, ends):
    found = mazefast.farthest(drawn(picture))
    assert found == ends
    assert {type(number) for cell in found for number in cell} == {int}


def test_farthest_needs_an_open_cell():
    with pytest.raises(EndpointError, match="no open cell"):
        mazefast.farthest(drawn("##/##"))


def assert_owners(walls, sources):
    fields = np.array([oracle.field(walls, [source]) for source in sources])
    expected = np.where(fields.max(axis=0) < 0, -1, np.where(fields < 0, walls.size, fields).argmin(axis=0))
    owners = mazefast.nearest_source(walls, sources)
    assert owners.dtype == np.int32
    assert np.array_equal(owners, expected)


@given(grids(30, 30) | lattices(), st.data())
def test_nearest_source_matches_one_field_for_each_source(kernel, walls, data):
    assert_owners(walls, data.draw(st.lists(open_cells(walls), min_size=1, max_size=6)))


@pytest.mark.parametrize("count", [2, 255, 256, 2047, 2048, 70_000])
@pytest.mark.parametrize("width", [1, 3])
def test_nearest_source_as_the_numbers_take_more_bits(kernel, count, width):
    """The last of the sources is the only one that is no copy of the first."""
    walls = serpentine(61, 61, width)
    first, last = (0, 0), (60, 31)
    owners = mazefast.nearest_source(walls, np.repeat([first, last], [count - 1, 1], axis=0))
    nearer = mazefast.distances(walls, last) < mazefast.distances(walls, first)
    assert np.array_equal(owners, np.where(walls, -1, nearer * (count - 1)))


@pytest.mark.parametrize("density", [0, 0.002, 0.02])
def test_nearest_source_on_wide_open_ground(density):
    rng = np.random.default_rng(3)
    walls = rng.random((70, 90)) < density
    assert_owners(walls, rng.choice(np.argwhere(~walls), 7))


def test_nearest_source_takes_one_cell_a_mask_or_none():
    walls = drawn("...#.")
    assert mazefast.nearest_source(walls, (0, 1)).tolist() == [[0, 0, 0, -1, -1]]
    assert mazefast.nearest_source(Maze(walls), drawn("#.#.#")).tolist() == [[0, 0, 1, -1, 2]]
    assert mazefast.nearest_source(walls, []).tolist() == [[-1] * 5]


def test_nearest_source_takes_more_sources_than_cells():
    assert mazefast.nearest_source([[0, 0]], [(0, 1)] * 9 + [(0, 0)] * 9).tolist() == [[9, 0]]


def test_nearest_source_along_a_long_row():
    owners = mazefast.nearest_source(np.zeros((1, 10_001), bool), [(0, 10_000), (0, 0)])
    assert owners.tolist() == [[1] * 5000 + [0] * 5001]


@pytest.mark.parametrize(
    ("sources", "message"),
    [([(0, 0), (0, 1)], "item 1: source .* on a wall"), ([(2, 0)], "outside"), (np.nonzero([[1, 1]]), "np.nonzero")],
)
def test_nearest_source_refuses_a_bad_source(sources, message):
    with pytest.raises(EndpointError, match=message):
        mazefast.nearest_source(drawn(".#"), sources)
