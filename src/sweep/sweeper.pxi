# The sweep as a Python object.

cdef enum:
    FIRST_BUDGET = 100_000  # the work that a search may do before it has earned any
    THREAD_CELLS = 1 << 20  # of a field, for each thread that is worth starting
    WIDE_FRONT = 48  # waiting tiles: the fewest that are worth sharing
    MOST_U16_START = FAR - 1 - MOST_STEP  # so that every source belongs to the first round


def has_loop(bound, bint u16):
    """Whether some inner loop takes the steps. For u16, a grid of float costs must first be turned into bytes."""
    return loop_for(steps_in(bound), u16) != NO_LOOP


def fills_tiles(bound, bint u16):
    """Whether the grid's shape makes a sweep worth while."""
    cdef int axes[3]
    return choose_axes(steps_in(bound), loop_for(steps_in(bound), u16), axes)


cdef inline bint will_spread(const Steps *steps, const int32_t *start, Voxel goal) noexcept nogil:
    """Whether a route is likely to visit much of a maze. Where costs differ, the estimate holds it back little."""
    cdef double rows = goal.row - start[0], cols = goal.col - start[1]
    return steps.ndim == 2 and steps.most > steps.least and 16 * (rows * rows + cols * cols) > steps.size


@cython.final
cdef class Sweeper:
    """Sweeps along a `BoundSteps`, in u16 tiles or else in f64, for one caller at a time. Drop it after an exception.

    Cells are C-contiguous arrays of (n, ndim) int32, or tuples. A method returns NotImplemented if it gives up, or if
    no inner loop takes the steps. If it is `forced`, it shares even a small grid among threads, and never gives up.
    """

    cdef object bound
    cdef Sweep sweep
    cdef WorkCounter counter
    cdef int loop
    cdef int axes[3]
    cdef bint forced, is_in_place
    cdef bint pays_ahead  # whether the totals count each route's last cell, which the steps do not
    cdef uint8_t planes[16 * 2 * AREA + 64]  # the sweep's shared ones, from the first cache line on
    cdef void *scratch  # a field for the routes that need one

    def __cinit__(self, bound, bint u16, bint forced):
        cdef const Steps *steps = steps_in(bound)
        self.bound, self.forced = bound, forced
        self.loop = loop_for(steps, u16)
        choose_axes(steps, self.loop, self.axes)
        self.pays_ahead = self.loop == U16_BRICKS and pays_for_cell_left(steps)
        self.sweep.steps, self.sweep.cheapest = steps, steps.least * steps.shortest
        self.sweep.dearest = dearest_step(steps) or 1
        if u16:
            self.sweep.cheapest = max(self.sweep.cheapest, 1)

    def __dealloc__(self):
        close_sweep(&self.sweep)
        release(self.scratch)

    cdef int prepare(self, bint in_place, int threads) except -1:
        """Open the sweep unless it is so already, and give it its work budget and its threads."""
        cdef Sweep *sweep = &self.sweep
        cdef const Steps *steps = sweep.steps
        cdef Voxel shape = Voxel(steps.layers, steps.rows, steps.cols)
        if sweep.queue == NULL or self.loop == F64_LOOP and in_place != self.is_in_place:
            close_sweep(sweep)
            loop = loop_of(self.loop, steps, (&shape.layer)[self.axes[0]], in_place)
            open_sweep(sweep, loop, steps.walls, shape, self.axes)
            self.is_in_place, sweep.heuristic = in_place, heuristic_for(sweep)
            if not is_regular(steps):
                sweep.take_irregular_steps = take_irregular_steps
                chain_links(sweep)
        sweep.budget, sweep.most_budget = INT64_MAX // 4 if self.forced else FIRST_BUDGET, INT64_MAX // 2
        sweep.threads, sweep.crowd = threads, 2
        if not self.forced:
            sweep.threads, sweep.crowd = max(min(steps.size // THREAD_CELLS, <Py_ssize_t> threads), 1), WIDE_FRONT
        if steps.layers > 1 or not is_regular(steps):
            sweep.crowd = INT64_MAX
        return 0

    cdef int search(
        self, const int32_t *cells, const double *initial, Py_ssize_t count, const Voxel *goal, double limit, int shift,
        double base, void **field,
    ) except -2 nogil:
        """Returns GAVE_UP, or whether the totals are in `field`. That may be NULL for a route in a maze, or in u16.

        They, and the limit, are less `base`.
        """
        cdef Sweep *sweep = &self.sweep
        cdef int32_t last = <int32_t> min(limit + self.pays_ahead * sweep.steps.most, <double> INT32_MAX)
        cdef Py_ssize_t i
        cdef Voxel cell
        cdef double total
        if self.loop != F64_BRICKS and limit == INFINITY:
            if goal == NULL or will_spread(sweep.steps, cells, goal[0]):
                pack_all(sweep, &self.counter)
        if self.loop <= U16_BRICKS:
            restart_u16(sweep, goal, last, shift)
            if self.loop == U16_LOOP and not sweep.steps.by_direction and not has_cell_costs(sweep.steps):
                sweep.shared_planes = self.planes + (-<size_t> &self.planes[0] & 63)
                read_u16_planes(sweep, 0, CUT, <StepPlanes *> sweep.shared_planes)
        else:
            restart(sweep, goal, limit)
            sweep.field, sweep.beyond = <double *> field[0], nextafter(limit, INFINITY)
            if sweep.field != NULL:
                for_each(sweep.threads, (sweep.size - 1) // FILL_PART + 1, fill_part, sweep, &self.counter)
        for i in range(count):
            cell = cell_from(sweep.steps, cells + i * sweep.steps.ndim)
            total = 0 if initial == NULL else initial[i] - base
            if self.pays_ahead:
                total += stored_cost(&sweep.steps.costs[0], index_of(sweep.steps, cell))
            sweep.source = i if shift else 0
            sweep.loop.lower(sweep, turned(sweep, cell), total)
            poll_interrupt(&self.counter, 8)
        if self.loop <= U16_BRICKS:
            return run_rounds(sweep, last, <int32_t **> field, &self.counter)
        return GAVE_UP if settle_queue(sweep, &self.counter) == GAVE_UP else field[0] != NULL

    cdef fill(self, cells, initial, double limit, int shift, field, int threads):
        cdef const int32_t *sources = <const int32_t *> data_of(cells)
        cdef const double *starts = <const double *> (NULL if initial is None else data_of(initial))
        cdef Py_ssize_t count = len(cells), i
        cdef void *target = data_of(field)
        cdef bint is_u16 = self.loop <= U16_BRICKS
        cdef double lowest = INFINITY, highest = 0, base = 0
        cdef int outcome
        for i in range(0 if starts == NULL else count):
            if starts[i] > MOST_TOTAL or is_u16 and not is_whole(starts[i]):
                return NotImplemented
            lowest, highest = min(lowest, starts[i]), max(highest, min(starts[i], limit))
        if is_u16 and highest > MOST_U16_START:  # the first round then begins at the lowest
            base = floor(min(lowest, limit))
            if highest - base > MOST_U16_START or min(highest + highest_total(self.sweep.steps), limit) >= INT32_MAX:
                return NotImplemented
        self.prepare(True, threads)
        with nogil:
            outcome = self.search(sources, starts, count, NULL, limit - base, shift, base, &target)
            if self.pays_ahead and outcome != GAVE_UP:
                pay_for_cells_left(&self.sweep, <int32_t *> target, limit - base, &self.counter)
            if base and outcome != GAVE_UP:
                add_to_totals(<int32_t *> target, self.sweep.size, <int32_t> base, &self.counter)
        return NotImplemented if outcome == GAVE_UP else field

    def field(self, cells, initial, double limit, field, int threads):
        """Fill and return a C-contiguous field, of int32 for u16 and otherwise of float64. `initial` may be None."""
        return NotImplemented if self.loop == NO_LOOP else self.fill(cells, initial, limit, 0, field, threads)

    def owners(self, cells, owners):
        """Fill and return the number of each cell's nearest source. Only u16 can, if a value has room for that."""
        cdef int shift = bits_for(len(cells))
        if not NO_LOOP < self.loop <= U16_BRICKS or self.pays_ahead or not is_regular(self.sweep.steps):
            return NotImplemented
        if max(self.sweep.dearest, self.sweep.steps.longest) * (<int64_t> 1 << shift) > MOST_STEP:
            return NotImplemented
        return self.fill(cells, None, INFINITY, shift, owners, 1)

    def route(self, tuple start, tuple goal, double limit):
        """The cells of a cheapest route and its cost, or None."""
        cdef Sweep *sweep = &self.sweep
        cdef Voxel first = cell_of(start), last = cell_of(goal)
        cdef int32_t source[3]
        cdef int outcome
        if self.loop == NO_LOOP or self.pays_ahead:
            return NotImplemented
        store_cell(sweep.steps, first, source)
        self.prepare(False, 1)
        if self.loop == F64_BRICKS and self.scratch == NULL:
            self.scratch = allocate_big(sweep.size * sizeof(double))
        with nogil:
            outcome = self.search(source, NULL, 1, &last, limit, 0, 0, &self.scratch)
        if outcome == GAVE_UP:
            return NotImplemented
        cdef Answer answer = Answer(sweep, NULL)
        if outcome and self.loop <= U16_BRICKS:
            answer.rounds = <const int32_t *> self.scratch
        cdef double cost = read_answer(&answer, last)
        if cost == INFINITY:
            return None
        cdef Totals totals = Totals(&answer, read_answer)
        if answer.rounds == NULL and sweep.steps.layers == 1:
            totals = Totals(sweep, <double (*)(const void *, Voxel) noexcept nogil> sweep.loop.total)
        cells = walk_back(sweep.steps, totals, first, last)
        if index_of(sweep.steps, cell_from(sweep.steps, <int32_t *> data_of(cells))) != index_of(sweep.steps, first):
            return NotImplemented
        return cells, cost


cdef int add_to_totals(int32_t *field, Py_ssize_t size, int32_t base, WorkCounter *counter) except -1 nogil:
    cdef Py_ssize_t part, i
    for part in range((size - 1) // FILL_PART + 1):
        for i in range(part * FILL_PART, min((part + 1) * FILL_PART, size)):
            field[i] += base if field[i] >= 0 else 0
        poll_interrupt(counter, FILL_PART // 4)
    return 0


ctypedef struct Answer:
    const Sweep *sweep
    const int32_t *rounds  # the totals of a search in u16 that took several, or NULL


cdef double read_answer(const void *store, Voxel cell) noexcept nogil:
    cdef const Answer *answer = <const Answer *> store
    if answer.rounds != NULL:
        return total_from(answer.rounds[index_of(answer.sweep.steps, cell)])
    return answer.sweep.loop.total(answer.sweep, turned(answer.sweep, cell))
