# A tile of float64 totals, for any moves and costs.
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
# carried into the neighbouring tiles, which take those cells as their own changed lines.
#
# Whether a corner rule bars a diagonal step depends on the 2 x 2 block that it crosses, so that is one bit a block. A
# visit spells the bits out as barriers, 0 or infinity, for a maximum to apply. It also reads the costs afresh, which is
# about as quick as fetching a copy, and takes no memory.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memset

from core.bit_rows cimport open_bits
from core.grid cimport DOWN, LEFT, RIGHT, UP, Cell, col_change, moved, row_change
from simd.intrinsics cimport count_bits, highest_bit, lowest_bit, prefetch
from simd.rows cimport (
    Row, row_add, row_at_least, row_barred, row_below, row_from_left, row_from_right, row_least, row_load, row_max,
    row_min, row_of, row_store, row_times, transpose_rows,
)
from weighted.terrain cimport AVOID, BOTH, ENTERED, LEFT_BEHIND, TOUCH, Terrain, raw_cost, read_costs, step_cost
from weighted.tile_grid cimport AREA, SIDE, Tile, TileGrid, enlist, new_cells, tile_beside, wake


cdef extern from *:
    """
    static const double no_barriers[16 * 16 + 1] = {0};
    """
    const double no_barriers[]

cdef enum:
    RINGED = SIDE + 2  # the lines of a tile with the ring of cells round it
    ALL_LANES = 0xFFFF

    # Work, in about processor cycles
    WIDE_VISIT_WORK = 900
    TRANSPOSE_WORK = 120
    STRAIGHT_LINE_WORK = 10
    DIAGONAL_LINE_WORK = 20

# An axis is 0 for rows and 1 for columns, which is also `direction & 1` for the passes that cross them.
ctypedef struct WideCells:
    double totals[AREA]
    uint32_t walls[2][RINGED]  # line i - 1 of the tile, with lane j in bit j + 1
    uint32_t barred[2][SIDE + 1]  # bit j of item i: the block on lines i - 1 and i, and lanes j - 1 and j
    uint32_t changed[2]  # the lines that hold a total that has not been passed on
    bint has_walls  # whether `walls` has been read

# The steps from one line to the next. Where the first three are constants, their branches compile away.
ctypedef struct Steps:
    int pays
    bint has_diagonals
    bint is_unit  # only if `straight` is 1
    double straight, diagonal

ctypedef struct Barriers:  # of the diagonal steps into each cell of a line
    Row left, right

# A tile during its visit. Planes 1 are the transposes of planes 0.
ctypedef struct Visit:
    const Terrain *terrain
    const WideCells *cells
    double *totals[2]
    double *costs[2]
    double *barriers[2]  # as `barred`, and one more that is never used
    uint32_t pending[4]  # for each direction, the lines that it has yet to pass on
    uint32_t changed[2]
    bint turns_back  # whether a cell that a pass has lowered may lower the one that it faces in the line before
    int work


cdef inline WideCells *wide_cells(TileGrid *grid, Tile *tile, int32_t row, int32_t col) except NULL nogil:
    """A tile's cells, which are all unreached when it is first asked for."""
    cdef WideCells *cells = <WideCells *> tile.cells
    cdef int line
    if enlist(grid, tile, row, col):
        tile.cells = cells = <WideCells *> new_cells(grid, tile)
        for line in range(SIDE):
            row_store(cells.totals + SIDE * line, row_of(INFINITY))
        cells.changed[0] = cells.changed[1] = cells.has_walls = 0
    return cells


cdef inline int read_wide_walls(const Terrain *terrain, const Tile *tile) noexcept nogil:
    """Read the walls of a tile and its ring, where all that is off the grid is wall. Returns its open cells."""
    cdef WideCells *cells = <WideCells *> tile.cells
    cdef int64_t rows = terrain.grid.rows, cols = terrain.grid.cols, top = SIDE * <int64_t> tile.row - 1, at
    cdef int64_t skipped = tile.col == 0, left = SIDE * <int64_t> tile.col - 1 + skipped
    cdef int width = min(cols - left, RINGED - skipped), line, lane, count = 0
    cdef uint32_t is_open, any_wall = 0
    cdef uint32_t turned[24]
    for line in range(RINGED):
        is_open, at = 0, (top + line) * cols + left
        if 0 <= top + line < rows:
            is_open = open_bits(terrain.grid.walls + at, rows * cols - at) & (1U << width) - 1
            if terrain.has_infinite:
                for lane in range(width):
                    is_open &= ~(<uint32_t> (raw_cost(terrain, at + lane) == INFINITY) << lane)
        cells.walls[0][line] = ~(is_open << skipped) & (1U << RINGED) - 1
        any_wall |= cells.walls[0][line]
    memset(turned, 0, sizeof(turned))
    for line in range(RINGED if any_wall else 0):
        for lane in range(24):  # a whole number of vectors
            turned[lane] |= (cells.walls[0][line] >> lane & 1) << line
    for line in range(RINGED):
        cells.walls[1][line] = turned[line]
    for line in range(SIDE):
        count += count_bits(~lanes_of_line(cells, 0, line) & ALL_LANES)
    find_barred_blocks(cells.walls[0], terrain.corners, cells.barred[0])
    find_barred_blocks(cells.walls[1], terrain.corners, cells.barred[1])
    cells.has_walls = True
    return count


cdef inline uint32_t lanes_of_line(const WideCells *cells, int axis, int line) noexcept nogil:
    """The walls of a line from -1 to 16."""
    return cells.walls[axis][line + 1] >> 1 & ALL_LANES


cdef inline void find_barred_blocks(const uint32_t *walls, int corners, uint32_t *barred) noexcept nogil:
    cdef uint32_t one, other
    cdef int line
    for line in range(SIDE + 1):
        one, other = walls[line], walls[line + 1]
        barred[line] = (
            (one | other | (one | other) >> 1) & -<uint32_t> (corners == AVOID)
            | (one & other >> 1 | one >> 1 & other) & -<uint32_t> (corners == TOUCH)
        )


cdef inline Row row_costs(const Terrain *terrain, Py_ssize_t first, uint32_t walls) noexcept nogil:
    """The costs of 16 consecutive cells, which begin on the grid, and infinity on `walls`."""
    cdef double costs[SIDE]
    cdef Py_ssize_t remaining = terrain.grid.rows * terrain.grid.cols - first
    if not terrain.cost_size:
        return row_barred(row_of(1), walls)
    if remaining < SIDE:
        row_store(costs, row_of(0))
        read_costs(terrain, first, remaining, costs)
    elif terrain.cost_size == 8:
        return row_barred(row_at_least(row_load(<const double *> terrain.costs + first), terrain.least), walls)
    else:
        read_costs(terrain, first, SIDE, costs)
    return row_barred(row_at_least(row_load(costs), terrain.least), walls)


cdef inline Row diagonal_steps(Row totals, Barriers barriers) noexcept nogil:
    """The lower of each lane's two neighbours, where the step from it is not barred."""
    return row_min(row_max(row_from_left(totals), barriers.left), row_max(row_from_right(totals), barriers.right))


cdef inline Row tentative_totals(
    Steps steps, Row totals, Row known, const double *costs, const double *next_costs, Barriers barriers,
    uint32_t next_walls,
) noexcept nogil:
    """The `known` totals of the next line, lowered by the steps from this one."""
    cdef Row paid = row_load(next_costs if steps.pays == ENTERED else costs), straight, left, right
    if steps.pays == BOTH:
        straight = row_add(totals, row_times(row_add(paid, row_load(next_costs)), steps.straight / 2))
    else:
        straight = row_add(totals, paid if steps.is_unit else row_times(paid, steps.straight))
    if steps.pays == LEFT_BEHIND:
        if steps.has_diagonals:
            straight = row_min(straight, diagonal_steps(row_add(totals, row_times(paid, steps.diagonal)), barriers))
        return row_min(known, row_barred(straight, next_walls))
    known = row_min(known, straight)
    if not steps.has_diagonals:
        return known
    if steps.pays == ENTERED:
        return row_min(known, row_add(diagonal_steps(totals, barriers), row_times(paid, steps.diagonal)))
    left = row_times(row_add(row_from_left(paid), row_load(next_costs)), steps.diagonal / 2)
    right = row_times(row_add(row_from_right(paid), row_load(next_costs)), steps.diagonal / 2)
    known = row_min(known, row_max(row_add(row_from_left(totals), left), barriers.left))
    return row_min(known, row_max(row_add(row_from_right(totals), right), barriers.right))


cdef inline uint32_t make_pass(Visit *visit, int direction, Steps steps) noexcept nogil:
    """Pass on the lines that are pending in one direction. Returns the lanes in which a total fell."""
    cdef int axis = direction & 1, step = (direction & 2) - 1, last = SIDE - 1 if direction & 2 else 0
    cdef uint32_t pending = visit.pending[direction] & ~(1U << last), lanes = 0, lines = 0, fell
    visit.pending[direction] = 0
    if not pending:
        return 0
    cdef int first = lowest_bit(pending) if step > 0 else highest_bit(pending), line = first
    cdef int last_pending = highest_bit(pending) if step > 0 else lowest_bit(pending)
    cdef Py_ssize_t at = SIDE * first, stride = SIDE * step
    cdef double *totals = visit.totals[axis]
    cdef const double *costs = visit.costs[axis]
    cdef const double *barriers = visit.barriers[axis] + SIDE * (step < 0)
    cdef const uint32_t *walls = visit.cells.walls[axis]
    cdef Row front = row_load(totals + at), known
    steps.straight = visit.terrain.lengths[axis]
    while line != last:
        line, at = line + step, at + stride
        known = row_load(totals + at)
        front = tentative_totals(
            steps, front, known, costs + at - stride, costs + at,
            Barriers(row_load(barriers + at), row_load(barriers + at + 1)), walls[line + 1] >> 1,
        )
        fell = row_below(front, known)
        row_store(totals + at, front)
        lanes |= fell
        lines |= <uint32_t> (fell != 0) << line
        if not fell | <uint32_t> ((line - last_pending) * step <= 0):
            break
    visit.work += (line - first) * step * (DIAGONAL_LINE_WORK if steps.has_diagonals else STRAIGHT_LINE_WORK)
    visit.pending[direction ^ 2] |= lines if visit.turns_back else 0
    visit.pending[direction ^ 1] |= lanes
    visit.pending[direction ^ 3] |= lanes
    visit.changed[axis] |= lines
    visit.changed[1 - axis] |= lanes
    return lanes


cdef inline bint can_turn_back(const Terrain *terrain) noexcept nogil:
    """Whether a diagonal step, and then a straight one back, can beat the one straight step to the same cell."""
    if terrain.directions == 4:
        return False
    if terrain.pays == LEFT_BEHIND:
        return terrain.lengths[4] < max(terrain.lengths[0], terrain.lengths[1])
    return terrain.pays == BOTH or terrain.lengths[0] != terrain.lengths[1]


cdef inline void settle(Visit *visit, int pays, bint has_diagonals, bint is_unit) noexcept nogil:
    """Make passes until none is pending. The planes of totals then agree."""
    cdef int axis = count_bits(visit.changed[1]) < count_bits(visit.changed[0]), direction
    cdef Steps steps = Steps(pays, has_diagonals, is_unit, 1, visit.terrain.lengths[4])
    cdef bint fell = axis == 0  # the turned plane is yet to be made
    if axis:
        transpose_rows(visit.totals[0], visit.totals[1])
    while fell | visit.pending[UP] | visit.pending[LEFT] | visit.pending[DOWN] | visit.pending[RIGHT]:
        direction = axis if visit.pending[axis] >> (SIDE - 1) > (visit.pending[axis] & 1) else axis + 2
        while visit.pending[axis] | visit.pending[axis + 2]:
            fell |= make_pass(visit, direction, steps) != 0
            direction ^= 2
        if fell:
            transpose_rows(visit.totals[axis], visit.totals[1 - axis])
            visit.work += TRANSPOSE_WORK
        axis, fell = 1 - axis, False


cdef inline int carry_edge(TileGrid *grid, Tile *tile, const Visit *visit, int side) except -1 nogil:
    """Take the steps from one edge of a settled tile into the tile on that side."""
    cdef const Terrain *terrain = grid.terrain
    cdef int axis = side & 1, line = SIDE - 1 if side & 2 else 0, outside = SIDE if side & 2 else -1, lane
    cdef uint32_t walls = lanes_of_line(visit.cells, axis, outside), fell
    if not visit.changed[axis] >> line & 1 or walls == ALL_LANES:
        return 0
    cdef int64_t cols = terrain.grid.cols, top = SIDE * <int64_t> tile.row, left = SIDE * <int64_t> tile.col
    cdef int64_t first = top * cols + left + (outside if axis else outside * cols)
    cdef Tile *neighbour = tile_beside(grid, tile, side)
    cdef WideCells *cells = <WideCells *> neighbour.cells
    cdef int facing = SIDE - 1 - line, begin = facing if axis else SIDE * facing, stride = SIDE if axis else 1
    cdef double costs[SIDE]
    cdef double totals[SIDE]
    cdef uint32_t barred = visit.cells.barred[axis][max(line, outside)]
    cdef Row known = row_of(INFINITY)
    if axis:
        row_store(costs, row_of(1))
        for lane in range(min(terrain.grid.rows - top, <int64_t> SIDE) if terrain.cost_size else 0):
            costs[lane] = raw_cost(terrain, first + lane * cols)
    if cells != NULL:
        for lane in range(SIDE):
            totals[lane] = cells.totals[begin + stride * lane]
        known = row_load(totals)
    if axis:
        row_store(costs, row_barred(row_at_least(row_load(costs), terrain.least), walls))
    else:
        row_store(costs, row_costs(terrain, first, walls))
    cdef Row reached = tentative_totals(
        Steps(terrain.pays, terrain.directions == 8, False, terrain.lengths[axis], terrain.lengths[4]),
        row_load(visit.totals[axis] + SIDE * line),
        known,
        visit.costs[axis] + SIDE * line,
        costs,
        Barriers(row_barred(row_of(0), barred), row_barred(row_of(0), barred >> 1)),
        walls,
    )
    fell = row_below(reached, known)
    if not fell:
        return 0
    cells = wide_cells(grid, neighbour, tile.row + row_change(side), tile.col + col_change(side))
    row_store(totals, reached)
    for lane in range(SIDE):
        cells.totals[begin + stride * lane] = totals[lane]
    cells.changed[axis] |= 1U << facing
    cells.changed[1 - axis] |= fell
    return wake(grid, neighbour, row_least(row_barred(reached, ~fell)), row_change(side), col_change(side))


cdef inline int carry_corner(TileGrid *grid, Tile *tile, const Visit *visit, int direction) except -1 nogil:
    """Take the one step from a corner of a settled tile into the tile that touches it there."""
    cdef int row = (SIDE - 1) * (row_change(direction) > 0), col = (SIDE - 1) * (col_change(direction) > 0)
    cdef double total = visit.totals[0][SIDE * row + col]
    if not visit.changed[0] >> row & visit.changed[1] >> col & 1 or total == INFINITY:
        return 0
    cdef Cell corner = Cell(SIDE * tile.row + row, SIDE * tile.col + col)
    total += step_cost(grid.terrain, corner, direction)
    if total < INFINITY:
        lower_wide(grid, tile_beside(grid, tile, direction), moved(corner, direction), total)
    return 0


cdef inline int lower_wide(TileGrid *grid, Tile *tile, Cell cell, double total) except -1 nogil:
    """Give one cell of a tile this total, if it is lower."""
    cdef WideCells *cells = wide_cells(grid, tile, cell.row >> 4, cell.col >> 4)
    cdef int row = cell.row & 15, col = cell.col & 15
    if total >= cells.totals[SIDE * row + col]:
        return 0
    cells.totals[SIDE * row + col] = total
    cells.changed[0] |= 1U << row
    cells.changed[1] |= 1U << col
    return wake(grid, tile, total, 0, 0)


cdef inline void prefetch_wide(const Terrain *terrain, const Tile *tile) noexcept nogil:
    """Start to fetch what a visit reads."""
    cdef int64_t top = SIDE * <int64_t> tile.row, at = top * terrain.grid.cols + SIDE * <int64_t> tile.col
    cdef size_t costs
    cdef int line
    for line in range(min(terrain.grid.rows - top, <int64_t> SIDE)):
        costs = <size_t> terrain.costs + at * terrain.cost_size
        prefetch(terrain.grid.walls + at)
        prefetch(<const void *> (costs - terrain.cost_size))
        prefetch(<const void *> (costs + SIDE // 2 * terrain.cost_size))
        prefetch(<const void *> (costs + SIDE * terrain.cost_size))
        prefetch(<const double *> tile.cells + SIDE * line)
        prefetch(<const double *> tile.cells + SIDE * line + SIDE // 2)
        at += terrain.grid.cols


cdef inline void spell_ground(Visit *visit, const Tile *tile) noexcept nogil:
    """Fill the planes of costs and barriers."""
    cdef const Terrain *terrain = visit.terrain
    cdef int64_t top = SIDE * <int64_t> tile.row, first = top * terrain.grid.cols + SIDE * <int64_t> tile.col
    cdef uint32_t walls, any_barred = 0
    cdef int line
    for line in range(SIDE):
        walls, any_barred = lanes_of_line(visit.cells, 0, line), any_barred | visit.cells.barred[0][line]
        if top + line < terrain.grid.rows:
            row_store(visit.costs[0] + SIDE * line, row_costs(terrain, first + line * terrain.grid.cols, walls))
        else:
            row_store(visit.costs[0] + SIDE * line, row_of(INFINITY))
    transpose_rows(visit.costs[0], visit.costs[1])
    if terrain.directions == 4 or not any_barred:
        visit.barriers[0] = visit.barriers[1] = <double *> no_barriers
        return
    for line in range(SIDE):
        row_store(visit.barriers[0] + SIDE * line, row_barred(row_of(0), visit.cells.barred[0][line]))
    transpose_rows(visit.barriers[0], visit.barriers[1])


cdef inline int visit_wide(TileGrid *grid, Tile *tile) except -1 nogil:
    """Settle a tile whose walls have been read, and carry its edges on. Returns the work done."""
    cdef const Terrain *terrain = grid.terrain
    cdef WideCells *cells = <WideCells *> tile.cells
    cdef bint is_unit = terrain.lengths[0] == terrain.lengths[1] == 1
    cdef Row planes[5][SIDE]
    cdef Visit visit
    cdef int direction
    visit.terrain, visit.cells, visit.turns_back, visit.work = terrain, cells, can_turn_back(terrain), WIDE_VISIT_WORK
    visit.barriers[0], visit.barriers[1] = <double *> planes[0], <double *> planes[1]
    visit.costs[0], visit.costs[1] = <double *> planes[2], <double *> planes[3]
    visit.totals[0], visit.totals[1] = cells.totals, <double *> planes[4]
    spell_ground(&visit, tile)
    visit.changed[0] = visit.pending[UP] = visit.pending[DOWN] = cells.changed[0]
    visit.changed[1] = visit.pending[LEFT] = visit.pending[RIGHT] = cells.changed[1]
    cells.changed[0] = cells.changed[1] = 0
    if terrain.directions == 4:
        settle(&visit, terrain.pays, False, False)
    elif terrain.pays == ENTERED and is_unit:
        settle(&visit, ENTERED, True, True)
    elif terrain.pays == LEFT_BEHIND and is_unit:
        settle(&visit, LEFT_BEHIND, True, True)
    else:
        settle(&visit, terrain.pays, True, False)
    for direction in range(4):
        carry_edge(grid, tile, &visit, direction)
    for direction in range(4, terrain.directions):
        carry_corner(grid, tile, &visit, direction)
    return visit.work
