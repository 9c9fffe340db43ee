"""The rows of a batch on a terminal or in a pipe, shown as they come."""

import os
import sys
import textwrap
import threading
from contextlib import AbstractContextManager
from typing import BinaryIO

from .._base.advice import as_flags
from .._batch.job import BAD_ENDPOINTS, INVALID, SOLVED, UNSOLVABLE, FileResult
from .._batch.rows import Dialect, in_utf8
from .route_output import for_stdout
from .terminal import Columns, has_colour

_COLOURS = {SOLVED: 32, UNSOLVABLE: 33, BAD_ENDPOINTS: 35, INVALID: 31}  # green, yellow, magenta, red
_DELAY = 0.05  # seconds


class Stream(AbstractContextManager["Stream"]):
    """Holds rows back for a moment: to wake a pipe's reader, or redraw the progress bar, costs more than a small maze.

    A timer sends them, so they do not wait for the next maze, however long that takes.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None
        self._error: OSError | None = None  # the timer's, for the next row to raise

    def write(self, result: FileResult) -> None:
        with self._lock:
            if self._error:
                raise self._error
            self._hold(result)
            if self._timer is None:
                self._timer = threading.Timer(_DELAY, self._send_on_time)
                try:
                    self._timer.start()
                except RuntimeError:  # the system will start no more threads
                    self._timer = None
                    self._send()

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            timer = self._timer
        if timer:
            timer.cancel()
            timer.join()
        self._send()

    def _send_on_time(self) -> None:
        with self._lock:
            self._timer = None
            try:
                self._send()
            except OSError as error:
                self._error = error

    def _hold(self, result: FileResult) -> None:
        raise NotImplementedError

    def _send(self) -> None:
        raise NotImplementedError


class Rows(Stream):
    def __init__(self, file: BinaryIO, dialect: Dialect):
        super().__init__()
        self._file, self._row = file, dialect.row
        file.write(dialect.header)

    def _hold(self, result: FileResult) -> None:
        self._file.write(self._row(result) + b"\n")

    def _send(self) -> None:
        self._file.flush()


class Table(Stream):
    """`longest_path` sets the width of the first column."""

    def __init__(self, longest_path: int, *, with_costs: bool):
        from rich.cells import cell_len

        super().__init__()
        self._width_of = cell_len
        self._coloured = has_colour(sys.stdout)
        self._screen = os.get_terminal_size(sys.stdout.fileno()).columns or 80
        facts = {"status": 13, "format": 8, "size": -11, "steps": -7, "cost": -10 * with_costs, "ms": -7}
        self._path_width = max(len("path"), min(longest_path, max(self._screen - len(Columns(facts).heading) - 3, 16)))
        self._columns = Columns({"path": self._path_width, **facts})
        self._lines = [self._columns.heading]

    def _hold(self, result: FileResult) -> None:
        size = f"{result.rows} x {result.cols}" if result.rows else ""
        steps, cost = ("", "") if result.cost is None else (str(result.steps), f"{result.cost:.3f}")
        status, path = result.status, self._fitted(for_stdout(in_utf8(result.path)))
        line = self._columns.line(path, status, result.format or "", size, steps, cost, f"{1000 * result.seconds:.2f}")
        if self._coloured:
            line = path + line[len(path) :].replace(status, f"\x1b[{_COLOURS[status]}m{status}\x1b[0m", 1)
        self._lines.append(line)
        for remark in result.message, *(f"note: {note}" for note in result.notes):
            lines = textwrap.wrap(
                for_stdout(in_utf8(as_flags(remark))), max(self._screen - 2, 20), break_on_hyphens=False
            )
            self._lines += ["  " + line for line in lines]

    def _send(self) -> None:
        if self._lines:
            print("\n".join(self._lines), flush=True)
            self._lines.clear()

    def _fitted(self, path: str) -> str:
        if self._width_of(path) > self._path_width:
            path = path[-self._path_width :]  # the end of a path tells files apart
            while self._width_of(path) > self._path_width - 3:
                path = path[1:]
            path = "..." + path
        return path
