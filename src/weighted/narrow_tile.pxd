# A tile of 16-bit totals, for straight steps and costs of one byte. A row is one register.
#
# A sweep carries totals down and up every column at once, as a min-plus scan: row[i] = min(row[i], row[i - 1] +
# cost[i]). A transpose turns it sideways. The sweeps alternate until one has nothing to do, as in the fast sweeping
# method (Zhao, 2005), so the work follows the turns that routes take, and not the cells.
#
#     totals above    5 6 7         costs    1 9 1        after the sweep down    6 15  8       and across    6 15  8
#                                            1 1 1                                7 16  9                     7  8  9
#
# Addition stops at FAR, which is also the cost of a wall, so a wall stays at FAR and passes nothing on.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memcpy, memset

from core.grid cimport DOWN, LEFT, RIGHT, UP, col_change, row_change
from simd.intrinsics cimport (
    Lanes, lanes_add, lanes_any, lanes_equal, lanes_excess, lanes_least, lanes_load, lanes_max, lanes_min, lanes_of,
    lanes_or, lanes_store, lanes_widen, prefetch, transpose_16x16,
)
from weighted.terrain cimport Terrain
from weighted.tile_grid cimport AREA, SIDE, Tile, TileGrid, enlist, new_cells, tile_beside, wake


cdef enum:
    FAR = 0xFFFF
    LAST_ROW = AREA - SIDE

    # Work, in about processor cycles
    NARROW_SWEEP_WORK = 80
    NARROW_VISIT_WORK = 300

ctypedef struct Plane:
    uint16_t values[AREA]
    uint16_t sides[2 * SIDE]  # the first and the last column of `values`

ctypedef struct NarrowCells:
    Plane totals
    uint16_t costs[AREA]
    uint16_t turned_costs[AREA]

ctypedef struct Inflow:  # from one side of a tile
    Lanes edge  # the values just outside
    const uint16_t *costs  # of entering each cell from that side, transposed if it is the left or the right


cdef inline void clear_plane(Plane *plane) noexcept nogil:
    cdef int row
    for row in range(SIDE + 2):
        lanes_store(<uint16_t *> plane + SIDE * row, lanes_of(FAR))


cdef inline Lanes edge_of(const Plane *plane, int side) noexcept nogil:
    if side & 1:
        return lanes_load(plane.sides + SIDE * (side >> 1))
    return lanes_load(plane.values + LAST_ROW * (side >> 1))


cdef inline Lanes costs_or_far(const uint8_t *walls, Lanes costs) noexcept nogil:
    cdef Lanes is_open = lanes_equal(lanes_widen(walls), lanes_of(0))
    return lanes_max(costs, lanes_excess(lanes_of(FAR), is_open))


cdef inline int load_narrow(TileGrid *grid, Tile *tile) except -1 nogil:
    """Give a tile its cells, all unreached. Returns how many are open."""
    cdef const Terrain *terrain = grid.terrain
    cdef int64_t cols = terrain.grid.cols, top = SIDE * <int64_t> tile.row, left = SIDE * <int64_t> tile.col
    cdef int64_t height = min(terrain.grid.rows - top, <int64_t> SIDE), width = min(cols - left, <int64_t> SIDE)
    cdef const uint8_t *walls = terrain.grid.walls + top * cols + left
    cdef const uint8_t *costs = <const uint8_t *> terrain.costs + top * cols + left if terrain.cost_size else walls
    cdef uint8_t padded_walls[AREA]
    cdef uint8_t padded_costs[AREA]
    cdef NarrowCells *cells = <NarrowCells *> new_cells(grid, tile)
    cdef uint16_t wall_count = 0
    cdef int row
    if height < SIDE or width < SIDE:
        memset(padded_walls, 1, AREA)
        memset(padded_costs, 1, AREA)
        for row in range(height):
            memcpy(padded_walls + SIDE * row, walls + cols * row, width)
            memcpy(padded_costs + SIDE * row, costs + cols * row, width)
        walls, costs, cols = padded_walls, padded_costs, SIDE
    for row in range(SIDE):
        lanes_store(
            cells.costs + SIDE * row,
            costs_or_far(walls + cols * row, lanes_max(lanes_widen(costs + cols * row), lanes_of(1))),
        )
    clear_plane(&cells.totals)
    transpose_16x16(cells.costs, cells.turned_costs)
    for row in range(AREA):
        wall_count += cells.costs[row] >> 15
    tile.cells = cells
    return AREA - wall_count


cdef inline void prefetch_narrow(const Terrain *terrain, const Tile *tile) noexcept nogil:
    cdef int64_t top = SIDE * <int64_t> tile.row, at = top * terrain.grid.cols + SIDE * <int64_t> tile.col
    for _ in range(min(terrain.grid.rows - top, <int64_t> SIDE)):
        prefetch(terrain.grid.walls + at)
        if terrain.cost_size:
            prefetch(<const uint8_t *> terrain.costs + at)
        at += terrain.grid.cols


cdef inline Lanes edge_totals(const Tile *tile, int side) noexcept nogil:
    return lanes_of(FAR) if tile.cells == NULL else edge_of(&(<NarrowCells *> tile.cells).totals, side)


cdef inline Lanes edge_costs(const Tile *tile, int side) noexcept nogil:
    """Before a tile is loaded, the least that they can be."""
    cdef NarrowCells *cells = <NarrowCells *> tile.cells
    if cells == NULL:
        return lanes_of(1)
    return lanes_load((&cells.turned_costs[0] if side & 1 else &cells.costs[0]) + LAST_ROW * (side >> 1))


cdef inline bint sweep(uint16_t *totals, Inflow top, Inflow bottom) noexcept nogil:
    """Scan from the rows just outside the tile, both ways at once. Returns whether any total fell."""
    cdef Lanes gains = lanes_of(0), down = top.edge, up = bottom.edge, known
    cdef int row
    for row in range(SIDE):
        known = lanes_load(totals + SIDE * row)
        down = lanes_min(known, lanes_add(down, lanes_load(top.costs + SIDE * row)))
        gains = lanes_or(gains, lanes_excess(known, down))
        lanes_store(totals + SIDE * row, down)
        known = lanes_load(totals + LAST_ROW - SIDE * row)
        up = lanes_min(known, lanes_add(up, lanes_load(bottom.costs + LAST_ROW - SIDE * row)))
        gains = lanes_or(gains, lanes_excess(known, up))
        lanes_store(totals + LAST_ROW - SIDE * row, up)
    return lanes_any(gains)


cdef inline int settle_plane(Plane *plane, const Inflow *inflows) noexcept nogil:
    """Sweep until nothing falls, given what comes from each side. Returns the work done."""
    cdef uint16_t turned[AREA]
    cdef int sweeps = 0
    while sweep(plane.values, inflows[<int> UP], inflows[<int> DOWN]) or not sweeps:
        sweeps += 2
        transpose_16x16(plane.values, turned)
        if not sweep(turned, inflows[<int> LEFT], inflows[<int> RIGHT]):
            break
        transpose_16x16(turned, plane.values)
    lanes_store(plane.sides, lanes_load(turned))
    lanes_store(plane.sides + SIDE, lanes_load(turned + LAST_ROW))
    return NARROW_VISIT_WORK + NARROW_SWEEP_WORK * sweeps


cdef inline int relax_edge(TileGrid *grid, Tile *tile, int side) except -1 nogil:
    """Wake the neighbour on one side, if it has anything to gain."""
    cdef Tile *neighbour = tile_beside(grid, tile, side)
    cdef Lanes reached = lanes_add(edge_totals(tile, side), edge_costs(neighbour, side ^ 2))
    cdef Lanes gains = lanes_excess(edge_totals(neighbour, side ^ 2), reached)
    cdef int32_t row = tile.row + row_change(side), col = tile.col + col_change(side)
    if not (lanes_any(gains) and 0 <= row < grid.rows and 0 <= col < grid.cols):
        return 0
    if enlist(grid, neighbour, row, col):
        prefetch_narrow(grid.terrain, neighbour)
    cdef uint16_t least = lanes_least(lanes_or(reached, lanes_equal(gains, lanes_of(0))))
    return wake(grid, neighbour, least, row_change(side), col_change(side))


cdef inline bint has_run_high(const NarrowCells *cells, uint16_t most_cost) noexcept nogil:
    """Whether any total is so near to FAR that a step from it may have been lost."""
    cdef Lanes highest = lanes_of(0), totals
    cdef int row
    for row in range(SIDE):
        totals = lanes_load(cells.totals.values + SIDE * row)
        highest = lanes_max(highest, lanes_excess(totals, lanes_equal(totals, lanes_of(FAR))))
    return lanes_any(lanes_excess(highest, lanes_of(FAR - 1 - most_cost)))


cdef inline int visit_narrow(TileGrid *grid, Tile *tile) except -1 nogil:
    """Settle a loaded tile against its neighbours' edges, and wake those that gain. Returns the work done."""
    cdef NarrowCells *cells = <NarrowCells *> tile.cells
    cdef Inflow inflows[4]
    cdef int side
    for side in range(4):
        inflows[side].edge = edge_totals(tile_beside(grid, tile, side), side ^ 2)
        inflows[side].costs = &cells.turned_costs[0] if side & 1 else &cells.costs[0]
    cdef int work = settle_plane(&cells.totals, inflows)
    grid.ran_high |= has_run_high(cells, <uint16_t> grid.terrain.most)
    relax_edge(grid, tile, UP)
    relax_edge(grid, tile, LEFT)
    relax_edge(grid, tile, DOWN)
    relax_edge(grid, tile, RIGHT)
    return work
