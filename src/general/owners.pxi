# The nearest source of each cell of any field: the lowest from which tight steps (walk.pxi) lead to it.
#
# Each source in turn floods what is left along those steps, in batches without a branch, as in dijkstra.pxi.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t

from core.interrupt cimport WorkCounter, poll_interrupt
from core.steps cimport TIE, Exits, Steps, cell_from, index_of, irregular_exits, is_regular, next_exit, steps_in


cdef int find_steps_up(const Field *field, double slack, StepSets *sets) except -1 nogil:
    cdef WorkCounter counter = WorkCounter(0)
    cdef uint32_t tight[CHUNK]
    cdef Py_ssize_t first = 0, count, i
    while first < field.steps.size:
        count = min(field.steps.size - first, <Py_ssize_t> CHUNK)
        find_tight_steps(field, slack, True, first, count, tight)
        for i in range(count if sets.shift == 0 else 0):
            sets.bytes[first + i] = <uint8_t> tight[i]
        for i in range(count if sets.shift == 1 else 0):
            (<uint16_t *> sets.bytes)[first + i] = <uint16_t> tight[i]
        for i in range(count if sets.shift == 2 else 0):
            (<uint32_t *> sets.bytes)[first + i] = tight[i]
        first += count
        poll_interrupt(&counter, CHUNK << sets.shift)
    return 0


cdef inline Py_ssize_t claim(int32_t *owners, Py_ssize_t cell, int32_t owner, int32_t *end) noexcept nogil:
    """Give a cell its owner, and write it at the end of the queue. Returns whether it had none, and so stays there."""
    cdef int32_t known = owners[cell]
    end[0], owners[cell] = <int32_t> cell, min(<uint32_t> known, <uint32_t> owner)
    return known < 0


def find_owners(bound, totals, const int32_t[:, ::1] sources, bint is_exact):
    """The owners, with -1 where the field is unreached. Unless totals are exact, those that nearly agree are tied."""
    cdef const Steps *steps = steps_in(bound)
    cdef Field field = field_of(steps, totals)
    cdef StepSets leaving = sets_for(steps)
    result = np.full(totals.shape, -1, INT32)
    scratch = empty(steps.size + 1, INT32), empty((steps.size << leaving.shift) + 3, UINT8)
    cdef int32_t *owners = <int32_t *> data_of(result)
    cdef int32_t *queue = <int32_t *> data_of(scratch[0])
    cdef double slack = 1 if is_exact else 1 + TIE
    cdef Py_ssize_t head, tail, batch, cell, i
    cdef uint32_t ways[BATCH]
    cdef uint8_t listed[8 * BATCH + 8]
    cdef WorkCounter counter = WorkCounter(0)
    cdef Exits exits
    cdef int32_t item
    cdef int first
    leaving.bytes = <uint8_t *> data_of(scratch[1])
    with nogil:
        find_steps_up(&field, slack, &leaving)
        for item in range(sources.shape[0]):
            head, tail = 0, claim(owners, index_of(steps, cell_from(steps, &sources[item, 0])), item, queue)
            while head < tail:
                batch, first = min(tail - head, <Py_ssize_t> BATCH), 0
                for i in range(batch):
                    ways[i] = set_of(&leaving, queue[head + i])
                while first < 32 and steps.directions >> first:
                    for i in range(list_steps(ways, batch, first, listed)):
                        cell = queue[head + (listed[i] >> 3)] + steps.offsets[first + (listed[i] & 7)]
                        tail += claim(owners, cell, item, queue + tail)
                    first += 8
                for i in range(0 if is_regular(steps) else batch):
                    if ways[i] & IRREGULAR:
                        exits = irregular_exits(steps, queue[head + i])
                        while next_exit(steps, &exits):
                            exits.cost += total_at(&field, exits.tail)
                            if exits.cost <= total_at(&field, exits.head) * slack < INFINITY:
                                tail += claim(owners, exits.head, item, queue + tail)
                head += batch
                poll_interrupt(&counter, 2 * batch << leaving.shift)
            poll_interrupt(&counter, 4)
    return result
