"""Arguments that name files. A command gives them one of these types, and `guard_of` checks them before it runs."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .._formats.guard import Guard


class InputPath(str):
    pass


class OutputPath(str):
    pass


class MazeOutputPath(OutputPath):
    """For a maze in the format of --to, which may be two files."""


def add_force_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace even an input, or a file that you did not name")


def guard_of(args: argparse.Namespace) -> "Guard":
    """The command tells it of any further files as it finds them."""
    from .._formats.guard import Guard

    guard = Guard(vars(args).get("force", False))
    for path in _paths(args, OutputPath):
        if isinstance(path, MazeOutputPath):
            guard.writes_maze(path, args.to_format)
        else:
            guard.writes(path)
    for path in _paths(args, InputPath):
        guard.reads(path)
    return guard


def _paths(args: argparse.Namespace, kind: type[str]) -> Iterator[str]:
    for value in vars(args).values():
        yield from (path for path in (value if isinstance(value, list) else [value]) if isinstance(path, kind))
