"""Writes a set of mazes, endpoints and routes as one .npz, a part at a time."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import IO, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from .._base.errors import MazeError
from .._base.types import Cells
from .._generators.recipe import Recipe
from .._search.many import solve_many
from .._search.routes import Routes
from .endpoints import drawn_endpoints

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]

_CELLS_AT_ONCE = 1 << 21


class _Part(NamedTuple):
    starts: Cells
    goals: Cells
    routes: Routes  # of the mazes that have endpoints

    def steps(self) -> Cells:
        steps = np.full(len(self.starts), -1, np.int32)
        steps[self.starts[:, 0] >= 0] = self.routes.steps
        return steps

    def cells(self, longest: int) -> Cells:
        cells = np.full((len(self.starts), longest, 2), -1, np.int32)
        cells[self.starts[:, 0] >= 0] = self.routes._cells(slice(None), longest)
        return cells


def write_dataset(file: BinaryIO, recipe: Recipe, count: int, min_steps: int, progress: Progress) -> int:
    """Returns how many of the mazes have no endpoints. If none has any, that is an error."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with _member(archive, "walls", np.bool_, count, *recipe.shape) as member, progress("mazes", count) as advance:
            parts = [_write_mazes(member, recipe, some, min_steps, advance) for some in _ranges(recipe, count)]
        steps = np.concatenate([part.steps() for part in parts])
        if (longest := int(steps.max()) + 1) == 0:
            raise MazeError(f"found no two cells {min_steps:,} or more steps apart in any maze; lower --min-steps")
        starts, goals = np.concatenate([part.starts for part in parts]), np.concatenate([part.goals for part in parts])
        for name, array in ("starts", starts), ("goals", goals), ("steps", steps):
            with _member(archive, name, array.dtype, *array.shape) as member:
                member.write(array.data)
        with _member(archive, "routes", np.int32, count, longest, 2) as member, progress("routes", count) as advance:
            for part in parts:
                member.write(part.cells(longest).data)
                advance(len(part.starts))
    return int(np.count_nonzero(steps < 0))


def _ranges(recipe: Recipe, count: int) -> Iterator[range]:
    at_once = _CELLS_AT_ONCE // (recipe.shape[0] * recipe.shape[1]) + 1
    return (range(first, min(first + at_once, count)) for first in range(0, count, at_once))


def _write_mazes(
    member: IO[bytes], recipe: Recipe, items: range, min_steps: int, advance: Callable[[int], None]
) -> _Part:
    walls = recipe.stack(len(items), items.start, None)
    starts, goals = drawn_endpoints(walls.view(np.uint8), min_steps, recipe.key, items.start, None)
    usable = starts[:, 0] >= 0
    for piece in np.array_split(walls.reshape(-1), walls.size // _CELLS_AT_ONCE + 1):  # so that Ctrl-C gets in
        member.write(piece.data)
    routes = solve_many(walls[usable], starts[usable], goals[usable])
    advance(len(items))
    return _Part(starts, goals, routes)


@contextmanager
def _member(archive: zipfile.ZipFile, name: str, dtype: DTypeLike, *shape: int) -> Iterator[IO[bytes]]:
    """An array of the archive, whose bytes are then written in order."""
    header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
    with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
        np.lib.format.write_array_header_1_0(member, header)
        yield member
