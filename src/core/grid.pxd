# The terms that the plain search's kernels share.

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from interrupt cimport WORK_BUDGET, Pace, spend


ctypedef struct Grid:
    const uint8_t *walls  # row-major, non-zero on a wall
    Py_ssize_t rows
    Py_ssize_t cols

ctypedef struct Cell:
    int32_t row
    int32_t col

# In the order of the tie rule. `direction ^ 2` is the opposite one.
cdef enum:
    UP = 0
    LEFT = 1
    DOWN = 2
    RIGHT = 3

cdef enum:
    NO_ROUTE = -1
    FAILED = -2  # an exception is set
    GAVE_UP = -3  # the kernel ran through its allowance, and another should take over
    NO_LIMIT = 0x7FFFFFFF


cdef inline int row_change(int direction) noexcept nogil:
    return (direction - 1) & ((direction & 1) - 1)


cdef inline int col_change(int direction) noexcept nogil:
    return (direction - 2) & -(direction & 1)


cdef inline Cell moved(Cell cell, int direction) noexcept nogil:
    cell.row += row_change(direction)
    cell.col += col_change(direction)
    return cell


cdef inline bint is_inside(const Grid *grid, Cell cell) noexcept nogil:
    return 0 <= cell.row < grid.rows and 0 <= cell.col < grid.cols


cdef inline bint is_open(const Grid *grid, Cell cell) noexcept nogil:
    return is_inside(grid, cell) and not grid.walls[cell.row * grid.cols + cell.col]


cdef inline int fill_unreached(int32_t *field, Py_ssize_t count, Pace *pace) except -1 nogil:
    cdef Py_ssize_t done = 0, part
    while done < count:
        part = min(count - done, <Py_ssize_t> WORK_BUDGET)
        memset(field + done, 0xFF, part * sizeof(int32_t))
        spend(pace, part // 4)
        done += part
    return 0
