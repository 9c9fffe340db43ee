# From the tile kernel's 16-bit values to a field of int32: distances, or with a shift the numbers of the sources.
#
# This is bound by memory, so each tile is written while the lines of a later one are fetched.

from libc.stdint cimport int32_t, uint16_t, uint32_t
from libc.string cimport memcpy

from bfs.tile cimport AREA, FAR, SIDE, WALL
from bfs.tile_search cimport TileSearch
from bfs.tile_store cimport OUTSIDE, Slot, TileStore, slot_number
from core.grid cimport fill_unreached
from core.interrupt cimport WorkCounter, poll_interrupt
from core.team cimport for_each
from simd.intrinsics cimport (
    Lanes, lanes_and, lanes_equal, lanes_excess, lanes_load, lanes_of, lanes_or, lanes_store_wide, prefetch,
)


cdef enum:
    TASK_TILES = 1 << 12  # 4 MB of the field, so that threads seldom meet in a huge page
    AHEAD = 3  # tiles

ctypedef struct Output:
    Lanes mask
    Lanes zero  # the value of distance 0
    Py_ssize_t pitch


cdef inline uint16_t output_mask(const TileSearch *search) noexcept nogil:
    return (1 << search.shift) - 1 if search.shift else FAR


cdef inline int32_t output_offset(const TileSearch *search) noexcept nogil:
    return 0 if search.shift else search.offset


cdef inline void write_row(const uint16_t *cells, Output output, int32_t *field) noexcept nogil:
    """16 values, with -1 for a wall or an unreached cell."""
    cdef Lanes values = lanes_load(cells)
    cdef Lanes unreached = lanes_equal(lanes_or(values, lanes_of(WALL ^ FAR)), lanes_of(WALL))
    lanes_store_wide(field, lanes_or(lanes_excess(lanes_and(values, output.mask), output.zero), unreached))


cdef inline void write_tile(
    const uint16_t *cells, const uint16_t *later, Py_ssize_t height, Output output, int32_t *field
) noexcept nogil:
    for _ in range(height):
        prefetch(later)
        prefetch(field + SIDE * AHEAD)
        write_row(cells, output, field)
        cells, later, field = cells + SIDE, later + SIDE, field + output.pitch


cdef inline void write_narrow_tile(
    const uint16_t *cells, Py_ssize_t height, Py_ssize_t width, Output output, int32_t *field
) noexcept nogil:
    cdef int32_t whole[SIDE]
    cdef Py_ssize_t row
    for row in range(height):
        write_row(cells + SIDE * row, output, whole)
        memcpy(field + row * output.pitch, whole, width * sizeof(int32_t))


cdef inline int write_part(void *shared, Py_ssize_t part, WorkCounter *counter) except -1 nogil:
    cdef const TileSearch *search = <const TileSearch *> shared
    cdef const TileStore *store = &search.store
    cdef Output output = Output(lanes_of(output_mask(search)), lanes_of(-output_offset(search)), store.grid.cols)
    cdef Py_ssize_t first = part * TASK_TILES, row = first // store.cols, col = first % store.cols, height, width
    cdef const int32_t *number
    cdef const uint16_t *cells
    cdef int32_t *target
    for _ in range(min(<Py_ssize_t> TASK_TILES, store.rows * store.cols - first)):
        number, target = slot_number(store, row, col), search.field + SIDE * (row * output.pitch + col)
        cells = store.slots[number[0]].tile.cells
        height, width = min(store.grid.rows - SIDE * row, <Py_ssize_t> SIDE), output.pitch - SIDE * col
        if width >= SIDE:
            write_tile(cells, store.slots[number[2]].tile.cells, height, output, target)
        else:
            write_narrow_tile(cells, height, width, output, target)
        col += 1
        if col == store.cols:
            row, col = row + 1, 0
    return poll_interrupt(counter, TASK_TILES * AREA // 4)


cdef inline void add_row(
    const uint16_t *cells, Py_ssize_t count, uint32_t mask, uint32_t offset, int32_t *field
) noexcept nogil:
    """Write each masked value plus `offset`. A cell is reached in one round only, and until then it holds all ones."""
    cdef uint32_t value
    cdef Py_ssize_t col
    for col in range(count):
        value = cells[col]
        field[col] &= ((value & mask) + offset) | -<uint32_t> (value >= FAR)


cdef inline int32_t *place_of(const TileSearch *search, const Slot *slot) noexcept nogil:
    return search.field + SIDE * (slot.row * search.store.grid.cols + slot.col)


cdef inline void add_tile(const TileSearch *search, const Slot *slot, const Slot *later) noexcept nogil:
    cdef Py_ssize_t cols = search.store.grid.cols, width = cols - SIDE * <Py_ssize_t> slot.col, row
    cdef uint32_t mask = output_mask(search), offset = output_offset(search)
    cdef int32_t *target = place_of(search, slot)
    cdef const int32_t *later_target = place_of(search, later)
    for row in range(min(<Py_ssize_t> SIDE, search.store.grid.rows - SIDE * <Py_ssize_t> slot.row)):
        prefetch(later.tile.cells + SIDE * row)
        prefetch(later_target + row * cols)
        prefetch(later_target + row * cols + SIDE - 1)
        add_row(slot.tile.cells + SIDE * row, min(width, <Py_ssize_t> SIDE), mask, offset, target + row * cols)


cdef inline int write_round(TileSearch *search, WorkCounter *counter) except -1 nogil:
    """Add this round's values to the field. The first sets every cell."""
    cdef const TileStore *store = &search.store
    cdef Py_ssize_t count = store.rows * store.cols
    cdef int32_t number = search.round, following
    if not search.written:
        search.written = True
        if 16 * store.used > count:
            return for_each(search.threads, (count + TASK_TILES - 1) // TASK_TILES, write_part, search, counter)
        fill_unreached(search.field, store.grid.rows * store.grid.cols, counter)
    while number != OUTSIDE:
        following = store.slots[number].next_in_round
        add_tile(search, store.slots + number, store.slots + (number if following == OUTSIDE else following))
        number = following
        poll_interrupt(counter, AREA)
    return 0
