# Dijkstra's search a cell at a time: for twisting ground, thin grids, and costs of a very wide range. There the
# heuristic of A* saves too little to pay for itself, so a route is a field that stops at the goal.
#
# It takes a batch of cells from one bucket (core/bucket_queue.pxd) through three loops that never branch on the ground:
#
#     cells  --list_steps-->  steps, a byte each  --relax-->  cells that have come nearer  --queue_cells-->  buckets
#
# Each loop writes every candidate at the end of its list, and moves the end on only past those that it keeps. A cell
# in a corridor has one step to relax, as the one back to its parent is left out.
#
# In long corridors the buckets are nearly empty, and the queue would cost more than the steps. There the search walks
# ahead to the next junction, and queues only that. A corridor can then be walked twice, once from each end.
#
# The grid is prepared in chunks of consecutive cells, for a route only as the search comes near them.
# A sum that would overflow stays at the largest finite number.

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, ldexp
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from core.bucket_queue cimport BucketQueue, bucket_of, clear_queue, close_queue, enqueue, heap_is_due, next_bucket
from core.grid cimport Cell, flat_offset
from core.heap cimport Entry, Heap, append_entry, heap_pop, key_of, value_of
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport release
from simd.intrinsics cimport count_bits, lowest_bit, prefetch, store_word
from weighted.legal_steps cimport CHUNK, find_legal_steps
from weighted.terrain cimport ENTERED, Terrain, at_least, paid, raw_cost, shortest_step


cdef enum:
    BATCH = 32  # so that a cell's place in it and a direction make one byte
    FEW = 4  # cells in a bucket, with which corridors are walked
    LONGEST_WALK = 128  # so that a short route does not pay for a long corridor
    COST_SAMPLES = 2048
    OCTAVES = 2048  # the exponents of a double
    RING_OCTAVES = 5  # steps from one bucket's width to 2**5 of them stay in the ring, diagonal ones too

cdef enum:  # the state of a chunk
    UNPREPARED, PREPARED, SURROUNDED

ctypedef fused Cost:
    uint8_t
    float
    double

# The item of an entry in its queue is `cell << 4 | parent`.
ctypedef struct CellSearch:
    const Terrain *terrain
    double *totals
    uint8_t *steps  # the legal ones
    uint8_t *parents  # or NULL
    uint8_t *chunks  # the state of each, or NULL if all have been prepared
    Heap prepared  # the numbers of those that have, as items
    BucketQueue queue
    int64_t offsets[8]  # by direction
    WorkCounter counter

cdef uint64_t DIRECTION_LISTS[256]  # the members of each set of directions, a byte each
DIRECTION_LISTS[:] = [
    int.from_bytes(bytes([bit for bit in range(8) if bits >> bit & 1]), "little") for bits in range(256)
]


cdef inline uint64_t steps_of_cell(Py_ssize_t place, unsigned directions) noexcept nogil:
    """The byte `place << 3 | direction` for each of the directions, in a word."""
    return DIRECTION_LISTS[directions] + place * 0x0808080808080808ULL


cdef double bucket_width(const Terrain *terrain) noexcept nogil:
    """From a sample of the costs, the widest bucket with which the ring takes the most steps."""
    cdef double shortest = shortest_step(terrain)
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


cdef inline int prepare_for(CellSearch *search, size_t cell) except -1 nogil:
    return prepare_round(search, cell // CHUNK) if search.chunks[cell // CHUNK] != SURROUNDED else 0


cdef inline Py_ssize_t list_steps(
    CellSearch *search, const Entry *entries, Py_ssize_t count, uint8_t *steps
) except -1 nogil:
    """Write the steps that are to be relaxed, and return their number."""
    cdef const double *totals = search.totals
    cdef const uint8_t *legal = search.steps
    cdef Py_ssize_t place, listed = 0
    cdef size_t cell
    cdef unsigned directions
    for place in range(count if search.chunks != NULL else 0):
        prepare_for(search, entries[place].item >> 4)
    for place in range(count):
        cell = entries[place].item >> 4
        directions = legal[cell] & ~(1U << (entries[place].item & 15))
        directions &= -<unsigned> (entries[place].key == key_of(totals[cell]))  # unless a cheaper way has overtaken it
        store_word(steps + listed, steps_of_cell(place, directions))
        listed += count_bits(directions)
    for place in range(count if search.parents != NULL else 0):
        cell = entries[place].item >> 4
        if entries[place].key == key_of(totals[cell]):
            search.parents[cell] = entries[place].item & 15
    return listed


cdef inline Entry after_step(
    const Terrain *terrain, const Cost *costs, const int64_t *offsets, Entry entry, Py_ssize_t direction
) noexcept nogil:
    cdef int64_t here = entry.item >> 4, cell = here + offsets[direction]
    cdef double cost = 1.0 if costs == NULL else at_least(costs[cell], terrain.least)
    if terrain.pays != ENTERED:
        cost = paid(terrain, at_least(costs[here], terrain.least), cost)
    cdef uint64_t total = key_of(value_of(entry.key) + terrain.lengths[direction] * cost)
    return Entry(min(total, key_of(DBL_MAX)), cell << 4 | direction ^ 2)


cdef inline Entry *relax(
    const CellSearch *search, const Cost *costs, const Entry *entries, const uint8_t *steps, Py_ssize_t count,
    Entry *end,
) noexcept nogil:
    """Take the steps, and write an entry at `end` for each that lowers a total. Returns the new end."""
    cdef Terrain terrain = search.terrain[0]  # a copy, which the compiler knows that no store can change
    cdef double *totals = search.totals
    cdef Entry entry
    cdef uint64_t known
    cdef Py_ssize_t i
    for i in range(count):
        entry = after_step(&terrain, costs, search.offsets, entries[steps[i] >> 3], steps[i] & 7)
        known = key_of(totals[entry.item >> 4])
        totals[entry.item >> 4] = value_of(min(entry.key, known))
        end[0] = entry
        end += entry.key < known
    return end


cdef inline int walk_corridor(CellSearch *search, const Cost *costs, Entry entry) except -1 nogil:
    """Expand a cell and those after it while each has one way on, and queue the cell at which that ends."""
    cdef Terrain terrain = search.terrain[0]
    cdef double *totals = search.totals
    cdef const uint8_t *legal = search.steps
    cdef uint8_t *parents = search.parents
    cdef unsigned directions
    cdef int walked
    if entry.key != key_of(totals[entry.item >> 4]):
        return 0
    for walked in range(LONGEST_WALK):
        directions = legal[entry.item >> 4] & ~(1U << (entry.item & 15))
        if directions & directions - 1:
            break
        if parents != NULL:
            parents[entry.item >> 4] = entry.item & 15
        if not directions:
            return poll_interrupt(&search.counter, walked)
        if search.chunks != NULL:
            prepare_for(search, entry.item >> 4)
        entry = after_step(&terrain, costs, search.offsets, entry, lowest_bit(directions))
        if entry.key >= key_of(totals[entry.item >> 4]):
            return poll_interrupt(&search.counter, walked)
        totals[entry.item >> 4] = value_of(entry.key)
        prefetch_beside(totals + (entry.item >> 4), (3 + (walked & 1)) * terrain.grid.cols * sizeof(double))
    enqueue(&search.queue, value_of(entry.key), entry.item)
    return poll_interrupt(&search.counter, walked)


cdef inline int queue_cells(
    CellSearch *search, const Cost *costs, const Entry *entry, const Entry *end
) except -1 nogil:
    """Also starts to fetch what each will need when its turn comes."""
    cdef const double *totals = search.totals
    cdef const uint8_t *legal = search.steps
    cdef int64_t cols = search.terrain.grid.cols, cell
    while entry != end:
        enqueue(&search.queue, value_of(entry.key), entry.item)
        cell, entry = entry.item >> 4, entry + 1
        prefetch(legal + cell)
        prefetch_beside(totals + cell, cols * sizeof(double))
        if costs != NULL:
            prefetch_beside(costs + cell, cols * sizeof(Cost))
    return 0


cdef inline void prefetch_beside(const void *cell, size_t row_size) noexcept nogil:
    prefetch(<const void *> (<size_t> cell - row_size))
    prefetch(<const void *> (<size_t> cell + row_size))


cdef int expand(CellSearch *search, const Cost *costs, const Entry *entries, Py_ssize_t count) except -1 nogil:
    """Expand up to BATCH cells, and queue the neighbours that this brings nearer."""
    cdef uint8_t steps[8 * BATCH + 8]
    cdef Entry nearer[8 * BATCH + 1]
    cdef Py_ssize_t listed = list_steps(search, entries, count, steps), i
    cdef Entry *end = relax(search, costs, entries, steps, listed, nearer)
    if count > FEW:
        return queue_cells(search, costs, nearer, end)
    for i in range(end - nearer):
        walk_corridor(search, costs, nearer[i])
    return 0


cdef int spread(CellSearch *search, const Cost *costs, const double *bound) except -1 nogil:
    """Work through the queue until every total up to `bound`, which may fall meanwhile, is done."""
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

    One object serves one field, or any number of routes.
    """

    cdef Ground ground
    cdef CellSearch search
    cdef int64_t size
    cdef uint8_t[::1] steps, parents, chunks
    cdef double[::1] totals

    def __cinit__(self, Ground ground not None):
        self.ground, self.size = ground, ground.terrain.grid.rows * ground.terrain.grid.cols
        self.steps = empty(self.size, UINT8)
        self.search.terrain, self.search.steps = &ground.terrain, &self.steps[0]
        self.search.queue.per_width = 1 / bucket_width(&ground.terrain)
        for direction in range(8):
            self.search.offsets[direction] = flat_offset(direction, ground.terrain.grid.cols)

    def __dealloc__(self):
        close_queue(&self.search.queue)
        release(self.search.prepared.entries)

    def field(self, sources, initial, double limit, field, parents):
        """Fill the float64 `field`, and the bytes of `parents` unless it is None. All arrays are C-contiguous."""
        self.fill(sources_of(sources, initial), min(limit, DBL_MAX), field, parents)

    cdef fill(self, Sources sources, double limit, field, parents):
        cdef CellSearch *search = &self.search
        cdef double *totals = <double *> data_of(field)
        cdef int64_t i, chunk, cell, chunks = (self.size + CHUNK - 1) // CHUNK
        cdef double total
        search.totals, search.parents = totals, NULL if parents is None else <uint8_t *> data_of(parents)
        with nogil:
            clear_queue(&search.queue)
            for chunk in range(chunks):
                prepare_chunk(search, chunk)
                poll_interrupt(&search.counter, CHUNK)
            for i in range(sources.count):
                cell = sources.cells[i].row * search.terrain.grid.cols + sources.cells[i].col
                total = 0.0 if sources.initial == NULL else sources.initial[i]
                if total < totals[cell]:
                    totals[cell] = total
                    enqueue(&search.queue, total, cell << 4 | NO_PARENT)
                poll_interrupt(&search.counter, 4)
            search_within(search, &limit)
            for chunk in range(chunks):
                for cell in range(CHUNK * chunk, min(CHUNK * (chunk + 1), self.size)):
                    totals[cell] = totals[cell] if totals[cell] <= limit else -1.0
                    if search.parents != NULL and totals[cell] < 0:
                        search.parents[cell] = NO_PARENT
                poll_interrupt(&search.counter, CHUNK // 4)

    cdef route(self, Cell start, Cell goal):
        """The (n, 2) cells of a cheapest route and its cost, or None if there is none."""
        cdef CellSearch *search = &self.search
        cdef int64_t cols = search.terrain.grid.cols, i
        cdef int64_t source = start.row * cols + start.col, target = goal.row * cols + goal.col
        if search.chunks == NULL:
            self.totals, self.parents = empty(self.size), empty(self.size, UINT8)
            self.chunks = np.zeros(self.size // CHUNK + 1, UINT8)
            search.totals, search.parents, search.chunks = &self.totals[0], &self.parents[0], &self.chunks[0]
        with nogil:
            for i in range(search.prepared.count):
                search.chunks[search.prepared.entries[i].item] = UNPREPARED
            search.prepared.count = 0
            clear_queue(&search.queue)
            prepare_round(search, source // CHUNK)
            prepare_round(search, target // CHUNK)
            search.totals[source] = 0
            enqueue(&search.queue, 0, source << 4 | NO_PARENT)
            search_within(search, search.totals + target)
        if search.totals[target] == INFINITY:
            return None
        return walk_back(search.terrain, Totals(NULL, NULL), search.parents, goal, True)[0], search.totals[target]
