# The inner loop for a maze whose steps cost small whole numbers: fast sweeping of a u16 tile, as in unit_loop.pxd.
#
# A visit first writes out a plane for each direction, with the cost of that step from each cell, or 0xFFFF if there is
# none. That takes in costs by direction, lengths, the corner rule and hexagons, so the passes know nothing of them. It
# is about as quick as fetching a copy, and takes no memory.
#
#     row before     a   b   c
#                      \ | /         x = min(x, a + plane[DOWN_RIGHT][a], b + plane[DOWN][b], c + plane[DOWN_LEFT][c])
#     this row           x
#
# Row passes and column passes alternate until nothing falls. The same steps then lead from the tile's edges into the
# edges of its neighbours.

cdef enum:  # work, in about processor cycles
    U16_VISIT_WORK = 300
    U16_PASS_WORK = 80

ctypedef struct Planes:  # the costs of the three steps from one line to the next
    const uint16_t *straight
    const uint16_t *lower
    const uint16_t *higher


cdef void read_u16_plane(const Sweep *sweep, Py_ssize_t first, int direction, uint16_t *plane) noexcept nogil:
    """For the tile whose corner has this flat index. A step to or from a wall may get any cost."""
    cdef const Steps *steps = sweep.steps
    cdef const Costs *costs = &steps.costs[direction]
    cdef int length = <int> steps.lengths[direction] << sweep.shift, row
    cdef uint8_t copy[AREA]
    cdef Window window
    cdef Lanes line = lanes_of(length)
    if costs.kind == NUMBER:
        line = lanes_of(<uint16_t> min(costs.number * length, <double> WALL))
        for row in range(SIDE):
            lanes_store(plane + SIDE * row, line)
        return
    window = window_at(sweep, costs.values, first + (steps.offsets[direction] if steps.pays == ENTERED else 0), copy)
    if costs.kind == FLAGS:
        for row in range(SIDE):
            lanes_store(plane + SIDE * row, lanes_or(line, lanes_equal(line_of(window, row), lanes_of(0))))
    else:
        for row in range(SIDE):
            lanes_store(plane + SIDE * row, lanes_times(line, line_of(window, row)))


cdef void read_u16_diagonal(const Sweep *sweep, Py_ssize_t first, int direction, uint16_t *plane) noexcept nogil:
    cdef const Steps *steps = sweep.steps
    cdef uint8_t copies[2][AREA]
    cdef Window one, other
    cdef Lanes barred
    cdef Lanes missing[2]
    cdef int row
    if not steps.directions >> direction & 1:
        memset(plane, 0xFF, AREA * sizeof(uint16_t))
        return
    read_u16_plane(sweep, first, direction, plane)
    if steps.staggered[0] != steps.staggered[1]:
        for row in range(2):
            missing[row] = lanes_of_bits(missing_lanes(steps, direction, 0, row))
        for row in range(SIDE):
            lanes_store(plane + SIDE * row, lanes_or(lanes_load(plane + SIDE * row), missing[row & 1]))
    elif steps.corners != CUT:
        one = window_at(sweep, sweep.walls, first + steps.offsets[direction & 3], copies[0])
        other = window_at(sweep, sweep.walls, first + steps.offsets[direction + 1 & 3], copies[1])
        for row in range(SIDE):
            if steps.corners == AVOID:
                barred = lanes_max(line_of(one, row), line_of(other, row))
            else:
                barred = lanes_min(line_of(one, row), line_of(other, row))
            lanes_store(plane + SIDE * row, lanes_or(lanes_load(plane + SIDE * row), nonzero(barred)))


cdef inline Lanes u16_offers(Lanes line, const Planes *planes, int at, bint diagonal) noexcept nogil:
    """What the line at this place in the planes offers to the next, and FAR at most."""
    cdef Lanes offers = lanes_min(lanes_add(line, lanes_load(planes.straight + at)), lanes_of(FAR))
    if not diagonal:
        return offers
    cdef Lanes lower = lanes_from_right(lanes_add(line, lanes_load(planes.lower + at)))
    return lanes_min(lanes_min(offers, lower), lanes_from_left(lanes_add(line, lanes_load(planes.higher + at))))


cdef inline Lanes lower_line(uint16_t *line, Lanes offers, Lanes *gains) noexcept nogil:
    cdef Lanes known = lanes_load(line)
    offers = lanes_signed_min(known, offers)
    gains[0] = lanes_or(gains[0], lanes_xor(known, offers))
    lanes_store(line, offers)
    return offers


cdef inline bint pass_both_ways(uint16_t *cells, Planes back, Planes on, bint diagonal) noexcept nogil:
    cdef Lanes gains = lanes_of(0), falling = lanes_load(cells), rising = lanes_load(cells + LAST_LINE)
    cdef int at
    for at in range(0, LAST_LINE, 16):
        falling = lower_line(cells + at + SIDE, u16_offers(falling, &on, at, diagonal), &gains)
        rising = lower_line(cells + LAST_LINE - SIDE - at, u16_offers(rising, &back, LAST_LINE - at, diagonal), &gains)
    return lanes_any(gains)


cdef bint make_u16_pass(uint16_t *cells, const Planes *planes, bint diagonal) noexcept nogil:
    """Along one axis, given the planes of its first direction. Returns whether any value fell."""
    if diagonal:
        return pass_both_ways(cells, planes[0], planes[2], True)
    return pass_both_ways(cells, planes[0], planes[2], False)


cdef int settle_u16(Tile *tile, const Planes *planes, bint diagonal, bint turns_back) noexcept nogil:
    """Returns the passes. A pass that lowers nothing proves its own steps, and one that does all but turning back."""
    cdef uint16_t turned[AREA]
    cdef uint16_t *cells = cells_of(tile)
    cdef bint fell = tile.news[0] != 0 and make_u16_pass(cells, planes, diagonal), is_turned = False, fell_across
    cdef Lanes gains = lanes_of(0)
    cdef int passes = 1
    while True:
        if fell or not is_turned:
            transpose_16x16(cells, turned)
        if not is_turned:  # the neighbours on the left and the right have written to the sides
            lower_line(turned, lanes_load(edge_of(tile, LEFT)), &gains)
            lower_line(turned + LAST_LINE, lanes_load(edge_of(tile, RIGHT)), &gains)
        fell_across = make_u16_pass(turned, planes + 1, diagonal) | (not is_turned and lanes_any(gains))
        is_turned, passes = True, passes + 1
        if fell_across:
            transpose_16x16(turned, cells)
        elif not (fell and turns_back):
            break
        fell, passes = make_u16_pass(cells, planes, diagonal), passes + 1
        if not fell and not (fell_across and turns_back):
            break
    lanes_store(edge_of(tile, LEFT), lanes_load(turned))
    lanes_store(edge_of(tile, RIGHT), lanes_load(turned + LAST_LINE))
    return passes


cdef int carry_u16_edge(Sweep *sweep, const Tile *tile, const Planes *planes, int side, bint diagonal) except -1 nogil:
    cdef Lanes offers = u16_offers(lanes_load(edge_of(tile, side)), planes, SIDE * last_line(side), diagonal)
    cdef Lanes known = facing(sweep, tile, side)
    cdef Lanes lowered = lanes_signed_min(known, offers)
    if not lanes_any(lanes_xor(known, lowered)) or not has_beside(sweep, tile, side):
        return 0
    cdef int least = lanes_least(lanes_or(offers, lanes_equal(lowered, known)))
    cdef Tile *neighbour = tile_beside(sweep, tile, side)
    lanes_store(edge_of(neighbour, side ^ 2), lowered)
    neighbour.news[0] |= 0 if side & 1 else FOR_ROWS
    enqueue_tile(sweep, neighbour, (least >> sweep.shift) + sweep.offset, side)
    return 0


cdef int carry_u16_corner(Sweep *sweep, const Tile *tile, const uint16_t *plane, int direction) except -1 nogil:
    cdef int spot = LAST_LINE * (CHANGES[direction][1] > 0) + (SIDE - 1) * (CHANGES[direction][2] > 0)
    cdef int value = cells_of(tile)[spot] + plane[spot], opposite = AREA - 1 - spot
    if value >= value_in(place_beside(&sweep.store, tile, direction)[0], opposite):
        return 0
    if not has_beside(sweep, tile, direction):
        return 0
    cdef Tile *neighbour = tile_beside(sweep, tile, direction)
    cells_of(neighbour)[opposite] = value
    neighbour.news[0] |= FOR_ROWS
    enqueue_tile(sweep, neighbour, (value >> sweep.shift) + sweep.offset, direction)
    return 0


cdef void start_u16_with_costs(Sweep *sweep, Tile *tile) noexcept nogil:
    start_u16(sweep, tile)
    if has_cell_costs(sweep.steps):
        prefetch_window(sweep, sweep.steps.costs[0].values, tile)


cdef void load_u16(Sweep *sweep, Tile *tile) noexcept nogil:
    cdef const uint16_t *walls = load_walls(sweep, tile)
    cdef int open_cells = AREA, row
    for row in range(SIDE):
        open_cells -= count_bits(walls[STRIP * row])
    earn_for_cells(sweep, open_cells)


cdef int visit_u16(Sweep *sweep, Tile *tile) except -1 nogil:
    cdef bint diagonal = has_diagonals(sweep.steps)
    cdef Py_ssize_t first = index_in(sweep, tile.corner)
    cdef Lanes space[2][8][SIDE]  # the planes, and their transposes
    cdef Planes planes[4]
    cdef int direction
    if not tile.is_loaded:
        load_u16(sweep, tile)
    for direction in range(8 if diagonal else 4):
        if direction < 4:
            read_u16_plane(sweep, first, direction, <uint16_t *> space[0][direction])
            planes[direction] = Planes(
                <uint16_t *> space[direction & 1][direction],
                <uint16_t *> space[direction & 1][to_lower_lane(direction)],
                <uint16_t *> space[direction & 1][to_higher_lane(direction)],
            )
        else:
            read_u16_diagonal(sweep, first, direction, <uint16_t *> space[0][direction])
        if direction & 5:
            transpose_16x16(<uint16_t *> space[0][direction], <uint16_t *> space[1][direction])
    cdef int passes = settle_u16(tile, planes, diagonal, can_turn_back(sweep.steps))
    tile.news[0] = 0
    for direction in range(4):
        carry_u16_edge(sweep, tile, planes + direction, direction, diagonal)
    for direction in range(4, 8 if diagonal else 4):
        carry_u16_corner(sweep, tile, <uint16_t *> space[0][direction], direction)
    return (U16_VISIT_WORK + U16_PASS_WORK * passes) << diagonal


cdef int visit_unit(Sweep *sweep, Tile *tile) except -1 nogil:
    if not tile.is_loaded:
        load_u16(sweep, tile)
    return visit_loaded_unit(sweep, tile)
