"""`save`, and the table of the formats that it writes."""

import io
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import IO, Any

from .._base.atomic import replacing
from .._base.errors import MazeError
from .._base.types import Cell, PathLike
from .._search.doubts import confirm
from .._values.maze import GridLike, Maze, MazeLike, Volume
from .ascii import characters, movingai
from .image import reader as image_reader
from .image import ros
from .infer.rectangle import ends_of_numbers
from .numeric import brackets, numbers, saved
from .passes import grid_of
from .reading import Reading
from .request import Request, checked_format
from .source import name_of
from .table import Ends, Table

GZIP_LEVEL = 4  # higher levels are very slow on two symbols, for little gain


@dataclass(frozen=True)
class Writer:
    write: Callable[[Maze], Iterable[bytes]] | None  # None for a ROS map, which is two files
    suffix: str  # the first format with a suffix is the one that `save` takes it for
    is_text: bool = True
    # The endpoints that a written maze is read back with.
    kept_ends: Callable[[Maze], Ends] = lambda maze: (maze.start, maze.goal)


def _unmarked_ends(maze: Maze) -> Ends:
    back = grid_of(Table("", "numbers", maze._bytes), Request())
    return back.start, back.goal  # type: ignore[return-value]


WRITABLE = {
    "matrix": Writer(numbers.write_matrix, ".map"),
    "csv": Writer(numbers.write_csv, ".csv", kept_ends=_unmarked_ends),
    "json": Writer(brackets.write, ".json", kept_ends=_unmarked_ends),
    "ascii": Writer(characters.write, ".txt", kept_ends=characters.kept_ends),
    "movingai": Writer(movingai.write, ".map", kept_ends=lambda maze: (None, None)),
    "image": Writer(image_reader.write, ".png", is_text=False),
    "npy": Writer(saved.write, ".npy", is_text=False, kept_ends=_unmarked_ends),
    "npz": Writer(saved.write_whole, ".npz", is_text=False),
    "ros": Writer(None, ".yaml"),
}

# A matrix under one of these names would only mislead.
_FOREIGN_SUFFIXES = {
    *(".bmp", ".gif", ".jpeg", ".jpg", ".pbm", ".pgm", ".ppm", ".tif", ".tiff", ".webp"),
    *(".3dmap", ".html", ".pdf", ".svg", ".xlsx", ".zip"),
}


def save(maze: GridLike, target: PathLike | IO[Any], *, format: str | None = None) -> None:
    """Write a maze to a file. A path's old file stays whole until the new one is.

    Parameters
    ----------
    maze : Maze, Volume or array_like
        What to write.
    target : path or open file
        A path that ends in ".gz" is gzipped.
    format : str, optional
        "matrix", "csv", "json", "ascii", "movingai", "image", "npy", "npz" or "ros"; for a Volume, "npy", "npz" or
        "3dmap". By default the name's suffix decides, and otherwise it is "matrix". Only "npz" keeps the whole maze,
        with its costs and frame. "matrix", "ascii", "image" and "ros" keep the endpoints, and "ros" the frame.

    Raises
    ------
    MazeError
        If the format is unknown, or would lose the maze's costs.
    OSError
        If the file cannot be written.

    Examples
    --------
    >>> import sys
    >>> save([[0, 1, 0], [0, 0, 0]], sys.stdout, format="ascii")
    S#.
    ..G
    """
    path = name_of(target, "write")
    if isinstance(maze, Volume):
        from .volume_files import written

        _write(*written(maze, path, format), target)
        return
    name = format_for(path, format)
    maze, writer = maze if isinstance(maze, Maze) else _from_array(maze), WRITABLE[name]
    if maze.costs is not None and name != "npz":
        raise MazeError(f"the {name} format would lose the maze's costs; save it as .npz")
    if maze._hexagonal and name != "npz":
        raise MazeError(f"the {name} format would lose that the maze's cells are hexagons; save it as .npz")
    confirm(maze)
    if writer.write:
        _write(writer.write(maze), writer.is_text, target)
    elif isinstance(target, str | os.PathLike):
        ros.save(maze, target)
    else:
        raise MazeError("a ROS map is two files, a .yaml and a .pgm, so it needs a path")


def _write(pieces: Iterable[bytes], is_text: bool, target: PathLike | IO[Any]) -> None:
    if isinstance(target, str | os.PathLike):
        with replacing(target) as file:
            if os.fsdecode(target).lower().endswith(".gz"):
                import gzip

                with gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) as packed:
                    packed.writelines(pieces)
            else:
                file.writelines(pieces)
    elif isinstance(target, io.TextIOBase) or getattr(target, "encoding", None):
        if not is_text:
            raise MazeError("this format is binary, and the file is open for text")
        for piece in pieces:
            target.write(piece.decode())
    else:
        for piece in pieces:
            target.write(piece)


def format_for(path: str | None, format: str | None) -> str:
    """The format that `save` writes."""
    if format is not None:
        return checked_format(format, WRITABLE)
    suffix = os.path.splitext((path or "").lower().removesuffix(".gz"))[1].replace(".yml", ".yaml")
    if suffix in _FOREIGN_SUFFIXES:
        suffixes = ", ".join(dict.fromkeys(writer.suffix for writer in WRITABLE.values()))
        raise MazeError(f"{path}: a maze cannot be saved as {suffix}; use one of {suffixes}")
    return next((name for name, writer in WRITABLE.items() if writer.suffix == suffix), "matrix")


def suffix_for(format: str | None) -> str:
    return WRITABLE[format_for(None, format)].suffix


def lost_endpoints(maze: Maze, format: str) -> dict[str, Cell]:
    """Those of the maze's "start" and "goal" that a file in this format would not give back."""
    ends = zip(("start", "goal"), (maze.start, maze.goal), WRITABLE[format].kept_ends(maze), strict=True)
    return {name: cell for name, cell, kept in ends if cell is not None and cell != kept}


def _from_array(walls: MazeLike) -> Maze:
    """A bare array states no endpoints. Without an open corner, it gets those that its numbers would be read with."""
    maze = Maze(walls)
    return (
        maze
        if maze.start or maze.goal
        else Reading(Table("", "walls", maze._bytes, ends=ends_of_numbers(maze._bytes)), Request()).maze()
    )
