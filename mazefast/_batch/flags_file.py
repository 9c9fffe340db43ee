"""The small file beside a batch's results that says how they were made, so that `--resume` never mixes two runs.

It is stored data. A later release may add flags, but must read a missing one as "not given", and raises `VERSION`
only for a change that this code would misread.
"""

import json
import os
from typing import Any

from .._base.atomic import replacing
from .._base.errors import MazeError
from .walk import FLAGS_SUFFIX, holds

VERSION = 1

_LARGEST = 1 << 20  # bytes
OR_ANEW = "or start again with --force in place of --resume"


class RunFlags:
    """What shapes the rows of a run: its `flags` by name, the `folder` that holds its inputs, and where it runs.

    `anywhere` says that all its paths are absolute, so that the working directory does not matter.
    """

    def __init__(self, results: str, flags: dict[str, Any], folder: str, anywhere: bool):
        self._results = results
        self._flags = json.loads(json.dumps({name: value for name, value in flags.items() if _given(value)}))
        self._folder = folder if anywhere else _relative(folder, os.curdir)
        # Two spellings, as the results may be moved with the mazes or without them.
        self._directory = [] if anywhere else [os.getcwd(), _relative(os.curdir, os.path.dirname(results) or os.curdir)]
        self.path = results + FLAGS_SUFFIX

    def store(self) -> None:
        record = {"version": VERSION, "flags": self._flags, "folder": self._folder, "directory": self._directory}
        with replacing(self.path) as file:
            file.write(json.dumps(record, indent=2).encode() + b"\n")

    def check_stored(self) -> None:
        """Refuse results that were made in any other way."""
        flags, folder, directory = self._read()
        for name in sorted({*flags, *self._flags}):
            then, now = flags.get(name), self._flags.get(name)
            if then != now:
                raise MazeError(
                    f"{self._results} was made {_spelled(name, then)}, and this run is {_spelled(name, now)}; "
                    f"resume with the same flags, {OR_ANEW}"
                )
        if directory and not any(map(str.__eq__, directory, self._directory)):
            raise MazeError(f"{self._results} was made with relative paths in {directory[0]}; resume so, {OR_ANEW}")
        if self._directory and not directory:
            raise MazeError(f"{self._results} was made with absolute paths; resume with those, {OR_ANEW}")
        then, now = os.path.abspath(folder), os.path.abspath(self._folder)
        mirrored = "routes" in flags or "pictures" in flags  # whose names are relative to the folder
        if then != now and (mirrored or not (holds(then, now) or holds(now, then))):
            raise MazeError(f"{self._results} holds the files in {folder}, not {self._folder}; resume those, {OR_ANEW}")

    def _read(self) -> tuple[dict[str, Any], str, list[str]]:
        try:
            with open(self.path, "rb") as file:
                record = json.loads(file.read(_LARGEST))
        except FileNotFoundError:
            raise MazeError(
                f"{self._results} cannot be resumed without {self.path}, which says how it was made; "
                f"put that back, {OR_ANEW}"
            ) from None
        except (ValueError, RecursionError):
            record = None
        match record:
            case {"version": int(version)} if version > VERSION:
                raise MazeError(f"{self._results} was made by a later mazefast; resume with that, {OR_ANEW}")
            case {
                "version": 1,
                "flags": dict(flags),
                "folder": str(folder),
                "directory": [] | [str(), str()] as directory,
            }:
                return flags, folder, list(directory)
        raise MazeError(f"{self.path} is damaged; put it back, {OR_ANEW}")


def _given(value: Any) -> bool:
    return value is not None and value is not False


def _relative(path: str, start: str) -> str:
    try:
        return os.path.relpath(path, start)
    except ValueError:  # on another drive
        return os.path.abspath(path)


def _spelled(name: str, value: Any) -> str:
    if value is None:
        return f"without --{name}"
    words = ",".join(map(str, value)) if isinstance(value, list) else value
    return f"with --{name}" if value is True else f"with --{name} {words}"
