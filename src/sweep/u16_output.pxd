# From the values of u16 tiles to a field of int32: totals, or with a shift the numbers of the sources.
#
# This is bound by memory, so each tile is written while the lines of a later one are fetched.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t

from core.grid cimport fill_unreached
from core.interrupt cimport WorkCounter, poll_interrupt
from core.steps cimport Voxel
from core.team cimport for_each, shared_add
from simd.intrinsics cimport (
    Lanes, lanes_and, lanes_any, lanes_equal, lanes_excess, lanes_load, lanes_max, lanes_of, lanes_or, lanes_store_wide,
    prefetch,
)
from sweep.driver cimport AREA, SIDE, Sweep, index_in, inside, place_of, unless_blank
from sweep.store cimport Store, Tile, end_of_list
from sweep.u16_tile cimport FAR, PLANE, WALL, cells_of, first_high_value, layer_in_tile, or_unreached


cdef enum:
    TASK_TILES = 1 << 12  # 4 MB of the field, so that threads seldom meet in a huge page
    AHEAD = 2  # tiles

ctypedef struct Output:
    const Sweep *sweep
    int32_t *field
    uint16_t mask
    int32_t offset
    int64_t high_bands  # that hold a value from `first_high_value` on


cdef inline Lanes output_of(const uint16_t *cells, Lanes mask, Lanes zero, Lanes *highest) noexcept nogil:
    """16 values, with -1 for a wall or an unreached cell."""
    cdef Lanes values = lanes_load(cells)
    cdef Lanes unreached = lanes_equal(lanes_or(values, lanes_of(WALL ^ FAR)), lanes_of(WALL))
    highest[0] = lanes_max(highest[0], lanes_excess(values, unreached))
    return lanes_or(lanes_excess(lanes_and(values, mask), zero), unreached)


cdef inline const uint16_t *plane_of(const Sweep *sweep, const Tile *tile, int layer) noexcept nogil:
    tile = unless_blank(sweep, tile)
    return cells_of(or_unreached(tile)) + PLANE * layer * (tile != NULL)


cdef inline Py_ssize_t planes_in(const Store *store) noexcept nogil:
    return store.sides[0] * store.counts[1] * store.counts[2]


cdef inline void write_band(Output *output, Voxel corner, Py_ssize_t count) noexcept nogil:
    """Set every cell of some tiles side by side, in the first round."""
    cdef const Sweep *sweep = output.sweep
    cdef Tile **place = place_of(sweep, corner)
    cdef Py_ssize_t pitch = sweep.strides[1], stride = sweep.strides[2], tile, row, col, width
    cdef Py_ssize_t height = min(sweep.store.sides[1] - corner.row, <int> SIDE)
    cdef Lanes mask = lanes_of(output.mask), zero = lanes_of(-output.offset), highest = lanes_of(0)
    cdef int32_t *target = output.field + index_in(sweep, corner)
    cdef const uint16_t *cells
    cdef const uint16_t *later
    cdef int32_t line[SIDE]
    cdef int layer = layer_in_tile(sweep, corner)
    for tile in range(count):
        cells, later = plane_of(sweep, place[tile], layer), plane_of(sweep, place[tile + AHEAD], layer)
        width = min(sweep.store.sides[2] - corner.col - SIDE * tile, <Py_ssize_t> SIDE)
        if stride == 1 and width == SIDE:
            for row in range(height):
                prefetch(later + SIDE * row)
                prefetch(<const void *> (<size_t> (target + row * pitch) + AHEAD * sizeof(line)))
                lanes_store_wide(target + row * pitch, output_of(cells + SIDE * row, mask, zero, &highest))
        else:
            for row in range(height):
                lanes_store_wide(line, output_of(cells + SIDE * row, mask, zero, &highest))
                for col in range(width):
                    target[row * pitch + col * stride] = line[col]
        target += SIDE * stride
    if lanes_any(lanes_excess(highest, lanes_of(first_high_value(sweep) - 1))):
        shared_add(&output.high_bands, 1)


cdef inline int write_part(void *shared, Py_ssize_t part, WorkCounter *counter) except -1 nogil:
    cdef Output *output = <Output *> shared
    cdef const Store *store = &output.sweep.store
    cdef Py_ssize_t done = part * TASK_TILES, end = min(done + TASK_TILES, planes_in(store)), band, col, count
    while done < end:
        band, col = done // store.counts[2], done % store.counts[2]
        count = min(store.counts[2] - col, end - done)
        write_band(output, Voxel(band // store.counts[1], band % store.counts[1] * SIDE, col * SIDE), count)
        done += count
    return poll_interrupt(counter, min(planes_in(store), <Py_ssize_t> TASK_TILES) * AREA)


cdef inline void add_tile(const Output *output, const Tile *tile, const Tile *later, int layer) noexcept nogil:
    """A cell's total is the same in each round that has it, and until the first the field holds all ones there."""
    cdef const Sweep *sweep = output.sweep
    cdef Py_ssize_t pitch = sweep.strides[1], stride = sweep.strides[2], width = inside(sweep, tile, 2), row, col
    cdef uint32_t mask = output.mask, offset = output.offset, value
    cdef int32_t *target = output.field + index_in(sweep, tile.corner) + layer * sweep.strides[0]
    cdef const uint16_t *cells = plane_of(sweep, tile, layer)
    cdef size_t later_target = <size_t> (output.field + index_in(sweep, later.corner))
    for row in range(inside(sweep, tile, 1)):
        prefetch(cells_of(later) + SIDE * row)
        prefetch(<const void *> (later_target + row * pitch * sizeof(int32_t)))
        prefetch(<const void *> (later_target + (row * pitch + SIDE - 1) * sizeof(int32_t)))
        for col in range(width):
            value = cells[SIDE * row + col]
            target[row * pitch + col * stride] &= ((value & mask) + offset) | -<uint32_t> (value >= FAR)


cdef inline int write_round(const Sweep *sweep, int32_t *field, bint is_first, WorkCounter *counter) except -1 nogil:
    """Add this round's values to the field. The first sets every cell. Returns False if none can be high."""
    cdef const Store *store = &sweep.store
    cdef Output output = Output(sweep, field, (1 << sweep.shift) - 1 if sweep.shift else FAR, sweep.offset, 0)
    cdef const Tile *tile = store.listed
    cdef int layer
    if sweep.shift:
        output.offset = 0
    if is_first and 16 * store.allocated > store.total:
        for_each(sweep.threads, (planes_in(store) - 1) // TASK_TILES + 1, write_part, &output, counter)
        return output.high_bands != 0
    if is_first:
        fill_unreached(field, sweep.size, counter)
    while tile != end_of_list(store):
        for layer in range(inside(sweep, tile, 0)):
            add_tile(&output, tile, tile if tile.next_listed == end_of_list(store) else tile.next_listed, layer)
            poll_interrupt(counter, AREA)
        tile = tile.next_listed
    return True
