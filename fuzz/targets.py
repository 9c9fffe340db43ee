"""What must hold of any bytes: they give a result or a FormatError, and a maze comes back from `save` whole."""

import io
import os
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import mazefast
from mazefast._scenarios.reader import read_problems
from tests.formats.test_archives import GRID, members_of, workbook, zipped

WORK = Path(os.environ.get("MAZEFAST_FUZZ_DIR", Path(__file__).resolve().parent.parent / "build" / "fuzz"))
MAX_CELLS = 1 << 16
WORKBOOK, SHEET = members_of(workbook(Maze=GRID)), "xl/worksheets/sheet1.xml"
NEXT_ARRAY = b"\n==\n"


class Named(io.BytesIO):
    name = str(WORK / "input")  # a ROS map looks for its image beside this


def prepare() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    (WORK / "map.pgm").write_bytes(b"P5 3 1 255\n\x00\xcd\xfe")


def check_maze(data: bytes, **options: Any) -> None:
    try:
        maze = mazefast.load(Named(data), max_cells=MAX_CELLS, **options)
    except mazefast.FormatError:
        return
    assert maze.walls.size <= MAX_CELLS
    assert maze.walls.view("u1").max() <= 1
    with suppress(mazefast.MazeError):  # which settles what the file left in doubt
        mazefast.solve(maze)
        mazefast.solve(maze, (0, 0))
    copy = io.BytesIO()
    mazefast.save(
        maze.walls,
        copy,
        format=("matrix", "csv", "json", "ascii", "movingai")[len(data) % 5],
    )
    assert (mazefast.load(io.BytesIO(copy.getvalue())).walls == maze.walls).all()
    assert not any(maze.walls[end] for end in (maze.start, maze.goal) if end)


def reading(format: str | None = None, **other: Any) -> Callable[[bytes], None]:
    """A target that reads as this format, and then with each of the other options in turn."""

    def check(data: bytes) -> None:
        check_maze(data, format=format)
        for name, value in other.items():
            check_maze(data, **{"format": format, name: value})

    return check


def check_npz(data: bytes) -> None:
    """The bytes are the archive's members, since a changed archive would nearly always fail its checksums."""
    names = ("walls", "start", "goal", "mazefast", "costs", "frame", "starts", "goals")
    members = {f"{name}.npy": array for name, array in zip(names, data.split(NEXT_ARRAY), strict=False) if array}
    reading(select=1)(data if data.startswith(b"PK") else zipped(members, zipfile.ZIP_STORED))


def check_xlsx(data: bytes) -> None:
    """The bytes are the rows of a sheet, for the same reason."""
    opening = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
    sheet = opening + data + b"</sheetData></worksheet>"
    check_maze(zipped(WORKBOOK | {SHEET: sheet}, zipfile.ZIP_STORED), select=(None, 1)[len(data) % 2])


def check_rooms(data: bytes) -> None:
    check_maze(data)
    check_maze(data, format="rooms")


def check_tiff(data: bytes) -> None:
    reading("tiff", costs=True, select=2)(data)
    TARGETS["volume"](data)


def check_parser(parse: Callable[[bytes], object], data: bytes) -> None:
    with suppress(mazefast.FormatError):
        parse(data)


TARGETS: dict[str, Callable[[bytes], None]] = {
    "any": reading(literal=True),
    "numbers": reading("matrix", wall="1,9"),
    "json": reading("json"),
    "objects": reading(select=2),
    "ascii": reading("ascii", wall="#+-|"),
    "parts": reading(select=2),
    "rooms": check_rooms,
    "movingai": reading("movingai", wall="@T"),
    "image": reading("image"),
    "npy": reading("npy", wall="0"),
    "npz": check_npz,
    "xlsx": check_xlsx,
    "ros": reading("ros", costs=True),
    "tiled": reading("tiled", wall="2"),
    "asc": reading("asc", costs=True),
    "tiff": check_tiff,
    "costs": partial(check_maze, costs=True),
    "volume": partial(check_parser, lambda data: mazefast.load_volume(io.BytesIO(data), max_cells=MAX_CELLS)),
    "scen": partial(check_parser, read_problems),
}
