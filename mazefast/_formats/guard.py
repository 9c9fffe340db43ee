"""The one check before every write: unless forced, nothing replaces an input, or a file that the user did not name."""

import os
import stat
import sys

from .._base.advice import option
from .._base.errors import MazeError

_FORCE = option("force", True)


class WouldReplace(MazeError):
    """It ends a command, even one that goes on after a bad file."""


class Guard:
    """Hears of a command's outputs first, and then of its inputs, each before any output is in place.

    Only a regular file can be lost, so devices and pipes always pass. Links count as the file that they lead to.
    """

    def __init__(self, force: bool = False):
        self._force = force
        self._outputs: set[str] = set()
        self._replaced: dict[tuple[int, int], str] = {}  # the outputs that exist

    def writes(self, path: str, *, named: bool = True, why: str = "") -> None:
        """An output that is not `named` must be new. `why` says what else the user should know of it."""
        identity = _identity(path)
        if path == "-" or (identity is None and os.path.exists(path)):
            return
        if (real := os.path.realpath(path)) in self._outputs:
            raise WouldReplace(f"{path}: two outputs cannot share one file")
        self._outputs.add(real)
        if identity and not self._force:
            if not named:
                raise WouldReplace(f"{path} exists{f', {why}' * bool(why)}; {_FORCE} replaces it")
            self._replaced[identity] = path

    def writes_maze(self, path: str, format: str | None) -> None:
        """Naming a ROS map's YAML also names the image that it has now, and no other."""
        self.writes(path)
        stem, suffix = os.path.splitext(path)
        is_map = format == "ros" if format else suffix.lower() in (".yaml", ".yml")
        if is_map and path != "-" and (image := stem + ".pgm") != path:
            is_own = _image_identity(path) == _identity(image)
            self.writes(image, named=is_own, why=f"and {path} needs that name for its image")

    def reads(self, path: str) -> None:
        """An input, with its image if it is a ROS map. "-" is stdin."""
        if not self._replaced:
            return
        source = 0 if path == "-" and sys.stdin is not None else path
        for identity, what in (_identity(source), "an input"), (_image_identity(path), f"the image of {path}"):
            if identity in self._replaced:
                raise WouldReplace(f"{self._replaced[identity]} is {what}; give another name, or {_FORCE} replaces it")


def _identity(file: str | os.PathLike[str] | int) -> tuple[int, int] | None:
    try:
        facts = os.stat(file)
    except (OSError, ValueError):
        return None
    return (facts.st_dev, facts.st_ino) if stat.S_ISREG(facts.st_mode) else None


def _image_identity(path: str) -> tuple[int, int] | None:
    from .image.ros import ros_image_of

    image = ros_image_of(path) if os.path.isfile(path) else None  # a pipe can be read only once
    return _identity(image) if image else None
