# The regions under any steps: the strongly connected components, in which each cell can reach every other.
#
# This is Tarjan's depth-first search in the form that needs one number a cell (Pearce, 2016). An unfinished cell holds
# the earliest visit that it is known to reach, counted up from 1. One that reaches none earlier than its own closes a
# region, whose cells then hold its number, counted down from the grid's size, so that no later cell takes them in.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from core.interrupt cimport WorkCounter, poll_interrupt
from core.steps cimport (
    NOWHERE, Exits, Steps, can_stand, first_link, irregular_exits, next_exit, steps_in,
)
from simd.intrinsics cimport lowest_bit


cdef enum:
    REACHES_BACK = 1 << NOWHERE

ctypedef struct Tarjan:
    const Steps *steps
    uint32_t *ways  # the regular steps that each cell has yet to try, and the two flags
    int32_t *marks
    int32_t *stack  # the path from its low end, and from its high end the cells that wait for their region
    Heap paused  # for each irregular cell of the path: the `rest` and the `next_link` of its exits
    int64_t depth, waiting, visits, number


cdef inline int enter(Tarjan *search, int64_t cell) except -1 nogil:
    search.visits += 1
    search.marks[cell], search.stack[search.depth], search.depth = search.visits, cell, search.depth + 1
    if search.ways[cell] & IRREGULAR:
        return append_entry(
            &search.paused, search.steps.directions, first_link(search.steps.links, search.steps.link_count, cell)
        )
    return 0


cdef inline int64_t next_neighbour(Tarjan *search, int64_t cell) noexcept nogil:
    """For the last cell of the path; -1 when it has no more."""
    cdef uint32_t ways = search.ways[cell] & ~(IRREGULAR | REACHES_BACK)
    if ways:
        search.ways[cell] ^= ways & -ways
        return cell + search.steps.offsets[lowest_bit(ways)]
    if not search.ways[cell] & IRREGULAR:
        return -1
    cdef Entry *paused = search.paused.entries + search.paused.count - 1
    cdef Exits exits = irregular_exits(search.steps, cell)
    exits.rest, exits.next_link = paused.key, paused.item
    if next_exit(search.steps, &exits):
        paused[0] = Entry(exits.rest, exits.next_link)
        return exits.head
    search.paused.count -= 1
    return -1


cdef inline void take_mark(Tarjan *search, int64_t cell, int64_t neighbour) noexcept nogil:
    if search.marks[neighbour] < search.marks[cell]:
        search.marks[cell] = search.marks[neighbour]
        search.ways[cell] |= REACHES_BACK


cdef inline void leave(Tarjan *search, int64_t cell) noexcept nogil:
    search.depth -= 1
    if search.ways[cell] & REACHES_BACK:
        search.waiting -= 1
        search.stack[search.waiting] = cell
    else:
        while search.waiting < search.steps.size and search.marks[search.stack[search.waiting]] >= search.marks[cell]:
            search.marks[search.stack[search.waiting]] = search.number
            search.waiting, search.visits = search.waiting + 1, search.visits - 1
        search.marks[cell], search.number, search.visits = search.number, search.number - 1, search.visits - 1
    if search.depth:
        take_mark(search, search.stack[search.depth - 1], cell)


cdef int mark_regions(Tarjan *search, WorkCounter *counter) except -1 nogil:
    cdef int64_t root, cell, neighbour
    for root in range(search.steps.size):
        if not search.marks[root] and can_stand(search.steps, root):
            enter(search, root)
        while search.depth:
            cell = search.stack[search.depth - 1]
            neighbour = next_neighbour(search, cell)
            if neighbour < 0:
                leave(search, cell)
            elif search.marks[neighbour]:
                take_mark(search, cell, neighbour)
            else:
                enter(search, neighbour)
            poll_interrupt(counter, 2)
        poll_interrupt(counter, 1)
    return 0


def strong_components(bound, shape):
    """Each cell's region, from 1 in reading order and with 0 on walls, and the number of regions."""
    cdef const Steps *steps = steps_in(bound)
    cdef WorkCounter counter = WorkCounter(0)
    cdef int64_t size = steps.size, first = 0, cell
    cdef int32_t count = 0
    labels, ways, stack = np.zeros(shape, INT32), empty(size, INT32), empty(size, INT32)
    cdef Tarjan search = Tarjan(
        steps, <uint32_t *> data_of(ways), <int32_t *> data_of(labels), <int32_t *> data_of(stack), Heap(NULL, 0, 0),
        0, size, 0, size,
    )
    try:
        with nogil:
            while first < size:
                find_legal_steps(steps, first, min(size - first, <int64_t> CHUNK), 2, <uint8_t *> (search.ways + first))
                first += CHUNK
                poll_interrupt(&counter, CHUNK)
            mark_regions(&search, &counter)
            memset(search.stack, 0, (size - search.number) * sizeof(int32_t))  # now each region's label
            for cell in range(size):
                if search.marks[cell]:
                    if not search.stack[size - search.marks[cell]]:
                        count += 1
                        search.stack[size - search.marks[cell]] = count
                    search.marks[cell] = search.stack[size - search.marks[cell]]
                poll_interrupt(&counter, 1)
    finally:
        release(search.paused.entries)
    return labels, count
