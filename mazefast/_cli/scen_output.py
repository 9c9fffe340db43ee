"""What `mazefast scen` writes: a table of files, a CSV of problems, and the mismatches."""

from typing import Any, BinaryIO, TextIO

import numpy as np

from .._base.errors import MazeError
from .._batch.rows import csv_row, guarded_path
from .._scenarios.solver import Outcome
from .terminal import Columns, printable, say

_COLUMNS = "path,line,bucket,map,start_row,start_col,goal_row,goal_col,expected,found,match"
_LAYER_COLUMNS = ",start_layer,goal_layer"
_MISMATCHES_SHOWN = 5  # for each file
_NO_LENGTH = {  # by whether the start is on a wall, and whether the goal is
    (False, False): "there is no route",
    (True, False): "the start is on a wall",
    (False, True): "the goal is on a wall",
    (True, True): "the start and the goal are each on a wall",
}


class Table:
    """A line for each file as it is done, and their total."""

    def __init__(self, paths: list[str], stream: TextIO, *, with_build: bool):
        width, self._stream = max(len(printable(path)) for path in ["total", *paths]), stream
        self._columns = Columns(
            {"file": width, "problems": -8, "mismatches": -10, "ms/query": -8, "build ms": -8 * with_build}
        )
        self.files, self._problems, self.mismatches, self._query_seconds, self._build_seconds = 0, 0, 0, 0.0, 0.0

    def add(self, path: str, outcome: Outcome) -> None:
        if not self.files:
            print(self._columns.heading, file=self._stream)
        problems, mismatches = len(outcome.found), int(outcome.wrong.sum())
        self._print_counts(path, problems, mismatches, outcome.query_seconds, outcome.build_seconds)
        self.files += 1
        self._problems += problems
        self.mismatches += mismatches
        self._query_seconds += outcome.query_seconds
        self._build_seconds += outcome.build_seconds

    def finish(self) -> None:
        if self.files > 1:
            self._print_counts("total", self._problems, self.mismatches, self._query_seconds, self._build_seconds)

    def _print_counts(self, name: str, problems: int, mismatches: int, queries: float, build: float) -> None:
        query = f"{1000 * queries / problems:.4f}" if problems else "-"
        line = self._columns.line(printable(name), str(problems), str(mismatches), query, f"{1000 * build:.1f}")
        print(line, file=self._stream, flush=True)


class Rows:
    """A row for each problem. There are columns for the layers if they are asked for, or if the first file has any."""

    def __init__(self, file: BinaryIO, *, with_layers: bool):
        self._file, self._with_layers, self._begun = file, with_layers, False

    def add(self, path: str, outcome: Outcome) -> None:
        problems, in_voxels = outcome.problems, outcome.problems.dimensions == 3
        if not self._begun:
            self._begun, self._with_layers = True, self._with_layers or in_voxels
            self._file.write(f"{_COLUMNS}{_LAYER_COLUMNS * self._with_layers}\n".encode())
        if in_voxels and not self._with_layers:
            raise MazeError(f"{path}: the rows so far have no columns for layers; put this file first")
        names = {name: guarded_path(name) for name in {path, *problems.maps}}
        blank, ends = [""] * len(problems.maps), (problems.starts, problems.goals)
        columns: list[Any] = [
            [names[path]] * len(problems.maps),
            problems.lines.tolist(),
            blank if problems.buckets is None else problems.buckets.tolist(),
            [names[name] for name in problems.maps],
            *(cells[:, axis].tolist() for cells in ends for axis in (-2, -1)),
            problems.expected.tolist(),
            outcome.found.tolist(),
            np.where(outcome.wrong, "false", "true").tolist(),
            *(cells[:, 0].tolist() if in_voxels else blank for cells in ends if self._with_layers),
        ]
        self._file.writelines(csv_row(row) + b"\n" for row in zip(*columns, strict=True))


def say_mismatches(outcome: Outcome) -> None:
    problems, items = outcome.problems, np.flatnonzero(outcome.wrong)
    for item in items[:_MISMATCHES_SHOWN]:
        start, goal = tuple(problems.starts[item].tolist()), tuple(problems.goals[item].tolist())
        length, on_wall = outcome.found[item], tuple(outcome.on_wall[item].tolist())
        found = f"found {length:.5f}" if length >= 0 else f"but {_NO_LENGTH[on_wall]}"
        place = f"{problems.path}, line {problems.lines[item]}"
        say(f"{place}: {start} to {goal}: expected {problems.expected[item]:.5f}, {found}")
    if len(items) > _MISMATCHES_SHOWN:
        say(f"{problems.path}: and {len(items) - _MISMATCHES_SHOWN} more; -o lists them all")
