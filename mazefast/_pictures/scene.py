"""What a picture shows, checked once and safe from later changes to the caller's arrays."""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._base.advice import option
from .._base.arrays import numeric_array
from .._base.checks import flag, whole_number
from .._base.errors import MazeError
from .._base.types import Cell, WallBytes
from .._native import core, paint
from .._search.single import distances
from .._values.maze import Maze, MazeLike, as_maze
from .._values.moves import Moves, checked_moves
from .._values.route import Route, rules_of
from .background import Background, background_pixels
from .centre_line import centre_line
from .hexagons import Hexagons

LABELS = ("cells", "xy", "steps")
_JUMPING_RULES = "wrap", "links"
_UNCENTRED_RULES = *_JUMPING_RULES, "turn_cost", "costs by direction"  # which a line beside the route would break
_GUESSABLE_RULES = {"costs", "costs by direction", "hexagonal", "allow_zero"}  # all else needs the search's `Moves`

Field: TypeAlias = NDArray[np.int32] | NDArray[np.float64]
Line: TypeAlias = NDArray[np.int32] | NDArray[np.float64]  # (n, 2) points, whole at the centre of a square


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
    hexagonal: str | None = None  # the layout
    step_costs: dict[Cell, Any] | None = None  # by direction, in place of `costs`: they are searched, and not shown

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
        moves = None if moves is None else checked_moves(False, moves)
        has_cost, route = isinstance(route, Route), checked_route(route, maze.shape, moves)
        start, goal = (maze.start, maze.goal) if route is None else (route[0], route[-1])
        copy, farthest = (None, 0.0) if field is None else copied_field(field, maze.shape)
        hexagonal, centre = _layout(maze, route, moves), flag(centre, "centre")
        for name, value in {"labels": labels, "background": background, "centre": centre}.items():
            if hexagonal and value is not None and value is not False:
                raise MazeError(f"the picture of hexagons takes no {name}")
        if route and not has_cost and (hexagonal or len(jumps_of(route))):  # so its length among squares means nothing
            route = Route._adopt(route.cells, route.steps, route._rules)
        pixels = None if background is None else background_pixels(background, maze.shape, scale)
        costs, step_costs = (None, maze.costs) if isinstance(maze.costs, dict) else (maze.costs, None)
        shown = maze._bytes, start, goal, route, copy, farthest, scale, labels, title
        scene = cls(*shown, costs, pixels, None, moves, inflated, hexagonal, step_costs)
        if not (centre and route):
            return scene
        rules = {*rules_of(route), *rules_of(moves), *["costs by direction"] * bool(step_costs)}
        for name in filter(rules.__contains__, _UNCENTRED_RULES):
            raise MazeError(f"a line down the middle cannot honour {name}; leave out {option('centre', True)}")
        return replace(scene, centred=centre_line(maze, paint.trace(route.cells)))

    @property
    def shape(self) -> tuple[int, int]:
        rows, cols = self.walls.shape
        return rows, cols

    @property
    def hexagons(self) -> Hexagons | None:
        return Hexagons(self.hexagonal, self.shape) if self.hexagonal else None

    @property
    def size(self) -> tuple[float, float]:
        """The height and the width of the picture, where neighbouring centres are 1 apart."""
        return self.hexagons.size() if self.hexagons else self.shape

    def points(self, cells: ArrayLike) -> Line:
        """Where some cells are drawn."""
        array = np.asarray(cells, np.int32).reshape(-1, 2)
        return self.hexagons.centres(array) - 0.5 if self.hexagons else array

    def jumps(self) -> NDArray[np.intp]:
        return np.empty(0, np.intp) if self.route is None else jumps_of(self.route)

    def lines(self) -> list[Line]:
        """The route's stretches between its jumps, each as the points between which it is drawn straight."""
        if self.route is None:
            return []
        if self.centred is not None:
            return [self.centred]
        stretches = np.split(self.route.cells, self.jumps() + 1)
        return [self.points(cells if self.hexagonal else core.turns(cells)) for cells in stretches]

    def rings(self) -> Line:
        """The points at which the route leaves by a jump, or arrives by one."""
        return self.points([] if self.route is None else self.route.cells[self.jumps()[:, None] + (0, 1)])

    def cells(self) -> NDArray[np.int32]:
        """The cells along those lines, for whatever draws cell by cell. But for a jump, each adjoins the last."""
        if self.route is None:
            return np.empty((0, 2), np.int32)
        if len(self.jumps()):
            return self.route.cells
        # Just under a half, so that a line between two rows keeps to one of them.
        return paint.trace(self.route.cells if self.centred is None else (self.centred + 0.49).astype(np.int32))

    def with_field(self) -> "Scene":
        """This scene, given the distances from its start if it has no field and the search can be told."""
        walls = self.walls if self.inflated is None else self.inflated
        if self.field is not None or self.start is None or walls[self.start] or not (moves := self._known_moves()):
            return self
        field = distances(walls, self.start, costs=self.step_costs or self.costs, moves=moves)
        return replace(self, field=field, farthest=float(field.max()))

    def _known_moves(self) -> Moves | None:
        """Those of the search, unless it had costs or rules that the scene lacks."""
        rules = rules_of(self.route)
        held = {"costs=": None, "costs": self.costs, "costs by direction": self.step_costs}
        if any(name in rules and costs is None for name, costs in held.items()):
            return None
        if self.moves or rules.keys() - _GUESSABLE_RULES:
            return self.moves
        if self.step_costs:
            slanted = len(self.step_costs) > 4
        else:
            slanted = self.route is not None and bool(np.diff(self.route.turns, axis=0).all(axis=1).any())
        guess = Moves(diagonal=slanted and not self.hexagonal, hexagonal=self.hexagonal, allow_zero=True)
        return None if self.step_costs and self.step_costs.keys() != guess._lengths().keys() else guess

    def summary(self) -> str:
        size = f"{self.shape[0]} × {self.shape[1]} cells"
        if self.route is None:
            return size
        steps, cost = self.route.steps, self.route.cost
        return f"{size}, route of {steps:,} step{'s' * (steps != 1)}" + f", cost {cost:,.2f}" * (cost != steps)


def _layout(maze: Maze, route: Route | None, moves: Moves | None) -> str | None:
    """That of the hexagons, as the maze's file, the route or the moves tell it. None is squares."""
    told = {"the map has": maze._hexagonal, "the route was found with": rules_of(route).get("hexagonal")}
    told = {who: layout for who, layout in told.items() if layout} | ({"moves has": moves.hexagonal} if moves else {})
    if len(set(told.values())) > 1:
        raise MazeError(", and ".join(f"{who} hexagonal={layout!r}" for who, layout in told.items()))
    return next(iter(told.values()), None)


def jumps_of(route: Route) -> NDArray[np.intp]:
    """The numbers of the steps that take a link or a joined edge, and so are not drawn."""
    if rules_of(route).keys().isdisjoint(_JUMPING_RULES):
        return np.empty(0, np.intp)
    return np.flatnonzero(np.abs(np.diff(route.cells, axis=0)).max(axis=1) > 1)


def checked_route(given: Route | ArrayLike | None, shape: tuple[int, ...], moves: Moves | None) -> Route | None:
    """An array may end in padding, as a row of `Routes.cells()` does. If it is all padding, there is no route.

    The route learns from the `moves` whether its long steps are jumps.
    """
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
    if more := [name for name in _JUMPING_RULES if name in rules_of(moves) and name not in rules_of(route)]:
        return Route._adopt(route.cells, route.cost, (*route._rules, *more))
    return route


def copied_field(given: ArrayLike, shape: tuple[int, ...]) -> tuple[Field, float]:
    """A field of any number type as int32 or float64, with infinity as unreached; and its largest distance."""
    array = numeric_array(given, "a field")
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
