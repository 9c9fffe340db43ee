"""What the text formats share. Text stays UTF-8 bytes, and a place in it is an offset until an error needs more."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator

from .._base.errors import FormatError
from .request import Request

MOST_CAPTIONS = 1000  # lines of titles and comments at either end of a grid
GLANCE = 400  # bytes of a line that are enough to tell a caption from a row

UTF16_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_LINE_END = re.compile(rb"\r{0,2}\n|\r")
_SHOWN = 20
_MOST_TALLIED = 6


def as_utf8(data: bytes) -> bytes:
    """Text without its byte order mark or the Ctrl-Z that DOS puts last, and with LF if CR alone ended its lines."""
    if data.startswith(UTF16_MARKS):
        try:
            data = data.decode("utf-16").encode()
        except UnicodeDecodeError as error:
            raise FormatError(f"the UTF-16 text is damaged at byte {error.start:,}") from None
    data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def with_plain_line_ends(text: bytes) -> bytes:
    return _LINE_END.sub(b"\n", text)


def lines_from(text: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span of each line of text[start:end], with its CRs and without its LF, up to `MOST_CAPTIONS` of them."""
    for _ in range(MOST_CAPTIONS):
        if start >= end:
            return
        stop = text.find(b"\n", start, end)
        stop = end if stop < 0 else stop
        yield start, stop
        start = stop + 1


def lines_back(text: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """As `lines_from`, from the last line up."""
    for _ in range(MOST_CAPTIONS):
        if start >= end:
            return
        first = text.rfind(b"\n", start, end) + 1 or start
        yield first, end
        end = first - 1


def glance(text: bytes, span: tuple[int, int]) -> bytes:
    return text[span[0] : min(span[1], span[0] + GLANCE)]


def error_at(text: bytes, offset: int, message: str) -> FormatError:
    line = text.count(b"\n", 0, offset) + 1
    before = text[text.rfind(b"\n", 0, offset) + 1 : offset]
    width = len(before.rstrip(b"\r") if before.isascii() else before.decode(errors="replace").rstrip("\r"))
    return FormatError(message, None, line, width + 1)


def quoted(value: bytes | str) -> str:
    """Something from a file, short and safe enough for a message."""
    words = value[: 4 * _SHOWN + 1].decode(errors="replace") if isinstance(value, bytes) else value
    return repr(words if len(words) <= _SHOWN else words[:_SHOWN] + "...")


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def tallied(counts: Counter[str]) -> str:
    """The commonest values with their counts, as in "0 (12), 1 (5) and 9 (1)"."""
    items = [f"{value} ({count:,})" for value, count in counts.most_common(_MOST_TALLIED)]
    items += [f"{len(counts) - _MOST_TALLIED} more"] * (len(counts) > _MOST_TALLIED)
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def note_captions(text: bytes, start: int, end: int, request: Request) -> None:
    """Say that the lines round text[start:end] were passed over, unless they are empty."""
    lines = [line for line in (*text[:start].splitlines(), *text[end:].splitlines()) if line.strip(b" \t,;")]
    if lines:
        which = quoted(lines[0].strip()) + f" and {counted(len(lines) - 1, 'more line')}" * (len(lines) > 1)
        request.note("captions", f"passed over {which}", "")
