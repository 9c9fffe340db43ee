"""`distances` and `solve` against textbook C: on one thread, from a plain array, each allocating its own result."""

import tracemalloc

import numpy as np
import pytest

import mazefast
from mazefast._base.threads import thread_count
from mazefast._bench import textbook, workloads
from tests.awkward import AWKWARD
from tests.grids import widened

SEARCHES = {"field": (mazefast.distances, textbook.field), "route": (mazefast.solve, textbook.route)}

# The least ratio wanted on any one grid.
FAMILY_TARGETS = {("field", 1001): 6, ("field", 4001): 3, ("route", 1001): 9, ("route", 4001): 3.5}
REAL_TARGETS = {"field": 5, "route": 8}
WIDE_TARGET, HALF_MAZE_TARGET, AWKWARD_TARGET = 3, 2, 1 / 1.5

# The public game maps and black-and-white pictures of 256 x 256 cells and more.
REAL_MAPS = [
    "movingai/16room_000.map",
    "movingai/Berlin_0_256.map",
    "movingai/battleground.map",
    "movingai/den520d.map",
    "movingai/maze512-1-0.map",
    "movingai/random512-10-0.map",
    "image/gen_20x20.png",
    "image/mp_braid2k.png",
    "image/mp_perfect2k.png",
]

each_job = pytest.mark.parametrize("job", SEARCHES)


def random_questions(job, walls, pairs):
    """Routes between that many random pairs, or fields from a quarter as many cells."""
    if job == "field":
        return [(walls, source) for source in workloads.connected_cells(walls, pairs // 4)]
    return [(walls, *pair) for pair in workloads.connected_pairs(walls, pairs)]


@pytest.mark.parametrize("name", workloads.FAMILIES)
@pytest.mark.parametrize("side", [1001, 4001])
@each_job
def test_family(versus_each, size, job, side, name):
    pairs, rounds = (16, 5) if side == 1001 else (4, 2)
    questions = random_questions(job, workloads.family(name, size(side)), pairs)
    versus_each(*SEARCHES[job], questions, target=FAMILY_TARGETS[job, side], rounds=rounds, group=f"{job} {side}")


@pytest.mark.parametrize("path", REAL_MAPS)
@each_job
def test_real_map(versus_each, size, public_data, job, path):
    side = size(10_000, quick=256)
    walls = mazefast.load(public_data / path).walls[:side, :side].astype(np.uint8)
    versus_each(*SEARCHES[job], random_questions(job, walls, 8), target=REAL_TARGETS[job], group=job)


@pytest.mark.parametrize(("corridor", "wall"), [(2, 1), (2, 2), (3, 1), (3, 3), (4, 1), (4, 4)])
@pytest.mark.parametrize("name", ["backtracker", "kruskal", "braided"])
@each_job
def test_wide_corridors(versus_each, size, job, name, corridor, wall):
    walls = widened(workloads.family(name, size(1001) // (corridor + wall) * 2 - 1), corridor, wall)
    versus_each(*SEARCHES[job], random_questions(job, walls, 8), target=WIDE_TARGET, rounds=3, group=job)


@pytest.mark.skipif(thread_count(None) < 2, reason="this process may use only one core")
@pytest.mark.parametrize("name", workloads.FAMILIES)
def test_field_on_two_threads(versus, size, name):
    """Only the tile kernel shares its work, so a maze gains nothing, and must lose nothing."""
    walls = workloads.family(name, size(4001))
    (source,) = workloads.connected_cells(walls, 1)
    versus(
        lambda: mazefast.distances(walls, source, threads=2),
        lambda: mazefast.distances(walls, source),
        against="one thread",
        target=1.5 if name in ("random10", "rooms", "empty") else 0.95,
    )


@pytest.mark.parametrize("name", AWKWARD)
@each_job
def test_awkward(versus_each, size, job, name):
    walls, start, goal = AWKWARD[name](size(1001))
    question = (walls, start) if job == "field" else (walls, start, goal)
    target = HALF_MAZE_TARGET if name == "half-maze" else AWKWARD_TARGET
    versus_each(*SEARCHES[job], [question], target=target, group=job)


@pytest.mark.parametrize("name", workloads.FAMILIES)
@each_job
def test_small_call(versus_each, job, name):
    """At 21 x 21 the call is most of the time, and the baseline checks no argument and makes no Route."""
    versus_each(*SEARCHES[job], random_questions(job, workloads.family(name, 21), 64), target=1, group=job)


@pytest.mark.parametrize("name", workloads.FAMILIES)
@each_job
def test_peak_memory(footprint, size, job, name):
    """At most 8 bytes a cell, with the field; a route comes on top."""
    walls = workloads.family(name, size(1001, quick=257))
    question = random_questions(job, walls, 4)[0]
    ours, baseline = SEARCHES[job]
    tracemalloc.start()
    try:
        answer = ours(*question)
        peak = tracemalloc.get_traced_memory()[1] - (answer.cells.nbytes if job == "route" else 0)
    finally:
        tracemalloc.stop()
    assert np.array_equal(answer, baseline(*question))
    footprint((peak - (answer.nbytes if job == "field" else 0)) / walls.size)
    assert peak <= 8 * walls.size
