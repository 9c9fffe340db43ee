"""The flags and the steps of every command that reads a maze file."""

import argparse
import io
import sys
from collections.abc import Callable
from typing import Any, BinaryIO, TypeVar

from .._base.errors import FormatError, MazeError
from .._formats import FORMATS, read, read_table
from .._formats.table import Table
from .._values.maze import Maze, Volume

T = TypeVar("T")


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
        "--wall",
        type=_wall,
        metavar="X",
        help="the characters ('#~') or the numbers (1,9) that are walls; in a picture, light or dark",
    )
    group.add_argument(
        "--literal", action="store_true", help="infer nothing: each character, number or pixel is a cell"
    )
    group.add_argument("--select", metavar="N|NAME", help="which grid to read, in a file with several (from 1)")
    group.add_argument(
        "--threshold",
        type=_brightness,
        metavar="0..255",
        help="the brightness that parts walls from floor (default: taken from the picture)",
    )
    group.add_argument(
        "--max-cells", type=whole_count, default=2**30, metavar="N", help="refuse a larger maze (default: 2**30)"
    )


def _wall(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("expected at least one character or number")
    return text


def _brightness(text: str) -> int:
    if text.isdecimal() and int(text) <= 255:
        return int(text)
    raise argparse.ArgumentTypeError(f"expected a whole number from 0 to 255, not {text!r}")


def whole_count(text: str) -> int:
    try:
        if (number := int(text.replace(",", ""))) >= 1:
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a whole number of at least 1, not {text!r}")


def read_maze(path: str, args: argparse.Namespace, data: bytes | None = None) -> Maze:
    """The maze in a file, or for "-" on stdin.

    `data` is the file's content, if the caller has read it already.
    """
    return read_file(path, args, data)[0]


def read_file(path: str, args: argparse.Namespace, data: bytes | None = None) -> tuple[Maze, str]:
    """As `read_maze`, with the name of the format too."""
    return read(_source(path, data), **reading_options(args))


def read_grid(
    path: str, args: argparse.Namespace, data: bytes | None = None, *, costs: bool = False
) -> tuple[Maze | Volume, str]:
    """As `read_file`, for a command that takes a volume too."""
    return read(_source(path, data), dimensions=None, costs=costs, **reading_options(args))


def read_costs(path: str, args: argparse.Namespace, select: str | None) -> Table:
    """The grid of values in a file, or for "-" on stdin."""
    return read_table(_source(path, None), max_cells=args.max_cells, select=select)


def selected(read_with: Callable[[str | None], T], args: argparse.Namespace) -> T:
    """Reads the costs that go with a maze. --select is the maze's, unless the costs cannot be read without it."""
    try:
        return read_with(None)
    except FormatError:
        if args.select is None or args.costs == "-":
            raise
    select, args.select = args.select, None
    return read_with(select)


def _source(path: str, data: bytes | None) -> str | BinaryIO:
    if data is not None:
        file = io.BytesIO(data)
        file.name = "<stdin>" if path == "-" else path
        return file
    if path == "-" and sys.stdin is None:
        raise MazeError("stdin is closed")
    return sys.stdin.buffer if path == "-" else path


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """The reading flags, as arguments of `load`."""
    names = "wall", "max_cells", "literal", "select", "threshold"
    return {"format": args.from_format, **{name: getattr(args, name) for name in names}}
