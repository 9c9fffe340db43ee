"""What a run found, and the ratios that follow from it. A ratio is another's time over mazefast's."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from statistics import geometric_mean, median

from .contenders import OURS, Kind


@dataclass
class Result:
    """One contender in one trial. It has `turns` only while its status is "ok"."""

    contender: str
    kind: Kind
    status: str = "ok"
    message: str | None = None
    turns: list[float] = field(default_factory=list)  # seconds a question
    peak_bytes: int | None = None

    @property
    def seconds(self) -> float | None:
        return min(self.turns, default=None)

    @property
    def spread(self) -> float | None:
        """How far the median turn lies above the best, as a share of the best."""
        return median(self.turns) / min(self.turns) - 1 if len(self.turns) > 1 else None


@dataclass
class Trial:
    """One job on one grid."""

    job: str
    workload: str
    shape: tuple[int, ...]
    questions: int
    results: dict[str, Result]

    def ratio(self, contender: str | None) -> float | None:
        ours = self.results[OURS].seconds
        theirs = self.results[contender].seconds if contender in self.results else None
        return theirs / ours if ours and theirs else None

    @property
    def fastest_library(self) -> str | None:
        times = {name: min(r.turns) for name, r in self.results.items() if r.kind == "library" and r.turns}
        return min(times, key=times.__getitem__, default=None)

    @property
    def lead(self) -> float | None:
        """The ratio against the fastest library."""
        return self.ratio(self.fastest_library)

    @property
    def lost_to(self) -> list[str]:
        """Everyone who beat mazefast, baselines and users' solvers included."""
        ours = self.results[OURS].seconds or float("inf")
        return [name for name, result in self.results.items() if result.turns and min(result.turns) < ours]


def by_job(trials: Iterable[Trial]) -> dict[str, list[Trial]]:
    groups: dict[str, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(trial.job, []).append(trial)
    return groups


def over_all(ratios: Iterable[float | None], how: Callable[[list[float]], float] = geometric_mean) -> float | None:
    """The geomean, or another summary, of the ratios that exist."""
    known = [ratio for ratio in ratios if ratio is not None]
    return how(known) if known else None


def fastest_libraries(trials: list[Trial]) -> list[str]:
    """Those that were the fastest on some grid, the most frequent first."""
    return [name for name, _ in Counter(trial.fastest_library for trial in trials).most_common() if name]


def common_size(trials: list[Trial]) -> str | None:
    """The size of the grids in words, if all have the same."""
    sizes = {size_of(trial) for trial in trials}
    return sizes.pop() if len(sizes) == 1 else None


def labels(trials: list[Trial]) -> list[str]:
    """The grids' names without a folder that all share, and with their sizes where those differ."""
    folder = trials[0].workload
    while not all(trial.workload.startswith(folder) for trial in trials):
        folder = folder[:-1]
    folder = folder[: folder.rfind(os.sep) + 1]
    one_size = common_size(trials)
    return [trial.workload.removeprefix(folder) + ("" if one_size else f" ({size_of(trial)})") for trial in trials]


def size_of(trial: Trial) -> str:
    return " x ".join(map(str, trial.shape))
