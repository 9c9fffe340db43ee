"""Writes each file's route and picture into trees that have the shape of the input's."""

import errno
import io
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._base.atomic import replacing
from .._base.errors import MazeError
from .._formats.guard import Guard
from .._values.maze import GridLike, Maze, Volume
from .._values.moves import Moves
from .._values.route import Route
from .._values.spelling import json_text

_ROUTE_SUFFIX = ".json"
_TEXT_SIGNS: dict[str, tuple[bytes, ...]] = {_ROUTE_SUFFIX: (b'], "solved": ',), ".html": (b"<!DOCTYPE html>",)}
_HEAD = 256  # bytes, which hold any sign

# These come from one file's name. Any other failure, such as a full disk, would meet the next file too.
_BAD_NAME = {errno.ENAMETOOLONG, errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.EINVAL, errno.EILSEQ}


def common_folder(paths: Iterable[str]) -> str:
    """The deepest folder that holds all of some files and directories, as an absolute path."""
    folders = {os.path.abspath(path if os.path.isdir(path) else os.path.dirname(path)) for path in paths}
    try:
        return os.path.commonpath(list(folders))
    except ValueError:
        raise MazeError("the paths of one batch must be on one drive") from None


def is_output(path: str) -> bool:
    """Whether a file with the name of a route or a picture holds one. It could as well be a maze."""
    if (signs := _TEXT_SIGNS.get(os.path.splitext(path)[1])) is None:
        from .._pictures.image_files import PNG_SIGNS

        signs = PNG_SIGNS
    if os.path.isfile(path):  # a pipe would block
        with suppress(OSError), open(path, "rb") as file:
            return any(map(file.read(_HEAD).__contains__, signs))
    return False


class Mirror:
    """`base`/a/b.map gives `routes`/a/b.map.json and `pictures`/a/b.map.png, where `base` holds all the `paths`.

    The file's own suffix stays, so that b.map and b.txt do not collide.
    """

    def __init__(
        self,
        paths: Iterable[str],
        routes: str | None,
        pictures: str | None,
        scale: int | None,
        labels: str | None,
        force: bool,
    ):
        self.base, self.routes, self.pictures = common_folder(paths), routes, pictures
        self.scale, self.labels, self.force = scale, labels, force
        both = (routes, _ROUTE_SUFFIX), (pictures, ".html" if labels else ".png")  # only a page has room for labels
        self.trees = [(os.path.abspath(folder), suffix) for folder, suffix in both if folder]

    def targets(self, place: str) -> list[str]:
        """The outputs of the file at `place`."""
        name = os.path.relpath(place, self.base)
        return [os.path.join(folder, name + suffix) for folder, suffix in self.trees]

    def write(
        self, place: str, maze: Maze | Volume, route: Route | None, moves: Moves, keys: dict[str, Any], *, is_own: bool
    ) -> str:
        """Store the outputs of a file, and say which of them, if any, it cannot have. `keys` follow the route.

        `is_own` says that an earlier run of this batch wrote files with their names.
        """
        assert maze.start
        assert maze.goal
        problems = []
        for target in self.targets(place):
            is_route = target.endswith(_ROUTE_SUFFIX)
            lacks = "no route file" if is_route else "no picture"
            try:
                if is_route:
                    content = "".join(json_text(maze.shape, maze.start, maze.goal, route, **keys)).encode()
                else:
                    content = self._picture(target, maze, route, moves)
                _store(target, content, Guard(self.force), is_own)
            except MazeError as error:
                problems.append(f"{lacks}: {error}")
            except MemoryError:
                problems.append(f"{lacks}: not enough memory")
            except OSError as error:
                if error.errno not in _BAD_NAME:
                    raise
                problems.append(f"{lacks}: {error.strerror}")
        return "; ".join(problems)

    def remove(self, place: str) -> None:
        """For a file that had outputs, and is no longer a maze to solve."""
        for target in filter(is_output, self.targets(place)):
            with suppress(FileNotFoundError):
                os.remove(target)

    def _picture(self, target: str, maze: GridLike, route: Route | None, moves: Moves) -> bytes:
        from .._pictures.picture import Picture
        from .._pictures.scene import Scene

        (title, suffix), file = os.path.splitext(os.path.basename(target)), io.BytesIO()
        scene = Scene.of(maze, route, scale=self.scale, labels=self.labels, title=title, moves=moves)
        Picture(scene)._write(suffix, file)
        return file.getvalue()


def _store(target: str, content: bytes, guard: Guard, is_own: bool) -> None:
    """A file that has this content already is left alone, as after a run that was killed before it wrote the row."""
    if os.path.isfile(target) and os.path.getsize(target) == len(content) and Path(target).read_bytes() == content:
        return
    guard.writes(target, named=is_own and is_output(target))
    os.makedirs(os.path.dirname(target), exist_ok=True)
    with replacing(target) as file:
        file.write(content)
