"""`Maze`, and the reading of any `maze` argument."""

from collections.abc import Callable, Hashable
from types import EllipsisType
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._checks import cell_inside, copy_walls, hash_values, open_cell, same_values, wall_bytes
from ._errors import EndpointError
from ._types import Cell, CellLike, WallBytes

Form = TypeVar("Form")


class Maze:
    """A grid of walls with an optional start and goal. It never changes, so searches reuse what they prepare.

    Non-zero or True is a wall. An endpoint that is left out is its corner, top left or bottom right, if that cell
    is open; if `walls` is itself a Maze, it is that maze's. None means that the maze has no such endpoint.

    >>> maze = Maze([[0, 1, 0],
    ...              [0, 0, 0]])
    >>> maze.shape, maze.start, maze.goal
    ((2, 3), (0, 0), (1, 2))
    """

    __module__ = "mazefast"
    __slots__ = ("__weakref__", "_bytes", "_forms", "_goal", "_start")

    _bytes: WallBytes  # read-only, each 0 or 1
    _forms: dict[Hashable, Any]
    _start: Cell | None
    _goal: Cell | None

    def __init__(
        self,
        walls: "MazeLike",
        start: CellLike | EllipsisType | None = ...,
        goal: CellLike | EllipsisType | None = ...,
    ):
        if isinstance(walls, Maze):
            start, goal = walls.start if start is ... else start, walls.goal if goal is ... else goal
        self._fill(copy_walls(wall_bytes(walls)), start, goal)

    @classmethod
    def _adopt(
        cls,
        walls: NDArray[np.bool_] | WallBytes,
        start: CellLike | EllipsisType | None = ...,
        goal: CellLike | EllipsisType | None = ...,
    ) -> "Maze":
        """A maze that takes over, without a copy, a C-contiguous grid of 0s and 1s that nobody else will write to."""
        maze = cls.__new__(cls)
        maze._fill(walls, start, goal)
        return maze

    def _fill(self, walls: NDArray[Any], start: Any, goal: Any) -> None:
        # Through a read-only buffer, NumPy refuses to make the array writable again.
        self._bytes = np.asarray(walls.view(np.uint8).data.toreadonly())
        self._forms = {}
        self._start = _own_endpoint(self._bytes, start, "start")
        self._goal = _own_endpoint(self._bytes, goal, "goal")

    def _form(self, key: Hashable, build: Callable[[WallBytes], Form]) -> Form:
        """What `build` makes from the walls, kept under `key`. Threads that race all get the same object."""
        form: Form = self._forms[key] if key in self._forms else self._forms.setdefault(key, build(self._bytes))
        return form

    @property
    def walls(self) -> NDArray[np.bool_]:
        """The grid as a read-only array, True on a wall."""
        return self._bytes.view(np.bool_)

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols)."""
        rows, cols = self._bytes.shape
        return rows, cols

    @property
    def start(self) -> Cell | None:
        return self._start

    @property
    def goal(self) -> Cell | None:
        return self._goal

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.walls, dtype) if copy else np.asarray(self.walls, dtype)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Maze):
            return NotImplemented
        return (self._start, self._goal) == (other._start, other._goal) and same_values(self._bytes, other._bytes)

    def __hash__(self) -> int:
        return hash((self.shape, self._start, self._goal, self._form("hash", hash_values)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.walls, self._start, self._goal)

    def __repr__(self) -> str:
        return f"<Maze {self.shape[0]} x {self.shape[1]}, start={self._start}, goal={self._goal}>"

    def _repr_png_(self) -> bytes:
        from ._pictures import render  # the one import that runs upward, for notebooks

        return render(self)._repr_png_()


MazeLike: TypeAlias = Maze | ArrayLike


def walls_of(maze: MazeLike) -> WallBytes:
    """The grid of any `maze` argument, in the form that kernels take."""
    return maze._bytes if isinstance(maze, Maze) else wall_bytes(maze)


def as_maze(maze: MazeLike) -> Maze:
    return maze if isinstance(maze, Maze) else Maze(maze)


def endpoint(maze: MazeLike, walls: WallBytes, given: CellLike | None, name: str, *, on_wall: bool = False) -> Cell:
    """The checked "start" or "goal" of a search: the one given, else the maze's own. `on_wall` allows a wall."""
    if given is None and isinstance(maze, Maze):
        own = maze._start if name == "start" else maze._goal
        if own is not None:
            return own
        raise EndpointError(lacking(maze, name))
    cell = _corner(walls, name) if given is None else given
    return cell_inside(cell, walls.shape, name) if on_wall else open_cell(cell, walls, name)


def lacking(maze: Maze, *names: str) -> str:
    """Says that the maze has no "start", no "goal" or neither, and why, as far as its file or its corners tell."""
    causes = [maze._forms[f"no {name}"] for name in names if f"no {name}" in maze._forms]
    corners = [_corner(maze._bytes, name) for name in names]
    causes += [f"the corner {corner} is a wall" for corner in corners if maze._bytes.item(corner)]
    return f"the maze has no {' and no '.join(names)}" + (f" ({causes[0]})" if causes else "")


def _corner(walls: WallBytes, name: str) -> Cell:
    return (0, 0) if name == "start" else (walls.shape[0] - 1, walls.shape[1] - 1)


def _own_endpoint(walls: WallBytes, given: Any, name: str) -> Cell | None:
    if given is ...:
        corner = _corner(walls, name)
        return None if walls.item(corner) else corner
    return None if given is None else open_cell(given, walls, name)
