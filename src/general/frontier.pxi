# The state of the general search, and how it gets the grid ready: in chunks of consecutive cells, and for a route or
# within a limit only as the search comes near them.

from libc.math cimport INFINITY, ldexp
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from core.bucket_queue cimport BucketQueue
from core.heap cimport Heap, append_entry, key_of
from core.interrupt cimport WorkCounter, poll_interrupt
from core.steps cimport NOWHERE, Steps, stored_cost
from simd.intrinsics cimport lowest_bit, prefetch


cdef enum:
    BATCH = 32  # cells, so that a place among them and three bits of a direction make one byte
    TURNING_BATCH = 256
    COST_SAMPLES = 2048
    OCTAVES = 2048  # the exponents of a double
    RING_OCTAVES = 5  # steps from one bucket's width to 2**5 of them stay in the ring, diagonal ones too
    PARENT_BITS = 5

cdef enum:  # the state of a chunk
    UNPREPARED, PREPARED, SURROUNDED

# The item of an entry in its queue is `cell << PARENT_BITS | parent`.
ctypedef struct Frontier:
    const Steps *steps
    double *totals
    StepSets legal
    Parents parents
    int headings  # 0, or with a cost for turning 4 or 8
    double turns[NOWHERE + 1][8]  # the cost from each heading to each
    double *facing  # see turns.pxi
    uint8_t *arrivals
    uint8_t *chunks  # the state of each, or NULL if all have been prepared
    Heap prepared  # the numbers of those that have, as items
    BucketQueue queue
    WorkCounter counter

cdef uint64_t DIRECTION_LISTS[256]  # the members of each set of eight directions, a byte each
DIRECTION_LISTS[:] = [
    int.from_bytes(bytes([bit for bit in range(8) if bits >> bit & 1]), "little") for bits in range(256)
]


cdef inline uint64_t steps_of_cell(Py_ssize_t place, uint8_t directions) noexcept nogil:
    """The byte `place << 3 | direction` for each of the directions, in a word."""
    return DIRECTION_LISTS[directions] + place * 0x0808080808080808ULL


cdef inline void prefetch_beside(const void *cell, size_t row_size) noexcept nogil:
    prefetch(<const void *> (<size_t> cell - row_size))
    prefetch(<const void *> (<size_t> cell + row_size))


cdef double bucket_width(const Steps *steps) noexcept nogil:
    """From a sample of the costs, the widest bucket with which the ring takes the most steps. Any width is correct."""
    cdef int64_t cell = 0
    cdef int32_t per_octave[OCTAVES + RING_OCTAVES]
    cdef int octave, best = 1023, within = 0, most = 0
    if 0 < steps.most <= ldexp(steps.least, RING_OCTAVES):
        return min(max(steps.shortest * steps.least, 1e-300), 1e300)
    memset(per_octave, 0, sizeof(per_octave))
    while cell < steps.size:
        octave = key_of(steps.shortest * stored_cost(&steps.costs[cell >> 1 & 3], cell)) >> 52 & OCTAVES - 1
        per_octave[octave] += not steps.walls[cell]
        cell += steps.size // COST_SAMPLES | 1
    per_octave[OCTAVES - 1] = 0
    for octave in range(OCTAVES - 2, 0, -1):
        within += per_octave[octave] - per_octave[octave + RING_OCTAVES]
        if within > most:
            most, best = within, octave
    return ldexp(1, best - 1023)


cdef void prepare_chunk(Frontier *search, int64_t chunk) noexcept nogil:
    cdef int64_t first = CHUNK * chunk, count = min(search.steps.size - first, <int64_t> CHUNK), i
    for i in range(first, first + count):
        search.totals[i] = INFINITY
    for i in range(first * search.headings, (first + count) * search.headings):
        search.facing[i] = INFINITY
    if search.parents.of_cells != NULL:
        memset(search.parents.of_cells + first, NOWHERE, count)
    find_legal_steps(search.steps, first, count, search.legal.shift, search.legal.bytes + (first << search.legal.shift))


cdef int prepare_round(Frontier *search, int64_t middle) except -1 nogil:
    """Prepare every chunk that holds a cell of this one, or a regular neighbour of one."""
    cdef uint32_t lines = lines_used(search.steps)
    cdef int64_t first, chunk
    while lines:
        first, lines = CHUNK * middle + line_offset(search.steps, lowest_bit(lines)), lines & lines - 1
        for chunk in range(max(first - 1, 0) // CHUNK, min(max(first + CHUNK, 0), search.steps.size - 1) // CHUNK + 1):
            if search.chunks[chunk] == UNPREPARED:
                append_entry(&search.prepared, 0, chunk)
                prepare_chunk(search, chunk)
                search.chunks[chunk] = PREPARED
    search.chunks[middle] = SURROUNDED
    return poll_interrupt(&search.counter, CHUNK)


cdef inline int prepare_for(Frontier *search, size_t cell) except -1 nogil:
    if search.chunks == NULL or search.chunks[cell // CHUNK] == SURROUNDED:
        return 0
    return prepare_round(search, cell // CHUNK)
