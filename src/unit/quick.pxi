# One search of a plain array, for the usual arguments, which then need no check in Python. On a small grid those checks
# take longer than the search. Anything else gives NotImplemented, and is left to the code that can name its fault.

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from core.interrupt cimport WorkCounter
from core.window cimport Box, fit_window
from unit.beeline cimport beeline


cdef enum:
    FIRST_MARGIN = 10  # with which most routes of ten steps are proved at once


cdef route_in(Grid grid, Cell first, Cell last):
    cdef Search search
    start_search(&search, grid, 0)
    try:
        return route_between(&search, first, last)
    finally:
        close_search(&search)


cdef route_in_window(const Grid *grid, const Box *box, Cell first, Cell last):
    """None unless it is shorter than any route that leaves the window."""
    cdef int32_t top = <int32_t> box.low[0], left = <int32_t> box.low[1]
    cdef Py_ssize_t rows = box.high[0] - top, cols = box.high[1] - left, i
    cdef uint8_t *walls = <uint8_t *> allocate(rows * cols)
    first, last = Cell(first.row - top, first.col - left), Cell(last.row - top, last.col - left)
    try:
        for i in range(rows):
            memcpy(walls + i * cols, grid.walls + (top + i) * grid.cols + left, cols)
        walls[first.row * cols + first.col] = walls[last.row * cols + last.col] = 0  # whatever another thread does
        route = route_in(Grid(walls, rows, cols), first, last)
    finally:
        release(walls)
    if route is None or len(route) > box.way_out:
        return None
    cdef Cell *cells = <Cell *> data_of(route)
    for i in range(len(route)):
        cells[i] = Cell(cells[i].row + top, cells[i].col + left)
    return route


def quick_route(maze, start, goal, /):
    """As `Searcher.route`. A short one reads only the ground near it."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef Grid grid
    cdef Box box
    if not read_walls(maze, &grid):
        return NotImplemented
    cdef Cell first = Cell(0, 0), last = Cell(grid.rows - 1, grid.cols - 1)
    cdef int64_t[2] shape = [grid.rows, grid.cols]
    cdef int64_t margin = FIRST_MARGIN
    if not read_cell(&grid, start, &first) or not read_cell(&grid, goal, &last):
        return NotImplemented
    while fit_window(&box, 2, shape, <int32_t *> &first, <int32_t *> &last, margin, False):
        if margin == FIRST_MARGIN and beeline(&grid, first, last, NULL, &counter) != GAVE_UP:
            break
        if (route := route_in_window(&grid, &box, first, last)) is not None:
            return route
        margin *= 3
    return route_in(grid, first, last)


def quick_field(maze, source, /):
    """The distances from one cell."""
    cdef Search search
    cdef Grid grid
    cdef Cell cell = Cell(0, 0)
    cdef int32_t *values
    if not read_walls(maze, &grid):
        return NotImplemented
    start_search(&search, grid, 0)
    try:
        if not read_cell(&grid, source, &cell):
            return NotImplemented
        field = new_array(grid.rows, grid.cols, &values)
        with nogil:
            search_field(&search, &cell, 1, NO_LIMIT, values, 1)
        return field
    finally:
        close_search(&search)
