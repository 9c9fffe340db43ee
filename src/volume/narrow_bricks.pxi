# The search of a volume with six neighbours, at unit costs or costs of one byte: fast sweeping in bricks.
#
# A brick is a few planes of 16 x 16 cells (plane.pxd). Settling it sweeps each plane that is due, and carries the
# result into the planes beside it, until none is due. Then each neighbouring brick that its faces would lower is
# queued, under the lowest value that it is offered.
#
#          +-------+ +-------+
#         +-------+|+-------+|     Values only fall, and each is the cost of a real route, so the field is exact once
#        +-------+|+-------+||     the queue is empty. The order only saves work.
#        | 5 6 # |+| . . . |+
#        | 6 7 8 ->  . # . |       Towards a goal, a key also counts the least that the rest can cost, as in A*, and
#        +-------+ +-------+       the search ends at the first key above the goal's value. Every cell of every shortest
#         settled    queued        route is then exact, and no other is too low, which is all that the tie rule needs.
#
# The search gives up, for another to take over, when a distance outgrows 15 bits or when its credit is spent. Each open
# cell that it reads earns about what a queue would spend on that cell, and each sweep spends some.

cdef enum:
    SAFE = FAR - 257  # up to here, no step can saturate

    # Credit, in about a nanosecond of work
    SWEEP_COST = 24
    VISIT_COST = 200
    UNIT_CELL_CREDIT = 10
    WEIGHTED_CELL_CREDIT = 30

cdef enum:  # the faces of a brick: twice the axis, and 1 more at the high end
    FRONT, BACK, TOP, BOTTOM, LEFT, RIGHT

# The brick that is being settled.
ctypedef struct Visit:
    Py_ssize_t number
    Plane *planes
    Py_ssize_t around[6]  # the number of the brick beyond each face
    const Plane *beyond[6]  # and its planes


@cython.final
cdef class NarrowBricks:
    """Scratch space for one search at a time of these walls, and of these costs unless they are None.

    A brick is `depth` planes, at most 16. Every cell passed in must lie in the volume. Distances are whole numbers.
    """

    cdef BrickStore store
    cdef int least_cost
    cdef Heap queue
    cdef int32_t goal[3]
    cdef int64_t guide  # the least cost of a step; 0 without a goal
    cdef int64_t credit
    cdef WorkCounter counter

    def __cinit__(self, walls, costs, int depth, int least_cost):
        self.store, self.least_cost = BrickStore(walls, costs, depth, least_cost), least_cost

    def __dealloc__(self):
        release(self.queue.entries)

    cdef inline int read(self, Py_ssize_t number) except -1 nogil:
        self.credit += self.store.read(number) * (WEIGHTED_CELL_CREDIT if self.store.weighted else UNIT_CELL_CREDIT)
        return 0

    # Settling a brick

    cdef inline uint32_t settle(self, const Visit *visit) noexcept nogil:
        """Lower a brick as far as its own cells and its neighbours allow. Returns a bit for each plane that fell."""
        cdef Brick *brick = self.store.bricks + visit.number
        cdef Plane *planes = visit.planes
        cdef int last = self.store.depth - 1, at, sweeps = 0
        cdef uint32_t fresh = 0, fallen = 0, bit, ahead  # `fresh` planes have news for the planes beside them
        cdef const char *coming = self.store.free  # the memory of the next brick to be read is fetched meanwhile
        cdef const char *coming_end = coming + self.store.depth * sizeof(Plane)
        cdef size_t line
        cdef bint rising = brick.faces_due != 1 << BACK
        if brick.faces_due >> FRONT & 1:
            fresh |= lower_plane(planes, self.store.costs_in(planes, 0), visit.beyond[FRONT] + last)
        if brick.faces_due >> BACK & 1:
            fresh |= lower_plane(planes + last, self.store.costs_in(planes, last), visit.beyond[BACK]) << last
        fresh |= brick.rows_due & brick.cols_due
        cdef uint32_t rows_due = brick.rows_due | fresh, cols_due = brick.cols_due | fresh
        brick.rows_due = brick.cols_due = brick.faces_due = 0
        while rows_due | cols_due:
            ahead = rows_due | cols_due
            while ahead:
                at = lowest_bit(ahead) if rising else highest_bit(ahead)
                bit = 1u << at
                if coming < coming_end:
                    for line in range(sizeof(Plane) // 64):
                        prefetch(coming + 64 * line)
                    coming += sizeof(Plane)
                if rows_due & bit:
                    rows_due ^= bit
                    sweeps += 1
                    if sweep_rows(
                        planes[at].cells,
                        self.store.costs_in(planes, at).cells,
                        lanes_load(visit.beyond[TOP][at].cells + AREA - SIDE),
                        lanes_load(visit.beyond[BOTTOM][at].cells),
                    ):
                        cols_due, fresh = cols_due | bit, fresh | bit
                if cols_due & bit:
                    cols_due ^= bit
                    sweeps += 1
                    if sweep_columns(
                        planes + at,
                        self.store.costs_in(planes, at),
                        lanes_load(visit.beyond[LEFT][at].right),
                        lanes_load(visit.beyond[RIGHT][at].left),
                    ):
                        rows_due, fresh = rows_due | bit, fresh | bit
                if fresh & bit:
                    fallen, fresh = fallen | bit, fresh ^ bit
                    sweeps += 1
                    if at > 0 and lower_plane(planes + at - 1, self.store.costs_in(planes, at - 1), planes + at):
                        fresh |= bit >> 1
                    if at < last and lower_plane(planes + at + 1, self.store.costs_in(planes, at + 1), planes + at):
                        fresh |= bit << 1
                    rows_due, cols_due = rows_due | fresh, cols_due | fresh
                ahead = (rows_due | cols_due) & (-2 * bit if rising else bit - 1)
            rising = not rising
        self.credit -= VISIT_COST + SWEEP_COST * sweeps
        return fallen

    cdef inline int enqueue(self, Py_ssize_t number, uint16_t value) except -1 nogil:
        """Queue a brick that is offered `value`: by the least cost of a route through it, and then by that value."""
        cdef Py_ssize_t at[3]
        cdef int64_t total = value, size, gap
        cdef int axis
        if self.guide:
            self.store.locate(number, at)
            for axis in range(3):
                size = SIDE if axis else self.store.depth
                gap = at[axis] * size - self.goal[axis]
                total += self.guide * max(gap, 1 - size - gap, 0)
        cdef uint64_t key = total << 16 | value + 1
        if self.store.bricks[number].key == 0 or key < self.store.bricks[number].key:
            heap_push(&self.queue, key, number)
            self.store.bricks[number].key = key
        return 0

    cdef inline int wake_flat(self, const Visit *visit, int face, int ours, int theirs) except -1 nogil:
        """Queue the brick in front or behind, if its plane `theirs` has anything to gain from `ours`."""
        cdef const uint16_t *source = visit.planes[ours].cells
        cdef const uint16_t *target = &visit.beyond[face][theirs].cells[0]
        cdef const uint16_t *costs = self.store.costs_in(visit.beyond[face], theirs).cells
        cdef Brick *neighbour = self.store.bricks + visit.around[face]
        cdef Lanes offers = lanes_of(WALL)
        cdef int row
        for row in range(SIDE):
            offers = lanes_min(offers, useful_offers(target + SIDE * row, costs + SIDE * row, source + SIDE * row))
        cdef uint16_t least = lanes_least(offers)
        if least != WALL:
            neighbour.faces_due |= 1 << (face ^ 1)
            self.enqueue(visit.around[face], least)
        return 0

    cdef inline int wake_side(self, const Visit *visit, int face, uint32_t fallen) except -1 nogil:
        """Queue the brick on one of the four sides, with the planes that have anything to gain."""
        cdef const Plane *ours = visit.planes
        cdef const Plane *theirs = visit.beyond[face]
        cdef const PlaneCosts *costs
        cdef Brick *neighbour = self.store.bricks + visit.around[face]
        cdef Lanes offers, lowest = lanes_of(WALL)
        cdef uint32_t gaining = 0
        cdef int at
        while fallen:
            at = lowest_bit(fallen)
            fallen &= fallen - 1
            costs = self.store.costs_in(visit.beyond[face], at)
            if face == TOP:
                offers = useful_offers(theirs[at].cells + AREA - SIDE, costs.cells + AREA - SIDE, ours[at].cells)
            elif face == BOTTOM:
                offers = useful_offers(theirs[at].cells, costs.cells, ours[at].cells + AREA - SIDE)
            elif face == LEFT:
                offers = useful_offers(theirs[at].right, costs.transposed + AREA - SIDE, ours[at].left)
            else:
                offers = useful_offers(theirs[at].left, costs.transposed, ours[at].right)
            gaining |= lanes_any(lanes_excess(lanes_of(WALL), offers)) << at
            lowest = lanes_min(lowest, offers)
        if gaining:
            if face < LEFT:
                neighbour.rows_due |= gaining
            else:
                neighbour.cols_due |= gaining
            self.enqueue(visit.around[face], lanes_least(lowest))
        return 0

    cdef inline int visit(self, Py_ssize_t number, bint may_saturate) except -1 nogil:
        """Settle a brick and wake its neighbours. Returns whether the search can go on."""
        cdef Visit visit
        cdef Py_ssize_t at[3]
        cdef int face, plane, last = self.store.depth - 1
        self.store.locate(number, at)
        for face in range(6):
            visit.around[face] = number + (1 if face & 1 else -1) * self.store.strides[face // 2]
            if at[face // 2] == (self.store.counts[face // 2] - 1 if face & 1 else 0):
                visit.around[face] = self.store.total
            visit.beyond[face] = self.store.planes_of(visit.around[face])
        for plane in range(self.store.depth):
            prefetch(visit.beyond[TOP][plane].cells + AREA - SIDE)
            prefetch(visit.beyond[BOTTOM][plane].cells)
            prefetch(visit.beyond[LEFT][plane].right)
            prefetch(visit.beyond[RIGHT][plane].left)
        self.read(number)
        visit.number, visit.planes = number, self.store.planes_of(number)
        cdef uint32_t fallen = self.settle(&visit)
        if fallen & 1:
            self.wake_flat(&visit, FRONT, 0, last)
        if fallen >> last:
            self.wake_flat(&visit, BACK, last, 0)
        self.wake_side(&visit, TOP, fallen)
        self.wake_side(&visit, BOTTOM, fallen)
        self.wake_side(&visit, LEFT, fallen)
        self.wake_side(&visit, RIGHT, fallen)
        while fallen and may_saturate:
            if reaches(visit.planes + lowest_bit(fallen), SAFE):
                return False
            fallen &= fallen - 1
        return self.credit >= 0

    # The search

    cdef void clean(self, int64_t credit) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(self.queue.count):
            memset(self.store.bricks + self.queue.entries[i].item, 0, sizeof(Brick))
        self.store.clear()
        self.queue.count, self.credit = 0, credit

    cdef inline int add_source(self, const int32_t *cell, uint16_t value) except -1 nogil:
        cdef Py_ssize_t number = self.store.number_of(cell)
        cdef Brick *brick = self.store.bricks + number
        self.read(number)
        if value < self.store.value_at(cell)[0] <= FAR:
            self.store.value_at(cell)[0] = value
            brick.rows_due |= 1 << cell[0] % self.store.depth
            brick.cols_due |= 1 << cell[0] % self.store.depth
            self.enqueue(number, value)
        return poll_interrupt(&self.counter, 32)

    cdef int run(self, const uint16_t *bound) except -1 nogil:
        """Settle every brick that may matter up to `bound`, which can fall meanwhile. Returns False on giving up."""
        cdef Entry entry
        while self.queue.count and (bound[0] == FAR or self.queue.entries[0].key >> 16 <= bound[0]):
            entry = heap_pop(&self.queue)
            if entry.key == self.store.bricks[entry.item].key:
                self.store.bricks[entry.item].key = 0
                if not self.visit(entry.item, bound[0] > SAFE):
                    return False
                poll_interrupt(&self.counter, AREA * self.store.depth)
        return True

    cdef int flood(
        self, const int32_t[:, ::1] sources, const int64_t[::1] initial, int64_t limit, bint reverse
    ) except -1 nogil:
        """Returns False on giving up.

        A route in `reverse` pays for each cell but its first, which is what the route the other way pays for each but
        its last. So a source starts at its own cost, and `write` takes each cell's off again.
        """
        cdef uint16_t bound = min(limit + (255 if reverse else 0), <int64_t> FAR)
        cdef int64_t value
        cdef Py_ssize_t i
        for i in range(sources.shape[0]):
            value = 0 if initial is None else initial[i]
            if value <= limit:
                value += self.store.cost_at(&sources[i, 0]) if reverse else 0
                if value > SAFE:
                    return False
                self.add_source(&sources[i, 0], <uint16_t> value)
        return self.run(&bound)

    def field(
        self,
        const int32_t[:, ::1] sources,
        const int64_t[::1] initial,
        int64_t limit,
        bint reverse,
        int64_t credit,
        int32_t[:, :, :] field,
    ):
        """Write the distances up to `limit`, and -1 elsewhere. Returns False, with nothing written, on giving up.

        `initial` is None for zeros. In `reverse`, the distances are to the sources.
        """
        cdef bint done
        with nogil:
            self.clean(credit)
            self.guide = 0
            done = self.flood(sources, initial, limit, reverse)
            if done:
                self.store.write(field, min(limit, <int64_t> FAR), reverse, &self.counter)
        return done

    def aim(self, start, goal, int64_t credit):
        """The distance from one cell to another, or -1 if there is no route. None on giving up."""
        cdef int32_t[3] first = start
        cdef bint done
        self.goal, self.guide = goal, self.least_cost
        with nogil:
            self.clean(credit)
            self.read(self.store.number_of(self.goal))
            self.add_source(first, 0)
            done = self.run(self.store.value_at(self.goal))
        cdef int total = self.store.value_at(self.goal)[0]
        return None if not done else -1 if total == FAR else total

    def route(self, const int32_t[:, ::1] changes):
        """The (n, 3) cells of the route that `aim` has found, by trying these changes in turn from the goal."""
        cdef int32_t[3] near = self.goal
        cdef int value = self.store.value_at(self.goal)[0], side, axis
        cdef Py_ssize_t first = value // self.least_cost
        route = np.empty((first + 1, 3), np.int32)
        cdef int32_t[:, ::1] cells = route
        cells[first, 0], cells[first, 1], cells[first, 2] = self.goal[0], self.goal[1], self.goal[2]
        while value > 0 and first:
            value -= self.store.cost_at(&cells[first, 0])
            for side in range(changes.shape[0]):
                for axis in range(3):
                    near[axis] = min(max(cells[first, axis] + changes[side, axis], 0), self.store.walls.shape[axis] - 1)
                if self.store.value_at(near)[0] == value:
                    break
            first -= 1
            cells[first, 0], cells[first, 1], cells[first, 2] = near[0], near[1], near[2]
        return route[first:]
