# Dijkstra's search, or A*, a cell at a time: for twisting ground, thin grids, and costs of a very wide range.
#
# It takes a bucket of cells at a time (bucket_queue.pxd). First each cell relaxes all its steps with no branch: every
# offer is written to a list whose end moves on only if the offer was the best so far, and a step that is not allowed
# leads to the cell itself. Then the few that were kept are put in their buckets.
#
# The grid is prepared in chunks of consecutive cells, for a route only as the search comes near them.
# A sum that would overflow stays at the largest finite number.

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, ldexp
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport llabs
from libc.string cimport memset

from core.grid cimport Cell, flat_offset
from core.heap cimport Entry, Heap, append_entry, heap_pop, key_of, value_of
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release
from simd.intrinsics cimport prefetch
from core.bucket_queue cimport BucketQueue, bucket_of, clear_queue, close_queue, enqueue, heap_is_due, next_bucket
from weighted.legal_steps cimport CHUNK, find_legal_steps
from weighted.terrain cimport ENTERED, Heuristic, Terrain, at_least, estimate, heuristic_for, paid, raw_cost


cdef enum:
    BATCH = 64  # cells that make their offers before any is queued
    COST_SAMPLES = 2048
    OCTAVES = 2048  # the exponents of a double
    RING_OCTAVES = 5  # steps from one bucket's width to 2**5 of them stay in the ring, diagonal ones too

cdef enum:  # the state of a chunk
    UNPREPARED, PREPARED, SURROUNDED

ctypedef fused Cost:
    uint8_t
    float
    double

ctypedef struct CellSearch:
    const Terrain *terrain
    double *totals
    uint8_t *steps  # the legal ones
    uint8_t *parents  # or NULL
    uint8_t *chunks  # the state of each, or NULL if all have been prepared
    Heap prepared  # the numbers of those that have, as items
    BucketQueue queue
    bint has_goal
    Heuristic heuristic
    WorkCounter counter


cdef double bucket_width(const Terrain *terrain) noexcept nogil:
    """From a sample of the costs, the widest bucket with which the ring takes the most steps."""
    cdef double shortest = min(terrain.lengths[0], terrain.lengths[1], terrain.lengths[terrain.directions - 1])
    cdef int64_t size = terrain.grid.rows * terrain.grid.cols, cell = 0
    cdef int32_t per_octave[OCTAVES + RING_OCTAVES]
    cdef int octave, best = 1023, within = 0, most = 0
    if terrain.most <= ldexp(terrain.least, RING_OCTAVES):
        return max(shortest * terrain.least, 1e-300)
    memset(per_octave, 0, sizeof(per_octave))
    while cell < size:
        per_octave[key_of(shortest * raw_cost(terrain, cell)) >> 52 & OCTAVES - 1] += not terrain.grid.walls[cell]
        cell += size // COST_SAMPLES | 1
    per_octave[OCTAVES - 1] = 0
    for octave in range(OCTAVES - 2, 0, -1):
        within += per_octave[octave] - per_octave[octave + RING_OCTAVES]
        if within > most:
            most, best = within, octave
    return ldexp(1, best - 1023)


cdef void prepare_chunk(CellSearch *search, int64_t chunk) noexcept nogil:
    cdef int64_t cols = search.terrain.grid.cols, cell = CHUNK * chunk, count, i
    cdef int64_t end = min(cell + CHUNK, search.terrain.grid.rows * cols)
    for i in range(cell, end):
        search.totals[i] = INFINITY
    if search.parents != NULL:
        memset(search.parents + cell, NO_PARENT, end - cell)
    while cell < end:
        count = min(end - cell, cols - cell % cols)
        find_legal_steps(search.terrain, cell // cols, cell % cols, count, search.steps + cell)
        cell += count


cdef int prepare_round(CellSearch *search, int64_t middle) except -1 nogil:
    """Prepare every chunk that holds a cell of this one, or a neighbour of one."""
    cdef int64_t cols = search.terrain.grid.cols, last = search.terrain.grid.rows * cols - 1, row, first, chunk
    for row in range(-1, 2):
        first = CHUNK * middle + row * cols
        for chunk in range(max(first - 1, 0) // CHUNK, min(max(first + CHUNK, 0), last) // CHUNK + 1):
            if search.chunks[chunk] == UNPREPARED:
                append_entry(&search.prepared, 0, chunk)
                prepare_chunk(search, chunk)
                search.chunks[chunk] = PREPARED
    search.chunks[middle] = SURROUNDED
    return poll_interrupt(&search.counter, CHUNK)


cdef inline double key_for(const CellSearch *search, double total, int64_t cell) noexcept nogil:
    if not search.has_goal:
        return total
    cdef int32_t cols = search.terrain.grid.cols, row = <int32_t> cell // cols, col = <int32_t> cell - row * cols
    cdef Cell goal = search.heuristic.goal
    return min(total + estimate(&search.heuristic, llabs(row - goal.row), llabs(col - goal.col)), DBL_MAX)


cdef inline Entry *relax_four(
    const CellSearch *search, const Terrain *terrain, const Cost *costs, Entry here, int first, Entry *end
) noexcept nogil:
    """Note an offer for each of four directions at `end`, and return the new end. An item is a cell and its parent."""
    cdef double own = 1.0 if costs == NULL else at_least(costs[here.item], terrain.least), cost, total
    cdef int64_t steps = search.steps[here.item], cell
    cdef int direction
    for direction in range(first, first + 4):
        cell = here.item + (flat_offset(direction, terrain.grid.cols) & -(steps >> direction & 1))
        cost = 1.0 if costs == NULL else at_least(costs[cell], terrain.least)
        total = value_of(here.key) + terrain.lengths[direction] * (cost if terrain.pays == ENTERED else paid(terrain, own, cost))
        total = total if total < DBL_MAX else DBL_MAX
        end[0] = Entry(key_of(total), cell << 3 | direction ^ 2)
        end += total < search.totals[cell]
    return end


cdef int expand(CellSearch *search, const Cost *costs, const Entry *entries, int64_t count) except -1 nogil:
    """Expand up to BATCH cells, each given with its total, and queue the neighbours that this brings nearer."""
    cdef Terrain terrain = search.terrain[0]  # a copy, which the compiler knows that no store can change
    cdef Entry offers[8 * BATCH]
    cdef Entry fresh[BATCH]
    cdef Entry *end = offers
    cdef double *totals = search.totals
    cdef int64_t i, cell, kept = 0, cols = terrain.grid.cols
    cdef double total
    for i in range(count):  # drop the entries that a cheaper way has overtaken
        fresh[kept] = entries[i]
        kept += entries[i].key == key_of(totals[entries[i].item])
    if search.chunks != NULL:
        for i in range(kept):
            if search.chunks[<size_t> fresh[i].item // CHUNK] != SURROUNDED:
                prepare_round(search, fresh[i].item // CHUNK)
    for i in range(kept):
        end = relax_four(search, &terrain, costs, fresh[i], 0, end)
        if search.steps[fresh[i].item] >> 4:
            end = relax_four(search, &terrain, costs, fresh[i], 4, end)
    for i in range(end - &offers[0]):
        cell, total = offers[i].item >> 3, value_of(offers[i].key)
        if total < totals[cell]:
            totals[cell] = total
            if search.parents != NULL:
                search.parents[cell] = offers[i].item & 7
            enqueue(&search.queue, key_for(search, total, cell), total, cell)
            prefetch_beside(totals + cell, cols * sizeof(double))
            if costs != NULL:
                prefetch_beside(costs + cell, cols * sizeof(Cost))
    return 0


cdef inline void prefetch_beside(const void *cell, size_t row_size) noexcept nogil:
    prefetch(<const void *> (<size_t> cell - row_size))
    prefetch(<const void *> (<size_t> cell + row_size))


cdef int spread(CellSearch *search, const Cost *costs, const double *bound) except -1 nogil:
    """Work through the queue until every key up to `bound`, which may fall meanwhile, is done."""
    cdef BucketQueue *queue = &search.queue
    cdef Heap *bucket = next_bucket(queue)
    cdef Entry entry
    cdef int64_t first, count
    while bucket != NULL and queue.current <= bucket_of(queue, bound[0]):
        first = 0
        while first < bucket.count:
            count = min(bucket.count - first, <int64_t> BATCH)
            expand(search, costs, bucket.entries + first, count)
            poll_interrupt(&search.counter, 2 * count)
            first += count
        bucket.count = 0
        while heap_is_due(queue, bound[0]):
            entry = heap_pop(&queue.heap)
            if entry.key == key_of(key_for(search, search.totals[entry.item], entry.item)):
                entry.key = key_of(search.totals[entry.item])
                expand(search, costs, &entry, 1)
            poll_interrupt(&search.counter, 16)
        if queue.current == bucket_of(queue, bound[0]):
            break
        bucket = next_bucket(queue)
    return 0


cdef int search_within(CellSearch *search, const double *bound) except -1 nogil:
    cdef const void *costs = search.terrain.costs
    if search.terrain.cost_size == 8:
        return spread(search, <const double *> costs, bound)
    if search.terrain.cost_size == 4:
        return spread(search, <const float *> costs, bound)
    return spread(search, <const uint8_t *> costs, bound)


@cython.final
cdef class Dijkstra:
    """The search by cells, for one thread at a time. After an exception it must be dropped.

    The ground's walls must include its infinite costs. One object serves one field, or any number of routes.
    """

    cdef Ground ground
    cdef CellSearch search
    cdef int64_t size
    cdef uint8_t[::1] steps, parents, chunks
    cdef double[::1] totals

    def __cinit__(self, Ground ground not None):
        self.ground, self.size = ground, ground.terrain.grid.rows * ground.terrain.grid.cols
        self.steps = empty(self.size, BYTE)
        self.search.terrain, self.search.steps = &ground.terrain, &self.steps[0]
        self.search.queue.per_width = 1 / bucket_width(&ground.terrain)

    def __dealloc__(self):
        close_queue(&self.search.queue)
        release(self.search.prepared.entries)

    def field(
        self,
        const int32_t[:, ::1] sources,
        const double[::1] initial,
        double limit,
        double[:, ::1] field,
        uint8_t[:, ::1] parents,
    ):
        """Fill `field`, and `parents` unless it is None. `limit` is finite."""
        cdef CellSearch *search = &self.search
        cdef double *totals = &field[0, 0]
        cdef int64_t i, chunk, cell, chunks = (self.size + CHUNK - 1) // CHUNK
        cdef double total
        search.totals, search.parents = totals, NULL if parents is None else &parents[0, 0]
        with nogil:
            clear_queue(&search.queue)
            for chunk in range(chunks):
                prepare_chunk(search, chunk)
                poll_interrupt(&search.counter, CHUNK)
            for i in range(sources.shape[0]):
                cell, total = sources[i, 0] * field.shape[1] + sources[i, 1], 0.0 if initial is None else initial[i]
                if total < totals[cell]:
                    totals[cell] = total
                    enqueue(&search.queue, total, total, cell)
                poll_interrupt(&search.counter, 4)
            search_within(search, &limit)
            for chunk in range(chunks):
                for cell in range(CHUNK * chunk, min(CHUNK * (chunk + 1), self.size)):
                    totals[cell] = totals[cell] if totals[cell] <= limit else -1.0
                    if search.parents != NULL and totals[cell] < 0:
                        search.parents[cell] = NO_PARENT
                poll_interrupt(&search.counter, CHUNK // 4)

    def route(self, tuple start, tuple goal):
        """The (n, 2) cells of a cheapest route and its cost, or None if there is none."""
        cdef CellSearch *search = &self.search
        cdef Cell last = Cell(goal[0], goal[1])
        cdef int64_t cols = search.terrain.grid.cols, i
        cdef int64_t source = <int64_t> start[0] * cols + <int64_t> start[1], target = last.row * cols + last.col
        if search.chunks == NULL:
            self.totals, self.parents = empty(self.size), empty(self.size, BYTE)
            self.chunks = np.zeros(self.size // CHUNK + 1, BYTE)
            search.totals, search.parents, search.chunks = &self.totals[0], &self.parents[0], &self.chunks[0]
        with nogil:
            for i in range(search.prepared.count):
                search.chunks[search.prepared.entries[i].item] = UNPREPARED
            search.prepared.count, search.has_goal, search.heuristic = 0, True, heuristic_for(search.terrain, last)
            clear_queue(&search.queue)
            prepare_round(search, source // CHUNK)
            prepare_round(search, target // CHUNK)
            search.totals[source] = 0
            enqueue(&search.queue, key_for(search, 0, source), 0, source)
            search_within(search, search.totals + target)
        if search.totals[target] == INFINITY:
            return None
        return walk_back(search.terrain, Totals(NULL, NULL), search.parents, last, True)[0], search.totals[target]
