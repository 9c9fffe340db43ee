"""Solves whole directories of maze files: `walk` finds them, `job` solves one, `dispatch` spreads the work."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from typing import Any

from .._base.cells import cell_array
from .._base.checks import flag, whole_number
from .._base.errors import EndpointError, MazeError
from .._base.types import Cell, CellLike, PathLike
from .._values.moves import Moves
from .dispatch import on_executor, on_threads
from .job import FileResult, Job
from .walk import Walk

__all__ = ["FileResult", "solve_files"]


def solve_files(
    paths: PathLike | Iterable[PathLike],
    *,
    start: CellLike | None = None,
    goal: CellLike | None = None,
    farthest: bool = False,
    diagonal: bool = False,
    format: str | None = None,
    wall: Any = None,
    max_cells: int = 2**30,
    literal: bool = False,
    select: int | str | None = None,
    threshold: int | None = None,
    threads: int | None = None,
    executor: Executor | None = None,
) -> Iterator[FileResult]:
    """Solve every maze file in some paths. A file that cannot be read gives an "invalid" result, and stops nothing.

    Parameters
    ----------
    paths : path or iterable of paths
        Files and directories. A directory is walked recursively in sorted order, passing over hidden files and those
        that are plainly not mazes.
    start, goal : (row, col), optional
        The endpoints in every file, in place of each maze's own.
    farthest : bool, default False
        Join two far-apart cells in place of a maze's own endpoints.
    diagonal : bool, default False
        Allow diagonal steps that cut no corner.
    format, wall, max_cells, literal, select, threshold
        As in `load`.
    threads : int, optional
        By default, one for each core. With an `executor`, how many workers it has.
    executor : concurrent.futures.Executor, optional
        The files are sent to it in chunks. It is left running.

    Returns
    -------
    iterator of FileResult
        One for each file, in their order, as it is solved.

    Raises
    ------
    MazeError
        If an argument is malformed. This is raised by the call, before any file is read.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "a.map").write_text("2 3\\n0 1 0\\n0 0 0\\n")
    ...     _ = pathlib.Path(folder, "b.map").write_text("2 3\\n0 1 0\\n0 1 0\\n")
    ...     [(result.status, result.steps) for result in solve_files(folder)]
    [('solved', 3), ('unsolvable', None)]
    """
    job = Job(
        start=_one_cell(start, "start"),
        goal=_one_cell(goal, "goal"),
        farthest=flag(farthest, "farthest"),
        moves=Moves(diagonal=flag(diagonal, "diagonal")),
        reading={
            "format": format,
            "wall": wall,
            "max_cells": max_cells,
            "literal": literal,
            "select": select,
            "threshold": threshold,
        },
    ).checked()
    threads = None if threads is None else whole_number(threads, "threads", 1)
    if isinstance(paths, str | bytes | os.PathLike):
        paths = [paths]
    if not isinstance(paths, Iterable):
        raise MazeError(f"paths must be a path or several, not {paths!r}")
    if executor is None:
        return on_threads(job, Walk(paths), threads)
    if not hasattr(executor, "submit"):
        raise MazeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
    return on_executor(job, Walk(paths), executor, threads)


def _one_cell(cell: CellLike | None, name: str) -> Cell | None:
    if cell is None:
        return None
    cells = cell_array(cell, name)
    if len(cells) != 1:
        raise EndpointError(f"{name} must be one (row, col) pair, not {len(cells)}")
    return cells.item(0), cells.item(1)
