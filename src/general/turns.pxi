# The general search where turning has a cost. Its nodes are then a cell and a heading.
#
# A cell keeps, for each direction, the least total at which a route can stand there facing that way, and the heading
# with which that route arrived. An arrival turns on the spot to every direction at once:
#
#                  13                An arrival that lowers none of them is dropped, and one that is expanded takes
#     10 --->   16 [ ] 10            only the steps for which it is still the best. So a cell is queued about twice,
#                  13                and each step is relaxed about once. Its total is the least of them all.

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint32_t

from core.bucket_queue cimport enqueue
from core.heap cimport Entry, Heap
from core.interrupt cimport poll_interrupt
from core.memory cimport release
from core.steps cimport NOWHERE, Steps, Voxel, cell_at, index_of, move, paid, step_cost
from general.legal_steps cimport IRREGULAR, set_of
from simd.intrinsics cimport lowest_bit, prefetch


cdef inline int arrive(Frontier *search, int64_t cell, double total, int heading, uint8_t mark) except -1 nogil:
    """`mark` is the heading, or NOWHERE at a source."""
    cdef double *facing = search.facing + cell * search.headings
    cdef uint8_t *arrivals = search.arrivals + cell * search.headings
    cdef const double *turns = search.turns[heading]
    cdef double turned
    cdef int direction
    for direction in range(search.headings):
        turned = min(total + turns[direction], DBL_MAX)
        arrivals[direction] = mark if turned < facing[direction] else arrivals[direction]
        facing[direction] = min(turned, facing[direction])
    search.totals[cell] = min(search.totals[cell], total)
    prefetch(<const void *> (<size_t> facing - search.steps.cols * search.headings * sizeof(double)))
    prefetch(<const void *> (<size_t> facing + search.steps.cols * search.headings * sizeof(double)))
    return enqueue(&search.queue, total, cell << PARENT_BITS | mark)


cdef int expand_turning(Frontier *search, const Entry *entries, Py_ssize_t count) except -1 nogil:
    cdef const Steps *steps = search.steps
    cdef int headings = search.headings, direction
    cdef int64_t cell, ahead
    cdef uint32_t legal, ways
    cdef double total
    cdef Voxel there
    cdef Py_ssize_t place
    cdef uint8_t mark
    for place in range(count):
        cell, mark, ways = entries[place].item >> PARENT_BITS, entries[place].item & (1 << PARENT_BITS) - 1, 0
        prepare_for(search, cell)
        for direction in range(headings):
            ways |= (search.arrivals[cell * headings + direction] == mark) << direction
        legal = set_of(&search.legal, cell)
        ways &= ~0U if legal & IRREGULAR else legal
        while ways:
            direction, ways = lowest_bit(ways), ways & ways - 1
            total, ahead = search.facing[cell * headings + direction], cell + steps.offsets[direction]
            if legal & IRREGULAR or steps.row_lengths != NULL:
                there = cell_at(steps, cell)
                if step_cost(steps, there, direction) == INFINITY:
                    continue
                total += step_cost(steps, there, direction)
                move(steps, &there, direction)
                ahead = index_of(steps, there)
                prepare_for(search, ahead)
            else:
                total += steps.lengths[direction] * paid(steps, direction, cell, ahead)
            total = min(total, DBL_MAX)
            if total < search.facing[ahead * headings + direction]:
                arrive(search, ahead, total, direction, direction)
    return 0


cdef turning_route(Frontier *search, Voxel cell):
    """The cells from the source to a reached one."""
    cdef Heap trail = Heap(NULL, 0, 0)
    cdef int64_t first = index_of(search.steps, cell) * search.headings
    cdef int heading = 0
    while heading < search.headings - 1 and search.facing[first + heading] > search.totals[first // search.headings]:
        heading += 1
    try:
        with nogil:
            while True:
                extend_trail(&trail, cell)
                heading = search.arrivals[index_of(search.steps, cell) * search.headings + heading]
                if heading == NOWHERE:
                    break
                move(search.steps, &cell, heading ^ 2)
                poll_interrupt(&search.counter, 8)
        return cells_of_trail(search.steps, &trail, True)
    finally:
        release(trail.entries)
