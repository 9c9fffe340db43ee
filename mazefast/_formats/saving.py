"""`save`, and the table of the formats that it writes."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterable
from typing import IO, Any, NamedTuple

import numpy as np

from .._base.atomic import replacing
from .._base.checks import flag
from .._base.errors import FormatError, MazeError
from .._base.types import MAX_CELLS, PathLike
from .._search.doubts import confirm
from .._values.frame import Frame
from .._values.grid import corner
from .._values.maze import GridLike, Maze, MazeLike, Volume
from . import voxel_map
from .ascii import characters, movingai
from .guard import Guard
from .image import reader as image_reader
from .image import ros
from .infer.rectangle import ends_of_numbers
from .loading import load
from .numeric import brackets, numbers, saved
from .reading import Reading
from .request import Request
from .source import name_of
from .table import Table

GZIP_LEVEL = 4  # higher levels are very slow on two symbols, for little gain


class Writer(NamedTuple):
    suffix: str  # the first format with a suffix is the one that `save` takes it for
    write: Callable[[Maze], Iterable[bytes]] | None  # None for a ROS map, which is two files
    write_volume: Callable[[Volume], Iterable[bytes]] | None = None
    is_text: bool = True


def _volume_as_npz(volume: Volume) -> Iterable[bytes]:
    ends = {"start": volume.start, "goal": volume.goal}
    stored = {"walls": volume.walls, **{name: np.array(cell or (), np.int32) for name, cell in ends.items()}}
    return saved.write_npz(stored | saved.cost_arrays(volume))


WRITABLE = {
    "matrix": Writer(".map", numbers.write_matrix),
    "csv": Writer(".csv", numbers.write_csv),
    "json": Writer(".json", brackets.write),
    "ascii": Writer(".txt", characters.write),
    "movingai": Writer(".map", movingai.write),
    "image": Writer(".png", image_reader.write, is_text=False),
    "npy": Writer(".npy", saved.write, lambda volume: saved.write_npy(volume.walls), is_text=False),
    "npz": Writer(".npz", saved.write_whole, _volume_as_npz, is_text=False),
    "ros": Writer(".yaml", None),
    "3dmap": Writer(".3dmap", None, voxel_map.write),
}
_FOR_MAZES = [name for name in WRITABLE if name != "3dmap"]
_FOR_VOLUMES = [name for name, writer in WRITABLE.items() if writer.write_volume]

# A matrix under one of these names would only mislead.
_FOREIGN_SUFFIXES = {
    *(".bmp", ".gif", ".jpeg", ".jpg", ".pbm", ".pgm", ".ppm", ".tif", ".tiff", ".webp"),
    *(".3dmap", ".asc", ".html", ".pdf", ".svg", ".xlsx", ".zip"),
}


def save(maze: GridLike, target: PathLike | IO[Any], *, format: str | None = None, force: bool = False) -> None:
    """Write a maze that `load` gives back equal, or refuse. A path's old file stays whole until the new one is.

    Only "npz" holds everything. "matrix", "ascii", "image" and "ros" hold the endpoints, and "ros" a frame of square
    cells with no CRS. The others hold only the endpoints that `load` finds in bare walls, such as open corners. An
    endpoint that is None may come back as its corner, and outside "npz" an inflated maze as one with thick walls.

    Parameters
    ----------
    maze : Maze, Volume or array_like
        What to write. For the walls alone, pass ``maze.walls`` or ``Volume(volume.walls)``.
    target : path or open file
        A path that ends in ".gz" is gzipped.
    format : str, optional
        "matrix", "csv", "json", "ascii", "movingai", "image", "npy", "npz" or "ros"; for a Volume, "npy", "npz" or
        "3dmap". By default the name's suffix decides, and otherwise it is "matrix".
    force : bool, default False
        Let a ROS map's image, NAME.pgm, replace a file that is not the image of the map NAME.yaml already.

    Raises
    ------
    MazeError
        If the format is unknown, or would lose a part of the maze. The message names the formats that keep it.
    OSError
        If the file cannot be written.

    Examples
    --------
    >>> import sys
    >>> save([[0, 1, 0], [0, 0, 0]], sys.stdout, format="ascii")
    S#.
    ..G
    """
    path, force = name_of(target, "write"), flag(force, "force")
    name = format_for(path, format, is_volume=isinstance(maze, Volume))
    writer, grid = WRITABLE[name], maze if isinstance(maze, Maze | Volume) else _from_array(maze)
    if lost := _lost_parts(grid, name):
        raise _refusal(grid, name, lost)
    if isinstance(grid, Volume):
        assert writer.write_volume
        _write(writer.write_volume(grid), writer.is_text, target)
        return
    confirm(grid)
    if writer.write is None:
        if path is None or not isinstance(target, str | os.PathLike):
            raise MazeError("a ROS map is two files, a .yaml and a .pgm, so it needs a path")
        Guard(force).writes_maze(path, name)
        ros.save(grid, target)
        return
    pieces = writer.write(grid)
    if grid is maze and not _states_ends(grid, name):
        pieces = [content := b"".join(pieces)]
        if lost := _lost_in_reading(grid, content):
            raise _refusal(grid, name, lost)
    _write(pieces, writer.is_text, target)


def _lost_parts(grid: Maze | Volume, format: str) -> list[str]:
    """Those that the format has no place for."""
    if format == "npz":
        return []
    lost = ["costs"] * (grid.costs is not None)
    if isinstance(grid, Volume):
        return lost + _changed_ends(grid, grid._with_endpoints(..., ...))
    frame = grid.frame
    keeps_frame = frame is None or (format == "ros" and frame == Frame(frame.resolution, frame.origin))
    return lost + ["frame"] * (not keeps_frame) + ["hexagonal layout"] * bool(grid._hexagonal)


def _states_ends(grid: Maze | Volume, format: str) -> bool:
    """Whether the file says what the endpoints are, or that there is none. A cell has room for one letter."""
    has_two = grid.start and grid.goal and grid.start != grid.goal
    return format in ("matrix", "image", "npz", "ros") or (format == "ascii" and bool(has_two))


def _lost_in_reading(maze: Maze, content: bytes) -> list[str]:
    """Where a file leaves things to be inferred, only the loader knows what will come back."""
    try:
        back = load(io.BytesIO(content), max_cells=MAX_CELLS)
    except FormatError:
        return ["walls"]
    return _changed_ends(maze, back) if np.array_equal(back.walls, maze.walls) else ["walls"]


def _changed_ends(grid: Maze | Volume, back: Maze | Volume) -> list[str]:
    ends = ("start", grid.start, back.start), ("goal", grid.goal, back.goal)
    return [name for name, own, found in ends if found != own and (own or found != corner(grid._bytes, name))]


def _refusal(grid: Maze | Volume, format: str, lost: list[str]) -> MazeError:
    is_volume = isinstance(grid, Volume)
    names = _FOR_VOLUMES if is_volume else _FOR_MAZES
    keepers = [
        f"{name} ({WRITABLE[name].suffix})"
        for name in names
        if _states_ends(grid, name) and not _lost_parts(grid, name)
    ]
    kind, walls = ("volume", "Volume(volume.walls)") if is_volume else ("maze", "maze.walls")
    return MazeError(
        f"the {format} format would lose the {kind}'s {' and '.join(lost)}; save it as {' or '.join(keepers)}, "
        f"or write the walls alone: {walls} in Python, --walls-only in a command"
    )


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


def format_for(path: str | None, format: str | None, *, is_volume: bool | None = False) -> str:
    """The format that `save` writes. `is_volume` is None if that is not yet known."""
    names = list(WRITABLE) if is_volume is None else _FOR_VOLUMES if is_volume else _FOR_MAZES
    if format is not None:
        if not isinstance(format, str) or format not in names:
            whose = "the format of a volume" if is_volume else "format"
            raise MazeError(f"{whose} must be one of {', '.join(names)}, not {format!r}")
        return format
    suffix = os.path.splitext((path or "").lower().removesuffix(".gz"))[1].replace(".yml", ".yaml")
    if name := next((name for name in names if WRITABLE[name].suffix == suffix), None):
        return name
    if is_volume:
        place = f"{path}: " if path else ""
        raise MazeError(f"{place}a volume is saved as .npy, .npz or .3dmap; give such a name, or a format")
    if suffix in _FOREIGN_SUFFIXES:
        suffixes = ", ".join(dict.fromkeys(WRITABLE[name].suffix for name in _FOR_MAZES))
        raise MazeError(f"{path}: a maze cannot be saved as {suffix}; use one of {suffixes}")
    return "matrix"


def _from_array(walls: MazeLike) -> Maze:
    """A bare array states no endpoints. Without an open corner, it gets those that its numbers would be read with."""
    maze = Maze(walls)
    return (
        maze
        if maze.start or maze.goal
        else Reading(Table("", "walls", maze._bytes, ends=ends_of_numbers(maze._bytes)), Request()).maze()
    )
