"""`mazefast convert`: a maze in another file format."""

import argparse

from .._formats.saving import format_for
from .files import add_reading_flags
from .grid_input import read_input
from .maze_output import add_walls_only_flag, add_writing_flags, write_maze
from .paths import InputPath, MazeOutputPath
from .terminal import SOLVED, say_notes

EXAMPLE = """\
mazefast convert maze.png maze.map
mazefast convert maze.map - --to ascii
mazefast convert office.yaml office.csv --walls-only"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=InputPath, metavar="FILE", help="a maze or a volume, or - for stdin")
    parser.add_argument(
        "out",
        type=MazeOutputPath,
        metavar="OUT",
        help="a .map, .csv, .json, .txt, .png, .npy, .npz, .yaml or .3dmap file, or - for stdout",
    )
    add_writing_flags(parser)
    add_walls_only_flag(parser)
    add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    format_for(args.out, args.to_format, is_volume=None)  # a name that cannot be written is refused before a long read
    source = read_input(args)
    write_maze(source.grid, args.out, args, walls_only=args.walls_only)
    say_notes(source.notes)
    return SOLVED
