"""Maze files: `load` and `save`, and the table of formats."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from numpy.typing import NDArray

from .._atomic import replacing
from .._errors import FormatError, MazeError
from .._maze import Maze, MazeLike
from .._types import Cell, PathLike
from . import costs, sniff
from .ascii import characters, movingai
from .image import reader as image_reader
from .image import ros
from .image.ros import ros_image_of
from .infer.endpoints import Ends, assemble
from .infer.outline import ends_of_numbers
from .numeric import brackets, npy, numbers
from .request import Query, Request, WallOption, checked_request
from .source import fetch
from .text import as_utf8

__all__ = ["FORMATS", "WRITABLE", "format_for", "load", "lost_endpoints", "read", "read_costs", "ros_image_of", "save", "suffix_for"]


@dataclass(frozen=True)
class Format:
    read: Callable[[bytes, Request], Maze]  # a text format is given UTF-8
    write: Callable[[Maze], Iterable[bytes]] | None
    suffix: str  # the first format with a suffix is the one that `save` takes it for
    is_text: bool = True
    # The endpoints that a written maze is read back with.
    kept_ends: Callable[[Maze], Ends] = lambda maze: (maze.start, maze.goal)


def _unmarked_ends(maze: Maze) -> Ends:
    return ends_of_numbers(maze._bytes)


FORMATS = {
    "matrix": Format(numbers.read, numbers.write_matrix, ".map"),
    "csv": Format(numbers.read, numbers.write_csv, ".csv", kept_ends=_unmarked_ends),
    "json": Format(brackets.read, brackets.write, ".json", kept_ends=_unmarked_ends),
    "ascii": Format(characters.read, characters.write, ".txt", kept_ends=characters.kept_ends),
    "movingai": Format(movingai.read, movingai.write, ".map", kept_ends=lambda maze: (None, None)),
    "image": Format(image_reader.read, image_reader.write, ".png", is_text=False),
    "npy": Format(npy.read, npy.write, ".npy", is_text=False, kept_ends=_unmarked_ends),
    "npz": Format(npy.read, None, ".npz", is_text=False),
    "ros": Format(ros.read, None, ".yaml"),
}
WRITABLE = tuple(name for name, format in FORMATS.items() if format.write)

# A matrix under one of these names would only mislead.
_FOREIGN_SUFFIXES = {
    *(".bmp", ".gif", ".jpeg", ".jpg", ".pbm", ".pgm", ".ppm", ".tif", ".tiff", ".webp"),
    *(".html", ".npz", ".pdf", ".svg", ".xlsx", ".yaml", ".yml", ".zip"),
}


def load(
    source: PathLike | IO[Any],
    *,
    format: str | None = None,
    wall: WallOption = None,
    max_cells: int = 2**30,
    literal: bool = False,
    select: int | str | None = None,
    threshold: int | None = None,
) -> Maze:
    r"""Read a maze from a path or an open file, gzipped or not.

    The content tells the format, unless `format` names it: "matrix", "csv", "json", "ascii", "movingai", "image",
    "npy" or "ros". `wall` gives the characters ("#~") or numbers ([1, 9]) that are walls, where they cannot be told.
    A file that is damaged, ambiguous or over `max_cells` raises `FormatError`.

    >>> import io
    >>> load(io.StringIO("S#G\n...\n"))
    <Maze 2 x 3, start=(0, 0), goal=(0, 2)>
    """
    return read(
        source, format=format, wall=wall, max_cells=max_cells, literal=literal, select=select, threshold=threshold
    )[0]


def read(
    source: PathLike | IO[Any],
    *,
    format: str | None = None,
    wall: WallOption = None,
    max_cells: int = 2**30,
    literal: bool = False,
    select: int | str | None = None,
    threshold: int | None = None,
    query: Query | None = None,
) -> tuple[Maze, str]:
    """As `load`, with the name of the format too."""
    request = checked_request(_name_of(source, "read"), wall, max_cells, literal, select, threshold)
    request.query = query or request.query
    if format is not None:
        _check_name(format, FORMATS)
    try:
        data = fetch(source, request, sniff.screen)
        if format is None and (plain := numbers.read_plain(data, request) or characters.read_plain(data, request)):
            return plain
        name = format or sniff.binary_format(data)
        if name is None or FORMATS[name].is_text:
            data = as_utf8(data)
        if not data or data.isspace():
            raise FormatError("the file is empty")
        name = name or sniff.text_format(data)
        maze = FORMATS[name].read(data, request)
        maze._forms["notes"] = tuple(request.notes)
        return maze, name
    except FormatError as error:
        error.path = request.path
        raise


def read_costs(source: PathLike | IO[Any], *, max_cells: int = 2**30) -> NDArray[Any]:
    """The values in a `.npy` or `.npz` (2-D or 3-D), rows of numbers or a grey image. They are not checked as costs."""
    request = checked_request(_name_of(source, "read"), None, max_cells)
    try:
        return costs.parse(fetch(source, request, sniff.screen), request)
    except FormatError as error:
        error.path = request.path
        raise


def save(maze: MazeLike, target: PathLike | IO[Any], *, format: str | None = None) -> None:
    """Write a maze to a path or an open file. A path's old file stays whole until the new one is.

    `format` is "matrix", "csv", "json", "ascii", "movingai", "image" or "npy". Without it the name's suffix decides,
    and the default is "matrix". A path that ends in ".gz" is gzipped. "matrix", "ascii" and "image" keep the endpoints.

    >>> import sys
    >>> save([[0, 1, 0], [0, 0, 0]], sys.stdout, format="ascii")
    S#.
    ..G
    """
    path = _name_of(target, "write")
    chosen = FORMATS[format_for(path, format)]
    assert chosen.write
    pieces = chosen.write(maze if isinstance(maze, Maze) else _from_array(maze))
    if isinstance(target, str | os.PathLike):
        with replacing(target) as file:
            file.writelines(_gzipped(pieces) if os.fsdecode(target).lower().endswith(".gz") else pieces)
    elif isinstance(target, io.TextIOBase) or getattr(target, "encoding", None):
        if not chosen.is_text:
            raise MazeError(f"a {chosen.suffix} is binary, and the file is open for text")
        for piece in pieces:
            target.write(piece.decode())
    else:
        for piece in pieces:
            target.write(piece)


def format_for(path: str | None, format: str | None) -> str:
    """The format that `save` writes."""
    if format is not None:
        return _check_name(format, WRITABLE)
    suffix = os.path.splitext((path or "").lower().removesuffix(".gz"))[1]
    if suffix in _FOREIGN_SUFFIXES:
        suffixes = ", ".join(dict.fromkeys(FORMATS[name].suffix for name in WRITABLE))
        raise MazeError(f"{path}: a maze cannot be saved as {suffix}; use one of {suffixes}")
    return next((name for name in WRITABLE if FORMATS[name].suffix == suffix), "matrix")


def suffix_for(format: str | None) -> str:
    return FORMATS[format_for(None, format)].suffix


def lost_endpoints(maze: Maze, format: str) -> dict[str, Cell]:
    """Those of the maze's "start" and "goal" that a file in this format would not give back."""
    ends = zip(("start", "goal"), (maze.start, maze.goal), FORMATS[format].kept_ends(maze), strict=True)
    return {name: cell for name, cell, kept in ends if cell is not None and cell != kept}


def _check_name(format: Any, names: Iterable[str]) -> str:
    if not isinstance(format, str) or format not in names:
        raise MazeError(f"format must be one of {', '.join(names)}, not {format!r}")
    return format


def _name_of(file: Any, method: str) -> str | None:
    if isinstance(file, str):
        return file
    if isinstance(file, os.PathLike):
        return os.fsdecode(file)
    if not hasattr(file, method):
        raise MazeError(f"expected a path or a file open to {method}, not a {type(file).__name__}")
    name = getattr(file, "name", None)
    return name if isinstance(name, str) and name else None


def _from_array(walls: MazeLike) -> Maze:
    """A bare array states no endpoints. Without an open corner, it gets those that its numbers would be read with."""
    maze = Maze(walls)
    return maze if maze.start or maze.goal else assemble(maze._bytes, *_unmarked_ends(maze))


def _gzipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    import zlib

    packer = zlib.compressobj(4, wbits=31)  # higher levels are very slow on two symbols, for little gain
    yield from map(packer.compress, pieces)
    yield packer.flush()
