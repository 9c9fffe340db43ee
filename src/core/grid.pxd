# What every 2-D kernel shares: a grid, a cell, a direction, and the table of offsets.
#
#     4 0 7      0 to 3 are the straight directions, in the order of the tie rule, and 4 to 7 the diagonal ones.
#     1 . 3      `direction ^ 2` is the opposite one, and diagonal 4 + d lies between d and (d + 1) % 4.
#     5 2 6      A move is its direction in one byte, and a set of directions has the bits `1 << direction`.
#
# A step to any other cell is the byte JUMP, followed by that Cell. Pickled Routes hold these numbers, so they never
# change.

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy, memset

from core.interrupt cimport WORK_BUDGET, WorkCounter, poll_interrupt


ctypedef struct Grid:
    const uint8_t *walls  # row-major, non-zero on a wall
    Py_ssize_t rows
    Py_ssize_t cols

ctypedef struct Cell:
    int32_t row
    int32_t col

cdef enum:
    UP = 0
    LEFT = 1
    DOWN = 2
    RIGHT = 3
    UP_LEFT = 4
    DOWN_LEFT = 5
    DOWN_RIGHT = 6
    UP_RIGHT = 7
    JUMP = 8

cdef enum:
    NO_ROUTE = -1
    FAILED = -2  # an exception is set
    GAVE_UP = -3  # the kernel ran through its allowance, and another should take over
    NO_LIMIT = 0x7FFFFFFF


# The table of offsets: each change plus 1, in four bits a direction, the lowest for UP.
cdef enum:
    ROW_CHANGES = 0x02201210
    COL_CHANGES = 0x22002101


cdef inline int row_change(int direction) noexcept nogil:
    return (ROW_CHANGES >> 4 * direction & 3) - 1


cdef inline int col_change(int direction) noexcept nogil:
    return (COL_CHANGES >> 4 * direction & 3) - 1


cdef inline Py_ssize_t flat_offset(int direction, Py_ssize_t stride) noexcept nogil:
    """How far a step moves a flat index, where rows are `stride` apart."""
    return row_change(direction) * stride + col_change(direction)


cdef inline int direction_of(int rows, int cols) noexcept nogil:
    """The direction of a step to a neighbour, from its changes of row and column."""
    return 0x625301704ULL >> 4 * (3 * rows + cols + 4) & 7


cdef inline Cell moved(Cell cell, int direction) noexcept nogil:
    cell.row += row_change(direction)
    cell.col += col_change(direction)
    return cell


cdef inline const uint8_t *take_move(const uint8_t *moves, Cell *cell) noexcept nogil:
    """Returns the next move."""
    if moves[0] != JUMP:
        cell[0] = moved(cell[0], moves[0] & 7)
        return moves + 1
    memcpy(cell, moves + 1, sizeof(Cell))
    return moves + 1 + sizeof(Cell)


cdef inline bint is_inside(const Grid *grid, Cell cell) noexcept nogil:
    return 0 <= cell.row < grid.rows and 0 <= cell.col < grid.cols


cdef inline bint is_open(const Grid *grid, Cell cell) noexcept nogil:
    return is_inside(grid, cell) and not grid.walls[cell.row * grid.cols + cell.col]


cdef inline int fill_unreached(int32_t *field, Py_ssize_t count, WorkCounter *counter) except -1 nogil:
    cdef Py_ssize_t done = 0, part
    while done < count:
        part = min(count - done, <Py_ssize_t> WORK_BUDGET)
        memset(field + done, 0xFF, part * sizeof(int32_t))
        poll_interrupt(counter, part // 4)
        done += part
    return 0
