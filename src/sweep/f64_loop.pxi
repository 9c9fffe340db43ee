# The inner loop for a maze under any moves and costs: fast sweeping of a tile of float64 totals.
#
# A pass carries totals from row to row in one direction, by the three steps that lead that way. The diagonal ones
# come from the row before, shifted by a lane. A transpose turns the passes sideways.
#
#     row before     a   b   c
#                      \ | /         x = min(x, b + straight step, a + diagonal step, c + diagonal step)
#     this row           x
#
# Each of the four directions keeps a bit for every line that has changed since it last passed. A pass begins at the
# first of them and ends after the last, and the tile is settled when none is left. Its changed edges are then
# carried into the neighbouring tiles, which take those cells as their own changed lines: those are a tile's `news`.
#
# Without walls, the first pass mostly settles a tile, and the other three would only prove that. One cheap check
# stands in for them: it finds the cells that a step sideways or back might lower, and drops the other lines.
#
# A tile keeps only its walls, as bits, and for a route its totals. A visit reads the costs afresh, which is about as
# quick as fetching a copy. A wall costs infinity, and bits bar the diagonals that a corner rule or a hexagon lacks.

cdef enum:
    BY_STEP = BOTH + 1  # beside the ways to pay for cells: a plane for each direction holds the whole cost of its steps
    UNIT_ENTERED = BY_STEP + 1  # ENTERED, with straight steps of length 1
    RINGED = SIDE + 2  # the lines of a tile, with the one before and the one after
    WALL_PLANE = 8  # after the planes of costs: infinity on a wall, and elsewhere 0
    MANY_LANES = 12  # that are pending, for a check to be quicker than their passes
    ROWS_A_FETCH = 6
    MOST_FETCHES = 4 + 8 * RINGED // ROWS_A_FETCH  # of the totals, and of the costs in each direction

    # Work, in about processor cycles
    F64_VISIT_WORK = 900
    TRANSPOSE_WORK = 120
    F64_PASS_WORK = 60
    STRAIGHT_LINE_WORK = 10
    DIAGONAL_LINE_WORK = 20
    CHECK_WORK = 160

cdef enum:  # how a pass knows the steps that are barred
    BY_COSTS  # walls cost infinity, and that is all
    BY_PLANE  # corners are avoided
    BY_BITS  # any rule
    NO_DIAGONALS  # within the tile

ctypedef struct F64Tile:
    Tile tile
    uint16_t walls[2][SIDE]  # for each axis and line, a bit a lane
    double totals[AREA]  # left out if they are in `sweep.field`

# The steps in one direction. Each pointer is to line 0 of a plane.
ctypedef struct Crossing:
    const double *costs  # of the cells, halved if BOTH pay; or of the straight steps
    const double *lower  # the costs of the diagonal steps, BY_STEP
    const double *higher
    const double *walls  # BY_PLANE
    double straight, diagonal  # lengths
    const double *lengths[3]  # in their place, if by row: those of the straight steps, the lower and the higher
    int axis
    Py_ssize_t onward  # from one line to the next, in a plane

ctypedef struct Barriers:  # the lanes of the next line that each of the three steps cannot enter
    uint32_t straight, lower, higher

ctypedef struct Fetch:  # rows of three cache lines
    size_t first, pitch

# A tile during its visit. Each plane for axis 1 is the transpose of that for axis 0.
cdef struct Visit "Visit":
    Sweep *sweep
    const F64Tile *tile
    Py_ssize_t first  # the flat index of its corner
    int pays, barred
    bint has_diagonals, has_walls, is_checked
    bint by_row  # whether the lengths are in `lengths`
    bint is_usual  # UNIT_ENTERED
    uint32_t (*make_pass)(Visit *visit, int direction) noexcept nogil
    bint turns_back  # whether a cell that a pass has lowered may lower the one that it faces in the line before
    uint32_t pending[4]  # for each direction, the lines that it has yet to pass on
    uint32_t changed[2]
    int work
    int fetch_count
    Fetch fetches[MOST_FETCHES]  # what the next visit is likely to read
    double lengths[8][RINGED]  # of the steps in each direction, from each row of the ring
    Row totals[2][SIDE]
    Row costs[2][WALL_PLANE + 1][RINGED]  # unless BY_STEP, only the first of the eight


cdef inline double *totals_of(const Sweep *sweep, const Tile *tile) noexcept nogil:
    return &(<F64Tile *> tile).totals[0] if sweep.field == NULL else sweep.field + index_in(sweep, tile.corner)


cdef inline Py_ssize_t pitch_of(const Sweep *sweep) noexcept nogil:
    return <Py_ssize_t> SIDE if sweep.field == NULL else sweep.strides[1]


cdef void start_f64(Sweep *sweep, Tile *tile) noexcept nogil:
    cdef int line
    prefetch_walls(sweep, tile)
    for line in range(SIDE if sweep.field == NULL else 0):
        row_store((<F64Tile *> tile).totals + SIDE * line, row_of(-1))


cdef double total_f64(const Sweep *sweep, Voxel cell) noexcept nogil:
    if sweep.field != NULL:
        return total_from(sweep.field[index_in(sweep, cell)])
    cdef const F64Tile *tile = <const F64Tile *> place_of(sweep, cell)[0]
    return INFINITY if tile == NULL else total_from(tile.totals[spot_of(cell)])


cdef int lower_f64(Sweep *sweep, Voxel cell, double total) except -1 nogil:
    if total >= min(total_f64(sweep, cell), sweep.beyond):
        return 0
    cdef Tile *tile = tile_of(sweep, cell)
    totals_of(sweep, tile)[(cell.row & 15) * pitch_of(sweep) + (cell.col & 15)] = total
    tile.news[0] |= 1U << (cell.row & 15)
    tile.news[1] |= 1U << (cell.col & 15)
    enqueue_tile(sweep, tile, total, NOWHERE)
    return 0


# Reading the terrain

cdef void load_f64(Sweep *sweep, F64Tile *tile, Py_ssize_t first) noexcept nogil:
    cdef const uint16_t *bits = wall_bits(sweep, tile.tile.corner)
    cdef Lanes columns = lanes_of(0)
    cdef int row
    cdef uint16_t line
    for row in range(SIDE):
        line = bits[STRIP * row] | infinite_costs(sweep, first + row * sweep.strides[1], 1)
        tile.walls[0][row] = line
        columns = lanes_or(columns, lanes_and(lanes_of_bits(line), lanes_of(1 << row)))
    lanes_store(tile.walls[1], columns)
    tile.tile.is_loaded = True
    earn_for_tile(sweep, tile.walls[0], 1)


cdef inline Row cell_costs(const Visit *visit, Py_ssize_t first, Py_ssize_t stride) noexcept nogil:
    cdef Row costs = cost_line(visit.sweep, &visit.sweep.steps.costs[0], first, stride)
    return row_times(costs, 0.5) if visit.pays == BOTH else costs


cdef void read_cell_costs(const Visit *visit, Row *plane) noexcept nogil:
    cdef const uint16_t *walls = <uint16_t *> visit.tile.walls[0] if visit.has_walls else NULL
    cdef double share = 0.5 if visit.pays == BOTH else 1
    read_cost_plane(visit.sweep, &visit.sweep.steps.costs[0], visit.first, share, walls, plane)


cdef void read_row_lengths(Visit *visit) noexcept nogil:
    """Those of steps that do not exist are any number above 0."""
    cdef const Steps *steps = visit.sweep.steps
    cdef Py_ssize_t top = visit.tile.tile.corner.row, row
    cdef int direction, line
    for line in range(RINGED):
        row = min(max(top + line - 1, 0), steps.rows - 1)
        for direction in range(8):
            visit.lengths[direction][line] = at_least(length_from(steps, row, direction), steps.shortest)


cdef void read_step_costs(const Visit *visit, int direction, Row *plane) noexcept nogil:
    """That of the step from each cell, if there were no walls."""
    cdef const Steps *steps = visit.sweep.steps
    cdef Py_ssize_t first = visit.first + (steps.offsets[direction] if steps.pays == ENTERED else 0)
    cdef double length = steps.lengths[direction] if steps.row_lengths == NULL else 1
    cdef int row
    read_cost_plane(visit.sweep, &steps.costs[direction], first, length or 1, NULL, plane)
    for row in range(SIDE if steps.row_lengths != NULL else 0):
        plane[row] = row_times(plane[row], visit.lengths[direction][1 + row])


cdef inline Row *plane_of(const Visit *visit, int axis, int number) noexcept nogil:
    return <Row *> visit.costs[axis][number] + 1


cdef void read_planes(Visit *visit) noexcept nogil:
    cdef int direction
    if visit.sweep.steps.row_lengths != NULL:
        read_row_lengths(visit)
    if visit.pays == BY_STEP:
        for direction in range(8 if visit.has_diagonals else 4):
            read_step_costs(visit, direction, plane_of(visit, 0, direction))
            fetch_some(visit)
            if direction & 5:
                turn(<double *> plane_of(visit, 0, direction), <double *> plane_of(visit, 1, direction))
    elif not has_cell_costs(visit.sweep.steps):
        spread_walls(visit, 0, visit.sweep.steps.least * (0.5 if visit.pays == BOTH else 1))
    else:
        read_cell_costs(visit, plane_of(visit, 0, 0))
        turn(<double *> plane_of(visit, 0, 0), <double *> plane_of(visit, 1, 0))
    fetch_some(visit)
    if visit.barred == BY_PLANE:
        spread_walls(visit, WALL_PLANE, 0)


cdef void spread_walls(Visit *visit, int number, double elsewhere) noexcept nogil:
    """Fill a plane for each axis with infinity on the walls."""
    cdef int axis, line
    cdef Row *plane
    for axis in range(2):
        plane = plane_of(visit, axis, number)
        if visit.has_walls:
            for line in range(SIDE):
                row_store(<double *> (plane + line), row_barred(row_of(elsewhere), visit.tile.walls[axis][line]))
        else:
            for line in range(SIDE):
                row_store(<double *> (plane + line), row_of(elsewhere))


cdef void turn(const double *plane, double *target) noexcept nogil:
    transpose_rows(plane, target)


cdef inline Crossing crossing_for(Visit *visit, int direction) noexcept nogil:
    cdef int axis = direction & 1
    cdef Crossing crossing
    crossing.costs = <double *> plane_of(visit, axis, direction if visit.pays == BY_STEP else 0)
    crossing.lower = <double *> plane_of(visit, axis, to_lower_lane(direction))
    crossing.higher = <double *> plane_of(visit, axis, to_higher_lane(direction))
    crossing.walls = <double *> plane_of(visit, axis, WALL_PLANE)
    crossing.straight, crossing.diagonal = visit.sweep.steps.lengths[axis], visit.sweep.steps.lengths[5]
    crossing.lengths[0] = &visit.lengths[direction][1]
    crossing.lengths[1] = &visit.lengths[to_lower_lane(direction)][1 + axis]
    crossing.lengths[2] = &visit.lengths[to_higher_lane(direction)][1 - axis]
    crossing.axis, crossing.onward = axis, SIDE * ((direction & 2) - 1)
    return crossing


ctypedef struct Corners:  # masks that stand for the corner rule and the hexagons, in one direction
    uint32_t avoid, touch
    uint32_t lower[2]  # the lanes that such a step cannot enter, from an even and from an odd line
    uint32_t higher[2]


cdef inline Corners corners_for(const Steps *steps, int direction) noexcept nogil:
    cdef Corners corners
    cdef int line
    corners.avoid, corners.touch = -<uint32_t> (steps.corners == AVOID), -<uint32_t> (steps.corners == TOUCH)
    for line in range(2):
        corners.lower[line] = corners.higher[line] = 0
        if steps.staggered[0] != IN_PLANE:
            corners.lower[line] = missing_lanes(steps, to_lower_lane(direction), direction & 1, line) >> 1
            corners.higher[line] = missing_lanes(steps, to_higher_lane(direction), direction & 1, line) << 1
    return corners


cdef inline Barriers barriers_for(const Corners *corners, int line, uint32_t here, uint32_t there) noexcept nogil:
    """From the walls of a line and of the next."""
    cdef uint32_t either = there | here & corners.avoid, beside = corners.avoid | here & corners.touch
    return Barriers(
        there,
        either | there >> 1 & beside | corners.lower[line & 1],
        either | there << 1 & beside | corners.higher[line & 1],
    )


# Fetching ahead. All at once, the fetches would hold up a visit, so it starts a few before each part of its work.

cdef inline void list_rows(Visit *visit, size_t first, size_t pitch, int count) noexcept nogil:
    cdef int number
    for number in range(count // ROWS_A_FETCH):
        visit.fetches[visit.fetch_count + number] = Fetch(first + number * ROWS_A_FETCH * pitch, pitch)
    visit.fetch_count += count // ROWS_A_FETCH


cdef inline void list_fetches(Visit *visit, const Tile *following) noexcept nogil:
    cdef const Sweep *sweep = visit.sweep
    cdef const Costs *costs
    cdef Py_ssize_t first, pitch = sweep.strides[1]
    cdef int direction
    visit.fetch_count = 0
    if following == NULL:
        return
    first = index_in(sweep, following.corner) - pitch - 1
    for direction in range(4 + 4 * visit.has_diagonals if sweep.steps.by_direction else 1):
        costs = &sweep.steps.costs[direction]
        if costs.kind != NUMBER:
            list_rows(visit, <size_t> costs.values + first * costs.kind, pitch * costs.kind, RINGED)
    if sweep.field != NULL:
        list_rows(visit, <size_t> sweep.field + 8 * first, 8 * pitch, RINGED)
    else:
        list_rows(visit, <size_t> following, 3 * 64, 12)


cdef inline void fetch_some(Visit *visit) noexcept nogil:
    if not visit.fetch_count:
        return
    visit.fetch_count -= 1
    cdef Fetch *fetch = &visit.fetches[visit.fetch_count]
    cdef size_t address = fetch.first
    for _ in range(ROWS_A_FETCH):
        prefetch_far(<const void *> address)
        prefetch_far(<const void *> (address + 64))
        prefetch_far(<const void *> (address + 128))
        address += fetch.pitch


# Passes

cdef inline Row costs_of(
    int pays, bint by_row, const Crossing *crossing, Py_ssize_t at, int step, Row left, Row entered
) noexcept nogil:
    """Those of the straight (0), lower (1) or higher (2) steps into a line, from the costs of their two cells."""
    cdef Row paid = entered if pays == ENTERED else row_add(left, entered) if pays == BOTH else left
    if not by_row:
        return row_times(paid, crossing.diagonal if step else crossing.straight)
    if crossing.axis:
        return row_product(paid, row_load(crossing.lengths[step]))
    return row_times(paid, crossing.lengths[step][at >> 4])


cdef inline Row lowered(
    int pays, bint by_row, bint diagonal, int barred, const Crossing *crossing, Py_ssize_t at, Barriers barriers,
    Row totals, Row known,
) noexcept nogil:
    """The `known` totals of the next line, lowered by the steps from the one `at` this place in the planes.

    Where the first four are constants, their branches compile away.
    """
    cdef Py_ssize_t ahead = at + crossing.onward
    cdef Row left = row_load(crossing.costs + at), entered = row_load(crossing.costs + ahead), straight, lower, higher
    if barred == BY_PLANE:  # the cell ahead of any step's tail must be open, and so must that behind a diagonal's head
        totals = row_max(totals, row_load(crossing.walls + ahead))
    if not diagonal:
        lower = row_of(INFINITY)
    elif pays == ENTERED and not by_row and barred != BY_BITS:  # both diagonal steps into a cell cost the same
        lower = row_min(row_from_right(totals), row_from_left(totals))
        higher = row_times(entered, crossing.diagonal)
        lower = row_add(lower, row_add(higher, row_load(crossing.walls + at)) if barred == BY_PLANE else higher)
    else:
        if pays == BY_STEP:
            lower = row_from_right(row_add(totals, row_load(crossing.lower + at)))
            higher = row_from_left(row_add(totals, row_load(crossing.higher + at)))
        elif pays == LEFT_BEHIND and not by_row:
            higher = row_add(totals, row_times(left, crossing.diagonal))
            lower, higher = row_from_right(higher), row_from_left(higher)
        else:
            lower = costs_of(pays, by_row, crossing, at, 1, row_from_right(left), entered)
            higher = costs_of(pays, by_row, crossing, at, 2, row_from_left(left), entered)
            lower, higher = row_add(row_from_right(totals), lower), row_add(row_from_left(totals), higher)
        if barred == BY_BITS:
            lower, higher = row_barred(lower, barriers.lower), row_barred(higher, barriers.higher)
        lower = row_min(lower, higher)
        if barred == BY_PLANE:
            lower = row_max(lower, row_add(row_load(crossing.walls + at), row_load(crossing.walls + ahead)))
    straight = row_add(totals, left if pays == BY_STEP else costs_of(pays, by_row, crossing, at, 0, left, entered))
    known = row_min(row_barred(straight, barriers.straight) if barred == BY_BITS and pays & 1 else straight, known)
    return row_min(known, lower) if diagonal else known


cdef inline uint32_t pass_as(
    int pays, bint by_row, bint diagonal, int barred, Visit *visit, int direction
) noexcept nogil:
    """Pass on the lines that are pending in one direction, not all of them the last. Returns the lanes that fell."""
    cdef Py_ssize_t axis = direction & 1, way = (direction & 2) - 1, last = last_line(direction)
    cdef uint32_t pending = visit.pending[direction] & ~(1U << last), lanes = 0, lines = 0, fell
    cdef Py_ssize_t first = lowest_bit(pending) if way > 0 else highest_bit(pending), line = first
    cdef Py_ssize_t due = highest_bit(pending) - lowest_bit(pending)
    cdef Crossing crossing = crossing_for(visit, direction)
    cdef Corners corners = corners_for(visit.sweep.steps, direction)
    cdef const uint16_t *walls = visit.tile.walls[axis]
    cdef Row *totals = visit.totals[axis]
    cdef Row front = totals[first]
    cdef Barriers barriers
    if pays == UNIT_ENTERED:
        pays, crossing.straight, crossing.costs = ENTERED, 1, <double *> plane_of(visit, axis, 0)
    while True:
        barriers = barriers_for(&corners, line, walls[line], walls[line + way])
        front = lowered(pays, by_row, diagonal, barred, &crossing, SIDE * line, barriers, front, totals[line + way])
        line, due = line + way, due - 1
        fell = row_below(front, totals[line])
        row_store(<double *> (totals + line), front)
        lanes |= fell
        lines |= <uint32_t> (fell != 0) << line
        if line == last or due < 0 and not fell:
            break
    visit.work += F64_PASS_WORK + (line - first) * way * (DIAGONAL_LINE_WORK if diagonal else STRAIGHT_LINE_WORK)
    visit.pending[direction ^ 2] |= lines if visit.turns_back else 0
    visit.pending[direction ^ 1] |= lanes
    visit.pending[direction ^ 3] |= lanes
    visit.changed[axis] |= lines
    visit.changed[1 - axis] |= lanes
    return lanes


cdef uint32_t make_any_pass(Visit *visit, int direction) noexcept nogil:
    cdef int barred = BY_PLANE if visit.barred else BY_COSTS
    if visit.barred == NO_DIAGONALS:
        return pass_as(visit.pays, visit.by_row, False, BY_BITS, visit, direction)
    if visit.barred == BY_BITS:
        return pass_as(visit.pays, visit.by_row, True, BY_BITS, visit, direction)
    if visit.pays == BY_STEP:
        return pass_as(BY_STEP, False, True, barred, visit, direction)
    if visit.pays == BOTH:
        return pass_as(BOTH, visit.by_row, True, barred, visit, direction)
    return pass_as(LEFT_BEHIND if visit.pays == LEFT_BEHIND else ENTERED, visit.by_row, True, barred, visit, direction)


cdef uint32_t make_pass_by_plane(Visit *visit, int direction) noexcept nogil:
    return pass_as(UNIT_ENTERED, False, True, BY_PLANE, visit, direction)


cdef uint32_t make_pass_by_costs(Visit *visit, int direction) noexcept nogil:
    return pass_as(UNIT_ENTERED, False, True, BY_COSTS, visit, direction)


cdef uint32_t make_straight_pass(Visit *visit, int direction) noexcept nogil:
    return pass_as(UNIT_ENTERED, False, False, BY_COSTS, visit, direction)


cdef inline void check_as(int pays, Visit *visit, int direction) noexcept nogil:
    cdef Py_ssize_t axis = direction & 1, way = (direction & 2) - 1, line = last_line(direction)
    cdef const Row *costs = plane_of(visit, axis, 0)
    cdef const Row *totals = visit.totals[axis]
    cdef double length = visit.sweep.steps.shortest
    cdef Row behind = row_of(INFINITY), costs_behind = behind, here, offers, paid
    cdef uint32_t lanes = 0, lines = 0, low
    for _ in range(SIDE):
        here = row_add(totals[line], row_times(costs[line], length)) if pays == LEFT_BEHIND else totals[line]
        offers = row_min(row_from_left(here), row_from_right(here))
        offers, behind = row_min(offers, behind), row_min(offers, here)
        paid = costs[line]
        if pays == BOTH:
            here = row_min(row_from_left(paid), row_from_right(paid))
            paid, costs_behind = row_add(paid, row_min(here, costs_behind)), row_min(here, paid)
        if pays != LEFT_BEHIND:
            offers = row_add(offers, row_times(paid, length))
        low = row_below(offers, totals[line])
        lanes, lines, line = lanes | low, lines | <uint32_t> (low != 0) << line, line - way
    visit.pending[direction ^ 2] &= lines << 1 if way > 0 else lines >> 1
    visit.pending[1 - axis] &= lanes << 1
    visit.pending[3 - axis] &= lanes >> 1
    visit.work += CHECK_WORK


cdef void check_f64(Visit *visit, int direction) noexcept nogil:
    """Drop pending lines, after a pass in this direction, which has left none of its own three steps anything to gain.

    Each of the other five is taken to be as short as the shortest, and to leave the cheapest of their cells. That
    costs no more than the step does, so no line that would lower a total is dropped.
    """
    if visit.pays == ENTERED:
        check_as(ENTERED, visit, direction)
    else:
        check_as(visit.pays, visit, direction)


cdef inline void choose_order(const Visit *visit, int *order) noexcept nogil:
    """The direction in which the totals rise most, the two across it, and last the way back, which gains least."""
    cdef const Row *rows = visit.totals[0]
    cdef const double *cells = <const double *> rows
    cdef double top = row_least(rows[0]), bottom = row_least(rows[SIDE - 1]), left = INFINITY, right = INFINITY
    cdef int row
    for row in range(SIDE):
        left, right = min(left, cells[SIDE * row]), min(right, cells[SIDE * row + SIDE - 1])
    cdef int fewer = count_bits(visit.changed[1]) < count_bits(visit.changed[0])
    cdef int axis = (max(left, right) > max(top, bottom)) | (max(left, right) == max(top, bottom)) & fewer
    order[axis], order[1 - axis] = DOWN * (top <= bottom), LEFT + 2 * (left <= right)
    order[2], order[3] = order[1] ^ 2, order[0] ^ 2


cdef void settle_f64(Visit *visit) noexcept nogil:
    """Make passes until none is pending. The rows of totals are then up to date, and the two outer columns."""
    cdef int order[4]
    cdef int stale = 1  # the axis whose plane of totals is out of date, or -1
    cdef int direction, axis, count = 0
    cdef uint32_t *pending = visit.pending
    choose_order(visit, order)
    while pending[UP] | pending[LEFT] | pending[DOWN] | pending[RIGHT]:
        direction, count = order[count], count + 1 & 3
        axis = direction & 1
        if pending[direction] & ~(1U << last_line(direction)):
            if stale == axis:
                turn(<double *> visit.totals[1 - axis], <double *> visit.totals[axis])
                visit.work += TRANSPOSE_WORK
                stale = -1
            fetch_some(visit)
            if visit.make_pass(visit, direction):
                stale = 1 - axis
            if visit.is_checked and count_bits(pending[1 - axis] | pending[3 - axis]) > MANY_LANES:
                fetch_some(visit)
                check_f64(visit, direction)
        pending[direction] = 0
    if stale == 0:
        turn(<double *> visit.totals[1], <double *> visit.totals[0])
    elif stale == 1:
        visit.totals[1][0] = row_gather(<double *> visit.totals[0], SIDE)
        visit.totals[1][SIDE - 1] = row_gather(<double *> visit.totals[0] + SIDE - 1, SIDE)


# On to the neighbours

cdef uint32_t facing_walls(const Sweep *sweep, const Tile *tile, int side) noexcept nogil:
    """Those of the line just outside one side of a tile."""
    cdef Voxel corner = Voxel(0, tile.corner.row + SIDE * CHANGES[side][1], tile.corner.col + SIDE * CHANGES[side][2])
    cdef const uint16_t *bits = wall_bits(sweep, corner)
    cdef uint32_t walls = 0
    cdef int line = last_line(side ^ 2), row
    if not side & 1:
        return bits[STRIP * line]
    for row in range(SIDE):
        walls |= (bits[STRIP * row] >> line & 1) << row
    return walls


cdef inline int carry_f64_edge(Visit *visit, int side) except -1 nogil:
    """Take the steps from one edge of a settled tile into the tile on that side."""
    cdef Sweep *sweep = visit.sweep
    cdef const Tile *tile = &visit.tile.tile
    cdef int axis = side & 1, line = last_line(side), outside = SIDE if side & 2 else -1, facing = SIDE - 1 - line
    cdef int count = inside(sweep, tile, 2 - axis)
    cdef Py_ssize_t first = visit.first + outside * sweep.strides[1 + axis], stride = sweep.strides[2 - axis]
    cdef Tile *neighbour = place_beside(&sweep.store, tile, side)[0]
    cdef Py_ssize_t pitch = pitch_of(sweep), start = facing if axis else facing * pitch, apart = pitch if axis else 1
    cdef Row known = row_of(sweep.beyond), totals = visit.totals[axis][line]
    cdef uint32_t walls
    if neighbour != NULL and neighbour.is_loaded:
        walls = (<F64Tile *> neighbour).walls[axis][facing]
    else:
        walls = facing_walls(sweep, tile, side) | infinite_costs(sweep, first, stride) & ALL_LANES
    if walls == ALL_LANES:
        return 0
    if neighbour != NULL:
        known = read_totals(sweep, totals_of(sweep, neighbour) + start, apart, count)
    cdef Crossing crossing = crossing_for(visit, side)
    cdef Corners corners = corners_for(sweep.steps, side)
    cdef Barriers barriers = barriers_for(&corners, line, visit.tile.walls[axis][line], walls)
    if not visit.pays & 1:
        visit.costs[axis][0][1 + outside] = row_barred(cell_costs(visit, first, stride), walls)
    if visit.is_usual:
        crossing.straight = 1
        totals = lowered(ENTERED, False, visit.has_diagonals, BY_BITS, &crossing, SIDE * line, barriers, totals, known)
    else:
        totals = lowered(
            visit.pays, visit.by_row, visit.has_diagonals, BY_BITS, &crossing, SIDE * line, barriers, totals, known
        )
    cdef uint32_t fell = row_below(totals, known)
    if not fell:
        return 0
    cdef double least = row_least(row_barred(totals, ~fell))
    neighbour = tile_beside(sweep, tile, side)
    write_totals(sweep, totals_of(sweep, neighbour) + start, apart, count, totals)
    neighbour.news[axis] |= 1U << facing
    neighbour.news[1 - axis] |= fell
    enqueue_tile(sweep, neighbour, least, side)
    return 0


cdef int carry_f64_corner(const Visit *visit, int direction) except -1 nogil:
    """Take the one step from a corner of a settled tile into the tile that touches it there."""
    cdef Sweep *sweep = visit.sweep
    cdef int row = (SIDE - 1) * (CHANGES[direction][1] > 0), col = (SIDE - 1) * (CHANGES[direction][2] > 0)
    cdef double total = (<const double *> visit.totals[0])[SIDE * row + col]
    cdef const Tile *tile = &visit.tile.tile
    cdef Tile *neighbour = place_beside(&sweep.store, tile, direction)[0]
    cdef Py_ssize_t spot = (SIDE - 1 - row) * pitch_of(sweep) + SIDE - 1 - col
    cdef double known = sweep.beyond
    if neighbour != NULL:
        known = min(total_from(totals_of(sweep, neighbour)[spot]), known)
    if total + sweep.steps.least * sweep.steps.shortest >= known:
        return 0
    total += step_cost(sweep.steps, Voxel(0, tile.corner.row + row, tile.corner.col + col), direction)
    if total < known:
        neighbour = tile_beside(sweep, tile, direction)
        totals_of(sweep, neighbour)[spot] = total
        neighbour.news[0] |= 1U << SIDE - 1 - row
        neighbour.news[1] |= 1U << SIDE - 1 - col
        enqueue_tile(sweep, neighbour, total, direction)
    return 0


cdef inline void read_rules(Visit *visit) noexcept nogil:
    cdef const Steps *steps = visit.sweep.steps
    visit.pays = <int> BY_STEP if steps.by_direction else steps.pays
    visit.by_row = steps.row_lengths != NULL and not steps.by_direction
    visit.has_diagonals, visit.has_walls = has_diagonals(steps), lanes_any(lanes_load(visit.tile.walls[0]))
    if steps.staggered[0] != IN_PLANE:
        visit.barred = BY_BITS
    elif not visit.has_walls or steps.corners == CUT and not visit.pays & 1:
        visit.barred = BY_COSTS
    else:
        visit.barred = BY_PLANE if steps.corners == AVOID else BY_BITS
    if not visit.has_diagonals or visit.barred == BY_PLANE and not has_open_square(visit.tile.walls[0], 1):
        visit.barred = NO_DIAGONALS
    visit.is_usual = visit.pays == ENTERED and steps.lengths[0] == steps.lengths[1] == 1 and not visit.by_row
    if not visit.is_usual or visit.barred == BY_BITS:
        visit.make_pass = make_any_pass
    elif visit.barred == NO_DIAGONALS:
        visit.make_pass = make_straight_pass
    else:
        visit.make_pass = make_pass_by_plane if visit.barred == BY_PLANE else make_pass_by_costs
    visit.is_checked = visit.barred == BY_COSTS and not visit.has_walls and visit.pays != BY_STEP
    visit.turns_back = visit.is_checked or can_turn_back(steps)  # a check needs each pass to have all its own lines


cdef int visit_f64(Sweep *sweep, Tile *tile) except -1 nogil:
    cdef double *totals = totals_of(sweep, tile)
    cdef Py_ssize_t pitch = pitch_of(sweep)
    cdef int height = inside(sweep, tile, 1), width = inside(sweep, tile, 2), row, direction
    cdef Visit visit
    visit.sweep, visit.tile, visit.first = sweep, <F64Tile *> tile, index_in(sweep, tile.corner)
    if not tile.is_loaded:
        load_f64(sweep, <F64Tile *> tile, visit.first)
    read_rules(&visit)
    visit.work = F64_VISIT_WORK
    visit.changed[0] = visit.pending[UP] = visit.pending[DOWN] = tile.news[0]
    visit.changed[1] = visit.pending[LEFT] = visit.pending[RIGHT] = tile.news[1]
    tile.news[0] = tile.news[1] = 0
    for row in range(SIDE):
        visit.totals[0][row] = read_totals(sweep, totals + row * pitch, 1, width) if row < height else row_of(INFINITY)
    list_fetches(&visit, <const Tile *> likely_next(sweep.queue))
    read_planes(&visit)
    settle_f64(&visit)
    for row in range(lowest_bit(visit.changed[0]), min(highest_bit(visit.changed[0]) + 1, height)):
        write_totals(sweep, totals + row * pitch, 1, width, visit.totals[0][row])
    cdef uint32_t due = 0
    for direction in range(4):
        due |= (visit.changed[direction & 1] >> last_line(direction) & has_beside(sweep, tile, direction)) << direction
    due |= (due & (due >> 1 | due << 3) & 15) << 4 if visit.has_diagonals else 0  # the corners between those sides
    while due:
        direction, due = lowest_bit(due), due & due - 1
        if direction < 4:
            fetch_some(&visit)
            carry_f64_edge(&visit, direction)
        else:
            carry_f64_corner(&visit, direction)
    while visit.fetch_count:
        fetch_some(&visit)
    return visit.work
