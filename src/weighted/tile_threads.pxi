# The weighted tile kernel on several threads: a wavefront (core/wavefront.pxd) of blocks of tiles.
#
# A task is the same search, kept to one block, with a heap of its own. It also writes to the ring of tiles round its
# block. Blocks that run together do not touch even at a corner, so their rings do not meet.

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from core.grid cimport FAILED, GAVE_UP, direction_of
from core.heap cimport Entry, Heap, heap_pop, sift_up, value_of
from core.interrupt cimport WorkCounter, poll_interrupt
from core.team cimport shared_add, shared_load
from core.wavefront cimport Wavefront, close_wavefront, offer_block, open_wavefront, run_wavefront
from weighted.tile_grid cimport SIDE, Block, Tile, TileGrid, tile_at


cdef enum:
    BLOCK = 8  # tiles a side
    TASK_HEAP = 256  # entries, so that it never has to grow: a visit adds 8 at most

ctypedef struct SharedTiles:
    const TileGrid *grid
    int64_t credit, stored


cdef inline int64_t block_key(const TileGrid *grid, const Tile *tile) noexcept nogil:
    """A waiting tile's key, in straight steps of the highest cost."""
    return <int64_t> min(value_of(~tile.urgency) / (grid.terrain.most * grid.terrain.lengths[0]), 1e18)


cdef bint queue_block(TileGrid *grid, int64_t *offers) noexcept nogil:
    """Fill the heap with the block's tiles that wait, and return whether any do. Those of the ring make `offers`."""
    cdef Block block = grid.block
    cdef int32_t row, col
    cdef int rows, cols
    cdef Tile *tile
    grid.heap.count = 0
    for row in range(block.top - 1, block.bottom + 1):
        for col in range(block.left - 1, block.right + 1):
            tile = tile_at(grid, row, col)
            rows, cols = (row >= block.bottom) - (row < block.top), (col >= block.right) - (col < block.left)
            if tile.urgency and (rows or cols):
                offers[direction_of(rows, cols)] = min(offers[direction_of(rows, cols)], block_key(grid, tile))
            elif tile.urgency:
                grid.heap.count += 1
                sift_up(grid.heap.entries, grid.heap.count - 1, Entry(~tile.urgency, tile - grid.tiles))
    return grid.heap.count


cdef int settle_block(
    void *argument, int32_t row, int32_t col, int64_t *offers, WorkCounter *counter
) except FAILED nogil:
    cdef SharedTiles *shared = <SharedTiles *> argument
    cdef TileGrid grid = shared.grid[0]
    cdef Entry entries[TASK_HEAP]
    cdef int64_t credit = shared_load(&shared.credit), stored = shared_load(&shared.stored)
    grid.heap, grid.credit, grid.stored = Heap(&entries[0], 0, TASK_HEAP), credit, stored
    grid.block = Block(BLOCK * row, BLOCK * col, min(BLOCK * (row + 1), grid.rows), min(BLOCK * (col + 1), grid.cols))
    while queue_block(&grid, offers):
        if visit_tiles(&grid, TASK_HEAP - 8, counter) == GAVE_UP:
            return GAVE_UP
    shared_add(&shared.credit, grid.credit - credit)
    shared_add(&shared.stored, grid.stored - stored)
    return 0


cdef int visit_tiles_together(TileGrid *grid, int threads, WorkCounter *counter) except FAILED nogil:
    """As `visit_tiles`, for a field in a grid that `is_shared`."""
    cdef SharedTiles shared = SharedTiles(grid, grid.credit, grid.stored)
    cdef Wavefront front
    cdef Tile *tile
    memset(&front, 0, sizeof(Wavefront))
    try:
        open_wavefront(&front, (grid.rows + BLOCK - 1) // BLOCK, (grid.cols + BLOCK - 1) // BLOCK, 8, BLOCK * SIDE)
        while grid.heap.count:
            tile = grid.tiles + heap_pop(&grid.heap).item
            offer_block(&front, tile.row // BLOCK, tile.col // BLOCK, block_key(grid, tile))
            poll_interrupt(counter, 16)
        return run_wavefront(&front, threads, settle_block, &shared, counter)
    finally:
        close_wavefront(&front)
