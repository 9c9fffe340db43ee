"""`mazefast render`: a picture of a maze or a volume, without a route."""

import argparse
import os

from .drawing import add_drawing_flags, check_picture_target, write_picture
from .files import add_reading_flags
from .grid_input import read_input
from .terminal import SOLVED

EXAMPLE = "mazefast render maze.map maze.png --scale 8\nmazefast render maze.map maze.html\nmazefast render maze.map -"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a maze or a volume, or - for stdin")
    parser.add_argument(
        "out", metavar="OUT", help="a .png, .jpg, .webp, .gif, .svg, .html or .txt file, or - for stdout"
    )
    add_drawing_flags(parser)
    add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    check_picture_target(args.out, args.file)
    title = None if args.file == "-" else os.path.basename(args.file)
    write_picture(read_input(args).grid, args.out, args, title=title)
    return SOLVED
