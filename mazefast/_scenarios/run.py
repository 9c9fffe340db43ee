"""`run_scenarios`, and the `Scenarios` that it returns."""

from __future__ import annotations

import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._base.errors import MazeError
from .._base.layouts import Versioned
from .._base.threads import thread_count
from .._base.types import PathLike
from .._values.maze import GridLike, Volume, as_maze
from .maps import MapFile
from .reader import read_problems
from .solver import Solver, mismatched


@dataclass(frozen=True, eq=False, repr=False)
class Scenarios(Versioned):
    """The problems of a scenario file in its order, with the lengths that were published and those found.

    Attributes
    ----------
    starts, goals : ndarray of int32
        Of shape (n, 2), as (row, col); or from a .3dscen file (n, 3), as (x, y, z).
    expected : ndarray of float64
        The published lengths. Between two different cells, 0 says that there is no route.
    found : ndarray of float64
        -1 where there is no route or an endpoint is on a wall.

    Examples
    --------
    >>> Scenarios(np.array([[0, 0]]), np.array([[1, 1]]), expected=np.array([1.41421]), found=np.array([2.0]))
    <Scenarios: 1 problem, 1 mismatch>
    """

    __module__ = "mazefast"

    starts: NDArray[np.int32]
    goals: NDArray[np.int32]
    expected: NDArray[np.float64]
    found: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.found)

    def __repr__(self) -> str:
        wrong = int(mismatched(self.starts, self.goals, self.expected, self.found).sum())
        return f"<Scenarios: {len(self)} problem{'s' * (len(self) != 1)}, {wrong} mismatch{'es' * (wrong != 1)}>"


def run_scenarios(path: PathLike, *, maze: GridLike | None = None, threads: int | None = None) -> Scenarios:
    r"""Solve every problem of a Moving AI scenario file, with diagonal moves.

    Parameters
    ----------
    path : str or path
        A .scen or .3dscen file, which may be gzipped.
    maze : Maze, Volume or 2-D array_like, optional
        The map for every problem. By default each line's own is loaded from beside the file, and a problem from
        water to water is then solved on the water.
    threads : int, optional
        By default every core.

    Returns
    -------
    Scenarios

    Raises
    ------
    FormatError
        For a broken line, a missing map, or a size that is not the map's. It gives the line's number.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "yard.scen")
    ...     _ = path.write_text("version 1\n0 yard.map 3 2 0 0 2 1 2.41421")
    ...     run_scenarios(path, maze=[[0, 0, 0],
    ...                               [0, 0, 0]])
    <Scenarios: 1 problem, 0 mismatches>
    """
    if not isinstance(path, str | os.PathLike):
        raise MazeError(f"expected the path of a scenario file, not {type(path).__name__}")
    given = maze if maze is None or isinstance(maze, Volume) else as_maze(maze)
    solver = Solver(given, lambda name: MapFile(name, name), thread_count(threads))
    problems = read_problems(path, os.fspath(path))
    return Scenarios(problems.starts, problems.goals, problems.expected, solver.solve(problems).found)
