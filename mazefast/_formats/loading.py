"""`load` and `load_volume`: fetch a file, parse it into a `Table` by its format, and run the passes on that."""

from collections.abc import Callable
from typing import IO, Any, Literal, TypeVar, overload

from .._base.errors import FormatError
from .._base.types import PathLike
from .._values.maze import Maze, Volume
from . import plain
from .passes import grid_of, imported
from .request import Request, WallOption, checked_format, checked_request
from .source import fetch, name_of
from .table import Table

T = TypeVar("T")

# The module of each format. Its `parse(data, request)` gives a Table.
TEXTS = "matrix", "csv", "json", "ascii", "rooms"
PARSERS = {
    **dict.fromkeys(TEXTS, "text_formats"),
    "movingai": "ascii.movingai",
    "ros": "image.ros",
    "image": "image.reader",
    "npy": "numeric.npy",
    "npz": "numeric.npy",
    "xlsx": "workbooks",
    "tiled": "numeric.tiled",
    "asc": "numeric.esri",
    "tiff": "numeric.tiff",
    "3dmap": "voxel_map",
}
FORMATS = tuple(PARSERS)


def load(
    source: PathLike | IO[Any],
    *,
    format: str | None = None,
    wall: WallOption = None,
    costs: bool = False,
    max_cells: int = 2**30,
    literal: bool = False,
    select: int | str | None = None,
    threshold: int | None = None,
) -> Maze:
    r"""Read a maze from a file, whose content tells its format.

    The file is parsed as it stands, and named passes then infer what it leaves unsaid, such as which characters are
    walls and where the outside is. Each pass that changes the reading says so in `Maze.notes`. Cells that
    could be walls or open stay open, and a search whose answer depends on them raises `FormatError`.

    Parameters
    ----------
    source : path or open file
        It may be gzipped.
    format : str, optional
        "matrix", "csv", "json", "ascii", "rooms", "movingai", "ros", "image", "npy", "npz", "xlsx", "tiled", "asc" or
        "tiff".
    wall : str, number or iterable of them, optional
        The characters ("#~") or numbers ([1, 9]) that are walls. For a picture, "light" or "dark".
    costs : bool, default False
        The values are the costs of entering the cells, exactly as they are stored. What the file declares as no-data
        is wall, and so are the values in `wall`. In a ROS map a cell costs 1 plus its occupancy in percent.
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
    "alphabet: the walls are 'X'; `wall=` gives others"
    >>> load(io.StringIO("123\n459\n"), costs=True).costs.tolist()
    [[1, 2, 3], [4, 5, 9]]
    """
    request = checked_request(name_of(source, "read"), wall, max_cells, literal, select, threshold, costs)
    return _read(source, format, request, grid_of)[0]  # type: ignore[return-value]


def load_volume(
    source: PathLike | IO[Any],
    *,
    wall: WallOption = None,
    costs: bool = False,
    max_cells: int = 2**30,
    select: int | str | None = None,
) -> Volume:
    r"""Read a volume from a path or an open file, gzipped or not. The content tells the format.

    Parameters
    ----------
    source : path or file
        A `.npy` or `.npz` in which non-zero is a wall, a Moving AI `.3dmap`, or a TIFF stack in which the lower half of
        the values is wall.
    wall, costs, max_cells : optional
        As for `load`.
    select : int or str, optional
        Which of several arrays or channels to read.

    Returns
    -------
    Volume
        Only a `.npz` can give it endpoints other than its corners.

    Raises
    ------
    FormatError
        If the file is damaged, holds no volume, or is over `max_cells`.

    Examples
    --------
    >>> import io
    >>> load_volume(io.StringIO("voxel 2 3 4\n0 1 2\n"))
    <Volume 2 x 3 x 4, start=(0, 0, 0), goal=(1, 2, 3)>
    """
    grid = read(source, wall=wall, costs=costs, max_cells=max_cells, select=select, dimensions=3)[0]
    assert isinstance(grid, Volume)
    return grid


@overload
def read(source: PathLike | IO[Any], *, dimensions: Literal[2] = 2, **options: Any) -> tuple[Maze, str]: ...
@overload
def read(source: PathLike | IO[Any], *, dimensions: int | None, **options: Any) -> tuple[Maze | Volume, str]: ...
def read(
    source: PathLike | IO[Any], *, dimensions: int | None = 2, format: str | None = None, **options: Any
) -> tuple[Maze | Volume, str]:
    """As `load`, with the name of the format too. With `dimensions=None`, the file tells whether it is a volume."""
    request = checked_request(name_of(source, "read"), **options)
    request.dimensions = dimensions
    return _read(source, format, request, grid_of)


def read_table(source: PathLike | IO[Any], **options: Any) -> Table:
    """The values of a file of costs, in two or three dimensions, with what it declares. They are not checked."""
    request = checked_request(name_of(source, "read"), costs=True, **options)
    request.dimensions = None
    return _read(source, None, request, lambda table, _: table)[0]


def _read(
    source: PathLike | IO[Any], format: str | None, request: Request, finish: Callable[[Table, Request], T]
) -> tuple[T, str]:
    if format is not None:
        request.format = checked_format(format, FORMATS)
    try:
        data = fetch(source, request)
        is_usual = format is None and request.wall is None and request.select is None and not request.costs
        if is_usual and request.dimensions != 3 and (table := plain.parse(data)):
            return finish(table, request), table.format

        name, data = imported("sniff.format_of")(data, request)
        if name is None:
            return imported("texts.read_text")(data, request, finish)  # type: ignore[no-any-return]
        table = imported(f"{PARSERS.get(name, name)}.parse")(data, request)
        return finish(table, request), table.format
    except FormatError as error:
        raise request.placed(error) from None
