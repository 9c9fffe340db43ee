"""`mazefast scen`: solve the problems of Moving AI scenario files, and compare with their published lengths."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache, partial
from typing import BinaryIO, NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from .._atomic import replacing
from .._batch.rows import csv_path
from .._checks import whole_number
from .._errors import MazeError
from .._scenarios.reader import Problems, read_problems
from .._scenarios.run import mismatched, solve_problems
from .._threads import thread_count
from .files import add_reading_flags, read_maze
from .terminal import BAD_INPUT, NO_ROUTE, SOLVED, printable, progress, say

EXAMPLE = """\
mazefast scen arena.map.scen
mazefast scen benchmarks/ -o lengths.csv"""

_SUFFIXES = ".scen", ".scen.gz"
_HEADER = b"path,line,bucket,map,start_row,start_col,goal_row,goal_col,expected,found,match\n"
_MISMATCHES_SHOWN = 5  # for each file


class _Outcome(NamedTuple):
    path: str
    problems: Problems
    found: NDArray[np.float64]
    wrong: NDArray[np.bool_]
    seconds: float


class _Table:
    """A line for each file as it is done, and their total."""

    def __init__(self, paths: list[str], stream: TextIO):
        self._stream, self._width = stream, max(len(printable(path)) for path in ["total", *paths])
        self.files, self.problems, self.mismatches, self._seconds = 0, 0, 0, 0.0

    def add(self, outcome: _Outcome) -> None:
        if not self.files:
            self._print("file", "problems", "mismatches", "ms/query")
        problems, mismatches = len(outcome.found), int(outcome.wrong.sum())
        self._print_counts(outcome.path, problems, mismatches, outcome.seconds)
        self.files += 1
        self.problems += problems
        self.mismatches += mismatches
        self._seconds += outcome.seconds

    def finish(self) -> None:
        if self.files > 1:
            self._print_counts("total", self.problems, self.mismatches, self._seconds)

    def _print_counts(self, name: str, problems: int, mismatches: int, seconds: float) -> None:
        self._print(name, str(problems), str(mismatches), f"{1000 * seconds / problems:.4f}" if problems else "-")

    def _print(self, name: str, problems: str, mismatches: str, time: str) -> None:
        print(f"{printable(name):{self._width}}  {problems:>8}  {mismatches:>10}  {time:>8}", file=self._stream)
        self._stream.flush()


class _NothingRan(Exception):
    """Leaves an older results file as it was."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="FILE", help="a .scen file, a directory to search for them, or - for stdin")
    add("--map", metavar="FILE", help="the map, in place of those that the lines name")
    add("-j", dest="threads", type=int, metavar="N", help="threads (default: one for each core)")
    add("-o", dest="output", metavar="OUT", help="write a CSV row for each problem; - is stdout")
    add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    threads = thread_count(None) if args.threads is None else whole_number(args.threads, "-j", 1)
    paths = [file for path in args.paths for file in _scenario_files(path)]
    _check_names(args, paths)
    table = _Table(paths, sys.stderr if args.output == "-" else sys.stdout)
    try:
        with _open_output(args.output) as output:
            for outcome in _outcomes(paths, args, threads):
                if output is not None:
                    output.write(_HEADER * (not table.files) + _csv_rows(outcome))
                table.add(outcome)
                _say_mismatches(outcome)
            if not table.files:
                raise _NothingRan
    except _NothingRan:
        return BAD_INPUT
    table.finish()
    return BAD_INPUT if table.files < len(paths) else NO_ROUTE if table.mismatches else SOLVED


def _scenario_files(path: str) -> list[str]:
    if path == "-" or not os.path.isdir(path):
        return [path]

    def refuse(error: OSError) -> None:
        raise error

    files = []
    for folder, folders, names in os.walk(path, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        wanted = (name for name in names if name.lower().endswith(_SUFFIXES) and not name.startswith("."))
        files += [os.path.join(folder, name) for name in sorted(wanted)]
    if not files:
        raise MazeError(f"{path}: found no .scen files")
    return files


def _check_names(args: argparse.Namespace, paths: list[str]) -> None:
    inputs = paths if args.map is None else [*paths, args.map]
    if "" in (*inputs, args.output):
        raise MazeError("a file's name is empty")
    if "-" in paths and sys.stdin is None:
        raise MazeError("stdin is closed")
    if inputs.count("-") > 1:
        raise MazeError("stdin can be read only once")
    if args.output not in (None, "-") and os.path.isfile(args.output):
        is_input = any(os.path.exists(path) and os.path.samefile(path, args.output) for path in inputs)
        if is_input or args.output.lower().endswith((".map", ".map.gz", *_SUFFIXES)):
            raise MazeError(f"{args.output}: the results would replace a map or a scenario file")


def _open_output(output: str | None) -> AbstractContextManager[BinaryIO | None]:
    if output is None:
        return nullcontext()
    return nullcontext(sys.stdout.buffer) if output == "-" else replacing(output)


def _outcomes(paths: list[str], args: argparse.Namespace, threads: int) -> Iterator[_Outcome]:
    """The outcome of each file that can be run. What is wrong with any other goes to stderr."""
    load_map = lru_cache(1)(partial(read_maze, args=args))  # files that share a map sort together
    maze = None if args.map is None else load_map(args.map)
    for path in paths:
        try:
            problems = read_problems(sys.stdin.buffer, "<stdin>") if path == "-" else read_problems(path, path)
            with progress("problems", len(problems.maps)) as advance:
                found, seconds = solve_problems(problems, maze, load_map, threads, advance)
        except MazeError as error:
            say(f"mazefast: {error}")
        except OSError as error:
            say(f"mazefast: {error.filename or path}: {error.strerror or error}")
        else:
            yield _Outcome(path, problems, found, mismatched(problems.expected, found), seconds)


def _say_mismatches(outcome: _Outcome) -> None:
    problems, items = outcome.problems, np.flatnonzero(outcome.wrong)
    for item in items[:_MISMATCHES_SHOWN]:
        start, goal = tuple(problems.starts[item].tolist()), tuple(problems.goals[item].tolist())
        found = f"{outcome.found[item]:.5f}" if outcome.found[item] >= 0 else "no route, or an endpoint on a wall"
        say(
            f"{problems.path}, line {problems.lines[item]}: {start} to {goal}: "
            f"expected {problems.expected[item]:.5f}, found {found}"
        )
    if len(items) > _MISMATCHES_SHOWN:
        say(f"{problems.path}: and {len(items) - _MISMATCHES_SHOWN} more; -o lists them all")


def _csv_rows(outcome: _Outcome) -> bytes:
    problems = outcome.problems
    names = {name: csv_path(name) for name in {outcome.path, *problems.maps}}
    columns = (
        [names[outcome.path]] * len(problems.maps),
        problems.lines.tolist(),
        problems.buckets.tolist(),
        [names[name] for name in problems.maps],
        *problems.starts.T.tolist(),
        *problems.goals.T.tolist(),
        problems.expected.tolist(),
        outcome.found.tolist(),
        np.where(outcome.wrong, "false", "true").tolist(),
    )
    return "".join(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=True)).encode()
