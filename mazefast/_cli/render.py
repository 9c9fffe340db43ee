"""`mazefast render`: a picture of a maze or a volume, without a route."""

import argparse
import os

from .drawing import add_drawing_flags, check_picture_target, write_picture
from .files import add_reading_flags
from .grid_input import read_input
from .paths import InputPath, OutputPath, add_force_flag
from .terminal import SOLVED, say_notes

EXAMPLE = "mazefast render maze.map maze.png --scale 8\nmazefast render maze.map maze.html\nmazefast render maze.map -"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=InputPath, metavar="FILE", help="a maze or a volume, or - for stdin")
    parser.add_argument(
        "out",
        type=OutputPath,
        metavar="OUT",
        help="a .png, .jpg, .webp, .gif, .svg, .html or .txt file, or - for stdout",
    )
    add_drawing_flags(parser)
    add_reading_flags(parser)
    add_force_flag(parser)


def run(args: argparse.Namespace) -> int:
    check_picture_target(args.out)
    title = None if args.file == "-" else os.path.basename(args.file)
    source = read_input(args)
    write_picture(source.grid, args.out, args, title=title)
    say_notes(source.notes)
    return SOLVED
