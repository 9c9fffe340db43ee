"""Which two cells to join, by the search flags and the maze's own endpoints."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from .._base.advice import option
from .._base.cells import cell_inside, open_cell
from .._base.errors import EndpointError
from .._base.types import Cell
from .._values.grid import Grid, lacking
from .._values.maze import Maze, MazeLike
from .._values.metres import cell_side
from .._values.moves import STRAIGHT, Moves
from .doubts import completed, without_doubts


def wanted_endpoints(
    maze: Maze,
    start: Cell | None,
    goal: Cell | None,
    farthest: bool,
    *,
    inflated: Maze | None = None,
    radius: float | None = None,
    in_world: bool = False,
    moves: Moves = STRAIGHT,
) -> tuple[Cell | None, Cell | None]:
    """The cells given, else far-apart ones if `farthest`, else the maze's own. They may yet be off the grid or walls.

    `inflated` is the maze inflated by `radius` cells. With that, or `in_world`, an endpoint that does not fit is an
    error that gives the nearest one that does, as a cell or a point of the world.
    """
    if not farthest:
        start, goal = completed(maze, start, goal, may_swap=True, moves=moves)
    inflated = inflated or maze
    is_placed = radius or in_world or _is_raster(maze)
    for name, cell in ("start", start), ("goal", goal):
        if cell and not in_world and _is_raster(maze) and _is_point(maze, cell):
            size = " x ".join(map(str, maze.shape))
            raise EndpointError(f"{name} {cell} is outside the {size} grid; for a point, add {option('world', True)}")
        if cell and is_placed and inflated._bytes.item(cell_inside(cell, maze.shape, name)):
            raise _misfit(maze, inflated, cell, name, radius or 0, in_world)
    if not farthest:
        return start, goal
    from . import regions

    if maze._unsettled and maze._unsettled.polarity and not (start or goal):
        raise EndpointError(maze._unsettled.polarity)
    walls = inflated._bytes
    if isinstance(inflated.costs, dict):  # which say what steps there are
        ground: MazeLike = without_doubts(inflated)
        moves = moves._but("turn_cost", 0)._but("heading", None)
    else:
        ground, moves = walls, Moves(hexagonal=moves.hexagonal, wrap=moves.wrap, links=moves.links)
    if start:
        return start, goal or regions.farthest_from(ground, open_cell(start, walls, "start"), moves)
    if goal:
        return regions.farthest_from(ground, open_cell(goal, walls, "goal"), moves), goal
    if radius and walls.view(bool).all():
        raise EndpointError(f"no place on the map fits a radius of {radius * _unit(maze, in_world)[0]:g}")
    return regions.farthest(ground, moves=moves)


def missing_endpoints(maze: Grid[Any], start: object, goal: object, *, in_world: bool = False) -> EndpointError:
    """The error for a search that lacks one endpoint or both. It says how to supply them."""
    names = [name for name, cell in (("start", start), ("goal", goal)) if cell is None]
    place, other = ("X,Y" if in_world else "R,C", ", or --farthest") if isinstance(maze, Maze) else ("L,R,C", "")
    return EndpointError(f"{lacking(maze, *names)}; give --start {place} and --goal {place}{other}")


def place_of(maze: Maze, cell: Cell, in_world: bool) -> tuple[float, float]:
    """A cell, or else its centre in the world, with just enough decimals to name it."""
    if not in_world or maze.frame is None:
        return cell
    a, b, _, d, e, _ = maze.frame.transform or (maze.frame.resolution, 0, 0, 0, math.inf, 0)
    decimals = 2 - math.floor(math.log10(min(math.hypot(a, d), math.hypot(b, e))))
    x, y = maze.to_world(cell)
    return round(x, decimals) + 0.0, round(y, decimals) + 0.0  # the sum makes -0.0 into 0.0


def _unit(maze: Maze, in_world: bool) -> tuple[float, str]:
    """The size of a cell in the user's unit, and the name of that."""
    side = cell_side(maze.frame) if in_world and maze.frame else None
    return (side, "m") if side else (1, "cells")


def _is_raster(maze: Maze) -> bool:
    return maze.frame is not None and maze.frame.transform is not None


def _is_point(maze: Maze, place: Cell) -> bool:
    """Whether it lies on the raster only if it is taken for x and y."""
    with suppress(EndpointError):
        maze.to_cell(place)
        return not all(0 <= at < length for at, length in zip(place, maze.shape, strict=True))
    return False


def _misfit(maze: Maze, inflated: Maze, cell: Cell, name: str, radius: float, in_world: bool) -> EndpointError:
    from .nearest_open import nearest_open

    size, unit = _unit(maze, in_world)
    if maze._bytes.item(cell):
        fault = "is on a wall" + " or no-data" * _is_raster(maze)
    else:
        gap = _gap_to_wall(maze, cell, radius) * size
        fault = f"is {gap:.4g} {unit} from a wall, too near for a radius of {radius * size:g}"
    try:
        advice = "the nearest place that fits is --{} {},{}".format(
            name, *place_of(maze, nearest_open(inflated, cell), in_world)
        )
    except EndpointError:
        advice = "no place on the map fits" if inflated._bytes.all() else "walls shut it off from any place that fits"
    return EndpointError(f"{name} {place_of(maze, cell, in_world)} {fault}; {advice}")


def _gap_to_wall(maze: Maze, cell: Cell, radius: float) -> float:
    """From a cell's centre to the nearest wall's square, which is known to be within `radius`."""
    reach = math.ceil(min(radius, max(maze.shape))) + 1
    top, left = (max(at - reach, 0) for at in cell)
    walls = np.argwhere(maze._bytes[top : cell[0] + reach, left : cell[1] + reach])
    gaps = (np.abs(walls - (cell[0] - top, cell[1] - left)) - 0.5).clip(0)
    return float(np.hypot(*gaps.T).min())
