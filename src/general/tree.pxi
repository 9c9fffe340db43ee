# A maze without loops has one way to each cell, so its totals need no order: they are summed along a flood.
#
# The flood follows every walk from the source that never steps straight back. If it comes to no cell twice, then there
# is no other way to any. Otherwise it gives up. It has no branch that depends on the map: each cell appends four steps
# to the queue, and the queue's end moves on only past those that the cell has.

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint64_t
from libc.string cimport memmove

from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, release
from core.steps cimport STRAIGHT_IN_PLANE, Steps, cell_from, cell_of, direction_to, index_of, paid, steps_in
from simd.intrinsics cimport add_to_four, count_bits


cdef enum:
    FLOOD_BATCH = 1024  # steps, between two looks at the room in the queue

ctypedef fused TreeTotal:
    int32_t
    double

ctypedef struct Flood:
    Steps steps  # the straight ones
    uint8_t *legal  # the set of each cell
    uint64_t *queue  # steps, as `head << 2 | direction`
    Py_ssize_t room
    uint64_t onward[16][4]  # what the steps of each set add to `cell << 2`
    WorkCounter counter


cdef int flood_tree(Flood *flood, TreeTotal *totals, Py_ssize_t source, double initial) except -1 nogil:
    """Returns False if it gives up."""
    cdef const Steps *steps = &flood.steps
    cdef const uint8_t *legal = flood.legal
    cdef uint64_t *head = flood.queue
    cdef uint64_t *tail = head + count_bits(legal[source])
    cdef Py_ssize_t row_size = steps.cols * sizeof(TreeTotal), part, i, cell, before
    cdef const char *costs = <const char *> steps.costs[0].values
    cdef int cost_size = steps.costs[0].kind, direction, ways
    cdef double cost
    for part in range((steps.size - 1) // CHUNK + 1):
        for i in range(part * CHUNK, min((part + 1) * CHUNK, steps.size)):
            totals[i] = -1
        poll_interrupt(&flood.counter, CHUNK // 4)
    totals[source] = <TreeTotal> initial
    add_to_four(head, flood.onward[legal[source]], source << 2)
    while head != tail:
        if tail + 4 * FLOOD_BATCH > flood.queue + flood.room:
            if 2 * (tail - head + 4 * FLOOD_BATCH) > flood.room:
                return False
            memmove(flood.queue, head, (tail - head) * sizeof(uint64_t))
            head, tail = flood.queue, flood.queue + (tail - head)
        for _ in range(FLOOD_BATCH):
            cell, direction, head = head[0] >> 2, head[0] & 3, head + 1
            if totals[cell] >= 0:
                return False
            before, ways = cell - steps.offsets[direction], legal[cell] & ~(1 << (direction ^ 2))
            cost = steps.lengths[direction] * paid(steps, direction, before, cell)
            totals[cell] = <TreeTotal> (totals[before] + cost)
            add_to_four(tail, flood.onward[ways], cell << 2)
            tail += count_bits(ways)
            prefetch_beside(totals + cell, 2 * row_size)
            prefetch_beside(costs + cell * cost_size, 2 * steps.cols * cost_size)
            if head == tail:
                break
        poll_interrupt(&flood.counter, FLOOD_BATCH)
    return True


def tree_field(bound, tuple source, double initial, field):
    """Fill a C-contiguous field of int32 or float64, in which every total must fit. Returns False if it gives up.

    The steps must be regular, in one layer of squares, with no lengths by row and no diagonal step to take.
    """
    cdef Flood flood
    flood.steps, flood.legal, flood.queue, flood.counter = steps_in(bound)[0], NULL, NULL, WorkCounter(0)
    flood.steps.directions = STRAIGHT_IN_PLANE
    flood.room = 16 * FLOOD_BATCH + 8 * min(flood.steps.rows, flood.steps.cols)
    cdef Py_ssize_t first = index_of(&flood.steps, cell_of(source)), size = flood.steps.size, part
    cdef void *totals = data_of(field)
    cdef bint is_whole = field.itemsize == 4
    cdef int ways, i, direction, outcome
    for ways in range(16):
        for i in range(4):
            direction = DIRECTION_LISTS[ways] >> 8 * i & 3
            flood.onward[ways][i] = 4 * flood.steps.offsets[direction] + direction
    try:
        with nogil:
            flood.legal = <uint8_t *> allocate(size)
            flood.queue = <uint64_t *> allocate(flood.room * sizeof(uint64_t))
            for part in range((size - 1) // CHUNK + 1):
                i = min(size - part * CHUNK, <Py_ssize_t> CHUNK)
                find_legal_steps(&flood.steps, part * CHUNK, i, 0, flood.legal + part * CHUNK)
                poll_interrupt(&flood.counter, CHUNK)
            if is_whole:
                outcome = flood_tree(&flood, <int32_t *> totals, first, initial)
            else:
                outcome = flood_tree(&flood, <double *> totals, first, initial)
        return outcome != 0
    finally:
        release(flood.legal)
        release(flood.queue)


def regions_less_loops(const uint8_t[:, ::1] walls):
    """The number of a maze's regions less that of its loops, which is its open cells less the pairs that they make."""
    cdef WorkCounter counter = WorkCounter(0)
    cdef Py_ssize_t cols = walls.shape[1], total = 0, row, part, col
    cdef const uint8_t *here
    cdef const uint8_t *above
    cdef int16_t some
    with nogil:
        for row in range(walls.shape[0]):
            here, above = &walls[row, 0], &walls[max(row - 1, 0), 0]
            total += (here[0] == 0) * (1 - (row > 0 and above[0] == 0))
            for part in range((cols - 1) // FLOOD_BATCH + 1):
                some = 0
                for col in range(max(part * FLOOD_BATCH, 1), min((part + 1) * FLOOD_BATCH, cols)):
                    some += <int8_t> ((here[col] == 0) * (1 - (here[col - 1] == 0) - ((row > 0) & (above[col] == 0))))
                total += some
                poll_interrupt(&counter, FLOOD_BATCH // 16)
    return total


def total_along(bound, const int32_t[:, ::1] cells):
    """The cost of a route of straight steps over open cells, which is infinite if one is forbidden."""
    cdef const Steps *steps = steps_in(bound)
    cdef WorkCounter counter = WorkCounter(0)
    cdef double total = 0
    cdef Py_ssize_t cell = index_of(steps, cell_from(steps, &cells[0, 0])), i
    cdef int direction
    with nogil:
        for i in range(cells.shape[0] - 1):
            direction = direction_to(0, cells[i + 1, 0] - cells[i, 0], cells[i + 1, 1] - cells[i, 1])
            total += steps.lengths[direction] * paid(steps, direction, cell, cell + steps.offsets[direction])
            cell += steps.offsets[direction]
            poll_interrupt(&counter, 4)
    return total
