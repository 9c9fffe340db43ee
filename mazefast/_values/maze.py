"""`Maze` and `Volume`, and the reading of any `maze` argument."""

from __future__ import annotations

import copy
from typing import Any, TypeAlias, overload

from numpy.typing import ArrayLike, NDArray

from .._base.cells import cells_inside, is_one_cell
from .._base.checks import wall_bytes
from .._base.errors import MazeError
from .._base.types import Cell, WallBytes
from .costs import CostsLike
from .frame import Frame, cells_at, checked_frame, points_at
from .grid import Endpoint, Grid
from .inflation import Inflation
from .moves import Moves
from .unsettled import Doubt, Unsettled


class Maze(Grid[Cell]):
    """A grid of walls with an optional start, goal, costs and frame.

    It never changes, so it is checked once, and searches reuse what they prepare. It compares by value, hashes and
    pickles.

    Parameters
    ----------
    walls : array_like or Maze, optional
        A 2-D grid, which is copied. A cell that is non-zero, True or masked is a wall. A Maze also supplies every
        other argument that is left out. With none, the only walls are those of `costs`.
    start, goal : (row, col) or None, optional
        The default endpoints of a search. One that is left out is its corner, top left or bottom right, if that cell
        is open. None means that the maze has no such endpoint.
    costs : array_like or dict, optional
        The cost of entering each cell, above 0. A cell whose cost is inf or masked counts as a wall. Or costs by
        direction, as in `solve`.
    allow_zero : bool, optional
        Hold costs of 0 too, for searches with ``Moves(allow_zero=True)``.
    frame : Frame, optional
        Where the grid lies in the world.

    Raises
    ------
    MazeError
        If `walls` or `costs` is no grid of numbers, or an open cell's cost is not above 0.
    EndpointError
        If an endpoint is outside the grid or on a wall.

    Examples
    --------
    >>> maze = Maze([[0, 1, 0],
    ...              [0, 0, 0]])
    >>> maze.shape, maze.start, maze.goal
    ((2, 3), (0, 0), (1, 2))
    """

    __module__ = "mazefast"
    __slots__ = ("_frame", "_hexagonal", "_inflation", "_notes", "_unsettled")

    _DIMENSIONS = 2

    _frame: Frame | None
    _inflation: Inflation | None
    _notes: tuple[str, ...]
    _hexagonal: str | None  # the layout of hexagons that its file declares
    _unsettled: Unsettled | None  # what its file left open

    def __init__(
        self,
        walls: MazeLike | None = None,
        start: Endpoint = ...,
        goal: Endpoint = ...,
        *,
        costs: CostsLike | None = None,
        allow_zero: bool = False,
        frame: Frame | None = None,
    ):
        super().__init__(walls, start, goal, costs, allow_zero)
        self._frame = checked_frame(frame, self.shape[0])
        if isinstance(walls, Maze):
            self._frame, self._inflation, self._notes = frame or walls.frame, walls._inflation, walls.notes
            self._hexagonal, self._unsettled = walls._hexagonal, walls._unsettled
            if self._unsettled and goal is not ...:
                self._unsettled = self._unsettled._replace(goals=())

    def _fill(
        self, walls: NDArray[Any], start: Endpoint, goal: Endpoint, costs: CostsLike | None, allow_zero: bool = True
    ) -> None:
        Grid._fill(self, walls, start, goal, costs, allow_zero)
        self._frame, self._inflation, self._notes = None, None, ()
        self._hexagonal = self._unsettled = None

    def _check_moves(self, moves: Moves) -> None:
        if self._unsettled and self._unsettled.doubts:  # only `solve` can tell that its answer does not rely on them
            raise copy.copy(self._unsettled.doubts[0].error)
        if self._hexagonal and moves._arguments().get("hexagonal") != self._hexagonal:
            raise MazeError(
                f"the map's cells are hexagons; search it with `moves=Moves(hexagonal={self._hexagonal!r})`"
            )
        if self._inflation:
            self._inflation.check_moves(moves)

    @property
    def frame(self) -> Frame | None:
        """Where the grid lies in the world, or None."""
        return self._frame

    @property
    def notes(self) -> tuple[str, ...]:
        """What `load` inferred in reading the file, a sentence each. They are no part of equality."""
        return self._notes

    @overload
    def to_world(self, cells: Cell) -> tuple[float, float]: ...
    @overload
    def to_world(self, cells: ArrayLike) -> Any: ...
    def to_world(self, cells: ArrayLike) -> Any:
        """The place in the world of each cell's centre.

        Parameters
        ----------
        cells : (row, col), array_like or Route
            One cell, or n of them.

        Returns
        -------
        (x, y) or ndarray
            One point for one cell, and otherwise an (n, 2) float64 array.

        Raises
        ------
        MazeError
            If the maze has no frame, or a cell is outside the grid.

        Examples
        --------
        >>> Maze([[0, 0], [0, 0]], frame=Frame(0.5, (10, 20, 0))).to_world((0, 1))
        (10.75, 20.75)
        """
        points = points_at(self._needed_frame(), self.shape, cells_inside(cells, self.shape, "cell"))
        return tuple(points[0].tolist()) if is_one_cell(cells) else points

    @overload
    def to_cell(self, points: tuple[float, float]) -> Cell: ...
    @overload
    def to_cell(self, points: ArrayLike) -> Any: ...
    def to_cell(self, points: ArrayLike) -> Any:
        """The cell that holds each point of the world.

        Parameters
        ----------
        points : (x, y) or array_like
            One point, or n of them.

        Returns
        -------
        (row, col) or ndarray
            One cell for one point, and otherwise an (n, 2) int32 array.

        Raises
        ------
        MazeError
            If the maze has no frame, or a point is off the map.

        Examples
        --------
        >>> Maze([[0, 0], [0, 0]], frame=Frame(0.5, (10, 20, 0))).to_cell((10.6, 20.9))
        (0, 1)
        """
        cells = cells_at(self._needed_frame(), self.shape, points)
        return tuple(cells[0].tolist()) if is_one_cell(points) else cells

    def _needed_frame(self) -> Frame:
        if self._frame is None:
            raise MazeError("the maze has no frame; load a ROS map's YAML or a GeoTIFF, or give Maze a frame=")
        return self._frame

    def _identity(self) -> tuple[Any, ...]:
        return *super()._identity(), self._frame, self._inflation, self._hexagonal

    def _extras(self) -> dict[str, Any]:
        extras = super()._extras() | {name: value for name in ("frame", "notes") if (value := getattr(self, name))}
        if self._inflation:
            extras |= {"real_walls": self._inflation.walls(), "radius": self._inflation.radius}
        if self._hexagonal:
            extras["hexagonal"] = self._hexagonal
        if self._unsettled and self._unsettled.doubts:
            extras["doubts"] = list(map(tuple, self._unsettled.doubts))
        return extras

    def __setstate__(self, extras: dict[str, Any]) -> None:
        super().__setstate__(extras)
        self._frame, self._notes = extras.get("frame"), extras.get("notes", ())
        self._hexagonal = extras.get("hexagonal")
        if "doubts" in extras:
            self._unsettled = Unsettled(tuple(Doubt(*doubt) for doubt in extras["doubts"]))
        if "radius" in extras:
            self._inflation = Inflation.stored(extras["real_walls"], extras["radius"], self._bare)

    def __repr__(self) -> str:
        plain = super().__repr__()
        return f"{plain[:-1]}, inflated by {self._inflation.radius:g}>" if self._inflation else plain


class Volume(Grid[tuple[int, int, int]]):
    """A maze in three dimensions. A cell is three numbers, in the order of the array's own axes.

    Parameters
    ----------
    walls : array_like or Volume, optional
        A 3-D grid, which is copied. A cell that is non-zero, True or masked is a wall. A Volume also supplies every
        other argument that is left out. With none, the only walls are those of `costs`.
    start, goal : (layer, row, col) or None, optional
        The default endpoints of a search. One that is left out is the first or the last cell, if that is open.
    costs : array_like or dict, optional
        The cost of entering each cell, above 0. A cell whose cost is inf or masked counts as a wall. Or costs by
        direction, as in `solve`.
    allow_zero : bool, optional
        Hold costs of 0 too, for searches with ``Moves(allow_zero=True)``.

    Raises
    ------
    MazeError
        If `walls` or `costs` is no grid of numbers, or an open cell's cost is not above 0.
    EndpointError
        If an endpoint is outside the grid or on a wall.

    Examples
    --------
    >>> Volume(np.zeros((2, 3, 4)))
    <Volume 2 x 3 x 4, start=(0, 0, 0), goal=(1, 2, 3)>
    """

    __module__ = "mazefast"
    __slots__ = ()

    _DIMENSIONS = 3

    def __init__(
        self,
        walls: Volume | ArrayLike | None = None,
        start: Endpoint = ...,
        goal: Endpoint = ...,
        *,
        costs: CostsLike | None = None,
        allow_zero: bool = False,
    ):
        super().__init__(walls, start, goal, costs, allow_zero)


MazeLike: TypeAlias = Maze | ArrayLike
GridLike: TypeAlias = Maze | Volume | ArrayLike


def walls_of(maze: MazeLike) -> WallBytes:
    """The grid of a `maze` argument that must be 2-D, in the form that kernels take."""
    if isinstance(maze, Maze):
        return maze._bytes
    refuse_volume(maze)
    return wall_bytes(maze)


def squares_of(maze: MazeLike, call: str) -> WallBytes:
    """As `walls_of`, for a call that measures in the plane."""
    if isinstance(maze, Maze) and maze._hexagonal:
        raise MazeError(f"{call} measures among squares, and the map has hexagonal={maze._hexagonal!r}")
    return walls_of(maze)


def refuse_volume(maze: object) -> None:
    if isinstance(maze, Volume):
        raise MazeError("this call takes a 2-D maze, and not a Volume; search that with solve, distances or flow")


def any_walls_of(maze: GridLike) -> WallBytes:
    """As `walls_of`, for a call that also takes a Volume."""
    return maze._bytes if isinstance(maze, Grid) else wall_bytes(maze)


def as_maze(maze: MazeLike) -> Maze:
    return maze if isinstance(maze, Maze) else Maze(walls_of(maze))
