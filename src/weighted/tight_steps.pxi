# The tight steps (descent.pxi) into every cell of a field, as a byte of directions a cell.
#
# The grid is read in strips, three rows at a time, as doubles with a NaN for each unreached cell and an infinite cost
# for each wall. One direction of one row is then a loop without a branch, which compilers vectorise.

from libc.math cimport INFINITY, NAN
from libc.stdint cimport int32_t, int64_t, uint8_t

from core.grid cimport Cell, col_change, row_change
from core.interrupt cimport WorkCounter, poll_interrupt
from weighted.terrain cimport AVOID, BOTH, ENTERED, TOUCH, Terrain, at_least, read_costs


cdef enum:
    STRIP = 256

ctypedef struct Field:
    const void *totals  # row-major, and -1 where unreached
    bint is_float  # float64, and otherwise int32
    Py_ssize_t cols

ctypedef struct StripRow:  # with one cell more at each end
    double totals[STRIP + 2]
    double costs[STRIP + 2]


cdef Field field_of(field) except *:
    return Field(data_of(field), field.itemsize == 8, field.shape[1])


cdef double field_total(const void *store, Cell cell) noexcept nogil:
    cdef const Field *field = <const Field *> store
    cdef Py_ssize_t at = cell.row * field.cols + cell.col
    cdef double total = (<const double *> field.totals)[at] if field.is_float else (<const int32_t *> field.totals)[at]
    return INFINITY if total < 0 else total


cdef void read_strip_row(
    const Terrain *terrain, const Field *field, Py_ssize_t row, Py_ssize_t left, Py_ssize_t width, StripRow *strip
) noexcept nogil:
    cdef Py_ssize_t skipped = left == 0, first = row * field.cols + left - 1 + skipped, i
    cdef Py_ssize_t count = min(left + width + 1, field.cols) - (left - 1 + skipped)
    cdef double *totals = strip.totals + skipped
    cdef double *costs = strip.costs + skipped
    cdef double least = terrain.least
    if not 0 <= row < terrain.grid.rows:
        for i in range(width + 2):
            strip.totals[i], strip.costs[i] = NAN, INFINITY
        return
    cdef const uint8_t *walls = terrain.grid.walls + first
    strip.totals[0] = strip.totals[width + 1] = NAN
    strip.costs[0] = strip.costs[width + 1] = INFINITY
    read_costs(terrain, first, count, costs)
    for i in range(count):
        costs[i] = at_least(costs[i], INFINITY if walls[i] else least)
    if field.is_float:
        for i in range(count):
            totals[i] = (<const double *> field.totals)[first + i]
    else:
        for i in range(count):
            totals[i] = (<const int32_t *> field.totals)[first + i]
    for i in range(count):
        totals[i] = NAN if totals[i] == -1 else totals[i]


cdef void add_tight_steps(
    const Terrain *terrain, StripRow **around, int direction, double slack, Py_ssize_t width, int64_t *tight
) noexcept nogil:
    """Set a direction's bit for each cell of the middle row whose neighbour that way has a tight step into it."""
    cdef StripRow *here = around[1]
    cdef StripRow *there = around[1 + row_change(direction)]
    cdef Py_ssize_t shift = 1 + col_change(direction), i
    cdef double *left_behind = &there.costs[shift]
    cdef const double *costs = &here.costs[1] if terrain.pays == ENTERED else left_behind
    cdef double means[STRIP]
    cdef double length = terrain.lengths[direction]
    cdef int64_t bit = 1 << direction
    if terrain.pays == BOTH:
        for i in range(width):
            means[i] = 0.5 * left_behind[i] + 0.5 * here.costs[i + 1]
        costs = means
    for i in range(width):
        tight[i] |= bit if there.totals[i + shift] + length * costs[i] <= here.totals[i + 1] * slack else 0
    if direction >= 4 and terrain.corners == AVOID:
        for i in range(width):
            tight[i] &= ~bit if max(here.costs[i + shift], there.costs[i + 1]) == INFINITY else -1
    elif direction >= 4 and terrain.corners == TOUCH:
        for i in range(width):
            tight[i] &= ~bit if min(here.costs[i + shift], there.costs[i + 1]) == INFINITY else -1


cdef tight_steps(const Terrain *terrain, const Field *field, double tolerance, Py_ssize_t margin):
    """A flat array of a byte a cell, with `margin` zeros at each end. A step within the `tolerance` counts as tight."""
    cdef Py_ssize_t rows = terrain.grid.rows, cols = terrain.grid.cols, left = 0, row, width, i
    cdef WorkCounter counter = WorkCounter(0)
    cdef StripRow strips[3]
    cdef StripRow *around[3]
    cdef int64_t tight[STRIP]
    cdef uint8_t *target
    cdef int direction
    array = np.zeros(rows * cols + 2 * margin, UINT8)
    cdef uint8_t[::1] masks = array
    with nogil:
        while left < cols:
            width = min(cols - left, <Py_ssize_t> STRIP)
            around[0], around[1], around[2] = &strips[0], &strips[1], &strips[2]
            read_strip_row(terrain, field, -1, left, width, around[1])
            read_strip_row(terrain, field, 0, left, width, around[2])
            for row in range(rows):
                around[0], around[1], around[2] = around[1], around[2], around[0]
                read_strip_row(terrain, field, row + 1, left, width, around[2])
                for i in range(width):
                    tight[i] = 0
                for direction in range(terrain.directions):
                    add_tight_steps(terrain, around, direction, 1 + tolerance, width, tight)
                target = &masks[margin + row * cols + left]
                for i in range(width):
                    target[i] = <uint8_t> tight[i]
                poll_interrupt(&counter, width + 16)
            left += width
    return array
