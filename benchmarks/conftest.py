"""One way to write a benchmark: ours beside a baseline, taking turns, the answer checked, the ratio printed at the end.

    @pytest.mark.parametrize("name", workloads.FAMILIES)
    def test_field(versus, size, name):
        walls = workloads.family(name, size(1001))
        (start,) = workloads.connected_cells(walls, 1)
        versus(lambda: mazefast.distances(walls, start), lambda: textbook.field(walls, start), target=3)

`pytest benchmarks` measures. `pytest benchmarks --quick` runs each case once at a small size, to check the answers.
`pytest benchmarks --tables` runs the cases that tables.py names, and prints the tables of docs/performance.md.
"""

import platform
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from benchmarks import figures
from benchmarks.figures import Comparison
from benchmarks.tables import TABLES
from mazefast._bench import record, timing
from mazefast._bench.contenders import OURS
from tests.conftest import public_data as public_data

QUICK_SIDE = 65

FIGURES = pytest.StashKey[dict[str, Comparison | float]]()  # by the name of the test; a float is bytes a cell
NOTES = pytest.StashKey[list[str]]()
TRIALS = pytest.StashKey[list]()


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run at a small size, and untimed unless for --tables")
    parser.addoption(
        "--tables",
        nargs="?",
        const=list(TABLES),
        type=lambda names: names.split(","),
        metavar="NAME,...",
        help=f"run only what these tables need, and print them as Markdown: {', '.join(TABLES)} (default: all)",
    )
    parser.addoption("--page", type=Path, help="also put the tables in this page, and the chart in images/ beside it")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    for name in set(config.option.tables or ()) - TABLES.keys():
        raise pytest.UsageError(f"--tables takes {', '.join(TABLES)}, not {name!r}")
    if config.option.page and not (config.option.tables and config.option.page.is_file()):
        raise pytest.UsageError("--page needs --tables, and a file that exists")
    config.stash[FIGURES], config.stash[NOTES], config.stash[TRIALS] = {}, [], []
    config.option.benchmark_disable |= config.option.quick and not config.option.tables
    config.option.benchmark_quiet |= bool(config.option.tables)
    timing.warm_allocator()


def name_of(test):
    return f"{test.path.name}::{test.name}"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Any run of whole files also checks that the tables name benchmarks that exist."""
    files = set() if any("::" in path for path in config.args) else {item.path.name for item in items}
    wanted = set()
    for table, rows in TABLES.items():
        for row in rows:
            tests = {item for item in items if item.path.name == row.file and row.case_of(name_of(item)) is not None}
            if not tests and row.file in files:
                raise pytest.UsageError(f"benchmarks/tables.py names {row.tests}, which matches no benchmark")
            wanted |= tests if table in (config.option.tables or ()) else set()
    if config.option.tables:
        items[:] = [item for item in items if item in wanted]


@pytest.fixture(scope="session")
def size(request):
    """`size(1001)` is 1001, and a small odd side under --quick. `size(100_000, quick=50)` names the small value."""
    return lambda full, quick=QUICK_SIDE: min(full, quick) if request.config.option.quick else full


@pytest.fixture
def note(request):
    """`note("5.2 bytes a cell")` prints a figure that is no ratio of times, after the ratios."""
    return lambda text: request.config.stash[NOTES].append(f"{name_of(request.node)}: {text}")


@pytest.fixture
def footprint(request, note):
    """Records the bytes a cell that a call takes beside its inputs and its result."""

    def keep(bytes_a_cell):
        request.config.stash[FIGURES][name_of(request.node)] = bytes_a_cell
        note(f"{bytes_a_cell:.1f} bytes a cell")

    return keep


@pytest.fixture
def record_trial(request):
    """Records a trial of `mazefast bench`, against its fastest library if any is installed."""

    def keep(trial, target, in_chart=False):
        if not trial.fastest_library:
            return
        ours, theirs = (trial.results[name].seconds for name in (OURS, trial.fastest_library))
        group = f"{request.node.path.name}::{request.node.originalname} {trial.job}"
        request.config.stash[FIGURES][name_of(request.node)] = Comparison(
            group, ours, theirs, trial.fastest_library, target
        )
        request.config.stash[TRIALS] += [trial] * in_chart

    return keep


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
        result = Comparison(
            benchmark.group, benchmark.stats.stats.min / calls, min(turns[:rounds]) * scale / calls, against, target
        )
        benchmark.extra_info.update(against=against, baseline_seconds=result.baseline, ratio=result.ratio)
        request.config.stash[FIGURES][name_of(request.node)] = result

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
    if config.option.tables:
        write_tables(terminalreporter, config)
    elif not config.option.quick:
        write_summary(terminalreporter, config)


def write_summary(terminal, config):
    groups = defaultdict(dict)
    for test, figure in config.stash[FIGURES].items():
        if isinstance(figure, Comparison):
            groups[figure.group][test.partition("[")[2].removesuffix("]")] = figure
    for group, cases in groups.items():
        terminal.section(group, "-")
        for line, missed in figures.summary(cases):
            terminal.write_line(line, red=missed)
    for line in config.stash[NOTES]:
        terminal.write_line(line)


def write_tables(terminal, config):
    machine, trials, page = record.machine(), config.stash[TRIALS], config.option.page
    versions = ", ".join(map(" ".join, record.versions(trials).items()))
    texts = {name: figures.markdown(TABLES[name], config.stash[FIGURES]) for name in config.option.tables}
    if trials:  # since only then are the libraries' versions known
        where = "The machine has {cores} cores of an {cpu}, and runs the `{kernels}` kernels".format(**machine)
        texts = {"machine": f"{where} under {platform.system()}. The versions are {versions}."} | texts
    for name, text in texts.items():
        terminal.write_line(f"\n<!-- {name} -->\n\n{text}\n\n<!-- end -->")
        if page:
            page.write_text(figures.filled(page.read_text("utf-8"), name, text), "utf-8")
    if page and trials:
        from mazefast._bench import chart

        (page.parent / "images" / "speed.png").write_bytes(chart.draw(trials, "png", str))
