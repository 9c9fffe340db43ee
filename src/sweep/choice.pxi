# Which inner loop takes a `Steps`, and how its tiles lie on the grid.

cdef enum:
    NO_LOOP, UNIT_LOOP, U16_LOOP, U16_BRICKS, F64_LOOP, F64_BRICKS

cdef enum:
    LEAST_SIDE = 6  # of a grid's rows and columns, for tiles to be worth their while
    SMALL_GRID = 1 << 16  # cells, which may fill their tiles as badly as they like

cdef double MOST_PADDING = 1.6  # the tiles' cells over the grid's
cdef double MOST_TOTAL = 1e290  # so that no sum overflows


cdef inline bint is_whole(double number) noexcept:
    return floor(number) == number


cdef inline double dearest_step(const Steps *steps) noexcept:
    return max(steps.most * steps.longest, steps.dearest_link)


cdef inline bint pays_for_cell_left(const Steps *steps) noexcept:
    return steps.pays == LEFT_BEHIND and has_cell_costs(steps)


cdef int u16_loop_for(const Steps *steps) noexcept:
    """Every step must cost a small whole number, from costs of one byte."""
    cdef bint is_unit = not has_diagonals(steps) and steps.shortest == steps.longest == 1
    cdef bint may_be_bytes = not steps.by_direction and is_whole(steps.least) and steps.most < 256
    cdef const Costs *costs
    cdef Py_ssize_t i
    if steps.row_lengths != NULL or dearest_step(steps) > MOST_STEP or steps.longest > MOST_STEP:
        return NO_LOOP
    if steps.layers > 1 and (not is_unit or steps.by_direction or pays_for_cell_left(steps) and not is_regular(steps)):
        return NO_LOOP
    for i in range(DIRECTIONS):
        costs = &steps.costs[i]
        if steps.directions >> i & 1:
            if costs.kind >= FLOATS and not may_be_bytes or costs.kind != NUMBER and steps.pays == BOTH:
                return NO_LOOP
            if not is_whole(steps.lengths[i]) or not is_whole(costs.number):
                return NO_LOOP
            is_unit &= costs.kind == NUMBER and costs.number == 1
    for i in range(steps.link_count):
        if not is_whole(steps.links[i].cost):
            return NO_LOOP
    return U16_BRICKS if steps.layers > 1 else UNIT_LOOP if is_unit else U16_LOOP


cdef int f64_loop_for(const Steps *steps) noexcept:
    if highest_total(steps) > MOST_TOTAL:
        return NO_LOOP
    if steps.layers == 1:
        return F64_LOOP
    if steps.by_direction or steps.row_lengths != NULL or has_diagonals(steps) and steps.corners == TOUCH:
        return NO_LOOP
    return F64_BRICKS


cdef int loop_for(const Steps *steps, bint u16) noexcept:
    if steps.turn_cost or steps.layers == 1 and steps.directions & ~<uint32_t> IN_PLANE:
        return NO_LOOP
    return u16_loop_for(steps) if u16 else f64_loop_for(steps)


cdef inline int depth_for(Py_ssize_t layers) noexcept:
    """The planes of a u16 brick: as many as can be, with few left over."""
    return (layers - 1) // ((layers - 1) // SIDE + 1) + 1


cdef Loop loop_of(int number, const Steps *steps, int layers, bint in_place) noexcept:
    cdef Voxel flat = Voxel(1, SIDE, SIDE)
    cdef size_t size
    if number == F64_BRICKS:
        return Loop(Voxel(EDGE, EDGE, OWN), sizeof(Brick), start_brick, visit_brick, lower_brick, total_f64)
    if number == F64_LOOP:
        size = sizeof(F64Tile) - in_place * AREA * sizeof(double)
        return Loop(flat, size, start_f64, visit_f64, lower_f64, total_f64)
    if number == U16_BRICKS:
        flat.layer = depth_for(layers)
        size = sizeof(Tile) + flat.layer * (PLANE * sizeof(uint16_t) + has_cell_costs(steps) * sizeof(PlaneCosts))
        return Loop(flat, size, NULL, visit_u16_brick, lower_u16_brick, total_u16)
    if number == U16_LOOP:
        return Loop(flat, sizeof(U16Tile), start_u16_with_costs, visit_u16, lower_u16, total_in_maze)
    return Loop(flat, sizeof(U16Tile), start_u16, visit_unit, lower_u16, total_in_maze)


cdef bint choose_axes(const Steps *steps, int loop, int *axes) noexcept:
    """Lay the tiles of a volume across its thin axis, if it has one. Returns whether the grid fills them well enough.

    Lanes that are not side by side in memory take about twice as long to read and write.
    """
    cdef Py_ssize_t[3] sides = [steps.layers, steps.rows, steps.cols]
    cdef double[3] slowness = [1, 1.1, 2]
    cdef double best = INFINITY, padded
    cdef Py_ssize_t rows, cols
    cdef int thin
    axes[0], axes[1], axes[2] = 0, 1, 2
    for thin in range(3 if steps.layers > 1 and is_regular(steps) else 1):
        rows, cols = sides[thin == 0], sides[1 + (thin < 2)]
        padded = <double> sides[thin] * (rows + 15 & ~15) * (cols + 15 & ~15)
        if loop == F64_BRICKS:
            rows, padded = cols, steps.size
        if min(rows, cols) >= LEAST_SIDE and padded <= max(MOST_PADDING * steps.size, <double> SMALL_GRID):
            if padded * slowness[thin] < best:
                best, axes[0], axes[1], axes[2] = padded * slowness[thin], thin, thin == 0, 1 + (thin < 2)
    return best < INFINITY


cdef Heuristic heuristic_for(const Sweep *sweep) noexcept:
    """Of open terrain at the least cost."""
    cdef const Steps *steps = sweep.steps
    cdef double[3] lengths = [steps.lengths[BACKWARD], steps.lengths[UP], steps.lengths[LEFT]]
    cdef double layer = lengths[sweep.axes[0]], row = lengths[sweep.axes[1]], col = lengths[sweep.axes[2]]
    cdef double diagonal = steps.lengths[5], least = steps.least
    if not is_regular(steps) or sweep.loop.extents.col != SIDE:
        return Heuristic(0, 0, 0, 0)
    if steps.row_lengths != NULL:
        row = col = diagonal = steps.shortest
    if not has_diagonals(steps):
        return Heuristic(least * layer, least * row, least * col, 0)
    row, col = min(row, diagonal), min(col, diagonal)  # short diagonals may beat straight steps, by zigzagging
    return Heuristic(0, least * row, least * col, least * max(row + col - diagonal, 0))
