"""One way to write a benchmark: ours beside a baseline, taking turns, the answer checked, the ratio printed at the end.

    @pytest.mark.parametrize("name", workloads.FAMILIES)
    def test_field(versus, size, name):
        walls = workloads.family(name, size(1001))
        (start,) = workloads.connected_cells(walls, 1)
        versus(lambda: mazefast.distances(walls, start), lambda: textbook.field(walls, start), target=3)

`pytest benchmarks` measures. `pytest benchmarks --quick` runs each case once at a small size, to check the answers.
"""

import time
from collections import defaultdict
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
import pytest

from mazefast._bench import timing
from tests.conftest import public_data as public_data

QUICK_SIDE = 65


class Comparison(NamedTuple):
    case: str
    ours: float
    baseline: float
    against: str
    target: float | None

    @property
    def ratio(self):
        return self.baseline / self.ours


COMPARISONS = pytest.StashKey[dict[str, list[Comparison]]]()
NOTES = pytest.StashKey[list[str]]()


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run each benchmark once, at a small size, untimed")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    config.stash[COMPARISONS], config.stash[NOTES] = defaultdict(list), []
    config.option.benchmark_disable |= config.option.quick
    timing.warm_allocator()


@pytest.fixture(scope="session")
def size(request):
    """`size(1001)` is 1001, and a small odd side under --quick. `size(100_000, quick=50)` names the small value."""
    return lambda full, quick=QUICK_SIDE: min(full, quick) if request.config.option.quick else full


@pytest.fixture
def note(request):
    """`note("5.2 bytes a cell")` prints a figure that is no ratio of times, after the ratios."""
    return lambda text: request.config.stash[NOTES].append(f"{request.node.path.name}::{request.node.name}: {text}")


def seconds_per_call(call, repeats=1):
    began = time.perf_counter()
    for _ in range(repeats):
        call()
    return (time.perf_counter() - began) / repeats


def same(ours, baseline):
    """Whether two answers are equal: arrays, Routes, None, or lists of those."""
    if isinstance(ours, list) and isinstance(baseline, list):
        return len(ours) == len(baseline) and all(map(same, ours, baseline))
    return np.array_equal(ours, baseline)


@pytest.fixture
def versus(benchmark, request):
    """Times `ours()` and `baseline()` in turns, once a test, and records the ratio of their best times.

    check    takes the two answers, ours first, and returns whether ours is right
    against  the baseline's name
    target   the least ratio wanted; a miss is marked in the summary and fails nothing, as clocks are noisy
    scale    multiplies the baseline's time, where that does only a sample of our work
    calls    how many questions `ours()` answers, so that the summary gives the time of one
    group    cases of one test that share this are averaged together
    """

    def compare(ours, baseline, *, check=same, against="textbook C", target=None, scale=1, rounds=5, group="", calls=1):
        assert check(ours(), baseline()), f"the answer is wrong, by comparison with {against}"
        if benchmark.disabled:
            benchmark(lambda: None)
            return
        our_repeats, repeats = (timing.repeats_for(seconds_per_call(call)) for call in (ours, baseline))
        turns = []
        benchmark.group = f"{request.node.path.name}::{request.node.originalname} {group}".strip()

        def our_call():
            ours()  # not returned: both sides free their answer inside the timing

        benchmark.pedantic(
            our_call,
            teardown=lambda: turns.append(seconds_per_call(baseline, repeats)),
            rounds=rounds,
            iterations=our_repeats,
        )
        case = request.node.name.partition("[")[2].removesuffix("]")
        result = Comparison(
            case, benchmark.stats.stats.min / calls, min(turns[:rounds]) * scale / calls, against, target
        )
        benchmark.extra_info.update(against=against, baseline_seconds=result.baseline, ratio=result.ratio)
        request.config.stash[COMPARISONS][benchmark.group].append(result)

    return compare


@pytest.fixture
def versus_each(versus):
    """`versus` for two functions and a list of argument tuples. Each answer is checked, and dropped before the next.

    `check` takes the question's place in the list before the two answers.
    """

    def compare(ours, baseline, questions, *, check=lambda _, *answers: same(*answers), **options):
        def through(search):
            def run():
                for question in questions:
                    search(*question)

            return run

        def all_right(*_):
            return all(check(item, ours(*asked), baseline(*asked)) for item, asked in enumerate(questions))

        versus(through(ours), through(baseline), check=all_right, calls=len(questions), **options)

    return compare


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    if config.option.quick:
        return
    write = terminalreporter.write_line
    for group, results in config.stash[COMPARISONS].items():
        terminalreporter.section(group, "-")
        width = max(len("geomean"), *(len(result.case) for result in results))
        for result in results:
            missed = result.target is not None and result.ratio < result.target
            verdict = (
                ""
                if result.target is None
                else f"  ({'MISSED' if missed else 'target'} {timing.spell_ratio(result.target)})"
            )
            write(
                f"{result.case:{width}} {timing.spell_ratio(result.ratio):>9} {timing.spell_seconds(result.ours):>9}"
                f" against {timing.spell_seconds(result.baseline):>8} for {result.against}{verdict}",
                red=missed,
            )
        if len(results) > 1:
            mean = geometric_mean(result.ratio for result in results)
            write(f"{'geomean':{width}} {timing.spell_ratio(mean):>9}", bold=True)
    for line in config.stash[NOTES]:
        write(line)
