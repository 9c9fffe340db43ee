"""How time grows from 10^4 to 10^8 cells. Each side has ten times the cells of the one before."""

import pytest

from benchmarks.test_search import SEARCHES, random_questions
from mazefast._bench import workloads

SIDES = [101, 317, 1001, 3163, 10_001]


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("name", ["backtracker", "random30", "rooms"])
@pytest.mark.parametrize("job", SEARCHES)
def test_growth(versus_each, size, job, name, side):
    walls = workloads.family(name, size(side, quick=2 * int(side**0.5) + 1))
    pairs, rounds = (16, 5) if side <= 1001 else (4, 2)
    versus_each(*SEARCHES[job], random_questions(job, walls, pairs), rounds=rounds, group=f"{job} {name}")
