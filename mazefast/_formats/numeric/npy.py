"""`npy` and `npz`: NumPy arrays, in which non-zero is a wall. A `.npz` that `save` wrote holds a whole Maze."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from ..._base.errors import FormatError, MazeError
from ..._base.types import WallBytes
from ..._values.frame import LONGEST_CRS, frame_arrays, stored_frame
from ..._values.inflation import Inflation
from ..._values.maze import Maze
from ..infer.endpoints import assemble
from ..marks import Marks
from ..request import Request, Statement
from ..rooms.sides import inferred_sides
from ..selection import Choice, choose, number_of
from ..source import GZIP_ALLOWANCE
from ..statements import collect_legend, stated_in
from ..text import quoted
from ..writing import PIECE
from .arrays import Stored, stored_arrays
from .ends import ends_of_matrix
from .values import listed_walls, note_marks

LAYOUT_KEY, LAYOUT = "mazefast", 1  # the array that says that `save` wrote the file, and how


def read(data: bytes, request: Request) -> Maze:
    arrays = stored_arrays(data)
    grids = {name: array for name, array in arrays.items() if len(array.shape) == 2 and array.dtype.kind in "buif"}
    if LAYOUT_KEY in arrays and "walls" in grids:
        choose([Choice("walls", str(grids["walls"]))], request)
        return _whole_maze(arrays, request)
    wide = [name for name, array in grids.items() if array.shape[1] != 2]  # the others may be lists of cells
    stacks = [name for name, array in arrays.items() if len(array.shape) == 3]
    if "walls" in stacks or (len(stacks) == 1 and not wide):
        return _one_of_stack(arrays, "walls" if "walls" in stacks else stacks[0], request)
    names = wide or list(grids)
    if not names:
        raise _no_grid(arrays, request)
    name = names[choose([Choice(name, str(arrays[name])) for name in names], request)]
    pairs = {name: array.load(request).tolist() for name, array in arrays.items() if _is_cell(array)}
    request.statements += stated_in(pairs, "row, col")
    collect_legend(name, {}, request)
    request.heed_legend()
    return _maze_of(arrays[name].load(request), request)


def _is_cell(array: Stored) -> bool:
    return array.shape == (2,) and array.dtype.kind in "iu"


def _no_grid(arrays: dict[str, Stored], request: Request) -> FormatError:
    if len(arrays) != 1:
        found = ", ".join(f"{quoted(name)} ({array})" for name, array in list(arrays.items())[:4])
        return FormatError(f"the .npz holds no 2-D array of numbers or bools: it has {found or 'none at all'}")
    (array,) = arrays.values()
    if array.dtype.hasobject:
        array.load(request)
    return FormatError(f"expected a 2-D array of numbers or bools, not a {len(array.shape)}-D array of {array.dtype}")


def _one_of_stack(arrays: dict[str, Stored], name: str, request: Request) -> Maze:
    """One maze of a dataset, with its `starts` and `goals`."""
    count, rows, cols = arrays[name].shape
    if LAYOUT_KEY in arrays or not 1 <= number_of(request.select) <= count:
        advice = f"pick one of its {count:,} mazes of {rows} x {cols} with --select N, or read it all with numpy.load"
        advice = "" if LAYOUT_KEY in arrays else f"{advice}; if it is one maze in three dimensions, "
        raise FormatError(f"{quoted(name) if name else 'this'} is a 3-D array: {advice}use load_volume")
    item = number_of(request.select) - 1
    for end in "start", "goal":
        if (cells := arrays.get(f"{end}s")) and cells.shape == (count, 2) and cells.dtype.kind in "iu":
            row, col = cells.load(request, item).tolist()
            request.statements.append(Statement(end, (row, col), f"its {end} is {row, col}", "row, col"))
    return _maze_of(arrays[name].load(request, item), request)


def _maze_of(array: NDArray[Any], request: Request) -> Maze:
    walls, is_binary = _walls_of(array, request)
    marks = None
    if not is_binary and not request.wall and not request.literal:
        could_be_rooms = array.min() >= 0 and array.max() < 16 and not (array % 1).any()
        if could_be_rooms and (sides := inferred_sides(array.astype(np.uint8), request)):
            return sides.maze(request)
        if not (marks := _pair_of_marks(array, walls, request)):
            request.note("alphabet", "the values other than 0 and 1 are walls", "--wall lists the walls")
    return assemble(walls, *ends_of_matrix(walls, request, marks))


def _pair_of_marks(array: NDArray[Any], walls: WallBytes, request: Request) -> Marks | None:
    """Two values that occur once each among walls of 1, as in a text. Their cells are opened."""
    others = walls.view(bool) & (array != 1)
    if np.count_nonzero(others) != 2 or np.count_nonzero(walls) < 5:
        return None
    (start, start_cell), (goal, goal_cell) = sorted((array[r, c], (r, c)) for r, c in np.argwhere(others).tolist())
    if start == goal:
        return None
    walls[others] = 0
    note_marks(start, goal, request)
    return Marks([start_cell], [goal_cell])


def _walls_of(array: NDArray[Any], request: Request) -> tuple[WallBytes, bool]:
    """The walls, and whether every value is 0 or 1."""
    request.check_size(*array.shape)
    listed = request.wall and [value for value in listed_walls(request.wall, []) if isinstance(value, float)]
    walls, band, is_binary = np.empty(array.shape, np.bool_), max(1, PIECE // array.shape[1]), True
    for top in range(0, len(array), band):  # in pieces, between which Ctrl-C is heard
        piece, out = array[top : top + band], walls[top : top + band]
        if listed:
            out[:] = np.isin(piece, listed)
        else:
            np.not_equal(piece.view(np.uint8) if piece.dtype.kind == "b" else piece, 0, out=out)
        if piece.dtype.kind != "b" and (listed or np.count_nonzero(piece == 1) < np.count_nonzero(out)):
            is_binary = False
            if piece.dtype.kind == "f" and np.isnan(piece).any():
                row, col = np.argwhere(np.isnan(piece))[0]
                raise FormatError(f"cell ({top + row}, {col}) is NaN, which is neither open nor a wall")
    return walls.view(np.uint8), is_binary


def _whole_maze(arrays: dict[str, Stored], request: Request) -> Maze:
    if arrays[LAYOUT_KEY].load(request).tolist() != LAYOUT:
        raise FormatError("the .npz was saved by a later mazefast")
    small = Request(max_cells=LONGEST_CRS)
    walls = _walls_of(arrays["walls"].load(request), Request(max_cells=request.max_cells))[0]
    try:
        start, goal = (arrays[end].load(small) if end in arrays else None for end in ("start", "goal"))
        maze = Maze._adopt(walls, start, goal, costs=arrays["costs"].load(request) if "costs" in arrays else None)
        maze._frame = stored_frame(arrays, lambda name: arrays[name].load(small), len(walls))
        if "real_walls" in arrays:
            radius = arrays["radius"].load(small).tolist() if "radius" in arrays else None
            maze._inflation = Inflation.stored(arrays["real_walls"].load(request), radius, walls)
    except MazeError as error:
        raise FormatError(f"the .npz holds no sound maze: {error}") from None
    return maze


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
        "costs": maze.costs,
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
