"""The arrays of a `.npy` or `.npz`. Each header is read before anything is allocated, and nothing is unpickled."""

import io
import math
from collections.abc import Callable
from functools import partial
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from ..._base.errors import FormatError
from .. import archive
from ..request import Request
from ..source import CHUNK, most_inflated

_LONGEST_HEADER = 1 << 14


class Stored(NamedTuple):
    """An array that is not read yet."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    fortran_order: bool
    fetch: Callable[[int, int], bytes | memoryview]  # so many bytes of its values, from an offset

    def __str__(self) -> str:
        return " x ".join(map(str, self.shape)) or "one value"

    def load(self, request: Request, item: int | None = None) -> NDArray[Any]:
        """The values, read-only: all of them, or those of one `item` along the first axis."""
        if self.dtype.hasobject:
            raise FormatError("the array holds pickled objects, which are never loaded; save numbers or bools")
        if self.dtype.kind not in "buif":
            raise FormatError(f"expected an array of numbers or bools, not of {self.dtype.name}")
        if item is not None and self.fortran_order:
            values: NDArray[Any] = self.load(request)[item]
            return values
        shape = self.shape if item is None else self.shape[1:]
        if math.prod(shape) > request.max_cells or max(shape, default=0) > 1 << 31:
            raise FormatError(f"a {self} array is {request.over_limit}")
        size = math.prod(shape) * self.dtype.itemsize
        content = self.fetch((item or 0) * size, size)
        if len(content) < size:
            raise FormatError(f"the file ends before its {self} array does")
        return np.frombuffer(content, self.dtype).reshape(shape, order="F" if self.fortran_order else "C")


def stored_arrays(data: bytes) -> dict[str, Stored]:
    """The arrays of a `.npz` by name, or the one of a `.npy` under the name ""."""
    if not data.startswith(archive.MAGIC):
        shape, dtype, fortran_order, start = _header(data[:_LONGEST_HEADER])
        values = memoryview(data)[start:]
        return {"": Stored(shape, dtype, fortran_order, lambda offset, size: values[offset : offset + size])}
    arrays, zipped = {}, archive.opened(data)
    for member in zipped.infolist():
        if member.filename.endswith(".npy"):
            with archive.refusing_damage(".npz"), zipped.open(member) as file:
                shape, dtype, fortran_order, start = _header(file.read(_LONGEST_HEADER))
            fetch = partial(_inflate, partial(zipped.open, member), start, member.file_size, most_inflated(len(data)))
            arrays[member.filename.removesuffix(".npy")] = Stored(shape, dtype, fortran_order, fetch)
    return arrays


def _header(start: bytes) -> tuple[tuple[int, ...], np.dtype[Any], bool, int]:
    """The shape, the dtype, whether the order is Fortran's, and where the values start."""
    file = io.BytesIO(start)
    with archive.refusing_damage(".npy header"):
        first_version = npy_format.read_magic(file) == (1, 0)
        read_header = npy_format.read_array_header_1_0 if first_version else npy_format.read_array_header_2_0
        shape, fortran_order, dtype = read_header(file)
    if len(shape) > 32 or not all(0 <= side < 1 << 63 for side in shape):
        raise FormatError("the .npy header is damaged (its shape is impossible)")
    return tuple(map(int, shape)), dtype, fortran_order, file.tell()


def _inflate(
    open_member: Callable[[], IO[bytes]], start: int, length: int, most: int, offset: int, size: int
) -> bytes | memoryview:
    if start + offset + size > length:
        return b""
    if offset + size > most:
        raise FormatError(f"the .npz inflates past {most:,} bytes; if it really is a maze, save it uncompressed")
    values = io.BytesIO()
    with archive.refusing_damage(".npz"), open_member() as file:
        file.seek(start + offset)
        while piece := file.read(min(CHUNK, size - values.tell())):  # Ctrl-C is heard between pieces
            values.write(piece)
    return values.getbuffer().toreadonly()
