"""A character maze as source code, JSON or a spreadsheet holds it: strings in a list, or a character a field."""

import re
from itertools import islice

_STRING = rb"""(?:"[^"\\\r\n]++"|'[^'\\\r\n]++')"""
_CHARACTER = rb"""(?:"[^"\\\r\n][\x80-\xbf]*+"|'[^'\\\r\n][\x80-\xbf]*+')"""
_LIST = rb"[\[{](?:\s*+%s\s*+,?)++\s*+[\]}]"
_NAME = rb"\s*+(?:[\w \[\]]{1,80}=\s*+)?"

LIST_START = re.compile(rb"[\[{]\s*+%s\s*+,\s*+%s|\"{3}|'{3}(?=\r*\n|\Z)" % (_STRING, _STRING))
LIST_OF_ROWS = _LIST % _STRING
_QUOTED = re.compile(_STRING)
_CHARACTERS = re.compile(_LIST % _CHARACTER)
_LISTS_OF_CHARACTERS = re.compile(_NAME + rb"(?:[\[{]\s*+)??(?:%s[\s,]*+)++[\]}]?;?\s*+" % _CHARACTERS.pattern)
_LIST_OF_STRINGS = re.compile(_NAME + _LIST % _STRING + rb";?\s*+")


def unquoted(text: bytes) -> bytes | None:
    """The rows as plain lines, or None if the text is no such list."""
    row = _row_pattern(text)
    return row and b"\n".join(b"".join(part[1:-1] for part in _QUOTED.findall(found)) for found in row.findall(text))


def row_offset(text: bytes, row: int) -> int:
    """Where that line of `unquoted(text)` starts in the text."""
    return next((found.start() for found in islice((_row_pattern(text) or _QUOTED).finditer(text), row, None)), 0)


def _row_pattern(text: bytes) -> re.Pattern[bytes] | None:
    if _LISTS_OF_CHARACTERS.fullmatch(text):
        return _CHARACTERS
    return _QUOTED if _LIST_OF_STRINGS.fullmatch(text) else None


def without_delimiters(text: bytes) -> bytes | None:
    """`#,.,,#`, as a spreadsheet saves a maze: one character a field, and an empty field is a blank."""
    delimiter = bytes([max(b",;\t", key=text[:400].count)])
    lines = text.split(b"\n")
    if not all(delimiter in line for line in lines if line.strip()):
        return None
    text = text.translate(None, b'" \r')
    if re.search(rb"[^\n%s]{2}" % delimiter, text) or not re.search(rb"[^\s%s]%s+[^\s%s]" % ((delimiter,) * 3), text):
        return None
    if all(line.rstrip(b'" \r').endswith(delimiter) for line in lines if line.strip()):
        text = re.sub(rb"(?m)%s$" % delimiter, b"", text)
    empty_field = rb"(?m)(?:^|(?<=%s))(?=%s|$)(?<!\n(?=\n))" % (delimiter, delimiter)
    return re.sub(empty_field, b" ", text).replace(delimiter, b"")
