# From the tile kernel's 16-bit values to a field of int32: distances, or with a shift the numbers of the sources.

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
    STRETCH = 16  # tiles that are written together, a row at a time: their cells stay in the nearest cache
    TASK_TILES = 1 << 12  # 4 MB of the field, so that threads seldom meet in a huge page


cdef inline uint16_t output_mask(const TileSearch *search) noexcept nogil:
    return (1 << search.shift) - 1 if search.shift else FAR


cdef inline int32_t output_offset(const TileSearch *search) noexcept nogil:
    return 0 if search.shift else search.offset


cdef inline void write_row(const uint16_t *cells, Lanes mask, Lanes zero, int32_t *field) noexcept nogil:
    """16 masked values less `zero`, and -1 for a wall or an unreached cell."""
    cdef Lanes values = lanes_load(cells)
    cdef Lanes unreached = lanes_equal(lanes_or(values, lanes_of(WALL ^ FAR)), lanes_of(WALL))
    lanes_store_wide(field, lanes_or(lanes_excess(lanes_and(values, mask), zero), unreached))


cdef inline void write_stretch(const TileSearch *search, Py_ssize_t band, Py_ssize_t first) noexcept nogil:
    cdef const TileStore *store = &search.store
    cdef const int32_t *numbers = slot_number(store, band, first)
    cdef Py_ssize_t cols = store.grid.cols, width = min(cols - SIDE * first, <Py_ssize_t> SIDE * STRETCH), row, i
    cdef Py_ssize_t whole = width // SIDE, rest = width % SIDE
    cdef int32_t *target = search.field + SIDE * (band * cols + first)
    cdef Lanes mask = lanes_of(output_mask(search)), zero = lanes_of(-output_offset(search))
    cdef const uint16_t *cells[STRETCH]
    cdef int32_t last[SIDE]
    for i in range(whole + (rest != 0)):
        cells[i] = store.slots[numbers[i]].tile.cells
    for row in range(min(<Py_ssize_t> SIDE, store.grid.rows - SIDE * band)):
        for i in range(whole):
            write_row(cells[i] + SIDE * row, mask, zero, target + SIDE * i)
        if rest:
            write_row(cells[whole] + SIDE * row, mask, zero, last)
            memcpy(target + SIDE * whole, last, rest * sizeof(int32_t))
        target += cols


cdef inline Py_ssize_t stretches_in_band(const TileStore *store) noexcept nogil:
    return (store.cols + STRETCH - 1) // STRETCH


cdef inline int write_part(void *shared, Py_ssize_t part, WorkCounter *counter) except -1 nogil:
    cdef const TileSearch *search = <const TileSearch *> shared
    cdef Py_ssize_t across = stretches_in_band(&search.store), count = TASK_TILES // STRETCH, stretch
    for stretch in range(part * count, min((part + 1) * count, search.store.rows * across)):
        write_stretch(search, stretch // across, stretch % across * STRETCH)
    return poll_interrupt(counter, TASK_TILES * AREA // 4)


cdef inline void add_row(const uint16_t *cells, int count, uint32_t mask, uint32_t offset, int32_t *field) noexcept nogil:
    """Write each masked value plus `offset`, and leave the field alone at a wall or an unreached cell."""
    cdef uint32_t value, reached
    cdef int col
    for col in range(count):
        value = cells[col]
        reached = -(value < FAR)
        field[col] = ((value & mask) + offset) & reached | field[col] & ~reached


cdef inline void add_tile(const TileSearch *search, const Slot *slot) noexcept nogil:
    cdef Py_ssize_t top = SIDE * <Py_ssize_t> slot.row, left = SIDE * <Py_ssize_t> slot.col, row
    cdef Py_ssize_t cols = search.store.grid.cols
    cdef uint32_t mask = output_mask(search), offset = output_offset(search)
    cdef int32_t *target = search.field + top * cols + left
    for row in range(min(<Py_ssize_t> SIDE, search.store.grid.rows - top)):
        if left + SIDE <= cols:  # a constant count, for the compiler to vectorise
            add_row(slot.tile.cells + SIDE * row, SIDE, mask, offset, target + row * cols)
        else:
            add_row(slot.tile.cells + SIDE * row, cols - left, mask, offset, target + row * cols)


cdef inline int write_round(TileSearch *search, WorkCounter *counter) except -1 nogil:
    """Add this round's values to the field. The first sets every cell."""
    cdef const TileStore *store = &search.store
    cdef Py_ssize_t count = TASK_TILES // STRETCH
    cdef int32_t number = search.round
    if not search.written:
        search.written = True
        if 16 * store.used > store.rows * store.cols:
            count = (store.rows * stretches_in_band(store) + count - 1) // count
            return for_each(search.threads, count, write_part, search, counter)
        fill_unreached(search.field, store.grid.rows * store.grid.cols, counter)
    while number != OUTSIDE:
        add_tile(search, store.slots + number)
        number = store.slots[number].next_in_round
        poll_interrupt(counter, AREA)
    return 0
