# The nearest source of each cell, in narrow tiles whose totals are settled.
#
# A cell's owner is the lowest source from which tight steps (descent.pxi) lead to it. That is a second search, by the
# same sweeps: each source starts at its own number, a tight step costs 0, and any other step costs FAR.

from libc.stdint cimport uint16_t

from core.grid cimport col_change, row_change
from simd.intrinsics cimport (
    Lanes, lanes_add, lanes_any, lanes_equal, lanes_excess, lanes_least, lanes_load, lanes_of, lanes_or, lanes_store,
    transpose_16x16,
)
from weighted.narrow_tile cimport (
    FAR, LAST_ROW, Inflow, NarrowCells, Plane, edge_costs, edge_of, edge_totals, settle_plane,
)
from weighted.tile_grid cimport AREA, SIDE, Tile, TileGrid, tile_beside, wake


ctypedef struct OwnedCells:
    NarrowCells narrow
    Plane owners


cdef inline Lanes edge_owners(const Tile *tile, int side) noexcept nogil:
    return lanes_of(FAR) if tile.cells == NULL else edge_of(&(<OwnedCells *> tile.cells).owners, side)


cdef inline Lanes far_unless_tight(Lanes before, Lanes costs, Lanes totals) noexcept nogil:
    cdef Lanes is_tight = lanes_equal(lanes_add(before, costs), totals)
    return lanes_or(lanes_excess(lanes_of(FAR), is_tight), lanes_equal(totals, lanes_of(FAR)))


cdef inline void find_tight_steps(
    const uint16_t *totals, const uint16_t *costs, Lanes before, bint upward, uint16_t *steps
) noexcept nogil:
    cdef int row, at
    for row in range(SIDE):
        at = LAST_ROW - SIDE * row if upward else SIDE * row
        lanes_store(steps + at, far_unless_tight(before, lanes_load(costs + at), lanes_load(totals + at)))
        before = lanes_load(totals + at)


cdef inline int relax_owners(TileGrid *grid, Tile *tile, int side) except -1 nogil:
    """Wake the neighbour on one side, if it has anything to gain, under the lowest total that does."""
    cdef Tile *neighbour = tile_beside(grid, tile, side)
    cdef Lanes totals = edge_totals(neighbour, side ^ 2)
    cdef Lanes steps = far_unless_tight(edge_totals(tile, side), edge_costs(neighbour, side ^ 2), totals)
    cdef Lanes gains = lanes_excess(edge_owners(neighbour, side ^ 2), lanes_or(edge_owners(tile, side), steps))
    if lanes_any(gains):
        totals = lanes_or(totals, lanes_equal(gains, lanes_of(0)))
        wake(grid, neighbour, lanes_least(totals), row_change(side), col_change(side))
    return 0


cdef inline int visit_owners(TileGrid *grid, Tile *tile) except -1 nogil:
    """As `visit_narrow`."""
    cdef OwnedCells *cells = <OwnedCells *> tile.cells
    cdef uint16_t turned[AREA]
    cdef uint16_t steps[4][AREA]
    cdef Inflow inflows[4]
    cdef const Tile *neighbour
    cdef int side
    transpose_16x16(cells.narrow.totals.values, turned)
    for side in range(4):
        neighbour = tile_beside(grid, tile, side)
        find_tight_steps(
            &turned[0] if side & 1 else &cells.narrow.totals.values[0],
            &cells.narrow.turned_costs[0] if side & 1 else &cells.narrow.costs[0],
            edge_totals(neighbour, side ^ 2),
            side & 2,
            steps[side],
        )
        inflows[side].edge, inflows[side].costs = edge_owners(neighbour, side ^ 2), &steps[side][0]
    cdef int work = settle_plane(&cells.owners, inflows)
    for side in range(4):
        relax_owners(grid, tile, side)
    return work
