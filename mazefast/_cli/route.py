"""`mazefast route`: a random route to the right edge of a board, and a maze around it."""

import argparse
import sys

import numpy as np

from .._base.errors import MazeError
from .._generators import maze_from_route, random_route
from .._pictures.picture import picture_suffix
from .._pictures.table import fits_table
from .._values.maze import Maze
from .._values.route import Route
from .drawing import add_drawing_flags, tell_unused_flags, terminal_drawing, write_picture
from .maze_output import add_walls_only_flag, add_writing_flags, write_maze
from .paths import MazeOutputPath, OutputPath
from .route_output import write_route
from .seeding import add_seed_flag, seed_of, tell_seed
from .terminal import SOLVED

EXAMPLE = """\
mazefast route --picture route.html
mazefast route 10 20 --seed 1 --format moves --maze maze.map"""

DEFAULT_SHAPE = 31, 31


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rows", type=int, nargs="?", metavar="ROWS", help="the height of the board (default: 31)")
    parser.add_argument("cols", type=int, nargs="?", metavar="COLS", help="its width (default: 31)")
    add_seed_flag(parser)
    parser.add_argument(
        "--format",
        choices=("text", "json", "cells", "moves"),
        default="text",
        help="text: a summary, and the board if it fits the screen; json: one object; "
        "cells: a row,col line for each cell; moves: a letter for each step (default: text)",
    )
    parser.add_argument(
        "--picture", type=OutputPath, metavar="OUT", help="also draw the route; .html is a table of the board's cells"
    )
    parser.add_argument(
        "--maze", type=MazeOutputPath, metavar="OUT", help="also write a maze whose only solution is the route, doubled"
    )
    add_writing_flags(parser)
    add_walls_only_flag(parser)
    add_drawing_flags(parser)


def run(args: argparse.Namespace) -> int:
    _check_flags(args)
    shape, seed = DEFAULT_SHAPE if args.rows is None else (args.rows, args.cols), seed_of(args)
    route = random_route(shape, seed=seed)
    board = Maze._adopt(np.zeros(shape, np.bool_), route[0], route[-1])
    if args.maze is not None:  # first, as its format may be refused
        write_maze(maze_from_route(route, shape, seed=seed), args.maze, args, walls_only=args.walls_only)
    if args.picture is not None:
        if args.labels is None and _is_html(args.picture) and fits_table(shape):
            args.labels = "cells"
        write_picture(board, args.picture, args, route=route, title="Random route")
    else:
        tell_unused_flags(args, "--picture OUT")
    if args.format != "text":
        write_route(args.format, shape, route[0], route[-1], route)
    elif "-" not in (args.picture, args.maze):
        _print_text(board, route)
    tell_seed(args, seed)
    return SOLVED


def _check_flags(args: argparse.Namespace) -> None:
    if args.rows is not None and args.cols is None:
        raise MazeError("give both ROWS and COLS, or neither")
    if args.to_format is not None and args.maze is None:
        raise MazeError("--to is the format of the maze, so it needs --maze OUT")
    if [args.picture == "-", args.maze == "-", args.format != "text"].count(True) > 1:
        raise MazeError("only one of --picture -, --maze - and --format can have stdout")
    if args.picture not in (None, "-"):
        picture_suffix(args.picture)


def _is_html(target: str) -> bool:
    return target != "-" and picture_suffix(target).startswith(".htm")


def _print_text(board: Maze, route: Route) -> None:
    if drawing := terminal_drawing(board, route, sys.stdout):
        print(drawing)
    rows, cols = board.shape
    print(f"{rows} x {cols}, from {route[0]} to {route[-1]} in {route.steps} step{'s' * (route.steps != 1)}")
