"""The errors that mazefast raises for bad input."""

from typing import Any


class MazeError(ValueError):
    """A maze, an argument or a file that mazefast cannot work with. It is a ValueError.

    Examples
    --------
    >>> solve([0, 1, 0])
    Traceback (most recent call last):
    mazefast.MazeError: expected a 2-D grid of numbers or bools, not a 1-D array of ...
    """

    __module__ = "mazefast"


class EndpointError(MazeError):
    """A start, goal or source that is missing, malformed, outside the grid or on a wall. It is a `MazeError`.

    Examples
    --------
    >>> solve([[0, 1]], (0, 0), (0, 1))
    Traceback (most recent call last):
    mazefast.EndpointError: goal (0, 1) is on a wall
    """

    __module__ = "mazefast"


class FormatError(MazeError):
    """A file that cannot be read as a maze. It is a `MazeError`.

    Parameters
    ----------
    message : str
        What is wrong.
    path : str, optional
        The file. It is kept as an attribute, as are the next two, and each is None if it is not known.
    line, column : int, optional
        The place in the file, from 1.

    Examples
    --------
    >>> print(FormatError("a stray x", "a.map", 2, 3))
    a.map, line 2, column 3: a stray x
    """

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
