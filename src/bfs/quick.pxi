# One search of a plain array, for the usual arguments, which then need no check in Python. On a small grid those checks
# take longer than the search. Anything else gives NotImplemented, and is left to the code that can name its fault.


cdef bint view_walls(maze, Py_buffer *view, Grid *grid) except -1:
    """If `maze` is a grid that kernels take as it is, get its buffer, which the caller must release."""
    if type(maze) is not ndarray:
        return False
    dtype = maze.dtype
    if dtype is not UINT8 and dtype is not BOOL:
        return False
    PyObject_GetBuffer(maze, view, PyBUF_STRIDES)
    if view.ndim == 2 and 0 < view.len <= NO_LIMIT and PyBuffer_IsContiguous(view, b"C"):
        grid[0] = Grid(<const uint8_t *> view.buf, view.shape[0], view.shape[1])
        return True
    PyBuffer_Release(view)
    return False


cdef bint read_cell(const Grid *grid, given, Cell *cell) except -1:
    """Whether `given` is a tuple of two ints on open ground. None leaves `cell` as it is."""
    cdef int overflow
    if given is not None:
        if type(given) is not tuple or len(<tuple> given) != 2:
            return False
        row, col = <tuple> given
        if type(row) is not int or type(col) is not int:
            return False
        cell.row = min(max(PyLong_AsLongLongAndOverflow(row, &overflow), -1), NO_LIMIT)  # -1 if it overflows
        cell.col = min(max(PyLong_AsLongLongAndOverflow(col, &overflow), -1), NO_LIMIT)
    return is_open(grid, cell[0])


def quick_route(maze, start, goal, /):
    """As `Searcher.route`."""
    cdef Py_buffer walls
    cdef Search search
    cdef Grid grid
    if not view_walls(maze, &walls, &grid):
        return NotImplemented
    cdef Cell first = Cell(0, 0), last = Cell(grid.rows - 1, grid.cols - 1)
    start_search(&search, grid, forced)
    try:
        if not read_cell(&grid, start, &first) or not read_cell(&grid, goal, &last):
            return NotImplemented
        return route_between(&search, first, last)
    finally:
        close_search(&search)
        PyBuffer_Release(&walls)


def quick_field(maze, source, /):
    """The distances from one cell."""
    cdef Py_buffer walls
    cdef Search search
    cdef Grid grid
    cdef Cell cell = Cell(0, 0)
    cdef int32_t *values
    if not view_walls(maze, &walls, &grid):
        return NotImplemented
    start_search(&search, grid, forced)
    try:
        if not read_cell(&grid, source, &cell):
            return NotImplemented
        field = new_array(grid.rows, grid.cols, &values)
        with nogil:
            search_field(&search, &cell, 1, NO_LIMIT, values, 1)
        return field
    finally:
        close_search(&search)
        PyBuffer_Release(&walls)
