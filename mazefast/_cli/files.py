"""The flags and the steps of every command that reads or writes a maze file."""

import argparse
import sys

from .._formats import load, save
from .._maze import Maze


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--from", dest="from_format", metavar="FORMAT", help="the format, if it cannot be told")
    parser.add_argument("--wall", metavar="X", help="the characters, or the numbers, that are walls")
    parser.add_argument("--max-cells", type=int, default=2**30, metavar="N", help="refuse a larger maze")


def read_maze(path: str, args: argparse.Namespace) -> Maze:
    source = sys.stdin.buffer if path == "-" else path
    return load(source, format=args.from_format, wall=args.wall, max_cells=args.max_cells)


def add_writing_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", dest="to_format", metavar="FORMAT", help="the format to write")


def write_maze(maze: Maze, target: str, args: argparse.Namespace) -> None:
    save(maze, sys.stdout.buffer if target == "-" else target, format=args.to_format)
