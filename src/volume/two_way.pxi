# A route under any regular steps, whose totals cannot overflow: A* from both ends. A cell's key is the least that a
# route through it must add to the span, which is the free-space distance between the ends. No step lowers a key.
#
#                                .-----------.
#         ##                    (  ##     ##  )         ##       ##
#       (S #)------- G         (  S #     # G  )      (S #)-----(# G)
#         ##                    (  ##     ##  )         ##       ##
#       one pocket, raced        '-----------'          two, balanced
#
# A route in a volume mostly detours near its ends. A* soon finds its way out of a pocket, but to find its way into one
# it must search all the space before it. So the two ends race (Pohl, 1971), and the one whose least key has risen
# higher gets most of the turns. The best route seen is a cheapest one once either least key is as high as its detour.
#
# If that takes long, both ends lie in pockets or the free-space distance says little, as it does among costs. The keys
# are then balanced (Ikeda and others, 1994): the estimate becomes half the distance to the far end, less half of that
# to the near end. A cell's two keys now add up to the detour through it, so the least keys count together, and each
# end has only its own pocket to search. Either way, a goal that is walled in costs little more than its own region.
#
# With no costs, diagonal routes are put in canonical order (Sturtevant and Rabin, 2016): a step may only keep or drop
# changes of the step before it. Any other pair of steps can be made shorter, or swapped so that the last step is
# shorter, unless there is a wall in the box that the pair spans. Only then is it tried. So of a cell's cheapest routes,
# the one with the shortest last step is never cut off.

cdef enum:
    LENGTH_BITS = 38  # lengths are rounded to as many bits of the shortest, so that equal routes tie exactly
    MOST_STRETCH = 64  # of the longest step over the shortest, for those lengths to keep the canonical order
    TURN = 8  # cells that one end expands before the two are compared again
    LEAD = 7  # the most that one end of a race works, over the other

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


cdef inline double free_distance(const Metric *metric, Voxel one, Voxel other) noexcept nogil:
    cdef Voxel gaps = gaps_between(one, other)
    return (
        metric.layers * gaps.layer + metric.rows * gaps.row
        + (metric.cols * gaps.col + metric.layers_rows * min(gaps.layer, gaps.row))
        + (metric.layers_cols * min(gaps.layer, gaps.col) + metric.rows_cols * min(gaps.row, gaps.col)
           + metric.all_three * min(gaps.layer, gaps.row, gaps.col))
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
    """Scratch space for one route at a time. The walls include the cells of infinite cost."""

    cdef object arrays
    cdef Space space
    cdef Steps steps[2]  # from each end
    cdef double lengths[STEPS]  # rounded
    cdef Metric metric  # the least that a route can cost
    cdef bint is_canonical
    cdef uint32_t onward[STEPS]  # the steps worth taking after each, where no wall is near
    cdef Voxel changes[STEPS]
    cdef LabelStore store
    cdef RadixHeap queues[2]
    cdef Voxel ends[2]
    cdef double span  # the free-space distance between them
    cdef bint is_balanced
    cdef double best  # the cost of the best route seen
    cdef Voxel meeting  # a cell of that route
    cdef WorkCounter counter

    def __cinit__(self, const uint8_t[:, :, ::1] walls, bound):
        cdef const Steps *steps = steps_in(bound)
        cdef bint diagonal = steps.directions != STRAIGHT_IN_SPACE
        cdef bint rounded = diagonal and steps.longest <= MOST_STRETCH * steps.shortest
        cdef int step, exponent
        self.arrays = walls, bound
        self.steps[0] = self.steps[1] = steps[0]
        reverse(&self.steps[1])
        shape_space(&self.space, &walls[0, 0, 0], walls.shape)
        self.is_canonical = rounded and steps.costs[0].kind == NUMBER and not steps.by_direction
        frexp(steps.shortest, &exponent)
        for step in range(STEPS):
            self.lengths[step] = length = steps.lengths[DIRECTION_TO[step]]
            if rounded:
                self.lengths[step] = ldexp(round(ldexp(length, LENGTH_BITS - exponent)), exponent - LENGTH_BITS)
            self.onward[step] = canonical_after(step if self.is_canonical else STAY) & ~(1u << STAY)
            self.onward[step] &= ALL_AROUND if diagonal else STRAIGHT
            self.changes[step] = change_of(step)
        self.metric = metric_of(self.lengths, diagonal, steps.least)
        open_store(&self.store, &self.space)

    def __dealloc__(self):
        close_store(&self.store)
        release_radix_heap(&self.queues[0])
        release_radix_heap(&self.queues[1])

    cdef inline uint64_t key_for(self, int end, Voxel voxel, double total) noexcept nogil:
        """An end's own is 0."""
        cdef double potential = free_distance(&self.metric, voxel, self.ends[1 - end]) - self.span
        if self.is_balanced:
            potential = (potential - free_distance(&self.metric, voxel, self.ends[end])) / 2
        return key_of(total + potential) if total + potential > 0 else 0

    cdef inline int label(self, int end, size_t slot, Voxel voxel, double total, int step) except -1 nogil:
        """Give a cell a lower total, and queue it. Its entry names the step too, which shows when it is overtaken."""
        cdef Labels *labels = own_labels(&self.store, slot, end, voxel)
        labels.totals[slot % PLACES], labels.steps[slot % PLACES] = total, step
        cdef double rest = labels_at(&self.store, slot, 1 - end).totals[slot % PLACES]
        if total + rest < self.best:
            self.best, self.meeting = total + rest, voxel
        return radix_push(&self.queues[end], self.key_for(end, voxel, total), slot << 5 | step)

    cdef inline uint32_t ways_on(self, uint32_t open, int came_by) noexcept nogil:
        """The steps to try from a cell that has these open cells round it."""
        if open == ALL_AROUND:
            return self.onward[came_by]
        cdef uint32_t ways = self.onward[came_by]
        if self.is_canonical:
            ways |= ~open_boxes_from(open, self.changes[came_by])
        return ways & (with_open_boxes(open) if self.steps[0].corners == AVOID else open) & ~(1u << STAY)

    cdef inline int expand(self, int end, size_t slot, int came_by) except -1 nogil:
        cdef const Labels *labels = labels_at(&self.store, slot, end)
        if labels.steps[slot % PLACES] != came_by:
            return 0
        cdef Voxel voxel = shifted(labels.corner, self.store.places[slot % PLACES])
        cdef uint32_t ways = self.ways_on(surroundings_of(&self.store, &self.space, slot, labels.corner), came_by)
        cdef Py_ssize_t cell = index_of(&self.space, voxel)
        cdef const int64_t *offsets = self.store.offsets[slot % PLACES]
        cdef uint64_t in_order = ways & STRAIGHT | <uint64_t> (ways & ~STRAIGHT) << 32  # the last of a tie goes first
        cdef double before = labels.totals[slot % PLACES], cost = 1, total
        cdef size_t near
        cdef int step
        while in_order:
            step = lowest_bit(in_order) & 31
            in_order &= in_order - 1
            if not self.is_canonical:
                cost = paid(&self.steps[end], DIRECTION_TO[step], cell, cell + self.space.offsets[step])
            total, near = before + self.lengths[step] * cost, slot + offsets[step]
            if total < labels_at(&self.store, near, end).totals[near % PLACES]:
                self.label(end, near, shifted(voxel, self.changes[step]), total, step)
        return 0

    cdef inline Py_ssize_t take_turn(self, int end) except -1 nogil:
        """Expand a few of the cells that share an end's least key, and return how many."""
        cdef Py_ssize_t count = 0
        cdef Entry entry
        while count < TURN and has_ties(&self.queues[end]):
            entry = radix_pop(&self.queues[end])
            self.expand(end, entry.item >> 5, entry.item & 31)
            count += 1
        poll_interrupt(&self.counter, 32 * count)
        return count

    cdef inline int find_least_keys(self, double *keys) except -1 nogil:
        """Returns False if an end has nothing left to search."""
        cdef int end
        for end in range(2):
            if not self.queues[end].count:
                return False
            find_least(&self.queues[end], &self.counter)
            keys[end] = value_of(self.queues[end].least)
        return True

    cdef inline bint is_proven(self, double detour) noexcept nogil:
        """Whether the best route seen is a cheapest, if any other must add this much to the span."""
        return self.best < INFINITY and self.span + detour >= self.best

    cdef int race(self, double budget) except -1 nogil:
        """Run each end's own A* for so many cells in all. Returns whether that was enough."""
        cdef double[2] work = [0, 0]
        cdef double keys[2]
        cdef int end
        while self.find_least_keys(keys) and not self.is_proven(max(keys[0], keys[1])):
            if work[0] + work[1] >= budget:
                return False
            end = keys[1] > keys[0] if keys[0] != keys[1] else work[1] < work[0]
            end ^= work[end] > LEAD * work[1 - end]
            work[end] += self.take_turn(end)
        return True

    cdef int balance(self) except -1 nogil:
        """Give every waiting cell its balanced key."""
        cdef Heap waiting = Heap(NULL, 0, 0)
        cdef const Labels *labels
        cdef Voxel voxel
        cdef Py_ssize_t i, item, place
        cdef int end
        self.is_balanced = True
        try:
            for end in range(2):
                drain_radix_heap(&self.queues[end], &waiting)
                for i in range(waiting.count):
                    item = waiting.entries[i].item
                    labels, place = labels_at(&self.store, item >> 5, end), (item >> 5) % PLACES
                    voxel = shifted(labels.corner, self.store.places[place])
                    radix_push(&self.queues[end], self.key_for(end, voxel, labels.totals[place]), item)
                    poll_interrupt(&self.counter, 16)
        finally:
            release(waiting.entries)
        return 0

    cdef int run(self, Voxel start, Voxel goal, double patience, double budget) except -1 nogil:
        cdef Voxel gaps = gaps_between(start, goal)
        cdef double side = max(gaps.layer, gaps.row, gaps.col)
        cdef double keys[2]
        cdef int end
        clear_labels(&self.store)
        self.best, self.ends[0], self.ends[1] = INFINITY, start, goal
        self.span, self.is_balanced = free_distance(&self.metric, start, goal), False
        for end in range(2):
            clear_radix_heap(&self.queues[end])
            self.label(end, slot_of(&self.store, self.ends[end]), self.ends[end], 0, STAY)
        if self.race(min(patience * side * side, budget / 2)):
            return True
        budget -= min(patience * side * side, budget / 2)
        self.balance()
        while self.find_least_keys(keys) and not self.is_proven(keys[0] + keys[1]):
            if budget <= 0:
                return False
            budget -= self.take_turn(self.queues[1].count < self.queues[0].count)
        return True

    cdef Py_ssize_t walk(self, int end, Voxel *cells) except -1 nogil:
        """The steps from the meeting to one end. Unless `cells` is NULL, it is the meeting's place in the route."""
        cdef Voxel voxel = self.meeting
        cdef size_t slot = slot_of(&self.store, voxel)
        cdef Py_ssize_t count = 0
        cdef int back
        while True:
            if cells != NULL:
                cells[count if end else -count] = voxel
            back = STEPS - 1 - labels_at(&self.store, slot, end).steps[slot % PLACES]
            if back == STAY:
                return count
            slot += self.store.offsets[slot % PLACES][back]
            voxel, count = shifted(voxel, self.changes[back]), count + 1
            poll_interrupt(&self.counter, 8)

    def route(self, start, goal, double patience, double budget):
        """The (n, 3) cells of a cheapest route and its cost, None, or NotImplemented after `budget` cells.

        The race lasts for `patience` cells, times the square of the ends' widest gap along an axis.
        """
        cdef Voxel first = cell_of(start), last = cell_of(goal)
        cdef Py_ssize_t before, after, i
        cdef double cost = 0
        cdef bint done
        cdef int direction
        with nogil:
            done = self.run(first, last, patience, budget)
        if not done or self.best == INFINITY:
            return None if done else NotImplemented
        with nogil:
            before, after = self.walk(0, NULL), self.walk(1, NULL)
        cells = np.empty((before + after + 1, 3), np.int32)
        cdef int32_t[:, ::1] view = cells
        cdef Voxel *route = <Voxel *> &view[0, 0]
        with nogil:
            self.walk(0, route + before)
            self.walk(1, route + before)
            for i in range(before + after):
                first, last = route[i], route[i + 1]
                direction = direction_to(last.layer - first.layer, last.row - first.row, last.col - first.col)
                cost += step_cost(&self.steps[0], first, direction)
                poll_interrupt(&self.counter, 8)
        return cells, cost
