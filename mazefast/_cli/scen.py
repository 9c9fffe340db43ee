"""`mazefast scen`: solve the problems of Moving AI scenario files, and compare with their published lengths."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache, partial
from typing import BinaryIO

from .._base.atomic import replacing
from .._base.checks import whole_number
from .._base.errors import MazeError
from .._base.threads import thread_count
from .._batch.walk import Walk
from .._formats.guard import WouldReplace
from .._scenarios.maps import MapFile
from .._scenarios.reader import VOXEL_SUFFIXES, read_problems
from .._scenarios.solver import Outcome, Solver
from .files import add_reading_flags, reading_options
from .paths import add_force_flag
from .scen_output import Rows, Table, say_mismatches
from .terminal import BAD_INPUT, NO_ROUTE, SOLVED, progress, say

EXAMPLE = """\
mazefast scen arena.map.scen
mazefast scen benchmarks/ --index -o lengths.csv"""

_SUFFIXES = ".scen", ".scen.gz", *VOXEL_SUFFIXES
_MAP_SUFFIXES = ".map", ".map.gz", ".3dmap", ".3dmap.gz"


class _NothingRan(Exception):
    """Leaves an older results file as it was."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="FILE", help="a .scen or .3dscen file, a directory of them, or - for stdin")
    add("--map", metavar="FILE", help="the map, in place of those that the lines name")
    add("--index", action="store_true", help="build an Index of each map first, and time that apart from the queries")
    add("-j", dest="threads", type=int, metavar="N", help="threads (default: one for each core)")
    add("-o", dest="output", metavar="OUT", help="write a CSV row for each problem; - is stdout")
    add_reading_flags(parser)
    add_force_flag(parser)


def run(args: argparse.Namespace) -> int:
    threads = thread_count(None) if args.threads is None else whole_number(args.threads, "-j", 1)
    paths = [file for path in args.paths for file in _scenario_files(path)]
    _check_names(args, paths)
    table = Table(paths, sys.stderr if args.output == "-" else sys.stdout, with_build=args.index)
    try:
        with _open_output(args.output) as output:
            rows = output and Rows(output, with_layers=any(path.lower().endswith(VOXEL_SUFFIXES) for path in paths))
            for path, outcome in _outcomes(paths, _solver(args, threads)):
                if rows:
                    rows.add(path, outcome)
                table.add(path, outcome)
                say_mismatches(outcome)
            if not table.files:
                raise _NothingRan
    except _NothingRan:
        return BAD_INPUT
    table.finish()
    return BAD_INPUT if table.files < len(paths) else NO_ROUTE if table.mismatches else SOLVED


def _scenario_files(path: str) -> list[str]:
    if path == "-" or not os.path.isdir(path):
        return [path]
    if not (files := [file.path for file in Walk([path], suffixes=_SUFFIXES)]):
        raise MazeError(f"{path}: found no .scen files and no .3dscen files")
    return files


def _check_names(args: argparse.Namespace, paths: list[str]) -> None:
    inputs = paths if args.map is None else [*paths, args.map]
    if "" in (*inputs, args.output):
        raise MazeError("a file's name is empty")
    if "-" in inputs and sys.stdin is None:
        raise MazeError("stdin is closed")
    if inputs.count("-") > 1:
        raise MazeError("stdin can be read only once")
    if args.output is not None:
        is_slip = args.output.lower().endswith(_MAP_SUFFIXES + _SUFFIXES)  # as in `-o *.scen`
        args.guard.writes(args.output, named=not is_slip, why="and has the name of a map or a scenario file")
    for path in inputs:
        args.guard.reads(path)


def _open_output(output: str | None) -> AbstractContextManager[BinaryIO | None]:
    if output is None:
        return nullcontext()
    return nullcontext(sys.stdout.buffer) if output == "-" else replacing(output)


def _solver(args: argparse.Namespace, threads: int) -> Solver:
    @lru_cache(1)  # files that share a map sort together
    def open_map(path: str) -> MapFile:
        args.guard.reads(path)
        source, name = (sys.stdin.buffer, "<stdin>") if path == "-" else (path, path)
        return MapFile(source, name, **reading_options(args))

    solver = Solver(None if args.map is None else open_map(args.map), open_map, threads)
    if args.index:
        from .._index.index import Index

        solver.index_of = lru_cache(2)(partial(Index, diagonal=True))  # of a map's land and its water
    return solver


def _outcomes(paths: list[str], solver: Solver) -> Iterator[tuple[str, Outcome]]:
    """The outcome of each file that can be run. What is wrong with any other goes to stderr."""
    for path in paths:
        try:
            problems = read_problems(sys.stdin.buffer, "<stdin>") if path == "-" else read_problems(path, path)
            with progress("problems", len(problems.maps)) as advance:
                outcome = solver.solve(problems, advance)
        except WouldReplace:
            raise
        except MazeError as error:
            say(f"mazefast: {error}")
        except OSError as error:
            say(f"mazefast: {error.filename or path}: {error.strerror or error}")
        else:
            yield path, outcome
