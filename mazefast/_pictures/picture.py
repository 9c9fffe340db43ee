"""`render` and `Picture`."""

import os
from collections.abc import Callable, Iterable
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO

from numpy.typing import ArrayLike

from .._atomic import replacing
from .._errors import MazeError
from .._maze import MazeLike
from .._route import Route
from .._types import PathLike
from . import raster, table, text, vector, viewer
from .scene import Scene

if TYPE_CHECKING:
    from PIL.Image import Image

Writer = Callable[[Scene, BinaryIO], object]


def _html(scene: Scene) -> str:
    return table.table_page(scene) if scene.labels else viewer.viewer_page(scene)


def _as_utf8(pieces: Callable[[Scene], Iterable[str]]) -> Writer:
    return lambda scene, file: file.writelines(map(str.encode, pieces(scene)))


WRITERS: dict[str, Writer] = {
    ".png": raster.write_png,
    ".svg": _as_utf8(vector.svg_lines),
    ".html": _as_utf8(lambda scene: [_html(scene)]),
    ".htm": _as_utf8(lambda scene: [_html(scene)]),
    ".txt": _as_utf8(lambda scene: chain(text.plain_strips(scene), ["\n"])),
}


def picture_suffix(path: PathLike) -> str:
    """The suffix of `path` in small letters, if it names a kind of picture."""
    name = os.fsdecode(path)
    suffix = os.path.splitext(name)[1].lower()
    if suffix not in WRITERS:
        raise MazeError(f"{name}: the name of a picture must end in one of {', '.join(WRITERS)}")
    return suffix


class Picture:
    """A maze with its route and field, drawn on request as pixels, SVG, HTML or text. `render` makes one."""

    __module__ = "mazefast"
    __slots__ = ("_scene",)

    def __init__(self, _scene: Scene):
        self._scene = _scene

    def save(self, path: PathLike) -> None:
        """Write a .png, .svg, .html or .txt file, by the suffix of `path`. A failure leaves an old file whole."""
        write = WRITERS[picture_suffix(path)]
        with replacing(path) as file:
            write(self._scene, file)

    def image(self) -> "Image":
        """An RGB Pillow image, `scale` pixels to a cell."""
        return raster.image(self._scene)

    def svg(self) -> str:
        """An SVG document, one unit to a cell."""
        return vector.svg(self._scene)

    def html(self) -> str:
        """A page that needs no other file: a table of the cells with `labels`, else a viewer with pan and zoom."""
        return _html(self._scene)

    def text(self) -> str:
        """Lines of two characters a cell, without colour."""
        return text.plain(self._scene)

    def __repr__(self) -> str:
        scene = self._scene
        extras = ", with a route" * (scene.route is not None) + ", with a field" * (scene.field is not None)
        return f"<Picture {scene.shape[0]} x {scene.shape[1]}{extras}>"

    def _repr_png_(self) -> bytes:
        return raster.png_bytes(raster.preview(self._scene))

    def _repr_html_(self) -> str | None:
        return table.table(self._scene) if self._scene.labels and table.fits_table(self._scene.shape) else None


def render(
    maze: MazeLike,
    route: Route | ArrayLike | None = None,
    *,
    field: ArrayLike | None = None,
    scale: int | None = None,
    labels: str | None = None,
) -> Picture:
    """A picture of a maze, with a route if there is one, and `field` (from `distances`) as a heat map.

    `scale` is the side of a cell in pixels; left out, it makes a small maze fill a screen. With `labels`, the HTML
    is a table whose cells show "cells" (row,col), "xy" (col,row) or "steps".

    >>> import mazefast
    >>> maze = mazefast.Maze([[0, 1, 1],
    ...                       [0, 0, 1]], goal=(1, 1))
    >>> picture = mazefast.render(maze, mazefast.solve(maze), scale=10)
    >>> print(picture.text())
    S ████
    ╰─G ██
    >>> picture.image().size
    (30, 20)
    """
    return Picture(Scene.of(maze, route, field, scale, labels))
