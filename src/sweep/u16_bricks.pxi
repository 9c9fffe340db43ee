# The inner loop for a volume with six neighbours, at unit costs or costs of one byte: fast sweeping in bricks.
#
# A brick, which is this loop's tile, is up to 16 planes like the unit loop's. Settling it makes passes over each plane
# that is due, and carries the result into the planes beside it, until none is due. Then each neighbouring brick that
# its faces would lower is queued, with the planes that gain.
#
#          +-------+ +-------+
#         +-------+|+-------+|     A step pays for the cell that it enters, so `signed_min(value, cost)` serves as in
#        +-------+|+-------+||     unit_loop.pxd. A brick is visited many times for a few planes each, so it keeps
#        | 5 6 # |+| . . . |+      its costs, and their transposes, after its planes.
#        | 6 7 8 ->  . # . |
#        +-------+ +-------+       `news[0]` has a bit for each plane that is due a pass over its rows, and above them
#         settled    queued        those for the columns. `news[1]` has the directions of the layers that have news.

cdef enum:  # work, in about processor cycles
    PLANE_PASS_WORK = 72
    U16_BRICK_WORK = 600
    UNIT_VOXEL_WORK = 30  # what an open cell earns
    WEIGHTED_VOXEL_WORK = 90

ctypedef struct PlaneCosts:
    Lanes rows[SIDE]
    Lanes columns[SIDE]

# Where a brick's planes and their costs lie. A pitch is 0 if one stands for all.
ctypedef struct Stack:
    uint16_t *cells
    const PlaneCosts *costs
    int pitch, cost_pitch


cdef inline bint has_cell_costs(const Steps *steps) noexcept nogil:
    return steps.costs[0].kind != NUMBER


cdef inline Stack stack_of(const Sweep *sweep, const Tile *tile, const PlaneCosts *least) noexcept nogil:
    tile = unless_blank(sweep, tile)
    cdef Stack stack = Stack(cells_of(or_unreached(tile)), least, PLANE * (tile != NULL), 0)
    if tile != NULL and has_cell_costs(sweep.steps):
        stack.costs, stack.cost_pitch = <const PlaneCosts *> (stack.cells + PLANE * sweep.store.extents[0]), 1
    return stack


cdef void load_u16_brick(Sweep *sweep, Tile *tile) noexcept nogil:
    cdef int depth = sweep.store.extents[0], layers = inside(sweep, tile, 0), open_cells = 0, layer, row
    cdef PlaneCosts *costs = <PlaneCosts *> (cells_of(tile) + PLANE * depth)
    cdef uint16_t *cells = cells_of(tile)
    cdef Voxel corner = tile.corner
    cdef const uint16_t *walls
    cdef uint8_t copy[AREA]
    cdef Window window
    for layer in range(depth):
        if layer < layers:
            walls = wall_bits(sweep, corner)
            for row in range(SIDE):
                lanes_store(cells + SIDE * row, lanes_or(lanes_of_bits(walls[STRIP * row]), lanes_of(FAR)))
                open_cells += SIDE - count_bits(walls[STRIP * row])
        for row in range(SIDE * (layer < layers), SIDE + 2):
            lanes_store(cells + SIDE * row, lanes_of(FAR if layer < layers else WALL))
        if has_cell_costs(sweep.steps):
            window = window_at(sweep, sweep.steps.costs[0].values, index_in(sweep, corner), copy)
            for row in range(SIDE):
                costs[layer].rows[row] = lanes_times(line_of(window, row), lanes_of(1 << sweep.shift))
            transpose_16x16(<uint16_t *> costs[layer].rows, <uint16_t *> costs[layer].columns)
        cells, corner.layer = cells + PLANE, corner.layer + 1
    earn(sweep, open_cells * (WEIGHTED_VOXEL_WORK if has_cell_costs(sweep.steps) else UNIT_VOXEL_WORK))
    tile.is_loaded = True


cdef int lower_u16_brick(Sweep *sweep, Voxel cell, double total) except -1 nogil:
    if total < INFINITY and not tile_of(sweep, cell).is_loaded:
        load_u16_brick(sweep, tile_of(sweep, cell))
    return lower_u16(sweep, cell, total)


# Settling a brick

cdef inline Lanes lowered_row(const uint16_t *cells, const Lanes *costs, int row, Lanes neighbours) noexcept nogil:
    cdef Lanes known = lanes_load(cells + SIDE * row)
    return lanes_min(known, entered(known, neighbours, costs[row]))


cdef bint pass_rows(uint16_t *cells, const Lanes *costs, const uint16_t *before, const uint16_t *after) noexcept nogil:
    """Carry values down and up, from the rows just outside. Returns whether any fell."""
    cdef Lanes halfway[SIDE]  # each row, after the first of the two passes to cross it
    cdef Lanes gains = lanes_of(0), above = lanes_load(before), below = lanes_load(after)
    cdef int row
    for row in range(SIDE // 2):
        halfway[row] = above = lowered_row(cells, costs, row, above)
        halfway[SIDE - 1 - row] = below = lowered_row(cells, costs, SIDE - 1 - row, below)
    for row in range(SIDE // 2, SIDE):
        above = lanes_min(halfway[row], entered(lanes_load(cells + SIDE * row), above, costs[row]))
        gains = lanes_or(gains, replace_row(cells + SIDE * row, above))
        row = SIDE - 1 - row
        below = lanes_min(halfway[row], entered(lanes_load(cells + SIDE * row), below, costs[row]))
        gains = lanes_or(gains, replace_row(cells + SIDE * row, below))
    return lanes_any(gains)


cdef bint pass_columns(uint16_t *cells, const Lanes *costs, const uint16_t *left, const uint16_t *right) noexcept nogil:
    cdef Lanes turned[SIDE]
    transpose_16x16(cells, <uint16_t *> turned)
    cdef bint fell = pass_rows(<uint16_t *> turned, costs, left, right)
    if fell:
        transpose_16x16(<uint16_t *> turned, cells)
    lanes_store(cells + edge_at(LEFT), turned[0])
    lanes_store(cells + edge_at(RIGHT), turned[SIDE - 1])
    return fell


cdef inline uint16_t *plane_in(Stack stack, int layer) noexcept nogil:
    return stack.cells + stack.pitch * layer


cdef inline const Lanes *costs_in(Stack stack, int layer, int axis) noexcept nogil:
    return <const Lanes *> (stack.costs + stack.cost_pitch * layer) + SIDE * axis


cdef bint lower_plane(uint16_t *cells, const Lanes *costs, const uint16_t *neighbours) noexcept nogil:
    """Carry values over from the next or the previous plane. Returns whether any fell."""
    cdef Lanes gains = lanes_of(0), values
    cdef int row
    for row in range(SIDE):
        values = lowered_row(cells, costs, row, lanes_load(neighbours + SIDE * row))
        gains = lanes_or(gains, replace_row(cells + SIDE * row, values))
    return lanes_any(gains)


cdef inline uint32_t settle_planes(
    Stack own, const Stack *around, Tile *tile, int last, int *passes, size_t coming
) noexcept nogil:
    """Lower a brick as far as its own cells and its neighbours allow. Returns a bit for each plane that fell."""
    cdef uint32_t fresh = tile.news[0] & tile.news[0] >> 16  # the planes that have news for those beside them
    cdef uint32_t fallen = 0, bit, ahead
    cdef bint rising = tile.news[1] != 1 << FORWARD
    cdef uint16_t *cells
    cdef int at, line
    cdef size_t coming_end = coming + 2 * PLANE * (last + 1) if coming else 0
    if tile.news[1] >> BACKWARD & 1:
        fresh |= lower_plane(own.cells, costs_in(own, 0, 0), plane_in(around[4], last))
    if tile.news[1] >> FORWARD & 1:
        fresh |= lower_plane(plane_in(own, last), costs_in(own, last, 0), around[5].cells) << last
    cdef uint32_t rows_due = tile.news[0] & ALL_LANES | fresh, cols_due = tile.news[0] >> 16 | fresh
    tile.news[0] = tile.news[1] = 0
    while rows_due | cols_due:
        ahead = rows_due | cols_due
        while ahead:
            at = lowest_bit(ahead) if rising else highest_bit(ahead)
            bit, cells = 1U << at, plane_in(own, at)
            if coming < coming_end:
                for line in range(PLANE // 32):
                    prefetch(<const void *> (coming + 64 * line))
                coming += 2 * PLANE
            if rows_due & bit:
                rows_due, passes[0] = rows_due ^ bit, passes[0] + 1
                if pass_rows(cells, costs_in(own, at, 0), beyond(around, UP, at), beyond(around, DOWN, at)):
                    cols_due, fresh = cols_due | bit, fresh | bit
            if cols_due & bit:
                cols_due, passes[0] = cols_due ^ bit, passes[0] + 1
                if pass_columns(cells, costs_in(own, at, 1), beyond(around, LEFT, at), beyond(around, RIGHT, at)):
                    rows_due, fresh = rows_due | bit, fresh | bit
            if fresh & bit:
                fallen, fresh, passes[0] = fallen | bit, fresh ^ bit, passes[0] + 1
                if at > 0 and lower_plane(cells - PLANE, costs_in(own, at - 1, 0), cells):
                    fresh |= bit >> 1
                if at < last and lower_plane(cells + PLANE, costs_in(own, at + 1, 0), cells):
                    fresh |= bit << 1
                rows_due, cols_due = rows_due | fresh, cols_due | fresh
            ahead = (rows_due | cols_due) & (-2 * bit if rising else bit - 1)
        rising = not rising
    return fallen


# On to the neighbours

cdef inline Lanes useful(Lanes theirs, Lanes ours, Lanes costs) noexcept nogil:
    """The offers of `ours` that would lower `theirs`, and 0xFFFF in the other lanes."""
    cdef Lanes offers = entered(theirs, ours, costs)
    return lanes_or(offers, lanes_equal(lanes_excess(theirs, offers), lanes_of(0)))


cdef inline const uint16_t *beyond(const Stack *around, int side, int layer) noexcept nogil:
    """The cells just outside one side of a plane."""
    return plane_in(around[side], layer) + edge_at(side ^ 2)


cdef int enqueue_brick(Sweep *sweep, const Tile *tile, int direction, int value, uint32_t planes) except -1 nogil:
    cdef Tile *neighbour = tile_beside(sweep, tile, direction)
    if direction < 4:
        neighbour.news[0] |= planes << 16 * (direction & 1)
    else:
        neighbour.news[1] |= 1 << (direction ^ 2)
    enqueue_tile(sweep, neighbour, (value >> sweep.shift) + sweep.offset, direction)
    return 0


cdef inline int relax_sides(
    Sweep *sweep, const Tile *tile, Stack own, const Stack *around, int side, uint32_t fallen
) except -1 nogil:
    cdef Lanes offers, lowest = lanes_of(WALL), costs
    cdef uint32_t gaining = 0
    cdef int at
    while fallen:
        at, fallen = lowest_bit(fallen), fallen & fallen - 1
        costs = costs_in(around[side], at, side & 1)[last_line(side ^ 2)]
        offers = useful(lanes_load(beyond(around, side, at)), lanes_load(plane_in(own, at) + edge_at(side)), costs)
        gaining |= lanes_any(lanes_excess(lanes_of(WALL), offers)) << at
        lowest = lanes_min(lowest, offers)
    return enqueue_brick(sweep, tile, side, lanes_least(lowest), gaining) if gaining else 0


cdef int relax_face(Sweep *sweep, const Tile *tile, const uint16_t *ours, Stack other, int direction) except -1 nogil:
    cdef int layer = 0 if direction == FORWARD else sweep.store.extents[0] - 1, row
    cdef const uint16_t *theirs = plane_in(other, layer)
    cdef const Lanes *costs = costs_in(other, layer, 0)
    cdef Lanes offers = lanes_of(WALL)
    for row in range(SIDE):
        offers = lanes_min(offers, useful(lanes_load(theirs + SIDE * row), lanes_load(ours + SIDE * row), costs[row]))
    cdef int least = lanes_least(offers)
    return 0 if least == WALL else enqueue_brick(sweep, tile, direction, least, 0)


cdef int visit_u16_brick(Sweep *sweep, Tile *tile) except -1 nogil:
    cdef int last = sweep.store.extents[0] - 1, passes = 0, face, direction, at
    cdef PlaneCosts least
    cdef Stack around[6]  # up, left, down, right, backward and forward
    for at in range(SIDE):
        least.rows[at] = least.columns[at] = lanes_of(<int> sweep.steps.least << sweep.shift)
    for face in range(6):
        direction, around[face] = face if face < 4 else 2 * face, stack_of(sweep, NULL, &least)
        if has_beside(sweep, tile, direction):
            around[face] = stack_of(sweep, place_beside(&sweep.store, tile, direction)[0], &least)
        for at in range(last + 1 if face < 4 else 0):
            prefetch(beyond(around, face, at))
    if not tile.is_loaded:
        load_u16_brick(sweep, tile)
    cdef Stack own = stack_of(sweep, tile, &least)
    cdef uint32_t fallen = settle_planes(own, around, tile, last, &passes, <size_t> likely_next(sweep.queue))
    for face in range(4):
        if has_beside(sweep, tile, face):
            relax_sides(sweep, tile, own, around, face, fallen)
    if fallen & has_beside(sweep, tile, BACKWARD):
        relax_face(sweep, tile, own.cells, around[4], BACKWARD)
    if fallen >> last & has_beside(sweep, tile, FORWARD):
        relax_face(sweep, tile, plane_in(own, last), around[5], FORWARD)
    return U16_BRICK_WORK + PLANE_PASS_WORK * passes


cdef int pay_for_cells_left(const Sweep *sweep, int32_t *field, double limit, WorkCounter *counter) except -1 nogil:
    """A route that pays for each cell but its last costs what one that pays for each does, less that last cell."""
    cdef const uint8_t *costs = <const uint8_t *> sweep.steps.costs[0].values
    cdef uint32_t most = <uint32_t> min(limit, <double> INT32_MAX), total
    cdef Py_ssize_t part, i
    for part in range((sweep.size - 1) // FILL_PART + 1):
        for i in range(part * FILL_PART, min((part + 1) * FILL_PART, sweep.size)):
            total = <uint32_t> field[i] - costs[i]
            field[i] = total if total <= most else -1
        poll_interrupt(counter, FILL_PART // 4)
    return 0
