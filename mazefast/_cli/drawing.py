"""What the commands that draw share: their flags, picture files, and drawings on the terminal."""

import argparse
import os
import sys
from contextlib import suppress
from typing import Any, TextIO

from numpy.typing import ArrayLike

from .._pictures import palette, text
from .._pictures.scene import LABELS, Scene
from .._values.maze import GridLike, Volume, walls_of
from .._values.route import Route
from .terminal import console, has_colour, say

PIPE_COLUMNS, PIPE_LINES = 160, 80  # the screen that a pipe is taken to lead to
SPARE_LINES = 3  # for a summary and the prompt


def add_drawing_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scale",
        type=_scale,
        metavar="N",
        help="pixels to a cell (default: enough to make a small maze fill a screen)",
    )
    parser.add_argument(
        "--labels",
        choices=LABELS,
        help="make an .html picture a table whose cells show row,col (cells), x,y (xy) or step numbers (steps)",
    )


def _scale(word: str) -> int:
    with suppress(ValueError):
        if int(word) >= 1:
            return int(word)
    raise argparse.ArgumentTypeError(f"expected a whole number of at least 1, not {word!r}")


def tell_unused_flags(args: argparse.Namespace, missing: str) -> None:
    """For a command that draws no picture, as it lacks the flag `missing`."""
    for flag, value in ("--scale", args.scale), ("--labels", args.labels):
        if value:
            say(f"mazefast: {flag} does nothing without {missing}")


def check_picture_target(target: str) -> None:
    """Refuse, before any work, a name that is no kind of picture."""
    from .._pictures.picture import picture_suffix

    if target != "-":
        picture_suffix(target)


def write_picture(
    maze: GridLike,
    target: str,
    args: argparse.Namespace,
    *,
    route: Route | None = None,
    field: ArrayLike | None = None,
    title: str | None = None,
    **extras: Any,
) -> None:
    """Write the kind of picture that the suffix of `target` names. "-" is a drawing on stdout, however large.

    `extras` are the keywords of `Scene.of`.
    """
    from .._pictures.picture import Picture, picture_suffix

    if isinstance(maze, Volume):
        from .._pictures.volume_picture import VolumePicture

        picture = VolumePicture(maze, route, field, args.scale, title, labels=args.labels)
        if target == "-":
            print(_printable_on(sys.stdout, picture.text()))
        else:
            picture.save(target)
        return
    scene = Scene.of(maze, route, field, args.scale, args.labels, title, **extras)
    if target == "-":
        print(_drawing(scene, sys.stdout, compact=text.text_shape(scene)[1] > _screen(sys.stdout)[0]))
    else:
        Picture(scene).save(target)
    if args.labels and (target == "-" or not picture_suffix(target).startswith(".htm")):
        say("mazefast: --labels shows only in an .html picture, so this one has none")


def terminal_drawing(
    maze: GridLike, route: Route | None, stream: TextIO, field: ArrayLike | None = None, **extras: Any
) -> str | None:
    """The lines that draw a maze on `stream`, with no newline after the last; None if they would not fit the screen."""
    columns, lines = _screen(stream)
    if isinstance(maze, Volume):
        return _volume_drawing(maze, route, stream) if 2 * maze._bytes.size <= columns * lines else None
    rows, cols = walls_of(maze).shape
    if cols > columns or rows > 2 * lines:
        return None
    scene = Scene.of(maze, route, field, **extras)
    height, width = text.text_shape(scene)
    fits = width <= columns and height <= lines
    return _drawing(scene, stream, compact=not fits) if fits or _can_be_compact(scene, stream) else None


def _volume_drawing(volume: Volume, route: Route | None, stream: TextIO) -> str | None:
    from .._pictures.volume_panels import volume_text

    (columns, lines), drawing = _screen(stream), volume_text(volume, route)
    fits = drawing.count("\n") < lines and max(map(len, drawing.split("\n"))) <= columns
    return _printable_on(stream, drawing) if fits else None


def _drawing(scene: Scene, stream: TextIO, *, compact: bool) -> str:
    if not has_colour(stream):
        drawing = text.plain(scene)
    elif compact and _can_be_compact(scene, stream):
        drawing = text.compact(scene, _escapes(stream))
    else:
        drawing = text.coloured(scene, _escapes(stream))
    return _printable_on(stream, drawing)


def _can_be_compact(scene: Scene, stream: TextIO) -> bool:
    return has_colour(stream) and _has_blocks(stream) and not scene.hexagonal


def _printable_on(stream: TextIO, drawing: str) -> str:
    return drawing if _has_blocks(stream) else text.in_ascii(drawing)


def _screen(stream: TextIO) -> tuple[int, int]:
    """The columns and lines that a drawing may take."""
    with suppress(OSError, ValueError):
        if stream.isatty():
            columns, lines = os.get_terminal_size(stream.fileno())
            return columns or 80, (lines or 24) - SPARE_LINES
    return PIPE_COLUMNS, PIPE_LINES


def _has_blocks(stream: TextIO) -> bool:
    return (stream.encoding or "utf").lower().startswith("utf")


def _escapes(stream: TextIO) -> text.Escape:
    """Codes for the nearest colours that the terminal has."""
    from rich.color import Color
    from rich.console import COLOR_SYSTEMS

    system = COLOR_SYSTEMS[console(stream).color_system or "standard"]

    def escape(colour: int, foreground: bool) -> str:
        return f"\x1b[{';'.join(Color.parse(palette.css(colour)).downgrade(system).get_ansi_codes(foreground))}m"

    return escape
