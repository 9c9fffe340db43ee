# The inner loop for a maze whose steps cost small whole numbers: fast sweeping of a u16 tile, as in unit_loop.pxd.
#
# A visit first writes out a plane for each direction, with the cost of that step from each cell, or 0xFFFF if there is
# none. That takes in costs by direction, lengths, the corner rule and hexagons, so the passes know nothing of them. It
# is about as quick as fetching a copy, and takes no memory. Tiles with neither costs nor corners share their planes.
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

ctypedef struct StepPlanes:
    Lanes lines[2][8][SIDE]  # for each direction, and then the transposes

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


cdef void read_u16_diagonal(
    const Sweep *sweep, Py_ssize_t first, int direction, int corners, uint16_t *plane
) noexcept nogil:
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
    elif corners != CUT:
        one = window_at(sweep, sweep.walls, first + steps.offsets[direction & 3], copies[0])
        other = window_at(sweep, sweep.walls, first + steps.offsets[direction + 1 & 3], copies[1])
        for row in range(SIDE):
            if corners == AVOID:
                barred = lanes_max(line_of(one, row), line_of(other, row))
            else:
                barred = lanes_min(line_of(one, row), line_of(other, row))
            lanes_store(plane + SIDE * row, lanes_or(lanes_load(plane + SIDE * row), nonzero(barred)))


cdef void read_u16_planes(const Sweep *sweep, Py_ssize_t first, int corners, StepPlanes *planes) noexcept nogil:
    cdef int direction
    for direction in range(8 if has_diagonals(sweep.steps) else 4):
        if direction < 4:
            read_u16_plane(sweep, first, direction, <uint16_t *> planes.lines[0][direction])
        else:
            read_u16_diagonal(sweep, first, direction, corners, <uint16_t *> planes.lines[0][direction])
        if direction & 5:
            turn_u16(<uint16_t *> planes.lines[0][direction], <uint16_t *> planes.lines[1][direction])


cdef void turn_u16(const uint16_t *plane, uint16_t *target) noexcept nogil:
    transpose_16x16(plane, target)


cdef inline bint read_entered_costs(const Sweep *sweep, Py_ssize_t first, Lanes *rows, Lanes *columns) noexcept nogil:
    """For straight steps into cells, one plane from line -1 to 16 serves both ways. Returns False if it cannot."""
    cdef const Steps *steps = sweep.steps
    cdef Py_ssize_t pitch = sweep.strides[1], line
    if steps.by_direction or steps.costs[0].kind != BYTES or steps.pays != ENTERED or steps.shortest != steps.longest:
        return False
    if not pitch <= first <= sweep.size - SIDE * pitch - SIDE:
        return False
    cdef const uint8_t *costs = <const uint8_t *> steps.costs[0].values + first
    cdef uint16_t length = <int> steps.shortest << sweep.shift
    for line in range(SIDE):
        (<uint16_t *> (columns - 1))[line] = costs[line * pitch - 1] * length
        (<uint16_t *> (columns + SIDE))[line] = costs[line * pitch + SIDE] * length
    for line in range(-1, SIDE + 1):
        lanes_store(<uint16_t *> (rows + line), lanes_times(lanes_widen(costs + line * pitch), lanes_of(length)))
    turn_u16(<uint16_t *> rows, <uint16_t *> columns)
    return True


cdef bint has_corners(const Sweep *sweep, Py_ssize_t first) noexcept nogil:
    """Whether the corner rule may bar a step from a tile."""
    cdef uint8_t copy[AREA]
    cdef Lanes walls = lanes_of(0)
    cdef Window window
    cdef int side, row
    for side in range(4 if has_diagonals(sweep.steps) and sweep.steps.corners != CUT else 0):
        window = window_at(sweep, sweep.walls, first + sweep.steps.offsets[side], copy)
        for row in range(SIDE):
            walls = lanes_or(walls, line_of(window, row))
        if lanes_any(walls):
            return True
    return False


cdef inline Lanes u16_offers(Lanes line, const Planes *planes, int at, bint diagonal) noexcept nogil:
    """What the line at this place in the planes offers to the next, and FAR at most."""
    cdef Lanes offers = lanes_min(lanes_add(line, lanes_load(planes.straight + at)), lanes_of(FAR))
    if not diagonal:
        return offers
    cdef Lanes lower = lanes_from_right(lanes_add(line, lanes_load(planes.lower + at)))
    return lanes_min(lanes_min(offers, lower), lanes_from_left(lanes_add(line, lanes_load(planes.higher + at))))


cdef inline Lanes replace_row(uint16_t *row, Lanes values) noexcept nogil:
    """Returns how far each cell fell."""
    cdef Lanes gains = lanes_excess(lanes_load(row), values)
    lanes_store(row, values)
    return gains


cdef inline Lanes take_side(uint16_t *line, const uint16_t *side) noexcept nogil:
    return replace_row(line, lanes_signed_min(lanes_load(line), lanes_load(side)))


cdef inline Lanes lowered_line(Lanes known, Lanes line, const Planes *planes, int at, bint diagonal) noexcept nogil:
    """By the steps from the line before. With none but straight ones, the way of the unit loop is quicker."""
    if diagonal:
        return lanes_signed_min(known, u16_offers(line, planes, at, True))
    return lanes_min(known, entered(known, line, lanes_load(planes.straight + at)))


cdef inline bint pass_both_ways(uint16_t *cells, Planes back, Planes on, bint diagonal) noexcept nogil:
    cdef Lanes halfway[SIDE]  # each line, after the first of the two passes to cross it
    cdef Lanes gains = lanes_of(0), falling = lanes_load(cells), rising = lanes_load(cells + LAST_LINE)
    cdef int low, high
    halfway[0], halfway[SIDE - 1] = falling, rising
    for low in range(1, SIDE // 2):
        high = SIDE - 1 - low
        falling = lowered_line(lanes_load(cells + SIDE * low), falling, &on, SIDE * (low - 1), diagonal)
        rising = lowered_line(lanes_load(cells + SIDE * high), rising, &back, SIDE * (high + 1), diagonal)
        halfway[low], halfway[high] = falling, rising
    for high in range(SIDE // 2, SIDE):
        low = SIDE - 1 - high
        falling = lowered_line(halfway[high], falling, &on, SIDE * (high - 1), diagonal)
        rising = lowered_line(halfway[low], rising, &back, SIDE * (low + 1), diagonal)
        gains = lanes_or(gains, replace_row(cells + SIDE * high, falling))
        gains = lanes_or(gains, replace_row(cells + SIDE * low, rising))
    return lanes_any(gains)


cdef bint make_u16_pass(uint16_t *cells, const Planes *planes, bint diagonal) noexcept nogil:
    """Along one axis, given the planes of its first direction. Returns whether any value fell."""
    if diagonal:
        return pass_both_ways(cells, planes[0], planes[2], True)
    return pass_both_ways(cells, planes[0], planes[2], False)


cdef int settle_u16(Tile *tile, const Planes *planes, bint diagonal, bint turns_back) noexcept nogil:
    """Returns the passes. A pass that lowers nothing proves its own steps, and one that does all but turning back."""
    cdef Lanes space[SIDE]
    cdef uint16_t *turned = <uint16_t *> space
    cdef uint16_t *cells = cells_of(tile)
    cdef bint fell = tile.news[0] != 0 and make_u16_pass(cells, planes, diagonal), is_turned = False, fell_across
    cdef Lanes gains = lanes_of(0)
    cdef int passes = 1
    while True:
        if fell or not is_turned:
            turn_u16(cells, turned)
        if not is_turned:  # the neighbours on the left and the right have written to the sides
            gains = take_side(turned, edge_of(tile, LEFT))
            gains = lanes_or(gains, take_side(turned + LAST_LINE, edge_of(tile, RIGHT)))
        fell_across = make_u16_pass(turned, planes + 1, diagonal) | (not is_turned and lanes_any(gains))
        is_turned, passes = True, passes + 1
        if fell_across:
            turn_u16(turned, cells)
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


cdef double total_in_maze(const Sweep *sweep, Voxel cell) noexcept nogil:
    """As `total_u16`, which the walk back from a goal would spend most of its time in."""
    cdef int value = value_in(place_at(&sweep.store, 0, cell.row >> 4, cell.col >> 4)[0], spot_of(cell))
    return (value >> sweep.shift) + sweep.offset if 0 <= value < FAR else INFINITY


cdef void start_u16_with_costs(Sweep *sweep, Tile *tile) noexcept nogil:
    start_u16(sweep, tile)
    if has_cell_costs(sweep.steps):
        prefetch_window(sweep, sweep.steps.costs[0].values, tile)


cdef void load_u16(Sweep *sweep, Tile *tile) noexcept nogil:
    earn_for_tile(sweep, load_walls(sweep, tile), STRIP)


cdef int visit_u16(Sweep *sweep, Tile *tile) except -1 nogil:
    cdef bint diagonal = has_diagonals(sweep.steps)
    cdef Py_ssize_t first = index_in(sweep, tile.corner)
    cdef StepPlanes own
    cdef const StepPlanes *all_ways = &own
    cdef Planes planes[4]
    cdef int direction, axis
    if not tile.is_loaded:
        load_u16(sweep, tile)
    if not diagonal and read_entered_costs(sweep, first, own.lines[0][1], own.lines[1][1]):
        for direction in range(4):
            planes[direction].straight = <uint16_t *> own.lines[direction & 1][1] + SIDE * ((direction & 2) - 1)
    else:
        if sweep.shared_planes != NULL and not has_corners(sweep, first):
            all_ways = <const StepPlanes *> sweep.shared_planes
        else:
            read_u16_planes(sweep, first, sweep.steps.corners, &own)
        for direction in range(4):
            axis = direction & 1
            planes[direction] = Planes(
                <const uint16_t *> all_ways.lines[axis][direction],
                <const uint16_t *> all_ways.lines[axis][to_lower_lane(direction)],
                <const uint16_t *> all_ways.lines[axis][to_higher_lane(direction)],
            )
    cdef int passes = settle_u16(tile, planes, diagonal, can_turn_back(sweep.steps))
    tile.news[0] = 0
    for direction in range(4):
        carry_u16_edge(sweep, tile, planes + direction, direction, diagonal)
    for direction in range(4, 8 if diagonal else 4):
        carry_u16_corner(sweep, tile, <const uint16_t *> all_ways.lines[0][direction], direction)
    return (U16_VISIT_WORK + U16_PASS_WORK * passes) << diagonal


cdef int visit_unit(Sweep *sweep, Tile *tile) except -1 nogil:
    if not tile.is_loaded:
        load_u16(sweep, tile)
    return visit_loaded_unit(sweep, tile)
