"""What a worker does: an ordinary search of one chunk, by itself or inside a halo of its neighbours' edges.

a a b b b b # #     The chunk is C. The halo around it is made of the edges that face it, of the neighbours a, b
a a b b b b # #     and d, which give it its ground and its starting values. A neighbour that has not been read
d d C C C C # #     is a wall (#), like all beyond the grid. That only takes steps away, so each total that is
d d C C C C # #     found is that of a real route.
# # # # # # # #
"""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._base.arrays import is_masked
from ..._base.errors import EndpointError, MazeError
from ..._base.types import Cell, Cells
from ..._values.moves import Moves
from ..flow import flow
from ..single import distances
from .edges import SIDES, Side, edge_of
from .estimate import Estimate

Name: TypeAlias = str | tuple[int, ...]  # of a layer: "walls", "costs", or the offset of a cost by direction
Layers: TypeAlias = dict[Name, Any]
Totals: TypeAlias = NDArray[np.float64]  # inf where there is no route yet

SLACK = 1e-9  # far more than the order of its terms changes a sum by
_TIE = 1e-13  # what that order seldom changes it by


class Seeds(NamedTuple):
    """Cells to start from, with their starting values."""

    cells: Cells
    totals: Totals

    @classmethod
    def joined(cls, parts: "list[Seeds]") -> "Seeds":
        return cls(*(np.concatenate(each) for each in zip(NO_SEEDS, *parts, strict=True)))

    def where(self, chosen: NDArray[np.bool_]) -> "Seeds":
        return Seeds(self.cells.compress(chosen, axis=0), self.totals[chosen])


NO_SEEDS = Seeds(np.empty((0, 2), np.int32), np.empty(0))


class Visit(NamedTuple):
    """All that is kept of a search of one chunk."""

    edge_layers: Layers
    edge_totals: Totals
    halo_totals: dict[Side, Totals]  # for each neighbour that it knew
    least_beside: dict[Side, float]  # the least total that touches each of the others, with its estimate added
    goal_total: float


@dataclass(frozen=True)
class Window:
    """A chunk's part of a search. Cells count from the chunk's first, so those of the halo may be negative."""

    origin: Cell  # the chunk's first cell in the whole grid
    depth: int  # of the halo
    names: tuple[Name, ...]  # of the blocks that a task is given
    numbers: Layers  # the costs by direction that are no grids
    moves: Moves  # for the chunk with its halo
    halo: dict[Side, Layers]  # the strip of each neighbour that has been read
    seeds: Seeds
    is_whole: bool
    limit: float
    threads: int | None

    def visit(self, ends: dict[str, Cells], estimate: Estimate, *blocks: NDArray[Any]) -> Visit:
        """`ends` are the sources, start or goal that lie in the chunk, by name."""
        layers = self._layers(blocks)
        for name, cells in ends.items():
            self._refuse_walls(layers, cells, name)
        try:
            field = self._field(layers, self.is_whole)
        except MazeError:  # int32 may be too small for a total that is not final, or for that of a route
            field = self._field(layers, False)
        edge = edge_of(blocks[0].shape, self.depth).in_window
        return Visit(
            {name: layers[name].take(edge) for name in self.names},
            _totals(field.take(edge)),
            {side: _totals(field[self._part(side)]) for side in self.halo},
            {side: self._least_beside(field, side, estimate) for side in SIDES if side not in self.halo},
            _totals(field.take(self._places(ends["goal"], field))).item() if "goal" in ends else math.inf,
        )

    def fill(self, unreached: float, dtype: np.dtype[Any], *blocks: NDArray[Any]) -> NDArray[Any]:
        """The chunk's field, from the final totals of its outermost cells."""
        return self._field(self._layers(blocks), self.is_whole, unreached).astype(dtype, copy=False)

    def trace(self, end: Cell, *blocks: NDArray[Any]) -> tuple[int, Cells]:
        """The first seed on a cheapest route to `end`, whose total is `limit`, and the route from there."""
        layers = self._layers(blocks)
        walls, costs = layers["walls"], costs_among(layers, self.numbers)
        cells, totals = self.seeds.cells + self.depth, self.seeds.totals
        reach, target = self.limit * (1 + SLACK) - totals.min(), np.add(end, self.depth)
        with self._in_whole_grid():
            way = flow(walls, target, initial=0.0, limit=reach, costs=costs, moves=self.moves)
        through = totals + _totals(way.distances[tuple(cells.T)])
        seed = int(np.where(through <= through.min() * (1 + _TIE * (not self.is_whole)), totals, np.inf).argmin())
        if (route := way.route(cells[seed])) is None:
            raise MazeError(f"the chunk at {self.origin} gave other values when it was read again")
        return seed, route.cells + np.array(self.origin, np.int32) - self.depth

    def _least_beside(self, field: NDArray[Any], side: Side, estimate: Estimate) -> float:
        depth = self.depth
        beside = {-1: slice(depth + 1), 0: slice(depth - 1, 1 - depth or None), 1: slice(-depth - 1, None)}
        part = beside[side[0]], beside[side[1]]
        if not any(estimate.rates):
            return float(_totals(field[part]).min())
        rows, cols = (np.arange(field.shape[axis])[part[axis]] + self.origin[axis] - depth for axis in (0, 1))
        return float((_totals(field[part]) + estimate.rest(rows[:, np.newaxis], cols)).min())

    def _part(self, side: Side) -> tuple[slice, ...]:
        """Where a neighbour's strip is in a grid with the halo. It is thinner if that neighbour is."""
        depth, shape = self.depth, next(iter(self.halo[side].values())).shape
        return tuple(
            {-1: slice(depth - length, depth), 0: slice(depth, -depth), 1: slice(-depth, length - depth or None)}[way]
            for way, length in zip(side, shape, strict=True)
        )

    def _places(self, cells: Cells, grid: NDArray[Any]) -> NDArray[np.intp]:
        """Where some cells are in a flat grid with the halo."""
        width = np.intp(grid.shape[1])
        return cells[:, 0] * width + cells[:, 1] + self.depth * (width + 1)

    def _layers(self, blocks: tuple[NDArray[Any], ...]) -> Layers:
        """The blocks by name, each inside its halo. "walls" is always among them."""
        layers: Layers = {"walls": np.zeros(blocks[0].shape, np.bool_), **dict(zip(self.names, blocks, strict=True))}
        depth, inside = self.depth, (slice(self.depth, -self.depth),) * 2
        for name, block in layers.items() if depth else ():
            pieces = [(inside, block), *((self._part(side), strip.get(name, 0)) for side, strip in self.halo.items())]
            grid = np.empty(np.add(block.shape, 2 * depth), block.dtype)
            grid[:depth] = grid[-depth:] = grid[:, :depth] = grid[:, -depth:] = 1
            if any(is_masked(values) for _, values in pieces):
                grid = np.ma.array(grid, mask=False)
            for part, values in pieces:
                grid[part] = values
            layers[name] = grid
        return layers

    def _field(self, layers: Layers, is_whole: bool, unreached: float = -1) -> NDArray[Any]:
        with self._in_whole_grid():
            return distances(
                layers["walls"],
                self.seeds.cells + self.depth,
                initial=self.seeds.totals.astype(np.int64 if is_whole else np.float64),
                limit=self.limit,
                costs=costs_among(layers, self.numbers),
                moves=self.moves,
                threads=self.threads,
                unreached=unreached,
            )

    def _refuse_walls(self, layers: Layers, cells: Cells, name: str) -> None:
        places = self._places(cells, layers["walls"])
        causes = {"": layers["walls"].take(places) != 0}
        if "costs" in layers:
            causes[": its cost is inf or masked"] = layers["costs"].take(places) == np.inf
        for cause, blocked in causes.items():
            for cell in cells[np.ma.filled(blocked, True)][:1] + self.origin:
                raise EndpointError(f"{name} {tuple(cell.tolist())} is on a wall{cause}")

    @contextmanager
    def _in_whole_grid(self) -> Iterator[None]:
        """Renumbers the cell that an error names."""
        top, left = (first - self.depth for first in self.origin)
        try:
            yield
        except MazeError as error:
            text = re.sub(
                r"(cell|at) \((\d+), (\d+)\)", lambda m: f"{m[1]} {int(m[2]) + top, int(m[3]) + left}", str(error)
            )
            raise type(error)(text) from None


def costs_among(layers: Layers, numbers: Layers) -> Any:
    """The `costs` of a call."""
    return layers.get("costs", numbers | {name: grid for name, grid in layers.items() if name != "walls"} or None)


def _totals(values: NDArray[Any]) -> Totals:
    return np.where(values < 0, np.inf, values)
