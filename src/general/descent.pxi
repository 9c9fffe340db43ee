# The way down a finished field, by the tie rule (walk.pxi).

cimport cython
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from core.interrupt cimport WorkCounter, poll_interrupt
from core.steps cimport (
    CHANGES, NOWHERE, Link, Steps, Voxel, cell_at, cell_from, cell_of, index_of, move, steps_in, store_cell,
)
from simd.intrinsics cimport lowest_bit


cdef Parents parents_in(tuple arrays) except *:
    return Parents(<uint8_t *> data_of(arrays[0]), <Link *> data_of(arrays[1]))


def parents_ending_at(shape, ends):
    """Those of a field in which these cells stay put, though a step from them may be tight."""
    parents = np.full(shape, <int> ANY_PARENT, UINT8)
    parents[tuple(ends.T)] = <int> NOWHERE
    return parents, empty(0, UINT8)


@cython.final
cdef class Descent:
    """The way along these steps, down a C-contiguous int32 or float64 field of totals to its targets.

    It never leads in a circle, and serves many threads at once. A cell stays put if it is unreached, or a target.
    """

    cdef Field field
    cdef Parents parents
    cdef object arrays

    def __cinit__(self, bound, field, tuple parents):
        self.field, self.arrays = field_of(steps_in(bound), field), (bound, field, parents)
        if parents is not None:
            self.parents = parents_in(parents)

    cdef inline int step(self, Voxel *cell) noexcept nogil:
        cdef double cost
        return step_back(self.field.steps, Totals(&self.field, field_total), self.parents, cell, &cost)

    def advance(self, int32_t[:, ::1] cells):
        """Move each of these cells, which lie on the grid, one step."""
        cdef WorkCounter counter = WorkCounter(0)
        cdef Py_ssize_t item
        cdef Voxel cell
        with nogil:
            for item in range(cells.shape[0]):
                cell = cell_from(self.field.steps, &cells[item, 0])
                self.step(&cell)
                store_cell(self.field.steps, cell, &cells[item, 0])
                poll_interrupt(&counter, 16)

    def route(self, tuple start):
        """The cells that `advance` walks from a reached cell, and the sum of those steps in order."""
        return walk(self.field.steps, Totals(&self.field, field_total), self.parents, cell_of(start))

    def fill_directions(self, directions):
        """Write each cell's step as its change along each axis, to a C-contiguous int8 array. There may be no links."""
        cdef const Steps *steps = self.field.steps
        cdef int8_t *target = <int8_t *> data_of(directions)
        cdef const uint8_t *parents = self.parents.of_cells
        cdef WorkCounter counter = WorkCounter(0)
        cdef uint32_t tight[CHUNK]
        cdef Py_ssize_t first = 0, count, i
        cdef Voxel cell
        cdef int direction
        with nogil:
            while first < steps.size:
                count = min(steps.size - first, <Py_ssize_t> CHUNK)
                find_tight_steps(&self.field, 1, False, first, count, tight)
                for i in range(count):
                    direction = lowest_bit(tight[i]) if tight[i] else NOWHERE
                    if tight[i] & IRREGULAR or parents != NULL and parents[first + i] != ANY_PARENT:
                        cell = cell_at(steps, first + i)
                        direction = self.step(&cell)
                    target[0] = CHANGES[direction][0]
                    memcpy(target + steps.ndim - 2, &CHANGES[direction][1], 2)
                    target += steps.ndim
                first += count
                poll_interrupt(&counter, 4 * CHUNK)


def backtrack(bound, counts, tuple goal, int32_t[:, ::1] cells):
    """Fill `cells`, one more than the goal's count, with its route down a C-contiguous int32 field of straight steps.

    Only the shape and the directions are taken from `bound`. Returns None, or a cell at which that is no step count:
    there, each neighbour is unreached or within one step, and one is nearer unless the count is 0.
    """
    cdef const Steps *steps = steps_in(bound)
    cdef const int32_t *field = <const int32_t *> data_of(counts)
    cdef WorkCounter counter = WorkCounter(0)
    cdef Voxel cell = cell_of(goal), nearer = cell, there
    cdef int64_t left = cells.shape[0] - 1, count
    cdef uint32_t rest
    cdef bint is_level = True, has_nearer
    with nogil:
        while left >= 0:
            store_cell(steps, cell, &cells[left, 0])
            rest, has_nearer = steps.directions, False
            while rest:
                there = cell
                count = field[index_of(steps, there)] if move(steps, &there, lowest_bit(rest)) else -1
                is_level &= count == -1 or max(left - 1, 0) <= count <= left + 1
                if count == left - 1 >= 0 and not has_nearer:
                    nearer, has_nearer = there, True
                rest &= rest - 1
            if not is_level or has_nearer != (left > 0):
                break
            cell, left = nearer, left - 1
            poll_interrupt(&counter, 16)
    return None if left < 0 else (cell.layer, cell.row, cell.col)[3 - steps.ndim:]
