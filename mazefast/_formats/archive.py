"""Opens the zip archive that a workbook or a `.npz` is, within the limits on what it may inflate to."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from .._base.errors import FormatError, MazeError

if TYPE_CHECKING:
    from zipfile import ZipFile

MAGIC = b"PK\x03\x04", b"PK\x05\x06"
MOST_MEMBERS = 10_000


@contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """zipfile, Pillow and the XML parsers fail in many ways, each of which means that the file is damaged."""
    try:
        yield
    except (MazeError, MemoryError):
        raise
    except Exception as error:
        raise damaged(what, error) from None


def damaged(what: str, error: Exception) -> FormatError:
    return FormatError(f"the {what} is damaged or cut short ({' '.join(str(error).split())[:80]!r})")


def opened(data: bytes) -> "ZipFile":
    """Only the directory is read. zipfile gives no more of a member than the size that is stated there."""
    import zipfile

    with refusing_damage("zip archive"):
        archive = zipfile.ZipFile(io.BytesIO(data))
    members = archive.infolist()
    if len(members) > MOST_MEMBERS:
        raise FormatError(f"the zip archive has over {MOST_MEMBERS:,} members")
    # Only deflate is inflated a bounded piece at a time.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise FormatError("the zip archive is compressed with something other than deflate")
    return archive
