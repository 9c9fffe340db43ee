# Where the tiles of a search are kept.
#
# A tile gets a slot when it is first queued, and reads its walls when it is first settled, so a search pays only for
# the ground that it visits. Until then the table points it to a slot that is all FAR, and its border to one that is all
# WALL.
#
#       slot_at    1 1 1 1 1        slots    0 FAR   1 WALL   2 3 4 ...
#                  1 0 3 0 1
#                  1 4 2 0 1

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uintptr_t

from bfs.tile cimport FAR, SIDE, WALL, Tile, fill_tile, prefetch_walls
from bfs.tile_queue cimport Link, detach
from core.grid cimport Cell, Grid
from core.memory cimport allocate_big, allocate_zeros, release
from simd.intrinsics cimport prefetch


cdef enum:
    UNCLAIMED = 0
    OUTSIDE = 1
    FIRST_SLOT = 2
    SLOTS_AHEAD = 4  # how early the memory of an unused slot is fetched

cdef struct Slot:
    Link link  # first, so that a Link from the queue is its Slot
    int32_t row  # in tiles
    int32_t col
    int32_t next_in_round  # UNCLAIMED until it is settled in this round; the list ends at OUTSIDE
    bint has_walls
    bint vertical  # whether it waits with news from above, below or inside
    uint8_t padding[20]  # to whole cache lines
    Tile tile

ctypedef struct TileStore:  # start it zeroed
    Grid grid
    Py_ssize_t rows, cols  # in tiles
    int32_t *slot_at  # a row has cols + 1 entries: one border column serves both sides
    void *block
    Slot *slots
    int64_t used


cdef inline int open_store(TileStore *store, const Grid *grid) except -1 nogil:
    """Get ready for a search of a grid, which has the same shape as any before it."""
    cdef Py_ssize_t rows = (grid.rows + SIDE - 1) // SIDE, cols = (grid.cols + SIDE - 1) // SIDE, i
    store.grid, store.rows, store.cols = grid[0], rows, cols
    if store.slots != NULL:
        unclaim_slots(store)
        return 0
    if store.slot_at == NULL:
        store.slot_at = <int32_t *> allocate_zeros((rows + 2) * (cols + 1) * sizeof(int32_t))
        for i in range(cols + 1):
            store.slot_at[i] = store.slot_at[(rows + 1) * (cols + 1) + i] = OUTSIDE
        for i in range(rows + 1):
            store.slot_at[i * (cols + 1)] = OUTSIDE
    store.block = allocate_big((FIRST_SLOT + rows * cols) * sizeof(Slot) + 64)
    store.slots = <Slot *> (<char *> store.block + (-<uintptr_t> store.block & 63))
    store.used = FIRST_SLOT
    fill_tile(&store.slots[UNCLAIMED].tile, FAR)
    fill_tile(&store.slots[OUTSIDE].tile, WALL)
    return 0


cdef inline void close_store(TileStore *store) noexcept nogil:
    release(store.slot_at)
    release(store.block)


cdef inline void drop_slots(TileStore *store) noexcept nogil:
    """Free all but the small table, until the next `open_store`."""
    if store.slots != NULL:
        unclaim_slots(store)
        release(store.block)
        store.block, store.slots = NULL, NULL


cdef inline int32_t *slot_number(const TileStore *store, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return store.slot_at + (row + 1) * (store.cols + 1) + col + 1


cdef inline void unclaim_slots(TileStore *store) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(FIRST_SLOT, store.used):
        slot_number(store, store.slots[i].row, store.slots[i].col)[0] = UNCLAIMED
    store.used = FIRST_SLOT


cdef inline uint16_t *value_at(const TileStore *store, Cell cell) noexcept nogil:
    """The value of a cell on the grid or one step off it."""
    cdef Slot *slot = store.slots + slot_number(store, cell.row >> 4, cell.col >> 4)[0]
    return slot.tile.cells + (cell.row & 15) * SIDE + (cell.col & 15)


cdef inline Slot *claim_slot(TileStore *store, int32_t row, int32_t col) noexcept nogil:
    """The slot of a tile that is about to be queued. Its walls are fetched while it waits."""
    cdef int32_t *number = slot_number(store, row, col)
    cdef Slot *slot
    cdef Py_ssize_t line
    if number[0] != UNCLAIMED:
        return store.slots + number[0]
    number[0] = <int32_t> store.used
    slot = store.slots + store.used
    store.used += 1
    slot.row, slot.col, slot.next_in_round, slot.has_walls, slot.vertical = row, col, UNCLAIMED, False, False
    detach(&slot.link)
    fill_tile(&slot.tile, FAR)
    for line in range(<Py_ssize_t> sizeof(Slot) // 64):
        prefetch(<char *> (slot + SLOTS_AHEAD) + 64 * line)
    prefetch_walls(&store.grid, SIDE * <Py_ssize_t> row, SIDE * <Py_ssize_t> col)
    return slot
