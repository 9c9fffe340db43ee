"""mazefast against the fastest installed library, by the contest of `mazefast bench`, which checks every answer."""

import pytest

from mazefast._bench import workloads
from mazefast._bench.contenders import OURS
from mazefast._bench.jobs import JOBS
from mazefast._bench.runner import Contest

TARGETS = {"field": 8, "route": 8}  # on any family; for the other jobs it is 1


@pytest.fixture(scope="module")
def contest():
    with Contest(brief=True) as contest:
        contest.enter([], [])
        yield contest


def checked_trial(contest, job, name, side):
    if job not in contest.jobs:
        pytest.skip(f'pip install "mazefast[{JOBS[job].extra}]"')
    trial = contest.trial(job, name, workloads.family(name, side))
    assert trial.results[OURS].status == "ok"
    assert [result for result in trial.results.values() if result.status in ("wrong", "failed")] == []
    return trial


@pytest.mark.parametrize("name", workloads.FAMILIES)
@pytest.mark.parametrize("job", JOBS)
def test_fastest_library(contest, record_trial, size, job, name):
    record_trial(checked_trial(contest, job, name, size(1001, quick=21)), TARGETS.get(job, 1), in_chart=True)


@pytest.mark.parametrize("job", ["weighted", "weighted-route"])
def test_small_grid(contest, record_trial, job):
    """At 21 x 21, checking the arguments and choosing a kernel take most of the time."""
    record_trial(checked_trial(contest, job, "random10", 21), 1)
