# The nearest source of each cell of any field: the lowest from which tight steps (descent.pxi) lead to it.
#
# Each source in turn floods what is left along those steps, in batches without a branch, as in dijkstra.pxi.

from libc.stdint cimport int32_t, uint8_t

from core.grid cimport flat_offset
from core.interrupt cimport WorkCounter, poll_interrupt
from simd.intrinsics cimport count_bits, store_word
from weighted.terrain cimport Terrain


cdef steps_out(const Terrain *terrain, const Field *field, double tolerance):
    """A flat array of the directions in which tight steps leave each cell."""
    cdef Py_ssize_t cols = terrain.grid.cols, size = terrain.grid.rows * cols, begin = 0, cell
    cdef const uint8_t[::1] steps_in = tight_steps(terrain, field, tolerance, cols + 1)
    array = np.zeros(size, UINT8)
    cdef uint8_t[::1] view = array
    cdef uint8_t *steps = &view[0]
    cdef const uint8_t *ahead
    cdef WorkCounter counter = WorkCounter(0)
    cdef uint8_t bit, opposite
    cdef int direction
    with nogil:
        while begin < size:
            for direction in range(terrain.directions):
                ahead = &steps_in[cols + 1 + flat_offset(direction, cols)]
                bit, opposite = 1 << direction, 1 << (direction ^ 2)
                for cell in range(begin, min(begin + 4096, size)):
                    steps[cell] |= bit if ahead[cell] & opposite else 0
            begin += 4096
            poll_interrupt(&counter, 1024)
    return array


def nearest_source(Ground ground not None, field, const int32_t[:, ::1] sources, double tolerance):
    """The owners, with -1 where the field is unreached. A step within the `tolerance` counts as tight."""
    cdef Field totals = field_of(field)
    cdef const uint8_t[::1] leaving = steps_out(&ground.terrain, &totals, tolerance)
    owners = np.full(field.shape, -1, INT32)
    cdef int32_t[::1] owner = owners.reshape(-1), queue = empty(field.size + 1, INT32)
    cdef Py_ssize_t cols = ground.terrain.grid.cols, head, tail, batch, listed, cell, item, i
    cdef Py_ssize_t offsets[8]
    cdef uint8_t steps[8 * BATCH + 8]
    cdef WorkCounter counter = WorkCounter(0)
    cdef int32_t known
    offsets[:] = [flat_offset(i, cols) for i in range(8)]
    with nogil:
        for item in range(sources.shape[0]):
            cell = sources[item, 0] * cols + sources[item, 1]
            head, tail, queue[0] = 0, owner[cell] < 0, cell
            owner[cell] = item if tail else owner[cell]
            while head < tail:
                batch, listed = min(tail - head, <Py_ssize_t> BATCH), 0
                for i in range(batch):
                    store_word(steps + listed, steps_of_cell(i, leaving[queue[head + i]]))
                    listed += count_bits(leaving[queue[head + i]])
                for i in range(listed):
                    cell = queue[head + (steps[i] >> 3)] + offsets[steps[i] & 7]
                    known, queue[tail] = owner[cell], cell
                    owner[cell] = min(<unsigned> known, <unsigned> item)
                    tail += known < 0
                head += batch
                poll_interrupt(&counter, 2 * batch)
    return owners
