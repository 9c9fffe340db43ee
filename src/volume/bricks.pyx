# build: portable and avx2
"""The searches of a volume that work on 16 cells at a time. Each part has its own header."""

cimport cython
from libc.math cimport INFINITY, nextafter
from libc.stdint cimport UINT64_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memcpy, memset

from core.bit_rows cimport open_bits, words_for
from core.grid cimport col_change, row_change
from core.heap cimport Entry, Heap, heap_pop, heap_push, key_of
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, allocate_big, allocate_zeros, release
from simd.intrinsics cimport (
    Lanes, count_bits, equal_bits, highest_bit, lanes_any, lanes_equal, lanes_excess, lanes_least, lanes_load,
    lanes_min, lanes_of, lanes_or, lanes_store, lanes_store_wide, lowest_bit, prefetch, store_word, transpose_16x16,
)
from simd.rows cimport (
    Row, row_add, row_at_least, row_barred, row_below, row_from_left, row_from_right, row_load, row_min, row_of,
    row_store, row_times,
)
from volume.plane cimport (
    AREA, FAR, SIDE, WALL, Plane, PlaneCosts, Window, fill, lower_plane, reaches, read_costs, start_plane,
    sweep_columns, sweep_rows, unreached, useful_offers,
)

import numpy as np


cdef inline void *aligned(void *address) noexcept nogil:
    """The first start of a cache line from here on."""
    return <char *> address + (-<uintptr_t> address & 63)


include "brick_store.pxi"
include "narrow_bricks.pxi"
include "wide_bricks.pxi"
