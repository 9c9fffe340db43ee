"""`mazefast batch`: a row for every maze in some directories and files."""

import argparse
import os
import sys
from collections import Counter
from contextlib import ExitStack, closing
from itertools import chain, islice
from time import perf_counter

from .._base.checks import whole_number
from .._base.errors import MazeError
from .._batch.cluster import dask_cluster
from .._batch.dispatch import on_cores
from .._batch.job import BAD_ENDPOINTS, INVALID, STATUSES, UNSOLVABLE, Job, Outcome, outcome_of
from .._batch.mirror import Mirror
from .._batch.rows import CSV, DIALECTS
from .._batch.run import Batch
from .._batch.walk import Walk
from .batch_streams import Rows, Stream, Table
from .drawing import add_drawing_flags, tell_unused_flags
from .files import add_reading_flags, reading_options
from .search_flags import add_search_flags, query_of
from .terminal import BAD_INPUT, INTERRUPTED, NO_ROUTE, SOLVED, progress, say

EXAMPLE = """\
mazefast batch mazes/
mazefast batch mazes/ -o results.csv --routes routes/
mazefast batch mazes/ -o results.csv --routes routes/ --resume"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a directory to walk, a maze file, or - for stdin")
    add("-j", dest="threads", type=int, metavar="N", help="how many cores to use (default: all)")
    add(
        "-o",
        "--output",
        dest="output",
        metavar="OUT",
        help="a .csv or .jsonl file (default: a table, or CSV in a pipe)",
    )
    add("--resume", action="store_true", help="complete OUT: solve only the files that are new, changed or invalid")
    add("--force", action="store_true", help="replace routes, pictures and, without --resume, OUT")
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
    output = args.output if _is_stored(args.output) else None
    mirror = None
    if args.routes or args.pictures:
        mirror = Mirror(args.paths, args.routes, args.pictures, args.scale, args.labels, args.force)
    job = Job(query_of(args), reading_options(args), mirror)
    batch = Batch(
        args.paths, job, globs=args.glob or (), output=output, resume=args.resume, force=args.force, is_command=True
    )
    walk = batch.walk
    count, longest_path = _survey(walk) if sys.stderr.isatty() or _shows_table(args) else (None, 0)
    if not (first := list(islice(files := iter(walk), 1))):
        raise MazeError("found no maze files" + f"; {_passed_over(walk)}" * bool(walk.passed))
    if args.pictures is None:
        tell_unused_flags(args, "--pictures DIR")

    outcomes, noted = Counter[Outcome](), 0
    try:
        with ExitStack() as stack:
            # Before the results are touched, so that a wrong address does not cost them.
            dispatch = stack.enter_context(dask_cluster(args.scheduler, say)) if args.scheduler else on_cores
            stream = None if output else _stream(args, job, longest_path, stack)
            advance = stack.enter_context(progress("files", count))
            if stream:
                stack.enter_context(stream)  # to end first: its timer must not print while the bar swaps stdout back
            for result in stack.enter_context(
                closing(batch.results(chain(first, files), dispatch, args.threads, advance))
            ):
                if stream:
                    stream.write(result)
                outcomes[outcome_of(result.status, result.message)] += 1
                noted += bool(result.notes)
                advance(1)
    except KeyboardInterrupt:
        if not output:
            raise
        say(f"mazefast: interrupted; the same command with --resume completes {output}")
        return INTERRUPTED
    earlier = batch.results_file.kept if batch.results_file else Counter()
    return _sum_up(outcomes + earlier, earlier.total(), noted, walk, perf_counter() - began)


def _check_flags(args: argparse.Namespace) -> None:
    if args.threads is not None:
        whole_number(args.threads, "-j", 1)
    for flag in "output", "routes", "pictures", "scheduler":
        if getattr(args, flag) == "":
            raise MazeError(f"--{flag} needs a name")
    for flag in "start", "goal":
        if len(getattr(args, flag) or ()) == 3 and not args.world:
            raise MazeError(f"--{flag} has three numbers, and a batch is of 2-D mazes; give a row and a column")


def _is_stored(output: str | None) -> bool:
    """Whether the rows go to a file of their own, rather than to stdout, a pipe or a device."""
    return output is not None and output != "-" and (os.path.isfile(output) or not os.path.exists(output))


def _shows_table(args: argparse.Namespace) -> bool:
    return args.output in (None, "-") and sys.stdout.isatty()


def _survey(walk: Walk) -> tuple[int, int]:
    """The number of files, for the progress bar, and the length of the longest path, for the table."""
    count = longest = 0
    for file in walk:
        count, longest = count + 1, max(longest, len(file.path))
    return count, longest


def _stream(args: argparse.Namespace, job: Job, longest_path: int, stack: ExitStack) -> Stream:
    if _shows_table(args):
        return Table(longest_path, with_costs=job.query.has_own_costs)
    if args.output in (None, "-"):
        return Rows(sys.stdout.buffer, CSV)
    device = stack.enter_context(open(args.output, "wb"))  # noqa: SIM115
    return Rows(device, DIALECTS.get(os.path.splitext(args.output)[1].lower(), CSV))


def _sum_up(outcomes: Counter[Outcome], earlier: int, noted: int, walk: Walk, seconds: float) -> int:
    """Says how the run went, and gives its exit status."""
    counts = {status: outcomes[status, False] + outcomes[status, True] for status in STATUSES}
    total, lacking = outcomes.total(), sum(outcomes[status, True] for status in STATUSES)
    statuses = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    resumed = f" ({earlier:,} from before)" * bool(earlier)
    say(f"{total:,} file{'s' * (total != 1)}{resumed} in {seconds:.2f} s: {statuses}")
    if walk.passed:
        say(_passed_over(walk))
    if noted:
        say(f"{noted:,} with notes on what was inferred in reading: see each row")
    if lacking:
        say(f"{lacking:,} without a route file or a picture: see the message in each row")
    if counts[INVALID] or counts[BAD_ENDPOINTS] or lacking:
        return BAD_INPUT
    return NO_ROUTE if counts[UNSOLVABLE] else SOLVED


def _passed_over(walk: Walk) -> str:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in sorted(walk.passed.items()))
    return f"passed over {walk.passed.total():,}: {reasons}"
