"""`load`: fetches a file, tells its format, and hands it to that format's reader."""

from collections.abc import Callable
from typing import IO, Any

from numpy.typing import NDArray

from .._base.errors import FormatError
from .._base.types import PathLike
from .._values.maze import Maze
from . import archive, costs, objects, sniff, workbooks
from .ascii import characters, movingai
from .image import reader as image_reader
from .image import ros
from .numeric import npy, numbers
from .request import Query, Request, WallOption, checked_format, checked_request
from .rooms import tables
from .selection import Choice, choose
from .source import fetch, name_of
from .text import as_utf8
from .text_formats import READERS, read_text

_HEADED_READERS: dict[str, Callable[[bytes, Request], Maze]] = {"movingai": movingai.read, "ros": ros.read}
FORMATS = (*READERS, *_HEADED_READERS, "image", "npy", "npz", "xlsx")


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
    r"""Read a maze from a file, whose content tells its format.

    The file is parsed as it stands, and named passes then infer what it leaves unsaid, such as which characters are
    walls and where the outside is. Each pass that changes the reading says so in `Maze.notes`.

    Parameters
    ----------
    source : path or open file
        It may be gzipped.
    format : str, optional
        "matrix", "csv", "json", "ascii", "rooms", "movingai", "ros", "image", "npy", "npz" or "xlsx".
    wall : str, number or iterable of them, optional
        The characters ("#~") or numbers ([1, 9]) that are walls. For a picture, "light" or "dark".
    max_cells : int, default 2**30
        A larger maze is refused.
    literal : bool, default False
        Infer nothing: each character, number or pixel is a cell.
    select : int or str, optional
        Which grid to read from a file with several: its number from 1, or the name of its sheet, array or key.
    threshold : int, optional
        The brightness from 0 to 255 that parts walls from floor in a picture. By default it comes from the picture.

    Returns
    -------
    Maze
        With the endpoints that the file gives. One that it does not settle is None.

    Raises
    ------
    FormatError
        If the file is damaged, ambiguous or over a limit. The message names the place, and the option that settles it.
    MazeError
        If an option is malformed.
    OSError
        If the file cannot be opened.

    Examples
    --------
    >>> import io
    >>> load(io.StringIO("S#G\n...\n"))
    <Maze 2 x 3, start=(0, 0), goal=(0, 2)>
    >>> load(io.StringIO("X XX\nX  X\nXX X\n")).notes[0]
    "alphabet: the walls are 'X'; --wall gives others"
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
    """As `load`, with the name of the format too. Doubts are judged by the endpoints of `query`."""
    request = checked_request(name_of(source, "read"), wall, max_cells, literal, select, threshold)
    request.query = query or request.query
    if format is not None:
        checked_format(format, FORMATS)
    try:
        data = fetch(source, request, sniff.screen)
        plain = format is None and select is None
        found = plain and (numbers.read_plain(data, request) or characters.read_plain(data, request))
        found = found or _read_bytes(data, format, request)
    except FormatError as error:
        error.path = request.path
        raise
    if request.notes:
        found[0]._notes = tuple(request.notes)
    return found


def _read_bytes(data: bytes, format: str | None, request: Request) -> tuple[Maze, str]:
    """A text format may also name how the values in a workbook or a JSON object are to be read."""
    grid_format = format if format in READERS and format != "json" else None
    name = format
    if format is None or (format in READERS and (data.startswith(archive.MAGIC) or format == "rooms")):
        name = sniff.binary_format(data) or format
    if name not in ("image", "npy", "npz", "xlsx") and not tables.is_maz(data):
        data = as_utf8(data)
    if not data or data.isspace():
        raise FormatError("the file is empty")
    match name or sniff.headed_format(data):
        case "xlsx":
            return workbooks.read(data, grid_format, request), "xlsx"
        case "npy" | "npz" as name:
            return npy.read(data, request), name
        case "image":
            maze, name = image_reader.read(data, request), "image"
        case "movingai" | "ros" as name:
            maze = _HEADED_READERS[name](data, request)
        case "rooms" if tables.is_maz(data):
            maze, name = tables.read_maz(data, request), "rooms"
        case _ if objects.is_object(data):
            return objects.read(data, grid_format, request), "json"
        case _:
            return read_text(data, format, request)
    choose([Choice("", "the whole file")], request)
    return maze, name


def read_costs(source: PathLike | IO[Any], *, max_cells: int = 2**30) -> NDArray[Any]:
    """The values in a `.npy` or `.npz` (2-D or 3-D), rows of numbers or a grey image. They are not checked as costs."""
    request = checked_request(name_of(source, "read"), None, max_cells)
    try:
        return costs.parse(fetch(source, request, sniff.screen), request)
    except FormatError as error:
        error.path = request.path
        raise
