"""The `.npz` that `save` writes, which holds a whole Maze or Volume, and the `.npy` of its walls."""

import io
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from ..._base.checks import copy_walls
from ..._base.errors import FormatError, MazeError
from ..._values.frame import LONGEST_CRS, frame_arrays, stored_frame
from ..._values.inflation import Inflation
from ..._values.maze import Maze, Volume
from ..request import Request
from ..source import GZIP_ALLOWANCE
from ..table import Table
from ..writing import PIECE
from .arrays import Stored

LAYOUT_KEY, LAYOUT = "mazefast", 1  # the array that says that `save` wrote the file, and how
HEXAGONAL = "odd-r", "even-r", "odd-q", "even-q"  # stored by their index


def table_of(arrays: dict[str, Stored], request: Request) -> Table:
    grid = _whole_grid(arrays, request)
    if not request.costs:
        return Table("npz", "saved", grid.walls, source=grid)
    if not isinstance(grid.costs, np.ndarray):
        raise FormatError("the saved maze has no grid of costs")
    return Table("npz", "saved", grid.costs, no_data=grid.walls, frame=getattr(grid, "frame", None), source=grid)


def _whole_grid(arrays: dict[str, Stored], request: Request) -> Maze | Volume:
    if arrays[LAYOUT_KEY].load(request).tolist() != LAYOUT:
        raise FormatError("the .npz was saved by a later mazefast")
    small = Request(max_cells=LONGEST_CRS)
    request.check_size(*arrays["walls"].shape)
    try:
        walls = copy_walls(arrays["walls"].load(request)).view(np.uint8)
        ends = (arrays[end].load(small) if end in arrays else None for end in ("start", "goal"))
        start, goal = (None if end is None or not end.size else end for end in ends)
        costs = _stored_costs(arrays, request, walls.ndim)
        if walls.ndim == 3:
            return Volume._adopt(walls, start, goal, costs=costs)
        maze = Maze._adopt(walls, start, goal, costs=costs)
        if "hexagonal" in arrays:
            maze._hexagonal = HEXAGONAL[arrays["hexagonal"].load(small).tolist()]
        maze._frame = stored_frame(arrays, lambda name: arrays[name].load(small), len(walls))
        if "real_walls" in arrays:
            radius = arrays["radius"].load(small).tolist() if "radius" in arrays else None
            maze._inflation = Inflation.stored(arrays["real_walls"].load(request), radius, walls)
    except (MazeError, IndexError, TypeError) as error:
        raise FormatError(f"the .npz holds no sound maze: {error}") from None
    return maze


def _stored_costs(arrays: dict[str, Stored], request: Request, dimensions: int) -> Any:
    if "costs" in arrays:
        return arrays["costs"].load(request)
    names = {offset: _name_of(offset) for offset in product((-1, 0, 1), repeat=dimensions)}
    return {offset: arrays[name].load(request) for offset, name in names.items() if name in arrays} or None


def cost_arrays(grid: Maze | Volume) -> dict[str, Any]:
    """Costs by direction have an array for each offset, such as `costs_0_-1`."""
    if isinstance(grid.costs, dict):
        return {_name_of(offset): np.asarray(each) for offset, each in grid.costs.items()}
    return {} if grid.costs is None else {"costs": grid.costs}


def _name_of(offset: tuple[int, ...]) -> str:
    return "_".join(["costs", *map(str, offset)])


def write(maze: Maze) -> Iterator[bytes]:
    return write_npy(maze.walls)


def write_npy(array: NDArray[Any]) -> Iterator[bytes]:
    array, header = np.asarray(array, order="C"), io.BytesIO()
    npy_format.write_array_header_1_0(header, npy_format.header_data_from_array_1_0(array))
    yield header.getvalue()
    values = array.reshape(-1)
    for start in range(0, values.size, PIECE):
        yield values[start : start + PIECE].tobytes()


def write_whole(maze: Maze) -> Iterator[bytes]:
    parts: dict[str, Any]
    parts = {
        "walls": maze.walls,
        "start": maze.start,
        "goal": maze.goal,
        **cost_arrays(maze),
        "hexagonal": maze._hexagonal and HEXAGONAL.index(maze._hexagonal),
        **frame_arrays(maze.frame),
    }
    if maze._inflation:
        parts |= {"real_walls": maze._inflation.walls().view(bool), "radius": maze._inflation.radius}
    return write_npz({name: np.asarray(part) for name, part in parts.items() if part is not None})


def write_npz(arrays: Mapping[str, NDArray[Any]]) -> Iterator[bytes]:
    """The same bytes on every run. An array too large to be trusted when it is inflated is stored as it is."""
    import zipfile

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in {**arrays, LAYOUT_KEY: np.asarray(LAYOUT)}.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = zipfile.ZIP_DEFLATED if array.nbytes <= GZIP_ALLOWANCE else zipfile.ZIP_STORED
            with archive.open(member, "w", force_zip64=True) as out:
                out.writelines(write_npy(array))
    yield file.getvalue()
