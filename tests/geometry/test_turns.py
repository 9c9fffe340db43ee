"""`Route.turns`, against directions reduced to lowest terms."""

import math
from itertools import accumulate, groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazefast import Route


def plain_turns(cells):
    def direction(leg):
        change = [after - before for before, after in zip(*leg, strict=True)]
        return [part // math.gcd(*change) for part in change]

    legs = pairwise(cell for cell, _ in groupby(cells))
    firsts = [next(run)[0] for _, run in groupby(legs, direction)]
    return cells if len(cells) == 1 else [cells[0], *firsts[1:], cells[-1]]


@given(st.sampled_from([2, 3]), st.data())
def test_steps_jumps_and_pauses(axes, data):
    runs = data.draw(st.lists(st.tuples(st.tuples(*[st.integers(-1, 1)] * axes), st.integers(1, 3), st.integers(1, 3))))
    changes = [np.multiply(step, stride) for step, stride, count in runs for _ in range(count)]
    cells = [cell.tolist() for cell in accumulate(changes, initial=np.full(axes, 9999))]
    turns = Route(cells).turns
    assert turns.dtype == np.int32
    assert turns.tolist() == plain_turns(cells)
    assert Route(turns).cost == pytest.approx(Route(cells).cost)


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        ([(3, 4)], [0]),
        ([(0, 0), (0, 1), (0, 2), (1, 3), (2, 4)], [0, 2, 4]),
        ([(0, 0), (0, 1), (0, 2), (0, 1)], [0, 2, 3]),
        ([(0, 0), (1, 2), (3, 6)], [0, 2]),
        ([(0, 0), (10**9, 10**9 - 1), (2 * 10**9 - 1, 2 * 10**9 - 3)], [0, 1, 2]),  # the cross product is 1
    ],
)
def test_cases(cells, kept):
    assert np.array_equal(Route(cells).turns, np.array(cells)[kept])
