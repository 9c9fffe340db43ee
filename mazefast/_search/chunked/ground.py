"""`Ground`: the grids and moves of a search, cut into the same chunks, and the Dask graphs that read them."""

import uuid
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from typing import Any, NoReturn, TypeAlias

import dask
import dask.array as da
import numpy as np
from dask.base import get_scheduler
from dask.highlevelgraph import HighLevelGraph
from dask.system import CPU_COUNT
from numpy.typing import NDArray

from ..._base.arrays import numeric_array
from ..._base.errors import MazeError
from ..._base.labels import is_labelled, is_lazy, labels_of, unlabelled
from ..._base.types import Cell
from ..._values.grid import Grid
from ..._values.moves import Moves, checked_moves
from ..._values.route import Route
from ..problem import check_wrap, problem_of, with_wrap
from ..single import solve
from .edges import SIDES, Side
from .estimate import Estimate
from .window import SLACK, Layers, Name, costs_among

Chunk: TypeAlias = tuple[int, int]  # its place among the chunks
Task: TypeAlias = Callable[..., Any]  # of the blocks of one chunk
Blocks: TypeAlias = dict[Chunk, tuple[Task, Chunk | None]]  # what makes each, from a chunk of the ground or from none

_UNCHUNKED_RULES = "links", "turn_cost"
_OTHER_PARITY = {"odd": "even", "even": "odd"}


class Ground:
    """From the four arguments that every search takes. It reads nothing until it is asked to."""

    def __init__(self, maze: Any, diagonal: Any, costs: Any, moves: Any):
        self.maze, self.moves = maze, checked_moves(diagonal, moves)
        labels_of(maze, costs)
        for rule in _UNCHUNKED_RULES:
            if rule in self.moves._arguments():
                refuse_unchunked(rule)
        if isinstance(maze, Grid):
            maze._check_moves(self.moves)
        self.layers: Layers = {} if costs is None else {"costs": costs}
        self.numbers: Layers = {}  # the costs by direction that are no grids
        if isinstance(costs, Mapping):
            self.layers = {offset: grid for offset, grid in costs.items() if not _is_number(grid)}
            self.numbers = {offset: number for offset, number in costs.items() if _is_number(number)}
        if maze is not None:
            self.layers["walls"] = maze.walls if isinstance(maze, Grid) else maze
        self.layers = _cut_alike(self.layers)
        first = next(iter(self.layers.values()))
        self.shape: Cell = first.shape
        self.chunks: tuple[tuple[int, ...], ...] = first.chunks
        self.counts: Cell = first.numblocks
        self.no_walls = np.broadcast_to(np.uint8(0), self.shape)  # against which cells are checked, without a read
        self._starts = [np.cumsum((0, *lengths)) for lengths in self.chunks]
        self._wraps = self.moves._wraps(2)
        check_wrap(self.moves, self.shape)
        # A problem of the same types, which checks the costs against the moves, and tells the type of the result.
        ones = {name: np.ones((2, 2), layer.dtype) for name, layer in self.layers.items()}
        self.sample = problem_of(np.zeros((2, 2)), False, costs_among(ones, self.numbers), self.moves_in((0, 0), 2))
        self.rules = with_wrap(self.sample.rules, self.moves, self.shape) if self.moves.wrap else self.sample.rules

    def every_chunk(self) -> Iterator[Chunk]:
        """In reading order."""
        return product(range(self.counts[0]), range(self.counts[1]))

    def origin(self, chunk: Chunk) -> Cell:
        return int(self._starts[0][chunk[0]]), int(self._starts[1][chunk[1]])

    def shape_of(self, chunk: Chunk) -> Cell:
        return self.chunks[0][chunk[0]], self.chunks[1][chunk[1]]

    def chunks_of(self, cells: NDArray[np.integer[Any]]) -> NDArray[np.intp]:
        """The (n, 2) chunks that hold some cells."""
        places = [starts.searchsorted(along, "right") for starts, along in zip(self._starts, cells.T, strict=True)]
        return np.column_stack([place - 1 for place in places])

    def neighbours(self, chunk: Chunk) -> Iterator[tuple[Side, Chunk]]:
        """Over a joined edge, that may be the chunk itself."""
        rows, cols = self.counts
        for side in SIDES:
            row, col = chunk[0] + side[0], chunk[1] + side[1]
            if (0 <= row < rows or self._wraps[0]) and (0 <= col < cols or self._wraps[1]):
                yield side, (row % rows, col % cols)

    def moves_in(self, origin: Cell, rows: int) -> Moves:
        """The moves of a part of the grid that begins at this cell. A halo does the work of `wrap`."""
        moves = self.moves._but("wrap", False)
        parity, _, axis = (moves.hexagonal or "").partition("-")
        if axis and origin["rq".index(axis)] % 2:
            moves = moves._but("hexagonal", f"{_OTHER_PARITY[parity]}-{axis}")
        if moves._row_lengths is not None:
            moves = moves._with_row_lengths(moves._row_lengths.take(np.arange(rows) + origin[0], axis=0, mode="wrap"))
        return moves

    def estimate(self, goal: Cell) -> Estimate:
        """Only whole costs are known to be 1 or more before they are read."""
        kinds = {np.asarray(number).dtype.kind for number in self.numbers.values()}
        kinds |= {layer.dtype.kind for name, layer in self.layers.items() if name != "walls"}
        if "f" in kinds or (kinds and self.moves.allow_zero) or self.moves._row_lengths is not None:
            return Estimate()
        lengths = self.moves._lengths()
        down, across = (
            0 if joined else min(length for offset, length in lengths.items() if offset[axis]) * (1 - SLACK)
            for axis, joined in enumerate(self._wraps)
        )
        return Estimate(goal, (down, across), len(lengths) > 4)

    def solve_within(self, low: Any, high: Any, start: Any, goal: Any) -> Route | None:
        """In a box that is small enough to be read whole. The cells count from its first."""
        parts = dask.compute(*(layer[low[0] : high[0], low[1] : high[1]] for layer in self.layers.values()))
        layers, moves = dict(zip(self.layers, parts, strict=True)), self.moves_in(low, high[0] - low[0])
        return solve(layers.get("walls"), start, goal, costs=costs_among(layers, self.numbers), moves=moves)

    def run(self, tasks: Mapping[Chunk, Task]) -> list[Any]:
        """The results, computed together on the current scheduler."""
        name, graph = self._graph({chunk: (task, chunk) for chunk, task in tasks.items()})
        keys = [(name, *chunk) for chunk in tasks]
        return list(_scheduler()(da.optimize(graph, keys), keys))

    def array(self, blocks: Blocks, dtype: np.dtype[Any]) -> Any:
        """A Dask array in the same chunks."""
        name, graph = self._graph(blocks)
        return da.Array(graph, name, self.chunks, meta=np.empty((0, 0), dtype))

    def _graph(self, blocks: Blocks) -> tuple[str, HighLevelGraph]:
        name, layers = f"mazefast-{uuid.uuid4().hex}", list(self.layers.values())
        graph = {
            (name, *place): (task, *((layer.name, *chunk) for layer in layers if chunk))
            for place, (task, chunk) in blocks.items()
        }
        return name, HighLevelGraph.from_collections(name, graph, layers)


def refuse_unchunked(rule: str) -> NoReturn:
    raise MazeError(f"{rule} cannot be searched a chunk at a time; leave it out, or load the grid whole")


def workers() -> int:
    """How many tasks the current scheduler runs at once."""
    scheduler = _scheduler()
    client: Any = getattr(scheduler, "__self__", None)
    if hasattr(client, "nthreads"):
        return sum(client.nthreads().values()) or 1
    return 1 if scheduler is dask.get else int(dask.config.get("num_workers", None) or CPU_COUNT)


def _scheduler() -> Any:
    """The one that `compute` would use."""
    return get_scheduler(cls=da.Array)


def _is_number(costs: Any) -> bool:
    return not isinstance(costs, list | tuple) and not getattr(costs, "ndim", 0)


def _cut_alike(grids: Layers) -> Layers:
    """Each as a Dask array with the chunks of the first that is one, less any that are empty."""
    grids = {
        name: grid.data if name == "walls" and is_labelled(grid) else unlabelled(grid) for name, grid in grids.items()
    }
    grids = {
        name: grid if is_lazy(grid) or isinstance(grid, np.ndarray) else numeric_array(grid, _spoken(name))
        for name, grid in grids.items()
    }
    model_name, model = next((name, grid) for name, grid in grids.items() if is_lazy(grid))
    for name, grid in {model_name: model, **grids}.items():
        if np.isnan(grid.shape).any():
            raise MazeError(f"the shape of {_spoken(name)} is unknown; call its compute_chunk_sizes() first")
        if grid.ndim != 2 or grid.dtype.kind not in "buif" or not grid.size:
            raise MazeError(
                "a search in chunks takes 2-D grids of numbers or bools, "
                f"and {_spoken(name)} is {grid.dtype} of shape {grid.shape}"
                + "; for a raster's one band, pass its [0]"
                * (grid.ndim == 3 and len(grid) == 1)
            )
        if grid.shape != model.shape:
            raise MazeError(f"{_spoken(name)} has shape {grid.shape}, and {_spoken(model_name)} has {model.shape}")
    chunks = tuple(tuple(filter(None, lengths)) for lengths in model.chunks)
    return {
        name: grid.rechunk(chunks) if is_lazy(grid) else da.from_array(grid, chunks, name=False, asarray=False)
        for name, grid in grids.items()
    }


def _spoken(name: Name) -> str:
    return "the maze" if name == "walls" else "costs" if name == "costs" else f"costs[{name}]"
