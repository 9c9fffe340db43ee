# 16 x 16 bytes of the caller's walls or costs, as lines of lanes.
#
# A window may hang over the grid's edge. It then shows other bytes of the array, or zeros, and its reader sees to it
# that those do not count. Most windows are read where they lie.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from simd.intrinsics cimport Lanes, lanes_equal, lanes_min, lanes_of, lanes_widen, prefetch
from sweep.driver cimport AREA, SIDE, Sweep, index_in
from sweep.store cimport Tile


ctypedef struct Window:
    const uint8_t *first
    Py_ssize_t pitch


cdef inline Window window_at(const Sweep *sweep, const void *array, Py_ssize_t first, uint8_t *copy) noexcept nogil:
    """The window whose first cell has this flat index, which may be any number. `copy` has room for one."""
    cdef const uint8_t *values = <const uint8_t *> array
    cdef Py_ssize_t pitch = sweep.strides[1], stride = sweep.strides[2], size = sweep.size, row, col
    if stride == 1 and 0 <= first <= size - SIDE - (SIDE - 1) * pitch:
        return Window(values + first, pitch)
    memset(copy, 0, AREA)
    for row in range(SIDE):
        if not 0 <= first < size - (SIDE - 1) * stride:
            for col in range(SIDE if first < size else 0):
                if 0 <= first + col * stride < size:
                    copy[SIDE * row + col] = values[first + col * stride]
        elif stride == 1:
            memcpy(copy + SIDE * row, values + first, SIDE)
        else:
            for col in range(SIDE):
                copy[SIDE * row + col] = values[first + col * stride]
        first += pitch
    return Window(copy, SIDE)


cdef inline Lanes line_of(Window window, int row) noexcept nogil:
    return lanes_widen(window.first + row * window.pitch)


cdef inline void prefetch_window(const Sweep *sweep, const void *array, const Tile *tile) noexcept nogil:
    cdef size_t address = <size_t> array + index_in(sweep, tile.corner), pitch = sweep.strides[1]
    cdef int row
    for row in range(SIDE):
        prefetch(<const void *> (address + row * pitch))
        prefetch(<const void *> (address + row * pitch + SIDE - 1))


cdef inline Lanes lane_numbers() noexcept nogil:
    return lanes_widen(<const uint8_t *> b"\0\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17")


cdef inline Lanes nonzero(Lanes values) noexcept nogil:
    """0xFFFF or 0."""
    return lanes_equal(lanes_min(values, lanes_of(1)), lanes_of(1))
