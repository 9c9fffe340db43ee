"""Volume files: `load_volume`, and what `save` writes for a `Volume`."""

import gzip
import io
import os
import zlib
from collections.abc import Iterable
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ..._base.errors import FormatError, MazeError
from ..._base.types import MAX_CELLS, PathLike
from ..._values.maze import Volume
from .. import archive, sniff
from ..numeric import arrays, npy
from ..request import Request, checked_request
from ..source import GZIP_MAGIC, fetch, name_of
from ..text import as_utf8, quoted
from . import tiff, voxel_map
from .shapes import check_shape

WRITABLE = "npy", "npz", "3dmap"
_HEAD = 1 << 14  # bytes that hold any header


def load_volume(source: PathLike | IO[Any], *, max_cells: int = 2**30) -> Volume:
    r"""Read a volume from a path or an open file, gzipped or not. The content tells the format.

    Parameters
    ----------
    source : path or file
        A `.npy` or `.npz` in which non-zero is a wall, a Moving AI `.3dmap`, or a TIFF with a page for each layer, in
        which dark is a wall.
    max_cells : int, optional
        A larger volume is refused before it is read.

    Returns
    -------
    Volume
        Only a `.npz` can give it costs, or endpoints other than its corners.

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
    request = checked_request(name_of(source, "read"), None, max_cells)
    try:
        data = fetch(source, request, sniff.screen)
        if data.startswith((arrays.MAGIC, *archive.MAGIC)):
            return _from_arrays(arrays.stored_arrays(data), request)
        if data.startswith(tiff.MAGIC):
            return Volume._adopt(tiff.read(data, request))
        return Volume._adopt(voxel_map.read(as_utf8(data), request))
    except MazeError as error:
        if not isinstance(error, FormatError):  # a stored value that no Volume can have
            raise FormatError(str(error), request.path) from None
        error.path = request.path
        raise


def is_volume(source: PathLike | bytes) -> bool:
    """Whether a file, or this content of one, is for `load_volume`. Most files tell by their first bytes."""
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as file:
            is_packed = file.read(2) == GZIP_MAGIC
            file.seek(0)
            data = (gzip.GzipFile(fileobj=file) if is_packed else file).read(_HEAD)
            if data.startswith((*archive.MAGIC, *tiff.MAGIC)):
                file.seek(0)
                data = fetch(file, Request(max_cells=MAX_CELLS), sniff.screen)
        if data.startswith((arrays.MAGIC, *archive.MAGIC)):
            return len(_walls_among(arrays.stored_arrays(data)).shape) == 3
        return tiff.has_layers(data) if data.startswith(tiff.MAGIC) else bool(voxel_map.HEADER.match(as_utf8(data)))
    except (OSError, EOFError, zlib.error, FormatError):
        return False


def _walls_among(stored: dict[str, arrays.Stored]) -> arrays.Stored:
    if any(stored[name].shape[1:] == (2,) for name in stored.keys() & {"starts", "goals"}):
        raise FormatError("the archive is a set of 2-D mazes with their endpoints; load reads one, with select=")
    if "walls" in stored:
        return stored["walls"]
    grids = [array for name, array in stored.items() if name not in ("start", "goal", "costs")]
    grids = [array for array in grids if len(array.shape) == 3] or grids
    if len(grids) != 1:
        names = ", ".join(map(quoted, list(stored)[:6])) or "none"
        raise FormatError(f"expected one 3-D array, or one named 'walls', and the archive's arrays are: {names}")
    return grids[0]


def _from_arrays(stored: dict[str, arrays.Stored], request: Request) -> Volume:
    walls = _walls_among(stored)
    if len(walls.shape) != 3:
        advice = "; load reads a 2-D maze" * (len(walls.shape) == 2)
        raise FormatError(f"expected a 3-D array, not a {len(walls.shape)}-D one{advice}")
    check_shape(walls.shape, request)
    start, goal = (_endpoint(stored[name].load(request)) if name in stored else ... for name in ("start", "goal"))
    return Volume(walls.load(request), start, goal, costs=stored["costs"].load(request) if "costs" in stored else None)


def _endpoint(cell: NDArray[Any]) -> NDArray[Any] | None:
    return cell if cell.size else None


def written(volume: Volume, path: str | None, format: str | None) -> tuple[Iterable[bytes], bool]:
    """The content of a volume's file, and whether it is text. Without a `format`, the suffix of `path` decides."""
    name = os.path.splitext((path or "").lower().removesuffix(".gz"))[1][1:] if format is None else format
    place = f"{path}: " if path else ""
    if not isinstance(name, str) or name not in WRITABLE:
        if format is not None:
            raise MazeError(f"the format of a volume must be one of {', '.join(WRITABLE)}, not {format!r}")
        raise MazeError(f"{place}a volume is saved as .npy, .npz or .3dmap; give such a name, or a format")
    if name == "npz":
        ends = {"start": volume.start, "goal": volume.goal}
        stored = {"walls": volume.walls, **{name: np.array(cell or (), np.int32) for name, cell in ends.items()}}
        return npy.write_npz(stored if volume.costs is None else {**stored, "costs": volume.costs}), False
    if volume.costs is not None:
        raise MazeError(f"{place}a .{name} would lose the volume's costs; save it as .npz")
    return (npy.write_npy(volume.walls), False) if name == "npy" else (voxel_map.write(volume), True)
