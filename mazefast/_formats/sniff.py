"""Tells a file's format from its content. Of most files it looks at a few hundred bytes, however long they are."""

import re

from .._base.errors import FormatError
from . import archive
from .request import Request
from .selection import Choice, choose
from .text import UTF16_MARKS, as_utf8

SAMPLE = 256
NPY_MAGIC = b"\x93NUMPY"
TIFF_MAGIC = b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"
MAZ_SIZES = 16 * 16, 32 * 32  # of micromouse files: the classic maze and the half-size one
LONGEST_YAML = 1 << 16

_BINARY = "image", "npy", "npz", "xlsx", "tiff"
_OF_ONE_GRID = "image", "movingai", "ros", "asc", "3dmap", "rooms.tables"
_WITHOUT_COSTS = "ascii", "rooms", "movingai", "3dmap", "rooms.tables"
_PLAIN = b"0123456789 \t,;\"'\r\n[]#.SG"
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_CONTROL = bytes(set(range(32)) - set(b"\t\n\r\f\x1a\x1b"))
_TEXT_IMAGE = rb"P[1-7]\s+(?:#|\d+\s+\d|WIDTH)|/\* XPM \*/|#define \w+_width \d"
# For each format that a text announces: a word that it must have, in small letters, and then what tells for certain.
_HEADERS = (
    (
        "movingai",
        b"height",
        rb"(?im)^[ \t]*(?:type[ \t]+\S+\s+(?:height|width)\s|(?:(?:height|width)[ \t]+\d+\s+){2}map[ \t\r]*$)",
    ),
    ("movingai", b"octile", rb"(?im)^[ \t]*type[ \t]+octile\s"),
    ("asc", b"ncols", rb"(?im)^[ \t\"]*(?:cellsize|[xy]llc(?:orner|enter))\b"),
    ("3dmap", b"voxel", rb"(?i)\A(?:\s|#.*\n)*+(?:rev_)?voxel[ \t,]+-?\d"),
    ("tiled", b"<map", rb"<map\s[^>]*\borientation="),
)
_FOREIGN = (
    (b"version 1", rb"\Aversion 1", "a Moving AI scenario file, not a map; run it with `mazefast scen`"),
    (b"svg", rb"(?s)\A\s*(?=<).*?<(?:\w+:)?svg[\s>]", "an SVG drawing, which is not read; export it as a PNG"),
    (b"<vrtdataset", rb"<VRTDataset", "a VRT, which names other sources; make a GeoTIFF of it with gdal_translate"),
)
_OBJECT = (
    rb"(?:\s*+(?:```|//)[^\n]*+\n)*+\s*+"
    rb'(?:(?:\[\s*+)*+\{\s*+(?:\}|"[^"]*+"\s*:)|(?:\[\s*+){3}|\[\s*+"[01]{2}|"(?:[^"\\\n]++\\n){2})'
)


def format_of(data: bytes, request: Request) -> tuple[str | None, bytes]:
    """The format or the module that parses a file, or None for rows of text; and its content, as UTF-8 if it is text.

    A text format that the caller gives may also say how the values in a workbook or a JSON object are to be read.
    """
    name = given = request.format
    if given in (None, "matrix", "csv", "json", "ascii", "rooms"):
        name = _binary_format(data) if given in (None, "rooms") or data.startswith(archive.MAGIC) else None
    if name not in (*_BINARY, "rooms.tables"):
        data = as_utf8(data)
    if not data or data.isspace():
        raise FormatError("the file is empty")
    if name is None and given is None and data[: 16 * SAMPLE].translate(None, _PLAIN):
        name = _headed_format(data)
    if name is None and data[:SAMPLE].lstrip()[:1] in b'[{"`/' and re.match(_OBJECT, data):
        name = "tiled" if b'"tilelayer"' in data else "objects"
    if request.dimensions == 3 and name not in ("npy", "npz", "tiff", "3dmap"):
        raise FormatError("this is no volume: expected a .npy, a .npz, a TIFF, or a .3dmap that starts `voxel X Y Z`")
    if request.costs and (name or given) in _WITHOUT_COSTS:
        raise FormatError("this format holds walls, and no costs")
    if name in _OF_ONE_GRID:
        choose([Choice("", "the whole file")], request)
    return name, data


def _binary_format(data: bytes) -> str | None:
    head = data[:SAMPLE]
    if head.startswith(NPY_MAGIC):
        return "npy"
    if head.startswith(TIFF_MAGIC):
        return "tiff"
    if head.startswith(archive.MAGIC):
        return _zipped_format(archive.opened(data).namelist())
    if head.startswith(_OLD_WORKBOOK):
        raise FormatError("this is an .xls workbook or another old Office file; save it as .xlsx or CSV")
    if len(data) in MAZ_SIZES and data[0] & 12 == 12:
        from .rooms.tables import is_maz

        if is_maz(data):
            return "rooms.tables"
    if head.startswith((b"P", b"/*", b"#d")) and re.match(_TEXT_IMAGE, head):
        return "image"
    return "image" if len(head.translate(None, _CONTROL)) < len(head) and _is_binary(data) else None


def _zipped_format(names: list[str]) -> str:
    if "xl/workbook.xml" in names:
        return "xlsx"
    if any(name.endswith(".npy") for name in names):
        return "npz"
    raise FormatError("this zip archive is no .xlsx and no .npz; unpack it, or if it is a workbook, save it as .xlsx")


def _is_binary(data: bytes) -> bool:
    """One control character is a stray in a text file, whose reader can say where it is."""
    head = data[: 4 * SAMPLE]
    return not head.startswith(UTF16_MARKS) and len(head) - len(head.translate(None, _CONTROL)) > 1


def screen(start: bytes) -> None:
    """Refuse a long binary file by its start. WebP, AVIF and zip can be told for certain only from the whole."""
    if not start.startswith((b"RIFF", b"PK")) and start[4:8] != b"ftyp" and _binary_format(start) == "image":
        from .image.pixels import identify

        identify(start)


def _headed_format(text: bytes) -> str | None:
    head = text[: 16 * SAMPLE]
    small = head.lower()
    for name, word, pattern in _HEADERS:
        if word in small and re.search(pattern, head):
            return name
    if is_ros_map(text):
        return "ros"
    for word, pattern, what in _FOREIGN:
        if word in small and re.search(pattern, head):
            raise FormatError(f"this is {what}")
    return None


def is_ros_map(text: bytes) -> bool:
    """Told by the keys at either end, so that a YAML over the limit is still refused as one."""
    ends = text if len(text) <= 2 * LONGEST_YAML else text[:LONGEST_YAML] + b"\n" + text[-LONGEST_YAML:]
    keys = rb"(?m)(?:^|[{,])[ \t]*[\"']?image", rb"(?:free_thresh|occupied_thresh|resolution|origin|negate)"
    return b"image" in ends and all(re.search(key + rb"[\"']?[ \t]*:", ends) for key in keys)
