"""Maze files: `load` and `save`."""

import os
from pathlib import Path
from typing import IO, Any

import numpy as np

from .._atomic import replacing
from .._errors import FormatError
from .._maze import Maze, MazeLike, as_maze
from .._types import PathLike

SUFFIXES = {"matrix": ".map", "csv": ".csv", "json": ".json", "ascii": ".txt", "movingai": ".map", "image": ".png"}
MAZE_SUFFIXES = frozenset({*SUFFIXES.values(), ".in", ".lay", ".npy", ".yaml", ".pgm", ".gz"})


def suffix_for(format: str | None) -> str:
    return SUFFIXES[format or "matrix"]


def ros_image_of(yaml_path: PathLike) -> Path | None:
    return None


def read(
    source: PathLike | IO[Any], *, format: str | None = None, wall: Any = None, max_cells: int = 2**30
) -> tuple[Maze, str]:
    """The maze in a file, and the name of its format."""
    named = isinstance(source, str | os.PathLike)
    words = (Path(source).read_bytes() if named else source.read()).split(b"\n", 1)
    try:
        rows, cols, *ends = map(int, words[0].split())
        cells = np.frombuffer(words[1].translate(None, b" \r\n"), np.uint8).reshape(rows, cols) - ord("0")
    except (ValueError, IndexError):
        raise FormatError("not a matrix file", os.fspath(source) if named else None) from None
    return (Maze(cells, ends[:2], ends[2:]) if ends else Maze(cells)), "matrix"


def load(source: PathLike | IO[Any], *, format: str | None = None, wall: Any = None, max_cells: int = 2**30) -> Maze:
    """Read a maze from a path or an open file."""
    return read(source, format=format, wall=wall, max_cells=max_cells)[0]


def save(maze: MazeLike, target: PathLike | IO[Any], *, format: str | None = None) -> None:
    """Write a maze to a path or an open file."""
    maze = as_maze(maze)
    rows, cols = maze.shape
    ends = (*maze.start, *maze.goal) if maze.start and maze.goal else ()
    header = (rows, cols) if ends == (0, 0, rows - 1, cols - 1) else (rows, cols, *ends)
    body = np.full((rows, 2 * cols), ord(" "), np.uint8)
    body[:, ::2] = maze._bytes + ord("0")
    body[:, -1] = ord("\n")
    data = " ".join(map(str, header)).encode() + b"\n" + body.tobytes()
    if isinstance(target, str | os.PathLike):
        with replacing(target) as file:
            file.write(data)
    else:
        target.write(data)
