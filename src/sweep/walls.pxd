# The walls of tiles of 16 x 16, as bits. They are packed when first needed, a strip of four tiles at a time, so that
# each cache line of the caller's array is read about once.
#
#       walls   . . # . | . # # . | . . . . | . . |          A strip is a word for each of its 16 rows. What hangs
#       bits    0 0 1 0 | 0 1 1 0 | 0 0 0 0 | 0 0 | 1 1      over the grid's edge is wall.

from libc.stdint cimport UINT64_MAX, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from core.interrupt cimport WorkCounter, poll_interrupt
from core.steps cimport Voxel
from core.team cimport for_each
from simd.intrinsics cimport Lanes, equal_bits, lanes_and, lanes_equal, lanes_load, lanes_of, prefetch, store_word
from sweep.driver cimport SIDE, STRIP, Sweep, index_in
from sweep.store cimport Tile


cdef inline Py_ssize_t strip_of(const Sweep *sweep, Voxel cell) noexcept nogil:
    return (cell.layer * sweep.store.counts[1] + (cell.row >> 4)) * sweep.strips_a_band + (cell.col >> 6)


cdef inline void pack_strip(const Sweep *sweep, Voxel corner, Py_ssize_t strip, Py_ssize_t ahead) noexcept nogil:
    """The walls that lie that many bytes `ahead` are fetched meanwhile."""
    cdef Py_ssize_t first = index_in(sweep, corner), pitch = sweep.strides[1], stride = sweep.strides[2], col
    cdef int width = min(sweep.store.sides[2] - corner.col, 64), height = sweep.store.sides[1] - corner.row, row
    cdef uint64_t on_grid = UINT64_MAX >> 64 - width
    cdef uint16_t *bits = sweep.strips + STRIP * SIDE * strip
    cdef const uint8_t *walls = sweep.walls + first
    cdef uint8_t copy[SIDE][64]
    if stride != 1 or first + (SIDE - 1) * pitch + 64 > sweep.size:
        for row in range(min(height, <int> SIDE)):
            if stride == 1:
                memcpy(copy[row], walls + row * pitch, width)
            for col in range(0 if stride == 1 else width):
                copy[row][col] = walls[row * pitch + col * stride]
        walls, pitch = copy[0], 64
    for row in range(SIDE):
        prefetch(<const void *> (<size_t> walls + row * pitch + ahead))
        store_word(bits + STRIP * row, ~(equal_bits(walls + row * pitch, 0) & on_grid))
    for row in range(height, SIDE):
        store_word(bits + STRIP * row, UINT64_MAX)
    sweep.is_packed[strip] = True


cdef inline int pack_band(void *shared, Py_ssize_t band, WorkCounter *counter) except -1 nogil:
    cdef const Sweep *sweep = <const Sweep *> shared
    cdef Voxel corner = Voxel(band // sweep.store.counts[1], band % sweep.store.counts[1] * SIDE, 0)
    cdef Py_ssize_t strip, ahead = SIDE * sweep.strides[1] if sweep.strips_a_band < 16 else 256
    for strip in range(sweep.strips_a_band):
        corner.col = 64 * strip
        if not sweep.is_packed[band * sweep.strips_a_band + strip]:
            pack_strip(sweep, corner, band * sweep.strips_a_band + strip, ahead)
    return poll_interrupt(counter, 64 * sweep.strips_a_band)


cdef inline int pack_all(Sweep *sweep, WorkCounter *counter) except -1 nogil:
    """For a search that will need many strips, which are several times as quick to pack in order."""
    return for_each(sweep.threads, sweep.store.sides[0] * sweep.store.counts[1], pack_band, sweep, counter)


cdef inline const uint16_t *wall_bits(const Sweep *sweep, Voxel corner) noexcept nogil:
    """Those of the first row of the plane with this corner. Each further row's are STRIP places on."""
    cdef Py_ssize_t strip = strip_of(sweep, corner)
    cdef Py_ssize_t ahead = sweep.strides[0] if sweep.store.sides[0] > 1 else 0
    if not sweep.is_packed[strip]:
        pack_strip(sweep, Voxel(corner.layer, corner.row, corner.col & ~63), strip, ahead)
    return sweep.strips + STRIP * SIDE * strip + (corner.col >> 4 & STRIP - 1)


cdef inline Lanes lanes_of_bits(uint16_t bits) noexcept nogil:
    """0xFFFF in each lane whose bit is set, and 0 in the others."""
    cdef uint16_t places[SIDE]
    cdef int lane
    for lane in range(SIDE):
        places[lane] = 1 << lane
    return lanes_equal(lanes_and(lanes_of(bits), lanes_load(places)), lanes_load(places))


cdef inline void prefetch_walls(const Sweep *sweep, const Tile *tile) noexcept nogil:
    cdef size_t address = <size_t> sweep.walls + index_in(sweep, tile.corner) - (tile.corner.col & 63)
    for _ in range(0 if sweep.is_packed[strip_of(sweep, tile.corner)] else <int> SIDE):
        prefetch(<const void *> address)
        prefetch(<const void *> (address + 63))
        address += sweep.strides[1]
