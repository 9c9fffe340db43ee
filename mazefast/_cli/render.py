"""`mazefast render`: a picture of a maze, without a route."""

import argparse
import os

from .._errors import MazeError
from .._pictures.picture import picture_suffix
from .drawing import add_drawing_flags, write_picture
from .files import add_reading_flags, read_maze
from .terminal import SOLVED

EXAMPLE = "mazefast render maze.map maze.png --scale 8\nmazefast render maze.map maze.html\nmazefast render maze.map -"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the maze, or - for stdin")
    parser.add_argument("out", metavar="OUT", help="a .png, .svg, .html or .txt file, or - to draw on stdout")
    add_drawing_flags(parser)
    add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    if args.out != "-":
        picture_suffix(args.out)
        if args.file != "-" and os.path.exists(args.out) and os.path.samefile(args.file, args.out):
            raise MazeError(f"{args.out}: the picture would replace the maze itself; give it another name")
    title = None if args.file == "-" else os.path.basename(args.file)
    write_picture(read_maze(args.file, args), args.out, args, title=title)
    return SOLVED
