# The inner loop for a volume under any lengths and cell costs: Dijkstra's search, with rows of cells for its nodes.
#
# To expand a row is to carry its totals along it both ways, and then offer them to the 4 or 8 rows round it: straight,
# and for diagonal steps also shifted by a lane. A row that this lowers waits under the lowest of its new totals.
#
#       . . . . . .       A brick, which is this loop's tile, is 8 x 8 rows of 14 cells. It is worked on in a copy, with
#       . o o o o .       a rim of one cell, until none of its rows waits. What fell is then copied back to
#       . o o o o .       `sweep.field`, and a cell of the rim that fell makes its own row wait in its own brick.
#       . . . . . .

cdef enum:
    OWN = SIDE - 2  # the cells of a row that are not in the rim
    EDGE = 8  # a brick's layers, and its rows in each
    ROWS = EDGE * EDGE
    RIMMED = EDGE + 2
    NOT_WAITING = 0x7FFFFFFF

    # Work, in about processor cycles
    ROW_WORK = 180
    LOAD_WORK = 60
    BRICK_WORK = 600
    BRICK_CELL_WORK = 300  # what an open cell earns

ctypedef struct Brick:
    Tile tile
    int32_t keys[ROWS]  # the leading bits of each waiting row's lowest new total, and below them its number

ctypedef struct Line:  # a row of the copy
    Row totals
    Row costs

ctypedef struct LineState:
    uint16_t walls, fallen  # a bit a lane
    bint is_loaded

ctypedef struct BrickVisit:
    Sweep *sweep
    Voxel corner  # of the rim
    int32_t *keys
    double own_share  # how much of a step's cost is that of the cell that it leaves
    double lengths[3][3][3]
    int64_t work
    LineState states[RIMMED][RIMMED]
    Line lines[RIMMED][RIMMED]


cdef inline int grid_direction(const Sweep *sweep, int direction) noexcept nogil:
    """From the sweep's order of axes to the grid's."""
    cdef int change[3]
    cdef int axis
    for axis in range(3):
        change[sweep.axes[axis]] = CHANGES[direction][axis]
    return direction_to(change[0], change[1], change[2])


cdef inline int32_t order_of(double total) noexcept nogil:
    return <int32_t> (key_of(total) >> 32) & -ROWS


cdef void start_brick(Sweep *sweep, Tile *tile) noexcept nogil:
    cdef int number
    for number in range(ROWS):
        (<Brick *> tile).keys[number] = NOT_WAITING


cdef int enqueue_row(Sweep *sweep, Voxel cell, double total) except -1 nogil:
    """No new total of the row may be below `total`, or its brick could be dropped with the goal's route in it."""
    cdef Brick *brick = <Brick *> tile_of(sweep, cell)
    cdef int number = EDGE * (cell.layer & EDGE - 1) + (cell.row & EDGE - 1)
    brick.keys[number] = min(brick.keys[number], order_of(total) | number)
    enqueue_tile(sweep, &brick.tile, total, NOWHERE)
    return 0


cdef int lower_brick(Sweep *sweep, Voxel cell, double total) except -1 nogil:
    if total < min(total_f64(sweep, cell), sweep.beyond):
        sweep.field[index_in(sweep, cell)] = total
        enqueue_row(sweep, cell, total)
    return 0


# Between the field and the copy

cdef void load_line(BrickVisit *visit, int layer, int row) noexcept nogil:
    """What lies outside the volume is wall."""
    cdef const Sweep *sweep = visit.sweep
    cdef const int32_t *sides = &sweep.store.sides[0]
    cdef Voxel cell = Voxel(visit.corner.layer + layer, visit.corner.row + row, visit.corner.col)
    cdef Line *line = &visit.lines[layer][row]
    if not (0 <= cell.layer < sides[0] and 0 <= cell.row < sides[1]):
        visit.states[layer][row] = LineState(ALL_LANES, 0, True)
        return
    cdef Py_ssize_t stride = sweep.strides[2], first = index_in(sweep, cell)
    cdef int skipped = cell.col < 0, count = min(<int64_t> sides[2] - cell.col, <int64_t> SIDE) - skipped
    cdef Row totals = read_totals(sweep, sweep.field + first + skipped * stride, stride, count)
    line.totals = row_from_left(totals) if skipped else totals
    line.costs = row_min(cost_line(sweep, &sweep.steps.costs[0], first, stride), row_of(sweep.steps.most))
    cdef uint16_t walls = wall_line(sweep, first + skipped * stride, stride, count) << skipped | skipped
    visit.states[layer][row] = LineState(walls, 0, True)
    visit.work += LOAD_WORK


cdef int store_line(BrickVisit *visit, int layer, int row) except -1 nogil:
    cdef Sweep *sweep = visit.sweep
    cdef const double *totals = <const double *> &visit.lines[layer][row].totals
    cdef uint32_t fallen = visit.states[layer][row].fallen, inner = fallen & 0x7FFE
    cdef Voxel cell = Voxel(visit.corner.layer + layer, visit.corner.row + row, visit.corner.col)
    cdef Py_ssize_t first = index_in(sweep, cell), stride = sweep.strides[2]
    cdef int lane
    if stride == 1 and 0 <= cell.col <= sweep.store.sides[2] - SIDE:
        row_store(sweep.field + first, packed(sweep, row_load(totals)))
    else:
        for lane in range(lowest_bit(fallen), highest_bit(fallen) + 1):
            sweep.field[first + lane * stride] = totals[lane] if totals[lane] < sweep.beyond else -1
    if fallen & 1:
        enqueue_row(sweep, cell, totals[0])
    if fallen >> SIDE - 1:
        enqueue_row(sweep, Voxel(cell.layer, cell.row, cell.col + SIDE - 1), totals[SIDE - 1])
    if inner and not (0 < layer <= EDGE and 0 < row <= EDGE):
        cell.col += 1
        enqueue_row(sweep, cell, row_least(row_barred(row_load(totals), ~inner)))
    return 0


# Within the copy

cdef inline Row through(Row totals, Row own_costs, Row entered, double length) noexcept nogil:
    return row_add(totals, row_times(row_add(own_costs, entered), length))


cdef inline Row along(BrickVisit *visit, int layer, int row, Row own_costs) noexcept nogil:
    """Carry a row's totals along it, and return them."""
    cdef Line *line = &visit.lines[layer][row]
    cdef double length = visit.lengths[1][1][0]
    cdef Row totals = line.totals
    cdef Row entered = row_barred(row_times(line.costs, 1 - visit.own_share), visit.states[layer][row].walls)
    cdef Row rightwards = row_times(row_add(row_from_left(own_costs), entered), length)
    cdef Row leftwards = row_times(row_add(row_from_right(own_costs), entered), length)
    if not row_below(
        row_min(row_add(row_from_left(totals), rightwards), row_add(row_from_right(totals), leftwards)), totals
    ):
        return totals
    cdef double right[SIDE]
    cdef double left[SIDE]
    cdef const double *known = <const double *> &line.totals
    cdef double from_left = known[0], from_right = known[SIDE - 1]
    cdef int lane
    row_store(right, rightwards)
    row_store(left, leftwards)
    for lane in range(SIDE):
        right[lane] = from_left = min(from_left + right[lane], known[lane])
        left[SIDE - 1 - lane] = from_right = min(from_right + left[SIDE - 1 - lane], known[SIDE - 1 - lane])
    cdef Row carried = row_min(row_load(right), row_load(left))
    visit.states[layer][row].fallen |= row_below(carried, totals)
    row_store(<double *> &line.totals, carried)
    return carried


cdef inline void relax_line(BrickVisit *visit, int layer, int row, Row offers) noexcept nogil:
    cdef double *totals = <double *> &visit.lines[layer][row].totals
    cdef Row known = row_load(totals)
    cdef uint32_t fallen = row_below(offers, known)
    cdef int number = EDGE * (layer - 1) + row - 1
    if fallen:
        row_store(totals, row_min(known, offers))
        visit.states[layer][row].fallen |= fallen
        if 0 < layer <= EDGE and 0 < row <= EDGE:
            visit.keys[number] = min(
                visit.keys[number], order_of(min(totals[lowest_bit(fallen)], totals[highest_bit(fallen)])) | number
            )


cdef void expand(BrickVisit *visit, int layer, int row) noexcept nogil:
    cdef bint diagonal = has_diagonals(visit.sweep.steps), avoids_corners = visit.sweep.steps.corners == AVOID
    cdef int down, across, near
    cdef uint32_t walls
    cdef Row entered, offers, one, other
    cdef const double *lengths
    for down in range(-1, 2):
        for across in range(-1, 2):
            if not visit.states[layer + down][row + across].is_loaded:
                load_line(visit, layer + down, row + across)
    cdef Row costs = row_times(visit.lines[layer][row].costs, visit.own_share), totals = along(visit, layer, row, costs)
    cdef Line from_left = Line(row_from_left(totals), row_from_left(costs))
    cdef Line from_right = Line(row_from_right(totals), row_from_right(costs))
    for near in range(8 if diagonal else 4):
        down, across = CHANGES[near][1], CHANGES[near][2]
        walls = visit.states[layer + down][row + across].walls
        if walls == ALL_LANES:
            continue
        lengths = visit.lengths[1 + down][1 + across]
        entered = row_times(visit.lines[layer + down][row + across].costs, 1 - visit.own_share)
        offers = through(totals, costs, entered, lengths[1])
        if diagonal:
            one = through(from_left.totals, from_left.costs, entered, lengths[2])
            other = through(from_right.totals, from_right.costs, entered, lengths[0])
            if avoids_corners:  # a step needs all four rows open, in the lane it leaves and the one it enters
                walls |= visit.states[layer][row].walls
                walls |= visit.states[layer + down][row].walls | visit.states[layer][row + across].walls
                if walls:
                    one, other = row_barred(one, walls << 1), row_barred(other, walls >> 1)
            offers = row_min(offers, row_min(one, other))
        relax_line(visit, layer + down, row + across, row_barred(offers, walls) if walls else offers)


cdef int visit_brick(Sweep *sweep, Tile *tile) except -1 nogil:
    cdef const Steps *steps = sweep.steps
    cdef BrickVisit visit
    cdef int layer, row, number, open_cells = 0
    cdef int32_t key = 0
    visit.sweep, visit.keys, visit.work = sweep, (<Brick *> tile).keys, BRICK_WORK
    visit.corner = Voxel(tile.corner.layer - 1, tile.corner.row - 1, tile.corner.col - 1)
    visit.own_share = 0.5 if steps.pays == BOTH else steps.pays == LEFT_BEHIND
    for number in range(27):
        (<double *> visit.lengths)[number] = steps.lengths[grid_direction(sweep, DIRECTION_TO[number])]
    memset(visit.states, 0, sizeof(visit.states))
    if not tile.is_loaded:  # most rows will be needed, and loads in a row overlap
        tile.is_loaded = True
        for layer in range(RIMMED):
            for row in range(RIMMED):
                load_line(&visit, layer, row)
                open_cells += SIDE - count_bits(visit.states[layer][row].walls)
        earn(sweep, BRICK_CELL_WORK * ROWS // (RIMMED * RIMMED) * open_cells)
    while visit.work <= sweep.budget:
        key = NOT_WAITING
        for number in range(ROWS):
            key = min(key, visit.keys[number])
        if key == NOT_WAITING:
            break
        number = key & ROWS - 1
        visit.keys[number] = NOT_WAITING
        expand(&visit, 1 + number // EDGE, 1 + number % EDGE)
        visit.work += ROW_WORK
    for layer in range(RIMMED):
        for row in range(RIMMED):
            if visit.states[layer][row].fallen:
                store_line(&visit, layer, row)
    return <int> min(visit.work, <int64_t> INT32_MAX)
