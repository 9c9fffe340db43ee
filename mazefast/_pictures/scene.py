"""What a picture shows, checked once and safe from later changes to the caller's arrays."""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.checks import flag, whole_number
from .._base.errors import MazeError
from .._base.types import Cell, WallBytes
from .._native import paint
from .._search.single import distances
from .._values.maze import MazeLike, as_maze
from .._values.moves import Moves
from .._values.route import Route
from .background import Background, background_pixels
from .centre_line import centre_line

LABELS = ("cells", "xy", "steps")

Field: TypeAlias = NDArray[np.int32] | NDArray[np.float64]
Line: TypeAlias = NDArray[np.int32] | NDArray[np.float64]  # (n, 2) points, in which a whole number is a centre


@dataclass(frozen=True, eq=False)
class Scene:
    """Pickles name these fields, and early ones this class, so none is ever renamed, and a new field has a default."""

    walls: WallBytes  # each 0 or 1
    start: Cell | None
    goal: Cell | None
    route: Route | None
    field: Field | None  # finite, and negative where unreached
    farthest: float  # the largest distance in the field, and 0 without one
    scale: int | None
    labels: str | None
    title: str | None
    costs: NDArray[Any] | None = None
    background: NDArray[np.uint8] | None = None  # RGB, of one pixel a cell or of `scale`
    centred: Line | None = None  # to draw in place of the route
    moves: Moves | None = None  # of the search, where it is known
    inflated: WallBytes | None = None  # the walls that the search met, if they are thicker than those drawn

    @classmethod
    def of(
        cls,
        maze: MazeLike,
        route: Route | ArrayLike | None = None,
        field: ArrayLike | None = None,
        scale: int | None = None,
        labels: str | None = None,
        title: str | None = None,
        *,
        background: "Background | None" = None,
        centre: bool = False,
        moves: Moves | None = None,
        inflated: WallBytes | None = None,
    ) -> "Scene":
        maze = as_maze(maze)
        if labels is not None and not (isinstance(labels, str) and labels in LABELS):
            raise MazeError(f"labels must be {', '.join(map(repr, LABELS))} or None, not {labels!r}")
        scale = None if scale is None else whole_number(scale, "scale", 1)
        route = checked_route(route, maze.shape)
        start, goal = (maze.start, maze.goal) if route is None else (route[0], route[-1])
        copy, farthest = (None, 0.0) if field is None else copied_field(field, maze.shape)
        pixels = None if background is None else background_pixels(background, maze.shape, scale)
        centred = centre_line(maze, paint.trace(route.cells)) if flag(centre, "centre") and route else None
        shown = maze._bytes, start, goal, route, copy, farthest, scale, labels, title
        return cls(*shown, maze.costs, pixels, centred, moves, inflated)

    @property
    def shape(self) -> tuple[int, int]:
        rows, cols = self.walls.shape
        return rows, cols

    def line(self) -> Line:
        """The points between which the route is drawn straight. Empty without a route."""
        if self.route is None:
            return np.empty((0, 2), np.int32)
        return self.route.turns if self.centred is None else self.centred

    def cells(self) -> NDArray[np.int32]:
        """The cells along that line, each a neighbour of the last, for whatever draws cell by cell."""
        if self.route is None:
            return np.empty((0, 2), np.int32)
        # Just under a half, so that a line between two rows keeps to one of them.
        return paint.trace(self.route.cells if self.centred is None else (self.centred + 0.49).astype(np.int32))

    def with_field(self) -> "Scene":
        """This scene, given the distances from its start if it has no field. They take diagonals if the route does."""
        walls = self.walls if self.inflated is None else self.inflated
        if self.field is not None or self.start is None or walls[self.start]:
            return self
        slanted = self.route is not None and bool(np.diff(self.route.turns, axis=0).all(axis=1).any())
        field = distances(walls, self.start, costs=self.costs, moves=self.moves or Moves(diagonal=slanted))
        return replace(self, field=field, farthest=float(field.max()))

    def summary(self) -> str:
        size = f"{self.shape[0]} × {self.shape[1]} cells"
        if self.route is None:
            return size
        steps, cost = self.route.steps, self.route.cost
        return f"{size}, route of {steps:,} step{'s' * (steps != 1)}" + f", cost {cost:,.2f}" * (cost != steps)


def checked_route(given: Route | ArrayLike | None, shape: tuple[int, ...]) -> Route | None:
    """An array may end in padding, as a row of `Routes.cells()` does. If it is all padding, there is no route."""
    if isinstance(given, np.ndarray) and given.ndim == 2 and given.size and (given[-1] == -1).all():
        used = np.flatnonzero((given != -1).any(axis=1))
        given = given[: used[-1] + 1] if len(used) else None
    if given is None:
        return None
    route = given if isinstance(given, Route) else Route(given)
    size = " x ".join(map(str, shape))
    if route.cells.shape[1] != len(shape):
        raise MazeError(f"the route has cells of {route.cells.shape[1]} numbers, and the grid is {size}")
    for axis, length in enumerate(shape):
        if route.cells[:, axis].max() >= length:
            item = int((route.cells >= shape).any(axis=1).argmax())
            raise MazeError(f"cell {item} of the route, {route[item]}, is outside the {size} grid")
    return route


def copied_field(given: ArrayLike, shape: tuple[int, ...]) -> tuple[Field, float]:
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
    copy: NDArray[Any] = np.array(array, np.int32 if fits else np.float64, order="C")
    if not fits:
        copy[np.isinf(copy)] = -1
    if np.isnan(farthest := float(copy.max(initial=0))):
        cell = tuple(np.argwhere(np.isnan(copy))[0].tolist())
        raise MazeError(f"cell {cell} of the field is NaN; mark an unreached cell with -1")
    return copy, farthest
