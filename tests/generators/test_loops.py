import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mazefast import generate, generate_many
from mazefast._generators.recipe import NAMES
from tests.generators.reference import PERFECT


def closed_doors(walls, algorithm):
    if algorithm in PERFECT:
        doors = np.zeros_like(walls)
        doors[::2, 1:-1:2] = doors[1:-1:2, ::2] = True
    else:
        free = np.pad(~walls, 1)
        doors = (free[:-2, 1:-1] & free[2:, 1:-1]) | (free[1:-1, :-2] & free[1:-1, 2:])
    return doors & walls


@given(
    st.sampled_from([*NAMES, "random", "rooms"]),
    st.tuples(st.integers(1, 70), st.integers(1, 70)),
    st.integers(0, 1000),
    st.sampled_from([0.01, 0.1, 0.5, 0.9, 1]),
)
def test_loops_open_that_share_of_the_closed_doors_and_nothing_else(algorithm, shape, seed, loops):
    plain, fewer, looped = (generate(shape, algorithm, seed=seed, loops=share).walls for share in (0, loops / 2, loops))
    doors, opened = closed_doors(plain, algorithm), plain != looped
    assert not (opened & ~doors).any()
    assert opened.sum() == pytest.approx(loops * doors.sum(), abs=0.501)
    assert not (looped & ~fewer).any()


def test_all_loops_leave_only_the_pillars():
    assert generate((5, 5), loops=1).walls.nonzero()[0].tolist() == [1, 1, 3, 3]


def test_every_closed_door_is_as_likely_to_open():
    plain, looped = (generate_many(4000, (7, 7), seed=1, loops=share) for share in (0, 1 / 3))
    doors = plain.copy()
    doors[:, 1::2, 1::2] = False
    opened_by_rank = (~looped[doors]).reshape(4000, 9).sum(axis=0)
    assert stats.chisquare(opened_by_rank).pvalue > 0.001
