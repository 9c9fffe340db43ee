"""The plan: the one place that says which kernel takes a problem.

A job goes down the table, to each kernel that can do it and accepts the problem, until one does not give up. The last
row accepts everything and never gives up, so a new rule is right as soon as that one knows it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from .kernels.base import Kernel
from .kernels.general import General
from .kernels.jumps import JumpPoints
from .kernels.sweep import F64Sweep, U16Sweep
from .kernels.tree import Tree
from .kernels.unit import UnitSearch
from .kernels.volume import Beeline, Levels, TwoWay

PLAN: tuple[type[Kernel], ...] = (
    UnitSearch,  # a maze, straight steps that cost 1
    JumpPoints,  # routes: one layer, diagonal steps of √2 or 1, no costs
    Beeline,  # routes: a volume, straight steps that cost 1
    Tree,  # a maze without loops
    U16Sweep,  # steps that cost small whole numbers; in a volume, straight ones
    Levels,  # a volume, straight steps that cost 1
    TwoWay,  # routes: a volume, regular steps that all add something
    F64Sweep,  # all but turns; in a volume, no costs by direction
    General,  # anything
)

# What can be forced: "unit: corridors", say, or "general".
CHOICES = {
    f"{kernel.NAME}: {variant}" if variant else kernel.NAME: (kernel, variant)
    for kernel in PLAN
    for variant in kernel.VARIANTS or ("",)
}

Rows = dict[str, tuple[tuple[type[Kernel], str | None], ...]]  # for each job, the kernels that do it and their variants


def _by_job(*rows: tuple[type[Kernel], str | None]) -> Rows:
    jobs = "route", "field", "owners", "routes", "tables", "closest"
    return {job: tuple(row for row in rows if getattr(row[0], job) is not getattr(Kernel, job)) for job in jobs}


rows = _by_job(*((kernel, None) for kernel in PLAN))
is_forced = False


@contextmanager
def forced(choice: str | None) -> Iterator[None]:
    """For tests, while no search runs: new searches go to one of `CHOICES`, and else straight to the general one."""
    global rows, is_forced
    before = rows, is_forced
    if choice is not None:
        rows, is_forced = _by_job(CHOICES[choice], (General, None)), True
    try:
        yield
    finally:
        rows, is_forced = before
