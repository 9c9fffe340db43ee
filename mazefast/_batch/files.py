"""`solve_files`: `mazefast batch` for Python."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._base.cells import cell_array
from .._base.checks import flag, is_finite, whole_number
from .._base.errors import EndpointError, MazeError
from .._base.types import PathLike
from .._values.costs import CostsLike, given_costs, shape_of_costs
from .._values.moves import Moves, checked_moves
from .dispatch import on_cores, on_executor
from .job import FileResult, Job
from .mirror import Mirror
from .query import Place, Query
from .run import Batch
from .walk import as_text


def solve_files(
    paths: PathLike | Iterable[PathLike],
    *,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    farthest: bool = False,
    diagonal: bool = False,
    costs: CostsLike | None = None,
    moves: Moves | None = None,
    radius: float = 0,
    world: bool = False,
    smooth: bool = False,
    format: str | None = None,
    wall: Any = None,
    max_cells: int = 2**30,
    literal: bool = False,
    select: int | str | None = None,
    threshold: int | None = None,
    glob: str | Iterable[str] = (),
    output: PathLike | None = None,
    resume: bool = False,
    force: bool = False,
    routes: PathLike | None = None,
    pictures: PathLike | None = None,
    scale: int | None = None,
    labels: str | None = None,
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
    diagonal, costs, moves : optional
        As in `solve`. The costs must fit every maze.
    radius : float, optional
        Plan for a disc, as `inflate` does. One that is too small to close any cell is refused.
    world : bool, default False
        `start` and `goal` are (x, y) points and `radius` is in metres, by each map's frame. Results stay in cells.
    smooth : bool, default False
        Give the steps, the cost and the route of the waypoints.
    format, wall, max_cells, literal, select, threshold
        As in `load`.
    glob : str or iterable of str, optional
        In directories, take only the files that match. A pattern with a / is matched against the path below the
        directory, and any other against the name.
    output : path, optional
        A .csv or .jsonl file that gets a row for each result. One that exists needs `resume` or `force`.
    resume : bool, default False
        Complete `output`: solve only the files that are new, changed or invalid.
    force : bool, default False
        Replace `output`, unless `resume` is given too, and any routes and pictures.
    routes, pictures : path, optional
        Folders that get each maze's route as JSON, and its picture.
    scale, labels : optional
        As in `render`. With `labels`, the pictures are HTML pages.
    threads : int, optional
        How many cores to use; by default all. With an `executor`, how many workers it has.
    executor : concurrent.futures.Executor, optional
        The files are sent to it in chunks. It is left running.

    Returns
    -------
    iterator of FileResult
        One for each file that is solved, in their order. The work, and any writing, is done as they are taken.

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
    if isinstance(paths, str | bytes | os.PathLike):
        paths = [paths]
    if not isinstance(paths, Iterable):
        raise MazeError(f"paths must be a path or several, not {paths!r}")
    if executor is not None and not hasattr(executor, "submit"):
        raise MazeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
    if not is_finite(radius := 0 if radius is None else radius) or radius < 0:
        raise MazeError(f"radius must be a finite number of at least 0, not {radius!r}")
    world, force = flag(world, "world"), flag(force, "force")
    ends = _place(start, "start", world), _place(goal, "goal", world)
    moves, smooth = checked_moves(diagonal, moves), flag(smooth, "smooth")
    if costs is not None:
        _check_form(costs)
    query = Query(*ends, flag(farthest, "farthest"), moves, costs, float(radius), world, smooth).checked()
    results, route_folder, picture_folder = (
        None if path is None else as_text(path) for path in (output, routes, pictures)
    )
    mirror = None
    if results or route_folder or picture_folder:
        paths = names = list(map(as_text, paths))
        if names and (route_folder or picture_folder):
            mirror = Mirror(names, route_folder, picture_folder, *_drawing(scale, labels), force)
    reading = {"format": format, "wall": wall, "max_cells": max_cells, "literal": literal}
    job = Job(query, reading | {"select": select, "threshold": threshold}, mirror)
    threads = None if threads is None else whole_number(threads, "threads", 1)
    batch = Batch(paths, job, globs=_globs(glob), output=results, resume=flag(resume, "resume"), force=force)
    return batch.results(batch.walk, on_cores if executor is None else partial(on_executor, executor=executor), threads)


def _place(place: Any, name: str, world: bool) -> Place | None:
    if place is None:
        return None
    if world:
        if not (isinstance(place, tuple | list | np.ndarray) and len(place) == 2 and all(map(is_finite, place))):
            raise EndpointError(f"with world=True, {name} must be an (x, y) point, not {place!r}")
        return tuple(map(float, place))
    cells = cell_array(place, name)
    if len(cells) != 1:
        raise EndpointError(f"{name} must be one (row, col) pair, not {len(cells)}")
    return cells.item(0), cells.item(1)


def _check_form(costs: CostsLike) -> None:
    """Refuse costs that fit no maze, not even one of their own shape."""
    given_costs(costs, np.zeros((1, 1, *shape_of_costs(costs))[-2:], np.uint8))


def _globs(glob: Any) -> list[str]:
    globs = list(glob) if isinstance(glob, Iterable) and not isinstance(glob, str) else [glob] * (glob is not None)
    if not all(isinstance(pattern, str) for pattern in globs):
        raise MazeError(f"glob must be a pattern or several, not {glob!r}")
    return globs


def _drawing(scale: Any, labels: Any) -> tuple[int | None, str | None]:
    from .._pictures.scene import LABELS

    if labels is not None and labels not in LABELS:
        raise MazeError(f"labels must be one of {', '.join(LABELS)}, not {labels!r}")
    return None if scale is None else whole_number(scale, "scale", 1), labels
