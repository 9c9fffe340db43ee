"""The grids that solvers are compared on, and the cells that they are asked about."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import mazefast

from .._base.errors import MazeError
from .._base.types import AnyCell, Cell, WallBytes
from .._values.moves import STRAIGHT
from . import textbook

_REGIONS_TRIED = 30


def generated(algorithm: str, **options: Any) -> Callable[[int, int], WallBytes]:
    """A maker of square grids from (side, seed): plain arrays, which keep no packed form between calls."""
    return lambda side, seed: mazefast.generate((side, side), algorithm, seed=seed, **options).walls.astype(np.uint8)


# From the narrowest corridors to the most open ground.
FAMILIES = {
    "backtracker": generated("backtracker"),
    "kruskal": generated("kruskal"),
    "braided": generated("kruskal", loops=0.1),
    "random30": generated("random", density=0.3),
    "random10": generated("random", density=0.1),
    "rooms": generated("rooms", room_size=31),
    "empty": generated("random", density=0.0),
}


def family(name: str, side: int, seed: int = 1) -> WallBytes:
    """A side x side grid of one of the `FAMILIES`."""
    return FAMILIES[name](side, seed)


def stacked(walls: WallBytes) -> WallBytes:
    """The grid cut into n x n pieces, which become the layers of a volume. A square gives about a cube."""
    pieces = min(round(walls.size ** (1 / 6)), *walls.shape)
    rows, cols = (-(-length // pieces) for length in walls.shape)
    tops, lefts = (np.linspace(0, last, pieces).astype(int) for last in np.subtract(walls.shape, (rows, cols)))
    return np.array([walls[top : top + rows, left : left + cols] for top in tops for left in lefts])


def hills(shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Heights from 0 to 1: waves of 60 to 400 cells, which run in random directions."""
    rng, (rows, cols) = np.random.default_rng(1), np.indices(shape, np.float32, sparse=True)
    heights = np.full(shape, 0.5, np.float32)
    for length, angle in zip(np.geomspace(60, 400, 5).tolist(), rng.uniform(0, math.pi, 5).tolist(), strict=True):
        heights += 0.1 * np.sin((rows * math.sin(angle) + cols * math.cos(angle)) * (math.tau / length))
    return heights


def chunked(grid: NDArray[Any]) -> Any:
    """As a Dask array of 3 x 3 chunks. From then on, this process runs Dask on one thread."""
    import dask.array

    dask.config.set(scheduler="synchronous")
    return dask.array.from_array(grid, tuple(-(-length // 3) for length in grid.shape), name=False)


def connected_cells(walls: WallBytes, count: int, seed: int = 1) -> list[Any]:
    """Random cells of the largest region, or of a large one where the grid is in very many pieces."""
    rng = np.random.default_rng(seed)
    unseen = walls == 0
    if not unseen.any():
        raise MazeError("the maze has no open cell")
    largest = np.zeros_like(unseen)
    for _ in range(_REGIONS_TRIED):
        (cell,) = _random_cells(unseen, 1, rng)
        region = (textbook.field(walls, cell) if walls.ndim == 2 else textbook.totals(walls, cell, STRAIGHT)) >= 0
        unseen &= ~region
        largest = max(largest, region, key=np.count_nonzero)
        if np.count_nonzero(largest) >= np.count_nonzero(unseen):
            break
    return _random_cells(largest, count, rng)


def connected_pairs(walls: WallBytes, count: int, seed: int = 1) -> list[tuple[Cell, Cell]]:
    """Random (start, goal) pairs that have a route."""
    cells = connected_cells(walls, 2 * count, seed)
    return list(zip(cells[::2], cells[1::2], strict=True))


def _random_cells(mask: NDArray[np.bool_], count: int, rng: np.random.Generator) -> list[AnyCell]:
    """Draws a row and then a cell in it, since a list of all cells would be eight times the size of the mask."""
    lines = mask.reshape(-1, mask.shape[-1])
    in_row = np.count_nonzero(lines, axis=1)
    rows = rng.choice(len(lines), count, p=in_row / in_row.sum())
    cols = [rng.choice(np.flatnonzero(lines[row])) for row in rows]
    return list(map(tuple, np.column_stack([*np.unravel_index(rows, mask.shape[:-1]), cols]).tolist()))
