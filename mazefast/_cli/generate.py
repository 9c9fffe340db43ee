"""`mazefast generate`: one random maze, a directory of them, or a dataset in one file."""

import argparse
import os
import re
import sys

from .._base.atomic import replacing
from .._base.checks import whole_number
from .._base.errors import MazeError
from .._base.threads import map_ranges
from .._formats.saving import WRITABLE, format_for, save
from .._generators.recipe import NAMES, OPTIONS, Recipe
from .._native.cancel import checkpoint
from .._values.maze import Maze
from .maze_output import add_writing_flags, write_maze
from .paths import MazeOutputPath
from .seeding import add_seed_flag, seed_of, tell_seed
from .terminal import SOLVED, progress, say

EXAMPLE = """\
mazefast generate 21 41 --seed 1 -o maze.map
mazefast generate 200 300 --algorithm random --density 0.35 -o field.png
mazefast generate 19 19 --algorithm wilson --loops 0.1 --count 1000 -o mazes
mazefast generate 21 21 --count 100000 --unique --min-steps 20 -o set.npz"""

_NUMBERED = re.compile(r"maze_([0-9]{4,})(\.\w+)")
_CELLS_WORTH_THREADS = 20_000  # with smaller mazes, threads only wait for each other's Python


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rows", type=int, metavar="ROWS", help="the height in cells, walls included")
    parser.add_argument("cols", type=int, metavar="COLS", help="the width")
    parser.add_argument(
        "--algorithm", default="backtracker", metavar="NAME", help=f"{', '.join(NAMES)} (default: backtracker)"
    )
    add_seed_flag(parser)
    parser.add_argument(
        "--loops", type=float, default=0.0, metavar="SHARE", help="open this share of the closed doors, from 0 to 1"
    )
    parser.add_argument(
        "--density",
        type=float,
        metavar="SHARE",
        help=f"for random: the chance that a cell is a wall (default: {OPTIONS['density'].default})",
    )
    parser.add_argument(
        "--room-size",
        type=int,
        metavar="N",
        help=f"for rooms: the open cells along a room's side (default: {OPTIONS['room_size'].default})",
    )
    parser.add_argument(
        "--count",
        type=int,
        metavar="N",
        help="make N mazes, in the directory OUT; or for OUT.npz in one file, with random endpoints and their routes",
    )
    parser.add_argument("--unique", action="store_true", help="with --count, make no layout twice")
    parser.add_argument(
        "--min-steps", type=int, metavar="N", help="for OUT.npz: the fewest steps between the endpoints (default: 1)"
    )
    parser.add_argument(
        "-o",
        dest="out",
        type=MazeOutputPath,
        metavar="OUT",
        help="the file, whose suffix gives the format (default: stdout)",
    )
    add_writing_flags(parser)


def run(args: argparse.Namespace) -> int:
    seed = seed_of(args)
    options = {name: getattr(args, name) for name in OPTIONS if getattr(args, name) is not None}
    recipe = Recipe((args.rows, args.cols), args.algorithm, seed, args.loops, options)
    if args.count is not None and (args.out or "").lower().endswith(".npz") and args.to_format in (None, "npz"):
        _write_dataset(recipe, args)
    elif args.min_steps is not None:
        raise MazeError("--min-steps is for a dataset, so it needs --count N -o FILE.npz")
    elif args.count is not None:
        _write_directory(recipe, args)
    elif args.unique:
        raise MazeError("--unique is for several mazes, so it needs --count N")
    elif args.out is not None:
        write_maze(recipe.maze(0), args.out, args, walls_only=True)  # its endpoints are those of any bare grid
    else:
        _show(recipe.maze(0), args)
    tell_seed(args, seed)
    return SOLVED


def _show(maze: Maze, args: argparse.Namespace) -> None:
    """A person at a terminal gets a drawing if it fits, and anything else a maze file."""
    if sys.stdout.isatty() and args.to_format is None:
        from .drawing import terminal_drawing

        if drawing := terminal_drawing(maze, None, sys.stdout):
            print(drawing)
            return
    write_maze(maze, "-", args, walls_only=True)


def _write_dataset(recipe: Recipe, args: argparse.Namespace) -> None:
    from .._datasets.archive import write_dataset

    count = whole_number(args.count, "--count", 1)
    min_steps = 1 if args.min_steps is None else whole_number(args.min_steps, "--min-steps")
    if os.path.isdir(args.out):
        raise MazeError(f"{args.out}: a dataset is one file, and this is a directory")
    if args.unique:
        recipe.drop_repeats(count, None)
    with replacing(args.out) as file:
        lacking = write_dataset(file, recipe, count, min_steps, progress)
    if lacking:
        say(
            f"mazefast: found no two cells {min_steps:,} or more steps apart in {lacking:,} of the {count:,} mazes; "
            "their starts, goals, steps and routes are -1"
        )


def _write_directory(recipe: Recipe, args: argparse.Namespace) -> None:
    count = whole_number(args.count, "--count", 1)
    if args.out in (None, "-"):
        raise MazeError("--count writes a file for each maze, so it needs -o DIRECTORY; or for one file, -o FILE.npz")
    if args.out.lower().endswith(".npz.gz"):
        raise MazeError(f"{args.out}: a dataset cannot be gzipped; end its name in .npz")
    if os.path.isfile(args.out):
        raise MazeError(f"{args.out}: --count needs a directory, and this is a file")
    digits, suffix = max(4, len(str(count - 1))), WRITABLE[format_for(None, args.to_format)].suffix
    earlier = list(filter(None, map(_NUMBERED.fullmatch, os.listdir(args.out) if os.path.isdir(args.out) else ())))
    for name in earlier:
        args.guard.writes(os.path.join(args.out, name[0]), named=False, why="from another run")
    if args.unique:
        recipe.drop_repeats(count, None)
    os.makedirs(args.out, exist_ok=True)
    with progress("mazes", count) as advance:

        def write(begin: int, end: int) -> None:
            for item in range(begin, end):
                checkpoint()
                target = os.path.join(args.out, f"maze_{item:0{digits}}{suffix}")
                save(recipe.maze(item).walls, target, format=args.to_format, force=args.force)
                advance(1)

        map_ranges(write, count, None if args.rows * args.cols >= _CELLS_WORTH_THREADS else 1)
    for name in earlier:  # what is left of a run that --force has replaced
        if name[2] in (suffix, suffix.replace(".yaml", ".pgm")) and (len(name[1]) != digits or int(name[1]) >= count):
            os.remove(os.path.join(args.out, name[0]))
