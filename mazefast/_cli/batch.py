"""`mazefast batch`: a row for every maze in some directories and files."""

import argparse
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from itertools import chain, islice
from time import perf_counter

from .._base.checks import whole_number
from .._base.errors import MazeError
from .._batch.cluster import dask_cluster
from .._batch.dispatch import on_threads
from .._batch.flags_file import RunFlags
from .._batch.job import BAD_ENDPOINTS, INVALID, STATUSES, UNSOLVABLE, Job
from .._batch.mirror import Mirror, common_folder
from .._batch.results_file import ResultsFile, Tally
from .._batch.rows import CSV, DIALECTS
from .._batch.walk import FLAGS_SUFFIX, Input, Walk
from .batch_streams import Rows, Stream, Table
from .drawing import add_drawing_flags, tell_unused_flags
from .files import add_reading_flags, reading_options
from .search_flags import add_search_flags, moves_of
from .terminal import BAD_INPUT, INTERRUPTED, NO_ROUTE, SOLVED, progress, say

EXAMPLE = """\
mazefast batch mazes/
mazefast batch mazes/ -o results.csv --routes routes/
mazefast batch mazes/ -o results.csv --routes routes/ --resume"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a directory to walk, a maze file, or - for stdin")
    add("-j", dest="threads", type=int, metavar="N", help="threads (default: one for each core)")
    add("-o", dest="output", metavar="OUT", help="a .csv or .jsonl file (default: a table, or CSV in a pipe)")
    add("--resume", action="store_true", help="complete OUT: solve only the files that have no row in it")
    add("--force", action="store_true", help="replace OUT if it exists, unless --resume is given too")
    add("--glob", action="append", metavar="PATTERN", help="in directories, take only such names; may be repeated")
    add("--routes", metavar="DIR", help="write each route as DIR/.../NAME.json")
    add("--pictures", metavar="DIR", help="draw each maze as DIR/.../NAME.png, or NAME.html with --labels")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, which must see the same files")
    add_search_flags(parser)
    add_reading_flags(parser)
    add_drawing_flags(parser)


def run(args: argparse.Namespace) -> int:
    began = perf_counter()
    _check_flags(args)
    job = _job(args)
    walk = Walk(args.paths, globs=args.glob or (), mirror=job.mirror, outputs=_outputs(args), dash_is_stdin=True)
    count, longest_path = _survey(walk) if sys.stderr.isatty() or _shows_table(args) else (None, 0)
    files: Iterable[Input] = iter(walk)
    if not (first := list(islice(files, 1))):
        raise MazeError("found no maze files" + f"; {_passed_over(walk)}" * bool(walk.passed))
    files = chain(first, files)
    if args.pictures is None:
        tell_unused_flags(args, "--pictures DIR")

    tally, results_file = Tally(), None
    try:
        with ExitStack() as stack:
            # Before the results are touched, so that a wrong address does not cost them.
            dispatch = stack.enter_context(dask_cluster(args.scheduler, say)) if args.scheduler else on_threads
            for folder, _ in job.mirror.trees if job.mirror else ():
                os.makedirs(folder, exist_ok=True)
            if _is_stored(args.output):
                results_file = _open_results(args, job, tally, stack)
                files = results_file.remaining(files)
            earlier = tally.statuses.total()
            rows = results_file or _stream(args, longest_path, stack)
            advance = stack.enter_context(progress("files", count and max(count - earlier, 0)))
            if isinstance(rows, Stream):
                stack.enter_context(rows)  # to end first: its timer must not print while the bar swaps stdout back
            for result in stack.enter_context(closing(dispatch(job, files, args.threads))):
                rows.write(result)
                tally.add(result.status, result.message)
                advance(1)
    except KeyboardInterrupt:
        if not results_file:
            raise
        say(f"mazefast: interrupted; the same command with --resume completes {args.output}")
        return INTERRUPTED
    _sum_up(tally, earlier, walk, perf_counter() - began)
    if tally.statuses[INVALID] or tally.statuses[BAD_ENDPOINTS] or tally.lacking:
        return BAD_INPUT
    return NO_ROUTE if tally.statuses[UNSOLVABLE] else SOLVED


def _check_flags(args: argparse.Namespace) -> None:
    if args.threads is not None:
        whole_number(args.threads, "-j", 1)
    for name, value in (
        ("-o", args.output),
        ("--routes", args.routes),
        ("--pictures", args.pictures),
        ("--scheduler", args.scheduler),
    ):
        if value == "":
            raise MazeError(f"{name} needs a name")
    if not _is_stored(args.output):
        if args.resume:
            raise MazeError("--resume needs the results file to complete: -o results.csv")
    elif _suffix(args.output) not in DIALECTS:
        raise MazeError(f"{args.output}: the name of a results file ends in .csv or .jsonl")
    elif os.path.exists(args.output):
        if not (args.resume or args.force):
            raise MazeError(f"{args.output} exists; complete it with --resume, or replace it with --force")
        named = (path for path in args.paths if os.path.exists(path) and os.path.samefile(path, args.output))
        if not os.path.exists(args.output + FLAGS_SUFFIX) and any(named):
            raise MazeError(f"{args.output}: the results would replace one of the mazes")


def _job(args: argparse.Namespace) -> Job:
    mirror = None
    if args.routes or args.pictures:
        routes, pictures = (folder and os.path.abspath(folder) for folder in (args.routes, args.pictures))
        mirror = Mirror(common_folder(args.paths), routes, pictures, args.scale, args.labels)
    return Job(
        args.start, args.goal, args.farthest, moves_of(args), args.radius, reading_options(args), mirror
    ).checked()


def _is_stored(output: str | None) -> bool:
    """Whether the rows go to a file of their own, rather than to stdout, a pipe or a device."""
    return output is not None and output != "-" and (os.path.isfile(output) or not os.path.exists(output))


def _shows_table(args: argparse.Namespace) -> bool:
    return args.output in (None, "-") and sys.stdout.isatty()


def _suffix(output: str) -> str:
    return os.path.splitext(output)[1].lower()


def _outputs(args: argparse.Namespace) -> list[os.stat_result]:
    """The files that this run writes to, `> out.csv` included."""
    found = []
    for output in 1, 2, *([args.output] if _is_stored(args.output) else []):
        with suppress(OSError):
            found.append(os.stat(output))
    return [facts for facts in found if stat.S_ISREG(facts.st_mode)]


def _survey(walk: Walk) -> tuple[int, int]:
    """The number of files, for the progress bar, and the length of the longest path, for the table."""
    count = longest = 0
    for file in walk:
        count, longest = count + 1, max(longest, len(file.path))
    return count, longest


def _open_results(args: argparse.Namespace, job: Job, tally: Tally, stack: ExitStack) -> ResultsFile:
    flags = {
        "start": job.start,
        "goal": job.goal,
        "farthest": job.farthest,
        "diagonal": args.diagonal,
        "corners": args.corners != "avoid" and args.corners,
        "radius": args.radius or None,
        "from": args.from_format,
        "wall": args.wall,
        "max-cells": args.max_cells,
        "literal": args.literal,
        "select": args.select,
        "threshold": args.threshold,
        "glob": args.glob and sorted(set(args.glob)),
        "routes": args.routes and os.path.normpath(args.routes),
        "pictures": args.pictures and os.path.normpath(args.pictures),
        "scale": args.pictures and args.scale,
        "labels": args.pictures and args.labels,
    }
    anywhere = all(map(os.path.isabs, filter(None, [*args.paths, args.routes, args.pictures])))
    run_flags = RunFlags(args.output, flags, common_folder(args.paths), anywhere)
    results_file = stack.enter_context(ResultsFile(args.output, DIALECTS[_suffix(args.output)], run_flags))
    if args.resume:
        results_file.resume(tally)
    else:
        results_file.begin()
    return results_file


def _stream(args: argparse.Namespace, longest_path: int, stack: ExitStack) -> Stream:
    if _shows_table(args):
        return Table(longest_path, args.diagonal)
    if args.output in (None, "-"):
        return Rows(sys.stdout.buffer, CSV)
    device = stack.enter_context(open(args.output, "wb"))  # noqa: SIM115
    return Rows(device, DIALECTS.get(_suffix(args.output), CSV))


def _sum_up(tally: Tally, earlier: int, walk: Walk, seconds: float) -> None:
    total = tally.statuses.total()
    statuses = ", ".join(f"{tally.statuses[status]:,} {status}" for status in STATUSES if tally.statuses[status])
    resumed = f" ({earlier:,} from before)" * bool(earlier)
    say(f"{total:,} file{'s' * (total != 1)}{resumed} in {seconds:.2f} s: {statuses}")
    if walk.passed:
        say(_passed_over(walk))
    if tally.lacking:
        say(f"{tally.lacking:,} without a route file or a picture: see the message in each row")


def _passed_over(walk: Walk) -> str:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in sorted(walk.passed.items()))
    return f"passed over {walk.passed.total():,}: {reasons}"
