"""What the search flags ask of a maze: the same for `solve`, for `batch` and for `solve_files`."""

from typing import Any, NamedTuple

from .._base.advice import as_flags, option
from .._base.errors import EndpointError, MazeError
from .._base.types import AnyCell
from .._search.doubts import admitting
from .._search.endpoints import wanted_endpoints
from .._values.crs import shared_frame
from .._values.frame import Frame
from .._values.maze import Maze, Volume
from .._values.metres import Measure, cell_side, measure_of, not_square
from .._values.moves import STRAIGHT, Moves
from .._values.route import Route

Place = tuple[Any, ...]  # a cell, or with `world` a point

WRAPS: dict[str, bool | tuple[bool, ...]] = {"rows": (True, False), "cols": (False, True), "both": (True, True)}

_NOT_FOR = {"radius": ("corners", "hexagonal", "wrap", "links"), "smooth": ("hexagonal", "wrap", "links", "turn_cost")}
_WHY_NOT = {"radius": "the disc could clip a wall", "smooth": "straight legs cannot honour it"}
_HALF_A_CELL = 0.5  # a disc no larger fits in its own cell


class Posed(NamedTuple):
    """A query on one grid. An endpoint is None if neither gives it, and may yet be off the grid or on a wall."""

    shown: Maze | Volume  # with the query's costs
    searched: Maze | Volume  # the same, or with a radius inflated
    start: AnyCell | None
    goal: AnyCell | None


class Query(NamedTuple):
    start: Place | None = None
    goal: Place | None = None
    farthest: bool = False
    moves: Moves = STRAIGHT
    costs: Any = None
    radius: float = 0
    world: bool = False
    smooth: bool = False
    costs_name: str = ""  # of their file, for messages
    costs_frame: Frame | None = None

    @property
    def has_own_costs(self) -> bool:
        """Whether it makes a route's cost differ from its steps."""
        return self.moves != STRAIGHT or self.costs is not None or self.smooth

    def checked(self) -> "Query":
        """Refuses what would fail on any maze."""
        if 0 < self.radius <= _HALF_A_CELL and not self.world:
            raise MazeError(
                f"{option('radius', self.radius)} is in cells, and half a cell or less closes none; "
                f"for metres add {option('world', True)}"
            )
        for name, rules in _NOT_FOR.items():
            for rule in filter(self.moves._arguments().__contains__, rules if getattr(self, name) else ()):
                raise MazeError(f"{option(name)} cannot go with `moves=Moves({rule}=)`: {_WHY_NOT[name]}")
        return self

    def fitted(self, grid: Maze | Volume) -> "Query":
        """With the hexagons that the grid's file declares. In a volume, the rows and columns are the last two axes."""
        if isinstance(grid, Volume):
            moves, wrap = self.moves, self.moves.wrap
            return self._replace(moves=moves._but("wrap", (False, *wrap))) if isinstance(wrap, tuple) else self
        return self.among(grid._hexagonal)

    def among(self, layout: str | None) -> "Query":
        """With the layout of hexagons that a file declares, if it does."""
        if layout in (None, self.moves.hexagonal):
            return self
        try:
            if self.moves.hexagonal:
                raise MazeError(f"not as {self.moves.hexagonal}")
            return self._replace(moves=self.moves._but("hexagonal", layout)).checked()
        except MazeError as error:
            raise MazeError(f"the map's cells are hexagons, laid out as {layout}, and {error}") from None

    def posed(self, grid: Maze | Volume) -> Posed:
        if self.costs is not None:
            grid = self._with_costs(grid)
        if isinstance(grid, Volume):
            return Posed(grid, grid, self.start or grid.start, self.goal or grid.goal)
        start, goal, radius = self.start, self.goal, self.radius
        if self.world:
            radius = self._radius_in_cells(grid)
            start, goal = _cell_at(grid, start, "start"), _cell_at(grid, goal, "goal")
        searched = grid = admitting(grid, start, goal)
        if radius:
            from .._geometry.inflation import inflate

            searched = inflate(grid, radius)
        start, goal = wanted_endpoints(
            grid,
            start,
            goal,
            self.farthest,
            inflated=searched,
            radius=radius,
            in_world=self.world,
            moves=self.moves,
        )
        return Posed(grid, searched, start, goal)

    def measure(self, grid: Maze | Volume) -> Measure:
        """For a grid that has been posed."""
        return measure_of(self.moves, grid.frame if self.world and isinstance(grid, Maze) else None, grid.shape[0])

    def waypoints(self, searched: Maze | Volume, route: Route | None) -> Route | None:
        """None unless they are asked for."""
        if not self.smooth or route is None:
            return None
        from .._geometry.smoothing import smooth

        return smooth(searched, route)

    def json_keys(
        self, grid: Maze | Volume, route: Route | None, notes: tuple[str, ...], measure: Measure
    ) -> dict[str, Any]:
        """Those that follow the route in the JSON of a search. `route` has the cost that the search gave it."""
        keys: dict[str, Any] = {}
        if self.world and isinstance(grid, Maze):
            keys["world"] = route and (grid.to_world(route).round(9) + 0.0).tolist()  # without binary noise
            keys["world_cost"] = route and route.cost * measure.scale
        return keys | {"notes": list(map(as_flags, notes))}

    def _radius_in_cells(self, maze: Maze) -> float:
        if maze.frame is None:
            raise EndpointError(
                "--world needs the map's resolution and origin, and this file has none; "
                "a ROS map's YAML does, or a GeoTIFF"
            )
        if (size := cell_side(maze.frame)) is None:
            if self.radius or self.smooth:
                raise not_square(option("radius") if self.radius else option("smooth", True))
            return 0
        if 0 < (radius := self.radius / size) <= _HALF_A_CELL:
            raise MazeError(
                f"{option('radius', self.radius)} is no more than half of this map's cells of {size:g}, "
                "and so closes none; leave it out"
            )
        return radius

    def _with_costs(self, grid: Maze | Volume) -> Maze | Volume:
        """Without endpoints at first, as an infinite cost may cover one that the query replaces."""
        try:
            weighted = type(grid)(grid, None, None, costs=self.costs, allow_zero=self.moves.allow_zero)
            if isinstance(weighted, Maze):
                weighted._frame = shared_frame(weighted.frame, self.costs_frame, weighted.shape)
        except MazeError as error:
            raise MazeError(f"{self.costs_name}: {error}" if self.costs_name else str(error)) from None
        ends = {"start": grid.start, "goal": grid.goal}
        covered = {end: f"the cost of {at} is inf" for end, at in ends.items() if at and weighted._bytes.item(at)}
        weighted._missing = {**grid._missing, **covered}
        return weighted._with_endpoints(*(None if end in covered else at for end, at in ends.items()))


def _cell_at(maze: Maze, point: Place | None, name: str) -> AnyCell | None:
    try:
        return point and maze.to_cell((float(point[0]), float(point[1])))
    except EndpointError as error:
        raise EndpointError(f"--{name}: {error}") from None
