"""What `save` writes for a `Volume`."""

import os
from collections.abc import Iterable

import numpy as np

from .._base.errors import MazeError
from .._values.maze import Volume
from . import voxel_map
from .numeric import saved

WRITABLE = "npy", "npz", "3dmap"


def written(volume: Volume, path: str | None, format: str | None) -> tuple[Iterable[bytes], bool]:
    """The content of a volume's file, and whether it is text. Without a `format`, the suffix of `path` decides."""
    name = os.path.splitext((path or "").lower().removesuffix(".gz"))[1][1:] if format is None else format
    place = f"{path}: " if path else ""
    if not isinstance(name, str) or name not in WRITABLE:
        if format is not None:
            raise MazeError(f"the format of a volume must be one of {', '.join(WRITABLE)}, not {format!r}")
        raise MazeError(f"{place}a volume is saved as .npy, .npz or .3dmap; give such a name, or a format")
    if name == "npz":
        ends = {"start": volume.start, "goal": volume.goal}
        stored = {"walls": volume.walls, **{name: np.array(cell or (), np.int32) for name, cell in ends.items()}}
        return saved.write_npz(stored if volume.costs is None else {**stored, "costs": volume.costs}), False
    if volume.costs is not None:
        raise MazeError(f"{place}a .{name} would lose the volume's costs; save it as .npz")
    return (saved.write_npy(volume.walls), False) if name == "npy" else (voxel_map.write(volume), True)
