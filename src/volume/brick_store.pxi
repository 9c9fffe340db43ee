# Where the narrow bricks of a volume lie, and their memory. A brick is read when a search first needs it:
#
#     walls   . . # . | . # # . | . . . .      Walls become bits a strip of bricks at a time, so that whole cache
#     bits    1 1 0 1 | 1 0 0 1 | 1 1 1 1      lines are read. Planes are cut from blocks that grow, so a search
#     planes   unread |  F # # F|  unread      pays in time and in memory only for the ground that it visits.

cdef enum:
    STRIP = 16  # bricks
    LARGEST_BLOCK = 1 << 24  # bytes

ctypedef struct Brick:  # all zeros before a search
    uint64_t key  # under which it waits, or 0
    Plane *planes  # followed by their costs, if there are any
    uint16_t rows_due  # a bit for each plane that has news for `sweep_rows`
    uint16_t cols_due
    uint8_t faces_due  # a bit each for news from FRONT and BACK

ctypedef struct Block:
    Block *next
    char *end


@cython.final
@cython.internal
cdef class BrickStore:
    """The arrays may be any transposition of C-contiguous ones. A brick is `depth` planes along their first axis."""

    cdef const uint8_t[:, :, :] walls, costs
    cdef const uint8_t *end  # of the walls
    cdef bint weighted
    cdef int depth
    cdef Py_ssize_t counts[3]  # of bricks along each axis
    cdef Py_ssize_t strides[3]  # of `bricks`
    cdef Py_ssize_t total  # the number of bricks, and also the index of one that stands for the outside: all WALL
    cdef Brick *bricks
    cdef Plane *unread  # stands for the planes of every brick not yet read: all FAR, at the least cost
    cdef uint16_t *open  # a bit a cell, for each row of each plane of each brick
    cdef uint8_t *is_packed  # whether a brick's bits are there
    cdef int32_t *read_bricks
    cdef Py_ssize_t read_count, brick_size
    cdef Block standing  # heads the list of blocks, and holds nothing itself
    cdef Block *block
    cdef char *free  # the first byte of `block` that is not in use
    cdef void *fixed  # holds `unread` and the outside

    def __cinit__(self, const uint8_t[:, :, :] walls, const uint8_t[:, :, :] costs, int depth, int least_cost):
        self.walls, self.costs, self.weighted, self.depth = walls, costs, costs is not None, depth
        self.end = &walls[0, 0, 0] + <Py_ssize_t> walls.size
        for axis in range(3):
            self.counts[axis] = (walls.shape[axis] - 1) // (SIDE if axis else depth) + 1
        self.strides = [self.counts[1] * self.counts[2], self.counts[2], 1]
        self.total = self.counts[0] * self.strides[0]
        self.brick_size = depth * (sizeof(Plane) + self.weighted * sizeof(PlaneCosts))
        self.bricks = <Brick *> allocate_zeros((self.total + 1) * sizeof(Brick))
        self.is_packed = <uint8_t *> allocate_zeros(self.total)
        self.open = <uint16_t *> allocate_big(self.total * depth * AREA // 8)
        self.read_bricks = <int32_t *> allocate(self.total * sizeof(int32_t))
        self.fixed = allocate(64 + 2 * depth * (sizeof(Plane) + sizeof(PlaneCosts)))
        self.unread = <Plane *> aligned(self.fixed)
        self.bricks[self.total].planes = <Plane *> self.stand_in(self.unread, FAR, least_cost)
        self.stand_in(self.bricks[self.total].planes, WALL, least_cost)
        self.clear()

    def __dealloc__(self):
        while self.standing.next != NULL:
            self.block = self.standing.next
            self.standing.next = self.block.next
            release(self.block)
        release(self.bricks)
        release(self.is_packed)
        release(self.open)
        release(self.read_bricks)
        release(self.fixed)

    cdef void *stand_in(self, Plane *planes, uint16_t value, uint16_t cost) noexcept nogil:
        """Fill a brick and its costs, and return their end."""
        fill(<uint16_t *> planes, self.depth * sizeof(Plane) // 2, value)
        fill(<uint16_t *> (planes + self.depth), self.depth * sizeof(PlaneCosts) // 2, cost)
        return <PlaneCosts *> (planes + self.depth) + self.depth

    cdef void clear(self) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(self.read_count):
            memset(self.bricks + self.read_bricks[i], 0, sizeof(Brick))
        self.read_count, self.block, self.free = 0, &self.standing, NULL

    # Where things are

    cdef inline Plane *planes_of(self, Py_ssize_t number) noexcept nogil:
        return self.bricks[number].planes if self.bricks[number].planes != NULL else self.unread

    cdef inline PlaneCosts *costs_in(self, const Plane *planes, int plane) noexcept nogil:
        if self.weighted:
            return <PlaneCosts *> (planes + self.depth) + plane
        return <PlaneCosts *> (self.unread + self.depth)

    cdef inline Py_ssize_t number_of(self, const int32_t *cell) noexcept nogil:
        return cell[0] // self.depth * self.strides[0] + cell[1] // SIDE * self.strides[1] + cell[2] // SIDE

    cdef inline uint16_t *value_at(self, const int32_t *cell) noexcept nogil:
        return self.planes_of(self.number_of(cell))[cell[0] % self.depth].cells + cell[1] % SIDE * SIDE + cell[2] % SIDE

    cdef inline int cost_at(self, const int32_t *cell) noexcept nogil:
        return self.costs[cell[0], cell[1], cell[2]] if self.weighted else 1

    cdef inline void locate(self, Py_ssize_t number, Py_ssize_t *at) noexcept nogil:
        cdef uint32_t rest = <uint32_t> number % <uint32_t> self.strides[0]
        at[0] = <uint32_t> number // <uint32_t> self.strides[0]
        at[1], at[2] = rest // <uint32_t> self.strides[1], rest % <uint32_t> self.strides[1]

    cdef inline Py_ssize_t extent(self, int axis, Py_ssize_t at) noexcept nogil:
        """How many cells along an axis the brick at this place has in the volume."""
        cdef Py_ssize_t side = SIDE if axis else self.depth
        return min(self.walls.shape[axis] - side * at, side)

    # Reading

    cdef Plane *take_planes(self) except NULL nogil:
        cdef Py_ssize_t count, size
        if self.block.end - self.free < self.brick_size:
            if self.block.next == NULL:
                count = min(3 * self.read_count + 8, self.total - self.read_count, LARGEST_BLOCK // self.brick_size)
                size = sizeof(Block) + 64 + count * self.brick_size
                self.block.next = <Block *> allocate_big(size)
                self.block.next[0] = Block(NULL, <char *> self.block.next + size)
            self.block = self.block.next
            self.free = <char *> aligned(self.block + 1)
        self.free += self.brick_size
        return <Plane *> (self.free - self.brick_size)

    cdef void pack(self, Py_ssize_t number, const Py_ssize_t *at) noexcept nogil:
        """Turn the walls of the strip that holds this brick into bits. What hangs over the volume's edge is wall."""
        cdef Py_ssize_t skipped = at[2] % STRIP, count = min(self.counts[2] - at[2] + skipped, <Py_ssize_t> STRIP)
        cdef Py_ssize_t cols = min(self.walls.shape[2] - SIDE * (at[2] - skipped), SIDE * STRIP)
        cdef Py_ssize_t stride = self.walls.strides[2], ahead = self.walls.strides[0], plane, row, brick, word, col
        cdef uint16_t *target = self.open + (number - skipped) * self.depth * SIDE
        cdef uint16_t rows[SIDE][STRIP]
        cdef uint16_t bricks[STRIP][SIDE]
        cdef uint8_t gathered[SIDE * STRIP]
        cdef const uint8_t *walls
        cdef uint64_t inside
        memset(self.is_packed + number - skipped, True, count)
        memset(gathered, 1, sizeof(gathered))
        for plane in range(self.depth):
            memset(rows, 0, sizeof(rows))
            for row in range(self.extent(1, at[1]) if plane < self.extent(0, at[0]) else 0):
                walls = &self.walls[self.depth * at[0] + plane, SIDE * at[1] + row, SIDE * (at[2] - skipped)]
                if stride != 1 or self.end - walls < SIDE * STRIP:
                    for col in range(cols):
                        gathered[col] = walls[col * stride]
                    walls = gathered
                for word in range(words_for(cols)):
                    prefetch(<const void *> (<uintptr_t> walls + ahead + 64 * word))
                    inside = UINT64_MAX >> max(64 * word + 64 - cols, 0)
                    store_word(&rows[row][4 * word], equal_bits(walls + 64 * word, 0) & inside)
            transpose_16x16(rows[0], bricks[0])
            for brick in range(count):
                lanes_store(target + SIDE * (brick * self.depth + plane), lanes_load(bricks[brick]))

    cdef Py_ssize_t read(self, Py_ssize_t number) except -1 nogil:
        """Give a brick its planes, unless it has them. Returns the number of open cells that this has added."""
        cdef Py_ssize_t at[3]
        cdef Py_ssize_t open_cells = 0
        cdef Window costs
        cdef int plane
        if self.bricks[number].planes != NULL:
            return 0
        cdef Plane *planes = self.take_planes()
        self.bricks[number].planes, self.read_bricks[self.read_count] = planes, <int32_t> number
        self.read_count += 1
        self.locate(number, at)
        if not self.is_packed[number]:
            self.pack(number, at)
        for plane in range(self.depth):
            open_cells += start_plane(planes + plane, self.open + SIDE * (number * self.depth + plane))
            if self.weighted:
                costs = Window(NULL, 0, self.extent(2, at[2]), self.costs.strides[1], self.costs.strides[2])
                if plane < self.extent(0, at[0]):
                    costs.first = &self.costs[self.depth * at[0] + plane, SIDE * at[1], SIDE * at[2]]
                    costs.rows = self.extent(1, at[1])
                read_costs(self.costs_in(planes, plane), costs)
        return open_cells

    # Writing

    cdef void write_strip(
        self, const Py_ssize_t *at, int plane, int32_t *target, const Py_ssize_t *strides, uint16_t limit, bint reverse
    ) noexcept nogil:
        """One plane of the strip that starts `at`, in the order of the field, whose `strides` are in bytes."""
        cdef Py_ssize_t first = at[0] * self.strides[0] + at[1] * self.strides[1] + at[2], brick, row, col
        cdef Py_ssize_t cols = min(self.walls.shape[2] - SIDE * at[2], SIDE * STRIP), count = (cols + SIDE - 1) // SIDE
        cdef Py_ssize_t row_stride = strides[1] // 4, col_stride = strides[2] // 4
        cdef Py_ssize_t direct = cols // SIDE if col_stride == 1 else 0  # bricks whose rows need no copy
        cdef const uint16_t *cells[STRIP]
        cdef const uint16_t *costs[STRIP]
        cdef int32_t copy[SIDE * STRIP]
        cdef Lanes values, absent, beyond = lanes_of(limit + 1)
        for brick in range(count):
            cells[brick] = self.planes_of(first + brick)[plane].cells
            costs[brick] = self.costs_in(self.planes_of(first + brick), plane).cells
        for row in range(self.extent(1, at[1])):
            for brick in range(count):
                prefetch(<const void *> (<uintptr_t> (cells[brick] + SIDE * row) + sizeof(Plane)))
                values = lanes_load(cells[brick] + SIDE * row)
                absent = unreached(values)
                if reverse:
                    values = lanes_excess(values, lanes_load(costs[brick] + SIDE * row))
                absent = lanes_or(absent, lanes_equal(lanes_min(values, beyond), beyond))
                lanes_store_wide((target if brick < direct else &copy[0]) + SIDE * brick, lanes_or(values, absent))
            for col in range(SIDE * direct, cols):
                target[col * col_stride] = copy[col]
            target += row_stride

    cdef int write(self, int32_t[:, :, :] field, uint16_t limit, bint reverse, WorkCounter *counter) except -1 nogil:
        """The values up to `limit`, and -1 elsewhere. In `reverse`, each is less its own cell's cost."""
        cdef Py_ssize_t at[3]
        cdef Py_ssize_t band, strip
        cdef int plane
        for band in range(self.counts[0] * self.counts[1]):
            for strip in range((self.counts[2] - 1) // STRIP + 1):
                at[0], at[1], at[2] = band // self.counts[1], band % self.counts[1], STRIP * strip
                for plane in range(self.extent(0, at[0])):
                    self.write_strip(
                        at, plane, &field[self.depth * at[0] + plane, SIDE * at[1], SIDE * at[2]], field.strides, limit,
                        reverse,
                    )
                poll_interrupt(counter, STRIP * AREA * self.depth)
        return 0
