"""Tells a file's format from its content. Of most files it looks at a few hundred bytes, however long they are."""

import re
from itertools import islice

from .._base.errors import FormatError
from . import archive
from .ascii import movingai
from .ascii.quotes import unquoted
from .image import pixels, ros
from .numeric import arrays, brackets
from .numeric.lines import DIGITS, SEPARATORS, is_caption, share_of_cells, without_captions
from .rooms import tables
from .text import UTF16_MARKS, glance, lines_from

SAMPLE = 256
_DIGITS_AND_SEPARATORS = DIGITS + SEPARATORS
_IN_NUMBER_LISTS = _DIGITS_AND_SEPARATORS + b"[]{}"
_PLAIN = _IN_NUMBER_LISTS + b"#.SG"
_SO_LONG = b"01CEP\r\n"
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_SVG = re.compile(rb"<(?:\w+:)?svg[\s>]")
_CONTROL = bytes(set(range(32)) - set(b"\t\n\r\f\x1a\x1b"))
_NUMERIC = re.compile(rb"(?i)[0-9]|true|false")
_NESTED = re.compile(rb'\s*(?:\[\s*[\["\d]|\[\s*\]\s*\Z|\{\s*["{}]|[\[(]\s*\(\s*\d)')
# Walls drawn with one digit, on a floor of blanks or dots.
_DIGIT_WALL = re.compile(rb"(?m)^ *([0-9])\1\1")
_LETTER_WALL = re.compile(rb"XXX|xxx|WWW(?!\.)|www(?!\.)")  # which is no word
_DRAWN_FLOOR = re.compile(rb"[0-9A-Za-z][ .]+[0-9A-Za-z]")


def binary_format(data: bytes) -> str | None:
    """The format of a file that is not text, else None."""
    head = data[:SAMPLE]
    if head.startswith(arrays.MAGIC):
        return "npy"
    if head.startswith(archive.MAGIC):
        return _zipped_format(archive.opened(data).namelist())
    if head.startswith(_OLD_WORKBOOK):
        raise FormatError("this is an .xls workbook or another old Office file; save it as .xlsx or CSV")
    if tables.is_maz(data):
        return "rooms"
    if pixels.TEXT_IMAGE.match(head):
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
    """Refuse a long binary file by its start. TIFF, WebP and zip can be told for certain only from the whole."""
    if (
        not start.startswith((b"II", b"MM", b"RIFF", b"PK"))
        and start[4:8] != b"ftyp"
        and binary_format(start) == "image"
    ):
        pixels.identify(start)


def headed_format(text: bytes) -> str | None:
    """The format of a text that announces it, else None."""
    head = text[: 16 * SAMPLE]
    if not head.translate(None, _PLAIN):
        return None
    if (b"type" in (small := head.lower()) or b"height" in small) and movingai.HEADER.search(head):
        return "movingai"
    if ros.is_map(text):
        return "ros"
    if head.startswith(b"version 1"):
        raise FormatError("this is a Moving AI scenario file, not a map; run it with `mazefast scen`")
    if head.startswith(b"voxel "):
        raise FormatError("this is a Moving AI voxel map, which has three dimensions; use load_volume")
    if head.lstrip().startswith(b"<") and _SVG.search(head):
        raise FormatError("this is an SVG drawing, which is not read; export it as a PNG")
    return None


def grid_format(text: bytes) -> str:
    """The format of a text that is rows of cells."""
    half = len(text) // 2
    inner = text if half < 2 * SAMPLE else text[half : half + SAMPLE] + b"\n" + text[-SAMPLE:]
    if inner.translate(None, _DIGITS_AND_SEPARATORS):
        if inner.translate(None, _IN_NUMBER_LISTS) and (rows := unquoted(text)) and grid_format(rows) == "ascii":
            return "ascii"
        if _NESTED.match(text, 0, 16 * SAMPLE):
            return "json"
        if not inner.translate(None, _SO_LONG) and b"1" in inner:
            return "matrix"
        if not _NUMERIC.search(inner) or not _mostly_numbers(text):
            return "ascii"
        if brackets.OPENING.match(text, without_captions(text)[0]):
            return "json"
    if _is_drawn_with_a_digit(text, inner):
        return "ascii"
    rows = inner[-SAMPLE:]
    return "csv" if b"," in rows or b";" in rows else "matrix"


def _mostly_numbers(text: bytes) -> bool:
    """Whether, captions aside, the lines from the middle on and the first few hold more numbers than anything else."""
    middle = text.rfind(b"\n", 0, len(text) // 2) + 1
    spans = {*islice(lines_from(text, 0, len(text)), 12), *islice(lines_from(text, middle, len(text)), 12)}
    if len(spans) < 24:
        spans.update(islice(lines_from(text, *without_captions(text)), 12))
    weight = 0.0
    for line in (glance(text, span) for span in spans):
        if line.strip(b"#*\r") and (not is_caption(line) or _LETTER_WALL.search(line)):
            weight += len(line.strip(b" []{},\r")) * (share_of_cells(line) - 0.45)
        elif line.startswith((b"#", b"*")) and not re.search(rb"[a-z]{2}|[0-9]", line):
            weight -= min(len(line), 3)
    return weight > 0


def _is_drawn_with_a_digit(text: bytes, inner: bytes) -> bool:
    if b"0" in inner and b"1" in inner and len(text) > 4 * SAMPLE:
        return False
    wall = _DIGIT_WALL.search(text, 0, 16 * SAMPLE)
    if wall is None:
        return False
    body = text[wall.start() : wall.start() + 4 * SAMPLE] + inner[len(inner) // 2 :]
    others = body.translate(None, wall[1] + b" .\r\n")
    return not re.search(rb"[01]" if wall[1] in b"01" else rb"[0-9]", others) and bool(_DRAWN_FLOOR.search(body))
