"""One batch, from its paths to its results: what `mazefast batch` and `solve_files` share."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from .._base.advice import option
from .._base.errors import MazeError
from .._base.types import PathLike
from .dispatch import Dispatch, Results
from .job import Job
from .results_file import ResultsFile
from .walk import Input, Walk


class Batch:
    """Making one checks the arguments, and writes nothing. For the command, "-" is stdin, and stdout is an output."""

    def __init__(
        self,
        paths: Iterable[PathLike],
        job: Job,
        *,
        globs: Sequence[str],
        output: str | None,
        resume: bool,
        force: bool,
        is_command: bool = False,
    ):
        if resume and output is None:
            raise MazeError(
                f"{option('resume', True)} needs the results file to complete: {option('output', 'out.csv')}"
            )
        outputs = []
        for file in [1, 2] * is_command + [output] * bool(output):
            with suppress(OSError):
                outputs.append(os.stat(file))  # type: ignore[arg-type]
        self._job = job
        self.walk = Walk(paths, globs=globs, mirror=job.mirror, outputs=outputs, dash_is_stdin=is_command)
        self.results_file = None if output is None else ResultsFile(output, job, self.walk, resume=resume, force=force)

    def results(
        self,
        files: Iterable[Input],
        dispatch: Dispatch,
        threads: int | None,
        skip: Callable[[int], None] = lambda _: None,
    ) -> Results:
        """Of `files`, which come from `walk`. `skip` counts those that keep the row of an earlier run."""
        for folder, _ in self._job.mirror.trees if self._job.mirror else ():
            os.makedirs(folder, exist_ok=True)
        solve = partial(dispatch, self._job, threads=threads)
        return self.results_file.complete(files, solve, skip) if self.results_file else solve(files)
