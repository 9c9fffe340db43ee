"""Writes each file's route and picture into trees that have the shape of the input's."""

import errno
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .._base.atomic import replacing
from .._base.errors import MazeError
from .._values.maze import Maze
from .._values.route import Route
from .._values.spelling import json_text

_ROUTE_SUFFIX = ".json"

# These come from one file's name. Any other failure, such as a full disk, would meet the next file too.
_BAD_NAME = {errno.ENAMETOOLONG, errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.EINVAL, errno.EILSEQ}


def common_folder(paths: Iterable[str]) -> str:
    """The deepest folder that holds all of some files and directories, as an absolute path."""
    folders = {os.path.abspath(path if os.path.isdir(path) else os.path.dirname(path)) for path in paths}
    try:
        return os.path.commonpath(list(folders))
    except ValueError:
        raise MazeError("the paths of one batch must be on one drive") from None


@dataclass(frozen=True)
class Mirror:
    """`base`/a/b.map gives `routes`/a/b.map.json and `pictures`/a/b.map.png. All three are absolute.

    The file's own suffix stays, so that b.map and b.txt do not collide.
    """

    base: str
    routes: str | None
    pictures: str | None
    scale: int | None = None
    labels: str | None = None

    @property
    def _picture_suffix(self) -> str:
        return ".html" if self.labels else ".png"  # only a page has room for labels

    @property
    def trees(self) -> list[tuple[str, str]]:
        """Each output folder, with the suffix of its files."""
        both = (self.routes, _ROUTE_SUFFIX), (self.pictures, self._picture_suffix)
        return [(folder, suffix) for folder, suffix in both if folder]

    def write(self, place: str, maze: Maze, route: Route | None) -> str:
        """Store the outputs of the file at `place`, and say which of them, if any, this file cannot have."""
        name = os.path.relpath(place, self.base)
        problems = []
        if self.routes:
            target = os.path.join(self.routes, name + _ROUTE_SUFFIX)
            problems.append(_attempt("route file", self._write_route, target, maze, route))
        if self.pictures:
            target = os.path.join(self.pictures, name + self._picture_suffix)
            problems.append(_attempt("picture", self._write_picture, target, maze, route))
        return "; ".join(filter(None, problems))

    def _write_route(self, target: str, maze: Maze, route: Route | None) -> None:
        assert maze.start
        assert maze.goal
        with replacing(target) as file:
            file.writelines(map(str.encode, json_text(maze.shape, maze.start, maze.goal, route)))

    def _write_picture(self, target: str, maze: Maze, route: Route | None) -> None:
        from .._pictures.picture import Picture
        from .._pictures.scene import Scene

        title = os.path.basename(target).removesuffix(self._picture_suffix)
        Picture(Scene.of(maze, route, scale=self.scale, labels=self.labels, title=title)).save(target)


def _attempt(
    output: str, write: Callable[[str, Maze, Route | None], None], target: str, maze: Maze, route: Route | None
) -> str:
    try:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        write(target, maze, route)
    except MazeError as error:
        return f"no {output}: {error}"
    except MemoryError:
        return f"no {output}: not enough memory"
    except OSError as error:
        if error.errno not in _BAD_NAME:
            raise
        return f"no {output}: {error.strerror}"
    return ""
