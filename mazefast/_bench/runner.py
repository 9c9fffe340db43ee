"""Runs the contenders against each other, one at a time and in turns, so that noise falls on all alike."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec

from .._base.errors import MazeError
from .._base.types import WallBytes
from . import timing
from .contenders import CONTENDERS, OURS
from .isolation import Dropped, Isolated
from .jobs import JOBS
from .results import Result, Trial

TURNS = 7
ENOUGH_SECONDS = 1.5  # a contender that has had this long in a trial gets no more turns
LEAST_BUDGET, BUDGET_PER_CELL = 5.0, 1e-7  # seconds for a turn, and more for each cell of each question


class Contest:
    """The contenders that can run here, ready for any number of trials. Leave its `with` block to end them.

    A `brief` one has no baselines, asks half of the questions, and gives each contender a quarter of the time.
    """

    def __init__(self, *, brief: bool = False) -> None:
        self._brief = brief
        self.jobs: list[str] = []
        self.skipped: dict[str, str] = {}  # the reason, by name
        self._entrants: list[Isolated] = []
        self._jobs_of: dict[str, list[str]] = {}

    def __enter__(self) -> "Contest":
        return self

    def __exit__(self, *exception: object) -> None:
        for entrant in self._entrants:
            entrant.stop()

    def enter(self, jobs: Sequence[str], solvers: Sequence[str]) -> None:
        """Start everyone. With no `jobs`, they are those of the users' `solvers`, or else all."""
        for name in solvers:
            try:
                (job,) = self._start(name, jobs)
            except Dropped as cause:
                raise MazeError(f"cannot use the solver {name}: {cause}") from None
            if jobs and job not in jobs:
                raise MazeError(f"the solver {name} takes the arguments of --job {job}, which was not asked for")
        lacking = [name for name, job in JOBS.items() if job.extra and not find_spec(job.extra)]
        for job in set(jobs).intersection(lacking):
            raise MazeError(f'the job {job} needs an extra; pip install "mazefast[{JOBS[job].extra}]"')
        possible = [job for job in JOBS if job not in lacking]
        self.jobs = list(jobs) or [job for job in possible if not solvers or [job] in self._jobs_of.values()]
        for name, contender in CONTENDERS.items():
            if contender.calls.keys().isdisjoint(self.jobs) or (self._brief and contender.kind == "baseline"):
                continue
            if not all(find_spec(module.partition(".")[0]) for module in contender.modules):
                self.skipped[name] = f"not installed; pip install {contender.package}"
                continue
            try:
                self._start(name, self.jobs)
            except Dropped as cause:
                if name == OURS:
                    raise MazeError(f"cannot start a process to time mazefast in: {cause}") from None
                self.skipped[name] = f"it does not load: {cause}"
        self._entrants.sort(key=lambda entrant: entrant.name not in CONTENDERS)

    def _start(self, name: str, jobs: Sequence[str]) -> list[str]:
        self._entrants.append(entrant := Isolated(name, jobs))
        self._jobs_of[name] = entrant.start()
        return self._jobs_of[name]

    def trial(self, job: str, workload: str, walls: WallBytes, *, memory: bool = False) -> Trial:
        """Time and check everyone who does `job`."""
        questions, enough = JOBS[job].ask(walls), ENOUGH_SECONDS
        if self._brief:
            questions, enough = questions[::2], enough / 4
        budget = LEAST_BUDGET + BUDGET_PER_CELL * walls.size * len(questions)
        entries = {
            entrant: Result(entrant.name, CONTENDERS[entrant.name].kind if entrant.name in CONTENDERS else "solver")
            for entrant in self._entrants
            if job in self._jobs_of.get(entrant.name, ())
        }
        for entrant, result in entries.items():
            with _noting_failure(result):
                if memory:
                    entrant.start()
                entrant.call("pose", job, questions)
                if memory:
                    result.peak_bytes = entrant.call("peak", seconds=budget)
        for _ in range(TURNS):
            for entrant, result in entries.items():
                if result.status == "ok" and sum(result.turns) * len(questions) < enough:
                    repeats = timing.repeats_for(min(result.turns) * len(questions)) if result.turns else 1
                    with _noting_failure(result):
                        result.turns.append(entrant.call("turn", repeats, seconds=budget))
        shape = questions[0].arguments[0].shape
        return Trial(job, workload, shape, len(questions), {r.contender: r for r in entries.values()})


@contextmanager
def _noting_failure(result: Result) -> Iterator[None]:
    try:
        yield
    except Dropped as cause:
        result.status, result.message, result.turns, result.peak_bytes = cause.status, str(cause), [], None
