"""Runs seeded random grids through the kernels, on each build, against a compiled textbook search.

    python -m tests.differential.run --grids 10000000 -j 2

The grids come in stacks, and a stack's number decides all about it: `--first N --grids 1` runs stack N again.
"""

import argparse
import faulthandler
import itertools
import sys
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from mazefast._native import tuned
from tests.differential.checks import CHECKS, each
from tests.differential.samples import draw, pick
from tests.engine.forcing import choices_for, forcing

SHARES = np.array([check[-1] for check in CHECKS])
STACKS_BETWEEN_REPORTS = 500


def draw_kernel(rng, sample):
    """One that accepts the first grid. Half the time the choice is left to the plan."""
    grid, _, rules = next(each(sample))
    return None if rng.random() < 0.5 else pick(rng, choices_for(grid, **rules))


def run_stack(number, kind=None):
    """The check's name, how many grids it ran, and a report of its failure or None."""
    rng = np.random.default_rng(number)
    prepare, axes, ground, _ = kind or CHECKS[rng.choice(len(CHECKS), p=SHARES / SHARES.sum())]
    kernel = draw_kernel(rng, sample := draw(rng, axes, ground))
    name, check, answers = f"{prepare.__name__}, {axes}-D, {ground}", prepare(rng, sample), []
    for path in tuned.PATHS:
        try:
            with forcing(kernel, path):
                answers.append(check())
            assert all(map(np.array_equal, answers[0], answers[-1])), "the builds give different answers"
        except Exception:
            about = f"stack {number}: {name}, {sample.walls.shape}, {sample.moves}, {path}, {kernel}"
            return name, len(sample.walls), f"{about}\n{traceback.format_exc(limit=-2)}"
    return name, len(sample.walls), None


def main(words=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--grids", type=int, default=100_000, help="run at least this many (default %(default)s)")
    parser.add_argument("--first", type=int, default=0, help="the number of the first stack")
    parser.add_argument("-j", type=int, help="processes; by default one for each core")
    options = parser.parse_args(words)
    counts, failures, began = Counter(), 0, time.monotonic()
    with ProcessPoolExecutor(options.j, initializer=faulthandler.enable) as pool:
        for first in itertools.count(options.first, STACKS_BETWEEN_REPORTS):
            for name, grids, report in pool.map(run_stack, range(first, first + STACKS_BETWEEN_REPORTS)):
                counts[name] += grids
                if report:
                    failures += 1
                    print(report, flush=True)
                if counts.total() >= options.grids:
                    pool.shutdown(cancel_futures=True)
                    print(*(f"{count:>12,}  {name}" for name, count in sorted(counts.items())), sep="\n")
                    print(f"{counts.total():>12,}  grids on {' and '.join(tuned.PATHS)}; {failures} stacks failed")
                    return int(failures > 0)
            seconds = time.monotonic() - began
            print(
                f"{counts.total():,} grids in {seconds:.0f} s; next stack {first + STACKS_BETWEEN_REPORTS}", flush=True
            )


if __name__ == "__main__":
    sys.exit(main())
