"""`ros`: an occupancy map, which is a YAML file that names an image."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from ..._errors import FormatError
from ..._maze import Maze
from ..._types import PathLike
from ..ascii.glyphs import select
from ..infer.endpoints import Unknown, assemble
from ..request import Request
from ..source import fetch
from ..text import as_utf8, quoted
from . import pixels

LONGEST = 1 << 16  # bytes of YAML
DEEPEST = 16
IMAGE_KEY = re.compile(rb"""(?m)(?:^|[{,])[ \t]*["']?image["']?[ \t]*:""")
OTHER_KEY = re.compile(rb"""(?:free_thresh|occupied_thresh|resolution|origin|negate)["']?[ \t]*:""")


def is_map(text: bytes) -> bool:
    return len(text) <= LONGEST and b"image" in text and bool(IMAGE_KEY.search(text) and OTHER_KEY.search(text))


def ros_image_of(yaml_path: PathLike) -> Path | None:
    """The image that a ROS map names, or None if the file is no such map."""
    try:
        with open(yaml_path, "rb") as file:
            text = as_utf8(file.read(LONGEST + 1))
        return Path(_image_path(_settings(text), os.fspath(yaml_path))) if is_map(text) else None
    except (OSError, ValueError):
        return None


def read(text: bytes, request: Request) -> Maze:
    settings = _settings(text)
    path = _image_path(settings, request.path)
    free_below, negate = _number(settings, "free_thresh", np.nan), _number(settings, "negate", 0)
    if settings.get("mode", "trinary") not in ("trinary", "scale"):
        raise FormatError(f"the map's mode is {quoted(str(settings['mode']))}; only trinary and scale can be read")
    try:
        if not os.path.isfile(path):
            raise FormatError("there is no such file")
        grey, unknown = pixels.mean_grey(pixels.decode(fetch(path, request, lambda start: None), request))
    except (FormatError, OSError) as error:
        raise FormatError(f"its image {path!r} cannot be read: {getattr(error, 'strerror', error)}") from None
    levels = np.arange(256)
    occupancy = (levels if negate else 255 - levels) / 255
    walls = select(grey, bytes(levels[occupancy >= free_below].tolist()))
    unmarked = Unknown("a ROS map marks none")
    return assemble(walls if unknown is None else walls | unknown, unmarked, unmarked)


def _settings(text: bytes) -> dict[Any, Any]:
    import yaml

    if len(text) > LONGEST:
        raise FormatError(f"a ROS map's YAML has at most {LONGEST:,} bytes")
    words, depth = text.decode(errors="replace").replace("\r\r\n", "\n").translate({9: " ", 160: " "}), 0
    try:
        for event in yaml.parse(words, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > DEEPEST:
                problem = "uses an alias" if depth <= DEEPEST else "is nested too deeply"
                raise FormatError(f"the YAML {problem}", None, *_place(event.start_mark))
        settings = yaml.safe_load(words)
    except FormatError:
        raise
    except yaml.MarkedYAMLError as error:
        raise FormatError(f"the YAML cannot be read: {error.problem}", None, *_place(error.problem_mark)) from None
    except Exception as error:  # PyYAML lets through what its constructors raise, as for the date 2001-13-01
        raise FormatError(f"the YAML cannot be read: {' '.join(str(error).split())[:80]}") from None
    if not isinstance(settings, dict):
        raise FormatError("a ROS map's YAML is a mapping, with the keys 'image' and 'free_thresh'")
    return settings


def _place(mark: Any) -> tuple[int | None, int | None]:
    return (mark.line + 1, mark.column + 1) if mark else (None, None)


def _image_path(settings: dict[Any, Any], yaml_path: str | None) -> str:
    name = settings.get("image")
    if not isinstance(name, str) or not name:
        raise FormatError("the YAML has no 'image' that names a file")
    folder = os.path.dirname(yaml_path or "")
    # map_saver writes the path that the image had on the machine where it ran.
    named, beside = os.path.join(folder, name), os.path.join(folder, os.path.basename(name))
    return beside if os.path.isabs(name) and not os.path.exists(named) and os.path.isfile(beside) else named


def _number(settings: dict[Any, Any], key: str, default: float) -> float:
    try:
        number = float(settings.get(key, default))
    except (TypeError, ValueError, OverflowError):
        number = np.nan
    if not 0 <= number <= 1:
        raise FormatError(f"the YAML needs a '{key}' from 0 to 1")
    return number
