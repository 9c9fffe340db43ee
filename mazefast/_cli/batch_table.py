"""The rows of a batch as a table on a terminal, printed as they come."""

import os
import sys
import threading
from contextlib import AbstractContextManager

from rich.cells import cell_len

from .._batch.job import BAD_ENDPOINTS, INVALID, SOLVED, UNSOLVABLE, FileResult
from .._batch.rows import in_utf8
from .route_output import for_stdout
from .terminal import has_colour

_COLOURS = {SOLVED: 32, UNSOLVABLE: 33, BAD_ENDPOINTS: 35, INVALID: 31}  # green, yellow, magenta, red
_PAUSE = 0.1  # seconds between prints: each one redraws the progress bar, which takes longer than a small maze


class Table(AbstractContextManager["Table"]):
    """`longest_path` sets the width of the first column. With `diagonal` there is a column of costs."""

    def __init__(self, longest_path: int, diagonal: bool):
        self._diagonal = diagonal
        self._coloured = has_colour(sys.stdout)
        self._screen = os.get_terminal_size(sys.stdout.fileno()).columns or 80
        self._width = 0
        others = len(self._line("", "", "", "", "", "", "0"))
        self._width = max(len("path"), min(longest_path, max(self._screen - others - 1, 16)))
        self._lines = [self._line("path", "status", "format", "size", "steps", "cost", "ms")]
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    def write(self, result: FileResult) -> None:
        size = f"{result.rows} x {result.cols}" if result.rows else ""
        steps, cost = ("", "") if result.cost is None else (str(result.steps), f"{result.cost:.3f}")
        path, milliseconds = _shown(result.path), f"{1000 * result.seconds:.2f}"
        line = self._line(path, result.status, result.format or "", size, steps, cost, milliseconds)
        if result.message:
            message = _shown(result.message)
            line += ("  " if cell_len(line + message) + 2 < self._screen else "\n  ") + message
        if self._coloured:
            before, status, after = line.partition(f"  {result.status} ")
            line = f"{before}\x1b[{_COLOURS[result.status]}m{status}\x1b[0m{after}"
        with self._lock:
            self._lines.append(line)
            if self._timer is None:
                self._timer = threading.Timer(_PAUSE, self._flush)
                self._timer.start()

    def __exit__(self, *exception: object) -> None:
        if timer := self._timer:
            timer.cancel()
        self._flush()

    def _flush(self) -> None:
        with self._lock:
            if self._lines:
                print("\n".join(self._lines), flush=True)
            self._lines, self._timer = [], None

    def _line(self, path: str, status: str, format: str, size: str, steps: str, cost: str, milliseconds: str) -> str:
        if cell_len(path) > self._width:  # the end of a path tells files apart
            while cell_len(path) > self._width - 3:
                path = path[1:]
            path = "..." + path
        padding, cost = " " * (self._width - cell_len(path)), f" {cost:>11}" * self._diagonal
        return f"{path}{padding}  {status:13} {format:8} {size:>13} {steps:>7}{cost} {milliseconds:>7}"


def _shown(text: str) -> str:
    return for_stdout(in_utf8(text))
