"""Solves the problems of a scenario file, each on its own map."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._base.errors import FormatError
from .._base.threads import map_ranges
from .._base.types import Cells
from .._search.search import Search, search_of
from .._values.grid import Grid
from .._values.maze import Maze, Volume
from .maps import MapFile, find_map
from .reader import Problems

if TYPE_CHECKING:
    from .._index.index import Index

_TOLERANCE = 0.006  # published lengths are rounded by up to 0.005
_WORTH_A_TASK = 64  # problems

Advance = Callable[[int], None]


@dataclass
class Outcome:
    problems: Problems
    found: NDArray[np.float64]  # -1 where there is no route
    on_wall: NDArray[np.bool_]  # (n, 2): whether the start is, and whether the goal is
    query_seconds: float = 0.0
    build_seconds: float = 0.0

    @property
    def wrong(self) -> NDArray[np.bool_]:
        return mismatched(self.problems.starts, self.problems.goals, self.problems.expected, self.found)


def mismatched(
    starts: Cells, goals: Cells, expected: NDArray[np.float64], found: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Between two different cells, a published length of 0 says that there is no route."""
    rightly_none = (expected == 0) & (found < 0) & (starts != goals).any(axis=1)
    wrong: NDArray[np.bool_] = (np.abs(found - expected) > _TOLERANCE) & ~rightly_none
    return wrong


@dataclass
class Solver:
    given: Grid[Any] | MapFile | None  # stands for every map
    open_map: Callable[[str], MapFile]
    threads: int
    index_of: "Callable[[Maze], Index] | None" = None  # None for the online search

    def solve(self, problems: Problems, advance: Advance = lambda done: None) -> Outcome:
        """Any thread may call `advance`, with a count of problems done."""
        count = len(problems.maps)
        outcome = Outcome(problems, np.full(count, -1.0), np.zeros((count, 2), np.bool_))
        for items, grid in self._grounds(problems):
            starts, goals = problems.starts[items], problems.goals[items]
            outcome.on_wall[items] = on_wall = _on_wall(grid, starts, goals)
            usable = ~on_wall.any(axis=1)
            advance(len(items) - int(usable.sum()))
            if usable.any():
                outcome.found[items[usable]] = self._lengths(grid, starts[usable], goals[usable], outcome, advance)
        return outcome

    def _grounds(self, problems: Problems) -> Iterator[tuple[NDArray[np.intp], Grid[Any]]]:
        """The problems in groups, each with the grid that it is solved on."""
        by_map = defaultdict(list)
        for item, name in enumerate(problems.maps):
            by_map[name].append(item)
        for name, listed in by_map.items():
            items, source = np.array(listed), self.given
            if source is None:
                source = self.open_map(find_map(name, problems.path, int(problems.lines[items[0]])))
            grid = source if isinstance(source, Grid) else source.volume if problems.dimensions == 3 else source.land
            _check_fit(problems, items, grid)
            afloat = _on_wall(grid, problems.starts[items], problems.goals[items]).all(axis=1)
            if afloat.any() and isinstance(source, MapFile) and isinstance(grid, Maze) and source.water is not None:
                afloat &= ~_on_wall(source.water, problems.starts[items], problems.goals[items]).any(axis=1)
                yield items[afloat], source.water
                items = items[~afloat]
            yield items, grid

    def _lengths(
        self, grid: Any, starts: Cells, goals: Cells, outcome: Outcome, advance: Advance
    ) -> NDArray[np.float64]:
        began = built = perf_counter()
        if self.index_of is None:
            lengths = _searched(search_of(grid, True), starts, goals, self.threads, advance)
        elif isinstance(grid, Volume):
            raise FormatError("--index is for 2-D maps; run this file without it", outcome.problems.path)
        else:
            index = self.index_of(grid)
            built = perf_counter()
            lengths = index.costs(starts, goals, threads=self.threads)
            advance(len(lengths))
        outcome.build_seconds += built - began
        outcome.query_seconds += perf_counter() - built
        return lengths


def _on_wall(grid: Grid[Any], starts: Cells, goals: Cells) -> NDArray[np.bool_]:
    on_wall: NDArray[np.bool_] = np.column_stack([grid._bytes[tuple(cells.T)] for cells in (starts, goals)]) != 0
    return on_wall


def _check_fit(problems: Problems, items: NDArray[np.intp], grid: Grid[Any]) -> None:
    """Raise at the first line that is not about a map of this size."""
    advice = "; if the problems are for another map, such as a scaled copy, give it with --map or maze="

    def refuse(item: int, message: str) -> FormatError:
        return FormatError(message + advice, problems.path, int(problems.lines[item]))

    if len(grid.shape) != problems.dimensions:
        raise refuse(
            items[0], f"the problems are in {problems.dimensions} dimensions, and the map in {len(grid.shape)}"
        )
    if problems.shapes is not None:
        for item in items[(problems.shapes[items] != grid.shape).any(axis=1)][:1]:
            sizes = ["width {1} and height {0}".format(*shape) for shape in (problems.shapes[item], grid.shape)]
            raise refuse(item, "the line gives {}, and the map has {}".format(*sizes))
    ends = np.stack([problems.starts[items], problems.goals[items]], axis=1)
    for at, end in np.argwhere((ends >= grid.shape).any(axis=2))[:1]:
        cell, size = tuple(ends[at, end].tolist()), " x ".join(map(str, grid.shape))
        raise refuse(items[at], f"the {('start', 'goal')[end]} {cell} is outside the {size} map")


def _searched(search: Search, starts: Cells, goals: Cells, threads: int, advance: Advance) -> NDArray[np.float64]:
    lengths = np.empty(len(starts))

    def measure(some: slice) -> Any:
        if starts.shape[1] == 2:
            batch = search.routes(starts[some], goals[some])
            return batch.steps if batch.costs is None else batch.costs
        routes = map(search.route, map(tuple, starts[some].tolist()), map(tuple, goals[some].tolist()))
        return [-1 if route is None else route.cost for route in routes]

    def work(begin: int, end: int) -> None:
        for first in range(begin, end, _WORTH_A_TASK):
            some = slice(first, min(first + _WORTH_A_TASK, end))
            lengths[some] = measure(some)
            advance(some.stop - first)

    map_ranges(work, len(starts), threads, least=_WORTH_A_TASK)
    return lengths
