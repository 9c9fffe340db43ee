"""What a picture shows, checked once and safe from later changes to the caller's arrays."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import whole_number
from .._errors import MazeError
from .._maze import MazeLike, as_maze
from .._native import paint
from .._route import Route
from .._search.single import distances
from .._types import Cell, WallBytes

LABELS = ("cells", "xy", "steps")
STRIP_CELLS = 1 << 19

Field: TypeAlias = NDArray[np.int32] | NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Scene:
    walls: WallBytes  # each 0 or 1
    start: Cell | None
    goal: Cell | None
    route: Route | None
    field: Field | None  # finite, and negative where unreached
    farthest: float  # the largest distance in the field, and 0 without one
    scale: int | None
    labels: str | None
    title: str | None

    @classmethod
    def of(
        cls,
        maze: MazeLike,
        route: Route | ArrayLike | None = None,
        field: ArrayLike | None = None,
        scale: int | None = None,
        labels: str | None = None,
        title: str | None = None,
    ) -> "Scene":
        maze = as_maze(maze)
        if labels is not None and not (isinstance(labels, str) and labels in LABELS):
            raise MazeError(f"labels must be {', '.join(map(repr, LABELS))} or None, not {labels!r}")
        scale = None if scale is None else whole_number(scale, "scale", 1)
        route = None if route is None else _checked_route(route, maze.shape)
        start, goal = (maze.start, maze.goal) if route is None else (route[0], route[-1])
        copy, farthest = (None, 0.0) if field is None else _copied_field(field, maze.shape)
        return cls(maze._bytes, start, goal, route, copy, farthest, scale, labels, title)

    @property
    def shape(self) -> tuple[int, int]:
        rows, cols = self.walls.shape
        return rows, cols

    def turns(self) -> NDArray[np.int32]:
        """The ends of the route and the cells where it turns: all that a line needs. Empty without a route."""
        if self.route is None:
            return np.empty((0, 2), np.int32)
        kept = np.empty_like(self.route.cells)
        return kept[: paint.turns(self.route.cells, kept)]

    def flooded(self) -> "Scene":
        """This scene, given the distances from its start if it has no field. They take diagonals if the route does."""
        if self.field is not None or self.start is None or self.walls[self.start]:
            return self
        field = distances(self.walls, self.start, diagonal=bool(np.diff(self.turns(), axis=0).all(axis=1).any()))
        return replace(self, field=field, farthest=float(field.max()))

    def summary(self) -> str:
        size = f"{self.shape[0]} × {self.shape[1]} cells"
        if self.route is None:
            return size
        steps, cost = self.route.steps, self.route.cost
        return f"{size}, route of {steps:,} step{'s' * (steps != 1)}" + f", cost {cost:,.2f}" * (cost != steps)


def strips(shape: tuple[int, ...], multiple: int = 1) -> Iterator[slice]:
    """The rows of a grid, a `multiple` at a time, in strips that fit the cache and give Ctrl-C a turn between them."""
    height = max(1, STRIP_CELLS // (shape[1] * multiple)) * multiple
    return (slice(top, min(top + height, shape[0])) for top in range(0, shape[0], height))


def joined(pieces: Iterable[str]) -> str:
    """As `"".join`, which on a huge picture would keep Ctrl-C waiting. CPython grows the string in place."""
    whole = ""
    for piece in pieces:
        whole += piece
    return whole


def _checked_route(given: Route | ArrayLike, shape: tuple[int, int]) -> Route:
    route = given if isinstance(given, Route) else Route(given)
    rows, cols = route.cells.T
    if rows.max() >= shape[0] or cols.max() >= shape[1]:
        item = int(((rows >= shape[0]) | (cols >= shape[1])).argmax())
        raise MazeError(f"cell {item} of the route, {route[item]}, is outside the {shape[0]} x {shape[1]} grid")
    return route


def _copied_field(given: ArrayLike, shape: tuple[int, int]) -> tuple[Field, float]:
    """A field of any number type as int32 or float64, with infinity as unreached; and its largest distance."""
    try:
        array = np.asarray(given)
    except ValueError:
        raise MazeError("the rows of a field must all have the same length") from None
    if array.dtype.kind not in "iuf" or array.shape != shape:
        raise MazeError(
            f"the field must be numbers in the shape of the maze, {shape}, not {array.dtype} of shape {array.shape}"
        )
    fits = np.can_cast(array.dtype, np.int32) or (
        array.dtype.kind != "f" and array.min() >= -(2**31) and array.max() < 2**31
    )
    copy: NDArray[Any] = np.empty(shape, np.int32 if fits else np.float64)
    farthest = 0.0
    for rows in strips(shape):
        strip = copy[rows]
        strip[...] = array[rows]
        if not fits:
            strip[np.isinf(strip)] = -1
        largest = float(strip.max())
        if np.isnan(largest):
            row, col = np.argwhere(np.isnan(strip))[0].tolist()
            raise MazeError(f"cell {(rows.start + row, col)} of the field is NaN; mark an unreached cell with -1")
        farthest = max(farthest, largest)
    return copy, farthest
