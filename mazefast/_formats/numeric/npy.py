"""`npy`: a 2-D NumPy array. The header is checked before anything is allocated, and nothing is ever unpickled."""

import io
from collections.abc import Iterator

import numpy as np
from numpy.lib import format as npy_format

from ..._errors import FormatError
from ..._maze import Maze
from ..infer.endpoints import assemble
from ..infer.outline import ends_of_numbers
from ..request import Request
from ..writing import PIECE
from .values import listed_walls

MAGIC = npy_format.MAGIC_PREFIX


def read(data: bytes, request: Request) -> Maze:
    file = io.BytesIO(data)
    try:
        first_version = npy_format.read_magic(file) == (1, 0)
        read_header = npy_format.read_array_header_1_0 if first_version else npy_format.read_array_header_2_0
        shape, fortran_order, dtype = read_header(file)
    except Exception as error:  # the header is a Python literal, and parsing one fails in many ways
        raise FormatError(f"the .npy header is damaged ({str(error)[:80]})") from None
    if dtype.hasobject:
        raise FormatError("the array holds pickled objects, which are never loaded; save numbers or bools")
    if len(shape) != 2 or dtype.kind not in "buif":
        raise FormatError(f"expected a 2-D array of numbers or bools, not a {len(shape)}-D array of {dtype}")
    rows, cols = map(int, shape)
    request.check_size(rows, cols)
    if len(data) - file.tell() < rows * cols * dtype.itemsize:
        raise FormatError(f"the file ends before its {rows} x {cols} array does")
    array = np.frombuffer(data, dtype, rows * cols, file.tell()).reshape(
        (rows, cols), order="F" if fortran_order else "C"
    )
    listed = request.wall and [value for value in listed_walls(request.wall, []) if isinstance(value, float)]
    walls, band = np.empty((rows, cols), np.uint8), max(1, PIECE // cols)
    for top in range(0, rows, band):  # in pieces, between which Ctrl-C is heard
        piece = array[top : top + band]
        if dtype.kind == "f" and np.isnan(piece).any():
            row, col = np.argwhere(np.isnan(piece))[0]
            raise FormatError(f"cell ({top + row}, {col}) is NaN, which is neither open nor a wall")
        cells = piece.view(np.uint8) if dtype.kind == "b" else piece
        walls[top : top + band] = np.isin(cells, listed) if listed else cells != 0
    return assemble(walls, *ends_of_numbers(walls))


def write(maze: Maze) -> Iterator[bytes]:
    header = io.BytesIO()
    npy_format.write_array_header_1_0(header, npy_format.header_data_from_array_1_0(maze.walls))
    yield header.getvalue()
    cells = maze._bytes.reshape(-1)
    for start in range(0, cells.size, PIECE):
        yield cells[start : start + PIECE].tobytes()
