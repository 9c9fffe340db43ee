"""Finds the maps of a scenario file, and solves its problems."""

import os
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PureWindowsPath
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError, MazeError
from .._formats import load
from .._maze import Maze, MazeLike, as_maze
from .._search.jumps import Jumps
from .._search.many import solve_many
from .._search.weighted import is_all_corridors
from .._threads import map_ranges, thread_count
from .._types import PathLike
from .reader import Problems, read_problems

_TOLERANCE = 0.006  # published lengths are rounded by up to 0.005
_WORTH_A_TASK = 64  # problems


@dataclass(frozen=True, eq=False, repr=False)
class Scenarios:
    """The problems of a scenario file in its order, with the lengths that were published and those found.

    `starts` and `goals` are (n, 2) int32 arrays of (row, col). `expected` and `found` are float64, and `found` is -1
    where there is no route or an endpoint is on a wall.
    """

    __module__ = "mazefast"

    starts: NDArray[np.int32]
    goals: NDArray[np.int32]
    expected: NDArray[np.float64]
    found: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.found)

    def __repr__(self) -> str:
        wrong = int(mismatched(self.expected, self.found).sum())
        return f"<Scenarios: {len(self)} problem{'s' * (len(self) != 1)}, {wrong} mismatch{'es' * (wrong != 1)}>"


def run_scenarios(path: PathLike, *, maze: MazeLike | None = None, threads: int | None = None) -> Scenarios:
    """Solve every problem of a Moving AI .scen file, with diagonal moves.

    Each line's map is loaded from beside the file, unless `maze` is given to stand for them all. A broken line, a
    missing map, or a size that is not the map's is a `FormatError` with the line's number.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "yard.scen")
    ...     _ = path.write_text("version 1\\n0 yard.map 3 2 0 0 2 1 2.41421")
    ...     run_scenarios(path, maze=[[0, 0, 0],
    ...                               [0, 0, 0]])
    <Scenarios: 1 problem, 0 mismatches>
    """
    if not isinstance(path, str | os.PathLike):
        raise MazeError(f"expected the path of a scenario file, not a {type(path).__name__}")
    threads, given = thread_count(threads), None if maze is None else as_maze(maze)
    problems = read_problems(path, os.fspath(path))
    found, _ = solve_problems(problems, given, load, threads)
    return Scenarios(problems.starts, problems.goals, problems.expected, found)


def mismatched(expected: NDArray[np.float64], found: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.abs(found - expected) > _TOLERANCE


def solve_problems(
    problems: Problems,
    maze: Maze | None,
    load_map: Callable[[str], Maze],
    threads: int,
    advance: Callable[[int], None] = lambda done: None,
) -> tuple[NDArray[np.float64], float]:
    """The length found for each problem, and the seconds that the searches took. Threads `advance` by each count."""
    by_map = defaultdict(list)
    for item, name in enumerate(problems.maps):
        by_map[name].append(item)
    found, seconds = np.empty(len(problems.maps)), 0.0
    for name, items in by_map.items():
        ground = maze if maze is not None else load_map(_find_map(name, problems.path, int(problems.lines[items[0]])))
        _check_shapes(problems, items, ground)
        began = perf_counter()
        found[items] = _lengths(ground, problems.starts[items], problems.goals[items], threads, advance)
        seconds += perf_counter() - began
    return found, seconds


def _find_map(name: str, scenario: str | None, line: int) -> str:
    """The map as written, from the scenario's folder; else its bare name there; else as written, from here."""
    folder = os.path.dirname(scenario or "")
    places = dict.fromkeys([os.path.join(folder, name), os.path.join(folder, PureWindowsPath(name).name), name])
    for place in places:
        if os.path.isfile(place):
            return os.path.join(os.curdir, place) if place == "-" else place
    tried = ", ".join(map(repr, places))
    raise FormatError(f"the map is missing: looked for {tried}; give it with --map or maze=", scenario, line)


def _check_shapes(problems: Problems, items: list[int], maze: Maze) -> None:
    for wrong in np.flatnonzero((problems.shapes[items] != maze.shape).any(axis=1))[:1]:
        height, width = problems.shapes[items[wrong]]
        raise FormatError(
            f"the line gives width {width} and height {height}, "
            f"and the map has width {maze.shape[1]} and height {maze.shape[0]}",
            problems.path,
            int(problems.lines[items[wrong]]),
        )


def _lengths(
    maze: Maze, starts: NDArray[np.int32], goals: NDArray[np.int32], threads: int, advance: Callable[[int], None]
) -> NDArray[np.float64]:
    lengths = np.empty(len(starts))
    measure = partial(_steps, maze) if is_all_corridors(maze, maze._bytes) else Jumps.of(maze, maze._bytes).lengths

    def work(begin: int, end: int) -> None:
        for first in range(begin, end, _WORTH_A_TASK):
            some = slice(first, min(first + _WORTH_A_TASK, end))
            lengths[some] = measure(starts[some], goals[some])
            advance(some.stop - first)

    map_ranges(work, len(starts), threads, least=_WORTH_A_TASK)
    return lengths


def _steps(maze: Maze, starts: NDArray[np.int32], goals: NDArray[np.int32]) -> NDArray[np.float64]:
    lengths = np.full(len(starts), -1.0)
    usable = ~(maze.walls[starts[:, 0], starts[:, 1]] | maze.walls[goals[:, 0], goals[:, 1]])
    lengths[usable] = solve_many(maze, starts[usable], goals[usable], threads=1).steps
    return lengths
