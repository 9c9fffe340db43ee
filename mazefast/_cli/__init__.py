"""The `mazefast` command. Each subcommand is a module here with `EXAMPLE`, `configure(parser)` and `run(args)`."""

import argparse
import errno
import gc
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import Any, NoReturn

from .. import __version__
from .._base.advice import as_flags
from .._base.errors import MazeError
from .paths import guard_of
from .terminal import BAD_INPUT, BROKEN_PIPE, INTERRUPTED, say

COMMANDS = {
    "solve": "find the shortest route through one maze",
    "generate": "make a random maze",
    "route": "make a random route to the right edge of a board",
    "render": "draw a maze",
    "convert": "write a maze in another file format",
    "info": "show what a file holds and how it was read",
    "batch": "solve every maze in some directories and files",
    "scen": "check Moving AI scenario files against their published lengths",
    "bench": "compare mazefast with other solvers",
}
EXAMPLE = "mazefast generate 21 41 --seed 1 -o maze.map\nmazefast solve maze.map"


class _Parser(argparse.ArgumentParser):
    def __init__(self, *arguments: Any, **options: Any):
        super().__init__(*arguments, **options)
        # As from Python 3.14, the -1,0 of `--start -1,0` is a value and not an unknown flag.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        say(f"{self.prog}: {message} (see {self.prog} --help)")
        sys.exit(BAD_INPUT)


def _layout(prog: str) -> argparse.HelpFormatter:
    """Left to find the width itself, argparse imports shutil and three compressors, even if it prints nothing."""
    try:
        columns = int(os.environ.get("COLUMNS") or os.get_terminal_size().columns)
    except (OSError, ValueError):
        columns = 0
    return argparse.RawDescriptionHelpFormatter(prog, width=(columns or 80) - 2)


def _epilog(example: str) -> str:
    return "example:\n" + "\n".join(f"  {line}" for line in example.splitlines())


def build_parser(wanted: Sequence[str]) -> argparse.ArgumentParser:
    """The parser, with only the `wanted` commands, so that the others are never imported; with none, it lists all."""
    parser = _Parser(
        "mazefast",
        description="Solve, make and draw grid mazes.",
        epilog=_epilog(EXAMPLE),
        formatter_class=_layout,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"mazefast {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [name for name in COMMANDS if name in wanted] or COMMANDS:
        job = COMMANDS[name]
        command = commands.add_parser(
            name, help=job, description=f"{job[0].upper()}{job[1:]}.", formatter_class=_layout, allow_abbrev=False
        )
        if name in wanted:
            module = import_module(f"{__name__}.{name}")
            command.epilog = _epilog(module.EXAMPLE)
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    words = sys.argv[1:] if argv is None else argv
    _discard_closed_streams()
    try:
        with _starting_up() if argv is None else nullcontext():
            parser = build_parser(words[:1])
        if not words:
            parser.print_help(sys.stderr)
            return BAD_INPUT
        args = parser.parse_args(words)
        args.guard = guard_of(args)
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        say("mazefast: interrupted")
        return INTERRUPTED
    except MazeError as error:
        say(f"mazefast: {as_flags(str(error))}")
    except MemoryError:
        say("mazefast: not enough memory")
    except OSError as error:
        if _is_broken_pipe(error):
            _drop_stdout()
            return BROKEN_PIPE
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes | os.PathLike) else ""
        say(f"mazefast: {place}{error.strerror or error}")
        try:
            sys.stdout.flush()
        except OSError:
            _drop_stdout()
    return BAD_INPUT


@contextmanager
def _starting_up() -> Iterator[None]:
    """For the imports of a process that is only this command, which are most of the time that a small maze takes.

    They leave no garbage, so the collector need not go through them, now or at exit. And no command multiplies
    matrices, for which NumPy would start a thread on each core.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _discard_closed_streams() -> None:
    """After `>&-` or `2>&-` Python has None for the stream. The command still does its work, and gives its status."""
    for name in "stdout", "stderr":
        if getattr(sys, name) is None:
            nowhere = os.open(os.devnull, os.O_WRONLY)
            setattr(sys, name, open(nowhere, "w", encoding="utf-8", closefd=False))  # noqa: SIM115


def _is_broken_pipe(error: OSError) -> bool:
    """Windows calls a write to one an invalid argument."""
    is_invalid = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid)


def _drop_stdout() -> None:
    """Keep Python from failing again as it flushes an unwritable stdout on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
