# The general search where turning has a cost. Its nodes are then a cell and a heading.
#
# A cell keeps, for each direction, the least total at which a route can stand there facing that way. An arrival turns
# on the spot to every direction at once:
#
#                  13                An arrival that lowers none of them is dropped, and one that is expanded takes
#     10 --->   16 [ ] 10            only the steps for which it is still the best. So a cell is queued about twice,
#                  13                and each step is relaxed about once. Its total is the least of them all.
#
# For a route, each also keeps the heading of the arrival that set it. Memory is what takes the time.

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t

from core.bucket_queue cimport enqueue
from core.heap cimport Entry, Heap, key_of, value_of
from core.interrupt cimport poll_interrupt
from core.memory cimport release
from core.steps cimport NOWHERE, Steps, Voxel, cell_at, index_of, move, paid, step_cost
from simd.intrinsics cimport lowest_bit, prefetch


cdef enum:
    AHEAD = 6  # cells, for which memory is being fetched


cdef inline uint64_t after_turn(const Frontier *search, double total, int before, int after) noexcept nogil:
    return min(key_of(total + search.turns[before][after]), key_of(DBL_MAX))


cdef inline int arrive(Frontier *search, int headings, int64_t cell, double total, int mark) except -1 nogil:
    """`mark` is the heading, or NOWHERE at a source."""
    cdef double *facing = search.facing + cell * headings
    cdef int heading = search.steps.heading if mark == NOWHERE else mark, direction
    if search.arrivals != NULL:
        search.totals[cell] = min(search.totals[cell], total)
        for direction in range(headings):
            if after_turn(search, total, heading, direction) < key_of(facing[direction]):
                search.arrivals[cell * headings + direction] = mark
    for direction in range(headings):
        facing[direction] = value_of(min(after_turn(search, total, heading, direction), key_of(facing[direction])))
    return enqueue(&search.queue, total, cell << PARENT_BITS | mark)


cdef double any_step(const Steps *steps, int64_t cell, int direction, int64_t *ahead) noexcept nogil:
    """The cost of a step that may be irregular or barred, and the cell that it enters."""
    cdef Voxel here = cell_at(steps, cell), there = here
    move(steps, &there, direction)
    ahead[0] = index_of(steps, there)
    return step_cost(steps, here, direction)


cdef inline int step_on(Frontier *search, int headings, Entry entry, bint turning) except -1 nogil:
    cdef const Steps *steps = search.steps
    cdef int64_t cell = entry.item >> PARENT_BITS, ahead
    cdef int mark = entry.item & (1 << PARENT_BITS) - 1, heading = steps.heading if mark == NOWHERE else mark, direction
    cdef const double *facing = search.facing + cell * headings
    cdef uint32_t legal = set_of(&search.legal, cell), ways = 0
    cdef bint is_plain = not legal & IRREGULAR and steps.row_lengths == NULL
    cdef double total = value_of(entry.key), cost
    if turning:
        for direction in range(headings):
            ways |= (after_turn(search, total, heading, direction) == key_of(facing[direction])) << direction
        ways &= ~(1U << mark)
    elif mark != NOWHERE:
        ways = (total == facing[mark]) << mark
    ways &= legal if is_plain else ~0U
    while ways:
        direction, ways = lowest_bit(ways), ways & ways - 1
        total, ahead = facing[direction], cell + steps.offsets[direction]
        if is_plain:
            total += steps.lengths[direction] * paid(steps, direction, cell, ahead)
        else:
            cost = any_step(steps, cell, direction, &ahead)
            if cost == INFINITY:
                continue
            total += cost
            prepare_for(search, ahead)
        total = min(total, DBL_MAX)
        if total < search.facing[ahead * headings + direction]:
            arrive(search, headings, ahead, total, direction)
    return 0


cdef inline int expand_headings(Frontier *search, int headings, const Entry *entries, Py_ssize_t count) except -1 nogil:
    """All go straight on before any turns, since most steps after a turn then lower nothing."""
    cdef Py_ssize_t place, soon
    for place in range(count):
        soon = entries[min(place + AHEAD, count - 1)].item >> PARENT_BITS
        prefetch(search.legal.bytes + (soon << search.legal.shift))
        prefetch(search.facing + soon * headings)
        prefetch_beside(search.facing + soon * headings, headings * sizeof(double))
        prefetch_beside(search.facing + soon * headings, search.steps.cols * headings * sizeof(double))
        prepare_for(search, entries[place].item >> PARENT_BITS)
        step_on(search, headings, entries[place], False)
    for place in range(count):
        step_on(search, headings, entries[place], True)
    return 0


cdef int expand_turning(Frontier *search, const Entry *entries, Py_ssize_t count) except -1 nogil:
    if search.headings == 4:  # a constant, with which the compiler unrolls
        return expand_headings(search, 4, entries, count)
    return expand_headings(search, 8, entries, count)


cdef inline double least_facing(const Frontier *search, int64_t cell) noexcept nogil:
    cdef double least = INFINITY
    cdef int64_t i
    for i in range(cell * search.headings, (cell + 1) * search.headings):
        least = min(least, search.facing[i])
    return least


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
