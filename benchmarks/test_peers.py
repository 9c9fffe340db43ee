"""mazefast against each installed library, with the calls, questions and checks of `mazefast bench`."""

import pytest

from mazefast._bench import workloads
from mazefast._bench.contenders import CONTENDERS, OURS, timed_calls
from mazefast._bench.jobs import JOBS

TARGETS = {"field": 8, "route": 8}  # on any family, against any library
MATCHES = [
    (job, peer) for job in JOBS for peer, one in CONTENDERS.items() if one.kind == "library" and job in one.calls
]


@pytest.mark.parametrize("name", workloads.FAMILIES)
@pytest.mark.parametrize(("job", "peer"), MATCHES)
def test_peer(versus_each, size, job, peer, name):
    for module in CONTENDERS[peer].modules:
        pytest.importorskip(module, reason=f"pip install {CONTENDERS[peer].package}")
    pytest.importorskip(JOBS[job].extra or "mazefast")
    CONTENDERS[peer].prepare()
    questions = JOBS[job].ask(workloads.family(name, size(1001, quick=21)))

    def both_right(item, *answers):
        for answer in answers:
            JOBS[job].check(questions[item], answer)
        return True

    ours, theirs = (timed_calls(CONTENDERS[who].calls[job], job, questions) for who in (OURS, peer))
    versus_each(
        lambda item: ours[item](),
        lambda item: theirs[item](),
        [(item,) for item in range(len(questions))],
        check=both_right,
        against=peer,
        target=TARGETS.get(job, 1),
        rounds=3,
        group=f"{job} {peer}",
    )
