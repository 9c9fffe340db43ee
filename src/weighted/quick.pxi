# One search of plain arrays, for the usual arguments, which then need no check in Python. On a small grid those checks
# take longer than the search. Anything else gives NotImplemented, and is left to the code that can name its fault.

from libc.float cimport DBL_MAX

from core.grid cimport Cell, Grid
from weighted.terrain cimport highest_total


cdef enum:
    QUICK_CELLS = 1 << 21  # on a larger grid the checks do not show

cdef tuple STRAIGHT_LENGTHS = (1.0, 1.0), OCTILE_LENGTHS = (1.0, 1.0, 2 ** 0.5)


cdef Ground plain_ground(maze, const Grid *grid, costs, bint diagonal):
    """None unless kernels take the costs as they are, none is wrong, and every total is sure to fit."""
    cdef Grid shape
    if grid.rows * grid.cols > QUICK_CELLS:
        return None
    if costs is not None:
        if type(costs) is not ndarray or not read_grid(costs, &shape):
            return None
        dtype = costs.dtype
        if not (dtype is UINT8 or dtype is FLOAT32 or dtype is FLOAT64):
            return None
        if shape.rows != grid.rows or shape.cols != grid.cols:
            return None
        wrong, least, most, has_infinite = survey(costs, grid.walls, grid.rows * grid.cols)
        if wrong >= 0:
            return None
        costs = costs, None, least, most, has_infinite
    lengths = OCTILE_LENGTHS if diagonal else STRAIGHT_LENGTHS
    cdef Ground ground = Ground.__new__(Ground, maze, costs, lengths, "avoid", False, False)
    return ground if highest_total(&ground.terrain) < 1e290 else None


def quick_route(maze, start, goal, costs, bint diagonal, /):
    """As `Searcher.route`."""
    cdef Grid grid
    if not read_walls(maze, &grid):
        return NotImplemented
    cdef Cell first = Cell(0, 0), last = Cell(grid.rows - 1, grid.cols - 1)
    if not read_cell(&grid, start, &first) or not read_cell(&grid, goal, &last):
        return NotImplemented
    cdef Ground ground = plain_ground(maze, &grid, costs, diagonal)
    if ground is None or not ground.is_open(first) or not ground.is_open(last):
        return NotImplemented
    return (<Searcher> Searcher.__new__(Searcher, ground)).route_between(first, last)


def quick_field(maze, source, costs, bint diagonal, /):
    """The distances from one cell."""
    cdef Grid grid
    cdef Cell cell = Cell(0, 0)
    if not read_walls(maze, &grid) or not read_cell(&grid, source, &cell):
        return NotImplemented
    if costs is None and not (diagonal and find_open_square(&grid)):
        return NotImplemented  # the breadth-first search is quicker
    cdef Ground ground = plain_ground(maze, &grid, costs, diagonal)
    if ground is None or not ground.is_open(cell):
        return NotImplemented
    cdef Sources sources = Sources(&cell, NULL, 1)
    cdef Tiles tiles = (<Searcher> Searcher.__new__(Searcher, ground)).settle(sources, DBL_MAX, 1)
    cdef bint is_whole = ground.terrain.cost_size == 1 and not diagonal  # and so under 255 * QUICK_CELLS
    field = ground.new_field(INT32 if is_whole and tiles is not None else FLOAT64)
    if tiles is not None:
        tiles.write(field)
        return field
    (<Dijkstra> Dijkstra(ground)).fill(sources, DBL_MAX, field, None)
    return field.astype(INT32) if is_whole else field
