# A field of float64 totals under any moves and costs: Dijkstra's search, with a row of 16 cells in place of a cell.
#
# To expand a row is to carry its totals along it both ways, and then offer them to the 4 or 8 rows round it: straight,
# and for diagonal steps also shifted by a lane. A row that this lowers waits under the lowest of its new totals.
#
#       . . . . . .       A brick is 8 x 8 rows of 14 cells. It is worked on in a copy, with a rim of one cell, until
#       . o o o o .       none of its rows waits. What fell is then copied back, and a cell of the rim that fell wakes
#       . o o o o .       its own row in its own brick. Bricks are taken lowest first.
#       . . . . . .
#
# Totals only fall, and each is the sum of a real route's steps in order. Rounded addition is monotone, so the field is
# that of Dijkstra's search bit for bit, and the order only saves work. No step may be so cheap as to vanish in a total.
#
# As with narrow bricks, open cells earn credit and work spends it, and the search gives up when none is left.

cdef enum:
    OWN = SIDE - 2  # the cells of a row that are not in the rim
    EDGE = 8  # a brick's layers, and its rows in each
    ROWS = EDGE * EDGE
    RIMMED = EDGE + 2
    NOT_WAITING = 0x7FFFFFFF

    # Credit, in about a nanosecond of work
    ROW_COST = 60
    LOAD_COST = 20
    WIDE_VISIT_COST = 200
    WIDE_CELL_CREDIT = 100

# A row in the copy.
ctypedef struct Line:
    double totals[SIDE]
    double costs[SIDE]

ctypedef struct LineState:
    uint16_t walls, fallen  # a bit a lane
    bint is_loaded

# The totals and the costs that a row's cells offer to those at one shift from them.
ctypedef struct Offer:
    Row totals
    Row costs


cdef inline int32_t order_of(double total) noexcept nogil:
    """The leading bits of a total, with room below them for the number of a row."""
    return <int32_t> (key_of(total) >> 32) & -ROWS


cdef inline Row through(Offer offer, Row entered, double length) noexcept nogil:
    return row_add(offer.totals, row_times(row_add(offer.costs, entered), length))


cdef inline void read_cost_row(
    double *target, const char *source, int size, Py_ssize_t first, Py_ssize_t end, Py_ssize_t stride
) noexcept nogil:
    cdef Py_ssize_t lane
    if size == 1:
        for lane in range(end - first):
            target[first + lane] = (<const uint8_t *> source)[lane * stride]
    elif size == 4:
        for lane in range(end - first):
            target[first + lane] = (<const float *> source)[lane * stride]
    else:
        for lane in range(end - first):
            target[first + lane] = (<const double *> source)[lane * stride]


@cython.final
cdef class WideBricks:
    """One search. The arrays are C-contiguous, and `axes` lists theirs in the order of layers, rows and lanes.

    `costs` is None, or uint8, float32 or float64. `lengths` has one for each of the 27 steps, in that order of axes.
    `own_share` is how much of a step's cost is that of the cell that the search leaves.
    """

    cdef object arrays  # keeps what the pointers point to
    cdef const uint8_t *walls
    cdef const char *costs
    cdef double *totals
    cdef int cost_size
    cdef Py_ssize_t size
    cdef Py_ssize_t sides[3]
    cdef Py_ssize_t strides[3]
    cdef Py_ssize_t counts[3]  # of bricks
    cdef int axes[3]
    cdef double lengths[3][3][3]
    cdef double least_cost, most_cost, own_share
    cdef bint diagonal, avoids_corners
    cdef int32_t[:, ::1] row_keys  # for each brick
    cdef int32_t[::1] brick_keys
    cdef uint8_t[::1] was_visited
    cdef Heap queue
    cdef int64_t credit
    cdef WorkCounter counter

    # The brick that is being visited
    cdef Py_ssize_t corner[3]  # of its rim
    cdef Line *lines  # RIMMED x RIMMED
    cdef LineState states[RIMMED][RIMMED]
    cdef int32_t keys[ROWS + 1]  # with a spare one, for the rim

    def __cinit__(
        self, const uint8_t[:, :, ::1] walls, costs, double least_cost, double most_cost, axes, lengths, *,
        bint diagonal, bint avoids_corners, double own_share,
    ):
        cdef const uint8_t[::1] raw
        cdef double[::1] block = np.empty(RIMMED * RIMMED * sizeof(Line) // 8 + 8)
        self.arrays, self.walls, self.size = (walls, costs, block), &walls[0, 0, 0], walls.size
        self.lines = <Line *> aligned(&block[0])
        if costs is not None:
            raw = costs.reshape(-1).view(np.uint8)
            self.costs, self.cost_size = <const char *> &raw[0], costs.itemsize
        self.axes, self.lengths = axes, lengths
        for axis in range(3):
            self.sides[axis] = walls.shape[self.axes[axis]]
            self.strides[axis] = walls.strides[self.axes[axis]] if self.sides[axis] > 1 else 0
            self.counts[axis] = (self.sides[axis] - 1) // (OWN if axis == 2 else EDGE) + 1
        self.least_cost, self.most_cost, self.own_share = least_cost, most_cost, own_share
        self.diagonal, self.avoids_corners = diagonal, diagonal and avoids_corners
        count = self.counts[0] * self.counts[1] * self.counts[2]
        self.row_keys, self.brick_keys = np.empty((count, ROWS), np.int32), np.full(count, NOT_WAITING, np.int32)
        self.was_visited = np.zeros(count, np.uint8)

    def __dealloc__(self):
        release(self.queue.entries)

    # Between the volume and the copy

    cdef inline Py_ssize_t index_of(self, int layer, int row, Py_ssize_t lane) noexcept nogil:
        return (
            (self.corner[0] + layer) * self.strides[0] + (self.corner[1] + row) * self.strides[1]
            + (self.corner[2] + lane) * self.strides[2]
        )

    cdef void load(self, int layer, int row) noexcept nogil:
        """What lies outside the volume is wall."""
        cdef Line *line = self.lines + RIMMED * layer + row
        cdef Py_ssize_t first = self.corner[2] < 0, end = min(self.sides[2] - self.corner[2], <Py_ssize_t> SIDE), lane
        cdef Py_ssize_t index = self.index_of(layer, row, first), stride = self.strides[2]
        cdef uint32_t open = 0
        if not (0 <= self.corner[0] + layer < self.sides[0] and 0 <= self.corner[1] + row < self.sides[1]):
            self.states[layer][row] = LineState(0xFFFF, 0, True)
            return
        if end - first == SIDE and stride == 1:
            row_store(line.totals, row_load(self.totals + index))
            open = <uint32_t> open_bits(self.walls + index, self.size - index)
            if self.cost_size:
                read_cost_row(line.costs, self.costs + index * self.cost_size, self.cost_size, 0, SIDE, 1)
        else:
            row_store(line.totals, row_of(INFINITY))
            for lane in range(end - first):
                line.totals[first + lane] = self.totals[index + lane * stride]
                open |= (self.walls[index + lane * stride] == 0) << first + lane
            if self.cost_size:
                read_cost_row(line.costs, self.costs + index * self.cost_size, self.cost_size, first, end, stride)
        # A wall's cost may be anything, and so may any other if the caller's array has changed.
        row_store(line.costs, row_min(row_at_least(row_load(line.costs), self.least_cost), row_of(self.most_cost)))
        self.states[layer][row] = LineState(<uint16_t> ~open, 0, True)
        self.credit -= LOAD_COST

    cdef int wake(self, size_t layer, size_t row, size_t col, double total) except -1 nogil:
        """Make the row of this cell wait."""
        cdef Py_ssize_t brick = (layer // EDGE * self.counts[1] + row // EDGE) * self.counts[2] + col // OWN, i
        cdef int number = layer % EDGE * EDGE + row % EDGE
        cdef int32_t key = order_of(total)
        cdef int32_t *keys = &self.row_keys[brick, 0]
        if self.brick_keys[brick] == NOT_WAITING:
            for i in range(ROWS):
                keys[i] = NOT_WAITING
        keys[number] = min(keys[number], key | number)
        if key < self.brick_keys[brick]:
            self.brick_keys[brick] = key
            heap_push(&self.queue, key, brick)
        return 0

    cdef inline int store(self, int layer, int row) except -1 nogil:
        cdef const double *totals = self.lines[RIMMED * layer + row].totals
        cdef uint32_t fallen = self.states[layer][row].fallen, inner = fallen & 0x7FFE
        cdef Py_ssize_t lane, at = self.corner[0] + layer, across = self.corner[1] + row
        if self.corner[2] >= 0 and self.corner[2] + SIDE <= self.sides[2] and self.strides[2] == 1:
            row_store(self.totals + self.index_of(layer, row, 0), row_load(totals))
        else:
            for lane in range(lowest_bit(fallen), highest_bit(fallen) + 1):
                self.totals[self.index_of(layer, row, lane)] = totals[lane]
        if fallen & 1:
            self.wake(at, across, self.corner[2], totals[0])
        if fallen >> SIDE - 1:
            self.wake(at, across, self.corner[2] + SIDE - 1, totals[SIDE - 1])
        if inner and not (0 < layer <= EDGE and 0 < row <= EDGE):
            self.wake(at, across, self.corner[2] + 1, min(totals[lowest_bit(inner)], totals[highest_bit(inner)]))
        return 0

    # Within the copy

    cdef inline Row along(self, int layer, int row, Row own_costs) noexcept nogil:
        """Carry a row's totals along it, and return them."""
        cdef Line *line = self.lines + RIMMED * layer + row
        cdef uint32_t walls = self.states[layer][row].walls
        cdef double length = self.lengths[1][1][0]
        cdef Row totals = row_load(line.totals)
        cdef Row entered = row_barred(row_times(row_load(line.costs), 1 - self.own_share), walls)
        cdef Row rightwards = row_times(row_add(row_from_left(own_costs), entered), length)
        cdef Row leftwards = row_times(row_add(row_from_right(own_costs), entered), length)
        if not row_below(
            row_min(row_add(row_from_left(totals), rightwards), row_add(row_from_right(totals), leftwards)), totals
        ):
            return totals
        cdef double right[SIDE]
        cdef double left[SIDE]
        cdef double from_left = line.totals[0], from_right = line.totals[SIDE - 1]
        cdef int lane
        row_store(right, rightwards)
        row_store(left, leftwards)
        for lane in range(SIDE):
            right[lane] = from_left = min(from_left + right[lane], line.totals[lane])
            left[SIDE - 1 - lane] = from_right = min(from_right + left[SIDE - 1 - lane], line.totals[SIDE - 1 - lane])
        cdef Row lowered = row_min(row_load(right), row_load(left))
        self.states[layer][row].fallen |= row_below(lowered, totals)
        row_store(line.totals, lowered)
        return lowered

    cdef inline void lower(self, int layer, int row, Row offers) noexcept nogil:
        cdef double *totals = self.lines[RIMMED * layer + row].totals
        cdef Row known = row_load(totals)
        cdef uint32_t fallen = row_below(offers, known)
        cdef int number
        if fallen:
            row_store(totals, row_min(known, offers))
            self.states[layer][row].fallen |= fallen
            if 0 < layer <= EDGE and 0 < row <= EDGE:
                number = EDGE * (layer - 1) + row - 1
                self.keys[number] = min(
                    self.keys[number], order_of(min(totals[lowest_bit(fallen)], totals[highest_bit(fallen)])) | number
                )

    cdef inline void expand(self, int layer, int row) noexcept nogil:
        cdef int down, across, near
        cdef uint32_t walls, box
        cdef Offer straight, from_left, from_right
        cdef Row entered, offers, one, other
        cdef const double *lengths
        for down in range(-1, 2):
            for across in range(-1, 2):
                if not self.states[layer + down][row + across].is_loaded:
                    self.load(layer + down, row + across)
        straight.costs = row_times(row_load(self.lines[RIMMED * layer + row].costs), self.own_share)
        straight.totals = self.along(layer, row, straight.costs)
        from_left = Offer(row_from_left(straight.totals), row_from_left(straight.costs))
        from_right = Offer(row_from_right(straight.totals), row_from_right(straight.costs))
        for near in range(8 if self.diagonal else 4):
            down, across = row_change(near), col_change(near)
            walls = self.states[layer + down][row + across].walls
            if walls == 0xFFFF:
                continue
            lengths = self.lengths[1 + down][1 + across]
            entered = row_times(row_load(self.lines[RIMMED * (layer + down) + row + across].costs), 1 - self.own_share)
            offers = through(straight, entered, lengths[1])
            if self.diagonal:
                one, other = through(from_left, entered, lengths[2]), through(from_right, entered, lengths[0])
                if self.avoids_corners:  # a step needs all four rows open, in the lane it leaves and the one it enters
                    walls |= self.states[layer][row].walls
                    walls |= self.states[layer + down][row].walls | self.states[layer][row + across].walls
                    if walls:
                        one, other = row_barred(one, walls << 1), row_barred(other, walls >> 1)
                offers = row_min(offers, row_min(one, other))
            self.lower(layer + down, row + across, row_barred(offers, walls) if walls else offers)

    cdef int visit(self, Py_ssize_t brick) except -1 nogil:
        cdef int layer, row, number, open_cells
        cdef int32_t key
        self.corner[0] = brick // self.counts[2] // self.counts[1] * EDGE - 1
        self.corner[1] = brick // self.counts[2] % self.counts[1] * EDGE - 1
        self.corner[2] = brick % self.counts[2] * OWN - 1
        memset(self.states, 0, sizeof(self.states))
        memcpy(self.keys, &self.row_keys[brick, 0], ROWS * sizeof(int32_t))
        self.brick_keys[brick] = NOT_WAITING
        self.credit -= WIDE_VISIT_COST
        if not self.was_visited[brick]:  # most rows will be needed, and loads in a row overlap
            self.was_visited[brick] = True
            for layer in range(RIMMED):
                for row in range(RIMMED):
                    self.load(layer, row)
                    open_cells = SIDE - count_bits(self.states[layer][row].walls)
                    self.credit += WIDE_CELL_CREDIT * ROWS // (RIMMED * RIMMED) * open_cells
        while True:
            key = NOT_WAITING
            for number in range(ROWS):
                key = min(key, self.keys[number])
            if key == NOT_WAITING or self.credit < 0:
                break
            number = key & ROWS - 1
            self.keys[number] = NOT_WAITING
            self.expand(1 + number // EDGE, 1 + number % EDGE)
            self.credit -= ROW_COST
            poll_interrupt(&self.counter, SIDE)
        for layer in range(RIMMED):
            for row in range(RIMMED):
                if self.states[layer][row].fallen:
                    self.store(layer, row)
        return 0

    def field(
        self, const int32_t[:, ::1] sources, const double[::1] initial, double limit, Py_ssize_t goal,
        int64_t credit, double[:, :, ::1] field,
    ):
        """Write the totals up to `limit`, and -1 elsewhere. Returns False on giving up. `initial` is None for zeros.

        Unless `goal` is -1, the first total to reach that flat index becomes the limit.
        """
        cdef double beyond = nextafter(limit, INFINITY), total  # every cell starts here, so no higher offer is taken
        cdef double *totals = &field[0, 0, 0]
        cdef Py_ssize_t begin, i
        cdef const int32_t *cell
        cdef Entry entry
        self.totals, self.credit = totals, credit
        with nogil:
            for begin in range(0, self.size, 65536):
                for i in range(begin, min(begin + 65536, self.size)):
                    totals[i] = beyond
                poll_interrupt(&self.counter, 65536)
            for i in range(sources.shape[0]):
                cell, total = &sources[i, 0], 0 if initial is None else initial[i]
                if total < field[cell[0], cell[1], cell[2]]:
                    field[cell[0], cell[1], cell[2]] = total
                    self.wake(cell[self.axes[0]], cell[self.axes[1]], cell[self.axes[2]], total)
                poll_interrupt(&self.counter, 16)
            while self.queue.count and self.credit >= 0:
                entry = heap_pop(&self.queue)
                if <int32_t> entry.key == self.brick_keys[entry.item]:
                    self.visit(entry.item)
                if goal >= 0 and totals[goal] < beyond:
                    beyond, goal = nextafter(totals[goal], INFINITY), -1
                    for begin in range(0, self.size, 65536):
                        for i in range(begin, min(begin + 65536, self.size)):
                            totals[i] = min(totals[i], beyond)
                        poll_interrupt(&self.counter, 65536)
            for begin in range(0, self.size if self.credit >= 0 else 0, 65536):
                for i in range(begin, min(begin + 65536, self.size)):
                    totals[i] = totals[i] if totals[i] < beyond else -1
                poll_interrupt(&self.counter, 65536)
        return self.credit >= 0
