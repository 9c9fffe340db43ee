"""`ros`: an occupancy map, which is a YAML file that names an image."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..._base.arrays import blocks
from ..._base.atomic import replacing
from ..._base.errors import FormatError, MazeError
from ..._base.types import PathLike
from ..._values.frame import Frame
from ..._values.maze import Maze
from ..ascii.glyphs import select
from ..infer.endpoints import End, Unknown, assemble
from ..request import Request
from ..source import fetch
from ..text import as_utf8, quoted
from . import pixels

LONGEST = 1 << 16  # bytes of YAML
DEEPEST = 16
FREE, UNKNOWN, OCCUPIED = 254, 205, 0  # the greys that map_saver writes
OWN_KEY = "mazefast"  # what a saved map needs to be read back the same; ROS passes over keys that it does not know
NO_FRAME = Frame(1.0)  # written for a maze that has none, as ROS needs one
IMAGE_KEY = re.compile(rb"""(?m)(?:^|[{,])[ \t]*["']?image["']?[ \t]*:""")
OTHER_KEY = re.compile(rb"""(?:free_thresh|occupied_thresh|resolution|origin|negate)["']?[ \t]*:""")


def is_map(text: bytes) -> bool:
    """Told by the keys at either end, so that a YAML over the limit is still refused as one."""
    ends = text if len(text) <= 2 * LONGEST else text[:LONGEST] + b"\n" + text[-LONGEST:]
    return b"image" in ends and bool(IMAGE_KEY.search(ends) and OTHER_KEY.search(ends))


def ros_image_of(yaml_path: PathLike) -> Path | None:
    """The image that a ROS map names, or None if the file is no such map."""
    try:
        with open(yaml_path, "rb") as file:
            text = as_utf8(file.read(LONGEST + 1))
        return Path(_image_path(_settings(text), os.fspath(yaml_path))) if is_map(text) else None
    except (OSError, ValueError):
        return None


def image_bytes(text: bytes, request: Request) -> bytes:
    """The content of the image that a map's YAML names."""
    path = _image_path(_settings(text), request.path)
    with _about_image(path):
        return _fetched(path, request)


def read(text: bytes, request: Request) -> Maze:
    settings = _settings(text)
    path = _image_path(settings, request.path)
    free_thresh, negate = _share(settings, "free_thresh", np.nan), _share(settings, "negate", 0)
    if str(settings.get("mode", "trinary")).lower() not in ("trinary", "scale"):
        raise FormatError(f"the map's mode is {quoted(str(settings['mode']))}; only trinary and scale can be read")
    with _about_image(path):
        grey, transparent = pixels.mean_grey(pixels.decode(_fetched(path, request), request))
    levels = np.arange(256)
    is_wall = (levels if negate else 255 - levels) / 255 > free_thresh
    is_trinary = str(settings.get("mode", "trinary")).lower() == "trinary"
    if is_trinary and not (negate or request.literal or is_wall[UNKNOWN]) and (grey == UNKNOWN).any():
        is_wall[UNKNOWN] = True
        request.note("unknown", f"grey {UNKNOWN} is unknown ground and a wall, though free_thresh would open it")
    walls = select(grey, bytes(levels[is_wall].tolist()))
    own = settings.get(OWN_KEY)
    own = own if isinstance(own, dict) and own.get("shape") == list(grey.shape) else {}
    maze = assemble(walls if transparent is None else walls | transparent, _end(own, "start"), _end(own, "goal"))
    frame = _frame(settings, request)
    maze._frame = None if frame == NO_FRAME and own.get("frame") is False else frame
    return maze


def save(maze: Maze, path: PathLike) -> None:
    """Write the YAML, and beside it the PGM of the same name. Neither old file goes until both new ones are whole."""
    import yaml

    stem, suffix = os.path.splitext(os.fsdecode(path))
    if suffix.lower() in (".gz", ".pgm"):
        raise MazeError(f"{os.fsdecode(path)}: a ROS map is a plain .yaml, with its .pgm written beside it")
    frame, (rows, cols) = maze.frame or NO_FRAME, maze.shape
    settings: dict[str, Any] = {
        "image": os.path.basename(stem) + ".pgm",
        "mode": "trinary",
        "resolution": frame.resolution,
        "origin": list(frame.origin),
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
    }
    own: dict[str, Any] = {name: list(cell) for name, cell in (("start", maze.start), ("goal", maze.goal)) if cell}
    if own := own | ({} if maze.frame else {"frame": False}):
        settings[OWN_KEY] = {"shape": [rows, cols], **own}
    with replacing(path) as yaml_file:
        yaml_file.write(yaml.safe_dump(settings, default_flow_style=None, sort_keys=False, allow_unicode=True).encode())
        yaml_file.flush()
        with replacing(stem + ".pgm") as image_file:
            image_file.write(b"P5\n%d %d\n255\n" % (cols, rows))
            for part in blocks(maze.walls):
                image_file.write(np.where(maze.walls[part], np.uint8(OCCUPIED), np.uint8(FREE)).data)


@contextmanager
def _about_image(path: str) -> Iterator[None]:
    try:
        yield
    except (FormatError, OSError) as error:
        raise FormatError(f"its image {path!r} cannot be read: {getattr(error, 'strerror', error)}") from None


def _fetched(path: str, request: Request) -> bytes:
    if not os.path.isfile(path):
        raise FormatError("there is no such file")
    return fetch(path, request, lambda start: None)


def _end(own: dict[Any, Any], name: str) -> End:
    match own.get(name):
        case [int(row), int(col)]:
            return int(row), int(col)
    return Unknown("a ROS map marks none")


def _frame(settings: dict[Any, Any], request: Request) -> Frame | None:
    """The cells can be searched without one, so a frame that makes no sense is noted and left out."""
    try:
        x, y, yaw = map(float, settings["origin"] if isinstance(settings["origin"], list) else ())
        return Frame(float(settings["resolution"]), (x, y, yaw))
    except (KeyError, TypeError, ValueError, OverflowError):
        request.note("frame", "the map has none", "it needs a 'resolution' above 0 and an 'origin' of [x, y, yaw]")
        return None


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


def _share(settings: dict[Any, Any], key: str, default: float) -> float:
    try:
        number = float(settings.get(key, default))
    except (TypeError, ValueError, OverflowError):
        number = np.nan
    if not 0 <= number <= 1:
        raise FormatError(f"the YAML needs a '{key}' from 0 to 1")
    return number
