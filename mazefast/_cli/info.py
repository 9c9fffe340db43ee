"""`mazefast info`: what a file holds, and what was inferred in reading it."""

import argparse
from collections.abc import Iterator

import numpy as np

from .._base.advice import as_flags
from .._search.regions import components
from .._values.frame import extent
from .._values.grid import lacking
from .._values.maze import Maze
from .._values.moves import Moves
from .files import add_reading_flags, read_file
from .route_output import for_stdout
from .terminal import SOLVED

EXAMPLE = "mazefast info maze.txt\nmazefast info levels.json --select 2"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a maze file, or - for stdin")
    add_reading_flags(parser)


def run(args: argparse.Namespace) -> int:
    maze, format = read_file(args.file, args)
    for name, fact in [("format", format), *_facts(maze)]:
        print(f"{name:<8} {for_stdout(as_flags(fact))}")
    return SOLVED


def _facts(maze: Maze) -> Iterator[tuple[str, str]]:
    rows, cols = maze.shape
    yield "shape", f"{rows} x {cols}, {rows * cols - np.count_nonzero(maze.walls):,} cells open"
    labels, count = components(maze._bytes, moves=Moves(hexagonal=maze._hexagonal))
    apart = maze.start and maze.goal and labels[maze.start] != labels[maze.goal]
    yield "regions", f"{count:,}" + ", with the start and the goal in different ones" * bool(apart)
    for name, cell in ("start", maze.start), ("goal", maze.goal):
        yield name, str(cell) if cell else lacking(maze, name).replace(f"the maze has no {name}", "none")
    if maze.costs is not None:
        yield "costs", "by direction" if isinstance(maze.costs, dict) else f"one for each cell, as {maze.costs.dtype}"
    if maze.frame is not None and maze.frame.transform is not None:
        yield "frame", extent(maze.frame, maze.shape)
    elif maze.frame is not None:
        yield "frame", f"{maze.frame.resolution:g} a cell, origin {maze.frame.origin}"
    for note in maze.notes:
        yield "note", note
