"""`ros`: an occupancy map, which is a YAML file that names an image."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..._base.advice import option
from ..._base.arrays import blocks
from ..._base.atomic import replacing
from ..._base.errors import FormatError, MazeError
from ..._base.types import PathLike
from ..._values.frame import Frame
from ..._values.maze import Maze
from ..ascii.glyphs import select
from ..request import Request
from ..sniff import LONGEST_YAML, is_ros_map
from ..source import fetch
from ..table import End, Table, Unknown
from ..text import as_utf8, quoted
from . import pixels

if TYPE_CHECKING:
    from PIL.Image import Image

DEEPEST = 16
FREE, UNKNOWN, OCCUPIED = 254, 205, 0  # the greys that map_saver writes
OWN_KEY = "mazefast"  # what a saved map needs to be read back the same; ROS passes over keys that it does not know
NO_FRAME = Frame(1.0)  # written for a maze that has none, as ROS needs one


def ros_image_of(yaml_path: PathLike) -> Path | None:
    """The image that a ROS map names, or None if the file is no such map."""
    try:
        with open(yaml_path, "rb") as file:
            text = as_utf8(file.read(LONGEST_YAML + 1))
        return Path(_image_path(_settings(text), os.fspath(yaml_path))) if is_ros_map(text) else None
    except (OSError, ValueError):
        return None


def image_of(text: bytes, request: Request) -> "Image":
    """The image that a map's YAML names."""
    return _image(_settings(text), request)


def parse(text: bytes, request: Request) -> Table:
    """As Nav2's map server reads it. Any occupancy is a wall; or as costs, a cell costs 1 more than its percentage."""
    settings = _settings(text)
    mode = str(settings.get("mode", "trinary")).lower()
    percent = _occupancy(settings, mode)
    grey, transparent = pixels.grey_samples(_image(settings, request))
    grey = grey if grey.dtype == np.uint8 else np.rint(np.clip(np.nan_to_num(grey) / 257, 0, 255)).astype(np.uint8)
    may_hide_unknown = mode == "trinary" and not (request.literal or percent[UNKNOWN] or percent[FREE])
    if may_hide_unknown and (grey == UNKNOWN).any():
        percent[UNKNOWN] = 100
        request.note("unknown", f"grey {UNKNOWN} is unknown ground and a wall, though free_thresh would open it")
    is_graded = (percent > 0) & (percent < 100)
    if not request.costs and is_graded.any() and (count := np.count_nonzero(select(grey, _levels(is_graded)))):
        what = f"the cells that are partly occupied ({count:,}) are walls"
        request.note("occupancy", what, f"{option('costs', True)} reads them as costs")
    walls = select(grey, _levels(percent >= (100 if request.costs else 1)))
    walls |= transparent is not None and mode != "raw" and transparent
    own = settings.get(OWN_KEY)
    own = own if isinstance(own, dict) and own.get("shape") == list(grey.shape) else {}
    frame = _frame(settings, request)
    frame = None if frame == NO_FRAME and own.get("frame") is False else frame
    table = Table("ros", "walls", walls, frame=frame, ends=(_end(own, "start"), _end(own, "goal")))
    if request.costs:
        table.values, table.no_data = (percent + 1)[grey], walls.view(bool)
    return table


def _occupancy(settings: dict[Any, Any], mode: str) -> NDArray[np.uint8]:
    """For each grey, in percent. What is unknown counts as 100."""
    greys = np.arange(256)
    if mode == "raw":
        return np.minimum(greys, 100).astype(np.uint8)
    if mode not in ("trinary", "scale"):
        raise FormatError(f"the map's mode is {quoted(str(settings['mode']))}, and not trinary, scale or raw")
    free = _share(settings, "free_thresh", np.nan)
    occupied = _share(settings, "occupied_thresh", 0.65) if mode == "scale" else free
    shares = (greys if _share(settings, "negate", 0) else 255 - greys) / 255
    graded = np.rint(100 * (shares - free) / max(occupied - free, 1e-9)).clip(1, 100)
    return np.where(shares <= free, 0, graded).astype(np.uint8)


def _levels(chosen: NDArray[np.bool_]) -> bytes:
    return bytes(np.flatnonzero(chosen).tolist())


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


def _image(settings: dict[Any, Any], request: Request) -> "Image":
    path = _image_path(settings, request.path)
    try:
        if not os.path.isfile(path):
            raise FormatError("there is no such file")
        return pixels.decode(fetch(path, request), request)
    except (FormatError, OSError) as error:
        raise FormatError(f"its image {path!r} cannot be read: {getattr(error, 'strerror', error)}") from None


def _end(own: dict[Any, Any], name: str) -> End:
    match own.get(name):
        case [int(row), int(col)]:
            return int(row), int(col)
    return Unknown("a ROS map marks none")


def _frame(settings: dict[Any, Any], request: Request) -> Frame | None:
    """The cells can be searched without one, so a frame that makes no sense is noted and left out."""
    try:
        x, y, yaw = map(float, settings["origin"] if isinstance(settings["origin"], list) else ())
        frame = Frame(float(settings["resolution"]), (x, y, 0.0 if np.isnan(yaw) else yaw))
    except (KeyError, TypeError, ValueError, OverflowError):
        request.note("frame", "the map has none", "it needs a 'resolution' above 0 and an 'origin' of [x, y, yaw]")
        return None
    if np.isnan(yaw):  # as ROS 1's map saver writes for a map with no orientation
        request.note("frame", "the yaw is nan, and is taken as 0", "")
    return frame


def _settings(text: bytes) -> dict[Any, Any]:
    import yaml

    if len(text) > LONGEST_YAML:
        raise FormatError(f"a ROS map's YAML has at most {LONGEST_YAML:,} bytes")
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
