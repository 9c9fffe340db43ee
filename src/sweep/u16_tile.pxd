# A tile of 16-bit values, whose row is one register. The unit loop and the u16 loop both work on these.
#
#       value = level << shift | source        A cell's total is its level plus the round's offset (u16_rounds.pxd).
#                                              Mostly `shift` is 0. Otherwise the low bits carry the number of the
#                                              nearest source along, and the lowest wins a tie.
#
# An open cell that is not reached holds FAR. A wall is 0xFFFF and additions saturate, so nothing flows out of a wall.
# Read as signed a wall is -1, so a signed minimum keeps it, and nothing flows in.

from libc.math cimport INFINITY
from libc.stdint cimport int16_t, uint16_t, uint32_t

from core.steps cimport NOWHERE, Voxel
from simd.intrinsics cimport Lanes, lanes_load, lanes_of, lanes_or, lanes_store, prefetch
from sweep.driver cimport AREA, LAST_LINE, SIDE, STRIP, Sweep, enqueue_tile, place_of, spot_of, tile_of, unless_blank
from sweep.queue cimport Node, either
from sweep.store cimport Tile, place_beside
from sweep.walls cimport lanes_of_bits, prefetch_walls, wall_bits


cdef extern from *:
    """
    #define SIX_TIMES(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
    static const struct { uint64_t header[8]; uint16_t values[6 * 6 * 8]; } UNREACHED = {
        {0}, {SIX_TIMES(SIX_TIMES(0x7FFF, 0x7FFF, 0x7FFF, 0x7FFF, 0x7FFF, 0x7FFF, 0x7FFF, 0x7FFF))},
    };
    """
    const char UNREACHED  # a U16Tile that is all FAR, to stand for those that are not allocated

cdef enum:
    FAR = 0x7FFF
    WALL = 0xFFFF
    PLANE = AREA + 2 * SIDE  # values: the cells, and then the first and the last column as of the last visit
    TILES_AHEAD = 4  # how early the memory of an unused tile is fetched

cdef enum:  # in `news[0]`, shifted by the number of the plane
    FOR_ROWS = 1  # news from above or below
    FROM_INSIDE = 0x10001

ctypedef struct U16Tile:
    Tile tile
    uint16_t cells[PLANE]  # a brick has several


cdef inline uint16_t *cells_of(const Tile *tile) noexcept nogil:
    return (<U16Tile *> tile).cells


cdef inline int edge_at(int side) noexcept nogil:
    """Where the line on one side lies in a plane."""
    return AREA + SIDE * (side >> 1) if side & 1 else LAST_LINE * (side >> 1)


cdef inline uint16_t *edge_of(const Tile *tile, int side) noexcept nogil:
    return cells_of(tile) + edge_at(side)


cdef inline const Tile *or_unreached(const Tile *tile) noexcept nogil:
    return <const Tile *> either(tile != NULL, <const Node *> tile, <const Node *> &UNREACHED)


cdef inline Lanes facing(const Sweep *sweep, const Tile *tile, int side) noexcept nogil:
    """The cells just outside one side of a tile."""
    return lanes_load(edge_of(or_unreached(place_beside(&sweep.store, tile, side)[0]), side ^ 2))


cdef inline int last_level(const Sweep *sweep) noexcept nogil:
    return (FAR - 1) >> sweep.shift


cdef inline uint16_t first_high_value(const Sweep *sweep) noexcept nogil:
    """From here on, a step may lead past the last level."""
    return last_level(sweep) + 1 - <int> sweep.dearest << sweep.shift


cdef inline bint has_high_value(const Sweep *sweep, const Tile *tile) noexcept nogil:
    """With 1 added, neither FAR nor a wall is above 0 as a signed number."""
    cdef const uint16_t *cells = cells_of(tile)
    cdef int16_t most = 0
    cdef int i
    for i in range(0 if unless_blank(sweep, tile) == NULL else PLANE * sweep.store.extents[0]):
        most = max(most, <int16_t> (cells[i] + 1))
    return most > first_high_value(sweep)


cdef inline void clear_u16(Tile *tile) noexcept nogil:
    cdef int line
    for line in range(SIDE + 2):
        lanes_store(cells_of(tile) + SIDE * line, lanes_of(FAR))
    for line in range(<int> sizeof(U16Tile) // 64):
        prefetch(<const void *> (<size_t> tile + TILES_AHEAD * sizeof(U16Tile) + 64 * line))


cdef inline void start_u16(Sweep *sweep, Tile *tile) noexcept nogil:
    """The tile's walls are fetched while it waits."""
    clear_u16(tile)
    prefetch_walls(sweep, tile)


cdef inline const uint16_t *load_walls(const Sweep *sweep, Tile *tile) noexcept nogil:
    """Put the walls into a tile, and return their `wall_bits`."""
    cdef const uint16_t *walls = wall_bits(sweep, tile.corner)
    cdef uint16_t *cells = cells_of(tile)
    cdef int row
    for row in range(SIDE):
        lanes_store(cells + SIDE * row, lanes_or(lanes_load(cells + SIDE * row), lanes_of_bits(walls[STRIP * row])))
    tile.is_loaded = True
    return walls


cdef inline int value_in(const Tile *tile, int spot) noexcept nogil:
    """-1 on a wall."""
    return FAR if tile == NULL else <int16_t> cells_of(tile)[spot]


cdef inline int layer_in_tile(const Sweep *sweep, Voxel cell) noexcept nogil:
    return <uint32_t> cell.layer % <uint32_t> sweep.store.extents[0] if cell.layer else 0


cdef inline int value_at(const Sweep *sweep, Voxel cell) noexcept nogil:
    return value_in(unless_blank(sweep, place_of(sweep, cell)[0]), PLANE * layer_in_tile(sweep, cell) + spot_of(cell))


cdef inline int lower_u16(Sweep *sweep, Voxel cell, double total) except -1 nogil:
    cdef int value = <int> min(total - sweep.offset, <double> FAR) << sweep.shift | sweep.source
    if value >= value_at(sweep, cell):
        return 0
    cdef Tile *tile = tile_of(sweep, cell)
    cdef int layer = layer_in_tile(sweep, cell)
    cells_of(tile)[PLANE * layer + spot_of(cell)] = value
    tile.news[0] |= <uint32_t> FROM_INSIDE << layer
    enqueue_tile(sweep, tile, total, NOWHERE)
    return 0


cdef inline double total_u16(const Sweep *sweep, Voxel cell) noexcept nogil:
    cdef int value = value_at(sweep, cell)
    return (value >> sweep.shift) + sweep.offset if 0 <= value < FAR else INFINITY
