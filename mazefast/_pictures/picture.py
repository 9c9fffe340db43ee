"""`Picture`, and the kinds of file that it writes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO

import mazefast

from .._base.atomic import replacing
from .._base.errors import MazeError
from .._base.types import PathLike
from .._values.maze import Maze
from . import animation, raster, table, text, vector, viewer
from .image_files import FORMATS, check_size, encoded, write_image
from .scene import Scene
from .sizes import pixel_shape, scale_of

if TYPE_CHECKING:
    from PIL.Image import Image

Writer = Callable[[Scene, BinaryIO], object]

PICKLE_VERSION = 2  # 1 held the objects behind a picture, by their private names


def _html(scene: Scene) -> str:
    return table.table_page(scene) if scene.labels else viewer.viewer_page(scene)


def _as_utf8(pieces: Callable[[Scene], Iterable[str]]) -> Writer:
    return lambda scene, file: file.writelines(map(str.encode, pieces(scene)))


def _as_image(format: str) -> Writer:
    def write(scene: Scene, file: BinaryIO) -> None:
        height, width = pixel_shape(scene, scale_of(scene))
        check_size(width, height, format)  # before the work of drawing it
        write_image(raster.compact_image(scene), file, format)

    return write


WRITERS: dict[str, Writer] = {
    ".png": _as_image("PNG"),
    ".svg": _as_utf8(vector.svg_lines),
    ".html": _as_utf8(lambda scene: [_html(scene)]),
    ".htm": _as_utf8(lambda scene: [_html(scene)]),
    ".txt": _as_utf8(lambda scene: chain(text.plain_strips(scene), ["\n"])),
    ".gif": animation.write_gif,
} | {suffix: _as_image(format) for suffix, format in FORMATS.items()}


def picture_suffix(path: PathLike) -> str:
    """The suffix of `path` in small letters, if it names a kind of picture."""
    name = os.fsdecode(path)
    suffix = os.path.splitext(name)[1].lower()
    if suffix not in WRITERS:
        raise MazeError(f"{name}: the name of a picture must end in one of {', '.join(WRITERS)}")
    return suffix


def described(shape: tuple[int, ...], route: object, field: object) -> str:
    extras = ", with a route" * (route is not None) + ", with a field" * (field is not None)
    return f"<Picture {' x '.join(map(str, shape))}{extras}>"


class Picture:
    """A maze with its route and field, drawn on request as pixels, SVG, HTML or text. `render` makes one.

    It keeps its own copy of all that it shows, and pickles. In a notebook it shows itself.

    Examples
    --------
    >>> picture = render([[0, 1], [0, 0]], [(0, 0), (1, 0), (1, 1)])
    >>> picture
    <Picture 2 x 2, with a route>
    """

    __module__ = "mazefast"
    __slots__ = ("_scene",)

    def __init__(self, _scene: Scene):
        self._scene = _scene

    def save(self, path: PathLike) -> None:
        """Write the kind of picture that the suffix of `path` names. A failure leaves an old file whole.

        Parameters
        ----------
        path : str or path-like
            Ends in .png, .jpg, .webp, .svg, .html or .txt; or in .gif, which plays the search and then the route.

        Raises
        ------
        MazeError
            If the suffix is none of these, or the picture is too large for its kind.
        OSError
            If the file cannot be written.

        Examples
        --------
        >>> maze = generate((21, 21), seed=1)
        >>> render(maze, solve(maze)).save("search.gif")
        """
        suffix = picture_suffix(path)
        with replacing(path) as file:
            self._write(suffix, file)

    def _write(self, suffix: str, file: BinaryIO) -> None:
        WRITERS[suffix](self._scene, file)

    def image(self) -> Image:
        """The picture as pixels.

        Returns
        -------
        PIL.Image.Image
            In RGB, with `scale` pixels to a cell and no margin.

        Raises
        ------
        MazeError
            If it would have over 2**28 pixels, which is 16,384 a side, and more than one for each cell.

        Examples
        --------
        >>> render([[0, 1, 0]], scale=10).image().size
        (30, 10)
        """
        return raster.image(self._scene)

    def svg(self) -> str:
        """The picture as an SVG document.

        Returns
        -------
        str
            With one unit to a cell.

        Examples
        --------
        >>> 'viewBox="0 0 3 1"' in render([[0, 1, 0]]).svg()
        True
        """
        return vector.svg(self._scene)

    def html(self) -> str:
        """The picture as a page that needs no other file.

        Returns
        -------
        str
            A table of the cells with `labels`, and otherwise a viewer with pan and zoom.

        Raises
        ------
        MazeError
            If the maze is too large for a browser.

        Examples
        --------
        >>> render([[0, 1, 0]], labels="cells").html().count("<td")
        3
        """
        return _html(self._scene)

    def text(self) -> str:
        """The walls and the route in characters.

        Returns
        -------
        str
            Lines of two characters a cell, without colour.

        Examples
        --------
        >>> render([[0, 0, 0]], [(0, 0), (0, 2)]).text()
        'S───G '
        """
        return text.plain(self._scene)

    def _pickled(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The grid and the route, from which `render` makes a picture again, and what `_restore` must then add."""
        rest = {field.name: getattr(self._scene, field.name) for field in fields(Scene)}
        walls, start, goal, costs, route = map(rest.pop, ("walls", "start", "goal", "costs", "route"))
        return (Maze(walls, *(() if route else (start, goal)), costs=costs, allow_zero=True), route), rest

    def _restore(self, rest: dict[str, Any]) -> None:
        self._scene = replace(self._scene, **rest)

    def __reduce__(self) -> tuple[Any, ...]:
        arguments, rest = self._pickled()
        return mazefast.render, arguments, (PICKLE_VERSION, rest)

    def __setstate__(self, state: tuple[int | None, dict[str, Any]]) -> None:
        version, rest = state
        if version is None:  # Python's own form for slots
            for name, value in rest.items():
                setattr(self, name, value)
        elif version == PICKLE_VERSION:
            self._restore(rest)
        else:
            raise MazeError("the picture was pickled by a later mazefast")

    def __repr__(self) -> str:
        return described(self._scene.shape, self._scene.route, self._scene.field)

    def _repr_png_(self) -> bytes:
        return encoded(raster.preview(self._scene))

    def _repr_html_(self) -> str | None:
        return table.table(self._scene) if self._scene.labels and table.fits_table(self._scene.shape) else None
