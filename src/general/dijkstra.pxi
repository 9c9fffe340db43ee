# Dijkstra's search a cell at a time, which takes every problem. Faster kernels leave it twisting terrain, thin grids,
# and costs of a very wide range. There the estimate of A* saves too little to pay for itself, so a route is a field
# that stops at the goal.
#
# It takes a batch of cells from one bucket (core/bucket_queue.pxd) through three loops that never branch on the map:
#
#     cells  --list_steps-->  steps, a byte each  --relax-->  cells that have come nearer  --queue_cells-->  buckets
#
# Each loop writes every candidate at the end of its list, and moves the end on only past those that it keeps. A cell
# in a corridor has one step to relax, as the one back to its parent is left out. The loops take eight directions at a
# time, and irregular steps are taken one by one.
#
# In long corridors the buckets are nearly empty, and the queue would cost more than the steps. There the search walks
# ahead to the next junction, and queues only that. A corridor can then be walked twice, once from each end.
#
# A sum that would overflow stays at the largest finite number.

from libc.float cimport DBL_MAX
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from core.bucket_queue cimport BucketQueue, bucket_of, enqueue, heap_is_due, next_bucket
from core.heap cimport Entry, Heap, heap_pop, key_of, value_of
from core.interrupt cimport poll_interrupt
from core.steps cimport (
    BOTH, DOUBLES, ENTERED, FLOATS, NOWHERE, Exits, Link, Steps, at_least, cell_at, first_link, irregular_exits,
    is_regular, length_from, mean_of, next_exit, paid,
)
from simd.intrinsics cimport count_bits, lowest_bit, prefetch, store_word


cdef enum:
    FEW = 4  # cells in a bucket, with which corridors are walked
    LONGEST_WALK = 128  # so that a short route does not pay for a long corridor
    PARENT = (1 << PARENT_BITS) - 1

ctypedef fused Cost:  # of the cells, with NULL if each costs 1
    uint8_t
    float
    double
    Steps  # stands for any other way to pay

# What relaxing needs of the steps. The compiler knows that no store can change a local copy.
ctypedef struct Tariff:
    const Steps *steps
    double least
    int pays


cdef inline Entry after_step(Tariff tariff, const Cost *costs, Entry entry, Py_ssize_t direction) noexcept nogil:
    cdef int64_t here = entry.item >> PARENT_BITS, cell = here + tariff.steps.offsets[direction]
    cdef double cost, length = tariff.steps.lengths[direction]
    if Cost is Steps:
        cost = paid(costs, direction, here, cell)
        if costs.row_lengths != NULL:
            length = length_from(costs, cell_at(costs, here).row, direction)
    elif tariff.pays == ENTERED:
        cost = 1.0 if costs == NULL else at_least(costs[cell], tariff.least)
    else:
        cost = at_least(costs[here], tariff.least)
        if tariff.pays == BOTH:
            cost = mean_of(cost, at_least(costs[cell], tariff.least))
    cdef uint64_t total = key_of(value_of(entry.key) + length * cost)
    return Entry(min(total, key_of(DBL_MAX)), cell << PARENT_BITS | direction ^ 2)


cdef inline int find_ways_on(Frontier *search, const Entry *entries, Py_ssize_t count, uint32_t *ways) except -1 nogil:
    """The directions that each cell is to try, which are none if a cheaper way has overtaken it."""
    cdef const double *totals = search.totals
    cdef StepSets legal = search.legal
    cdef Py_ssize_t place
    cdef size_t cell
    for place in range(count if search.chunks != NULL else 0):
        prepare_for(search, entries[place].item >> PARENT_BITS)
    for place in range(count):
        cell = entries[place].item >> PARENT_BITS
        ways[place] = set_of(&legal, cell) & ~(1U << (entries[place].item & PARENT))
        ways[place] &= -<uint32_t> (entries[place].key == key_of(totals[cell]))
    for place in range(count if search.parents.of_cells != NULL else 0):
        cell = entries[place].item >> PARENT_BITS
        if entries[place].key == key_of(totals[cell]):
            search.parents.of_cells[cell] = entries[place].item & PARENT
    return 0


cdef inline Py_ssize_t list_steps(const uint32_t *ways, Py_ssize_t count, int first, uint8_t *steps) noexcept nogil:
    """Write the steps in the eight directions from `first` on, and return their number."""
    cdef Py_ssize_t place, listed = 0
    cdef uint8_t directions
    for place in range(count):
        directions = (ways[place] & ~IRREGULAR) >> first
        store_word(steps + listed, steps_of_cell(place, directions))
        listed += count_bits(directions)
    return listed


cdef inline Entry *relax(
    const Frontier *search, const Cost *costs, const Entry *entries, const uint8_t *steps, Py_ssize_t count, int first,
    Entry *end,
) noexcept nogil:
    """Take the steps, and write an entry at `end` for each that lowers a total. Returns the new end."""
    cdef Tariff tariff = Tariff(search.steps, search.steps.least, search.steps.pays)
    cdef double *totals = search.totals
    cdef Entry entry
    cdef uint64_t known
    cdef Py_ssize_t i
    for i in range(count):
        entry = after_step(tariff, costs, entries[steps[i] >> 3], first + (steps[i] & 7))
        known = key_of(totals[entry.item >> PARENT_BITS])
        totals[entry.item >> PARENT_BITS] = value_of(min(entry.key, known))
        end[0] = entry
        end += entry.key < known
    return end


cdef int relax_irregular(Frontier *search, Entry entry) except -1 nogil:
    cdef const Steps *steps = search.steps
    cdef Exits exits = irregular_exits(steps, entry.item >> PARENT_BITS)
    cdef double total
    cdef int parent
    while next_exit(steps, &exits):
        prepare_for(search, exits.head)
        total, parent = min(value_of(entry.key) + exits.cost, DBL_MAX), exits.direction ^ 2
        if total < search.totals[exits.head]:
            if exits.direction == NOWHERE:
                parent = BY_LINK
                if search.parents.of_cells != NULL:
                    search.parents.links[first_link(steps.reversed_links, steps.link_count, exits.head)] = Link(
                        exits.head, exits.tail, exits.cost
                    )
            search.totals[exits.head] = total
            enqueue(&search.queue, total, exits.head << PARENT_BITS | parent)
        poll_interrupt(&search.counter, 8)
    return 0


cdef inline int walk_corridor(Frontier *search, const Cost *costs, Entry entry) except -1 nogil:
    """Expand a cell and those after it while each has one way on, and queue the cell at which that ends."""
    cdef Tariff tariff = Tariff(search.steps, search.steps.least, search.steps.pays)
    cdef double *totals = search.totals
    cdef StepSets legal = search.legal
    cdef uint8_t *parents = search.parents.of_cells
    cdef size_t row_size = search.steps.cols * sizeof(double)
    cdef uint32_t directions
    cdef int walked
    if entry.key != key_of(totals[entry.item >> PARENT_BITS]):
        return 0
    for walked in range(LONGEST_WALK):
        directions = set_of(&legal, entry.item >> PARENT_BITS) & ~(1U << (entry.item & PARENT))
        if directions & (directions - 1 | IRREGULAR):
            break
        if parents != NULL:
            parents[entry.item >> PARENT_BITS] = entry.item & PARENT
        if not directions:
            return poll_interrupt(&search.counter, walked)
        prepare_for(search, entry.item >> PARENT_BITS)
        entry = after_step(tariff, costs, entry, lowest_bit(directions))
        if entry.key >= key_of(totals[entry.item >> PARENT_BITS]):
            return poll_interrupt(&search.counter, walked)
        totals[entry.item >> PARENT_BITS] = value_of(entry.key)
        prefetch_beside(totals + (entry.item >> PARENT_BITS), (3 + (walked & 1)) * row_size)
    enqueue(&search.queue, value_of(entry.key), entry.item)
    return poll_interrupt(&search.counter, walked)


cdef inline int queue_cells(Frontier *search, const Cost *costs, const Entry *entry, const Entry *end) except -1 nogil:
    """Also starts to fetch what each will need when its turn comes."""
    cdef const double *totals = search.totals
    cdef StepSets legal = search.legal
    cdef int64_t cols = search.steps.cols, area = search.steps.rows * cols * (search.steps.layers > 1), cell
    while entry != end:
        enqueue(&search.queue, value_of(entry.key), entry.item)
        cell, entry = entry.item >> PARENT_BITS, entry + 1
        prefetch(legal.bytes + (cell << legal.shift))
        prefetch_beside(totals + cell, cols * sizeof(double))
        if area:
            prefetch_beside(totals + cell, area * sizeof(double))
        if Cost is not Steps and costs != NULL:
            prefetch_beside(costs + cell, cols * sizeof(Cost))
    return 0


cdef int expand(Frontier *search, const Cost *costs, const Entry *entries, Py_ssize_t count) except -1 nogil:
    """Expand up to BATCH cells, and queue the neighbours that this brings nearer."""
    cdef uint32_t ways[BATCH]
    cdef uint8_t steps[8 * BATCH + 8]
    cdef Entry nearer[26 * BATCH + 1]
    cdef Entry *end = nearer
    cdef Py_ssize_t i
    cdef int first = 0
    find_ways_on(search, entries, count, ways)
    while first < 32 and search.steps.directions >> first:
        end, first = relax(search, costs, entries, steps, list_steps(ways, count, first, steps), first, end), first + 8
    for i in range(0 if is_regular(search.steps) else count):
        if ways[i] & IRREGULAR:
            relax_irregular(search, entries[i])
    if count > FEW:
        return queue_cells(search, costs, nearer, end)
    for i in range(end - nearer):
        walk_corridor(search, costs, nearer[i])
    return 0


cdef int expand_any(Frontier *search, const Entry *entries, Py_ssize_t count) except -1 nogil:
    cdef const Steps *steps = search.steps
    if search.headings:
        return expand_turning(search, entries, count)
    if steps.by_direction or steps.row_lengths != NULL:
        return expand(search, steps, entries, count)
    if steps.costs[0].kind == DOUBLES:
        return expand(search, <const double *> steps.costs[0].values, entries, count)
    if steps.costs[0].kind == FLOATS:
        return expand(search, <const float *> steps.costs[0].values, entries, count)
    return expand(search, <const uint8_t *> steps.costs[0].values, entries, count)


cdef int spread(Frontier *search, double limit, const double *goal) except -1 nogil:
    """Work through the queue until every total is final up to the limit, or up to that of the goal."""
    cdef BucketQueue *queue = &search.queue
    cdef Heap *bucket = next_bucket(queue)
    cdef Entry entry
    cdef int64_t first, count
    while bucket != NULL and queue.current <= bucket_of(queue, min(goal[0], limit)):
        first = 0
        while first < bucket.count:
            count = min(bucket.count - first, <int64_t> (TURNING_BATCH if search.headings else BATCH))
            expand_any(search, bucket.entries + first, count)
            poll_interrupt(&search.counter, (2 + search.headings) * count << search.legal.shift)
            first += count
        bucket.count = 0
        while heap_is_due(queue, min(goal[0], limit)):
            entry = heap_pop(&queue.heap)
            expand_any(search, &entry, 1)
            poll_interrupt(&search.counter, 16)
        if queue.current == bucket_of(queue, min(goal[0], limit)):
            break
        bucket = next_bucket(queue)
    return 0
