"""Fetches the bytes of a path or an open file, inflated if they are gzipped, and never more than a maze could need."""

import io
import os
import stat
from typing import IO, Any

from .._base.errors import FormatError, MazeError
from .._base.types import PathLike
from .request import Request

CHUNK = 1 << 22
READ_AT_ONCE = 1 << 26
GZIP_MAGIC = b"\x1f\x8b"
# Gzip shrinks a maze some 20 times and a bomb 1,000 times. So does it an empty plain, hence the allowance.
GZIP_RATIO, GZIP_ALLOWANCE = 200, 1 << 27


def name_of(file: Any, method: str) -> str | None:
    """The name of a path, or of an open file that has this method."""
    if isinstance(file, str):
        return file
    if isinstance(file, os.PathLike):
        return os.fsdecode(file)
    if not hasattr(file, method):
        raise MazeError(f"expected a path or a file open to {method}, not {type(file).__name__}")
    name = getattr(file, "name", None)
    return name if isinstance(name, str) and name else None


def fetch(source: PathLike | IO[Any], request: Request) -> bytes:
    data = _from_path(source, request) if isinstance(source, str | os.PathLike) else _from_stream(source, request)
    return _inflated(data, request) if data.startswith(GZIP_MAGIC) else data


def most_inflated(size: int) -> int:
    """How many bytes a gzip or a .npz of this size may inflate to."""
    return max(GZIP_ALLOWANCE, GZIP_RATIO * size)


def _byte_limit(max_cells: int) -> int:
    """Room for a long float in each cell, and for comments; but a limit of a billion cells does not mean 32 GB."""
    return min(32 * max_cells, 4 * max_cells + (1 << 28)) + (1 << 20)


def _too_long(request: Request) -> FormatError:
    limit = _byte_limit(request.max_cells)
    return FormatError(f"the content is longer than {limit:,} bytes, and so {request.over_limit}")


def _from_path(path: PathLike, request: Request) -> bytes:
    # Four system calls, where `open` and `read` make twice as many: it shows on thousands of small files.
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        facts = os.fstat(descriptor)
        if stat.S_ISREG(facts.st_mode):
            if facts.st_size > _byte_limit(request.max_cells):
                raise _too_long(request)
            if facts.st_size <= READ_AT_ONCE:
                data = os.read(descriptor, facts.st_size + 1)
                if len(data) == facts.st_size:
                    return data
                os.lseek(descriptor, 0, os.SEEK_SET)
        with open(descriptor, "rb", closefd=False) as file:
            return _from_stream(file, request)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        os.close(descriptor)


def _from_stream(file: IO[Any] | io.BufferedIOBase, request: Request) -> bytes:
    data = io.BytesIO()
    try:
        while chunk := file.read(CHUNK):
            before = data.tell()
            data.write(chunk.encode(errors="replace") if isinstance(chunk, str) else chunk)
            if data.tell() > _byte_limit(request.max_cells):
                raise _too_long(request)
            request.check_inflated(data.tell())
            if before < CHUNK <= data.tell() and not data.getvalue().startswith(GZIP_MAGIC):
                from .sniff import screen

                screen(data.getvalue())
    except UnicodeDecodeError as error:
        raise FormatError(f"the content is not {error.encoding} text; open the file in binary mode") from None
    return data.getvalue()


def _inflated(data: bytes, request: Request) -> bytes:
    import gzip

    from .archive import refusing_damage

    request.most_inflated = most_inflated(len(data))
    with refusing_damage("gzip"), gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        return _from_stream(file, request)
