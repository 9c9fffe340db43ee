"""`mazefast bench`: compare mazefast with other solvers, on generated or given maps."""

import argparse
import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple, TextIO, TypeVar

import numpy as np

from .._base.atomic import replacing
from .._base.checks import check_size
from .._base.errors import MazeError
from .._base.types import WallBytes
from .._batch.walk import Walk
from .._bench import memory, record, tables, workloads
from .._bench.jobs import JOBS
from .._bench.results import Trial, by_job
from .._bench.runner import Contest
from .files import add_reading_flags, read_maze
from .paths import InputPath, OutputPath, add_force_flag
from .terminal import SOLVED, console, printable, progress, say

EXAMPLE = """\
mazefast bench --job field,route --plot speed.png
mazefast bench --job weighted-route,volume --family random30
mazefast bench --size 101,1001 --family rooms --memory --json speed.json
mazefast bench maps/ --solver my_module:find_route"""

Value = TypeVar("Value")

_DEFAULT_SIDE = 1001
_PLOT_FORMATS = "png", "svg", "pdf"


class _Grid(NamedTuple):
    name: str
    make: Callable[[], WallBytes]


def configure(parser: argparse.ArgumentParser) -> None:
    def add_list(flag: str, read: Callable[[str], object], metavar: str, help: str) -> None:
        parser.add_argument(flag, action="extend", default=[], type=_each(read), metavar=metavar, help=help)

    parser.add_argument(
        "paths", nargs="*", type=InputPath, metavar="PATH", help="maze files and folders, in place of generated grids"
    )
    add_list("--size", _side, "N,...", f"generate N x N grids (default: {_DEFAULT_SIDE})")
    add_list("--family", _one_of(workloads.FAMILIES), "NAME,...", f"{', '.join(workloads.FAMILIES)} (default: all)")
    add_list("--job", _one_of(JOBS), "JOB,...", f"{', '.join(JOBS)} (default: all, or those of --solver)")
    add_list(
        "--solver",
        _solver,
        "MODULE:FUNCTION",
        "enter your own function: f(walls, start, goal) gives a route's (row, col) cells, f(walls, start) a field, "
        "f(walls) the labels of the components, and a last parameter `costs` makes a field or route weighted; "
        "with one --job, it does that job",
    )
    parser.add_argument("--memory", action="store_true", help="measure peak memory too")
    parser.add_argument(
        "--json", type=OutputPath, metavar="OUT", help="write every figure, with the CPU and the versions"
    )
    parser.add_argument("--plot", type=OutputPath, metavar="OUT", help="draw a chart: .png, .svg or .pdf")
    add_reading_flags(parser)
    add_force_flag(parser)


def _each(read: Callable[[str], Value]) -> Callable[[str], list[Value]]:
    return lambda text: [read(word.strip()) for word in text.split(",")]


def _side(word: str) -> int:
    if not (word.isdecimal() and len(word) < 10 and int(word)):
        raise argparse.ArgumentTypeError(f"expected the side of a grid, such as 1001, not {word!r}")
    return int(word)


def _one_of(names: Collection[str]) -> Callable[[str], str]:
    def read(word: str) -> str:
        if word not in names:
            raise argparse.ArgumentTypeError(f"{word!r} is not one of {', '.join(names)}")
        return word

    return read


def _solver(word: str) -> str:
    if not all(word.rpartition(":")):
        raise argparse.ArgumentTypeError(f"expected MODULE:FUNCTION, not {word!r}")
    return word


def run(args: argparse.Namespace) -> int:
    plot_format = None if args.plot is None else _plot_format(args.plot)
    if args.memory and not memory.MEASURABLE:
        raise MazeError("--memory needs Linux or macOS")
    grids = [*_generated(args), *_files(args)]
    with ExitStack() as outputs:
        # Opened first, so that a bad path is refused before minutes of work.
        json_file = None if args.json in (None, "-") else outputs.enter_context(replacing(args.json))
        plot_file = None if args.plot is None else outputs.enter_context(replacing(args.plot))
        with Contest() as contest:
            contest.enter(_unique(args.job), _unique(args.solver))
            for name, reason in contest.skipped.items():
                say(f"mazefast: skipping {name}: {reason}")
            trials = _run_trials(contest, grids, args)
        if not trials:
            raise MazeError("none of the files could be used")
        _print_summary(trials, _table_stream(args))
        if args.json is not None:
            (json_file or sys.stdout.buffer).write(record.as_json(trials, contest.skipped).encode())
        if plot_file and plot_format:
            from .._bench import chart

            plot_file.write(chart.draw(trials, plot_format, printable))
    return SOLVED


def _plot_format(target: str) -> str:
    suffix = os.path.splitext(target)[1][1:].lower()
    if suffix not in _PLOT_FORMATS:
        raise MazeError(f"--plot writes a .png, .svg or .pdf file, not {target!r}")
    if not find_spec("matplotlib"):
        raise MazeError("--plot needs matplotlib: pip install matplotlib")
    return suffix


def _unique(values: list[Value]) -> list[Value]:
    return list(dict.fromkeys(values))


def _generated(args: argparse.Namespace) -> Iterator[_Grid]:
    if args.size or args.family or not args.paths:
        for side in _unique(args.size) or [_DEFAULT_SIDE]:
            check_size(side, side)
            for name in _unique(args.family) or workloads.FAMILIES:
                yield _Grid(name, partial(workloads.family, name, side))


def _files(args: argparse.Namespace) -> list[_Grid]:
    """A file that was named is read now, so that a bad one stops the run at once. One in a folder waits its turn."""

    def read(path: str) -> WallBytes:
        maze = read_maze(path, args)
        if maze._hexagonal:
            raise MazeError(f"{path}: the map's cells are hexagons, and the jobs take their walls from squares")
        if maze.walls.all():
            raise MazeError(f"{path}: the maze has no open cell")
        return maze.walls.astype(np.uint8)

    paths = [file.path for file in Walk(_unique(args.paths), dash_is_stdin=True)]
    if args.paths and not paths:
        raise MazeError(f"found no maze files in {', '.join(args.paths)}")
    for path in paths:
        args.guard.reads(path)
    named = set(args.paths)
    return [_Grid(path, read(path).copy if path in named else partial(read, path)) for path in paths]


def _run_trials(contest: Contest, grids: list[_Grid], args: argparse.Namespace) -> list[Trial]:
    trials = []
    with progress("trials", len(grids) * len(contest.jobs)) as advance:
        for grid in grids:
            try:
                walls = grid.make()
            except (MazeError, OSError) as error:
                reason = str(getattr(error, "strerror", None) or error)
                say(f"mazefast: skipping {reason if reason.startswith(grid.name) else f'{grid.name}: {reason}'}")
                advance(len(contest.jobs))
                continue
            for job in contest.jobs:
                trials.append(trial := contest.trial(job, grid.name, walls, memory=args.memory))
                title, table = printable(tables.trial_title(trial)), tables.trial_table(trial, printable)
                console(_table_stream(args)).print(title, table, "", sep="\n")
                advance(1)
    return trials


def _table_stream(args: argparse.Namespace) -> TextIO:
    """Ask each time: the progress bar swaps the streams for its own."""
    return sys.stderr if args.json == "-" else sys.stdout


def _print_summary(trials: list[Trial], out: TextIO) -> None:
    screen = console(out)
    for group in by_job(trials).values():
        screen.print(tables.summary_title(group), style="bold")
        screen.print(tables.summary_table(group, printable))
        if lines := tables.verdict_lines(group):
            screen.print(*map(printable, lines), "", sep="\n")
    if len(by_job(trials)) > 1:
        screen.print("All jobs, in geomean over the grids", style="bold")
        screen.print(tables.overview_table(trials))
    screen.print(f"A ratio is the other's time over mazefast's. One thread of {record.cpu_name()}.")
