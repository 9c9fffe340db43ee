"""Finds and reads the maps that a scenario file names."""

import io
import os
from functools import cached_property
from pathlib import PureWindowsPath
from typing import IO, Any

from .._base.errors import FormatError
from .._base.types import PathLike
from .._formats import load_volume, read
from .._formats.request import checked_request
from .._formats.source import fetch
from .._values.maze import Maze, Volume

_ALL_BUT_WATER = bytes(range(33, 127)).decode().replace("W", "")


class MapFile:
    """A map, fetched once and then read as each kind of problem needs it. `options` are those of `load`."""

    def __init__(self, source: PathLike | IO[bytes], name: str, **options: Any):
        self._name, self._options = name, options
        self._request = checked_request(name, None, options.get("max_cells", 2**30))
        try:
            self._data = fetch(source, self._request)
        except FormatError as error:
            error.path = name
            raise

    def _file(self) -> IO[bytes]:
        file = io.BytesIO(self._data)
        file.name = self._name
        return file

    @cached_property
    def _reading(self) -> tuple[Maze, str]:
        return read(self._file(), **self._options)

    @property
    def land(self) -> Maze:
        return self._reading[0]

    @cached_property
    def water(self) -> Maze | None:
        """Of a Moving AI map, the same cells with only the water open; None if the caller has listed the walls."""
        if self._reading[1] != "movingai" or self._options.get("wall") is not None:
            return None
        return read(self._file(), format="movingai", wall=_ALL_BUT_WATER, max_cells=self._request.max_cells)[0]

    @cached_property
    def volume(self) -> Volume:
        return load_volume(self._file(), max_cells=self._request.max_cells)


def find_map(name: str, scenario: str | None, line: int) -> str:
    """The map as written, from the scenario's folder; else its bare name there; else as written, from here."""
    folder = os.path.dirname(scenario or "")
    places = dict.fromkeys([os.path.join(folder, name), os.path.join(folder, PureWindowsPath(name).name), name])
    for place in places:
        if os.path.isfile(place):
            return os.path.join(os.curdir, place) if place == "-" else place
    tried = ", ".join(map(repr, places))
    raise FormatError(f"the map is missing: looked for {tried}; give it with --map or maze=", scenario, line)
