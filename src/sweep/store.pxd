# The tiles of a sweep: where each lies, and its memory.
#
# A tile gets its memory when a sweep first comes to it, from blocks that grow, so a sweep pays only for the terrain
# that it visits. Until then its place in the table is NULL, as are those of a border round each layer.
#
#       table   0 0 0 0         blocks   [a b] -> [c . . . . .]
#               0 b a 0
#               0 0 c 0

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t, uintptr_t
from libc.string cimport memset

from core.memory cimport allocate_big, allocate_zeros, release
from core.steps cimport CHANGES, Voxel
from sweep.queue cimport Node


cdef enum:
    FIRST_TILES = 16  # all that a short route needs

# One cache line, which an inner loop's own data follow.
cdef struct Tile "Tile":
    Node node  # first, so that a node from the queue is its tile
    Tile *next_listed  # NULL unless it is listed
    Tile **place  # in the table
    Voxel corner  # its first cell
    uint32_t news[2]  # what has come in since its last visit, in the inner loop's own terms
    bint is_loaded  # whether the inner loop has read its walls

cdef struct Block:
    Block *next
    char *end

ctypedef struct Store:  # start it zeroed
    int32_t sides[3]  # of the grid
    int32_t extents[3]  # of a tile
    Py_ssize_t counts[3]  # of tiles
    Py_ssize_t pitches[2]  # of the table's layers and rows
    Py_ssize_t places, total  # the size of the table, and the tiles in the grid
    Tile **table
    Tile **origin  # the place of the first tile
    size_t tile_size

    Block *blocks
    Block *block  # the one being used up, from `free` on
    char *free
    char *fixed  # if not NULL, new tiles lie here in the order of the table, so that threads need not agree on a place
    Py_ssize_t allocated, listed_count
    Tile *listed  # the tiles that were queued since `forget_listed`. The list ends at `end_of_list`.


cdef inline Tile *end_of_list(const Store *store) noexcept nogil:
    return <Tile *> store.table


cdef inline int open_store(Store *store, Voxel sides, Voxel extents, size_t tile_size) except -1 nogil:
    cdef int axis
    store.sides = [sides.layer, sides.row, sides.col]
    store.extents = [extents.layer, extents.row, extents.col]
    for axis in range(3):
        store.counts[axis] = (store.sides[axis] - 1) // store.extents[axis] + 1
    store.pitches[1] = store.counts[2] + 1  # one border serves both sides
    store.pitches[0] = (store.counts[1] + 1) * store.pitches[1]
    cdef Py_ssize_t border = store.pitches[1] + 1
    store.places = store.counts[0] * store.pitches[0] + 2 * border
    store.total, store.tile_size = store.counts[0] * store.counts[1] * store.counts[2], tile_size + 63 & ~63
    store.table = <Tile **> allocate_zeros(store.places * sizeof(Tile *))
    store.origin, store.listed = store.table + border, end_of_list(store)
    return 0


cdef inline void release_blocks(Block **first) noexcept nogil:
    cdef Block *block
    while first[0] != NULL:
        block, first[0] = first[0], first[0].next
        release(block)


cdef inline void close_store(Store *store) noexcept nogil:
    release_blocks(&store.blocks)
    release(store.table)
    memset(store, 0, sizeof(Store))


cdef inline void clear_store(Store *store) noexcept nogil:
    """Drop every tile. Their memory serves again."""
    cdef Tile *tile = store.listed
    if store.listed_count != store.allocated or store.fixed != NULL:
        memset(store.table, 0, store.places * sizeof(Tile *))
    else:
        while tile != end_of_list(store):
            tile.place[0], tile = NULL, tile.next_listed
    store.block, store.free, store.fixed = NULL, NULL, NULL
    store.allocated, store.listed_count, store.listed = 0, 0, end_of_list(store)


cdef inline char *next_block(Store *store, Py_ssize_t tiles) except NULL nogil:
    """Move on to a block with room for that many tiles, and return its first cache line."""
    cdef Block **link = &store.blocks if store.block == NULL else &store.block.next
    cdef Py_ssize_t size = sizeof(Block) + 64 + tiles * store.tile_size
    if link[0] == NULL or link[0].end - <char *> link[0] < size:
        release_blocks(link)
        link[0] = <Block *> allocate_big(size)
        link[0][0] = Block(NULL, <char *> link[0] + size)
    store.block = link[0]
    return <char *> (store.block + 1) + (-<uintptr_t> (store.block + 1) & 63)


cdef inline Tile *allocate_tile(Store *store, Tile **place, Voxel corner) except NULL nogil:
    cdef Tile *tile
    if store.fixed != NULL:
        tile = <Tile *> (store.fixed + (place - store.origin) * store.tile_size)
    else:
        if store.block == NULL or store.block.end - store.free < <Py_ssize_t> store.tile_size:
            store.free = next_block(store, min(FIRST_TILES * (store.allocated + 1), store.total - store.allocated))
        tile = <Tile *> store.free
        store.free += store.tile_size
    memset(tile, 0, sizeof(Tile))
    tile.node.key, tile.place, tile.corner = INFINITY, place, corner
    place[0] = tile
    store.allocated += 1
    return tile


cdef inline void list_tile(Store *store, Tile *tile) noexcept nogil:
    if tile.next_listed == NULL:
        tile.next_listed, store.listed = store.listed, tile
        store.listed_count += 1


cdef inline Tile *forget_listed(Store *store) noexcept nogil:
    """Begin a new list, and return the old one. The caller must set each `next_listed` in that to NULL."""
    cdef Tile *first = store.listed
    store.listed, store.listed_count = end_of_list(store), 0
    return first


cdef inline Tile **place_at(const Store *store, Py_ssize_t layer, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    """From coordinates in tiles."""
    return store.origin + layer * store.pitches[0] + row * store.pitches[1] + col


cdef inline Tile **place_beside(const Store *store, const Tile *tile, int direction) noexcept nogil:
    cdef Py_ssize_t in_plane = CHANGES[direction][1] * store.pitches[1] + CHANGES[direction][2]
    return tile.place + CHANGES[direction][0] * store.pitches[0] + in_plane
