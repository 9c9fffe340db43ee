"""Prints a route in the formats that `solve` and `route` share."""

import sys
from typing import Any

from .._base.types import AnyCell
from .._values.route import Route
from .._values.spelling import cells_text, json_text, moves_text
from .terminal import printable


def write_route(
    format: str, shape: tuple[int, ...], start: AnyCell, goal: AnyCell, route: Route | None, **more: Any
) -> None:
    """Print "json", "cells" or "moves" on stdout. Without a route, the last two print nothing. `more` adds keys."""
    if format == "json":
        sys.stdout.writelines(json_text(shape, start, goal, route, **more))
    elif route is not None:
        sys.stdout.writelines(moves_text(route) if format == "moves" else cells_text(route.cells, b"", b",", b"\n"))


def for_stdout(text: str) -> str:
    """A user's text, with whatever a terminal would act on, or stdout cannot encode, spelled out."""
    encoding = sys.stdout.encoding or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)
