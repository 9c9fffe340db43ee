# Line of sight on a grid: the supercover of a segment, which is every cell whose closed square the segment touches.
#
#     a x . . .       From the centre of a to the centre of b. The segment meets its i-th line between columns at
#     . x x x .       t = (2i + 1) / 2C and its j-th line between rows at t = (2j + 1) / 2R, where C and R are the
#     . . . x b       columns and rows that it spans. So the sign of (2j + 1) C - (2i + 1) R says which comes first.
#
# This is the traversal of Amanatides and Woo (1987) with that one integer as its state, so nothing is rounded. Zero
# means that the segment passes through a corner, and then the cells on both sides of it count.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from core.grid cimport Cell, Grid
from core.interrupt cimport WorkCounter, poll_interrupt


cdef enum:
    CELLS_BETWEEN_POLLS = 1 << 12

# Positive numbers of one type, floats too, sort as their bits do. So a cost is only ever read as an unsigned integer.
ctypedef struct Terrain:
    Grid grid
    const void *costs
    int cost_size  # 1, 4 or 8 bytes, and 0 without costs
    WorkCounter counter


cdef inline Py_ssize_t flat_index(const Terrain *terrain, Cell cell) noexcept nogil:
    return cell.row * terrain.grid.cols + cell.col


cdef inline uint64_t cost_bits(const Terrain *terrain, Py_ssize_t at) noexcept nogil:
    if terrain.cost_size == 1:
        return (<const uint8_t *> terrain.costs)[at]
    if terrain.cost_size == 4:
        return (<const uint32_t *> terrain.costs)[at]
    return (<const uint64_t *> terrain.costs)[at]


cdef inline bint blocks_sight(const Terrain *terrain, Py_ssize_t at, uint64_t dearest) noexcept nogil:
    return terrain.grid.walls[at] or (dearest and cost_bits(terrain, at) > dearest)


cdef inline int sees(Terrain *terrain, Cell a, Cell b, uint64_t dearest) except -1 nogil:
    """Whether the segment touches no wall, nor a cell that costs more than `dearest`, unless that is 0."""
    cdef int64_t rows = b.row - a.row, cols = b.col - a.col
    cdef Py_ssize_t row_step = terrain.grid.cols if rows > 0 else -terrain.grid.cols, col_step = 1 if cols > 0 else -1
    cdef Py_ssize_t at = flat_index(terrain, a)
    rows, cols = max(rows, -rows), max(cols, -cols)
    cdef int64_t left, sideways, lead = cols - rows
    poll_interrupt(&terrain.counter, 8 + (rows + cols) % CELLS_BETWEEN_POLLS)
    for left in range(rows + cols, 0, -1):
        if blocks_sight(terrain, at, dearest) or (lead == 0 and blocks_sight(terrain, at + col_step, dearest)):
            return False
        sideways = -(lead > 0)
        at += row_step + (sideways & (col_step - row_step))
        lead += 2 * cols - (sideways & (2 * cols + 2 * rows))
        if left & (CELLS_BETWEEN_POLLS - 1) == 0:
            poll_interrupt(&terrain.counter, CELLS_BETWEEN_POLLS)
    return not blocks_sight(terrain, at, dearest)
