"""Maze files. `loading` parses and infers, and `saving` writes. Each is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from .loading import FORMATS, load, load_volume, read, read_costs, read_table

__all__ = [
    "FORMATS",
    "WRITABLE",
    "format_for",
    "load",
    "load_volume",
    "lost_endpoints",
    "read",
    "read_costs",
    "read_table",
    "ros_image_of",
    "save",
    "suffix_for",
]

if TYPE_CHECKING:
    from .image.ros import ros_image_of
    from .saving import WRITABLE, format_for, lost_endpoints, save, suffix_for
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(name)
        return getattr(import_module(".image.ros" if name == "ros_image_of" else ".saving", __name__), name)
