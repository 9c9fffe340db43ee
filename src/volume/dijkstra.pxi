# Dijkstra's search for a whole field under any moves, with Dial's buckets (core/bucket_queue.pxd).
#
# It runs in the result itself, where a wall is -1 from the start, and a cell that is not reached yet is infinite.
# A cell makes its offers with no branch: each is written to a list whose end moves on only if the offer is useful.
#
# A total is the sum of its route's steps, added in order from the source, so it does not depend on the order of the
# search. Nor does an owner: of the sources whose routes tie at a cell, the lowest number is passed on.

cdef enum:
    LOOKAHEAD = 8  # how many visits ahead a cell's surroundings are fetched

ctypedef struct Flood:
    Steps steps
    bint reverse
    double *totals
    int32_t *owners  # or NULL
    BucketQueue queue
    WorkCounter counter


cdef inline int relax(Flood *flood, Py_ssize_t cell, double total, int32_t owner) except -1 nogil:
    cdef double known = flood.totals[cell]
    if total > known or total == known and (not flood.owners or flood.owners[cell] <= owner):
        return 0
    if flood.owners:
        flood.owners[cell] = owner
    flood.totals[cell] = total
    return enqueue(&flood.queue, total, cell)


cdef int expand(Flood *flood, Entry entry) except -1 nogil:
    cdef Py_ssize_t here = entry.item
    if entry.key != key_of(flood.totals[here]):  # a cheaper route has overtaken it
        return 0
    cdef const Steps *steps = &flood.steps
    cdef const double *totals = flood.totals
    cdef Origin origin = origin_at(steps, here, totals[here], flood.reverse)
    cdef uint32_t ways = inside_around(&steps.space, voxel_at(&steps.space, here))
    if steps.diagonal and steps.avoids_corners:
        ways = legal_steps(steps, here, ways)
    else:  # a wall turns down every offer
        ways &= STRAIGHT | (FACE_DIAGONAL | SPACE_DIAGONAL) * steps.diagonal
    cdef Entry offers[STEPS]
    cdef Py_ssize_t count = 0, cell, i
    cdef double total
    cdef int step
    while ways:
        step = lowest_bit(ways)
        ways &= ways - 1
        cell, total = here + steps.space.offsets[step], total_after(steps, &origin, step)
        offers[count] = Entry(key_of(total), cell)
        count += total <= totals[cell]
    cdef int32_t owner = flood.owners[here] if flood.owners != NULL else 0
    for i in range(count):
        relax(flood, offers[i].item, value_of(offers[i].key), owner)
    return poll_interrupt(&flood.counter, 16)


cdef inline void fetch_around(const Flood *flood, Py_ssize_t cell) noexcept nogil:
    cdef const Steps *steps = &flood.steps
    cdef Py_ssize_t near
    cdef int line
    for line in range(9):
        if steps.diagonal or line & 1 or line == 4:
            near = min(max(cell + steps.space.offsets[3 * line + 1], 0), steps.space.size - 1)
            prefetch(flood.totals + near)
            if steps.cost_size:
                prefetch(<const char *> steps.costs + near * steps.cost_size)


cdef int spread(Flood *flood, double limit) except -1 nogil:
    """Work through the queue until every total up to `limit` is final."""
    cdef Heap *bucket = next_bucket(&flood.queue)
    cdef int64_t i
    while bucket != NULL and flood.queue.current <= bucket_of(&flood.queue, limit):
        for i in range(bucket.count):
            fetch_around(flood, bucket.entries[min(i + LOOKAHEAD, bucket.count - 1)].item)
            expand(flood, bucket.entries[i])
        bucket.count = 0
        while heap_is_due(&flood.queue, limit):
            expand(flood, heap_pop(&flood.queue.heap))
        if flood.queue.current == bucket_of(&flood.queue, limit):
            break
        bucket = next_bucket(&flood.queue)
    return 0


def dijkstra_field(
    Graph graph,
    const int32_t[:, ::1] sources,
    const double[::1] initial,
    double limit,
    bint reverse,
    double width,
    double[:, :, ::1] field,
    int32_t[:, :, ::1] owners=None,
):
    """Write the totals up to `limit`, and -1 elsewhere. A total that overflows stays at the largest float.

    `initial` is None for zeros, and `width` is a bucket's. `owners` gets the number of each cell's source, or -1.
    """
    cdef Flood flood
    memset(&flood, 0, sizeof(flood))
    flood.steps, flood.reverse, flood.totals = graph.steps, reverse, &field[0, 0, 0]
    flood.owners = NULL if owners is None else &owners[0, 0, 0]
    flood.queue.per_width, flood.queue.current = 1 / width, -1
    cdef const uint8_t *walls = flood.steps.space.walls
    cdef double *totals = flood.totals
    cdef Py_ssize_t size = flood.steps.space.size, begin, source, i
    limit = min(limit, DBL_MAX)
    try:
        with nogil:
            for begin in range(0, size, 65536):
                for i in range(begin, min(begin + 65536, size)):
                    totals[i] = -1 if walls[i] else INFINITY
                if flood.owners != NULL:
                    memset(flood.owners + begin, 0xFF, min(size - begin, 65536) * sizeof(int32_t))
                poll_interrupt(&flood.counter, 65536)
            for i in range(sources.shape[0]):
                source = index_of(&flood.steps.space, (<const Voxel *> &sources[i, 0])[0])
                relax(&flood, source, 0 if initial is None else initial[i], <int32_t> i)
                poll_interrupt(&flood.counter, 16)
            spread(&flood, limit)
            for begin in range(0, size, 65536):
                for i in range(begin, min(begin + 65536, size)):
                    totals[i] = totals[i] if totals[i] <= limit else -1
                poll_interrupt(&flood.counter, 65536)
    finally:
        close_queue(&flood.queue)
