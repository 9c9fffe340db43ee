# A grid of one row or one column needs no search: a distance is a count along the line from a source.

from libc.stdint cimport int32_t, uint32_t

from core.interrupt cimport WorkCounter, poll_interrupt
from core.grid cimport Cell, Grid, fill_unreached


cdef inline bint is_line(const Grid *grid) noexcept nogil:
    return grid.rows == 1 or grid.cols == 1


cdef inline int count_along(
    const Grid *grid, Py_ssize_t at, Py_ssize_t way, uint32_t limit, int32_t *field, WorkCounter *counter
) except -1 nogil:
    """Count on from a source, until a wall, the limit, or a cell that is as near to another source."""
    cdef Py_ssize_t size = grid.rows * grid.cols
    cdef uint32_t steps = 1
    at += way
    while 0 <= at < size and not grid.walls[at] and steps <= limit and steps < <uint32_t> field[at]:
        field[at] = steps
        at, steps = at + way, steps + 1
        if not steps & 0xFFFF:
            poll_interrupt(counter, 0x10000)
    return poll_interrupt(counter, steps & 0xFFFF)


cdef inline int line_field(
    const Grid *grid, const Cell *sources, Py_ssize_t count, int32_t limit, int32_t *field, WorkCounter *counter
) except -1 nogil:
    """All sources are marked first, so no count passes one, and no cell is written more than twice."""
    cdef Py_ssize_t i
    fill_unreached(field, grid.rows * grid.cols, counter)
    for i in range(count):
        field[sources[i].row + sources[i].col] = 0
        poll_interrupt(counter, 1)
    for i in range(count):
        count_along(grid, sources[i].row + sources[i].col, 1, limit, field, counter)
        count_along(grid, sources[i].row + sources[i].col, -1, limit, field, counter)
    return 0
