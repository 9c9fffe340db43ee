# One search of a plain array, for the usual arguments, which then need no check in Python. On a small grid those checks
# take longer than the search. Anything else gives NotImplemented, and is left to the code that can name its fault.


def quick_route(maze, start, goal, /):
    """As `Searcher.route`."""
    cdef Search search
    cdef Grid grid
    if not read_walls(maze, &grid):
        return NotImplemented
    cdef Cell first = Cell(0, 0), last = Cell(grid.rows - 1, grid.cols - 1)
    start_search(&search, grid, 0)
    try:
        if not read_cell(&grid, start, &first) or not read_cell(&grid, goal, &last):
            return NotImplemented
        return route_between(&search, first, last)
    finally:
        close_search(&search)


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
