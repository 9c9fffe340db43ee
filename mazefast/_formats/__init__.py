"""Maze files. `loading` parses and infers, and `saving` writes."""

from .image.ros import ros_image_of
from .loading import FORMATS, load, read, read_costs
from .saving import WRITABLE, format_for, lost_endpoints, save, suffix_for

__all__ = [
    "FORMATS",
    "WRITABLE",
    "format_for",
    "load",
    "lost_endpoints",
    "read",
    "read_costs",
    "ros_image_of",
    "save",
    "suffix_for",
]
