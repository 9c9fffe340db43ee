# The general search as a Python object.

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

from core.bucket_queue cimport clear_queue, close_queue, enqueue
from core.interrupt cimport poll_interrupt
from core.memory cimport release
from core.steps cimport (
    NOWHERE, Link, Steps, Voxel, cell_from, cell_of, cost_of_turn, highest_total, index_of, steps_in,
)
from simd.intrinsics cimport count_bits


cdef inline int add_source(Frontier *search, int64_t cell, double total) except -1 nogil:
    if total >= search.totals[cell]:
        return 0
    search.totals[cell] = total
    if search.headings:
        return arrive(search, search.headings, cell, total, NOWHERE)
    return enqueue(&search.queue, total, cell << PARENT_BITS | NOWHERE)


cdef void finish_chunk(Frontier *search, int64_t chunk, double limit) noexcept nogil:
    """Make its totals those of a field."""
    cdef int64_t first = CHUNK * chunk, count = min(search.steps.size - first, <int64_t> CHUNK), i
    cdef double *totals = search.totals + first
    if search.chunks != NULL and search.chunks[chunk] == UNPREPARED:
        for i in range(count):
            totals[i] = -1
        return
    for i in range(count if search.headings else 0):
        totals[i] = least_facing(search, first + i)
    for i in range(count):
        totals[i] = totals[i] if totals[i] <= limit else -1.0
    for i in range(count if search.parents.of_cells != NULL else 0):
        if totals[i] < 0:
            search.parents.of_cells[first + i] = NOWHERE


cdef double total_so_far(const void *frontier, Voxel cell) noexcept nogil:
    cdef const Frontier *search = <const Frontier *> frontier
    cdef size_t index = index_of(search.steps, cell)
    return INFINITY if search.chunks[index // CHUNK] == UNPREPARED else search.totals[index]


@cython.final
cdef class Dijkstra:
    """Serves one field or any number of routes, on one thread at a time. After an exception it must be dropped.

    It stores its parents if it is asked to, as it must be for a flow in which a step may add nothing.
    """

    cdef Frontier search
    cdef list arrays
    cdef readonly tuple parents  # None, or the arrays of a `Parents`

    def __cinit__(self, bound, bint with_parents):
        cdef const Steps *steps = steps_in(bound)
        cdef Frontier *search = &self.search
        cdef int before, after
        self.arrays, search.steps, search.legal = [bound], steps, sets_for(steps)
        search.legal.bytes = <uint8_t *> self.scratch((steps.size << search.legal.shift) + 3)
        search.queue.per_width = 1 / bucket_width(steps)
        if steps.turn_cost:
            search.headings = count_bits(steps.directions)
            search.facing = <double *> self.scratch(steps.size * search.headings * sizeof(double))
            for before in range(NOWHERE + 1):
                for after in range(8):
                    search.turns[before][after] = cost_of_turn(steps, before, after)
        elif with_parents:
            self.parents = empty(steps.size, UINT8), empty(steps.link_count * sizeof(Link), UINT8)
            search.parents = parents_in(self.parents)

    def __dealloc__(self):
        close_queue(&self.search.queue)
        release(self.search.prepared.entries)

    cdef void *scratch(self, size_t size) except NULL:
        self.arrays.append(empty(size + 64, UINT8))
        cdef char *block = <char *> data_of(self.arrays[len(self.arrays) - 1])
        return block + (-<size_t> block & 63)

    cdef prepare_on_demand(self):
        self.arrays.append(np.zeros(self.search.steps.size // CHUNK + 1, UINT8))
        self.search.chunks = <uint8_t *> data_of(self.arrays[len(self.arrays) - 1])

    def field(self, cells, initial, double limit, field):
        """Fill a float64 `field`, from (n, ndim) int32 `cells` and None or n float64. All are C-contiguous."""
        cdef Frontier *search = &self.search
        cdef const Steps *steps = search.steps
        cdef const int32_t *sources = <const int32_t *> data_of(cells)
        cdef const double *values = NULL if initial is None else <double *> data_of(initial)
        cdef double *totals = <double *> data_of(field)
        cdef int64_t count = len(cells), chunks = (steps.size + CHUNK - 1) // CHUNK, chunk, source, i
        if limit < highest_total(steps) and search.parents.of_cells == NULL:
            self.prepare_on_demand()
        search.totals, limit = totals, min(limit, DBL_MAX)
        with nogil:
            clear_queue(&search.queue)
            for chunk in range(chunks if search.chunks == NULL else 0):
                prepare_chunk(search, chunk)
                poll_interrupt(&search.counter, CHUNK << search.legal.shift)
            for i in range(count):
                source = index_of(steps, cell_from(steps, sources + i * steps.ndim))
                prepare_for(search, source)
                add_source(search, source, values[i] if values else 0.0)
                poll_interrupt(&search.counter, 4)
            spread(search, limit, &limit)
            for chunk in range(chunks):
                finish_chunk(search, chunk, limit)
                poll_interrupt(&search.counter, CHUNK // 4)

    def route(self, tuple start, tuple goal, double limit):
        """The (n, ndim) cells of a cheapest route and its cost, or None if there is none within the limit."""
        cdef Frontier *search = &self.search
        cdef Voxel last = cell_of(goal)
        cdef int64_t source = index_of(search.steps, cell_of(start)), target = index_of(search.steps, last), i
        if search.chunks == NULL:
            search.totals = <double *> self.scratch(search.steps.size * sizeof(double))
            if search.headings:
                search.arrivals = <uint8_t *> self.scratch(search.steps.size * search.headings)
            self.prepare_on_demand()
        limit = min(limit, DBL_MAX)
        with nogil:
            for i in range(search.prepared.count):
                search.chunks[search.prepared.entries[i].item] = UNPREPARED
            search.prepared.count = 0
            clear_queue(&search.queue)
            prepare_for(search, source)
            prepare_for(search, target)
            add_source(search, source, 0)
            spread(search, limit, search.totals + target)
        if search.totals[target] > limit:
            return None
        if search.headings:
            return turning_route(search, last), search.totals[target]
        return walk_back(search.steps, Totals(search, total_so_far), cell_of(start), last), search.totals[target]
