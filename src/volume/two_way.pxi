# A route under any moves: A* from both ends, with balanced potentials (Ikeda and others, 1994).
#
#         .-----------.                          A route in a volume mostly detours near its ends. A* from one end
#        (  ##     ##  )       ##       ##       must then search all the space between, to rule out a better way
#       (  S #     # G  )    (S #)-----(# G)     round the other. From both ends, each side finds the way out of its
#        (  ##     ##  )       ##       ##       own pocket, and one straight run joins them. A goal that is walled in
#         '-----------'                          costs only its own region.
#
# A cell's key is its total, plus half the free-space distance to the far end, less half of that to the near end. The
# two keys of a cell add up to the cost of the best route through it, and no step lowers a key. So the best route seen
# is a cheapest one once the two least keys add up to as much.
#
# With no costs, diagonal routes are put in canonical order (Sturtevant and Rabin, 2016). Where no wall is next to a
# cell, a step onward may only keep or drop changes of the step that led there. Any other pair of steps can be made
# shorter, or swapped so that the last step is shorter. So of a cell's cheapest routes, the one with the shortest last
# step is never cut off.
#
# Labels are kept in chunks of 16 cells, made when first written, so a search pays only for the cells that it visits.

cdef enum:
    CHUNK = 16
    LENGTH_BITS = 38  # lengths are rounded to as many bits of the shortest, so that equal routes tie exactly
    MOST_STRETCH = 64  # of the longest step over the shortest, for those lengths to keep the canonical order

ctypedef struct Labels:  # one end's, for a chunk
    double totals[CHUNK]
    uint8_t steps[CHUNK]  # that led to each cell

ctypedef struct Chunk:
    Labels ends[2]
    Py_ssize_t number

# The weights of the free-space distance. It is linear in the changes along the axes and in their minima.
ctypedef struct Metric:
    double layers, rows, cols, layers_rows, layers_cols, rows_cols, all_three


cdef inline Metric metric_of(const double *lengths, bint diagonal, double scale) noexcept nogil:
    cdef double layers = lengths[22], rows = lengths[16], cols = lengths[14]
    if not diagonal:
        return Metric(scale * layers, scale * rows, scale * cols, 0, 0, 0, 0)
    return Metric(
        scale * layers,
        scale * rows,
        scale * cols,
        scale * (lengths[25] - layers - rows),
        scale * (lengths[23] - layers - cols),
        scale * (lengths[17] - rows - cols),
        scale * (lengths[26] - lengths[25] - lengths[23] - lengths[17] + layers + rows + cols),
    )


cdef inline Voxel gaps_between(Voxel one, Voxel other) noexcept nogil:
    return Voxel(abs(one.layer - other.layer), abs(one.row - other.row), abs(one.col - other.col))


cdef inline double difference(const Metric *metric, Voxel far, Voxel near) noexcept nogil:
    """The free-space distance across the gaps `far`, less that across `near`."""
    return (
        metric.layers * (far.layer - near.layer) + metric.rows * (far.row - near.row)
        + (metric.cols * (far.col - near.col)
           + metric.layers_rows * (min(far.layer, far.row) - min(near.layer, near.row)))
        + (metric.layers_cols * (min(far.layer, far.col) - min(near.layer, near.col))
           + metric.rows_cols * (min(far.row, far.col) - min(near.row, near.col))
           + metric.all_three * (min(far.layer, far.row, far.col) - min(near.layer, near.row, near.col)))
    )


cdef uint32_t canonical_after(int step) noexcept nogil:
    cdef Voxel last = change_of(step), then
    cdef uint32_t onward = 0
    cdef int other
    for other in range(STEPS):
        then = change_of(other)
        if step == STAY or then.layer in (0, last.layer) and then.row in (0, last.row) and then.col in (0, last.col):
            onward |= 1u << other
    return onward


@cython.final
cdef class TwoWaySearch:
    """Scratch space for one route at a time."""

    cdef Graph graph
    cdef Steps steps  # the graph's, with rounded lengths
    cdef Metric metric  # half the least that a route can cost
    cdef uint32_t onward[STEPS]  # the steps worth taking after each, where no wall is near
    cdef Voxel changes[STEPS]
    cdef int32_t *chunk_at  # for each 16 cells; chunk 0 stands for all that are not made
    cdef Chunk *chunks
    cdef Py_ssize_t used, capacity
    cdef RadixHeap queues[2]
    cdef Voxel ends[2]
    cdef double half_span  # added to every key, so that an end's own is 0
    cdef double best  # the cost of the best route seen
    cdef Py_ssize_t meeting  # a cell of that route, or -1
    cdef WorkCounter counter
    cdef public int64_t expansions, pushes

    def __cinit__(self, Graph graph):
        cdef double *lengths = self.steps.lengths
        cdef int step, exponent
        self.graph, self.steps = graph, graph.steps
        cdef double shortest = min(lengths[22], lengths[16], lengths[14])
        cdef bint rounded = self.steps.diagonal and lengths[26] <= MOST_STRETCH * shortest
        frexp(shortest, &exponent)
        for step in range(STEPS):
            if rounded:
                lengths[step] = ldexp(round(ldexp(lengths[step], LENGTH_BITS - exponent)), exponent - LENGTH_BITS)
            self.onward[step] = canonical_after(step if rounded and not self.steps.cost_size else STAY)
            self.changes[step] = change_of(step)
        self.metric = metric_of(lengths, self.steps.diagonal, min(self.steps.least_cost, 1e290 / lengths[26]) / 2)
        self.chunk_at = <int32_t *> allocate_zeros((self.steps.space.size // CHUNK + 1) * sizeof(int32_t))
        self.make_chunk(0)

    def __dealloc__(self):
        release(self.chunk_at)
        release(self.chunks)
        release_radix_heap(&self.queues[0])
        release_radix_heap(&self.queues[1])

    cdef int make_chunk(self, Py_ssize_t number) except -1 nogil:
        cdef int i
        if self.used == self.capacity:
            self.chunks = <Chunk *> resize(self.chunks, (2 * self.capacity + 64) * sizeof(Chunk))
            self.capacity = 2 * self.capacity + 64
        cdef Chunk *chunk = self.chunks + self.used
        for i in range(CHUNK):
            chunk.ends[0].totals[i] = chunk.ends[1].totals[i] = INFINITY
        chunk.number, self.chunk_at[number] = number, <int32_t> self.used
        self.used += 1
        return 0

    cdef inline Labels *labels_of(self, size_t cell, int end) noexcept nogil:
        return &self.chunks[self.chunk_at[cell // CHUNK]].ends[end]

    cdef inline double total_at(self, size_t cell, int end) noexcept nogil:
        return self.labels_of(cell, end).totals[cell % CHUNK]

    cdef inline int label(self, int end, size_t cell, Voxel voxel, double total, int step) except -1 nogil:
        """Give a cell a lower total, and queue it. Its entry names the step too, which shows when it is overtaken."""
        if not self.chunk_at[cell // CHUNK]:
            self.make_chunk(cell // CHUNK)
        cdef Labels *labels = self.labels_of(cell, end)
        labels.totals[cell % CHUNK], labels.steps[cell % CHUNK] = total, step
        cdef double rest = self.total_at(cell, 1 - end)
        if rest != INFINITY and min(total + rest, DBL_MAX) < self.best:
            self.best, self.meeting = min(total + rest, DBL_MAX), cell
        cdef double key = total - self.half_span + difference(
            &self.metric, gaps_between(voxel, self.ends[1 - end]), gaps_between(voxel, self.ends[end])
        )
        self.pushes += 1
        return radix_push(&self.queues[end], key_of(key if key > 0 else 0), cell << 5 | step)

    cdef inline int expand(self, int end, size_t cell, int came_by) except -1 nogil:
        cdef const Steps *steps = &self.steps
        cdef Voxel voxel = voxel_at(&steps.space, cell), change
        cdef uint32_t inside = inside_around(&steps.space, voxel), ways = legal_steps(steps, cell, inside), some
        if ways | 1u << STAY == inside:
            ways &= self.onward[came_by]
        cdef Origin origin = origin_at(steps, cell, self.total_at(cell, end), end)
        cdef uint32_t[3] kinds = [STRAIGHT, FACE_DIAGONAL, SPACE_DIAGONAL]  # the last of a tie goes first
        cdef double totals[STEPS]
        cdef uint32_t useful = 0
        cdef int kind, step
        while ways:
            step = lowest_bit(ways)
            ways &= ways - 1
            totals[step] = total_after(steps, &origin, step)
            useful |= <uint32_t> (totals[step] < self.total_at(cell + steps.space.offsets[step], end)) << step
        self.expansions += 1
        for kind in range(3):
            some = useful & kinds[kind]
            while some:
                step = lowest_bit(some)
                some &= some - 1
                change = self.changes[step]
                self.label(
                    end,
                    cell + steps.space.offsets[step],
                    Voxel(voxel.layer + change.layer, voxel.row + change.row, voxel.col + change.col),
                    totals[step],
                    step,
                )
        return 0

    cdef int run(self, Voxel start, Voxel goal) except -1 nogil:
        cdef Py_ssize_t i
        cdef size_t cell
        cdef int end, step
        cdef Entry entry
        for i in range(1, self.used):
            self.chunk_at[self.chunks[i].number] = 0
        self.used, self.best, self.meeting = 1, INFINITY, -1
        self.ends[0], self.ends[1] = start, goal
        self.half_span = difference(&self.metric, gaps_between(start, goal), Voxel(0, 0, 0))
        for end in range(2):
            clear_radix_heap(&self.queues[end])
            self.label(end, index_of(&self.steps.space, self.ends[end]), self.ends[end], 0, STAY)
        while self.queues[0].count and self.queues[1].count:
            find_least(&self.queues[0], &self.counter)
            find_least(&self.queues[1], &self.counter)
            if value_of(self.queues[0].least) + value_of(self.queues[1].least) + 2 * self.half_span >= self.best:
                if self.meeting >= 0:
                    break
            end = self.queues[1].count < self.queues[0].count
            entry = radix_pop(&self.queues[end])
            cell, step = entry.item >> 5, entry.item & 31
            if self.labels_of(cell, end).steps[cell % CHUNK] == step:
                self.expand(end, cell, step)
            poll_interrupt(&self.counter, 32)
        return 0

    cdef Py_ssize_t walk(self, int end, Voxel *cells) except -1 nogil:
        """The steps from the meeting to one end. Unless `cells` is NULL, it is the meeting's place in the route."""
        cdef size_t cell = self.meeting
        cdef Py_ssize_t count = 0
        cdef int step
        while True:
            if cells != NULL:
                cells[count if end else -count] = voxel_at(&self.steps.space, cell)
            step = self.labels_of(cell, end).steps[cell % CHUNK]
            if step == STAY:
                return count
            cell -= self.steps.space.offsets[step]
            count += 1
            poll_interrupt(&self.counter, 8)

    def route(self, start, goal):
        """The (n, 3) cells of a cheapest route and its cost, which is DBL_MAX after an overflow; or None."""
        cdef Voxel first = voxel_of(start), last = voxel_of(goal)
        cdef Py_ssize_t before = 0, after = 0
        with nogil:
            self.run(first, last)
            if self.meeting >= 0:
                before, after = self.walk(0, NULL), self.walk(1, NULL)
        if self.meeting < 0:
            return None
        cells = np.empty((before + after + 1, 3), np.int32)
        cdef int32_t[:, ::1] view = cells
        cdef Voxel *route = <Voxel *> &view[0, 0]
        with nogil:
            self.walk(0, route + before)
            self.walk(1, route + before)
            self.best = route_cost(&self.graph.steps, route, before + after, &self.counter)
        return cells, self.best
