"""The flags and the steps of every command that writes a maze file."""

import argparse
import sys

from .._base.errors import MazeError
from .._formats.saving import WRITABLE, format_for, save
from .._search.doubts import confirm
from .._values.maze import Maze, Volume
from .paths import add_force_flag


def add_writing_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to",
        dest="to_format",
        choices=WRITABLE,
        metavar="FORMAT",
        help=f"the format to write: {', '.join(WRITABLE)} (default: by the suffix, else matrix)",
    )
    add_force_flag(parser)


def add_walls_only_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--walls-only",
        action="store_true",
        help="leave out the endpoints, costs and frame, which some formats cannot hold",
    )


def write_maze(grid: Maze | Volume, target: str, args: argparse.Namespace, *, walls_only: bool) -> None:
    """Save a maze, for "-" on stdout."""
    name = format_for(target, args.to_format, is_volume=isinstance(grid, Volume))
    if target == "-" and not WRITABLE[name].is_text and sys.stdout.isatty():
        raise MazeError(f"the {name} format is binary; name a file, or redirect the output")
    if walls_only and isinstance(grid, Maze):
        confirm(grid)
    content = grid if not walls_only else grid.walls if isinstance(grid, Maze) else Volume(grid.walls)
    save(content, sys.stdout.buffer if target == "-" else target, format=name, force=args.force)
