# The tiles of a weighted search, and the heap of those that wait for a visit.
#
# A tile is 16 x 16 cells. It gets its storage when a search first comes to it, in the order of coming, so a search
# pays only for the ground that it visits. A tile's key is the least value that has come in since its last visit,
# plus the heuristic if there is a goal. The order only saves work: a tile that is visited too early is woken again.
#
# In a grid that threads share (tile_threads.pxi), a tile's storage lies at a fixed place, and no list is kept.

from libc.stdint cimport int32_t, int64_t, uint64_t, uintptr_t

from core.grid cimport col_change, row_change
from core.heap cimport Heap, heap_push, key_of
from core.memory cimport allocate_big, allocate_zeros, release
from weighted.terrain cimport Heuristic, Terrain, estimate


cdef enum:
    SIDE = 16
    AREA = SIDE * SIDE
    FIRST_TILES = 16  # all that a short route needs; the rest have one large store

# All zeros until a search comes to it.
cdef struct Tile:
    void *cells  # a NarrowCells or a WideCells
    Tile *next_used
    uint64_t urgency  # ~key while it waits, so that 0 means that it does not
    int32_t row, col  # in tiles

ctypedef struct Block:
    int32_t top, left, bottom, right  # in tiles, up to but not including the last two

ctypedef struct TileGrid:
    const Terrain *terrain
    Tile *tiles  # with a border of tiles that are never used
    int64_t rows, cols, pitch
    Tile *last_used  # the head of a list that ends at `tiles`
    size_t cells_size
    char *stores[2]
    int64_t stored  # the tiles that have their cells
    Heap heap
    double bound  # no tile with a higher key need be visited
    bint has_goal
    Heuristic heuristic
    bint is_narrow, is_shared, finds_owners
    bint ran_high  # whether narrow tiles may have lost a total for want of bits
    Block block  # the tiles to be visited
    int64_t credit  # the work that may yet be done


cdef inline int open_tile_grid(TileGrid *grid, const Terrain *terrain, size_t cells_size) except -1 nogil:
    """Set up a zeroed TileGrid."""
    grid.terrain, grid.cells_size = terrain, cells_size + 63 & ~63
    grid.rows, grid.cols = (terrain.grid.rows + SIDE - 1) // SIDE, (terrain.grid.cols + SIDE - 1) // SIDE
    grid.pitch = grid.cols + 1  # one border column serves both sides
    grid.tiles = grid.last_used = <Tile *> allocate_zeros(((grid.rows + 2) * grid.pitch + 1) * sizeof(Tile))
    return 0


cdef inline void close_tile_grid(TileGrid *grid) noexcept nogil:
    release(grid.tiles)
    release(grid.stores[0])
    release(grid.stores[1])
    release(grid.heap.entries)


cdef inline void clear_tile_grid(TileGrid *grid) noexcept nogil:
    cdef Tile *tile
    while grid.last_used != grid.tiles:
        tile, grid.last_used = grid.last_used, grid.last_used.next_used
        tile.cells, tile.next_used, tile.urgency = NULL, NULL, 0
    grid.stored = grid.heap.count = 0


cdef inline Tile *tile_at(const TileGrid *grid, int64_t row, int64_t col) noexcept nogil:
    return grid.tiles + (row + 1) * grid.pitch + col + 1


cdef inline Tile *tile_beside(const TileGrid *grid, Tile *tile, int direction) noexcept nogil:
    return tile + row_change(direction) * grid.pitch + col_change(direction)


cdef inline bint enlist(TileGrid *grid, Tile *tile, int32_t row, int32_t col) noexcept nogil:
    """Note that a tile is in use, and return whether that is news."""
    if tile.next_used != NULL:
        return False
    tile.next_used, tile.row, tile.col = grid.last_used, row, col
    if not grid.is_shared:
        grid.last_used = tile
    return True


cdef inline char *storage(TileGrid *grid, bint is_large) except NULL nogil:
    cdef int64_t tiles = grid.rows * grid.cols if is_large else min(grid.rows * grid.cols, <int64_t> FIRST_TILES)
    if grid.stores[is_large] == NULL:
        grid.stores[is_large] = <char *> allocate_big(tiles * grid.cells_size + 64)
    return grid.stores[is_large] + (-<uintptr_t> grid.stores[is_large] & 63)


cdef inline void *new_cells(TileGrid *grid, const Tile *tile) except NULL nogil:
    cdef int64_t place = tile.row * grid.cols + tile.col if grid.is_shared else grid.stored
    grid.stored += 1
    return storage(grid, grid.is_shared or place >= FIRST_TILES) + place * grid.cells_size


cdef inline int64_t gap_to(int64_t target, int32_t tile, int change) noexcept nogil:
    """Along one axis, how far `target` is from the cells of a tile that a step with this change can enter."""
    cdef int64_t low = SIDE * <int64_t> tile + (SIDE - 1) * (change < 0), high = low + (SIDE - 1) * (change == 0)
    return max(low - target, 0) + max(target - high, 0)


cdef inline int wake(TileGrid *grid, Tile *tile, double value, int rows_change, int cols_change) except -1 nogil:
    """Queue an enlisted tile, which a step with these changes has entered at `value` or more."""
    if grid.has_goal:
        value += estimate(
            &grid.heuristic,
            gap_to(grid.heuristic.goal.row, tile.row, rows_change),
            gap_to(grid.heuristic.goal.col, tile.col, cols_change),
        )
    if value <= grid.bound and ~key_of(value) > tile.urgency:
        tile.urgency = ~key_of(value)
        heap_push(&grid.heap, key_of(value), tile - grid.tiles)
    return 0
