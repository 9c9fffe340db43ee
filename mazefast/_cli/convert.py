"""`mazefast convert`: a maze in another file format."""

import argparse

from .._formats import format_for
from .files import add_reading_flags, add_writing_flags, read_maze, write_maze
from .terminal import SOLVED

EXAMPLE = "mazefast convert maze.png maze.map\nmazefast convert maze.map - --to ascii"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the maze, or - for stdin")
    parser.add_argument(
        "out", metavar="OUT", help="a .map, .csv, .json, .txt, .png, .npy, .npz or .yaml file, or - for stdout"
    )
    add_writing_flags(parser)
    add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    format_for(args.out, args.to_format)  # a name that cannot be written is refused before a long read
    write_maze(read_maze(args.file, args), args.out, args)
    return SOLVED
