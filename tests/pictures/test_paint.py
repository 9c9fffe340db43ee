"""The painter's kernels against pixel-by-pixel references."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast._native import paint
from tests import oracle
from tests.grids import grids, open_cells

cell_lists = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 6)), min_size=1, max_size=8)


@pytest.mark.parametrize("dtype", [np.int32, np.float64])
@given(walls=grids(6, 40), scale=st.integers(1, 4), data=st.data())
def test_shade(dtype, walls, scale, data):
    field = oracle.field(walls, [data.draw(open_cells(walls))]).astype(dtype)
    field[walls] = data.draw(st.sampled_from([-1, 0, -(2**31)]))
    farthest = float(field.max())
    pixels = np.empty(np.multiply(walls.shape, scale), np.uint8)
    paint.shade(walls.view(np.uint8), field, farthest, 3, 55, pixels)
    for (y, x), ink in np.ndenumerate(pixels):
        cell = y // scale, x // scale
        if walls[cell] or field[cell] < 0:
            assert ink == (0 if walls[cell] else 3)
        else:
            assert abs(ink - (55 + 200 * field[cell] / (farthest or 1))) < 0.501


@given(cells=cell_lists, scale=st.integers(1, 5), size=st.integers(1, 9), slope=st.integers(0, 1))
def test_stroke(cells, scale, size, slope):
    size += (size + scale) % 2
    insets = np.array([slope * abs(2 * row + 1 - size) // 2 for row in range(size)], np.int32)
    ground = np.random.default_rng(size).choice(np.array([0, 9], np.uint8), (6 * scale, 7 * scale))
    expected = ground.copy()
    corners = np.array([cells[0], *cells]) * scale + (scale - size) // 2
    for here, there in pairwise(corners):
        steps = np.abs(there - here).max()
        for step in range(steps + 1):
            top, left = here + np.trunc((there - here) * step / max(steps, 1)).astype(int)
            for y, inset in enumerate(insets, top):
                for x in range(left + inset, left + size - inset):
                    if 0 <= y < ground.shape[0] and 0 <= x < ground.shape[1]:
                        expected[y, x] = 4 if ground[y, x] else 2
    paint.stroke(ground, np.array(cells, np.int32), scale, insets, 2, 4)
    assert np.array_equal(ground, expected)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=1, max_size=4))
def test_trace(points):
    expected = [points[0]]
    for here, there in pairwise(np.array(points)):
        steps = np.abs(there - here).max()
        expected += [np.floor(here + (there - here) * step / steps + 0.5 + 1e-9) for step in range(1, steps + 1)]
    assert np.array_equal(paint.trace(np.array(points, np.int32)), expected)
