"""The small file beside a batch's results that says how they were made, so that `--resume` never mixes two runs.

It is stored data. A later release may add flags, but must read a missing one as "not given", and raises `VERSION`
only for a change that this code would misread.
"""

import json
import os
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

import numpy as np

from .._base.advice import option
from .._base.atomic import replacing
from .._base.errors import MazeError
from .job import Job
from .mirror import common_folder
from .query import WRAPS
from .walk import FLAGS_SUFFIX, Walk, holds

VERSION = 2  # which added the notes and the stamps
MAGIC = b'{\n  "version": '

_LARGEST = 1 << 20  # bytes
OR_ANEW = f"or start again with {option('force', True)} in place of {option('resume', True)}"


class RunFlags:
    """What shapes the rows of a run: its flags by name, the folder that holds its inputs, and where it runs."""

    def __init__(self, results: str, job: Job, walk: Walk):
        paths, mirror = list(walk.paths()), job.mirror
        trees = {"routes": mirror.routes, "pictures": mirror.pictures} if mirror else {}
        flags = {
            **{name: getattr(job.query, name) for name in ("start", "goal", "farthest", "world", "smooth")},
            **job.query.moves._arguments(),
            "wrap": {axes: word for word, axes in WRAPS.items()}.get(job.query.moves._wraps(2)),
            "costs": _fingerprint(job.query.costs),
            "radius": job.query.radius or None,
            **{name.replace("format", "from"): value for name, value in job.reading.items()},
            "glob": sorted(set(walk.globs)) or None,
            **{name: folder and os.path.normpath(folder) for name, folder in trees.items()},
            **({"scale": mirror.scale, "labels": mirror.labels} if mirror and mirror.pictures else {}),
        }
        given = {name.replace("_", "-"): value for name, value in flags.items() if _given(value)}
        self._results, self.path = results, results + FLAGS_SUFFIX
        self._place = os.path.join(job.folder, self.path)
        self._flags = json.loads(json.dumps(given, default=_plain))
        anywhere = all(map(os.path.isabs, filter(None, [*paths, *trees.values()])))
        self._folder = common_folder(paths or [os.curdir])
        self._folder = self._folder if anywhere else _relative(self._folder, os.curdir)
        # Two spellings, as the results may be moved with the mazes or without them.
        self._directory = [] if anywhere else [os.getcwd(), _relative(os.curdir, os.path.dirname(results) or os.curdir)]

    def store(self) -> None:
        record = {"version": VERSION, "flags": self._flags, "folder": self._folder, "directory": self._directory}
        with replacing(self._place) as file:
            file.write(json.dumps(record, indent=2).encode() + b"\n")

    def check_stored(self) -> int:
        """Refuse results that were made in any other way, and give their version."""
        version, flags, folder, directory = self._read()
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
        return version

    def _read(self) -> tuple[int, dict[str, Any], str, list[str]]:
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
                "version": 1 | 2 as version,
                "flags": dict(flags),
                "folder": str(folder),
                "directory": [] | [str(), str()] as directory,
            }:
                return version, flags, folder, list(directory)
        raise MazeError(f"{self.path} is damaged; put it back, {OR_ANEW}")


def _given(value: Any) -> bool:
    return value is not None and value is not False


def _plain(value: Any) -> Any:
    return sorted(value, key=repr) if isinstance(value, set | frozenset) else np.asarray(value).tolist()


def _fingerprint(costs: Any) -> Any:
    """Costs count by their values, whatever file they came from."""
    if costs is None:
        return None
    if isinstance(costs, Mapping):
        return [f"{offset}:{_fingerprint(grid)}" for offset, grid in sorted(costs.items())]
    values = np.ma.filled(np.ma.asarray(costs, np.float64), np.inf)
    return f"of checksum {blake2b(np.ascontiguousarray(values).tobytes(), digest_size=8).hexdigest()}"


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
