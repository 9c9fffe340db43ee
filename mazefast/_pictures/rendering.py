"""`render`."""

from __future__ import annotations

from numpy.typing import ArrayLike

from .._values.maze import GridLike, Volume
from .._values.moves import Moves
from .._values.route import Route
from .background import Background
from .picture import Picture
from .scene import Scene


def render(
    maze: GridLike,
    route: Route | ArrayLike | None = None,
    *,
    field: ArrayLike | None = None,
    scale: int | None = None,
    labels: str | None = None,
    background: Background | None = None,
    centre: bool = False,
    moves: Moves | None = None,
) -> Picture:
    """A picture of a maze, with a route and a heat map if they are given.

    Parameters
    ----------
    maze : Maze, Volume or 2-D array_like
        The costs of its cells, if it has any, shade the floor. A Volume is drawn as layers or projections, and takes no
        `labels`, `background` or `centre`.
    route : Route or array_like, optional
        Cells or waypoints, which are joined by straight lines. Its ends are marked in place of the maze's own.
        An array may be padded with -1, as a row of `Routes.cells()` is.
    field : array_like, optional
        Numbers in the maze's shape, such as `distances` gives, to show as heat. Negative or infinite is unreached.
    scale : int, optional
        The side of a cell in pixels. By default a small maze fills a screen, and a background keeps its size.
    labels : {"cells", "xy", "steps"}, optional
        Makes the HTML a table, whose cells show row,col or col,row or their distance.
    background : path or PIL.Image.Image, optional
        A picture to draw on, in place of the walls and the floor. It has one pixel for each cell, or `scale` each way.
        It is turned by its EXIF tag and laid over white, as by `load`. The table and the text do not show it.
    centre : bool, optional
        Draw the route down the middle of its corridors. One that crosses a wall or cuts a corner is drawn as it is.
        Not with links, joined edges, a cost for turning or costs by direction.
    moves : Moves, optional
        Those of the search, which the viewer and the GIF then play. Hexagons are drawn as hexagons, and take no
        `labels`, `background` or `centre`. A step by a link or a joined edge is a ring at either end, and no line.
        A `Route` tells both of these by itself. No search is played if the route had costs that the maze does not hold,
        or rules that only `moves` could tell.

    Returns
    -------
    Picture
        Which draws when it is asked for a kind.

    Raises
    ------
    MazeError
        If the route leaves the grid, or the field or the background has another shape than the maze.

    Examples
    --------
    >>> maze = Maze([[0, 1, 1],
    ...              [0, 0, 1]], goal=(1, 1))
    >>> picture = render(maze, solve(maze), scale=10)
    >>> print(picture.text())
    S ████
    ╰─G ██
    >>> picture.image().size
    (30, 20)
    """
    if isinstance(maze, Volume):
        from .volume_picture import VolumePicture

        return VolumePicture(
            maze, route, field, scale, moves=moves, labels=labels, background=background, centre=centre
        )
    return Picture(Scene.of(maze, route, field, scale, labels, background=background, centre=centre, moves=moves))


render.__module__ = "mazefast"  # by which name a pickled Picture calls it
