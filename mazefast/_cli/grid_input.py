"""Reads what `solve` and `render` work on: a maze or a volume, with its own picture."""

import argparse
import os
import sys
from typing import TYPE_CHECKING, NamedTuple

from .._base.errors import FormatError, MazeError
from .._formats.request import checked_request
from .._formats.source import fetch
from .._values.maze import Maze, Volume
from .files import read_grid

if TYPE_CHECKING:
    from PIL.Image import Image

MAZE_FLAGS = "literal", "threshold", "overlay", "world", "radius", "smooth", "farthest", "centre"
# For the formats that may be meant otherwise.
VOLUME_NOTES = {
    "npy": ("volume: the 3-D array is one maze of several layers; --select N reads one maze of a stack",),
    "tiff": ("volume: the pages are the layers of one maze; --select N reads one of them",),
}


class Input(NamedTuple):
    name: str
    grid: Maze | Volume
    picture: "Image | None"  # for --overlay
    notes: tuple[str, ...]  # what was inferred in reading it


def read_input(args: argparse.Namespace) -> Input:
    """`args.file`, or without one the costs as a whole maze, with its picture if the command has --overlay."""
    path = args.costs if args.file is None else args.file
    name = "stdin" if path == "-" else path
    flags = vars(args)
    data = None if path != "-" and os.path.isfile(path) else _streamed(path, args.max_cells)
    grid, format = read_grid(path, args, data, costs=args.file is None)
    if args.file is None:
        grid = grid._with_endpoints(None, None)  # corners mean nothing on terrain
    if isinstance(grid, Volume):
        for flag in _maze_flags_given(args):
            raise MazeError(f"{name}: --{flag} is for a 2-D maze, and this is a volume")
        notes: tuple[str, ...] = VOLUME_NOTES.get(format, ())
    else:
        for flag in "start", "goal":
            if len(flags.get(flag) or ()) == 3:
                raise MazeError(f"{name}: --{flag} has three numbers, and this is no volume; give a row and a column")
        notes = grid.notes
    return Input(name, grid, _own_picture(path, data, name) if flags.get("overlay") else None, notes)


def _maze_flags_given(args: argparse.Namespace) -> list[str]:
    return [flag for flag in MAZE_FLAGS if (value := vars(args).get(flag)) is not None and value is not False]


def _streamed(path: str, max_cells: int) -> bytes:
    """The content of stdin or a pipe, which can be read only once."""
    if path == "-" and sys.stdin is None:
        raise MazeError("stdin is closed")
    request = checked_request("<stdin>" if path == "-" else path, None, max_cells)
    try:
        return fetch(sys.stdin.buffer if path == "-" else path, request)
    except FormatError as error:
        error.path = request.path
        raise


def _own_picture(path: str, data: bytes | None, name: str) -> "Image":
    from pathlib import Path

    from .._formats.image.picture import picture_of

    try:
        return picture_of(Path(path).read_bytes() if data is None else data, None if path == "-" else path)
    except FormatError:
        raise MazeError(f"{name}: --overlay draws on the maze's own picture, and this file is no image") from None
