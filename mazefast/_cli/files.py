"""The flags and the steps of every command that reads or writes a maze file."""

import argparse
import sys

from .._errors import MazeError
from .._formats import FORMATS, WRITABLE, format_for, load, lost_endpoints, save
from .._maze import Maze
from .terminal import say


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--from",
        dest="from_format",
        choices=FORMATS,
        metavar="FORMAT",
        help=f"the file's format, where its content does not tell: {', '.join(FORMATS)}",
    )
    group.add_argument(
        "--wall", type=_wall, metavar="X", help="the characters ('#~') or the numbers (1,9) that are walls"
    )
    group.add_argument(
        "--max-cells", type=_limit, default=2**30, metavar="N", help="refuse a larger maze (default: 2**30)"
    )


def _wall(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("expected at least one character or number")
    return text


def _limit(text: str) -> int:
    try:
        if (number := int(text.replace(",", ""))) >= 1:
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a whole number of at least 1, not {text!r}")


def read_maze(path: str, args: argparse.Namespace) -> Maze:
    """The maze in a file, or for "-" on stdin."""
    if path == "-" and sys.stdin is None:
        raise MazeError("stdin is closed")
    source = sys.stdin.buffer if path == "-" else path
    return load(source, format=args.from_format, wall=args.wall, max_cells=args.max_cells)


def add_writing_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to",
        dest="to_format",
        choices=WRITABLE,
        metavar="FORMAT",
        help=f"the format to write: {', '.join(WRITABLE)} (default: by the suffix, else matrix)",
    )


def write_maze(maze: Maze, target: str, args: argparse.Namespace) -> None:
    """Save a maze, for "-" on stdout, and say so if reading it back would not give its endpoints."""
    name = format_for(target, args.to_format)
    if target == "-" and not FORMATS[name].is_text and sys.stdout.isatty():
        raise MazeError(f"the {name} format is binary; name a file, or redirect the output")
    save(maze, sys.stdout.buffer if target == "-" else target, format=name)
    if lost := lost_endpoints(maze, name):
        flags = " ".join(f"--{end} {row},{col}" for end, (row, col) in lost.items())
        say(f"mazefast: the {name} format cannot hold this {' and '.join(lost)}; solve the file with {flags}")
