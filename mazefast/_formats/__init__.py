"""Maze files. `loading` parses and infers, `saving` writes, and `guard` says what may be replaced."""

from .loading import FORMATS, load, load_volume, read, read_table

__all__ = ["FORMATS", "load", "load_volume", "read", "read_table"]
