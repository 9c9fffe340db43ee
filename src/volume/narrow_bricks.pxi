# The search of a volume with six neighbours, at unit costs or costs of one byte: fast sweeping in bricks.
#
# A brick is a few planes of 16 x 16 cells (plane.pxd). Settling it sweeps each plane that is due, and carries the result
# into the planes beside it, until none is due. Then each neighbouring brick that its faces would lower is queued, under
# the lowest value that it is offered.
#
#          +-------+ +-------+
#         +-------+|+-------+|     Values only fall, and each is the cost of a real route, so the field is exact once
#        +-------+|+-------+||     the queue is empty. The order only saves work.
#        | 5 6 # |+| . . . |+
#        | 6 7 8 ->  . # . |       Towards a goal, a key also counts the least that the rest can cost, as in A*, and
#        +-------+ +-------+       the search ends at the first key above the goal's value. Every cell of every shortest
#         settled    queued        route is then exact, and no other is too low, which is all that the tie rule needs.
#
# A brick is read when it is first settled, so a search pays only for the ground that it visits.
#
# The search gives up, for another to take over, when a distance outgrows 15 bits or when its credit is spent. Each open
# cell that it reads earns about what a queue would spend on that cell, and each sweep spends some.

cdef enum:
    UNREAD = 0  # the slot that stands for every brick not yet settled: all FAR
    OUTSIDE = 1  # and for every brick round the volume: all WALL
    FIRST_SLOT = 2

    SAFE = FAR - 257  # up to here, no step can saturate

    # Credit, in about a nanosecond of work
    SWEEP_COST = 24
    VISIT_COST = 200
    UNIT_CELL_CREDIT = 10
    WEIGHTED_CELL_CREDIT = 30

cdef enum:  # the faces of a brick: twice the axis, and 1 more at the high end
    FRONT, BACK, TOP, BOTTOM, LEFT, RIGHT

ctypedef struct Brick:  # all zeros before a search
    uint64_t key  # under which it waits, or 0
    int32_t slot  # where its planes are
    uint16_t rows_due  # a bit for each plane that has news for `sweep_rows`
    uint16_t cols_due
    uint8_t faces_due  # a bit each for news from FRONT and BACK

# The brick that is being settled.
ctypedef struct Visit:
    Py_ssize_t number
    Py_ssize_t at[3]  # in bricks
    Py_ssize_t around[6]  # the number of the brick beyond each face
    int32_t slots[6]


@cython.final
cdef class NarrowBricks:
    """Scratch space for one search at a time of these walls, and of these costs unless they are None.

    The arrays may have any strides, and a brick is `depth` planes, at most 16, along their first axis. Every cell
    passed in must lie in the volume. Distances are whole numbers.
    """

    cdef const uint8_t[:, :, :] walls, costs
    cdef bint weighted
    cdef int depth, least_cost
    cdef Py_ssize_t counts[3]  # of bricks along each axis
    cdef Py_ssize_t strides[3]  # of `bricks`
    cdef Py_ssize_t total  # the number of bricks, and also the index of the one that stands for the outside
    cdef Brick *bricks
    cdef void *block
    cdef Plane *planes
    cdef PlaneCosts *plane_costs  # without costs, only those of the two standing slots
    cdef int32_t *owners  # the brick in each slot
    cdef int32_t used
    cdef Heap queue
    cdef int32_t goal[3]
    cdef int64_t guide  # the least cost of a step; 0 without a goal
    cdef int64_t credit
    cdef WorkCounter counter
    cdef public int64_t sweeps, visits

    def __cinit__(self, const uint8_t[:, :, :] walls, const uint8_t[:, :, :] costs, int depth, int least_cost):
        self.walls, self.costs, self.weighted, self.depth = walls, costs, costs is not None, depth
        self.least_cost = least_cost
        self.counts = [(walls.shape[0] - 1) // depth + 1, (walls.shape[1] - 1) // SIDE + 1, (walls.shape[2] - 1) // SIDE + 1]
        self.strides = [self.counts[1] * self.counts[2], self.counts[2], 1]
        self.total = self.counts[0] * self.strides[0]
        cdef Py_ssize_t planes = (FIRST_SLOT + self.total) * depth, standing = FIRST_SLOT * depth
        self.bricks = <Brick *> allocate_zeros((self.total + 1) * sizeof(Brick))
        self.bricks[self.total].slot = OUTSIDE
        self.owners = <int32_t *> allocate((FIRST_SLOT + self.total) * sizeof(int32_t))
        self.block = allocate_big(64 + planes * sizeof(Plane) + (planes if self.weighted else standing) * sizeof(PlaneCosts))
        self.planes = <Plane *> (<char *> self.block + (-<uintptr_t> self.block & 63))
        self.plane_costs = <PlaneCosts *> (self.planes + planes)
        self.used = FIRST_SLOT
        fill(<uint16_t *> self.planes_in(UNREAD), depth * sizeof(Plane) // 2, FAR)
        fill(<uint16_t *> self.planes_in(OUTSIDE), depth * sizeof(Plane) // 2, WALL)
        fill(<uint16_t *> self.plane_costs, standing * sizeof(PlaneCosts) // 2, least_cost)

    def __dealloc__(self):
        release(self.bricks)
        release(self.owners)
        release(self.block)
        release(self.queue.entries)

    # Where things are

    cdef inline Plane *planes_in(self, int32_t slot) noexcept nogil:
        return self.planes + <Py_ssize_t> slot * self.depth

    cdef inline PlaneCosts *costs_in(self, int32_t slot, int plane) noexcept nogil:
        return self.plane_costs + (<Py_ssize_t> slot * self.depth + plane if self.weighted else 0)

    cdef inline Py_ssize_t number_of(self, const int32_t *cell) noexcept nogil:
        return cell[0] // self.depth * self.strides[0] + cell[1] // SIDE * self.strides[1] + cell[2] // SIDE

    cdef inline uint16_t *value_at(self, const int32_t *cell) noexcept nogil:
        cdef Plane *plane = self.planes_in(self.bricks[self.number_of(cell)].slot) + cell[0] % self.depth
        return plane.cells + cell[1] % SIDE * SIDE + cell[2] % SIDE

    cdef inline int cost_at(self, const int32_t *cell) noexcept nogil:
        return self.costs[cell[0], cell[1], cell[2]] if self.weighted else 1

    cdef inline void locate(self, Py_ssize_t number, Py_ssize_t *at) noexcept nogil:
        cdef uint32_t rest = <uint32_t> number % <uint32_t> self.strides[0]
        at[0] = <uint32_t> number // <uint32_t> self.strides[0]
        at[1], at[2] = rest // <uint32_t> self.strides[1], rest % <uint32_t> self.strides[1]

    # Reading a brick

    cdef inline Window window(
        self, const uint8_t *cells, const Py_ssize_t *strides, const Py_ssize_t *at, Py_ssize_t layer
    ) noexcept nogil:
        return Window(
            cells + layer * strides[0] + SIDE * (at[1] * strides[1] + at[2] * strides[2]),
            min(self.walls.shape[1] - SIDE * at[1], <Py_ssize_t> SIDE) if layer < self.walls.shape[0] else 0,
            min(self.walls.shape[2] - SIDE * at[2], <Py_ssize_t> SIDE),
            strides[1],
            strides[2],
        )

    cdef void read(self, Py_ssize_t number) noexcept nogil:
        """Give a brick a slot, unless it has one."""
        cdef Py_ssize_t at[3]
        cdef uint16_t walls[SIDE]
        cdef Lanes count = lanes_of(0)
        cdef int32_t slot = self.used, plane, col, open_cells = AREA * self.depth
        cdef Py_ssize_t layer
        if self.bricks[number].slot != UNREAD:
            return
        self.bricks[number].slot, self.owners[slot] = slot, <int32_t> number
        self.used += 1
        self.locate(number, at)
        for plane in range(self.depth):
            layer = at[0] * self.depth + plane
            count = lanes_add(count, read_walls(
                self.planes_in(slot) + plane, self.window(&self.walls[0, 0, 0], self.walls.strides, at, layer)
            ))
            if self.weighted:
                read_costs(self.costs_in(slot, plane), self.window(&self.costs[0, 0, 0], self.costs.strides, at, layer))
        lanes_store(walls, count)
        for col in range(SIDE):
            open_cells -= walls[col]
        self.credit += open_cells * (WEIGHTED_CELL_CREDIT if self.weighted else UNIT_CELL_CREDIT)

    # Settling a brick

    cdef inline uint32_t settle(self, const Visit *visit) noexcept nogil:
        """Lower a brick as far as its own cells and its neighbours allow. Returns a bit for each plane that fell."""
        cdef Brick *brick = self.bricks + visit.number
        cdef int32_t slot = brick.slot
        cdef Plane *planes = self.planes_in(slot)
        cdef int last = self.depth - 1, at, sweeps = 0
        cdef uint32_t fresh = 0, fallen = 0, bit, ahead  # `fresh` planes have news for the planes beside them
        cdef bint rising = brick.faces_due != 1 << BACK
        if brick.faces_due >> FRONT & 1:
            fresh |= lower_plane(planes, self.costs_in(slot, 0), self.planes_in(visit.slots[FRONT]) + last)
        if brick.faces_due >> BACK & 1:
            fresh |= lower_plane(planes + last, self.costs_in(slot, last), self.planes_in(visit.slots[BACK])) << last
        fresh |= brick.rows_due & brick.cols_due
        cdef uint32_t rows_due = brick.rows_due | fresh, cols_due = brick.cols_due | fresh
        brick.rows_due = brick.cols_due = brick.faces_due = 0
        while rows_due | cols_due:
            ahead = rows_due | cols_due
            while ahead:
                at = lowest_bit(ahead) if rising else highest_bit(ahead)
                bit = 1u << at
                if rows_due & bit:
                    rows_due ^= bit
                    sweeps += 1
                    if sweep_rows(
                        planes[at].cells,
                        self.costs_in(slot, at).cells,
                        lanes_load(self.planes_in(visit.slots[TOP])[at].cells + AREA - SIDE),
                        lanes_load(self.planes_in(visit.slots[BOTTOM])[at].cells),
                    ):
                        cols_due, fresh = cols_due | bit, fresh | bit
                if cols_due & bit:
                    cols_due ^= bit
                    sweeps += 1
                    if sweep_columns(
                        planes + at,
                        self.costs_in(slot, at),
                        lanes_load(self.planes_in(visit.slots[LEFT])[at].right),
                        lanes_load(self.planes_in(visit.slots[RIGHT])[at].left),
                    ):
                        rows_due, fresh = rows_due | bit, fresh | bit
                if fresh & bit:
                    fallen, fresh = fallen | bit, fresh ^ bit
                    sweeps += 1
                    if at > 0 and lower_plane(planes + at - 1, self.costs_in(slot, at - 1), planes + at):
                        fresh |= bit >> 1
                    if at < last and lower_plane(planes + at + 1, self.costs_in(slot, at + 1), planes + at):
                        fresh |= bit << 1
                    rows_due, cols_due = rows_due | fresh, cols_due | fresh
                ahead = (rows_due | cols_due) & (-2 * bit if rising else bit - 1)
            rising = not rising
        self.credit -= VISIT_COST + SWEEP_COST * sweeps
        self.sweeps += sweeps
        self.visits += 1
        return fallen

    cdef inline int enqueue(self, Py_ssize_t number, uint16_t value) except -1 nogil:
        """Queue a brick that is offered `value`: by the least cost of a route through it, and then by that value."""
        cdef Py_ssize_t at[3]
        cdef int64_t total = value, size
        cdef int axis
        if self.guide:
            self.locate(number, at)
            for axis in range(3):
                size = SIDE if axis else self.depth
                total += self.guide * max(at[axis] * size - self.goal[axis], self.goal[axis] + 1 - (at[axis] + 1) * size, 0)
        cdef uint64_t key = total << 16 | value + 1
        if self.bricks[number].key == 0 or key < self.bricks[number].key:
            heap_push(&self.queue, key, number)
            self.bricks[number].key = key
        return 0

    cdef inline int wake_flat(self, const Visit *visit, int face, int ours, int theirs) except -1 nogil:
        """Queue the brick in front or behind, if its plane `theirs` has anything to gain from `ours`."""
        cdef const uint16_t *source = self.planes_in(self.bricks[visit.number].slot)[ours].cells
        cdef const uint16_t *target = self.planes_in(visit.slots[face])[theirs].cells
        cdef const uint16_t *costs = self.costs_in(visit.slots[face], theirs).cells
        cdef Lanes offers = lanes_of(WALL)
        cdef int row
        for row in range(SIDE):
            offers = lanes_min(offers, useful_offers(target + SIDE * row, costs + SIDE * row, source + SIDE * row))
        cdef uint16_t least = lanes_least(offers)
        if least != WALL:
            self.bricks[visit.around[face]].faces_due |= 1 << (face ^ 1)
            self.enqueue(visit.around[face], least)
        return 0

    cdef inline int wake_side(self, const Visit *visit, int face, uint32_t fallen) except -1 nogil:
        """Queue the brick on one of the four sides, with the planes that have anything to gain."""
        cdef const Plane *ours = self.planes_in(self.bricks[visit.number].slot)
        cdef const Plane *theirs = self.planes_in(visit.slots[face])
        cdef const PlaneCosts *costs
        cdef Lanes offers, lowest = lanes_of(WALL)
        cdef uint32_t gaining = 0
        cdef int at
        while fallen:
            at = lowest_bit(fallen)
            fallen &= fallen - 1
            costs = self.costs_in(visit.slots[face], at)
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
                self.bricks[visit.around[face]].rows_due |= gaining
            else:
                self.bricks[visit.around[face]].cols_due |= gaining
            self.enqueue(visit.around[face], lanes_least(lowest))
        return 0

    cdef inline int visit(self, Py_ssize_t number, bint may_saturate) except -1 nogil:
        """Settle a brick and wake its neighbours. Returns whether the search can go on."""
        cdef Visit visit
        cdef int face, axis, last = self.depth - 1
        visit.number = number
        self.read(number)
        self.locate(number, visit.at)
        for axis in range(3):
            visit.around[2 * axis] = number - self.strides[axis] if visit.at[axis] else self.total
            visit.around[2 * axis + 1] = number + self.strides[axis] if visit.at[axis] + 1 < self.counts[axis] else self.total
        for face in range(6):
            visit.slots[face] = self.bricks[visit.around[face]].slot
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
            if reaches(self.planes_in(self.bricks[number].slot) + lowest_bit(fallen), SAFE):
                return False
            fallen &= fallen - 1
        return self.credit >= 0

    # The search

    cdef void clean(self, int64_t credit) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(FIRST_SLOT, self.used):
            memset(self.bricks + self.owners[i], 0, sizeof(Brick))
        for i in range(self.queue.count):
            memset(self.bricks + self.queue.entries[i].item, 0, sizeof(Brick))
        self.used, self.queue.count, self.credit = FIRST_SLOT, 0, credit

    cdef inline int add_source(self, const int32_t *cell, uint16_t value) except -1 nogil:
        cdef Py_ssize_t number = self.number_of(cell)
        self.read(number)
        if value < self.value_at(cell)[0] <= FAR:
            self.value_at(cell)[0] = value
            self.bricks[number].rows_due |= 1 << cell[0] % self.depth
            self.bricks[number].cols_due |= 1 << cell[0] % self.depth
            self.enqueue(number, value)
        return poll_interrupt(&self.counter, 32)

    cdef int run(self, const uint16_t *bound) except -1 nogil:
        """Settle every brick that may matter up to `bound`, which can fall meanwhile. Returns False on giving up."""
        cdef Entry entry
        while self.queue.count and (bound[0] == FAR or self.queue.entries[0].key >> 16 <= bound[0]):
            entry = heap_pop(&self.queue)
            if entry.key == self.bricks[entry.item].key:
                self.bricks[entry.item].key = 0
                if not self.visit(entry.item, bound[0] > SAFE):
                    return False
                poll_interrupt(&self.counter, AREA * self.depth)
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
                value += self.cost_at(&sources[i, 0]) if reverse else 0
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
                self.write(field, min(limit, <int64_t> FAR), reverse)
        return done

    def aim(self, start, goal, int64_t credit):
        """The distance from one cell to another, or -1 if there is no route. None on giving up."""
        cdef int32_t[3] first = start
        cdef bint done
        self.goal, self.guide = goal, self.least_cost
        with nogil:
            self.clean(credit)
            self.read(self.number_of(self.goal))
            self.add_source(first, 0)
            done = self.run(self.value_at(self.goal))
        return None if not done else -1 if self.value_at(self.goal)[0] == FAR else self.value_at(self.goal)[0]

    def route(self, const int32_t[:, ::1] changes):
        """The (n, 3) cells of the route that `aim` has found, by trying these changes in turn from the goal."""
        cdef int32_t[3] near = self.goal
        cdef int value = self.value_at(self.goal)[0], side, axis
        cdef Py_ssize_t first = value // self.least_cost
        route = np.empty((first + 1, 3), np.int32)
        cdef int32_t[:, ::1] cells = route
        cells[first, 0], cells[first, 1], cells[first, 2] = self.goal[0], self.goal[1], self.goal[2]
        while value > 0 and first:
            value -= self.cost_at(&cells[first, 0])
            for side in range(changes.shape[0]):
                for axis in range(3):
                    near[axis] = min(max(cells[first, axis] + changes[side, axis], 0), self.walls.shape[axis] - 1)
                if self.value_at(near)[0] == value:
                    break
            first -= 1
            cells[first, 0], cells[first, 1], cells[first, 2] = near[0], near[1], near[2]
        return route[first:]

    cdef int write(self, int32_t[:, :, :] field, uint16_t limit, bint reverse) except -1 nogil:
        cdef Py_ssize_t slab, band, col, plane, row, lane, layer, rows, lanes
        cdef Py_ssize_t row_stride = field.strides[1] // 4, col_stride = field.strides[2] // 4
        cdef const Brick *bricks = self.bricks
        cdef const uint16_t *cells
        cdef const uint16_t *coming
        cdef const uint16_t *costs
        cdef int32_t *target
        cdef int32_t copy[SIDE]
        cdef Lanes values, absent
        for layer in range(field.shape[0]):
            slab, plane = layer // self.depth, layer % self.depth
            for band in range(self.counts[1]):
                bricks = self.bricks + slab * self.strides[0] + band * self.strides[1]
                rows = min(field.shape[1] - SIDE * band, <Py_ssize_t> SIDE)
                for col in range(self.counts[2]):
                    cells, costs = self.planes_in(bricks[col].slot)[plane].cells, self.costs_in(bricks[col].slot, plane).cells
                    coming = self.planes_in(self.bricks[min(bricks - self.bricks + col + 4, self.total)].slot)[plane].cells
                    target = &field[layer, SIDE * band, SIDE * col]
                    lanes = min(field.shape[2] - SIDE * col, <Py_ssize_t> SIDE)
                    for row in range(rows):
                        prefetch(coming + SIDE * row)
                        values = lanes_load(cells + SIDE * row)
                        absent = unreached(values)
                        if reverse:
                            values = lanes_excess(values, lanes_load(costs + SIDE * row))
                        absent = lanes_or(absent, lanes_equal(lanes_excess(lanes_of(limit + 1), values), lanes_of(0)))
                        if lanes == SIDE and col_stride == 1:
                            lanes_store_wide(target + row * row_stride, lanes_or(values, absent))
                        else:
                            lanes_store_wide(copy, lanes_or(values, absent))
                            for lane in range(lanes):
                                target[row * row_stride + lane * col_stride] = copy[lane]
                    poll_interrupt(&self.counter, AREA)
        return 0
