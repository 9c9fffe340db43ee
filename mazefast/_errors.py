"""The errors that mazefast raises for bad input."""

from typing import Any


class MazeError(ValueError):
    """A maze, an argument or a file that mazefast cannot work with."""

    __module__ = "mazefast"


class EndpointError(MazeError):
    """A start, goal or source that is missing, malformed, outside the grid or on a wall."""

    __module__ = "mazefast"


class FormatError(MazeError):
    """A file that cannot be read as a maze. `line` and `column` count from 1; each part of the place may be None."""

    __module__ = "mazefast"

    def __init__(self, message: str, path: str | None = None, line: int | None = None, column: int | None = None):
        super().__init__(message)
        self.path = path
        self.line = line
        self.column = column

    def __str__(self) -> str:
        parts = (self.path, self.line and f"line {self.line}", self.column and f"column {self.column}")
        place = ", ".join(str(part) for part in parts if part)
        return f"{place}: {self.args[0]}" if place else str(self.args[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.args[0], self.path, self.line, self.column)
