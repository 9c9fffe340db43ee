"""What a pickled `Index` holds: plain values only, so that the pickle names nothing but the class.

    maze      (shape, start, goal, "straight" or "diagonal", the walls as np.packbits gives them)
              The fourth is missing where releases 1 and 2 meant "straight".
    seal      the checksum of `maze`
    layout    the version of the tables
    tables    {name: (dtype, shape, bytes)}, and `tables_seal`               read only by that layout

The kernels trust their tables, so they get none that fails its checksum.
"""

import zlib
from typing import Any

import numpy as np

from .._base.errors import MazeError
from .._values.maze import Maze
from . import tables as index_tables
from .tables import Tables

_CHUNK = 1 << 26  # bytes between two chances for Ctrl-C
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError)


def dump(maze: Maze, diagonal: bool, tables: Tables) -> dict[str, Any]:
    packed = (
        maze.shape,
        maze.start,
        maze.goal,
        "diagonal" if diagonal else "straight",
        np.packbits(maze.walls).tobytes(),
    )
    stored = {name: (table.dtype.str, table.shape, table.tobytes()) for name, table in tables.items()}
    seal = _checksum(packed)
    return {
        "maze": packed,
        "seal": seal,
        "layout": index_tables.LAYOUT,
        "tables": stored,
        "tables_seal": _tables_checksum(stored, seal),
    }


def maze_in(state: Any) -> tuple[Maze, bool]:
    """The maze, and whether it has diagonals."""
    try:
        (rows, cols), start, goal, *moves, bits = state["maze"]
        intact = _checksum(state["maze"]) == state["seal"] and moves in ([], ["straight"], ["diagonal"])
    except _MALFORMED:
        intact = False
    if not intact:
        raise MazeError("the maze in this pickled Index is damaged; build the Index again")
    walls = np.unpackbits(np.frombuffer(bits, np.uint8), count=rows * cols).reshape(rows, cols)
    return Maze._adopt(walls, start, goal), moves == ["diagonal"]


def tables_in(state: dict[str, Any]) -> Tables | None:
    """None if they are damaged, or of another layout."""
    try:
        stored = state["tables"]
        if state["layout"] != index_tables.LAYOUT or _tables_checksum(stored, state["seal"]) != state["tables_seal"]:
            return None
    except _MALFORMED:
        return None
    return {name: np.frombuffer(data, dtype).reshape(shape) for name, (dtype, shape, data) in stored.items()}


def _tables_checksum(stored: dict[str, tuple[Any, ...]], checksum: int) -> int:
    for name, record in stored.items():
        checksum = _checksum((name, index_tables.LAYOUT, *record), checksum)
    return checksum


def _checksum(record: tuple[Any, ...], checksum: int = 0) -> int:
    """The CRC-32 of some small values and the bytes that follow them."""
    *heading, data = record
    checksum = zlib.crc32(ascii(heading).encode(), checksum)
    for begin in range(0, len(data), _CHUNK):
        checksum = zlib.crc32(memoryview(data)[begin : begin + _CHUNK], checksum)
    return checksum
