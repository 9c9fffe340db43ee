"""Reads a .scen file: a version line, then one problem a line. A .3dscen file has its map's name between the two."""

import io
import math
import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._base.errors import FormatError
from .._base.types import MAX_CELLS, PathLike
from .._formats.request import Request
from .._formats.source import fetch
from .._formats.text import as_utf8, quoted, with_plain_line_ends

_FIELDS = "bucket", "map", "width", "height", "start x", "start y", "goal x", "goal y", "length"
_VOXEL_FIELDS = "start x", "start y", "start z", "goal x", "goal y", "goal z", "length", "ratio"
VOXEL_SUFFIXES = ".3dscen", ".3dscen.gz"
_VOLUME_NAME = re.compile(r".*\.(3dmap|npy|npz|tiff?)(\.gz)?", re.IGNORECASE)
_AS_LONG_AS_CELLS = 1 << 23  # allows the 256 MB that a maze file of this many cells may have
_VERSION = re.compile(r"version\s+(\S+)", re.IGNORECASE)
_LENGTH = re.compile(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?", re.IGNORECASE)


class Problems(NamedTuple):
    """The problems of one file, by column. Cells are (row, col) inside their line's shape, or else (x, y, z)."""

    path: str | None
    maps: list[str]
    lines: NDArray[np.int32]
    buckets: NDArray[np.int32] | None  # a .3dscen has neither these nor shapes
    shapes: NDArray[np.int32] | None
    starts: NDArray[np.int32]
    goals: NDArray[np.int32]
    expected: NDArray[np.float64]

    @property
    def dimensions(self) -> int:
        return int(self.starts.shape[1])


class _Request(Request):
    over_limit = "too long for a scenario file"


def read_problems(source: bytes | PathLike | BinaryIO, path: str | None = None) -> Problems:
    """The problems in some bytes, a path or an open file, or a `FormatError`. `path` is the name to go by."""
    try:
        file = io.BytesIO(source) if isinstance(source, bytes) else source
        data = fetch(file, _Request(path, None, _AS_LONG_AS_CELLS))
        return _parse(with_plain_line_ends(as_utf8(data)), path)
    except FormatError as error:
        error.path = path
        raise


def _parse(data: bytes, path: str | None) -> Problems:
    maps: list[str] = []
    numbers, lengths = [], []
    in_voxels, volume_name = (path or "").lower().endswith(VOXEL_SUFFIXES), ""
    for line, text, follows_version in _statements(data):
        try:
            if follows_version and (in_voxels or (not maps and _VOLUME_NAME.fullmatch(text))):
                in_voxels, volume_name = True, _volume_name(text)
                continue
            name, counts, length = (volume_name, *_voxel_problem(text)) if in_voxels else _problem(text)
        except FormatError as error:
            error.line = line
            raise
        maps.append(name)
        numbers.append((line, *counts))
        lengths.append(length)
    table, expected = np.array(numbers, np.int32).reshape(-1, 7 if in_voxels else 8), np.array(lengths, np.float64)
    if in_voxels:
        return Problems(path, maps, table[:, 0], None, None, table[:, 1:4].copy(), table[:, 4:].copy(), expected)
    shapes, starts, goals = (np.ascontiguousarray(table[:, [x + 1, x]]) for x in (2, 4, 6))
    return Problems(path, maps, table[:, 0], table[:, 1], shapes, starts, goals, expected)


def _statements(data: bytes) -> Iterator[tuple[int, str, bool]]:
    """Each line that is no comment or version line: its number, its text, and whether it comes next after a version."""
    begun = follows_version = False
    for line, raw in enumerate(io.BytesIO(data), 1):
        text = raw.decode(errors="surrogateescape").strip()  # as the name of a file is decoded
        if not text or text.startswith("#"):
            continue
        if version := _VERSION.fullmatch(text):  # it comes again where files were joined
            if version[1] not in ("1", "1.0"):
                raise FormatError(f"version {quoted(version[1])} is not known; only version 1 is", None, line)
            begun = follows_version = True
        elif begun:
            yield line, text, follows_version
            follows_version = False
        else:
            raise FormatError(f"a scenario file starts with 'version 1', not {quoted(text)}", None, line)
    if not begun:
        raise FormatError("the file is empty; a scenario file starts with 'version 1'")


def _volume_name(text: str) -> str:
    if len(fields := text.split()) > 1 and _LENGTH.fullmatch(fields[-1]):
        raise FormatError(f"in a .3dscen file the map's name comes after the version, not {quoted(text)}")
    return text


def _voxel_problem(text: str) -> tuple[list[int], float]:
    """A line's six coordinates and its length. Its ratio of that length to the estimate is not used."""
    fields = text.split()
    if len(fields) != len(_VOXEL_FIELDS):
        raise FormatError(f"expected 8 fields split by tabs or blanks ({', '.join(_VOXEL_FIELDS)}), not {len(fields)}")
    return list(map(_count, fields[:6], _VOXEL_FIELDS)), _length(fields[6])


def _problem(text: str) -> tuple[str, list[int], float]:
    """A line's map, its seven whole numbers in order, and its length."""
    fields = text.split()
    if len(fields) > len(_FIELDS) and text.count("\t") == len(_FIELDS) - 1:  # the map's name has a blank in it
        fields = [field.strip() for field in text.split("\t")]
    if len(fields) != len(_FIELDS):
        raise FormatError(f"expected 9 fields split by tabs or blanks ({', '.join(_FIELDS)}), not {len(fields)}")
    counts = [_count(fields[item], _FIELDS[item]) for item in (0, 2, 3, 4, 5, 6, 7)]
    width, height = counts[1:3]
    for end, (x, y) in ("start", counts[3:5]), ("goal", counts[5:7]):
        if x >= width or y >= height:
            raise FormatError(f"the {end}, x {x} and y {y}, is outside a map of width {width} and height {height}")
    return fields[1], counts, _length(fields[8])


def _length(field: str) -> float:
    if not _LENGTH.fullmatch(field) or math.isinf(length := float(field)):
        raise FormatError(f"length must be a number of at least 0, such as 4.41421, not {quoted(field)}")
    return length


def _count(field: str, name: str) -> int:
    if field.isascii() and field.isdigit() and len(field) <= 20 and (count := int(field)) <= MAX_CELLS:
        return count
    raise FormatError(f"{name} must be a whole number from 0 to {MAX_CELLS:,}, not {quoted(field)}")
