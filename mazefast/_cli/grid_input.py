"""Reads what `solve` and `render` work on: a maze or a volume, with its costs and its own picture."""

import argparse
import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .._base.errors import FormatError, MazeError
from .._formats import sniff
from .._formats.numeric import arrays
from .._formats.request import checked_request
from .._formats.source import fetch
from .._formats.volume import tiff
from .._formats.volume.files import is_volume, load_volume
from .._values.maze import Maze, Volume
from .files import read_costs, read_maze

if TYPE_CHECKING:
    from PIL.Image import Image

MAZE_FLAGS = "wall", "literal", "threshold", "overlay", "world", "radius", "smooth", "farthest", "centre"
# For the files that may be meant otherwise, by their first bytes.
VOLUME_NOTES: dict[bytes | tuple[bytes, ...], str] = {
    arrays.MAGIC: "volume: the 3-D array is one maze of several layers; --select N reads one maze of a stack",
    tiff.MAGIC: "volume: the pages are the layers of one maze; --from image reads the first alone",
}


class Input(NamedTuple):
    name: str
    grid: Maze | Volume
    picture: "Image | None"  # for --overlay
    notes: tuple[str, ...]  # what was inferred in reading it


def read_input(args: argparse.Namespace) -> Input:
    """`args.file`, with what --costs and --overlay add to it if the command has them."""
    path, name = args.file, "stdin" if args.file == "-" else args.file
    flags = vars(args)
    data = None if path != "-" and os.path.isfile(path) else _streamed(path, args.max_cells)
    if _is_read_as_volume(data, args):
        for flag in _maze_flags_given(args):
            raise MazeError(f"{name}: --{flag} is for a 2-D maze, and this is a volume")
        grid: Maze | Volume = load_volume(path if data is None else io.BytesIO(data), max_cells=args.max_cells)
        start = _start_of(path if data is None else data)
        notes = tuple(note for magic, note in VOLUME_NOTES.items() if start.startswith(magic))
    else:
        for flag in "start", "goal":
            if len(flags.get(flag) or ()) == 3:
                raise MazeError(f"{name}: --{flag} has three numbers, and this is no volume; give a row and a column")
        grid = read_maze(path, args, data)
        notes = grid.notes
    if flags.get("costs") is not None:
        grid = _with_costs(grid, args)
    return Input(name, grid, _own_picture(path, data, name) if flags.get("overlay") else None, notes)


def _is_read_as_volume(data: bytes | None, args: argparse.Namespace) -> bool:
    source = args.file if data is None else data
    if args.from_format is not None or args.select is not None or not is_volume(source):
        return False
    return not (_start_of(source).startswith(tiff.MAGIC) and _means_first_page(data, args))


def _means_first_page(data: bytes | None, args: argparse.Namespace) -> bool:
    """A TIFF's first page is also a maze. The flags tell which is meant, or else whether it has its own endpoints."""
    if "start" not in args:  # `render`, which needs no endpoints, and so can always draw the page
        return True
    numbers = {len(vars(args).get(flag) or ()) for flag in ("start", "goal")}
    if 3 in numbers:
        return False
    if 2 in numbers or _maze_flags_given(args):
        return True
    try:
        page = read_maze(args.file, args, data)
    except FormatError:
        return False
    return page.start is not None and page.goal is not None


def _maze_flags_given(args: argparse.Namespace) -> list[str]:
    return [flag for flag in MAZE_FLAGS if (value := vars(args).get(flag)) is not None and value is not False]


def _start_of(source: str | bytes) -> bytes:
    if isinstance(source, bytes):
        return source[:8]
    with open(source, "rb") as file:
        return file.read(8)


def _streamed(path: str, max_cells: int) -> bytes:
    """The content of stdin or a pipe, which can be read only once."""
    if path == "-" and sys.stdin is None:
        raise MazeError("stdin is closed")
    request = checked_request("<stdin>" if path == "-" else path, None, max_cells)
    try:
        return fetch(sys.stdin.buffer if path == "-" else path, request, sniff.screen)
    except FormatError as error:
        error.path = request.path
        raise


def _with_costs(grid: Maze | Volume, args: argparse.Namespace) -> Maze | Volume:
    """Without endpoints at first, as an infinite cost may cover one that a flag replaces."""
    costs = read_costs(args.costs, args)
    try:
        weighted = (
            Maze(grid, None, None, costs=costs) if isinstance(grid, Maze) else Volume(grid, None, None, costs=costs)
        )
    except MazeError as error:
        raise MazeError(f"{args.costs}: {error}") from None
    ends = {"start": grid.start, "goal": grid.goal}
    covered = {name: f"the cost of {cell} is inf" for name, cell in ends.items() if cell and weighted._bytes.item(cell)}
    weighted._missing = {**grid._missing, **covered}
    return weighted._with_endpoints(*(None if name in covered else cell for name, cell in ends.items()))


def _own_picture(path: str, data: bytes | None, name: str) -> "Image":
    from .._formats.image.picture import picture_of

    try:
        return picture_of(Path(path).read_bytes() if data is None else data, None if path == "-" else path)
    except FormatError:
        raise MazeError(f"{name}: --overlay draws on the maze's own picture, and this file is no image") from None
