# The tight steps (walk.pxi) of every cell of a field, as a set of directions (legal_steps.pxi).
#
# A chunk and the lines round it are read as doubles, with a NaN for each unreached cell. One direction is then a loop
# without a branch, which compilers vectorise.

from libc.math cimport INFINITY, NAN
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from core.steps cimport (
    BOTH, CHANGES, ENTERED, Costs, Steps, Voxel, at_least, cell_at, index_of, length_from, mean_of, read_costs,
)
from simd.intrinsics cimport lowest_bit


ctypedef struct Field:
    const Steps *steps
    const void *totals  # C-contiguous, and negative or infinite where unreached
    bint is_float  # float64, and otherwise int32


cdef Field field_of(const Steps *steps, field) except *:
    return Field(steps, data_of(field), field.itemsize == 8)


cdef inline double total_at(const Field *field, Py_ssize_t at) noexcept nogil:
    cdef double total = (<const double *> field.totals)[at] if field.is_float else (<const int32_t *> field.totals)[at]
    return INFINITY if total < 0 else total


cdef double field_total(const void *field, Voxel cell) noexcept nogil:
    return total_at(<const Field *> field, index_of((<const Field *> field).steps, cell))


cdef void read_line(
    const Field *field, const Costs *stored, Py_ssize_t first, Py_ssize_t count, double *totals, double *costs
) noexcept nogil:
    """Either of the two, or NULL. Places off the grid get a NaN."""
    cdef Py_ssize_t begin = min(max(-first, 0), count), end = max(min(field.steps.size - first, count), begin), i
    cdef double least = field.steps.least
    for i in range(count if end - begin < count else 0):
        costs[i] = NAN
        if totals != NULL:
            totals[i] = NAN
    read_costs(stored, first + begin, end - begin, costs + begin)
    for i in range(begin, end):
        costs[i] = at_least(costs[i], least)
    if totals == NULL:
        return
    for i in range(begin, end if field.is_float else begin):
        totals[i] = (<const double *> field.totals)[first + i]
    for i in range(begin, begin if field.is_float else end):
        totals[i] = (<const int32_t *> field.totals)[first + i]
    for i in range(begin, end):
        totals[i] = NAN if totals[i] == -1 else totals[i]


cdef void find_tight_steps(
    const Field *field, double slack, bint uphill, Py_ssize_t first, Py_ssize_t count, uint32_t *sets
) noexcept nogil:
    """For some consecutive cells, the legal steps that lead up or down the field by their cost, times `slack`."""
    cdef const Steps *steps = field.steps
    cdef double totals[9][CHUNK + 2]
    cdef double costs[9][CHUNK + 2]
    cdef double worked_out[CHUNK]
    cdef int64_t tight[CHUNK]
    cdef const double *here = &totals[4][1]
    cdef const double *there
    cdef const double *lower
    cdef const double *higher
    cdef const double *paid
    cdef uint32_t rest = lines_used(steps)
    cdef double length
    cdef int64_t bit
    cdef Py_ssize_t i
    cdef int line, direction
    while rest:
        line, rest = lowest_bit(rest), rest & rest - 1
        read_line(field, &steps.costs[0], first + line_offset(steps, line) - 1, count + 2, totals[line], costs[line])
    for i in range(count):
        tight[i] = IRREGULAR
    rest = steps.directions
    while rest:
        direction, rest = lowest_bit(rest), rest & rest - 1
        line, length, bit = line_of(direction), steps.lengths[direction], 1 << direction
        there, paid = &totals[line][1 + CHANGES[direction][2]], &costs[line][1 + CHANGES[direction][2]]
        if steps.by_direction:
            read_line(
                field, &steps.costs[direction], first + steps.offsets[direction] * (steps.pays == ENTERED), count, NULL,
                worked_out,
            )
            paid = worked_out
        elif steps.pays == BOTH:
            for i in range(count):
                worked_out[i] = mean_of(costs[4][i + 1], paid[i])
            paid = worked_out
        elif steps.pays != ENTERED:
            paid = &costs[4][1]
        if steps.row_lengths != NULL:
            for i in range(count):
                worked_out[i] = length_from(steps, cell_at(steps, first + i).row, direction) * paid[i]
            paid, length = worked_out, 1
        lower, higher = here if uphill else there, there if uphill else here
        for i in range(count):
            tight[i] |= bit if lower[i] + length * paid[i] <= higher[i] * slack else 0
    find_legal_steps(steps, first, count, 2, <uint8_t *> sets)
    for i in range(count):
        sets[i] &= <uint32_t> tight[i]
