# build: portable and avx2
"""Distances to walls, thickened walls, and straight lines between them."""

import numpy as np

cimport cython
from libc.math cimport INFINITY, ceil, floor, sqrt
from libc.stdint cimport INT32_MAX, INT64_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from core.bit_rows cimport is_set, pack_row, words_for
from core.grid cimport Cell, Grid, is_open
from core.interrupt cimport WorkCounter, poll_interrupt
from core.memory cimport allocate, release
from simd.intrinsics cimport (
    Lanes, highest_bit, lanes_add, lanes_any, lanes_excess, lanes_load, lanes_min, lanes_of, lanes_store,
    load_word
)

include "distance_transform.pxi"
include "dilation.pxi"
include "nearest_open.pxi"
include "line_of_sight.pxi"
include "smoothing.pxi"
